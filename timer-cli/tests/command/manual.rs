//! The commands and the output that the manual shows.

use std::fs;

use timer_dsl::prelude::*;

use crate::Project;

qtn! {
    component Hero { Int32 Gold; GameTimer Skill; }
    struct Level { list<Hero> Heroes; }
}

/// A page's blocks in one language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let page =
        fs::read_to_string(format!("{}/../docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let opening = format!("{language}\n");
    let page = page.replace("\r\n", "\n");
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(&opening)).map(String::from).collect()
}

/// The first declaration and data file of the designer's page.
fn first_project() -> Project {
    Project::new(&[
        ("qtn/game.qtn", &blocks("data-files.md", "text")[0]),
        ("data/monsters.toml", &blocks("data-files.md", "toml")[0]),
    ])
}

/// Runs the transcript of a subcommand, and compares what it prints.
fn assert_transcript(project: &Project, subcommand: &str) {
    let mut transcripts = blocks("qtn-command.md", "text").into_iter();
    let transcript = transcripts.find(|text| text.starts_with(&format!("$ qtn {subcommand}")));
    let (call, shown) = transcript.as_ref().unwrap().split_once('\n').unwrap();
    let ran = project.run(call.trim_start_matches("$ qtn"));
    assert_eq!(ran.errors + &ran.out, shown);
}

#[test]
fn the_mistakes_in_data_are_reported_as_shown() {
    let project = first_project();
    assert_eq!(project.run("check qtn --data data").status, 0);

    project.write("data/monsters.toml", "[goblin.Character]\nskill_cooldown = { secnods = 1.5 }");
    assert_transcript(&project, "check");

    project.write("data/monsters.toml", "[goblin.Character]\nskill_cooldown = 90");
    let errors = project.run("check qtn --data data").errors;
    assert!(errors.starts_with(&blocks("data-files.md", "text")[1]), "{errors}");
}

#[test]
fn the_mistake_in_a_declaration_is_reported_as_shown() {
    let project = Project::new(&[("qtn/hero.qtn", "component Hero {\n    GameTimr Dash;\n}")]);
    let errors = project.run("check qtn").errors;
    // The compiler indents the lines after the first.
    let shown = blocks("language.md", "text")[0].replace("\n       ", "\n");
    assert!(errors.starts_with(&shown), "{errors}");
}

#[test]
fn prototypes_are_printed_as_shown() {
    let project = first_project();
    let declared =
        blocks("data-files.md", "text")[0].replace("2s;", "2s; FrameTimer Stun = 0.125s;");
    project.write("qtn/game.qtn", declared);
    assert_transcript(&project, "show");
}

#[test]
fn the_bat_has_the_fields_of_both_parents() {
    let project = first_project();
    project.write("data/monsters.toml", &blocks("data-files.md", "toml")[1]);
    let shown = project.run("show qtn --data data bat --format json").json();
    let values = &shown["prototypes"][0]["values"];
    assert_eq!((&values[0]["value"], &values[1]["value"]), (&"0.5s".into(), &80.into()));
}

#[test]
fn saves_are_printed_and_compared_as_shown() {
    let (project, mut frame) = (Project::new(&[]), Frame::new(60));
    let hero = Hero { gold: 300, skill: GameTimer::from_seconds(&frame, 2) };
    let write = |name, frame: &Frame, hero| {
        save::write(project.path().join(name), frame, &Level { heroes: vec![hero] }).unwrap();
    };
    frame.advance_by(30);
    write("slot1.save", &frame, hero);
    assert_transcript(&project, "inspect");

    write("host.save", &frame, hero);
    frame.set_game_time_scale(0);
    write("guest.save", &frame, Hero { gold: 301, ..hero });
    assert_transcript(&project, "diff");
}

#[test]
fn the_mod_changes_what_the_page_shows() {
    let (texts, files) = (blocks("data-files.md", "text"), blocks("data-files.md", "toml"));
    let project = Project::new(&[
        ("qtn/game.qtn", &texts[2]),
        ("data/units.toml", &files[2]),
        ("mods/hard/units.toml", &files[3]),
    ]);
    let (call, shown) = texts[3].split_once('\n').unwrap();
    assert_eq!(project.run(call.trim_start_matches("$ qtn")).out, shown);
}
