//! `qtn check`, and what all subcommands share.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;

use crate::Project;

#[test]
fn sound_files_exit_0_with_a_summary_and_no_colour_in_a_pipe() {
    let ran = Project::new(&[("data/a.toml", "[a]\n[b]")]).run("check game.qtn --data data");
    assert_eq!((ran.status, &*ran.errors), (0, ""));
    assert_eq!(ran.out, "ok: 1 declaration file, 2 prototypes in 1 data file\n");
}

#[test]
fn a_mistake_in_the_declarations_exits_1_from_every_subcommand() {
    let project =
        Project::new(&[("bad.qtn", "component A {\n  GameTimr T;\n}"), ("a.toml", "a.A.t = '1s'")]);
    for call in ["check bad.qtn --data a.toml", "show bad.qtn --data a.toml", "schema bad.qtn"] {
        let ran = project.run(call);
        assert_eq!((ran.status, ran.errors.matches("error: ").count()), (1, 1), "{call}");
        assert!(
            ran.errors.starts_with("error: bad.qtn:2:3: unknown type `GameTimr`"),
            "{}",
            ran.errors
        );
    }
}

#[test]
fn a_wrong_call_exits_2() {
    let project = Project::new(&[("a.toml", "[a]")]);
    let calls = [
        "",
        "chek game.qtn",
        "check",
        "check gone.qtn",
        "check game.qtn --data gone",
        "show game.qtn",
        "show game.qtn --data a.toml --rate 0",
    ];
    for call in calls {
        let ran = project.run(call);
        assert!(ran.status == 2 && !ran.errors.is_empty(), "{call}");
    }
}

#[test]
fn help_has_examples() {
    for call in ["--help", "check --help", "show --help", "schema --help"] {
        let ran = Project::new(&[]).run(call);
        assert!(ran.status == 0 && ran.out.contains("Example"), "{call}");
    }
}

#[test]
fn json_gives_each_problem_as_data() {
    let ran = Project::new(&[("a.toml", "\na.Character.stun = 9")])
        .run("check game.qtn --data a.toml --format json");
    let (result, keys) = (ran.json(), ["severity", "file", "line", "column", "path"]);
    let problem = keys.map(|key| result["problems"][0][key].clone());
    assert_eq!(json!(problem), json!(["error", "a.toml", 2, 20, "a.Character.stun"]));
    assert_eq!((ran.status, &result["ok"], &*ran.errors), (1, &json!(false), ""));
}

#[test]
fn the_blocks_of_a_rust_file_are_one_namespace() {
    let rust = "mod a { timer_dsl::qtn! { struct S { FP X; } } }\nfn main() { qtn! { component C { S S; } } }";
    assert_eq!(
        Project::new(&[("main.rs", rust), ("a.toml", "a.C.s.x = 1")])
            .run("check main.rs --data a.toml")
            .status,
        0
    );
}

#[test]
fn values_of_imported_types_are_reported_as_unchecked_and_their_neighbours_are_checked() {
    let declarations =
        "import Mood; import component Brain; component A { Mood Mood; list<Mood> Past; Int32 N; }";
    let project = Project::new(&[
        ("i.qtn", declarations),
        ("a.toml", "a.A = { mood = 'Glad', past = [1], n = 4 }\na.Brain.x = 1\n[b.A]"),
    ]);
    let ran = project.run("check i.qtn --data a.toml");
    assert!(
        ran.status == 0 && ran.out.ends_with("3 unchecked values\n"),
        "{}{}",
        ran.out,
        ran.errors
    );
    assert!(
        ran.errors.starts_with("note: a.toml:1:16: a.A.mood: unchecked: `Mood` is imported"),
        "{}",
        ran.errors
    );
    let shown = project.run("show i.qtn --data a.toml a --format json").json();
    let values = shown["prototypes"][0]["values"].as_array().unwrap();
    assert!(values.iter().any(|row| row["path"] == "A.n" && row["value"] == 4), "{shown}");
    assert!(
        values.iter().any(|row| row["path"] == "A.mood" && row["unchecked"] == true),
        "{shown}"
    );
}

#[test]
fn a_warning_is_shown_and_does_not_fail() {
    let ran = Project::new(&[("w.qtn", "component A { [Rnage(0, 1)] FP X; }")]).run("check w.qtn");
    assert!(ran.status == 0 && ran.errors.starts_with("warning: w.qtn:1:"), "{}", ran.errors);
}

#[test]
fn watching_checks_again_after_each_edit() {
    let project = Project::new(&[("data/a.toml", "[a]")]);
    let call = ["check", "game.qtn", "--data", "data", "--watch", "--format", "json"];
    let mut watcher = project.command().args(call).stdout(Stdio::piped()).spawn().unwrap();
    let (lines, (sender, results)) =
        (BufReader::new(watcher.stdout.take().unwrap()).lines(), mpsc::channel());
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let is_ok =
        || results.recv_timeout(Duration::from_secs(60)).map(|line| line.contains(r#""ok":true"#));

    let mut verdicts = vec![is_ok()];
    for (name, text) in [("data/b.toml", "[b.Extra]"), ("game.qtn", "component Extra {}")] {
        project.write(name, text);
        verdicts.push(is_ok());
    }
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert_eq!(verdicts, [Ok(true), Ok(false), Ok(true)]);
}

#[test]
fn each_finding_is_one_annotation_for_github() {
    let project = Project::new(&[("x,y.toml", "[a.Character]\nhealth = \"5%\\n::error::no\"")]);
    let ran = project.run("check game.qtn --data ./x,y.toml --format github");
    let [annotation, verdict] = ran.out.lines().collect::<Vec<_>>()[..] else {
        panic!("{}", ran.out)
    };
    assert!(annotation.starts_with("::error file=x%2Cy.toml,line=2,col=10::"), "{annotation}");
    assert!(annotation.contains("5%25") && annotation.contains("%0A"), "{annotation}");
    assert_eq!((ran.status, verdict), (1, "failed: 1 error"));
}
