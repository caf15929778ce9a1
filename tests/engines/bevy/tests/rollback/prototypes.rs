//! What entities have from their prototypes, under rollback.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

use crate::entities::play;
use crate::game::{self, Config};

qtn! {
    #pragma bevy
    #[require(Shield)]
    component Knight { Int32 Damage; RNGSession Luck; entity_ref Flag; }
    component Shield {}
}

const DATA: &str = "
[knight]
Knight = { damage = 3, flag = 'flag' }
Transform.scale = [2, 2, 2]
children.flag.Name = 'Flag'
";

fn app() -> App {
    let (mut app, assets) = (App::new(), tempfile::tempdir().unwrap());
    std::fs::write(assets.path().join("a.toml"), DATA).unwrap();
    let file_path = assets.path().to_str().unwrap().into();
    let plugin = TimerPlugin::<Components>::new(60).with_rollback().with_prototypes("a.toml");
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin { file_path, watch_for_changes_override: Some(false), ..default() },
    ));
    let (mut app, start) = (game::with_rollback(app, plugin), Instant::now());
    app.register_type::<(Name, Transform)>();
    while !app.world().contains_resource::<Prototypes<Components>>() {
        assert!(start.elapsed() < Duration::from_secs(60));
        app.update();
    }
    app
}

fn knights(world: &mut World) -> Vec<Entity> {
    world.query_filtered::<Entity, With<Knight>>().iter(world).collect()
}

#[test]
fn a_respawned_entity_is_as_it_was_and_what_is_shown_is_no_desync() {
    let step = |world: &mut World, mut runs: Local<f32>| {
        let knight = knights(world).pop();
        match (world.resource::<Frame>().number() % 10, knight.map(|it| world.entity_mut(it))) {
            (2, _) => _ = world.commands().spawn_prototype("knight"),
            (3, Some(mut knight)) => _ = knight.remove::<Shield>(),
            (9, Some(knight)) => knight.despawn(),
            (4..9, Some(mut knight)) => {
                assert!(!knight.contains::<Shield>());
                let flag = knight.get::<Knight>().unwrap().flag.to_entity().unwrap();
                assert_eq!(knight.get::<Children>().unwrap()[..], [flag]);
                assert_eq!(knight.world().get::<Name>(flag).unwrap().as_str(), "Flag");
                // Each run of a frame moves it to another place.
                *runs += 1.0;
                let mut transform = knight.get_mut::<Transform>().unwrap();
                assert_eq!(transform.scale, Vec3::splat(2.0));
                transform.translation.x = *runs;
            }
            _ => {}
        }
    };
    let [straight, rolled] = [0, 4].map(|distance| {
        let mut app = app();
        app.add_systems(GgrsSchedule, step);
        WorldState::<Components>::capture(play(app, distance, 36).world())
    });
    assert!(straight == rolled, "{}", save::diff(&straight, &rolled));
}

#[test]
fn a_patch_waits_for_the_end_of_the_session() {
    let mut app = app();
    let knight = app.world_mut().commands().spawn_prototype("knight").id();
    let mut app = play(app, 2, 5);
    let patched = Prototypes::<Components>::from_text("a.toml", "knight.Knight.damage = 5");
    app.insert_resource(patched.unwrap());
    let damage_after_a_while = |app: &mut App| {
        (0..5).for_each(|_| app.update());
        app.world().get::<Knight>(knight).unwrap().damage
    };
    assert_eq!(damage_after_a_while(&mut app), 3);
    app.world_mut().remove_resource::<Session<Config>>();
    assert_eq!(damage_after_a_while(&mut app), 5);
}
