//! Layers, workbooks and warnings in `qtn check` and `qtn show`.

use std::fs;

use serde_json::json;
use timer_dsl::prelude::*;

use crate::{Project, SAMPLES};

#[test]
fn show_names_the_layer_and_each_step() {
    let project = Project::new(&[
        (
            "data/a.toml",
            "grunt.Character.health = 80\nogre = { extends = 'grunt', Character.health = 'times 2' }",
        ),
        (
            "hard/a.toml",
            "grunt.Character = { health = 'plus 20', speed = 'times 2' }\nogre.reset = ['Character.speed']",
        ),
    ]);
    let shown = project.run("show game.qtn --data data --data hard ogre --format json").json();
    let values = shown["prototypes"][0]["values"].as_array().unwrap();
    let steps = |path: &str| {
        let steps =
            values.iter().find(|value| value["path"] == path).unwrap()["steps"].as_array().unwrap();
        json!(Vec::from_iter(steps.iter().map(|it| [
            &it["edit"],
            &it["value"],
            &it["origin"]["id"],
            &it["origin"]["layer"]
        ])))
    };
    let health = json!([
        [null, 80, "grunt", "data"],
        ["plus 20", 100, "grunt", "hard"],
        ["times 2", 200, "ogre", "data"]
    ]);
    assert_eq!(steps("Character.health"), health);
    assert_eq!(steps("Character.speed"), json!([["reset", 1.1, "ogre", "hard"]]));
}

#[test]
fn a_folders_workbook_is_read_on_request_and_its_cells_are_named() {
    let project = Project::new(&[("data/a.toml", "[a]")]);
    project.write("data/units.xlsx", fs::read(format!("{SAMPLES}/workbooks/units.xlsx")).unwrap());
    let skipped = project.run("check game.qtn --data data");
    assert!(
        skipped.status == 0 && skipped.errors.contains("this workbook is skipped"),
        "{}",
        skipped.errors
    );
    assert_eq!(project.run("check game.qtn --data data --strict").status, 1);
    assert_eq!(project.run("check game.qtn --data data --strict --workbooks").status, 0);
    assert!(
        project
            .run("show game.qtn --data data --workbooks knight")
            .out
            .contains("units.xlsx:Heroes!C4")
    );
}

#[test]
fn doubtful_declarations_get_located_warnings_that_strict_fails_on() {
    for (declarations, cause) in [
        (
            "struct Buff {} component A { list<prototype_ref<Buff>> B; }",
            "`Buff` is not a component",
        ),
        ("flags F { None, Air }", "the flag `None` is 1"),
        (
            r#"struct S { [FormerlySerializedAs("B")] FP A; [FormerlySerializedAs("A")] FP B; }"#,
            "swap names",
        ),
        (
            r#"struct S { [FormerlySerializedAs("MaxHp")] FP A; FP MaxHp; }"#,
            "`max_hp` is the former name of `a`",
        ),
        (r#"enum E { [FormerlySerializedAs("B")] A, B }"#, "`B` is the former name of `A`"),
    ] {
        let project = Project::new(&[("a.qtn", declarations)]);
        let ran = project.run("check a.qtn");
        assert!(
            ran.status == 0
                && ran.errors.starts_with("warning: a.qtn:1:")
                && ran.errors.contains(cause),
            "{}",
            ran.errors
        );
        assert_eq!(project.run("check a.qtn --strict").status, 1);
    }
    let clean = r#"flags F { None = 0, Air } component A { prototype_ref<A> B; [FormerlySerializedAs("Hp")] FP HP; }"#;
    assert_eq!(Project::new(&[("a.qtn", clean)]).run("check a.qtn --strict").status, 0);
}

#[test]
fn a_saved_reference_to_a_removed_prototype_is_found() {
    qtn! { component Chest { list<prototype_ref> Holds; } }
    let project = Project::new(&[
        ("a.qtn", "component Chest { list<prototype_ref> Holds; }"),
        ("a.toml", "[coin]\n[gem]"),
    ]);
    let chest = Chest { holds: ["coin", "gem"].map(timer_dsl::PrototypeRef::new).into() };
    save::write(project.path().join("a.save"), &Frame::new(60), &chest).unwrap();
    let call = "check a.qtn --data a.toml --save a.save";
    assert_eq!(project.run(&format!("{call} --strict")).status, 0);

    project.write("a.toml", "[coin]");
    let ran = project.run(call);
    assert!(
        ran.status == 0 && ran.errors.contains("holds[1]") && ran.errors.contains("`gem`"),
        "{}",
        ran.errors
    );
    assert_eq!(project.run(&format!("{call} --strict")).status, 1);
}
