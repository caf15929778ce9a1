use std::fs;

use tempfile::TempDir;

use super::game::{Game, News, Ours};
use super::*;

const GOBLIN: (&str, &str) =
    ("data/goblin.toml", "[goblin]\nCharacter = { health = 30, stun = '1.5s' }\nHunter = {}");

#[test]
fn a_folder_loads_across_formats_and_skips_what_is_not_data() {
    let files = [
        GOBLIN,
        ("data/bosses/CHIEF.JSON", r#"{ "chief": { "extends": "goblin" } }"#),
        ("data/notes.md", "not data"),
        ("data/notes.txt", "not data"),
        ("data/.hidden/old.toml", "not data"),
        ("data/game.schema.json", "not data"),
    ];
    let mut game = Game::new(&["data"], &files);
    game.wait_for("added chief, goblin");
    game.app.world_mut().resource_mut::<Frame>().advance_by(100);
    let chief = game.spawn("chief");
    let chief = game.app.world().entity(chief);
    assert_eq!(chief.get::<Character>().unwrap().stun.remaining_frames(&frame(&game.app)), 90);
    assert!(chief.contains::<Hunter>() && !chief.contains::<Weather>());
}

#[test]
fn data_that_was_saved_as_text_is_refused() {
    for file in [("data/orc.txt", "id\textends\norc\tgoblin"), ("data/orc.toml.txt", "[orc]")] {
        Game::new(&["data"], &[GOBLIN, file]).wait_for("the name tells no format");
    }
}

#[test]
fn files_can_be_named_one_by_one() {
    let files = [GOBLIN, ("orc.csv", "id,extends\norc,goblin"), ("data/other.toml", "not named")];
    let mut game = Game::new(&["orc.csv", "data/goblin.toml"], &files);
    game.wait_for("added goblin, orc");
    assert_eq!(game.health_of("orc"), 30);
}

#[test]
fn an_early_spawn_waits_for_the_files_and_keeps_what_it_was_given() {
    let mut game = Game::new(&["data"], &[GOBLIN]);
    let [plain, custom, gone] = ["goblin"; 3].map(|id| game.spawn(id));
    game.app.world_mut().entity_mut(custom).insert(Character { health: 1, ..default() });
    game.app.world_mut().despawn(gone);
    game.wait_for("added goblin");
    let world = game.app.world();
    assert_eq!(
        [plain, custom].map(|entity| world.get::<Character>(entity).unwrap().health),
        [30, 1]
    );
    assert!(world.entity(custom).contains::<Hunter>());
}

#[test]
fn an_edit_reaches_new_spawns_and_old_ones() {
    let mut game = Game::new(&["data"], &[GOBLIN, ("data/orc.yaml", "orc: { extends: goblin }")]);
    game.wait_for("added");
    let old = game.spawn("orc");
    game.write(GOBLIN.0, "goblin.Character.health = 45");
    game.wait_for("changed goblin, orc");
    assert_eq!(game.health_of("orc"), 45);
    assert_eq!(game.app.world().get::<Character>(old).unwrap().health, 45);
}

#[test]
fn an_edit_that_is_saved_by_renaming_is_seen() {
    let mut game = Game::new(&["data"], &[GOBLIN]);
    game.wait_for("added");
    game.write("data/.goblin.tmp", "goblin.Character.health = 45");
    let folder = game.assets.path().join("data");
    fs::rename(folder.join(".goblin.tmp"), folder.join("goblin.toml")).unwrap();
    game.wait_for("changed goblin");
    assert_eq!(game.health_of("goblin"), 45);
}

#[test]
fn new_and_deleted_files_are_seen() {
    let mut game = Game::new(&["data"], &[GOBLIN]);
    game.wait_for("added goblin");
    game.write("data/new/orc.toml", "orc.Character.health = 80");
    game.wait_for("added orc");
    fs::remove_file(game.assets.path().join(GOBLIN.0)).unwrap();
    game.wait_for("removed goblin");
    assert_eq!(game.health_of("orc"), 80);
}

#[test]
fn a_broken_edit_is_reported_once_and_the_old_prototypes_stay() {
    let mut game = Game::new(&["data"], &[GOBLIN]);
    game.wait_for("added");
    game.write(GOBLIN.0, "\ngoblin.Character.helth = 45");
    game.wait_for("data/goblin.toml:2:18");
    run(&mut game.app, 50);
    assert!(game.app.world().resource::<News>().0.is_empty());
    assert_eq!(game.health_of("goblin"), 30);
    game.write(GOBLIN.0, "goblin.Character.health = 45");
    game.wait_for("changed goblin");
}

#[test]
fn a_missing_or_empty_path_is_named() {
    Game::new(&["dta"], &[GOBLIN]).wait_for("dta: ");
    Game::new(&["data/orc.toml"], &[GOBLIN]).wait_for("data/orc.toml: ");
    Game::new(&["art"], &[("art/a.txt", "")]).wait_for("art: the folder has no data file");
}

#[test]
fn an_unknown_id_is_reported_with_the_nearest() {
    let mut game = Game::new(&["data"], &[GOBLIN]);
    game.wait_for("added");
    let entity = game.spawn("gobiln");
    game.wait_for("`goblin`");
    assert!(!game.app.world().entity(entity).contains::<Character>());
}

#[test]
fn spawning_with_no_prototypes_says_what_to_do() {
    let mut game = Game::new(&[], &[]);
    game.spawn("goblin");
    game.wait_for("with_prototypes");
}

#[test]
fn prototypes_from_memory_need_no_asset_server() {
    let mut app = new_app();
    let prototypes = Prototypes::<Components>::from_text("a.toml", "hard.Globals.lives = 1");
    app.insert_resource(prototypes.unwrap()).world_mut().commands().spawn_prototype("hard");
    app.world_mut().flush();
    assert_eq!(app.world().resource::<Globals>().lives, 1);
}

#[test]
fn processed_assets_load() {
    let files = [GOBLIN, ("data/more/orc.csv", "id,extends\norc,goblin")];
    let mut game =
        Game::with(AssetMode::Processed, |plugin| plugin.with_prototypes("data"), &files);
    game.wait_for("added goblin, orc");
    assert_eq!(game.health_of("orc"), 30);
}

#[test]
fn a_save_holds_the_spawns_that_wait_and_a_load_drops_the_others() {
    let mut game = Game::new(&["data"], &[GOBLIN]);
    game.spawn("goblin");
    let bytes = game.app.world().save_state::<Components>().unwrap();
    let later = [game.spawn("goblin"), game.spawn("goblin")];
    game.app.world_mut().load_state::<Components>(&bytes).unwrap();
    game.wait_for("added goblin");
    assert!(later.iter().all(|entity| game.app.world().get_entity(*entity).is_err()));
    assert_eq!(all::<Character>(&mut game.app).len(), 1);
}

#[test]
fn layers_load_in_order_and_reload() {
    let hard = ("mods/hard/goblin.toml", "goblin.Character.health = 'times 1.5'");
    let layers =
        |plugin: Ours| plugin.with_prototypes("data").with_layer("mods/hard").with_layer("mine");
    let mut game = Game::with(AssetMode::Unprocessed, layers, &[GOBLIN, hard]);
    game.wait_for("added goblin");
    assert_eq!(game.health_of("goblin"), 45);
    for (name, text, health) in [
        (GOBLIN.0, "goblin.Character.health = 10", 15),
        (hard.0, "goblin.Character.health = 'times 3'", 30),
        ("mine/a.toml", "goblin.Character.health = 'plus 1'", 31),
    ] {
        game.write(name, text);
        game.wait_for("changed goblin");
        assert_eq!(game.health_of("goblin"), health);
    }
    fs::remove_file(game.assets.path().join(hard.0)).unwrap();
    game.wait_for("changed goblin");
    assert_eq!(game.health_of("goblin"), 11);
}

#[test]
fn a_layer_inside_the_base_applies_once_and_its_manifest_is_passed_over() {
    let hard = ("data/hard/goblin.toml", "goblin.Character.health = 'times 2'");
    let layers =
        |plugin: Ours| plugin.with_prototypes("data").with_layer("data/hard").skipping("mod.toml");
    let mut game = Game::with(
        AssetMode::Unprocessed,
        layers,
        &[GOBLIN, hard, ("data/hard/mod.toml", "version = 2")],
    );
    game.wait_for("added goblin");
    assert_eq!(game.health_of("goblin"), 60);
}

#[test]
fn a_layer_outside_the_asset_folder_is_an_error() {
    let outside = TempDir::new().unwrap();
    fs::write(outside.path().join("a.toml"), "goblin.Character.health = 1").unwrap();
    for path in [outside.path().into(), outside.path().join("a.toml")] {
        let layers = |plugin: Ours| plugin.with_prototypes("data").with_layer(path.clone());
        Game::with(AssetMode::Unprocessed, layers, &[GOBLIN]).wait_for("outside the asset folder");
    }
}

#[test]
fn the_asset_processor_keeps_a_jsonc_file() {
    let files = [("data/a.jsonc", "{ imp: { Character: {} } }")];
    Game::with(AssetMode::Processed, |plugin| plugin.with_prototypes("data"), &files)
        .wait_for("added imp");
}

#[test]
fn a_missing_layer_is_logged() {
    let layers = |plugin: Ours| plugin.with_prototypes("data").with_layer("mods/unwritten");
    Game::with(AssetMode::Unprocessed, layers, &[GOBLIN]).wait_for("added");
    assert_eq!(logs::count("mods/unwritten"), 1);
}
