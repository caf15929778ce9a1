//! Every mistake is reported, with its place.

use crate::sample_mistakes::MISTAKES;
use crate::{Loaded, only_message, refusal};

#[test]
fn each_mistake_is_one_problem_at_its_place() {
    let mut wrong = Vec::new();
    for (extension, marked, path, message) in MISTAKES {
        let (before, _) = marked.split_once('‸').unwrap();
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        let result = Loaded::from_text(&format!("bad.{extension}"), &marked.replace('‸', ""));
        let is_right = result.as_ref().is_err_and(|error| match error.problems() {
            [problem] => {
                (problem.line(), problem.column(), problem.path())
                    == (Some(line), Some(column), path)
                    && problem.message().contains(message)
            }
            _ => false,
        });
        if !is_right {
            wrong.push(format!("{marked}\ngave {result:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn three_files_with_a_mistake_each_give_three_located_errors() {
    let error = Loaded::from_files([
        ("c.yaml", "orc:\n  Character:\n    now: Fly"),
        ("a.toml", "[goblin.Character]\nhealth = 1.5"),
        ("b.json", "{\n  \"troll\" {}\n}"),
    ])
    .unwrap_err();
    let places =
        error.problems().iter().map(|at| (at.file(), at.line().unwrap(), at.column().unwrap()));
    assert_eq!(
        places.collect::<Vec<_>>(),
        [("a.toml", 2, 10), ("b.json", 2, 11), ("c.yaml", 3, 10)]
    );
}

#[test]
fn one_file_gives_all_its_mistakes_in_the_order_of_its_lines() {
    let text = "[a]\nextends = 'gone'\n[a.Character]\nspeed = 'x'\ndash = 2s\nhelth = 1\nstun = 3";
    let lines: Vec<_> =
        refusal("a.toml", text).problems().iter().filter_map(|at| at.line()).collect();
    assert_eq!(lines, [2, 4, 5, 6, 7]);
}

#[test]
fn the_report_shows_the_line_and_is_the_same_through_debug() {
    let error = refusal("data/monsters.toml", "[goblin.Character]\n\tskill_cooldown = 90\n");
    let report = "\
data/monsters.toml:2:19: goblin.Character.skill_cooldown: `90` has no unit: seconds or ticks? Write \"90s\" or \"90 ticks\"
2 |     skill_cooldown = 90
  |                      ^";
    assert_eq!(error.to_string(), report);
    assert_eq!(format!("{error:?}"), report);
    assert_eq!(error.problems()[0].source_line(), Some("\tskill_cooldown = 90"));
}

#[test]
fn one_value_in_two_files_names_both_places() {
    let error =
        Loaded::from_files([("b.yaml", "\ngoblin: {Marker: no}"), ("a.toml", "[goblin.Marker]")])
            .unwrap_err();
    assert!(error.to_string().starts_with("b.yaml:2:10: goblin.Marker: "), "{error}");
    assert_eq!(only_message(&error), "this value is given twice; the first is at a.toml:1:9");
}

#[test]
fn a_parent_in_a_file_with_bad_syntax_is_not_also_missing() {
    let files = [("a.toml", "[goblin"), ("b.toml", "b.extends = 'goblin'\nc.extends = 'orc'")];
    let error = Loaded::from_files(files).unwrap_err();
    let paths: Vec<_> = error.problems().iter().map(|problem| problem.path()).collect();
    assert_eq!(paths, ["", "c.extends"]);
}

#[test]
fn a_report_holds_nothing_that_a_terminal_would_obey() {
    let report = refusal("a\x1b.json", "{\"\\u001b[2J\": {\"\x1b[31m\": 1}}").to_string();
    assert!(!report.contains('\x1b'), "{report}");
}

#[test]
fn a_long_line_is_cut_to_the_part_around_the_mistake() {
    let padding = "é".repeat(5000);
    let text =
        format!(r#"{{"{padding}": {{"Character": {{"health": "x"}}}}, "{padding}2": {{}}}}"#);
    let error = refusal("a.json", &text);
    assert_eq!(
        error.problems()[0].column(),
        Some(text[..text.find("\"x").unwrap()].chars().count() + 1)
    );
    assert!(error.to_string().len() < 1000, "{error}");
}

#[test]
fn a_name_without_a_known_extension_and_no_file_at_all_are_errors() {
    assert!(only_message(&refusal("units.xlsx", "id\na")).contains("expected it to end in .toml"));
    assert!(Loaded::from_files([("", ""); 0]).is_err());
}

#[test]
fn a_default_reference_must_exist_once_it_is_relied_on() {
    timer_dsl::qtn! { component Chest { prototype_ref Holds = "coin"; } }
    let load = |text| timer_dsl::Prototypes::<Components>::from_text("a.toml", text);
    assert!(only_message(&load("[a.Chest]").unwrap_err()).contains("no prototype `coin`"));
    assert!(load("[a.Chest]\n[coin]").is_ok());
    assert!(load("a.Chest.holds = 'a'").is_ok());
}
