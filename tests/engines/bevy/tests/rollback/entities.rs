//! What a rollback does to entities. A sync test never checksums a frame's first run, so each test
//! compares a run that rolls back with one that does not.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{RollbackFrameCount, RollbackOrdered};
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

use crate::game::{self, Components, Config, Globals, Monster};
use crate::logs;
use crate::script::{self, Progress};

pub fn play(mut app: App, distance: usize, frames: i32) -> App {
    let session = SessionBuilder::<Config>::new().with_check_distance(distance);
    app.insert_resource(Session::SyncTest(session.start_synctest_session().unwrap()))
        .add_observer(|mismatch: On<SyncTestMismatch>| -> () { panic!("{:?}", *mismatch) });
    while app.world().resource::<RollbackFrameCount>().0 < frames {
        app.update();
    }
    app
}

/// Runs `script` in each step, with the frame's number, and gives both apps after 30 frames.
fn both_ways(setup: fn(&mut App), script: fn(&mut World, u64)) -> [App; 2] {
    let apps = [0, 4].map(|distance| {
        let mut app = game::bare_app();
        setup(&mut app);
        let step = move |world: &mut World| script(world, world.resource::<Frame>().number());
        app.add_systems(GgrsSchedule, step);
        play(app, distance, 30)
    });
    let [straight, rolled] =
        apps.each_ref().map(|app| WorldState::<Components>::capture(app.world()));
    assert!(straight == rolled, "{}", save::diff(&straight, &rolled));
    apps
}

fn bomb(world: &World, frames: u32) -> Monster {
    Monster { lifetime: FrameTimer::from_frames(world.resource(), frames), ..default() }
}

fn explode(ended: On<TimerEnded<Monster>>, mut globals: ResMut<Globals>, mut commands: Commands) {
    globals.deaths += 1;
    commands.entity(ended.entity).despawn();
}

fn count<T: Component>(app: &mut App) -> usize {
    app.world_mut().query_filtered::<(), (With<T>, Allow<Disabled>)>().iter(app.world()).count()
}

#[test]
fn an_observer_that_despawns_its_entity_runs_once_and_is_then_dropped() {
    let [mut straight, mut rolled] = both_ways(
        |_| {},
        |world, frame| {
            if frame == 2 {
                world.spawn(bomb(world, 6)).observe(explode);
            }
        },
    );
    assert_eq!(rolled.world().resource::<Globals>().deaths, 1);
    assert_eq!(count::<Observer>(&mut rolled), count::<Observer>(&mut straight));
}

#[test]
fn an_observer_that_an_add_observer_attaches_is_not_doubled() {
    fn attach(added: On<Add, Monster>, mut commands: Commands) {
        commands.entity(added.entity).observe(explode);
    }

    let [_, rolled] = both_ways(
        |app| _ = app.add_observer(attach),
        |world, frame| {
            if frame == 2 {
                world.spawn(bomb(world, 6));
            }
        },
    );
    assert_eq!(rolled.world().resource::<Globals>().deaths, 1);
}

fn named(world: &mut World) -> Entity {
    let mut all = world.query_filtered::<Entity, (With<Name>, Allow<Disabled>)>();
    all.single(world).unwrap()
}

#[test]
fn a_plain_entity_that_gains_a_declared_component_stays() {
    let apps = both_ways(
        |app| _ = app.world_mut().spawn(Name::new("statue")),
        |world, frame| {
            if frame == 10 {
                let statue = named(world);
                world.entity_mut(statue).insert(Monster { health: 7, ..default() });
            }
        },
    );
    for mut app in apps {
        let statue = named(app.world_mut());
        assert_eq!(app.world().get::<Monster>(statue).unwrap().health, 7);
    }
}

#[test]
fn one_that_is_despawned_before_the_rollback_is_reported() {
    let mut app = game::bare_app();
    let statue = app.world_mut().spawn_empty().id();
    app.add_systems(GgrsSchedule, move |frame: Res<Frame>, mut commands: Commands| {
        if let (10, Ok(mut statue)) = (frame.number(), commands.get_entity(statue)) {
            statue.insert(Monster::default()).despawn();
        }
    });
    drop(play(app, 4, 15));
    assert_eq!(logs::count("a rollback cannot bring back"), 1);
}

#[test]
fn an_entity_that_is_disabled_in_a_step_stays_one_and_gets_its_end_later() {
    let apps = both_ways(
        |app| {
            let monster = bomb(app.world(), 12);
            app.world_mut().spawn((monster, Name::new("sleeper")));
            app.add_observer(
                |_: On<TimerEnded<Monster>>, frame: Res<Frame>, mut globals: ResMut<Globals>| {
                    globals.deaths += frame.number() as u32;
                },
            );
        },
        |world, frame| {
            let sleeper = named(world);
            match frame {
                10 | 25 => _ = world.entity_mut(sleeper).insert(Disabled),
                20 => _ = world.entity_mut(sleeper).remove::<Disabled>(),
                _ => {}
            }
        },
    );
    for mut app in apps {
        assert_eq!((count::<Monster>(&mut app), count::<Disabled>(&mut app)), (1, 1));
        assert_eq!(app.world().resource::<Globals>().deaths, 20);
    }
}

#[test]
fn observers_can_tell_a_rollback_from_play() {
    fn loot(_: On<Remove, Monster>, status: Res<LoadStatus>, mut commands: Commands) {
        if !status.is_loading() {
            commands.spawn(game::Poison::default());
        }
    }

    let [_, mut rolled] = both_ways(
        |app| _ = app.add_observer(loot).add_observer(explode),
        |world, frame| {
            if frame == 10 {
                world.spawn(bomb(world, 2));
            }
        },
    );
    assert_eq!(count::<game::Poison>(&mut rolled), 1);
}

#[test]
fn a_tracked_component_and_a_run_condition_roll_back() {
    #[derive(Component, Save, Clone)]
    #[component(immutable)]
    struct Fuse(FrameTimer);

    let [_, rolled] = both_ways(
        |app| {
            let light = |frame: Res<Frame>, mut commands: Commands| {
                commands.spawn(Fuse(FrameTimer::from_frames(&frame, 3)));
            };
            app.track_component::<Fuse>()
                .add_systems(GgrsSchedule, light.run_if(every(Span::ticks(7))).ambiguous_with_all())
                .add_observer(|_: On<TimerEnded<Fuse>>, mut globals: ResMut<Globals>| {
                    globals.hits += 1;
                });
        },
        |_, _| {},
    );
    assert_eq!(rolled.world().resource::<Globals>().hits, 3);
}

#[test]
fn the_ids_that_are_remembered_do_not_grow_with_each_run_of_a_spawn() {
    let app = play(game::app(), 7, 500);
    let spawns = app.world().resource::<RollbackOrdered>().len();
    assert!(spawns > 100 && declared::spawn_order_len(app.world()) < spawns + 80);
}

#[test]
fn a_rollback_rate_of_its_own_is_reported() {
    let mut app = game::bare_app();
    app.insert_resource(RollbackFrameRate(30));
    drop(play(app, 0, 5));
    assert_eq!(logs::count("`RollbackFrameRate` runs 30.00 steps a second"), 1);
}

#[test]
fn a_random_script_ends_in_the_same_world_at_check_distances_0_and_7() {
    for seed in 0..3 {
        let [straight, rolled] = [0, 7].map(|distance| {
            let mut app = game::app_of::<script::Components>();
            app.init_resource::<Progress>()
                .rollback_resource_with_clone::<Progress>()
                .add_observer(script::react)
                .add_systems(GgrsSchedule, move |world: &mut World| script::play_step(world, seed));
            let app = play(app, distance, 400);
            let heard = app.world().resource::<Progress>().heard.clone();
            (
                *app.world().resource::<Frame>(),
                WorldState::<script::Components>::capture(app.world()),
                heard,
            )
        });
        assert!(straight.1 == rolled.1, "seed {seed}: {}", save::diff(&straight.1, &rolled.1));
        assert_eq!((straight.0, &straight.2), (rolled.0, &rolled.2), "seed {seed}");
        let mut heard = rolled.2;
        heard.sort_unstable();
        assert_eq!(heard, script::model(seed, 400), "seed {seed}");
    }
}
