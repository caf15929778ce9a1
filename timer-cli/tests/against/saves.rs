//! What each kind of update does to saves. The expected outcomes are those of docs/saves.md.

use crate::{assert_finds, findings};

fn with_field(ty: &str) -> String {
    format!("struct S {{ {ty} A; }}")
}

#[test]
fn a_change_of_type_passes_if_every_value_converts() {
    let cases = [
        ("Int16", "Int32"),
        ("UInt32", "Int64"),
        ("UInt32", "FP"),
        ("Int32", "Int64?"),
        ("FrameTimer", "GameTimer"),
        ("GameTimer?", "FrameTimer?"),
        ("GameTimer", "LocalTimer"),
        ("list<FrameTimer>", "list<LocalTimer?>"),
        ("TimedEffect", "TimedEffect?"),
        ("array<Byte>[2]", "array<Int16>[3]"),
        ("array<FP>[2]", "list<FP?>"),
        ("bitset[8]", "bitset[9]"),
        ("QString<16>", "QString<17>"),
        ("QString<17>", "QString<16>"),
        ("QString<16>", "QStringUtf8<23>"),
        ("QStringUtf8<9>", "QString<16>"),
        ("QString<16>", "String"),
        ("hash_set<Int16>", "hash_set<FP>"),
        ("dictionary<Byte, Int16>", "dictionary<Int32, Int32>"),
    ];
    for (old, new) in cases {
        assert_finds(&with_field(old), &with_field(new), &[]);
    }
}

#[test]
fn a_change_of_type_fails_if_any_value_does_not_convert() {
    let cases = [
        ("Int32", "Int16", ": 2147483647 does not fit"),
        ("SByte", "UInt64", ": -128 does not fit"),
        ("u128", "i128", ": 340282366920938463463374607431768211455 does not fit"),
        ("Int64", "FP", ": 9223372036854775807 does not fit"),
        ("FP", "Int64", ""),
        ("Int32?", "Int32", ""),
        ("Span", "GameTimer", ""),
        ("FPVector2", "FPVector3", ""),
        ("array<FP>[3]", "array<FP>[2]", ""),
        ("list<FP>", "array<FP>[2]", ""),
        ("list<FP>", "hash_set<FP>", ""),
        ("bitset[9]", "bitset[8]", ": bit 8 is set"),
        ("QString<16>", "QString<14>", ": the text is too long"),
        ("QString<16>", "QStringUtf8<22>", ": the text is too long"),
        ("QStringUtf8<10>", "QString<16>", ": the text is too long"),
        ("String", "QStringUtf8<4096>", ": the text is too long"),
    ];
    for (old, new, cause) in cases {
        let found = findings(&with_field(old), &with_field(new), "");
        assert!(
            found.len() == 1 && found[0].starts_with("error: `S.a` is stored as "),
            "{found:?}"
        );
        assert!(
            found[0]
                .ends_with(&format!("cannot be read as {new}{cause}").replace("i128", "Int128")),
            "{found:?}"
        );
    }
}

#[test]
fn a_gameplay_type_converts_to_no_other() {
    for (old, new) in
        [("LocalTimer", "GameTimer"), ("Charges", "Stopwatch"), ("GameTimer", "Charges")]
    {
        assert_finds(&with_field(old), &with_field(new), &["error: `S.a` is stored as "]);
    }
    let own = "struct Charges { UInt32 Max; } struct S { Charges A; }";
    assert_finds(own, &with_field("Charges"), &["error: `S.a` is not a value of the new Charges"]);
}

#[test]
fn a_path_leads_into_collections_and_unions() {
    assert_finds(
        "union U { dictionary<Int32, list<Int32?>> Heal; }",
        "union U { dictionary<Byte, list<Byte?>> Heal; }",
        &["error: `U.Heal[key]` is stored as Int32", "error: `U.Heal[][]` is stored as Int32"],
    );
}

#[test]
fn a_lost_field_is_an_error_until_it_is_declared_removed() {
    let (old, new) = ("struct S { Int32 A; Int32 B; }", "struct S { Int32 C; Int32 A; }");
    assert_finds(old, new, &["info: `S.c` is new", "error: `S.b` can be stored"]);
    let removed = format!(r#"[Removed("B")] {new}"#);
    assert_finds(old, &removed, &["info: `S.c` is new", "info: `S.b` is removed"]);
    assert_finds(&removed, new, &["error: `S` no longer says that `B` was removed"]);
}

#[test]
fn a_higher_version_allows_a_migration_but_no_forgotten_name() {
    let old = "#pragma save_version 1\nenum E { A, B } struct S { Int32 A; Int32 B; }";
    let new = r#"[Removed("B")] enum E { A } struct S { GameTimer A; Int32 B; }"#;
    let at = |version: u32, text: &str| format!("#pragma save_version {version}\n{text}");
    assert_finds(old, &at(1, new), &["error: `E.B`", "error: `S.a` is stored as Int32"]);
    assert_finds(old, &at(2, new), &["info: `E.B`", "info: `S.a` is stored as Int32"]);
    assert_finds(
        old,
        &at(2, "enum E { A } struct S { Int32 A; }"),
        &["error: `E.B`", "error: `S.b`"],
    );
    assert_finds(&at(2, new), &at(1, new), &["error: the save version goes down from 2 to 1"]);
}

#[test]
fn a_higher_version_allows_a_field_to_give_way_to_one_of_another_type() {
    let (old, added) = ("struct S { Int32 StunFrames; }", "info: `S.stun` is new");
    let new = |version: u32, ty: &str| {
        format!("#pragma save_version {version}\nstruct S {{ {ty} Stun; }}")
    };
    assert_finds(old, &new(1, "FrameTimer"), &[added, "info: `S.stun_frames` gives way"]);
    assert_finds(old, "struct S { FrameTimer Stun; }", &[added, "error: `S.stun_frames` can be"]);
    for ty in ["Int32", "Int64?", "FP"] {
        assert_finds(old, &new(1, ty), &[added, "error: `S.stun_frames` can be stored"]);
    }
}

#[test]
fn a_move_passes_if_each_value_has_one_place_and_fits() {
    let stats = "component Stats { Int32 Gold; }";
    let moved = |ty: &str| {
        format!(
            r#"component Stats {{}} component Purse {{ [MovedFrom("Stats.Gold")] {ty} Gold; }}"#
        )
    };
    let added = "info: `Components.purse` is new";
    assert_finds(stats, &moved("Int64"), &[added]);
    assert_finds(stats, &moved("Byte"), &[added, "error: `Purse.gold` is stored as Int32"]);
    assert_finds(&moved("Byte"), &moved("Byte"), &[]);
    for (holder, reason) in [
        ("struct H { list<Stats> A; }", "`list<Stats>` has no place for it"),
        ("struct H { Stats A; }", "`H` has no place for it"),
        ("component H { Stats A; }", "`Components` holds more than one"),
    ] {
        let error = format!("error: `Purse.gold` cannot be moved from `Stats.gold`: {reason}");
        assert_finds(
            &format!("{stats} {holder}"),
            &format!("{} {holder}", moved("Int32")),
            &[&error, added],
        );
    }
}

#[test]
fn a_type_is_reported_once_however_many_hold_it() {
    let holders = "component A { P X; list<P> Y; } component B { P? Z; }";
    assert_finds(
        &format!("{holders} struct P {{ Int32 N; list<P> More; }}"),
        &format!("{holders} struct P {{ list<P> More; }}"),
        &["error: `P.n` can be stored"],
    );
}

#[test]
fn former_names_are_followed() {
    assert_finds(
        "component Hero { Int16 HP; Mood Mood; F F; } enum Mood { Calm, Mad } flags F { A, B }",
        r#"[FormerlySerializedAs("Hero")]
        component Unit { F F; [FormerlySerializedAs("HP")] Int32 Health; Temper Mood; }
        [FormerlySerializedAs("Mood")] enum Temper { [FormerlySerializedAs("Mad")] Angry, Calm }
        flags F : Byte { [FormerlySerializedAs("B")] C, New, A }"#,
        &[],
    );
}

#[test]
fn a_renamed_field_takes_its_value_from_a_new_field_of_its_old_name() {
    assert_finds(
        "struct S { Int64 A; }",
        r#"struct S { Byte A; [FormerlySerializedAs("A")] Int64 B; }"#,
        &["warning: `a` is the former name of `b`", "info: `S.a` is new"],
    );
}

#[test]
fn a_removed_variant_or_flag_is_an_error() {
    assert_finds("enum E { A, B }", "enum E { A }", &["error: `E.B` can be stored"]);
    assert_finds("enum E { A, B }", "enum E { A, C, B = C }", &[]);
    assert_finds("flags F { A, B }", "flags F { A }", &["error: `F` can hold `B`"]);
    assert_finds("event A {} event B {}", "event A {}", &["error: `Event.B` can be stored"]);
}

#[test]
fn part_of_a_mask_is_not_allowed_to_become_another_flag() {
    let (old, new) = ("flags F { A = 1, Team = 6 }", "flags F { A = 1, God = 2, Team = 12 }");
    let (two, four) =
        ("error: `F` can hold `0x2`, which would be dropped", "error: `F` can hold `0x4`");
    assert_finds(old, new, &[two, four]);
    assert_finds(old, "flags F { A = 1 }", &[two, four]);
    assert_finds(old, r#"[Removed("Team")] flags F { A = 1 }"#, &["info: `F`", "info: `F`"]);
    assert_finds(old, "flags F { A = 1, Team = 6, God = 8 }", &[]);
}

#[test]
fn an_empty_union_survives_a_new_member_called_none() {
    assert_finds("union U { FP A; }", "union U { FP A; Int32 None; }", &[]);
}

#[test]
fn keys_that_could_become_one_are_an_error() {
    let sets = "struct S { hash_set<K> A; dictionary<K, FP> B; dictionary<FP, K> C; }";
    let both = ["error: `S.a` can hold two keys", "error: `S.b` can hold two keys"];
    let update = |old: &str, new: &str, expected: &[&str]| {
        assert_finds(&format!("{sets} {old}"), &format!("{sets} {new}"), expected);
    };
    update("enum K { A, B }", "enum K { A, B = A }", &both);
    update("flags K { A, B }", "flags K { A = 1, B = 1 }", &both);
    update("flags K { A, B }", "flags K { B, A }", &[]);
    update(
        "struct K { In I; } struct In { FP X; FP Y; }",
        "struct K { In I; } struct In { FP X; }",
        &[both[0], both[1], "error: `In.y`"],
    );
}

#[test]
fn a_recursive_type_may_not_nest_deeper() {
    let old = "struct T { list<T> Children; Int32 N; }";
    assert_finds(
        old,
        "struct T { list<T?> Children; Int32 N; }",
        &["error: `T.children[]` becomes optional"],
    );
    assert_finds(old, "struct T { list<T> Children; Int32? N; }", &[]);
}

#[test]
fn a_removed_type_is_a_loss() {
    let kept = "component A { Int32 X; }";
    assert_finds(
        &format!("{kept} component B {{}}"),
        kept,
        &["error: `Components.b` can be stored"],
    );
    assert_finds(&format!("{kept} struct B {{}}"), kept, &["error: `B` is no longer declared"]);
    // The root of a save, renamed and changed at once.
    let [old, new] = ["struct Slot { A A; }", "struct Profile { A A; Int32 Day; }"];
    assert_finds(
        &format!("{kept} {old}"),
        &format!("{kept} {new}"),
        &["error: `Slot` is no longer"],
    );
    let meant = format!("#pragma removed B\n{kept}");
    assert_finds(&format!("{kept} component B {{}}"), &meant, &["info: `Components.b` is removed"]);
    assert_finds(&format!("{kept} struct B {{}}"), &meant, &[]);
}

#[test]
fn a_type_that_is_renamed_without_its_former_name_is_an_error() {
    assert_finds(
        "struct Keep {} struct Farm { Int32 Size; }",
        "struct Keep {} struct Ship { Int32 Size; }",
        &["error: `Farm` is no longer declared, and a save of it cannot be read as `Ship`"],
    );
    assert_finds(
        "struct Keep { Farm F; } struct Farm { Int32 Cows; }",
        "struct Keep { Ship F; } struct Ship { Int32 Sails; }",
        &["error: `Keep.f` is stored as Farm and cannot be read as Ship"],
    );
    assert_finds(
        "struct Farm { Int32 Cows; }",
        "struct Ship { Int32 Sails; }",
        &["error: `Farm` is no longer declared, and neither is any other old type"],
    );
}

#[test]
fn an_imported_type_is_unchecked() {
    let imported = "import Gear; struct S { list<Gear> A; }";
    assert_finds(imported, imported, &["note: `S.a[]` has an imported type"]);
    assert_finds(
        "struct Gear {} struct S { list<Gear> A; }",
        imported,
        &["note: `Gear` is now an imported type", "note: `S.a[]` has an imported type"],
    );
    assert_finds(
        "import Gear; struct S { array<Gear>[2] A; }",
        "struct S { Int32 A; }",
        &["error: `S.a` is stored as array<Gear>[2] and cannot be read as Int32"],
    );
}

#[test]
fn a_field_that_only_prototypes_have_is_not_in_saves() {
    let old = "struct S { Int32 A; [OnlyInPrototype] Int32 B; }";
    assert_finds(old, "struct S { Int32 A; }", &[]);
    assert_finds(old, "struct S { [OnlyInPrototype] Int32 A; }", &["error: `S.a` can be stored"]);
}

#[test]
fn types_that_double_at_each_level_are_each_compared_once() {
    let levels: String = (0..200)
        .map(|at| format!("struct T{at} {{ list<T{0}> A; list<T{0}> B; }}\n", at + 1))
        .collect();
    assert_finds(
        &format!("#pragma spacetimedb\n{levels} struct T200 {{ Int32 N; }}"),
        &format!("#pragma spacetimedb\n{levels} struct T200 {{ Int16 N; }}"),
        &["error: `T200.n`"],
    );
}
