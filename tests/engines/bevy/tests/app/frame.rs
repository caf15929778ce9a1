use bevy::ecs::schedule::ScheduleLabel;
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
