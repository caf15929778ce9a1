//! `qtn.toml` and `qtn init`

use std::fs;

use crate::Project;

fn project() -> Project {
    let settings = "declarations = 'game.qtn'\ndata = ['data', 'mods/hard']\nexclude = ['mod.json']\nrate = 30\nagainst = ['old']";
    Project::new(&[
        ("qtn.toml", settings),
        ("old/game.qtn", "struct Cell { Int16 Row; }"),
        ("data/a.toml", "orc.Character.health = 30"),
        ("mods/hard/a.toml", "orc.Character.health = 'times 2'"),
        ("mods/hard/mod.json", "{ \"version\": 1 }"),
    ])
}

#[test]
fn every_command_runs_with_no_paths_from_any_folder_below() {
    let project = project();
    for folder in [".", "mods/hard"] {
        let run = |call: &str| {
            let output = project
                .command()
                .current_dir(project.path().join(folder))
                .args(call.split(' '))
                .output()
                .unwrap();
            assert!(output.status.success(), "{call} in {folder}: {output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        assert!(
            run("check").contains("1 old release")
                && run("check").contains("1 prototype in 2 data files")
        );
        assert!(run("show orc").contains("2s (60 frames") && run("show").contains("= 60"));
        for call in ["conflicts", "export", "schema", "changes", "refs orc"] {
            assert!(!run(call).is_empty());
        }
    }
}

#[test]
fn arguments_win_over_the_project_file() {
    let project = project();
    project.write("other/a.qtn", "component Character { Int32 Health; Boolean Other; }");
    assert!(project.run("show orc --rate 10 --data data").out.contains("2s (20 frames"));
    assert!(!project.run("show orc --data data").out.contains("times 2"));
    for call in ["show other", "show other orc"] {
        assert!(project.run(call).out.contains("Character.other"), "{call}");
    }
    assert!(project.run("changes --from data").out.contains("30 -> 60"));
}

#[test]
fn an_error_in_the_project_file_names_its_line_and_stops_only_the_commands_that_need_it() {
    for (line, cause) in [
        ("dat = 'x'", "unknown field `dat`"),
        ("rate = 0", "rate"),
        ("data = 3", "expected a path"),
    ] {
        let project =
            Project::new(&[("qtn.toml", &format!("\u{feff}declarations = 'game.qtn'\r\n{line}"))]);
        let ran = project.run("show orc");
        assert!(
            ran.status == 2 && ran.errors.contains("qtn.toml:2:") && ran.errors.contains(cause),
            "{}",
            ran.errors
        );
        assert!(!project.run("inspect none.save").errors.contains("qtn.toml"));
    }
}

#[test]
fn the_project_file_is_no_data() {
    let project =
        Project::new(&[("qtn.toml", "declarations = '.'\ndata = '.'"), ("a.toml", "[a]")]);
    assert_eq!(project.run("check --format json").json()["prototypes"], 1);
}

#[test]
fn init_writes_a_project_that_checks_and_never_writes_over_a_file() {
    let project = Project(tempfile::tempdir().unwrap());
    assert_eq!(project.run("init").out.lines().count(), 3);
    assert!(project.run("show goblin").out.contains("90 frames"));
    project.write("qtn.toml", "# Mine.\ndeclarations = 'qtn'");
    assert_eq!(project.run("init").status, 1);
    assert!(fs::read_to_string(project.path().join("qtn.toml")).unwrap().starts_with("# Mine."));
}

#[test]
fn init_names_the_declarations_and_the_data_that_are_there() {
    for (name, text) in
        [("src/rules/a.qtn", "component A {}"), ("src/game.rs", "qtn! { component A {} }")]
    {
        let project = Project(tempfile::tempdir().unwrap());
        project.write(name, text);
        project.write("assets/data/a.toml", "[a.A]");
        assert_eq!(project.run("init").out, "wrote qtn.toml\n");
        assert_eq!(project.run("check --format json").json()["prototypes"], 1);
    }
}
