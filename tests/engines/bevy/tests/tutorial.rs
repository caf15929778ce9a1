//! The tutorial's game, played as its page says. It has a process of its own, as it saves to the
//! working directory.

use std::fs;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use game::KeyCode;

#[allow(dead_code, reason = "the test has its own `main`")]
mod game {
    include!(concat!(env!("OUT_DIR"), "/tutorial.rs"));

    // These stand in for the types that come with a window.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub enum KeyCode {
        Space,
        KeyS,
        KeyL,
    }

    #[derive(Component)]
    struct Camera2d;

    #[derive(Component, Reflect, Default)]
    #[reflect(Component, Default)]
    struct Sprite {
        color: Color,
        custom_size: Option<Vec2>,
    }

    pub fn plugin(app: &mut App) {
        app.register_type::<(Sprite, Transform)>().add_plugins((cannon, saving));
        app.register_required_components::<Sprite, Transform>();
    }

    /// The score, and how full the bar is.
    pub fn shown(world: &mut World) -> (i32, f32) {
        let bar = world.query_filtered::<&Transform, With<Bar>>().single(world).unwrap().scale.x;
        (world.resource::<Globals>().score, bar)
    }
}

fn start(data: &str) -> App {
    fs::create_dir_all("assets/data").unwrap();
    fs::write("assets/data/cannon.toml", data).unwrap();
    let file_path = fs::canonicalize("assets").unwrap().to_str().unwrap().into();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin { file_path, ..default() }, game::plugin))
        .init_resource::<ButtonInput<KeyCode>>()
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    let start = Instant::now();
    while !app.world().contains_resource::<timer_dsl::Prototypes<game::Components>>() {
        assert!(start.elapsed() < Duration::from_secs(60));
        app.update();
    }
    app
}

/// Holds a key for so many frames, and gives what is then shown.
fn hold(app: &mut App, key: KeyCode, frames: u32) -> (i32, f32) {
    app.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(key);
    (0..frames).for_each(|_| app.update());
    app.world_mut().resource_mut::<ButtonInput<KeyCode>>().reset_all();
    game::shown(app.world_mut())
}

#[test]
fn the_cannon_fires_comes_back_from_a_save_and_takes_a_patch() {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let page = include_str!("../../../../docs/tutorial.md");
    let blocks = page.split("```").filter_map(|part| part.strip_prefix("toml"));
    let [data, patch] = blocks.map(str::trim).collect::<Vec<_>>()[..] else { panic!("{page}") };

    let mut app = start(data);
    assert_eq!(hold(&mut app, KeyCode::Space, 120).0, 10);
    assert_eq!(hold(&mut app, KeyCode::Space, 60).0, 20);
    assert_eq!(hold(&mut app, KeyCode::KeyS, 1), (20, 0.5));

    let line = data.lines().find(|line| line.starts_with("Cannon")).unwrap();
    for (data, frames_left, damage) in [(data, 60, 10), (&data.replace(line, patch), 30, 25)] {
        let mut app = start(data);
        hold(&mut app, KeyCode::KeyL, 1);
        assert_eq!(hold(&mut app, KeyCode::Space, frames_left - 1).0, 20);
        assert_eq!(hold(&mut app, KeyCode::Space, 1), (20 + damage, 0.0));
    }
}
