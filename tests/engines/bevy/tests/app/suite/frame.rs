use bevy::ecs::schedule::ScheduleLabel;
use bevy::state::app::StatesPlugin;
use timer_dsl::GameScheduler;

use super::*;

#[test]
fn the_frame_advances_once_per_fixed_step() {
    let mut app = app_with(FramePlugin::new(50));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125)));
    run(&mut app, 8);
    assert_eq!(frame(&app).number(), 50);
}

#[test]
fn fixed_systems_see_each_frame_once() {
    let mut app = new_app();
    app.init_resource::<Log>().add_systems(
        FixedUpdate,
        |frame: Res<Frame>, mut log: ResMut<Log>| {
            log.0.push((frame.number(), String::new()));
        },
    );
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)));
    app.update();
    assert_eq!(logged(&app), [(1, ""), (2, ""), (3, "")]);
}

#[test]
fn a_named_schedule_takes_the_place_of_the_fixed_step() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Turn;

    let mut app = app_with(TimerPlugin::<Components>::new(1).in_schedule(Turn));
    log_ends::<Character>(&mut app);
    let stun = |frame: Res<Frame>, mut commands: Commands| {
        commands.spawn(stunned(&frame, 0));
    };
    app.add_systems(Turn, stun.in_set(FrameSystems::Simulate));
    run(&mut app, 100);
    assert_eq!(frame(&app).number(), 0);
    assert_eq!(
        app.world().resource::<Time<Fixed>>().timestep(),
        Time::<Fixed>::default().timestep()
    );

    app.world_mut().run_schedule(Turn);
    assert_eq!(logged(&app), [(1, "stun")]);
}

mod other {
    timer_dsl::qtn! {
        #pragma bevy
        component Door { FrameTimer Closing; }
    }
}

#[test]
fn two_sets_of_components_share_one_frame() {
    let mut app =
        app_with((TimerPlugin::<Components>::new(60), TimerPlugin::<other::Components>::new(60)));
    log_ends::<other::Door>(&mut app);
    let closing = FrameTimer::from_frames(&frame(&app), 2);
    app.world_mut().spawn(other::Door { closing });
    run(&mut app, 5);
    assert_eq!((frame(&app).number(), logged(&app)), (5, vec![(2, "closing")]));
}

#[test]
#[should_panic = "the same rate"]
fn two_rates_are_refused() {
    let _ =
        app_with((TimerPlugin::<Components>::new(60), TimerPlugin::<other::Components>::new(30)));
}

#[test]
fn a_scheduler_is_a_resource() {
    let (mut app, mut actions) = (new_app(), GameScheduler::new());
    actions.insert(&frame(&app), Span::ticks(3), "explode");
    app.insert_resource(actions).init_resource::<Log>().add_systems(
        FixedUpdate,
        |frame: Res<Frame>,
         mut actions: ResMut<GameScheduler<&'static str>>,
         mut log: ResMut<Log>| {
            log.0.extend(actions.drain(&frame).map(|due| (frame.number(), due.value.into())));
        },
    );
    run(&mut app, 5);
    assert_eq!(logged(&app), [(3, "explode")]);
}

#[test]
fn a_timestep_of_another_rate_is_reported_once() {
    let mut app = app_with(FramePlugin::new(61));
    app.insert_resource(Time::<Fixed>::from_hz(61.0));
    run(&mut app, 3);
    assert_eq!(logs::count("the `Frame` counts 61"), 0);
    app.insert_resource(Time::<Fixed>::from_hz(30.0));
    run(&mut app, 9);
    assert_eq!(
        logs::count("`Time<Fixed>` runs 30.00 steps a second, but the `Frame` counts 61"),
        1
    );
}

#[test]
fn run_conditions_follow_game_time_without_drift() {
    let note = |name: &'static str| {
        move |frame: Res<Frame>, mut log: ResMut<Log>| log.0.push((frame.number(), name.into()))
    };
    let mut app = new_app();
    let systems = (
        note("every").run_if(every(Span::ticks(fp!(2.5)))),
        note("once").run_if(once_after(Span::ticks(4))),
        note("first").run_if(once_after(Span::ZERO)),
    );
    app.init_resource::<Log>().add_systems(FixedUpdate, systems.chain());
    run(&mut app, 5);
    let saved = app.world().save_state::<Components>().unwrap();
    for (scale, frames) in [(0.0, 5), (0.5, 5)] {
        app.world_mut().resource_mut::<Frame>().set_game_time_scale(scale);
        run(&mut app, frames);
    }
    app.world_mut().load_state::<Components>(&saved).unwrap();
    run(&mut app, 3);
    assert_eq!(
        logged(&app),
        [(1, "first"), (3, "every"), (4, "once"), (5, "every"), (15, "every"), (8, "every")],
    );
}

#[test]
fn a_pause_through_states_stops_game_timers_and_not_frame_timers() {
    #[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
    enum Menu {
        #[default]
        Closed,
        Open,
    }

    let mut app = app_with((StatesPlugin, TimerPlugin::<Components>::new(60)));
    log_ends::<Character>(&mut app);
    app.init_state::<Menu>()
        .add_systems(OnEnter(Menu::Open), |mut frame: ResMut<Frame>| frame.set_game_time_scale(0))
        .add_systems(OnExit(Menu::Open), |mut frame: ResMut<Frame>| frame.set_game_time_scale(1));
    let cooldown = GameTimer::from_ticks(&frame(&app), 5);
    app.world_mut().spawn(Character { cooldown, ..stunned(&Frame::new(60), 5) });
    for (menu, frames) in [(Menu::Closed, 2), (Menu::Open, 10), (Menu::Closed, 10)] {
        app.world_mut().resource_mut::<NextState<Menu>>().set(menu);
        run(&mut app, frames);
    }
    assert_eq!(logged(&app), [(5, "stun"), (15, "cooldown")]);
}

mod both {
    pub use super::other::Door;

    timer_dsl::qtn! {
        #pragma bevy
        import component Door;
        component Lock { Int32 Code; }
    }
}

#[test]
fn a_save_that_would_split_an_entity_names_the_way_out() {
    let mut app =
        app_with((TimerPlugin::<Components>::new(60), TimerPlugin::<other::Components>::new(60)));
    let message = "Door`, which another `TimerPlugin` has, so a load would split its entity in two";
    let door = app.world_mut().spawn(other::Door::default()).id();
    app.world().save_state::<Components>().unwrap();
    assert_eq!(logs::count(message), 0);
    app.world_mut().entity_mut(door).insert(Weather::default());
    app.world().save_state::<Components>().unwrap();
    assert_eq!(logs::count(message), 1);
}

#[test]
fn one_call_that_imports_the_others_components_keeps_their_entity_whole() {
    let mut app = app_with(TimerPlugin::<both::Components>::new(60));
    log_ends::<other::Door>(&mut app);
    let data = "vault = { Door.closing = '2 frames', Lock.code = 7 }";
    app.insert_resource(Prototypes::<both::Components>::from_text("a.toml", data).unwrap());
    app.world_mut().commands().spawn_prototype("vault");
    run(&mut app, 1);
    let bytes = app.world().save_state::<both::Components>().unwrap();
    app.world_mut().load_state::<both::Components>(&bytes).unwrap();
    run(&mut app, 5);
    assert_eq!(only::<other::Door>(&mut app), only::<both::Lock>(&mut app));
    assert_eq!(logged(&app).len(), 1);
}
