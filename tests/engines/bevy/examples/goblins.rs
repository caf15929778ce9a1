//! Goblins from a data file attack until their time is up. No system polls a timer.
//!
//! Run it with `--watch` and edit `assets/data/monsters.toml`: each change spawns a new pair.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

qtn! {
    #pragma bevy
    component Monster { GameTimer Attack; GameTimer Lifetime; Int32 Damage = 10; }
    global { Int32 Health = 200; }
}

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(5))))
        .add_plugins((LogPlugin::default(), AssetPlugin::default()))
        .add_plugins(TimerPlugin::<Components>::new(60).with_prototypes("data"))
        .add_observer(spawn_pair)
        .add_observer(act);
    if !std::env::args().any(|argument| argument == "--watch") {
        app.add_observer(|_: On<Remove, Monster>, mut exit: MessageWriter<AppExit>| {
            exit.write(AppExit::Success);
        });
        app.add_observer(|_: On<PrototypeError>, mut exit: MessageWriter<AppExit>| {
            exit.write(AppExit::error());
        });
    }
    app.run()
}

fn spawn_pair(loaded: On<PrototypesLoaded>, mut commands: Commands) {
    println!("{}", loaded.changes);
    for id in ["goblin", "goblin_chief"] {
        commands.spawn_prototype(id).insert(Name::new(id));
    }
}

fn act(
    ended: On<TimerEnded<Monster>>,
    frame: Res<Frame>,
    mut globals: ResMut<Globals>,
    mut monsters: Query<(&Name, &mut Monster)>,
    mut commands: Commands,
) -> Result {
    let (name, mut monster) = monsters.get_mut(ended.entity)?;
    if ended.field() == "attack" {
        globals.health -= monster.damage * monster.attack.repeat(&frame) as i32;
        println!("frame {}: {name} attacks, {} health left", frame.number(), globals.health);
    } else {
        println!("frame {}: {name} leaves", frame.number());
        commands.entity(ended.entity).despawn();
    }
    Ok(())
}
