//! The arguments, the output and the exit status.

use serde_json::{Value, json};

use crate::run;

const OLD: &str = "component Hero {\n    Int32 Gold;\n    Int32 Luck;\n}\n";
const NEW: &str = "component Hero {\n    Int16 Gold;\n}\n";
const FILES: &[(&str, &str)] = &[("v1/hero.qtn", OLD), ("qtn/hero.qtn", NEW)];

#[test]
fn the_manual_shows_what_is_printed() {
    let ran = run(FILES, "check qtn --against v1");
    let shown = format!("$ qtn check qtn --against v1\n{}{}```", ran.errors, ran.out);
    assert!(include_str!("../../../docs/updates.md").contains(&shown), "{shown}");
    assert_eq!(ran.status, 1);
}

#[test]
fn a_finding_points_at_the_new_declarations_or_at_what_only_the_old_ones_have() {
    let result: Value = run(FILES, "check qtn --against v1 --format json").out.parse().unwrap();
    let places = result["problems"].as_array().unwrap().iter().map(|problem| {
        Value::from_iter(["path", "file", "line", "column"].map(|key| problem[key].clone()))
    });
    let expected =
        json!([["Hero.luck", "v1/hero.qtn", 3, 11], ["Hero.gold", "qtn/hero.qtn", 2, 11]]);
    assert_eq!(places.collect::<Value>(), expected);
}

#[test]
fn each_old_release_is_checked() {
    let ran = run(FILES, "check qtn --against qtn");
    assert_eq!((ran.status, &*ran.errors), (0, ""));
    assert_eq!(ran.out, "ok: 1 declaration file, saves of 1 old release will open\n");
    assert_eq!(run(FILES, "check qtn --against qtn --against v1").status, 1);
}

#[test]
fn old_declarations_may_be_in_a_rust_file() {
    let rust = format!("fn main() {{}}\nqtn! {{ {NEW} }}");
    assert_eq!(
        run(&[("old.rs", &rust), ("new.qtn", OLD)], "check new.qtn --against old.rs").status,
        0
    );
}

#[test]
fn old_declarations_that_are_missing_or_wrong_fail_the_check() {
    assert_eq!(run(FILES, "check qtn --against v0").status, 2);
    let ran = run(
        &[("old.qtn", "struct S { Intt A; }"), ("new.qtn", NEW)],
        "check new.qtn --against old.qtn",
    );
    assert_eq!(ran.status, 1);
    assert!(ran.errors.starts_with("error: old.qtn:1:12: unknown type `Intt`"), "{}", ran.errors);
}
