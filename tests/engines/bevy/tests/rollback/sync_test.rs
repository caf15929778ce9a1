//! One app that rolls back and runs again on every frame.

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LoadWorld, MaxPredictionWindow, SaveWorld};
use timer_dsl::GameScheduler;
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

use crate::game::{self, Components, Config, EventStrike, Globals, Monster, Rules};

#[derive(Resource, Default)]
struct Findings {
    has_mismatch: bool,
    /// The frame and the differing paths of each `Desync`.
    desyncs: Vec<(i32, Vec<String>)>,
}

/// Plays to the frame or to a mismatch, rolling back `distance` frames on each.
fn play(mut app: App, distance: usize, frames: u64) -> App {
    let session = SessionBuilder::<Config>::new().with_check_distance(distance);
    app.insert_resource(Session::SyncTest(session.start_synctest_session().unwrap()))
        .init_resource::<Findings>()
        .add_observer(|_: On<SyncTestMismatch>, mut found: ResMut<Findings>| {
            found.has_mismatch = true
        })
        .add_observer(|desync: On<Desync>, mut found: ResMut<Findings>| {
            let paths = desync.differences.iter().map(|difference| difference.path().into());
            found.desyncs.push((desync.frame, paths.collect()));
        });
    while app.world().resource::<Frame>().number() < frames && !findings(&app).has_mismatch {
        app.update();
    }
    app
}

fn findings(app: &App) -> &Findings {
    app.world().resource()
}

fn state(app: &App) -> (Frame, WorldState<Components>) {
    (*app.world().resource(), WorldState::capture(app.world()))
}

#[test]
fn ten_thousand_frames_show_no_mismatch() {
    let app = play(game::app(), 3, 10_000);
    assert!(!findings(&app).has_mismatch);
    let (frame, globals) = (app.world().resource::<Frame>(), app.world().resource::<Globals>());
    assert_eq!(frame.number(), 10_000);
    let counts = [globals.spawns, globals.pauses, globals.hits, globals.strikes, globals.deaths];
    assert!(counts.iter().all(|count| *count > 300), "the game is too quiet: {globals:?}");
}

#[test]
fn rolling_back_ends_where_a_straight_run_does() {
    let (straight, rolled) = (play(game::app(), 0, 600), play(game::app(), 7, 600));
    let differences = save::diff(&state(&straight).1, &state(&rolled).1);
    assert!(differences.is_empty(), "{differences}");
    assert_eq!(state(&straight).0, state(&rolled).0);
}

/// Runs `bug` in the first two runs of frame 50 and not later, as its `Local` is not rolled back.
/// GGRS takes no checksum of a frame's very first run.
fn with_bug(bug: fn(&mut World)) -> App {
    let mut app = game::app();
    let once = move |world: &mut World, mut runs: Local<u32>| {
        *runs += u32::from(world.resource::<Frame>().number() == 50);
        if world.resource::<Frame>().number() == 50 && *runs <= 2 {
            bug(world);
        }
    };
    app.add_plugins(DesyncPlugin::<Components>::default())
        .add_systems(GgrsSchedule, once.after(Rules));
    let mut app = play(app, 4, 100);
    assert!(findings(&app).has_mismatch);
    // The session now fails on every update.
    (0..3).for_each(|_| app.update());
    app
}

#[track_caller]
fn assert_names(bug: fn(&mut World), paths: &[&str]) {
    let paths = paths.iter().map(ToString::to_string).collect();
    assert_eq!(findings(&with_bug(bug)).desyncs, [(50, paths)]);
}

#[test]
fn a_bug_in_a_component_is_caught_and_its_field_named() {
    assert_names(
        |world| {
            let frame = *world.resource::<Frame>();
            let oldest = world.query::<&Monster>().iter(world).next().unwrap().target;
            let mut monster = world.get_mut::<Monster>(oldest.to_entity().unwrap()).unwrap();
            assert!(monster.lifetime.extend(&frame, Span::ticks(1)));
        },
        &["world.entities[0].components.monster.lifetime"],
    );
}

#[test]
fn a_bug_in_the_globals_is_caught() {
    assert_names(
        |world| world.resource_mut::<Globals>().hits += 1,
        &["world.resources.globals.hits"],
    );
}

#[test]
fn a_wrong_reference_is_caught() {
    assert_names(
        |world| {
            let oldest = world.query::<&Monster>().iter(world).next().unwrap().target;
            world.resource_mut::<Globals>().newest = oldest;
        },
        &["world.resources.globals.newest"],
    );
}

#[test]
fn a_bug_in_the_frame_is_caught() {
    assert_names(
        |world| world.resource_mut::<Frame>().set_game_time_scale(9),
        &["frame.game_time_scale"],
    );
}

#[test]
fn a_bug_in_a_tracked_scheduler_is_caught_and_its_fields_named() {
    assert_names(
        |world| {
            let frame = *world.resource::<Frame>();
            let mut strikes = world.resource_mut::<GameScheduler<EventStrike>>();
            strikes.insert(&frame, Span::seconds(9), EventStrike::default());
        },
        &[
            "world.undeclared.types.GameScheduler[no entity].slots[8]",
            "world.undeclared.types.GameScheduler[no entity].free[7]",
            "world.undeclared.types.GameScheduler[no entity].last_order",
        ],
    );
}

#[test]
fn each_end_counts_once_however_often_its_frame_runs() {
    let mut app = game::bare_app();
    for frames in [0, 1, 5] {
        let lifetime = FrameTimer::from_frames(&Frame::new(60), frames);
        app.world_mut().spawn(Monster { lifetime, ..default() });
    }
    app.add_observer(|_: On<TimerEnded<Monster>>, mut globals: ResMut<Globals>| {
        globals.deaths += 1
    });
    let app = play(app, 4, 20);
    assert!(!findings(&app).has_mismatch);
    assert_eq!(app.world().resource::<Globals>().deaths, 3);
}

#[test]
fn a_reference_follows_a_respawned_entity_through_repeated_rollbacks() {
    let mut app = game::bare_app();
    let world = app.world_mut();
    let monster = world.spawn(Monster { health: 7, ..default() }).id();
    world.get_mut::<Monster>(monster).unwrap().target = monster.into();
    world.resource_mut::<Globals>().newest = monster.into();
    // With no session the window is zero, and no snapshot would be kept.
    world.remove_resource::<MaxPredictionWindow>();
    world.run_schedule(SaveWorld);
    world.despawn(monster);

    for _ in 0..2 {
        world.run_schedule(LoadWorld);
        let newest = world.resource::<Globals>().newest;
        assert_ne!(newest, monster.into());
        let respawned = world.get::<Monster>(newest.to_entity().unwrap()).unwrap();
        assert_eq!((respawned.health, respawned.target), (7, newest));
    }
}

#[test]
fn a_session_can_start_from_a_save() {
    let (frame, saved) = state(&play(game::app(), 0, 100));
    let mut app = game::app();
    saved.clone().restore(app.world_mut(), frame);
    assert_eq!(state(&app), (frame, saved));
    let app = play(app, 4, 200);
    assert!(!findings(&app).has_mismatch);
}

#[test]
#[should_panic = "needs `GgrsPlugin`"]
fn rollback_without_ggrs_is_refused() {
    App::new().add_plugins(TimerPlugin::<Components>::new(60).with_rollback()).finish();
}
