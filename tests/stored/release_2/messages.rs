//! The clock messages. They may gain fields, so they are judged by what a replica makes of them.

use serde::{Deserialize, Serialize};
use timer_dsl::*;

use super::archive::Archive;

#[derive(Clone, Debug, PartialEq, Save, Serialize, Deserialize)]
pub(super) struct Messages {
    ping: ClockPing,
    pong: ClockPong,
    /// The answer to a replica that has the game clock already.
    bare_pong: ClockPong,
    update: ClockUpdate,
    /// A format without field names must still find what follows the messages.
    after: u32,
}

/// At 100 s of server time. Its game clock was set back to 40 s, and runs at twice the speed.
fn server() -> ClockAuthority {
    let mut server = ClockAuthority::new();
    server.advance(100, 100);
    server.set_time(40);
    server.set_rate(2);
    server
}

/// Each ping was sent at 3 s on the replica's clock.
pub(super) fn messages() -> Messages {
    let (server, mut replica) = (server(), ClockReplica::new());
    replica.advance(3);
    let pong = server.answer(replica.ping());
    replica.receive_pong(pong);
    while server.answer(replica.ping()).update().is_some() {
        replica.receive_pong(server.answer(replica.ping()));
    }
    let ping = replica.ping();
    Messages { ping, pong, bare_pong: server.answer(ping), update: server.update(), after: 77 }
}

/// The server time of a replica that gets the pong at 5 s, in milliseconds.
fn server_time_after(pong: ClockPong) -> u128 {
    let mut replica = ClockReplica::new();
    replica.advance(5);
    replica.receive_pong(pong);
    replica.time(Clock::Server).as_millis()
}

fn game_clock_after(update: ClockUpdate) -> GameClock {
    let mut replica = ClockReplica::new();
    replica.receive_update(update);
    replica.game_clock()
}

fn of_ping(ping: ClockPing) -> u128 {
    server_time_after(server().answer(ping))
}

fn of_pong(pong: ClockPong) -> (u128, Option<GameClock>) {
    (server_time_after(pong), pong.update().map(game_clock_after))
}

fn of_all(all: Messages) -> (u128, [(u128, Option<GameClock>); 2], GameClock, u32) {
    let pongs = [all.pong, all.bare_pong].map(of_pong);
    (of_ping(all.ping), pongs, game_clock_after(all.update), all.after)
}

pub(super) fn expect_in(archive: &mut Archive) {
    let all = messages();
    archive.expect_by("ClockPing", all.ping, of_ping);
    archive.expect_by("ClockPong", all.pong, of_pong);
    archive.expect_by("ClockPong with no update", all.bare_pong, of_pong);
    archive.expect_by("ClockUpdate", all.update, game_clock_after);
    archive.expect_by("messages", all, of_all);
}

#[test]
fn saved_messages_tell_a_replica_the_same_times() {
    let (_, saved) = save::from_slice(&crate::file("release-2/messages.save")).unwrap();
    let clock = GameClock::default().reanchor(100).with_time(40).with_rate(2);
    // The round trip took 2 s, so the server's 100 s are 1 s old.
    let time = 101_000;
    assert_eq!(of_all(saved), (time, [(time, Some(clock)), (time, None)], clock, 77));
}
