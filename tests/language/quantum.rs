//! What Quantum's users write that its manual does not show, and files as their editors save them.

use std::fs;

use timer_dsl::prelude::*;
use timer_dsl::{AssetRef, FPVector2};
use timer_syntax::{Severity, check_path, check_text};

use crate::saved_and_loaded;

mod karts {
    use timer_dsl::{Prototype, Save};

    #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Save, Prototype)]
    pub(crate) struct Garage(String);

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Save, Prototype)]
    pub(crate) enum Paint {
        #[default]
        Red,
    }

    timer_dsl::include_qtn!("tests/language/qtn/habits");
}

mod village {
    timer_dsl::include_qtn!(
        "tests/language/qtn/village/buildings/well.qtn",
        "tests/language/qtn/village"
    );
}

#[test]
fn mixed_spellings_and_awkward_names_compile() {
    let kart = karts::KartPrototype::default().materialize(&Frame::new(60));
    let _: (&Vec<AssetRef>, [AssetRef; 3], FPVector2) =
        (&kart.spares, [kart.engine, kart.anything, kart.tyres], kart.hp_regen2d);
    assert_eq!(
        (kart.r#use, kart.r#match.len(), &*kart.self_, kart._last_lap),
        (false, 2, "", None)
    );
    assert_eq!((kart.r#type, kart.timer.tick, kart.top), (karts::kart_class {}, 0, fp!(7.25)));

    let components = karts::Components { kart: Some(kart), garage: Some(Default::default()) };
    let all = (
        components,
        karts::EngineValues::default(),
        karts::Event::default(),
        karts::Signal::default(),
    );
    assert_eq!(saved_and_loaded(&all), all);
}

#[test]
fn enums_and_flags_are_numbered_as_in_quantum() {
    use karts::{Flags, Horn, Lights};

    assert_eq!([Horn::default(), Horn::Beep, Horn::Honk].map(|horn| horn as i32), [-1, 100, 101]);
    assert_eq!([Flags::None, Flags::Drifting, Flags::Boosted].map(Flags::bits), [1, 2, 4]);
    assert_eq!((Lights::Front | Lights::Back).bits(), 3);
}

#[test]
fn the_files_of_a_call_are_one_namespace_and_each_counts_once() {
    let frame = Frame::new(60);
    let well = village::WellPrototype::default().materialize(&frame);
    let village::Globals { curfew, now } = village::GlobalsPrototype::default().materialize(&frame);
    assert_eq!(
        (well.buckets, well.dries_up_in, curfew.duration(), now),
        (3, village::Season::Summer, 90, village::Season::Spring)
    );
}

#[test]
fn fields_are_snake_case() {
    let cases = [
        ("MaxHP", "max_hp"),
        ("HPRegen", "hp_regen"),
        ("playerIDs", "player_ids"),
        ("Player1HP", "player1_hp"),
        ("Body2D", "body2d"),
        ("Slot2Damage", "slot2_damage"),
        ("TLNode_Log", "tl_node_log"),
        ("MAX__SPEED", "max_speed"),
        ("_hidden", "_hidden"),
        ("Self", "self_"),
        ("ÄußereHülle", "äußere_hülle"),
    ];
    for (written, rust) in cases {
        assert_eq!(timer_syntax::names::snake_case(written), rust);
    }
}

fn model_of(bytes: &[u8]) -> String {
    let checked = check_text("a.qtn", bytes);
    assert!(checked.diagnostics.is_empty(), "{checked:?}");
    format!("{:?}", checked.model)
}

#[test]
fn any_encoding_and_line_end_gives_the_same_model() {
    let text = "#define N 2\n/// Größe\ncomponent Größe { // note\n\tarray<FP>[N] Maße;\n}";
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect()
    };
    let variants: [Vec<u8>; 6] = [
        format!("\u{FEFF}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"// \xFF\xC3\0 \n/* \xE9 /* */", text.as_bytes()].concat(),
    ];
    for bytes in variants {
        assert_eq!(model_of(&bytes), model_of(text.as_bytes()));
    }
}

#[test]
fn utf_16_with_no_mark_is_one_error_that_names_the_cause() {
    let bytes: Vec<u8> = "struct A {}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let checked = check_text("a.qtn", &bytes);
    let [error] = &checked.diagnostics[..] else { panic!("{checked:?}") };
    let error = error.to_string();
    assert!(error.contains("`a.qtn`") && error.contains("no byte order mark"), "{error}");
}

#[test]
fn a_colour_code_from_a_terminal_is_named() {
    let checked = check_text("a.qtn", b"\x1b[32mstruct A {}");
    assert_eq!(checked.diagnostics[0].message(), "this is a terminal's colour code");
}

#[test]
fn a_diagnostic_is_data_and_its_line_is_safe_to_print() {
    let checked = check_text("a.qtn", "struct A {\r\n  /* é\x1B[2J */ Nope B;\r\n}".as_bytes());
    let [error] = &checked.diagnostics[..] else { panic!("{checked:?}") };
    let at = error.location().unwrap();
    assert_eq!((error.severity(), at.line, at.column, at.width), (Severity::Error, 2, 15, 4));
    assert!(
        error
            .to_string()
            .starts_with("a.qtn:2:15: unknown type `Nope`\n2 |   /* é\\u{1b}[2J */ Nope B;\n")
    );
}

#[test]
fn one_error_lists_every_type_that_signals_lack_with_lines_that_cure_it() {
    let text = "signal OnHit(HitData* hit, FP damage);\nsignal OnCast(Spell spell, HitData hit);\n";
    let checked = check_text("a.qtn", text.as_bytes());
    let [error] = &checked.diagnostics[..] else { panic!("{:?}", checked.diagnostics) };
    assert_eq!(error.message(), "unknown types in signals or events: `HitData`, `Spell`");
    for lines in ["import HitData; import Spell;", "struct HitData {} struct Spell {}"] {
        assert!(error.to_string().contains(lines), "{error}");
        assert!(check_text("a.qtn", format!("{text}{lines}").as_bytes()).diagnostics.is_empty());
    }
}

#[test]
fn flags_that_may_be_numbered_by_bit_position_are_refused() {
    let errors = |text: &str| check_text("a.qtn", text.as_bytes()).errors().count();
    let refused = ["flags F { X = 0, Y = 1, Z = 2 }", "flags F { North = 0, South = 1 }"];
    let accepted = [
        "flags F { X, Y }",
        "flags F { None = 0, X = 1 }",
        "flags F { NoTeam = 0 }",
        "[Flags] enum F { X = 0, Y = 1 }",
    ];
    assert_eq!((refused.map(errors), accepted.map(errors)), ([1; 2], [0; 4]));
}

#[test]
fn near_misses_of_attributes_and_pragmas_are_warnings() {
    let text = "#pragma bevvy\n\
        struct A { [ExcludeFromPrototyp, Header(\"h\"), Whatever] FP B; [Range(0, 1)] Boolean C; }";
    let checked = check_text("a.qtn", text.as_bytes());
    let messages: Vec<&str> = checked.diagnostics.iter().map(|warning| warning.message()).collect();
    let expected = [
        "`#pragma bevvy` has no effect",
        "unknown attribute `[ExcludeFromPrototyp]` has no effect",
        "`[Range]` has no effect here",
    ];
    assert_eq!((&messages[..], checked.errors().count()), (&expected[..], 0));
}

#[test]
fn the_blocks_of_a_rust_file_are_one_namespace() {
    let rust = r####"
        // qtn! { struct InComment {} }
        /* /* nested */ qtn! { struct InComment {} } */
        const TEXT: &str = r#"qtn! { struct "InString" {} }"#;
        fn quote<'a>(_: &'a str) -> [char; 2] { ['"', '\''] }
        mod a { timer_dsl::qtn! { #define N 2 struct A { array<B>[N] Items; } } }
        mod b { qtn!(import A; #pragma bevy struct B {}); }
    "####;
    let checked = check_text("game.rs", rust.as_bytes());
    assert!(checked.diagnostics.is_empty(), "{checked:?}");
    let names: Vec<&str> =
        checked.model.types.iter().map(|declared| declared.name.text.as_str()).collect();
    assert_eq!((names, checked.model.engines.len()), (vec!["A", "B"], 1));
}

#[test]
fn a_folder_gives_its_qtn_files_in_order_and_may_link_to_itself() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("a")).unwrap();
    for (name, text) in
        [("b.QTN", "struct B {}"), ("a/z.qtn", "struct A {}"), (".#b.qtn", "?"), ("b.qtn~", "?")]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("a/again")).unwrap();

    let checked = check_path(folder.path());
    assert!(checked.diagnostics.is_empty(), "{checked:?}");
    assert_eq!(checked.files, ["a/z.qtn", "b.QTN"].map(|name| folder.path().join(name)));
}
