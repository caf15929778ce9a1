//! The game: caves send out monsters, which walk until their time is up. It names no sprite.

use bevy::prelude::*;
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

qtn! {
    #pragma bevy
    component Cave { GameTimer Cooldown; prototype_ref Sends; }
    component Monster { GameTimer Life = 6s; }
}

/// Pixels a second.
#[derive(Component, Reflect)]
#[reflect(Component)]
struct Walk(Vec2);

/// A bar that shows a cave's cooldown.
#[derive(Component, Reflect)]
#[reflect(Component)]
struct Gauge {
    of: Entity,
}

pub fn plugin(app: &mut App) {
    app.add_plugins(TimerPlugin::<Components>::new(60).with_prototypes("data"))
        .register_type::<(Walk, Gauge)>()
        .save_component::<Transform>()
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn_prototype("level"))
        .add_systems(FixedUpdate, (walk, fill_gauges))
        .add_observer(send)
        .add_observer(|ended: On<TimerEnded<Monster>>, mut commands: Commands| {
            commands.entity(ended.entity).despawn();
        });
}

fn send(
    ended: On<TimerEnded<Cave>>,
    frame: Res<Frame>,
    mut caves: Query<(&mut Cave, &Transform)>,
    mut commands: Commands,
) -> Result {
    let (mut cave, &Transform { translation, .. }) = caves.get_mut(ended.entity)?;
    cave.cooldown.repeat(&frame);
    let mut monster = commands.spawn_prototype(&cave.sends);
    monster.entry::<Transform>().and_modify(move |mut it| it.translation += translation);
    Ok(())
}

fn walk(time: Res<Time>, walkers: Query<(&Walk, &mut Transform)>) {
    for (Walk(velocity), mut transform) in walkers {
        transform.translation += (velocity * time.delta_secs()).extend(0.0);
    }
}

fn fill_gauges(frame: Res<Frame>, caves: Query<&Cave>, gauges: Query<(&Gauge, &mut Transform)>) {
    for (gauge, mut transform) in gauges {
        transform.scale.x =
            caves.get(gauge.of).map_or(0.0, |it| it.cooldown.smooth_fraction(&frame, 0.0));
    }
}
