//! A small game that uses everything that must roll back.

use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers, RollbackFrameCount, RollbackOrdered};
use timer_dsl::GameScheduler;
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

qtn! {
    #pragma bevy
    component Monster {
        GameTimer Attack;
        FrameTimer Lifetime;
        Int32 Health;
        entity_ref Target;
        dictionary<entity_ref, Int32> Grudges;
    }
    component Poison { GameTimer Left = 0.2s; }
    global { UInt32 Spawns; UInt32 Pauses; UInt32 Hits; UInt32 Strikes; UInt32 Deaths; entity_ref Newest; }
    event Strike { entity_ref Target; }
}

const DATA: &str = "
goblin.Monster = { attack = '0.1s', lifetime = '1s', health = 20 }
orc = { extends = 'goblin', Monster.attack = '0.17s', Poison = {} }
";

pub type Config = GgrsConfig<u8>;

/// A player's input on a frame: random, and held for three frames.
fn input(player: usize, frame: i32) -> u8 {
    fastrand::Rng::with_seed(player as u64 * 1_000_003 + frame as u64 / 3).u8(..16)
}

/// An app in which each update is one step, with no session yet.
pub fn bare_app() -> App {
    app_of::<Components>()
}

pub fn app_of<C: BevyComponents>() -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins);
    with_rollback(app, TimerPlugin::<C>::new(60).with_rollback())
}

pub fn with_rollback<C: BevyComponents>(mut app: App, plugin: TimerPlugin<C>) -> App {
    crate::logs::start();
    app.add_plugins((GgrsPlugin::<Config>::default(), plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .add_systems(ReadInputs, read_inputs);
    // Handing so little work to other threads would take most of the tests' time.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app
}

pub fn app() -> App {
    let mut app = bare_app();
    app.init_resource::<GameScheduler<EventStrike>>()
        .track_resource::<GameScheduler<EventStrike>>()
        .insert_resource(Prototypes::<Components>::from_text("monsters.toml", DATA).unwrap())
        .add_systems(GgrsSchedule, (obey, strike).chain().in_set(Rules))
        .add_observer(act)
        .add_observer(|ended: On<TimerEnded<Poison>>, mut commands: Commands| {
            commands.entity(ended.entity).remove::<Poison>();
        })
        .add_observer(
            |added: On<Add, Monster>,
             mut globals: ResMut<Globals>,
             step: Option<Res<PlayerInputs<Config>>>| {
                // A rollback adds components too, when it respawns an entity.
                if step.is_some() {
                    globals.spawns += 1;
                    globals.newest = added.entity.into();
                }
            },
        );
    app
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rules;

fn read_inputs(players: Res<LocalPlayers>, frame: Res<RollbackFrameCount>, mut commands: Commands) {
    let inputs = players.0.iter().map(|&player| (player, input(player, frame.0)));
    commands.insert_resource(LocalInputs::<Config>(inputs.collect()));
}

fn obey(
    inputs: Res<PlayerInputs<Config>>,
    mut frame: ResMut<Frame>,
    mut globals: ResMut<Globals>,
    mut strikes: ResMut<GameScheduler<EventStrike>>,
    mut monsters: Query<&mut Monster>,
    mut commands: Commands,
) {
    for (input, _) in inputs.iter() {
        let newest = globals.newest.to_entity().and_then(|newest| monsters.get_mut(newest).ok());
        match (input, newest) {
            (0, _) => {
                globals.pauses += 1;
                frame.set_game_time_scale(0);
            }
            (1, _) => frame.set_game_time_scale(Scale::ratio(1, 3)),
            (2, _) => frame.set_game_time_scale(2.5),
            (3 | 4, _) => frame.set_game_time_scale(1),
            (5, _) => _ = commands.spawn_prototype("goblin"),
            (6, _) => _ = commands.spawn_prototype("orc"),
            (7, _) => {
                _ = strikes.insert(&frame, Span::ticks(9), EventStrike { target: globals.newest })
            }
            (8, Some(mut monster)) => _ = monster.attack.pause(&frame),
            (9, Some(mut monster)) => _ = monster.attack.resume(&frame),
            (10, Some(mut monster)) => _ = monster.lifetime.shorten(&frame, Span::ticks(25)),
            _ => {}
        }
    }
}

fn strike(
    frame: Res<Frame>,
    order: Res<RollbackOrdered>,
    mut globals: ResMut<Globals>,
    mut strikes: ResMut<GameScheduler<EventStrike>>,
    mut monsters: Query<(Entity, &RollbackId, &mut Monster)>,
) {
    for due in strikes.drain(&frame) {
        if let Some(Ok((.., mut monster))) =
            due.value.target.to_entity().map(|it| monsters.get_mut(it))
        {
            globals.strikes += 1;
            monster.health -= 7;
        }
    }
    let oldest =
        monsters.iter().min_by_key(|(_, id, _)| order.order(**id)).map(|(entity, ..)| entity);
    for (.., mut monster) in &mut monsters {
        monster.target = oldest.map(Into::into).unwrap_or_default();
    }
}

/// Its result depends on the order of the events.
fn act(
    ended: On<TimerEnded<Monster>>,
    frame: Res<Frame>,
    mut globals: ResMut<Globals>,
    mut monsters: Query<&mut Monster>,
    mut commands: Commands,
) {
    if ended.field() == "lifetime" {
        globals.deaths += 1;
        match globals.deaths % 2 {
            0 => commands.entity(ended.entity).despawn(),
            _ => commands.entity(ended.entity).despawn_rollback(),
        }
        return;
    }
    let mut attacker = monsters.get_mut(ended.entity).unwrap();
    attacker.attack.repeat(&frame);
    if let Some(Ok(mut target)) = attacker.target.to_entity().map(|it| monsters.get_mut(it)) {
        globals.hits += 1;
        *target.grudges.entry(ended.entity.into()).or_default() += globals.hits as i32;
    }
}
