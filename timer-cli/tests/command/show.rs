//! `qtn show`

use serde_json::json;

use crate::Project;

const DECLARATIONS: &str = r#"component A { Int32 X; FrameTimer Stun; GameTimer Dash; list<FrameTimer> Waves; asset_ref<S> Cry = "grunt"; }"#;

/// The line for one value, with single spaces.
fn line(data: &str, arguments: &str, path: &str) -> String {
    let ran = Project::new(&[("s.qtn", DECLARATIONS), ("a.toml", data)])
        .run(&format!("show s.qtn --data a.toml {arguments}"));
    let line = ran.out.lines().find(|line| line.trim_start().starts_with(path));
    line.unwrap_or_else(|| panic!("{}{}", ran.out, ran.errors))
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_value_says_where_it_came_from() {
    let diamond = "a.A.x = 1\nb = { extends = 'a', A.x = 2 }\nc.extends = 'a'\nd.extends = ['b', 'c']\ne.extends = 'c'";
    assert_eq!(line(diamond, "d", "A.x"), "A.x 2 from b, a.toml:2");
    assert_eq!(line(diamond, "e", "A.x"), "A.x 1 from a through c, a.toml:1");
    assert_eq!(line(diamond, "c", "A.x"), "A.x 1 from a, a.toml:1");
    assert_eq!(line(diamond, "b", "A.x"), "A.x 2 a.toml:2");
    assert_eq!(line(diamond, "b", "A.stun"), "A.stun unset default");
}

#[test]
fn timers_are_in_frames_and_seconds_with_their_rounding() {
    let data = "a.A = { stun = '0.125s', dash = '0.125s', waves = ['30 ticks'] }";
    assert_eq!(
        line(data, "", "A.stun"),
        "A.stun 0.125s (8 frames, 0.1333 s, rounded up from 7.5) a.toml:1"
    );
    assert_eq!(
        line(data, "", "A.dash"),
        "A.dash 0.125s (7.5 ticks, 0.125 s, ends after 8 frames) a.toml:1"
    );
    assert_eq!(line(data, "--rate 40", "A.stun"), "A.stun 0.125s (5 frames, 0.125 s) a.toml:1");
    assert_eq!(line(data, "--rate 40", "[0]"), "[0] 30 ticks (30 frames, 0.75 s)");
}

#[test]
fn assets_are_shown_by_name() {
    assert_eq!(line("a.A.cry = 'howl'", "", "A.cry"), "A.cry \"howl\" a.toml:1");
    assert_eq!(line("[a.A]", "", "A.cry"), "A.cry \"grunt\" default");
}

#[test]
fn json_has_the_same_facts() {
    let project = Project::new(&[
        ("s.qtn", DECLARATIONS),
        ("a.toml", "p.A.stun = '0.125s'\na.extends = 'p'"),
    ]);
    let shown = project.run("show s.qtn --data a.toml a --format json").json();
    let stun = json!({
        "path": "A.stun",
        "value": "0.125s",
        "origin": { "id": "p", "through": null, "file": "a.toml", "line": 1 },
        "timers": [{ "path": "A.stun", "ticks": 7.5, "frames": 8, "seconds": 0.1333, "rounded": true }],
        "unchecked": false,
    });
    assert_eq!(shown["prototypes"][0]["values"][1], stun);
}

#[test]
fn an_unknown_id_is_a_finding_that_offers_the_nearest() {
    let ran = Project::new(&[("a.toml", "[goblin]")]).run("show game.qtn --data a.toml gobln");
    assert!(ran.status == 1 && ran.errors.contains("did you mean `goblin`?"), "{}", ran.errors);
}

#[test]
fn text_from_a_file_cannot_steer_the_terminal() {
    let ran =
        Project::new(&[("a.json", r#"{"\u001b[2J": {"Character": {"name": "\u001b[31m"}}}"#)])
            .run("show game.qtn --data a.json");
    assert!(ran.status == 0 && !ran.out.contains('\x1b'), "{}", ran.out);
}

pub(crate) const HERO: &str = "component Hero { LocalTimer Fireball; Charges Dash; TimedEffect Poison; SpanRange Idle; Stopwatch Alive; }";

#[test]
fn gameplay_types_are_shown_as_they_are_written() {
    let data = "[a.Hero]\nfireball = '10s'\ndash = '3 x 8s'\npoison.duration = 'endless'\nidle = '2s to 4s'\nalive = 'running'";
    let project = Project::new(&[("hero.qtn", HERO), ("a.toml", data)]);
    let shown = project.run("show hero.qtn --data a.toml --format json").json();
    let values = shown["prototypes"][0]["values"].as_array().unwrap();
    for (path, value, line) in [
        ("Hero.fireball", "10s", 2),
        ("Hero.dash", "3 x 8s", 3),
        ("Hero.poison.duration", "endless", 4),
        ("Hero.idle", "2s to 4s", 5),
        ("Hero.alive", "running", 6),
    ] {
        let row =
            values.iter().find(|row| row["path"] == path).unwrap_or_else(|| panic!("{shown}"));
        assert_eq!(
            (&row["value"], &row["origin"]["line"]),
            (&value.into(), &line.into()),
            "{path}"
        );
    }
}

#[test]
fn a_field_is_one_column_for_the_prototypes_that_have_it() {
    let data = "imp.Character.health = 7\ngiant = { extends = 'imp', Character.health = 'times 100' }\n[rock]";
    let project = Project::new(&[("a.toml", data)]);
    let ran = project.run("show game.qtn --data a.toml --field character.Health");
    assert_eq!(ran.out, "giant  700  a.toml:2\nimp    7    a.toml:1\n");
    assert_eq!(project.run("show game.qtn --data a.toml --field Character.helth").status, 1);
}

#[test]
fn values_in_json_have_their_structure() {
    let data = "a.Everything = { rack = [{ damage = 2 }], holds.Run = '1s', deals.Slow = 0.5 }";
    let project = Project::new(&[("a.toml", data)]);
    let value = |field| {
        let call = format!("show game.qtn --data a.toml --field Everything.{field} --format json");
        project.run(&call).json()["prototypes"][0]["values"][0]["value"].to_string()
    };
    let expected =
        [r#"[{"damage":2,"reload":"1.5s ready"}]"#, r#"{"Run":"1s"}"#, r#"{"Slow":0.5}"#];
    assert_eq!(["rack", "holds", "deals"].map(value), expected);
}

#[test]
fn a_prototype_too_large_to_print_is_refused_by_the_limit() {
    let data = format!("id,Everything.story\na,{}", "x".repeat(2 << 20));
    let ran = Project::new(&[("a.csv", &data)]).run("show game.qtn --data a.csv");
    assert!(ran.status == 1 && ran.errors.contains("limit of 2 MiB"), "{}", ran.errors);
}
