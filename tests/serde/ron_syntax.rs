//! RON as a person or a derive writes it.

use ron::extensions::Extensions;
use serde::Serialize;
use timer_dsl::*;

use crate::kinds::{Marks, every, sample};

qtn! {
    enum Stance { None, Run }
    struct Weapon { Int32 Damage; GameTimer Reload; }
    union Spell { Weapon Conjure; Int32 Heal; }
    struct Orders { Stance? Stance; Spell Spell; FP?? Limit; array<Int32>[2] Range; String Note; }
}

#[test]
fn variants_are_read_with_and_without_quotes() {
    for text in ["Run", "\"Run\"", "r#Run", " Run // running\n"] {
        assert_eq!(ron::from_str(text), Ok(Stance::Run), "{text}");
    }
    for text in ["Heal(3)", "Heal ( 3, )", "{\"Heal\": 3}"] {
        assert_eq!(ron::from_str(text), Ok(Spell::Heal(3)), "{text}");
    }
    assert_eq!(ron::from_str("[None, Some(None)]"), Ok(vec![None, Some(Stance::None)]));
    assert_eq!(ron::from_str("[Wet, \"Hot\"]"), Ok(Marks::Wet | Marks::Hot));
}

#[test]
fn an_optional_variant_is_never_silently_none() {
    let stance = |text: &str| {
        let orders = ron::from_str::<OrdersPrototype>(&format!("(stance: {text})"));
        orders.map(|orders| orders.stance).map_err(|error| error.code.to_string())
    };
    assert_eq!(
        ["Run", "Some(Run)", "Some(\"Run\")"].map(stance),
        [const { Ok(Some(Stance::Run)) }; 3]
    );
    assert_eq!(["None", "Some(None)"].map(stance), [Ok(None), Ok(Some(Stance::None))]);
    assert_eq!(stance("Fly"), Err("stance: expected a variant of Stance, not \"Fly\"".into()));
    for wrong in ["()", "Run(1)", "1..2", "b\"Run\""] {
        assert!(stance(wrong).is_err(), "{wrong}");
    }
    assert!(ron::from_str::<OrdersPrototype>("(limit: Many)").is_err());
    assert!(ron::from_str::<Spell>("Heal").is_err());

    // `ron::Value` has dropped the name already.
    let value: ron::Value = ron::from_str("(stance: Run)").unwrap();
    assert!(value.into_rust::<OrdersPrototype>().is_err());
}

#[test]
fn what_a_derive_writes_is_read_under_every_extension() {
    mod derived {
        use serde::Serialize;

        #[derive(Serialize)]
        pub(super) enum Stance {
            Run,
        }
        #[derive(Serialize)]
        pub(super) struct Weapon {
            pub(super) damage: i32,
            pub(super) reload: timer_dsl::GameTimer,
        }
        #[derive(Serialize)]
        pub(super) enum Spell {
            Conjure(Weapon),
        }
    }
    #[derive(Serialize)]
    #[serde(rename = "Orders")]
    struct Derived {
        stance: Option<derived::Stance>,
        spell: derived::Spell,
        limit: Option<Option<f64>>,
        range: [i32; 2],
        note: String,
    }
    let (damage, reload) = (-7, every().skills[2]);
    let derived = Derived {
        stance: Some(derived::Stance::Run),
        spell: derived::Spell::Conjure(derived::Weapon { damage, reload }),
        limit: Some(None),
        range: [-1, 1],
        note: every().story,
    };
    let (stance, spell, note) =
        (Some(Stance::Run), Spell::Conjure(Weapon { damage, reload }), every().story);
    let expected = Orders { stance, spell, limit: Some(None), range: [-1, 1], note };
    for extensions in [Extensions::empty(), Extensions::IMPLICIT_SOME, Extensions::all()] {
        for is_plain in [false, true] {
            let style = ron::ser::PrettyConfig::new().extensions(extensions);
            let style = style.struct_names(is_plain).escape_strings(is_plain);
            let text = ron::ser::to_string_pretty(&derived, style.clone()).unwrap();
            assert_eq!(ron::from_str(&text).as_ref(), Ok(&expected), "{text}");
            let text = ron::ser::to_string_pretty(&sample(), style).unwrap();
            assert_eq!(ron::from_str(&text), Ok(sample()), "{text}");
        }
    }
}

#[test]
fn numbers_strings_and_comments_mean_what_they_do_to_ron() {
    for text in ["0x1_F", "-0b101", "+0o17", "1_000i32", "/* a /* b */ */ 7 // c\n"] {
        let orders: OrdersPrototype = ron::from_str(&format!("(range: (0, {text}))")).unwrap();
        assert_eq!(Ok(orders.range[1]), ron::from_str(text), "{text}");
    }
    for text in [".5", "2.", "-1_0.25e-1", "1.5f64", "25E-2f64"] {
        assert_eq!(
            ron::from_str(text),
            ron::from_str::<f64>(text).map(|float| FP::from_raw((float * 65536.0).round() as i64)),
            "{text}"
        );
    }
    for text in
        [r#""\x41\u{5251}\\\'\r // /*""#, r###"r##"a "# \n"##"###, r#"r"""#, "\"two\nlines\""]
    {
        let orders: OrdersPrototype = ron::from_str(&format!("(note: {text})")).unwrap();
        assert_eq!(Ok(orders.note), ron::from_str(text), "{text}");
    }
    assert_eq!(ron::from_str("()"), Ok(OrdersPrototype::default()));
}

#[test]
fn a_value_that_went_through_rons_own_tree_is_read() {
    let value: ron::Value = ron::from_str(&ron::to_string(&every()).unwrap()).unwrap();
    assert_eq!(value.into_rust(), Ok(every()));
}

#[test]
fn damaged_text_is_refused_or_read_without_a_panic() {
    let (text, mut random) = (ron::to_string(&every()).unwrap(), fastrand::Rng::with_seed(1));
    let pieces =
        ["'''", "r#\"", "\"#", "/*", "*/", "\\", "é", "..", "b'a'", "(", ")", "-", "\\x", "\\u{"];
    let refused = (0..500).filter(|_| {
        let mut damaged = text.clone();
        let at = damaged.floor_char_boundary(random.usize(..text.len()));
        damaged.insert_str(at, pieces[random.usize(..pieces.len())]);
        ron::from_str::<crate::kinds::Every>(&damaged).is_err()
    });
    assert!(refused.count() > 400);
}
