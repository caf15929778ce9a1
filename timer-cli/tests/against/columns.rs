//! Updates under `#pragma spacetimedb`.

use crate::{assert_finds, findings};

const PRAGMA: &str = "#pragma spacetimedb\n";

#[derive(Debug, PartialEq)]
enum Outcome {
    Kept,
    Manual,
    Misread,
}

fn outcome(old: &str, new: &str) -> Outcome {
    let found = findings(&format!("{PRAGMA}{old}"), &format!("{PRAGMA}{new}"), "");
    let has =
        |severity, words| found.iter().any(|it| it.starts_with(severity) && it.contains(words));
    if has("error", "SpacetimeDB would accept") {
        return Outcome::Misread;
    }
    assert!(!has("error", ""), "{found:?}");
    if has("info", "manual migration") { Outcome::Manual } else { Outcome::Kept }
}

macro_rules! updates {
    ($($name:ident: $outcome:ident { $($old:tt)* } => { $($new:tt)* } $(with $row:expr)?;)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(outcome(stringify!($($old)*), stringify!($($new)*)), Outcome::$outcome);
        }
    )*};
}

include!("column_updates.rs");

#[test]
fn there_are_no_rows_unless_the_old_declarations_have_the_pragma() {
    let (old, new) = ("struct S { FrameTimer A; }", "struct S { GameTimer A; }");
    assert_finds(old, &format!("{PRAGMA}{new}"), &[]);
    assert_finds(
        &format!("{PRAGMA}{old}"),
        new,
        &["error: `S.a` changes from FrameTimer to GameTimer"],
    );
}

#[test]
fn a_type_is_judged_as_a_column_of_its_own_even_if_its_holder_needs_a_migration() {
    assert_finds(
        &format!("{PRAGMA}struct Outer {{ Inner A; }} struct Inner {{ FrameTimer T; }}"),
        &format!("{PRAGMA}struct Outer {{ Inner A; FP B; }} struct Inner {{ GameTimer T; }}"),
        &["info: `Outer.b` is new", "info: `Outer` adds", "error: `Inner.t` changes"],
    );
}

#[test]
fn a_union_that_the_server_may_refuse_hides_no_misreading() {
    assert_finds(
        &format!("{PRAGMA}union U {{ FrameTimer T; }}"),
        &format!("{PRAGMA}union U {{ GameTimer T; String S; }}"),
        &["info: `U` adds its first text or collection", "error: `U.T` changes"],
    );
}

#[test]
fn an_enum_too_large_for_a_sum_is_bytes_that_the_server_cannot_check() {
    let names = |count| (0..count).map(|at| format!("V{at}, ")).collect::<String>();
    let declared = |first: &str, count| format!("enum E {{ {first} {} }}", names(count));
    assert_eq!(outcome(&declared("", 256), &declared("", 257)), Outcome::Kept);
    assert_eq!(outcome(&declared("", 256), &declared("New,", 256)), Outcome::Misread);
    assert_eq!(outcome(&declared("", 255), &declared("", 256)), Outcome::Manual);
}

#[test]
fn a_prefix_is_one_name() {
    let with = |pragmas: &str, expected: &[&str]| {
        assert_finds("struct S {}", &format!("{pragmas}\nstruct S {{}}"), expected);
    };
    with("#pragma spacetimedb_prefix A\n#pragma spacetimedb_prefix A", &[]);
    for value in ["", "A B", "\"A\"", "7"] {
        with(
            &format!("#pragma spacetimedb_prefix {value}"),
            &["error: `#pragma spacetimedb_prefix` needs one name"],
        );
    }
    with(
        "#pragma spacetimedb_prefix A\n#pragma spacetimedb_prefix B",
        &["warning: one call has one prefix"],
    );
    with("#pragma spacetimedb_prefx A", &["warning: `#pragma spacetimedb_prefx` has no effect"]);
}
