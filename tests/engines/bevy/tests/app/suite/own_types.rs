//! Components and resources that are not declared.

use bevy::ecs::entity_disabling::Disabled;
use timer_dsl::EntityRef;

use super::*;

#[derive(Component, Save, Clone, Debug, PartialEq)]
struct Candle {
    wick: GameTimer,
    holder: EntityRef,
}

#[derive(Resource, Save, Clone, Debug, PartialEq)]
struct Night {
    dawn: FrameTimer,
}

/// Like `Transform`, it has floats and no `Save`.
#[derive(Component, Clone, Debug, PartialEq)]
struct Position([f32; 2]);

#[derive(Component)]
struct Dormant;

fn app_at(rate: u32) -> App {
    let mut app = app_with(TimerPlugin::<Components>::new(rate));
    app.register_disabling_component::<Dormant>();
    app.track_component::<Candle>()
        .track_resource::<Night>()
        .save_component_as("Position", |position: &Position| position.0, Position)
        .save_component_as("Name", |name: &Name| name.to_string(), Name::new);
    log_ends::<Candle>(&mut app);
    log_ends::<Night>(&mut app);
    app
}

/// A candle with a second to burn, held by a character, two seconds before dawn.
fn vigil(rate: u32) -> Vec<u8> {
    let mut app = app_at(rate);
    let (start, world) = (frame(&app), app.world_mut());
    world.spawn((Name::new("camera"), Position([0.0; 2])));
    let holder = world.spawn((Character::default(), Name::new("Ada"), Position([1.5, -2.0]))).id();
    world.spawn(Candle { wick: GameTimer::from_seconds(&start, 1), holder: holder.into() });
    world.insert_resource(Night { dawn: FrameTimer::from_seconds(&start, 2) });
    world.save_state::<Components>().unwrap()
}

#[test]
fn own_types_are_saved_with_the_declared_ones_and_have_events() {
    for rate in [60, 30] {
        let mut app = app_at(60);
        app.world_mut().spawn(Candle { wick: default(), holder: default() });
        for _ in 0..2 {
            app.world_mut().load_state::<Components>(&vigil(rate)).unwrap();
        }
        let holder = only::<Character>(&mut app);
        assert_eq!(all::<Candle>(&mut app)[0].holder, holder.into());
        assert_eq!(all::<Position>(&mut app), [Position([1.5, -2.0])]);
        assert_eq!(app.world().get::<Name>(holder).unwrap().as_str(), "Ada");
        run(&mut app, 130);
        assert_eq!(logged(&app), [(60, "wick"), (120, "dawn")]);
    }
}

#[test]
fn their_timers_follow_resume_and_catch_up() {
    let mut later = Frame::new(60);
    later.advance_by(20);
    type Read = fn(&[u8], &Frame) -> Result<WorldState<Components>, save::Error>;
    for (read, left) in [(save::resume as Read, 60), (save::catch_up, 40)] {
        let mut app = app_at(60);
        read(&vigil(60), &later).unwrap().restore(app.world_mut(), later);
        assert_eq!(all::<Candle>(&mut app)[0].wick.remaining_ticks(&later), FP::from(left));
    }
}

#[test]
fn an_own_type_that_no_longer_fits_fails_the_load_and_changes_nothing() {
    let mut app = new_app();
    app.save_component_as("Name", |_: &Name| true, |_| default());
    app.world_mut().spawn(Weather::default());
    assert!(app.world_mut().load_state::<Components>(&vigil(60)).is_err());
    assert_eq!(all::<Weather>(&mut app).len(), 1);
}

#[test]
fn an_own_type_that_cannot_be_saved_fails_the_whole_save() {
    #[derive(Component, Save, Clone)]
    struct Toast(timer_dsl::Stamp);

    let mut app = new_app();
    app.track_component::<Toast>();
    app.world_mut().spawn(Toast(timer_dsl::Stamp::at(timer_dsl::Clock::Real, 5)));
    let error = app.world().save_state::<Components>().unwrap_err().to_string();
    assert!(error.contains("a type of the game's own was refused"), "{error}");
}

#[test]
fn an_entity_under_a_disabling_component_is_saved_and_replaced() {
    let mut app = app_at(60);
    let old = app.world_mut().spawn((Weather::default(), Dormant)).id();
    let as_disabled = app.world().save_state::<Components>().unwrap();
    assert_eq!(logs::count("Dormant` disables will load as `Disabled`"), 1);
    app.save_component_as("Dormant", |_: &Dormant| (), |()| Dormant);
    let as_dormant = app.world().save_state::<Components>().unwrap();

    app.world_mut().load_state::<Components>(&as_dormant).unwrap();
    let new = only::<Dormant>(&mut app);
    assert!(app.world().get_entity(old).is_err() && app.world().entity(new).contains::<Weather>());
    app.world_mut().load_state::<Components>(&as_disabled).unwrap();
    let new = only::<Disabled>(&mut app);
    assert!(app.world().entity(new).contains::<Weather>());
}

#[test]
fn an_observer_of_a_type_that_is_not_tracked_is_reported_once() {
    #[derive(Component, Save, Clone)]
    struct Forgotten(GameTimer);

    let mut app = app_at(60);
    log_ends::<Forgotten>(&mut app);
    run(&mut app, 3);
    assert_eq!(logs::count("Forgotten>` is observed, but will never be triggered"), 1);
    assert_eq!(logs::count("Candle>` is observed"), 0);
}

#[test]
#[should_panic(expected = "two types are saved as `GameScheduler`: rename one, or wrap it")]
fn two_tracked_types_of_one_name_are_refused() {
    use timer_dsl::GameScheduler;

    new_app().track_resource::<GameScheduler<u8>>().track_resource::<GameScheduler<String>>();
}
