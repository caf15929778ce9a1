//! Named children, and references to them.

use timer_dsl::prelude::*;

use crate::only_message;

qtn! { component Part { Int32 Size; entity_ref Link; list<Int32> Slots; } component Glow {} }

type Data = Prototypes<Components>;

const TANK: &str = "
gun = { Part.size = 1, children.barrel.Part.size = 2 }
[tank.children]
turret = { extends = 'gun', Part.size = 3 }
aerial.Part.size = 4
";

/// Each descendant's way and size.
fn tree(data: &Data, id: &str) -> String {
    let children = data.children(id).map(|(name, id)| {
        let size = data.component::<Part>(id).map_or(0, |part| part.size);
        format!("{name}:{size}{}", Some(tree(data, id)).filter(|it| it != "[]").unwrap_or_default())
    });
    format!("[{}]", children.collect::<Vec<_>>().join(" "))
}

#[track_caller]
fn with(text: &str) -> Data {
    Data::from_files([("tank.toml", TANK), ("more.toml", text)]).unwrap()
}

#[test]
fn children_come_in_the_order_written_and_are_no_ids() {
    let data = with("[other]");
    assert_eq!(tree(&data, "tank"), "[turret:3[barrel:2] aerial:4]");
    assert!(data.ids().eq(["gun", "other", "tank"]));
}

#[test]
fn a_descendant_changes_adds_and_removes_children_by_name() {
    let data = with(
        "[heavy]\nextends = 'tank'\n[heavy.children]\nplough.Part.size = 9\naerial = false\n\
         turret = { Part.size = 'times 2', children.barrel.Part.size = 'plus 5' }",
    );
    assert_eq!(tree(&data, "heavy"), "[turret:6[barrel:7] plough:9]");
    assert_eq!(tree(&data, "tank"), "[turret:3[barrel:2] aerial:4]");
}

#[test]
fn a_childs_own_extends_replaces_the_one_that_it_inherits() {
    let data = with(
        "big = { extends = 'gun', children.barrel.Part.size = 'times 4' }\n\
         laser = { Glow = {}, children.lens = {} }\n\
         heavy = { extends = 'tank', children.turret.extends = 'big' }\n\
         light = { extends = 'heavy', children.turret.extends = 'gun' }\n\
         beam = { extends = 'heavy', children.turret.extends = 'laser' }\n\
         bare = { extends = 'beam', children.turret.extends = [] }\n\
         plus = { abstract = true, children.turret.Part.size = 'plus 1' }\n\
         both.extends = ['beam', 'plus', 'tank']",
    );
    for (id, turret) in [
        ("heavy", "3[barrel:8]"),
        ("light", "3[barrel:2]"),
        ("beam", "3[lens:0]"),
        ("bare", "3"),
        ("both", "4[lens:0]"),
    ] {
        assert_eq!(tree(&data, id), format!("[turret:{turret} aerial:4]"), "{id}");
        let glows = data.component::<Glow>(&*format!("{id}.children.turret")).is_some();
        assert_eq!(glows, turret.contains("lens"), "{id}");
    }
}

#[test]
fn each_ancestor_changes_a_child_once() {
    let data = with(
        "mute = { extends = 'tank', children = { aerial = false, turret.Part.size = 'plus 1' } }\n\
         plain.extends = 'tank'\n\
         big = { abstract = true, children.turret.Part.size = 'times 10' }\n\
         all.extends = ['mute', 'plain', 'big']",
    );
    assert_eq!(tree(&data, "all"), "[turret:40[barrel:2]]");
    assert!(!data.contains("big.children.turret"));
}

#[test]
fn a_sheet_gives_children_in_the_order_of_its_columns() {
    let csv = "id,children (json),children.wing.size,children.Wing.link,children.tail,children.beak (json)\n\
               bird,\"{ \"\"foot\"\": {}, claw: {} }\",1,parent,TRUE,{ Part: { size: 2 } }";
    let data = Data::from_text("a.csv", csv).unwrap();
    assert_eq!(tree(&data, "bird"), "[foot:0 claw:0 wing:1 Wing:0 tail:0 beak:2]");
}

#[test]
fn a_layer_changes_children_in_any_format() {
    let patched = |name, text| {
        let data = Data::from_layers([[("tank.toml", TANK)], [(name, text)]]).unwrap();
        tree(&data, "tank")
    };
    let json =
        r#"{"tank": {"children": {"aerial": null, "flag": {}, "turret": {"Part": {"size": 8}}}}}"#;
    let yaml = "tank:\n  children.aerial: ~\n  children.flag: {}\n  children.turret.Part.size: 8";
    let csv = "id,children.aerial,children.flag,children.turret.size,children.turret.Part.slots\n\
               tank,FALSE,TRUE,8,\"1,2\"";
    for (name, text) in [("a.json", json), ("a.yaml", yaml), ("a.csv", csv)] {
        assert_eq!(patched(name, text), "[turret:8[barrel:2] flag:0]", "{name}");
    }
}

#[test]
fn a_child_that_was_removed_starts_afresh() {
    let layers = [TANK, "tank.children.turret = false", "tank.children.turret.Glow = {}"];
    let data = Data::from_layers(layers.map(|text| [("a.toml", text)])).unwrap();
    assert_eq!(tree(&data, "tank"), "[aerial:4 turret:0]");
}

#[test]
fn a_change_to_a_child_changes_its_owner_and_the_checksum() {
    let mut data = Data::from_text("a.toml", TANK).unwrap();
    let before = data.checksum();
    let changes = data.reload_from_files([("a.toml", TANK.replace("= 2", "= 7"))]).unwrap();
    assert_eq!(changes.changed(), ["gun", "tank"]);
    assert_ne!(data.checksum(), before);
}

#[test]
fn a_child_is_found_by_its_owners_former_id() {
    let data = with("panzer = { formerly = 'old', extends = 'tank' }");
    assert_eq!(data.id("old.children.turret"), Some("panzer.children.turret"));
}

#[test]
fn a_reference_names_a_relative() {
    let data = with(
        "[a]\nextends = 'tank'\nPart.link = 'turret.barrel'\nchildren.aerial.Part.link = 'parent.turret'",
    );
    let way = |id| data.relative(data.component::<Part>(id).unwrap().link);
    assert_eq!(
        [way("a"), way("a.children.aerial"), way("gun")],
        [Some("turret.barrel"), Some("parent.turret"), None]
    );
}

#[test]
fn mistakes_have_their_lines() {
    let cases = [
        ("a.children.x.extends = 'a'", "`children` goes round in a cycle: a -> a.children.x -> a"),
        ("a.children.x.extends = 'nothing'", "there is no prototype `nothing`"),
        ("a.children.x.Part.sise = 1", "did you mean `size`?"),
        ("a.children = ['gun']", "expected a table of named prototypes"),
        ("a.children.x = 'gun'", "{ extends ="),
        ("a.children.parent = {}", "a child's name"),
        ("a.children.x.abstract = true", "no child"),
        ("a.extends = 'tank.children.turret'", "no child"),
        ("a = { extends = 'tank', Part.link = 'turret.barel' }", "finds no child `barel`"),
    ];
    for (text, message) in cases {
        let error =
            Data::from_files([("tank.toml", TANK), ("b.toml", &format!("\n{text}"))]).unwrap_err();
        assert!(only_message(&error).contains(message), "{error}");
        assert_eq!((error.problems()[0].file(), error.problems()[0].line()), ("b.toml", Some(2)));
    }
}

#[test]
fn children_that_nest_without_end_are_refused() {
    let links = (0..100).map(|at| format!("p{at}.children.x.extends = 'p{}'\n", at + 1));
    let error = Data::from_text("a.toml", &(links.collect::<String>() + "[p100]")).unwrap_err();
    assert!(only_message(&error).contains("limit of 64"), "{error}");
}
