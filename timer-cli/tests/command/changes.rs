//! `qtn changes`

use serde_json::json;

use crate::Project;

const DECLARATIONS: &str = "struct Level { Int32 Damage; } component Boss {}
    component Unit { Int32 Hp; GameTimer Attack; list<Level> Levels; dictionary<String, FP> Prices; }";
const BASE: &str =
    "grunt.Unit = { hp = 100, attack = '2s', levels = [{ damage = 4 }], prices.'a b' = 2 }
    ogre = { extends = 'grunt', Unit.hp = 'times 2' }\n[imp]";
const PATCH: &str = "imp.abstract = true\nogre.Boss = true\ntroll.new = true\n[grunt.Unit]\nhp = 'times 1.5'\nattack = 'minus 0.5s'
    'levels[0].damage' = 5\n'prices[a b]' = 3";

fn project() -> Project {
    Project::new(&[("u.qtn", DECLARATIONS), ("data/a.toml", BASE), ("hard/a.toml", PATCH)])
}

#[test]
fn each_value_is_listed_after_inheritance_with_its_percentage() {
    let ran = project().run("changes u.qtn --from data --to data --to hard");
    let inherited = "  Unit.attack: 2s -> 1.5s (-25%)\n  Unit.levels[0].damage: 4 -> 5 (+25%)\n  Unit.prices[\"a b\"]: 2 -> 3 (+50%)";
    let expected = format!(
        "added troll\nremoved imp\nchanged grunt\n  Unit.hp: 100 -> 150 (+50%)\n{inherited}\n\
        changed ogre\n  Boss: absent -> ()\n  Unit.hp: 200 -> 300 (+50%)\n{inherited}\n2 prototypes changed, 1 added, 1 removed\n"
    );
    assert_eq!((ran.status, ran.out), (1, expected));
}

#[test]
fn the_paths_in_json_can_be_written_back() {
    let project = project();
    let listed = project.run("changes u.qtn --from data --to data --to hard --format json").json();
    assert_eq!(
        (&listed["ok"], &listed["added"], &listed["removed"]),
        (&json!(false), &json!(["troll"]), &json!(["imp"]))
    );
    assert_eq!(
        listed["changes"][0],
        json!({ "id": "grunt", "path": "Unit.hp", "before": 100, "after": 150, "percent": 50.0 })
    );

    let mut patch = json!({ "troll": { "new": true }, "imp": { "abstract": true } });
    for change in listed["changes"].as_array().unwrap() {
        let value = if change["path"] == "Boss" { json!(true) } else { change["after"].clone() };
        patch[change["id"].as_str().unwrap()][change["path"].as_str().unwrap()] = value;
    }
    project.write("back.json", patch.to_string());
    let ran = project.run("changes u.qtn --from data --from hard --to data --to back.json");
    assert_eq!(
        (ran.status, &*ran.out),
        (0, "0 prototypes changed, 0 added, 0 removed\n"),
        "{}",
        ran.errors
    );
}

#[test]
fn a_broken_side_is_a_finding_and_a_missing_one_a_wrong_call() {
    let project = project();
    project.write("bad.toml", "grunt.Unit.hq = 1");
    let calls = ["--from data --to bad.toml", "--from gone --to data", "--from data"];
    assert_eq!(calls.map(|call| project.run(&format!("changes u.qtn {call}")).status), [1, 2, 2]);
}

#[test]
fn an_error_of_the_new_side_is_shown() {
    let project = project();
    project.write("typo.toml", "grnut.Unit.hp = 1");
    let call = "changes u.qtn --from data --to data --to typo.toml";
    let ran = project.run(call);
    assert!(ran.errors.starts_with("error: typo.toml:1:1") && ran.errors.contains("`grunt`"));
    let listed = project.run(&format!("{call} --format json")).json();
    assert_eq!(listed["problems"][0]["severity"], "error");
}

#[test]
fn a_child_is_listed_under_its_own_id() {
    let base = "tank.children = { gun.Unit.hp = 5, flag.children.pin = {} }\ncart.children = { a = {}, b = {} }";
    let edited = "tank.children = { gun.Unit.hp = 6, lamp.children.bulb = {} }\ncart.children = { b = {}, a = {} }";
    let project = Project::new(&[("u.qtn", DECLARATIONS), ("a.toml", base), ("b.toml", edited)]);
    let ran = project.run("changes u.qtn --from a.toml --to b.toml");
    let expected = "added tank.children.lamp\nremoved tank.children.flag\nchanged cart\n  children: \"a, b\" -> \"b, a\"\n\
        changed tank.children.gun\n  Unit.hp: 5 -> 6 (+20%)\n2 prototypes changed, 1 added, 1 removed\n";
    assert_eq!((ran.status, &*ran.out), (1, expected));
}
