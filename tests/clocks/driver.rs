use timer_dsl::prelude::*;
use timer_dsl::{ClockAuthority, ClockReplica, FrameAnchor, FrameDriver};

use crate::ms;
use crate::replica::joined;

#[test]
fn rate_pause_and_jumps_reach_game_timers_and_a_jump_back_leaves_them_alone() {
    let (mut clocks, mut frame) = (ClockAuthority::new(), Frame::new(60));
    let mut driver = FrameDriver::new(&clocks);
    let timer = GameTimer::from_seconds(&frame, 100);
    let mut a_second_after = |line| {
        clocks.console(line).unwrap();
        for _ in 0..1000 {
            clocks.advance(ms(1), ms(1));
            driver.advance(&clocks, &mut frame);
        }
        (frame.number(), timer.remaining_seconds(&frame), frame.game_time_scale())
    };
    assert_eq!(a_second_after("rate 0.5"), (60, fp!(99.5), 0.5.into()));
    assert_eq!(a_second_after("pause 1"), (120, fp!(99.5), 0.into()));
    assert_eq!(a_second_after("jump 50"), (180, fp!(49.5), 0.into()));
    assert_eq!(a_second_after("pause 0"), (240, fp!(49), 0.5.into()));
    assert_eq!(a_second_after("jump -40"), (300, fp!(48.5), 0.5.into()));
}

#[test]
fn a_replica_that_ran_past_a_pause_goes_back_to_the_servers_tick() {
    let mut server = ClockAuthority::new();
    let (mut replica, mut frame) = (joined(&server), Frame::new(60));
    let mut driver = FrameDriver::new(&replica);
    let mut tick_after = |replica: &mut ClockReplica, millis| {
        replica.advance(ms(millis));
        driver.advance(replica, &mut frame);
        frame.game_tick()
    };
    server.advance(1, 1);
    server.set_paused(true);
    assert_eq!(tick_after(&mut replica, 1100), fp!(66));
    replica.receive_update(server.update());
    assert_eq!(tick_after(&mut replica, 900), fp!(60));
    server.advance(1, 1);
    server.set_paused(false);
    replica.receive_update(server.update());
    assert_eq!(tick_after(&mut replica, 1000), fp!(120));
}

#[test]
fn a_late_joiner_has_the_servers_frame_even_if_something_else_advances_it_too() {
    let (mut server, mut replica) = (ClockAuthority::new(), ClockReplica::new());
    let [(mut driver, mut frame), (mut follower, mut shown)] =
        [&*server, &*replica].map(|clocks| (FrameDriver::new(clocks), Frame::new(60)));
    assert_eq!(follower.advance(&replica, &mut shown), 0);
    for line in ["rate 1/3", "jump 50", "jump -20", "pause 1", "pause 0", "rate 1"] {
        server.console(line).unwrap();
        server.advance(ms(1_777), ms(1_777));
        driver.advance(&server, &mut frame);
    }
    let cooldown = GameTimer::from_seconds(&frame, 1);
    server.advance(0.5, 0.5);
    driver.advance(&server, &mut frame);

    replica.receive_pong(server.answer(replica.ping()));
    for _ in 0..100 {
        shown.advance();
        follower.advance(&replica, &mut shown);
        assert_eq!((shown.number(), shown.game_tick()), (frame.number(), frame.game_tick()));
    }
    assert_eq!(cooldown.remaining_seconds(&shown), fp!(0.5));
}

#[test]
fn the_driver_of_a_server_that_loaded_its_frame_gives_a_client_that_frame() {
    let (mut server, mut frame) = (ClockAuthority::new(), Frame::new(60));
    frame.advance_by(1_000_000);
    server.set_time(77);
    let mut driver = FrameDriver::new(&server);
    driver.advance(&server, &mut frame);
    let mut sent: FrameDriver =
        postcard::from_bytes(&postcard::to_allocvec(&driver).unwrap()).unwrap();

    server.set_rate(0.5);
    server.advance(10, 10);
    driver.advance(&server, &mut frame);
    let mut shown = Frame::new(60);
    sent.advance(&joined(&server), &mut shown);
    for frame in [frame, shown] {
        assert_eq!((frame.number(), frame.game_tick()), (1_000_600, fp!(1_000_300)));
    }
}

#[test]
fn an_anchor_gives_every_frame_at_its_scale_and_changes_only_with_the_scale() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut frame = Frame::new(50);
    assert_eq!(frame.anchor().at(0), frame);
    for _ in 0..200 {
        frame.set_game_time_scale(Scale::from_units(random.u128(..1 << 46) >> random.u32(..48)));
        frame.set_game_time_scale_affects_delta_time(random.bool());
        let anchor = frame.anchor();
        let stepped = (0..20).map(|_| (frame.advance(), frame).1).collect::<Vec<_>>();
        for frame in stepped {
            assert_eq!((frame.anchor(), anchor.at(frame.number())), (anchor, frame));
        }
        let far = random.u64(..1 << 24);
        frame.advance_by(far);
        frame.advance();
        assert_eq!(anchor.at(frame.number()), frame);
    }
}

#[test]
fn any_anchor_that_can_be_read_gives_a_valid_frame_at_any_tick() {
    let mut frame = Frame::new(60);
    frame.advance_by(1 << 44);
    frame.set_game_time_scale(Scale::MAX);
    let (mut random, mut bytes, mut read) = (fastrand::Rng::with_seed(2), Vec::new(), 0);
    for _ in 0..2_000 {
        save::to_snapshot(&frame.anchor(), &mut bytes).unwrap();
        let at = random.usize(..bytes.len());
        bytes[at] = random.u8(..);
        let Ok(anchor) = save::from_snapshot::<FrameAnchor>(&bytes) else { continue };
        read += 1;
        for frame in [0, 1, 1 << 44, u64::MAX].map(|tick| anchor.at(tick)) {
            save::to_snapshot(&frame, &mut bytes).unwrap();
            assert_eq!(save::from_snapshot::<Frame>(&bytes).unwrap(), frame);
        }
    }
    assert!((500..2_000).contains(&read), "{read}");
}
