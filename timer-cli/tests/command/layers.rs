//! Layers, workbooks and warnings in `qtn check`, `qtn show` and `qtn conflicts`.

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
fn show_follows_a_mixin_back_to_the_value_that_it_changed() {
    let text =
        "grunt.Character.health = 80\nbig = { abstract = true, Character.health = 'times 2' }
        huge = { abstract = true, extends = 'big' }\nogre.extends = ['grunt', 'huge']";
    let shown = Project::new(&[("a.toml", text)]).run("show game.qtn --data a.toml ogre").out;
    let words = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words.contains(
            "set = 80 from grunt, a.toml:1 times 2 = 160 from big through huge, a.toml:2"
        ),
        "{shown}"
    );
}

#[test]
fn a_folders_workbook_is_read_and_its_cells_and_scratch_sheets_are_named() {
    let project = Project::new(&[("data/a.toml", "[a]"), ("data/mod.toml", "version = 1")]);
    project.write("data/units.xlsx", fs::read(format!("{SAMPLES}/workbooks/units.xlsx")).unwrap());
    let ran = project.run("check game.qtn --data data --strict --skip mod.toml");
    assert!(
        ran.status == 0 && ran.errors.contains("the sheet `Scratch` is no table"),
        "{}",
        ran.errors
    );
    assert!(
        project
            .run("show game.qtn --data data --skip mod.toml knight")
            .out
            .contains("units.xlsx:Heroes!C4")
    );
}

#[test]
fn conflicts_lists_what_a_later_mod_undoes_and_not_what_it_repeats_or_builds_on() {
    let project = Project::new(&[
        ("base.toml", "a.Character = { health = 1, speed = 1 }\na.Everything.digits = [1]"),
        (
            "x.toml",
            "a.Character = { health = 2, score = 3, speed = 2 }\n\
            a.Everything = { 'digits[+]' = 2, holds = { Run = '1s', Idle = '1s' } }",
        ),
        (
            "y.toml",
            "a.Everything = { 'digits[+]' = 3, 'holds[Run]' = '2s' }\n\
            a.Character = { health = 4, score = 3, speed = 'times 2' }",
        ),
    ]);
    let ran = project.run("conflicts game.qtn --data base.toml --data x.toml --data y.toml");
    let listed = "a.Character.health: y.toml:2 wins over x.toml:1\n\
        a.Everything.holds[Run]: y.toml:1 wins over x.toml:2\n2 conflicts\n";
    assert_eq!((ran.status, &*ran.out), (1, listed));
    let ran = project
        .run("conflicts game.qtn --data base.toml --data y.toml --data x.toml --format json");
    assert_eq!(ran.json()["conflicts"][1]["path"], "a.Character.speed");
    assert_eq!(ran.json()["conflicts"][1]["winner"]["layer"], "x.toml");
    assert_eq!(project.run("conflicts game.qtn --data base.toml --data x.toml").status, 0);
}

#[test]
fn conflicts_lists_an_item_that_undoes_a_part_of_a_whole_value() {
    for (earlier, later, count) in [
        ("Everything.digits = [5, 6]", "Everything.'digits[1]' = 9", 1),
        ("Everything.digits = [5, 6]", "Everything.'digits[1]' = 'plus 1'", 0),
        ("Everything.digits = [5, 6]", "Everything.'digits[1]' = 6", 0),
        ("Character.marks = 'Slowed'", "Character.'marks[Slowed]' = false", 1),
        ("Character.marks = 'Slowed'", "Character.'marks[+]' = 'Hidden'", 0),
        ("Everything.deals.Slow = 0.5", "Everything.deals.Slow = 'times 2'", 0),
        ("Everything.deals.Slow = 0.5", "Everything.deals.Burn = {}", 1),
        ("Character.stun = '2s ready'", "Character.stun = '2s'", 0),
        ("Character.stun = '2s ready'", "Character.stun = '2s running'", 1),
    ] {
        let [x, y] = [earlier, later].map(|line| format!("a.{line}"));
        let project = Project::new(&[("base.toml", "[a]"), ("x.toml", &x), ("y.toml", &y)]);
        let ran = project.run("conflicts game.qtn --data base.toml --data x.toml --data y.toml");
        assert_eq!(ran.out.matches("wins over").count(), count, "{later}: {}", ran.out);
    }
}

#[test]
fn show_names_the_parts_that_a_step_changes() {
    let project = Project::new(&[
        ("base.toml", "a.Everything = { rack = [{}], digits = [1], skills = ['1s', '2s', '3s'] }"),
        (
            "x.toml",
            "a.reset = 'Everything.skills[1]'\n\
            a.Everything = { 'rack[0].damage' = 'plus 2', 'digits[-]' = 1, 'digits[+]' = 2 }",
        ),
    ]);
    let shown = project.run("show game.qtn --data base.toml --data x.toml a").out;
    for step in ["[0].damage plus 2", "[-] removed, [+] added", "[1] reset"] {
        assert!(shown.contains(step), "{shown}");
    }
}

#[test]
fn changes_lists_an_emptied_struct_by_its_fields_and_a_new_order_of_children() {
    let project = Project::new(&[
        ("old.toml", "a.Everything.spare = {}\na.children = { x = {}, y = {} }"),
        ("new.toml", "a.Everything = {}\na.children = { y = {}, x = {} }"),
    ]);
    let listed = "changed a\n  children: \"x, y\" -> \"y, x\"\n  Everything.spare.damage: 7 -> absent\n  \
        Everything.spare.reload: 1.5s ready -> absent\n1 prototype changed, 0 added, 0 removed\n";
    assert_eq!(project.run("changes game.qtn --from old.toml --to new.toml").out, listed);
}

#[test]
fn an_export_keeps_the_former_ids_that_a_mod_uses() {
    let base = ("base.toml", "b = { formerly = 'a', Character.health = 2 }\n[c.Marker]");
    for (name, format) in [("out.csv", "text"), ("out.json", "json")] {
        let export = format!("export game.qtn --data base.toml --format {format}");
        let exported = Project::new(&[base]).run(&export).out;
        let project =
            Project::new(&[(name, &exported), ("x.toml", "a.Character.health = 'plus 1'")]);
        let ran = project.run(&format!("changes game.qtn --from {name} --to {name} --to x.toml"));
        assert!(ran.out.starts_with("changed b\n  Character.health: 2 -> 3"), "{}", ran.out);
    }
}

#[test]
fn an_exported_key_that_looks_like_a_path_stays_a_key() {
    let files = [
        ("shop.qtn", "component Shop { dictionary<String, list<Int32>> Tabs; }"),
        ("a.toml", "a.Shop.tabs = [['x[0]', [1]]]"),
    ];
    let exported = Project::new(&files).run("export shop.qtn --data a.toml --format json").out;
    let project = Project::new(&[files[0], files[1], ("b.json", &exported)]);
    assert_eq!(project.run("changes shop.qtn --from a.toml --to b.json").status, 0);
}

#[test]
fn changes_lists_what_a_mod_inside_the_base_s_folder_does() {
    let project = Project::new(&[
        ("data/a.toml", "a.Character.score = 1"),
        ("data/mods/x/a.toml", "a.Character.health = 200"),
    ]);
    let ran = project.run("changes game.qtn --from data --to data --to data/mods/x");
    assert!(ran.out.starts_with("changed a\n  Character.health: 100 -> 200"), "{}", ran.out);
}

#[test]
fn conflicts_lists_an_index_that_an_earlier_mod_has_moved_or_added() {
    let project = Project::new(&[
        ("base.toml", "a.Everything.digits = [1, 2]"),
        ("add.toml", "a.Everything.'digits[+]' = 5"),
        ("remove.toml", "a.Everything.'digits[-]' = 1"),
        ("first.toml", "a.Everything.'digits[0]' = 6"),
        ("third.toml", "a.Everything.'digits[2]' = 6"),
    ]);
    for (earlier, later, listed) in [
        ("add", "third", "a.Everything.digits[2]: third.toml:1 wins over add.toml:1\n1 conflict\n"),
        (
            "remove",
            "first",
            "a.Everything.digits[0]: first.toml:1 wins over remove.toml:1\n1 conflict\n",
        ),
        (
            "first",
            "remove",
            "a.Everything.digits[0]: first.toml:1 wins over remove.toml:1\n1 conflict\n",
        ),
        ("add", "first", "0 conflicts\n"),
        ("first", "add", "0 conflicts\n"),
    ] {
        let layers = format!("--data base.toml --data {earlier}.toml --data {later}.toml");
        assert_eq!(project.run(&format!("conflicts game.qtn {layers}")).out, listed);
    }
}

#[test]
fn conflicts_compares_the_items_that_two_mods_add_remove_and_set() {
    for (earlier, later, count) in [
        ("'digits[+]' = 4", "'digits[-]' = 4", 1),
        ("'digits[+]' = 4", "'digits[-]' = 2", 0),
        ("'digits[-]' = 2", "'digits[+]' = [5, 2]", 1),
        ("'digits[-]' = 2", "'digits[-]' = 2", 0),
        ("'digits[1]' = 7", "'digits[-]' = 2", 1),
        ("'digits[1]' = 7", "'digits[-]' = 3", 0),
        ("'digits[-]' = 3", "'digits[0]' = 7", 0),
        ("'digits[-]' = 2", "'digits[1]' = 7", 1),
        ("'digits[1]' = 7", "digits = [1, 7, 3]", 0),
        ("'digits[1]' = 7", "digits = [1, 2, 3]", 1),
        ("'digits[+]' = 4", "digits = [1, 2, 3]", 1),
    ] {
        let [base, x, y] =
            ["digits = [1, 2, 3]", earlier, later].map(|it| format!("a.Everything.{it}"));
        let project = Project::new(&[("base.toml", &base), ("x.toml", &x), ("y.toml", &y)]);
        let ran = project.run("conflicts game.qtn --data base.toml --data x.toml --data y.toml");
        assert!(ran.out.contains(&format!("{count} conflict")), "{earlier}, {later}: {}", ran.out);
    }
}

#[test]
fn conflicts_names_an_entry_by_a_key_that_a_file_can_have_and_by_its_line() {
    let project = Project::new(&[
        ("shop.qtn", "component Shop { dictionary<prototype_ref, Int32> Cost; }"),
        ("base.toml", "[a]"),
        ("x.toml", "a.Shop.'cost[\"a\"]' = 1"),
        ("y.toml", "\n\na.Shop.cost = [['a', 2]]"),
    ]);
    let ran = project.run("conflicts shop.qtn --data base.toml --data x.toml --data y.toml");
    assert_eq!(ran.out, "a.Shop.cost[\"a\"]: y.toml:3 wins over x.toml:1\n1 conflict\n");
}

#[test]
fn conflicts_lists_a_child_that_is_removed_and_changed_and_an_id_that_is_added_twice() {
    let project = Project::new(&[
        ("base.toml", "a.children = { hat = {}, pet = {} }"),
        ("x.toml", "a.children = { hat = false, pet = false }\nb.extends = 'a'\nc.extends = 'a'"),
        (
            "y.toml",
            "a.children = { hat.Character.health = 2, pet = false }\nb.extends = 'a'\n\
            c = { extends = 'a', if_present = true }",
        ),
    ]);
    let ran = project.run("conflicts game.qtn --data base.toml --data x.toml --data y.toml");
    let listed = "a.children.hat: y.toml:1 wins over x.toml:1\n\
        b: y.toml:2 wins over x.toml:2\n2 conflicts\n";
    assert_eq!((ran.status, &*ran.out), (1, listed));
    let ran = project.run("conflicts game.qtn --data base.toml --data y.toml --data x.toml");
    assert!(ran.out.starts_with("a.children.hat: x.toml:1 wins over y.toml:1\n"), "{}", ran.out);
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
    assert_eq!(project.run(call).status, 0);

    project.write("a.toml", "coin.formerly = 'gem'");
    assert_eq!(project.run(call).status, 0);

    project.write("a.toml", "[coin]");
    let ran = project.run(call);
    assert!(
        ran.status == 1 && ran.errors.contains("holds[]") && ran.errors.contains("`gem`"),
        "{}",
        ran.errors
    );
}

#[test]
fn a_saved_entity_from_a_removed_prototype_is_a_warning() {
    qtn! { component Coin { Int32 Worth; } }
    let project =
        Project::new(&[("a.qtn", "component Coin { Int32 Worth; }"), ("a.toml", "[gem.Coin]")]);
    let data = Prototypes::<Components>::load(project.path().join("a.toml")).unwrap();
    let origin = data.origin(["gem"], &Frame::new(60)).unwrap();
    save::write(project.path().join("a.save"), &Frame::new(60), &vec![origin; 2]).unwrap();
    let warnings = |data: &str| {
        project.write("a.toml", data);
        let ran = project.run("check a.qtn --data a.toml --save a.save");
        assert_eq!(ran.status, 0, "{}", ran.errors);
        ran.errors.matches("entities from the prototype `gem`").count()
    };
    assert_eq!(["[gem.Coin]", "jewel.formerly = 'gem'", "[jewel]"].map(warnings), [0, 0, 1]);
}
