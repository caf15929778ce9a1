//! `qtn schema`

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Project, SAMPLES};

#[test]
fn the_schema_offers_each_field_with_its_docs_and_range() {
    let schema = Project::new(&[]).run("schema game.qtn").json();
    let follow = |value: &serde_json::Value| {
        let reference = value.get("$ref").unwrap_or(&value["allOf"][0]["$ref"]);
        schema.pointer(&reference.as_str().unwrap()[1..]).unwrap()
    };
    let components = &follow(&schema["additionalProperties"])["properties"];
    let character = follow(&components["Character"]);
    assert_eq!(
        character["properties"]["health"]["description"],
        "Hit points.\n\nInt32, default 100"
    );
    assert_eq!(character["additionalProperties"], false);
    let damage = &follow(&character["properties"]["main"])["properties"]["damage"];
    assert_eq!([&damage["minimum"], &damage["maximum"]], [1, 99]);
    let everything = &follow(&components["Everything"])["properties"];
    for key in ["skills[2]", "digits[+]", "holds[Run]"] {
        assert!(everything[key].is_object(), "{key} is not offered");
    }
}

#[test]
fn the_schema_takes_under_250_bytes_for_each_field() {
    let fields = "Int32 MaxHealth; GameTimer SkillCooldown = 2s; FP Speed; Boolean IsBoss; Span Windup; list<Int32> Levels;";
    let declared =
        String::from_iter((0..100).map(|at| format!("component Part{at} {{ {fields} }}")));
    let size = Project::new(&[("game.qtn", &declared)]).run("schema game.qtn").out.len();
    assert!(size < 600 * 250, "{size} bytes");
}

/// Whether the validator accepts `files`, given the schema of `declarations`, and what it printed.
fn validate(project: &Project, declarations: &Path, files: &[PathBuf]) -> (bool, String) {
    project.write(
        "game.schema.json",
        project.run_with(&["schema", declarations.to_str().unwrap()]).out,
    );
    let mut validator = Command::new("check-jsonschema");
    let output = validator
        .current_dir(project.path())
        .args(["--schemafile", "game.schema.json"])
        .args(files)
        .output();
    let output = output.expect("`check-jsonschema` is installed");
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
    )
}

#[test]
#[ignore = "needs `pip install check-jsonschema`"]
fn a_validator_accepts_the_samples_and_the_examples_data() {
    let project = Project::new(&[(
        "loose.yaml",
        "a: { EXTENDS: [b], unit: { Skill Cooldown: 2 Sec READY, health: '12', now: double-jump } }",
    )]);
    let mut samples = ["toml", "json", "yaml"]
        .map(|extension| format!("{SAMPLES}/every/sample.{extension}").into())
        .to_vec();
    project.write(
        "layer.toml",
        "[a]\nreset = ['Character.score']\n'Character.speed' = 'minus 1/3'\n\
        Character = { health = 'times 1.5', dash = 'minus 0.5s', haste = 'Plus 10%', 'marks[Hidden]' = false }\n\
        Everything = { 'skills[2]' = 'times 2', 'rack[0].damage' = 3, 'holds[Run]' = '1s', 'spare.damage' = 2 }",
    );
    samples.extend(["loose.yaml".into(), "layer.toml".into()]);
    let (is_valid, report) = validate(&project, Path::new("game.qtn"), &samples);
    assert!(is_valid, "{report}");

    let arena = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/arena");
    let files = fs::read_dir(arena.join("data")).unwrap().map(|entry| entry.unwrap().path());
    let is_readable = |file: &PathBuf| {
        ["toml", "json", "yaml"].map(Some).contains(&file.extension().and_then(|end| end.to_str()))
    };
    let files: Vec<_> = files
        .filter(|file| is_readable(file) && !file.to_string_lossy().ends_with(".schema.json"))
        .collect();
    let (is_valid, report) = validate(&project, &arena.join("qtn"), &files);
    assert!(is_valid && !files.is_empty(), "{report}");
}

#[test]
#[ignore = "needs `pip install check-jsonschema`"]
fn a_validator_rejects_mistakes() {
    let mistakes = [
        "a.Character.helth = 1",
        "a.Character.stun = 90",
        "a.Character.stun = '90'",
        "a.Character.stun = { secnods = 2 }",
        "a.Character.stun = { seconds = 2, ticks = 2 }",
        "a.Character.stun = '-2s'",
        "a.Character.windup = '2s ready'",
        "a.Character.health = 1.5",
        "a.Character.main.damage = 100",
        "a.Character.now = 'Fly'",
        "a.Character.marks = 'Burning | Wet'",
        "a.Everything.deals = { Burn = {}, Slow = 1 }",
        "[a.Charcter]",
        "a.Character.health = 'twice 2'",
        "a.Character.dash = 'plus 2'",
        "a.Character.'health[0]' = 1",
        "a.Everything.'digits[0]' = 10",
        "a.reset = 5",
    ];
    let project = Project::new(&[]);
    let names: Vec<_> = (0..mistakes.len()).map(|number| format!("bad-{number}.toml")).collect();
    names.iter().zip(mistakes).for_each(|(name, text)| project.write(name, text));
    let (_, report) = validate(
        &project,
        Path::new("game.qtn"),
        &names.iter().map(PathBuf::from).collect::<Vec<_>>(),
    );
    for (name, text) in names.iter().zip(mistakes) {
        assert!(report.contains(&format!("{name}::$.a")), "{text} was accepted:\n{report}");
    }
}

#[test]
#[ignore = "needs `pip install check-jsonschema`"]
fn a_validator_knows_the_gameplay_types() {
    let good = "a:\n  Hero:\n    fireball: 10s ready\n    dash: 3 x 1.5s\n    idle: 2.5s to 4s\n    alive: running\n    \
        poison: { duration: endless, period: 3s, refresh: keep, carry_over: 30% }\n\
        b:\n  Hero: { dash: { max: plus 1 }, poison: { duration: times 2 }, idle: { min: 1s, max: 2s } }";
    let bad = ["dash = '3 x 8'", "poison.duration = 'forever'", "idle = '2s-4s'"];
    let project = Project::new(&[("hero.qtn", crate::show::HERO), ("good.yaml", good)]);
    let (is_valid, report) = validate(&project, Path::new("hero.qtn"), &["good.yaml".into()]);
    assert!(is_valid, "{report}");
    for line in bad {
        project.write("bad.toml", format!("a.Hero.{line}"));
        assert!(!validate(&project, Path::new("hero.qtn"), &["bad.toml".into()]).0, "{line}");
    }
}
