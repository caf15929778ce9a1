//! A client shows the server's times.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;
use timer_dsl::{ClockAuthority, ClockReplica, FrameDriver};

use crate::game::*;
use crate::link::{ROUGH, lag};
use crate::session::{BOTH, Network, Session, TICK, bare_app};

#[test]
fn a_late_joiner_shows_a_cooldown_half_done() {
    for network in BOTH {
        let mut session = Session::new(network, lag(6), 1, |_, _| {});
        session.run(540);
        session.join();
        session.run(60);
        session.spawn_hero(1, |hero, frame| hero.attack = ticks(frame, 60));
        session.run(30);
        let expected = 30.0 - session.lead(0) as f32;
        assert!((attack_left(session.client(), 1) - expected).abs() < 0.01);
        session.assert_frames_agree(0);
    }
}

#[test]
fn the_frame_is_right_to_within_the_lag_from_the_moment_that_the_first_entity_arrives() {
    for network in BOTH {
        let mut session = Session::new(network, lag(6), 1, |_, _| {});
        session.server.world_mut().resource_mut::<Frame>().advance_by(100_000);
        session.spawn_hero(1, |hero, frame| hero.attack = ticks(frame, 600));
        session.run(100);
        session.join();
        let mut seen = 0;
        for _ in 0..60 {
            session.run(1);
            if find(session.client(), 1).is_some() {
                let error = attack_left(session.client(), 1) - attack_left(&mut session.server, 1);
                let ahead = session.lead(0).max(0) as f32;
                assert!((-ahead - 1.01..6.01).contains(&error), "{error} at {}", session.now);
                seen += 1;
            }
        }
        assert!(seen > 40);
    }
}

#[test]
fn a_frame_driver_on_a_client_with_the_plugin_shows_a_cooldown_half_done() {
    let (mut server, mut frame) = (ClockAuthority::new(), Frame::new(60));
    let mut driver = FrameDriver::new(&server);
    server.advance(9, 9);
    driver.advance(&server, &mut frame);
    let cooldown = ticks(&frame, 60);

    let mut replica = ClockReplica::new();
    replica.receive_pong(server.answer(replica.ping()));
    let (mut app, mut driver) = (bare_app(Network::Replicon, false), FrameDriver::new(&replica));
    app.add_plugins(TimerPlugin::<Components>::new(60)).finish();
    for _ in 0..25 {
        app.update();
        replica.advance(0.02);
        driver.advance(&replica, &mut app.world_mut().resource_mut());
    }
    assert_eq!(cooldown.remaining_seconds(app.world().resource()), fp!(0.5));
}

#[test]
fn clients_outlive_pauses_slow_motion_loads_and_a_restart_on_a_rough_link() {
    for (network, seed) in [(Network::Replicon, 1), (Network::Replicon, 2), (Network::Lightyear, 3)]
    {
        let mut session = Session::new(network, ROUGH, seed, |_, _| {});
        session.spawn_hero(1, |hero, frame| hero.attack = ticks(frame, 6000));
        session.join();
        let check = |session: &mut Session| {
            session.run(150);
            session.assert_frames_agree(2);
            let hero = find(&mut session.server, 1).unwrap().1;
            session
                .clients
                .iter_mut()
                .for_each(|it| assert_eq!(find(&mut it.app, 1).unwrap().1, hero));
        };
        check(&mut session);
        let save = session.server.world().save_state::<Components>().unwrap();
        session.set_scale(0.0);
        session.join();
        check(&mut session);
        assert_eq!(attack_left(session.client(), 1), attack_left(&mut session.server, 1));
        session.set_scale(0.1);
        check(&mut session);
        session.server.world_mut().load_state::<Components>(&save).unwrap();
        check(&mut session);

        session.restart_server();
        session.server.world_mut().load_state::<Components>(&save).unwrap();
        (0..2).for_each(|client| session.connect(client));
        check(&mut session);
    }
}

#[test]
fn a_client_steps_evenly_through_jitter_and_loss() {
    let mut session = Session::joined(Network::Replicon, ROUGH, |_, _| {});
    session.run(200);
    let mut uneven = 0;
    for _ in 0..1200 {
        let before = frame(session.client()).number();
        session.run(1);
        uneven += u32::from(frame(session.client()).number() != before + 1);
        session.assert_frames_agree(2);
    }
    assert!(uneven <= 6, "{uneven}");
}

#[test]
fn a_client_follows_the_servers_virtual_time_and_its_stalls() {
    let mut session = Session::joined(Network::Replicon, lag(6), |_, _| {});
    let changes: [fn(&mut Time<Virtual>); 5] = [
        |time| time.pause(),
        |time| time.unpause(),
        |time| time.set_relative_speed(0.25),
        |time| time.set_relative_speed(3.0),
        |time| time.set_relative_speed(1.0),
    ];
    for (change, within) in changes.into_iter().zip([0, 1, 1, 3, 1]) {
        change(&mut session.server.world_mut().resource_mut());
        session.run(10);
        for _ in 0..40 {
            session.run(1);
            session.assert_frames_agree(within);
        }
    }
    // Bevy drops all but a quarter of a second of a stall.
    let mut stalled = std::mem::replace(&mut session.server, App::empty());
    (0..120).for_each(|_| session.client().update());
    stalled.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(TICK * 120)).update();
    stalled.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(TICK));
    session.server = stalled;
    session.run(60);
    session.assert_frames_agree(1);
}

#[test]
fn a_clients_own_timers_keep_their_time_through_a_join_and_a_load() {
    for network in BOTH {
        let mut session = Session::new(network, lag(3), 1, |app, _| log_heroes(app));
        let save = session.server.world().save_state::<Components>().unwrap();
        session.server.world_mut().resource_mut::<Frame>().advance_by(100_000);
        session.add_client();
        session.run(5);
        let now = frame(session.client());
        session.client().world_mut().spawn(Hero { attack: ticks(&now, 200), ..hero(9, &now) });
        session.connect(0);
        session.run(80);
        session.server.world_mut().load_state::<Components>(&save).unwrap();
        session.run(80);
        assert!((attack_left(session.client(), 9) - 40.0).abs() < 8.0);
        assert!(Log::of(session.client()).is_empty());
        session.run(60);
        assert_eq!(Log::of(session.client()), ["9 TimerEnded attack x1"]);
    }
}

#[test]
fn a_client_counts_by_itself_again_after_it_leaves_a_paused_game() {
    for network in BOTH {
        let mut session = Session::joined(network, lag(3), |app, _| {
            app.add_observer(|_: On<TimerEnded<Globals>>, mut world: DeferredWorld| {
                Log::add(&mut world, "round".into());
            });
        });
        session.set_scale(0.0);
        session.run(10);
        session.disconnect(0);
        session.run(5);
        let now = frame(session.client());
        session.client().world_mut().resource_mut::<Globals>().round = ticks(&now, 10);
        session.run(20);
        assert_eq!(frame(session.client()).number(), now.number() + 20);
        assert_eq!(Log::of(session.client()), ["round"]);
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Turn;

#[test]
fn a_client_follows_the_turns_of_a_servers_own_schedule() {
    let mut session = Session::joined(Network::Replicon, lag(3), |app, _| {
        app.add_plugins(TimerPlugin::<Components>::new(1).in_schedule(Turn).with_replicon());
        log_heroes(app);
    });
    session.spawn_hero(1, |hero, frame| hero.attack = ticks(frame, 3));
    for turn in 1..=4 {
        session.server.world_mut().run_schedule(Turn);
        session.run(70);
        assert_eq!(frame(session.client()).number(), turn);
        assert_eq!(Log::of(session.client()).len(), usize::from(turn >= 3));
    }
}

#[test]
fn the_plugin_follows_an_outside_tick_forward_and_back() {
    let mut app = App::new();
    app.add_plugins(TimerPlugin::<Components>::new(60).in_schedule(Turn)).init_resource::<Log>();
    log_heroes(&mut app);
    let mut server = Frame::new(60);
    server.advance_by(1000);
    server.set_game_time_scale(0.5);
    app.world_mut().spawn(Hero { attack: ticks(&server, 5), ..hero(1, &server) });
    for (tick, ends) in
        [(1001, 0), (1009, 0), (1010, 1), (1010, 1), (1005, 1), (1020, 2), (1011, 2)]
    {
        app.insert_resource(OutsideTick { anchor: server.anchor(), tick });
        app.world_mut().run_schedule(Turn);
        assert_eq!(frame(&app).game_tick(), server.anchor().at(tick).game_tick());
        assert_eq!((frame(&app).number(), Log::of(&app).len()), (tick, ends));
    }
}
