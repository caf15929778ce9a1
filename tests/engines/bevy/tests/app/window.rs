//! The example with a window, run with a stand-in for Bevy's sprites.

#[path = "../../../window/src/rules.rs"]
mod rules;

use std::time::Instant;

use bevy::prelude::*;
use rules::{Components, Monster};
use timer_dsl::Prototypes;
use timer_dsl::engines::bevy::*;

use crate::suite::entities::{Picture, PictureLoader, Sprite};

/// Where each monster is, its colour, and how many children it has.
fn monsters(world: &mut World) -> Vec<(i32, String, usize)> {
    let mut all = world.query_filtered::<(&Transform, &Sprite, &Children), With<Monster>>();
    let seen = all
        .iter(world)
        .map(|it| (it.0.translation.y as i32, it.1.color.to_srgba().to_hex(), it.2.len()));
    let mut seen: Vec<_> = seen.collect();
    seen.sort();
    seen
}

#[test]
fn its_monsters_come_from_data_and_come_back_from_a_save() {
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/../window/assets").into();
    let sprites = |app: &mut App| {
        app.init_asset::<Picture>().register_asset_loader(PictureLoader).register_type::<Sprite>();
    };
    let mut app =
        crate::suite::app_with((AssetPlugin { file_path, ..default() }, sprites, rules::plugin));
    let start = Instant::now();
    while !app.world().contains_resource::<Prototypes<Components>>() {
        assert!(start.elapsed().as_secs() < 60);
        app.update();
    }
    (0..130).for_each(|_| app.update());
    let (world, goblin) = (app.world_mut(), (62, String::from("#88FF88"), 1));
    let expected = [(-78, "#FF9A70".into(), 2), goblin.clone(), goblin];
    assert_eq!(monsters(world), expected);
    // `.ci/engines` has `qtn` check the data by this.
    world
        .write_schema::<Components>(concat!(env!("CARGO_TARGET_TMPDIR"), "/window.schema"))
        .unwrap();
    let bytes = world.save_state::<Components>().unwrap();
    world.load_state::<Components>(&bytes).unwrap();
    assert_eq!(monsters(world), expected);
}
