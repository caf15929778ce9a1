//! `--schema`, by which the command sees into the types that are written in Rust.

use timer_dsl::prelude::*;

use crate::Project;

#[derive(Save, Prototype, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Trap {
    #[qtn(default = 2s ready)]
    rearm: GameTimer,
    #[qtn(default = 7)]
    depth: u8,
    sound: timer_dsl::AssetRef,
}

qtn! { import Trap; component Room { list<Trap> Traps; } }

/// The declarations have gained a field since the game wrote its schema.
fn project(data: &str) -> Project {
    let declarations =
        "import Trap; component Room { list<Trap> Traps; Int32 Doors; entity_ref Lamp; }";
    let project = Project::new(&[("game.qtn", declarations), ("data/a.toml", data)]);
    timer_dsl::schema_file::write::<Components>(project.path().join("game.schema")).unwrap();
    project
}

#[test]
fn an_imported_type_is_checked() {
    let project = project("hall.Room.traps = [{ depth = 300 }]");
    assert_eq!(project.run("check game.qtn --data data").status, 0);
    let checked = project.run("check game.qtn --data data --schema game.schema");
    assert!(checked.status == 1 && checked.errors.contains("from 0 to 255"), "{}", checked.errors);

    project.write("qtn.toml", "declarations = 'game.qtn'\ndata = 'data'\nschema = 'game.schema'");
    assert_eq!(project.run("check").errors, checked.errors);
    assert!(project.run("refs hall").errors.contains("from 0 to 255"));
    let wrong = project.run("check --schema game.qtn");
    assert!(wrong.status == 2 && wrong.errors.contains("no schema file"), "{}", wrong.errors);
}

#[test]
fn show_has_its_defaults_and_the_children() {
    let data = "[hall]\nRoom = { traps = [{ rearm = '5s', sound = 'snap.ogg' }], lamp = 'nook' }\nchildren.nook.Room.doors = 41";
    let shown = project(data).run("show game.qtn --data data --schema game.schema hall").out;
    for expected in ["5s ready", "depth: 7", "snap.ogg", "\"nook\"", "hall.children.nook", "41"] {
        assert!(shown.contains(expected), "{shown}");
    }
}

#[test]
fn show_names_each_length_of_time_in_a_variant() {
    #[derive(Save, Prototype, Clone, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) enum Plan {
        #[default]
        Idle,
        Nap(Span),
        Guard {
            wait: Span,
            chase: Span,
        },
    }
    qtn! { import Plan; component Dog { list<Plan> Plans; } }

    let data = "rex.Dog.plans = [{ Nap = '3s' }, { Guard = { wait = '1s', chase = '2s' } }]";
    let declarations = "import Plan; component Dog { list<Plan> Plans; }";
    let project = Project::new(&[("game.qtn", declarations), ("a.toml", data)]);
    timer_dsl::schema_file::write::<Components>(project.path().join("game.schema")).unwrap();
    let shown = project.run("show game.qtn --data a.toml --schema game.schema rex").out;
    for expected in ["[0].Nap ", "[1].Guard.wait ", "[1].Guard.chase "] {
        assert!(shown.contains(expected), "{shown}");
    }
}

#[test]
fn an_unknown_component_of_a_bevy_game_tells_of_the_schema_file() {
    let files = [("bevy.qtn", "#pragma bevy\ncomponent A {}"), ("plain.qtn", "component A {}")];
    let project = Project::new(&[files[0], files[1], ("a.toml", "orc.Sprite.color = '#fff'")]);
    let tells = |call| project.run(call).errors.contains("world.write_schema");
    assert!(tells("check bevy.qtn --data a.toml") && tells("show bevy.qtn --data a.toml"));
    assert!(!tells("check plain.qtn --data a.toml"));
}
