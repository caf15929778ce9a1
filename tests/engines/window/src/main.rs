//! Edit `assets/data/level.toml` while this runs. S saves, and L loads.

mod rules;

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use rules::Components;
use timer_dsl::engines::bevy::WorldSaves;
use timer_dsl::save;

fn main() {
    let window = Window { title: "Skirmish".into(), resolution: (640, 300).into(), ..default() };
    let window = WindowPlugin { primary_window: Some(window), ..default() };
    App::new()
        .add_plugins((
            DefaultPlugins.set(window).set(ImagePlugin::default_nearest()),
            rules::plugin,
        ))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(Update, write.run_if(input_just_pressed(KeyCode::KeyS)))
        .add_systems(Update, read.run_if(input_just_pressed(KeyCode::KeyL)))
        .run();
}

fn write(world: &mut World) -> Result {
    Ok(save::write_bytes("skirmish.save", &world.save_state::<Components>()?)?)
}

fn read(world: &mut World) {
    let loaded =
        save::read_bytes("skirmish.save").and_then(|it| world.load_state::<Components>(&it));
    loaded.unwrap_or_else(|error| warn!("{error}"));
}
