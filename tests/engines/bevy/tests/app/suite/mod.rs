//! The tests that run on every version of Bevy.

mod bundles;
mod components;
mod ends;
pub mod entities;
mod frame;
mod game;
mod gameplay;
mod logs;
mod migrations;
mod names;
mod own_types;
mod prototypes;
mod random_play;
mod reflection;
mod released;
mod retuning;
mod rewinds;
mod saves;
mod script;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use timer_dsl::prelude::*;

use crate::engine::*;
use crate::{OnAdd, OnRemove};

#[derive(Component, Save, Prototype, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Torch {
    fuel: FrameTimer,
}

qtn! {
    #pragma bevy
    import component Torch;
    struct Buff { GameTimer Timer; }
    union Spell { Buff Haste; }
    component Character {
        GameTimer Cooldown;
        FrameTimer Stun;
        Int32 Health = 100;
        list<Buff> Buffs;
        dictionary<Int32, Spell> Spells;
    }
    component Hunter { entity_ref Prey; dictionary<entity_ref, Int32> Threat; }
    singleton component Weather { Boolean Rain; }
    global { FrameTimer Round; Int32 Lives = 3; entity_ref Leader; }
}

/// An app at 60 Hz in which each update is one fixed step.
fn new_app() -> App {
    app_with(TimerPlugin::<Components>::new(60))
}

pub fn app_with<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    logs::start();
    let mut app = App::new();
    app.add_plugins(MinimalPlugins)
        .add_plugins(plugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    // The first update only starts the clock.
    app.update();
    app
}

fn run(app: &mut App, updates: u32) {
    (0..updates).for_each(|_| app.update());
}

fn frame(app: &App) -> Frame {
    *app.world().resource()
}

fn stunned(frame: &Frame, frames: u32) -> Character {
    Character { stun: FrameTimer::from_frames(frame, frames), ..default() }
}

/// The frame number and path of each `TimerEnded`.
#[derive(Resource, Default)]
struct Log(Vec<(u64, String)>);

fn log_ends<T: 'static>(app: &mut App) {
    app.init_resource::<Log>().add_observer(
        |ended: On<TimerEnded<T>>, frame: Res<Frame>, mut log: ResMut<Log>| {
            log.0.push((frame.number(), ended.path().into()));
        },
    );
}

fn logged(app: &App) -> Vec<(u64, &str)> {
    app.world().resource::<Log>().0.iter().map(|(number, path)| (*number, &**path)).collect()
}

/// Every `T`, unless it is disabled.
fn all<T: Component + Clone>(app: &mut App) -> Vec<T> {
    app.world_mut().query::<&T>().iter(app.world()).cloned().collect()
}

fn only<T: Component>(app: &mut App) -> Entity {
    app.world_mut().query_filtered::<Entity, With<T>>().single(app.world()).unwrap()
}
