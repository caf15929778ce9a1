//! Slow joins, server restarts, and late messages of an earlier run.

use timer_dsl::ClockChange::{Jumped, Paused, RateChanged, Restarted};
use timer_dsl::prelude::*;
use timer_dsl::{Clock, ClockAuthority, ClockChange, ClockReplica, FrameDriver};

use crate::replica::joined;
use crate::{ms, secs};

/// A server that has run so many seconds, and then these console lines.
fn server_after(seconds: u64, lines: &[&str]) -> ClockAuthority {
    let mut server = ClockAuthority::new();
    server.advance(seconds, seconds);
    lines.iter().for_each(|line| _ = server.console(line).unwrap());
    server
}

/// A second passes, and then a ping is answered at once.
fn exchange(server: &mut ClockAuthority, replica: &mut ClockReplica) {
    server.advance(1, 1);
    replica.advance(1);
    replica.receive_pong(server.answer(replica.ping()));
}

fn changes(replica: &mut ClockReplica) -> Vec<(Clock, ClockChange)> {
    replica.take_events().map(|event| (event.clock, event.change)).collect()
}

#[track_caller]
fn assert_follows(replica: &ClockReplica, server: &ClockAuthority) {
    assert_eq!(replica.game_clock(), server.game_clock());
    assert_eq!(replica.time(Clock::Server), server.time(Clock::Server));
}

#[test]
fn a_first_ping_that_waited_at_a_busy_server_is_corrected_by_the_second() {
    let (server, mut replica) = (server_after(8, &[]), ClockReplica::new());
    let first = server.answer(replica.ping());
    replica.advance(ms(7_970));
    let second = server.answer(replica.ping());
    replica.advance(ms(60));
    replica.receive_pong(first);
    replica.receive_pong(second);
    assert_eq!(replica.time(Clock::Server), ms(8_030));
    replica.advance(ms(30));
    assert_eq!(replica.time(Clock::Server), ms(8_060));
}

#[test]
fn the_first_good_answer_corrects_a_slow_one_in_either_direction() {
    for round_trip in [1, 20, 600] {
        for way_there in [0, round_trip] {
            let (mut server, mut replica) = (server_after(way_there, &[]), ClockReplica::new());
            let pong = server.answer(replica.ping());
            server.advance(round_trip - way_there, round_trip - way_there);
            replica.advance(round_trip);
            replica.receive_pong(pong);
            let (mut driver, mut frame) = (FrameDriver::new(&replica), Frame::new(60));

            exchange(&mut server, &mut replica);
            assert_follows(&replica, &server);
            assert_eq!(changes(&mut replica), [(Clock::Server, Jumped)]);
            driver.advance(&replica, &mut frame);
            replica.advance(1);
            assert_eq!(driver.advance(&replica, &mut frame), 60);
        }
    }
}

#[test]
fn a_kept_driver_follows_the_new_run_whatever_the_two_runs_game_times() {
    let runs = [(0, 0, &[][..]), (5, 32_405, &["jump 9h"]), (4000, 4000, &["pause 1", "pause 0"])];
    for (uptime, game_time, lines) in runs {
        let old = joined(&server_after(3600, &["jump 2h", "jump -1h"]));
        let (mut driver, mut frame) = (FrameDriver::new(&old), Frame::new(60));
        driver.advance(&old, &mut frame);
        let mut replica = joined(&server_after(uptime, lines));
        driver.advance(&replica, &mut frame);
        let before = frame.game_tick();
        assert_eq!((frame.number(), before), (uptime * 60, FP::from(game_time * 60)));

        replica.advance(1);
        assert_eq!(driver.advance(&replica, &mut frame), 60);
        assert_eq!(frame.game_tick() - before, fp!(60));
    }
}

#[test]
fn a_kept_replica_reports_a_restart_at_the_first_answer_whatever_the_revisions() {
    let scripts = [&[][..], &["rate 2"], &["pause 1"], &["jump 1h", "rate 3", "pause 1"]];
    for uptime in [0, 1, 2, 3600] {
        for (old, new) in scripts.iter().flat_map(|old| scripts.map(|new| (old, new))) {
            let mut replica = joined(&server_after(uptime, old));
            let mut server = server_after(0, new);
            replica.receive_update(server.update());
            exchange(&mut server, &mut replica);
            assert_follows(&replica, &server);
            assert_eq!(changes(&mut replica)[..2], [Restarted, Jumped].map(|c| (Clock::Server, c)));

            server.set_rate(5);
            replica.receive_update(server.update());
            assert_eq!(changes(&mut replica), [(Clock::Game, RateChanged)]);
        }
    }
}

#[test]
fn a_restart_that_loads_the_game_clock_is_no_leap_for_stamps_or_timers() {
    let old = server_after(3600, &[]);
    let (mut replica, mut frame) = (joined(&old), Frame::new(60));
    let (mut driver, stamp) = (FrameDriver::new(&replica), replica.stamp(Clock::Game, 10));
    driver.advance(&replica, &mut frame);
    let timer = GameTimer::from_seconds(&frame, 10);

    let mut server = ClockAuthority::new();
    server.load_game_clock(old.save_game_clock());
    replica.receive_update(server.take_update().unwrap());
    for _ in 0..4 {
        driver.advance(&replica, &mut frame);
        assert!(timer.is_running(&frame) && !replica.has_passed(stamp));
        exchange(&mut server, &mut replica);
    }
    assert_eq!(replica.remaining(stamp), secs(6));
    assert_eq!(changes(&mut replica), [(Clock::Server, Restarted), (Clock::Server, Jumped)]);
}

#[test]
fn a_restart_that_keeps_the_server_time_is_reported_with_its_state() {
    let mut replica = joined(&server_after(100, &["rate 2"]));
    let mut server = server_after(100, &["pause 1"]);
    (0..2).for_each(|_| exchange(&mut server, &mut replica));
    assert_follows(&replica, &server);
    let changes = changes(&mut replica);
    assert_eq!(changes[..2], [Restarted, Jumped].map(|c| (Clock::Server, c)));
    assert_eq!(changes[2..], [Jumped, RateChanged, Paused].map(|c| (Clock::Game, c)));
}

#[test]
fn a_late_update_of_the_old_run_has_no_effect() {
    let scripts = [&["pause 1"][..], &["rate 2", "pause 1"], &["rate 2", "rate 3", "pause 1"]];
    for (uptime, old) in [0, 5, 3600].into_iter().flat_map(|time| scripts.map(|old| (time, old))) {
        for has_joined in [false, true] {
            let mut server = server_after(1, &["rate 0.5"]);
            let mut replica = if has_joined { joined(&server) } else { ClockReplica::new() };
            replica.receive_update(server_after(uptime, old).update());
            assert!(!has_joined || replica.game_clock() == server.game_clock());
            exchange(&mut server, &mut replica);
            assert_follows(&replica, &server);
            assert_eq!(changes(&mut replica), []);
        }
    }
}

#[test]
fn a_late_update_from_an_hour_into_the_old_run_ends_no_timer() {
    let (mut server, late) = (server_after(1, &[]), server_after(3600, &["rate 2"]).update());
    let (mut replica, mut frame) = (joined(&server), Frame::new(60));
    let mut driver = FrameDriver::new(&replica);
    replica.receive_update(late);
    for _ in 0..3 {
        driver.advance(&replica, &mut frame);
        exchange(&mut server, &mut replica);
    }
    assert_eq!(frame.game_tick(), fp!(180));
}

#[test]
fn a_replica_that_saw_the_restart_ignores_the_old_runs_messages() {
    let mut old = server_after(3600, &[]);
    let mut replica = joined(&old);
    old.set_paused(true);
    replica.advance(1);
    let late = old.answer(replica.ping());

    let mut server = ClockAuthority::new();
    (0..2).for_each(|_| exchange(&mut server, &mut replica));
    changes(&mut replica);
    replica.receive_pong(late);
    replica.receive_update(old.update());
    assert_follows(&replica, &server);
    assert_eq!(changes(&mut replica), []);
}

#[test]
fn a_pong_of_the_old_run_that_a_new_replica_takes_for_its_own_is_put_right() {
    let late = server_after(3600, &["pause 1"]).answer(ClockReplica::new().ping());
    let (mut server, mut replica) = (ClockAuthority::new(), ClockReplica::new());
    replica.receive_pong(late);
    exchange(&mut server, &mut replica);
    assert_follows(&replica, &server);
}

#[test]
fn a_server_that_lost_time_is_waited_for_up_to_ten_seconds() {
    for (lost, expected) in
        [(9, vec![]), (13, vec![(Clock::Server, Jumped), (Clock::Game, Jumped)])]
    {
        let mut server = server_after(100, &[]);
        let mut replica = joined(&server);
        replica.advance(lost);
        for _ in 0..13 {
            let before = replica.time(Clock::Server);
            exchange(&mut server, &mut replica);
            assert!(lost > 10 || replica.time(Clock::Server) >= before);
        }
        assert_follows(&replica, &server);
        assert_eq!(changes(&mut replica), expected);
    }
}

#[test]
fn a_transport_that_measures_round_trips_itself_follows_a_restart_too() {
    for lines in [&[][..], &["pause 1"]] {
        let mut replica = ClockReplica::new();
        replica.receive_update(server_after(3000, &["rate 2", "rate 3"]).update());
        replica.receive_server_time(3600, 0);

        let mut server = server_after(0, lines);
        replica.receive_update(server.update());
        server.advance(1, 1);
        replica.advance(1);
        replica.receive_server_time(server.time(Clock::Server), 0);
        assert_follows(&replica, &server);
        assert_eq!(changes(&mut replica)[0], (Clock::Server, Restarted));
    }
}

#[test]
fn pongs_carry_no_state_while_nothing_changes() {
    let mut server = server_after(5, &["rate 2"]);
    let mut replica = joined(&server);
    for _ in 0..10 {
        exchange(&mut server, &mut replica);
        assert_eq!(server.answer(replica.ping()).update(), None);
    }
}

#[test]
fn pings_that_two_runs_answer_out_of_order_give_one_restart() {
    let (mut old, new) = (server_after(3600, &[]), server_after(5, &[]));
    let mut replica = joined(&old);
    replica.advance(ms(10));
    let slow_ping = replica.ping();
    replica.advance(ms(10));
    let bare = old.answer(replica.ping());
    old.set_paused(true);
    let with_state = old.answer(replica.ping());

    replica.advance(ms(10));
    replica.receive_pong(new.answer(slow_ping));
    replica.receive_pong(bare);
    replica.receive_pong(with_state);
    assert_eq!((replica.run_id(), replica.time(Clock::Server)), (new.run_id(), ms(5_010)));
    assert_eq!(changes(&mut replica).iter().filter(|change| change.1 == Restarted).count(), 1);
}

#[test]
fn millions_of_changes_stay_in_order_and_in_one_run() {
    let mut server = ClockAuthority::with_run_id(u32::MAX);
    let mut replica = joined(&server);
    for time in 1..2_200_000 {
        let older = server.update();
        server.set_time(time);
        replica.receive_update(server.update());
        replica.receive_update(older);
        assert_eq!(replica.game_clock(), server.game_clock());
    }
    assert_eq!(replica.run_id(), u32::MAX);
    let revision = serde_json::to_value(server.update()).unwrap()["revision"].as_u64().unwrap();
    assert!(revision < 1 << 53, "JavaScript keeps it exact");
}
