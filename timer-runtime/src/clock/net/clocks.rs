//! `Clocks`, the times that an authority and a replica both have.

use core::time::Duration;

use super::game_clock::GameClock;
use super::message::ClockUpdate;
use crate::clock::stamp::{Clock, Stamp};
use crate::number::Scale;
use crate::timer::Seconds;

/// The time on the game, server and real clocks, as one machine sees it.
///
/// A [`ClockAuthority`](crate::ClockAuthority) or a [`ClockReplica`](crate::ClockReplica) keeps it
/// and is fed the time. Both dereference to this, so gameplay code that takes `&Clocks` runs on
/// either, and cannot change a clock. All three clocks count nanoseconds and stop
/// after 292 years. The default is that of a replica that has received nothing.
///
/// ```
/// use timer_runtime::{Clock, ClockAuthority, Clocks};
///
/// fn hour_of_day(clocks: &Clocks) -> u64 {
///     clocks.time(Clock::Game).as_secs() / 3600 % 24
/// }
///
/// let mut server = ClockAuthority::new();
/// server.set_rate(60);
/// server.advance(120, 120);
/// assert_eq!(hour_of_day(&server), 2);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clocks {
    pub(super) real: u64,
    pub(super) server: u64,
    pub(super) state: ClockUpdate,
    pub(super) has_server_time: bool,
    pub(super) is_authority: bool,
}

impl Clocks {
    /// The time on one clock.
    ///
    /// ```
    /// # use timer_runtime::{Clock, ClockAuthority};
    /// let mut clocks = ClockAuthority::new();
    /// clocks.set_paused(true);
    /// clocks.advance(5, 5);
    /// assert_eq!(clocks.time(Clock::Game).as_secs(), 0); // the sun stands still
    /// assert_eq!(clocks.time(Clock::Server).as_secs(), 5); // the water flows on
    /// ```
    pub fn time(&self, clock: Clock) -> Duration {
        Duration::from_nanos(self.nanos(clock))
    }

    /// The point so many seconds from now on one clock.
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockAuthority, Stamp};
    ///
    /// let mut clocks = ClockAuthority::new();
    /// clocks.set_time(100);
    /// assert_eq!(clocks.stamp(Clock::Game, 5), Stamp::at(Clock::Game, 105));
    /// ```
    pub fn stamp(&self, clock: Clock, from_now: impl Into<Seconds>) -> Stamp {
        Stamp::from_nanos(clock, self.nanos(clock)).later_by(from_now)
    }

    /// The time that a stamp's clock has yet to run to reach it; zero once it has passed.
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockAuthority};
    ///
    /// let mut clocks = ClockAuthority::new();
    /// let stamp = clocks.stamp(Clock::Game, 10);
    /// clocks.set_rate(2);
    /// clocks.advance(1, 1);
    /// assert_eq!(clocks.remaining(stamp).as_secs(), 8, "in game seconds, whatever the rate");
    /// ```
    pub fn remaining(&self, stamp: Stamp) -> Duration {
        stamp.clock().map_or(Duration::ZERO, |clock| stamp.time().saturating_sub(self.time(clock)))
    }

    /// Whether a stamp's clock has reached it. An unset stamp has always passed.
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockAuthority};
    ///
    /// let mut clocks = ClockAuthority::new();
    /// let stamp = clocks.stamp(Clock::Game, 10);
    /// clocks.set_time(10);
    /// assert!(clocks.has_passed(stamp));
    /// clocks.set_time(9);
    /// assert!(!clocks.has_passed(stamp), "a jump back undoes it");
    /// ```
    pub fn has_passed(&self, stamp: Stamp) -> bool {
        self.remaining(stamp).is_zero()
    }

    /// The game clock's state, as of its last change. To save it, use
    /// [`save_game_clock`](Self::save_game_clock).
    ///
    /// ```
    /// use timer_runtime::ClockAuthority;
    ///
    /// let mut clocks = ClockAuthority::new();
    /// clocks.advance(60, 60);
    /// assert!(clocks.game_clock().anchor_game_time().is_zero());
    /// assert_eq!(clocks.save_game_clock().anchor_game_time().as_secs(), 60);
    /// ```
    pub const fn game_clock(&self) -> GameClock {
        self.state.clock
    }

    /// The game clock's time, rate and pause, for a later run's
    /// [`load_game_clock`](crate::ClockAuthority::load_game_clock).
    ///
    /// ```
    /// # use timer_runtime::{Clock, ClockAuthority};
    /// let (mut today, mut tomorrow) = (ClockAuthority::new(), ClockAuthority::new());
    /// let regrows = today.stamp(Clock::Game, 300);
    /// today.advance(100, 100);
    /// tomorrow.load_game_clock(today.save_game_clock());
    /// assert_eq!(tomorrow.remaining(regrows).as_secs(), 200);
    /// ```
    pub fn save_game_clock(&self) -> GameClock {
        self.game_clock().anchored(0, self.nanos(Clock::Game))
    }

    /// Game seconds for each server second, while not paused.
    ///
    /// ```
    /// # use timer_runtime::{Clock, ClockAuthority};
    /// let mut clocks = ClockAuthority::new();
    /// clocks.set_rate(4);
    /// let crop = clocks.stamp(Clock::Game, 60);
    /// let real_wait = clocks.remaining(crop).div_f64(clocks.rate().to_f64());
    /// assert_eq!(real_wait.as_secs(), 15);
    /// ```
    pub const fn rate(&self) -> Scale {
        self.game_clock().rate()
    }

    /// Whether the game clock is paused.
    ///
    /// ```
    /// # use timer_runtime::{Clock, ClockAuthority};
    /// let mut clocks = ClockAuthority::new();
    /// clocks.set_paused(!clocks.is_paused()); // the pause key
    /// clocks.advance(5, 5);
    /// assert!(clocks.time(Clock::Game).is_zero());
    /// ```
    pub const fn is_paused(&self) -> bool {
        self.game_clock().is_paused()
    }

    /// Whether the server and game times are known: always on the authority, and on a replica once
    /// it has received both the server's time and the game clock's state.
    ///
    /// ```
    /// use timer_runtime::{ClockAuthority, ClockReplica};
    ///
    /// let (server, mut client) = (ClockAuthority::new(), ClockReplica::new());
    /// client.receive_update(server.update());
    /// assert!(!client.is_synced());
    /// client.receive_pong(server.answer(client.ping()));
    /// assert!(client.is_synced());
    /// ```
    pub const fn is_synced(&self) -> bool {
        self.has_server_time && self.state.revision.is_some()
    }

    /// The id of the authority's run. It is 0 on a replica that has received nothing.
    ///
    /// ```
    /// use timer_runtime::{ClockAuthority, ClockReplica};
    ///
    /// let (server, mut client) = (ClockAuthority::with_run_id(7), ClockReplica::new());
    /// client.receive_pong(server.answer(client.ping()));
    /// assert_eq!(client.run_id(), 7);
    /// ```
    pub const fn run_id(&self) -> u32 {
        self.state.revision.run()
    }

    pub(crate) fn nanos(&self, clock: Clock) -> u64 {
        match clock {
            Clock::Game => self.game_clock().nanos_at(self.server),
            Clock::Server => self.server,
            Clock::Real => self.real,
        }
    }
}
