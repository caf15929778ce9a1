//! Game time as a function of server time.

use core::time::Duration;

use super::{ClockChange, ClockEvent};
use crate::clock::{Clock, LAST_NANO, later};
use crate::number::Scale;
use crate::timer::Seconds;

/// Reanchoring can round off a nanosecond, which must not count as a jump.
const LEAST_JUMP_NANOS: u64 = 1_000;

/// The game clock's state: its time at one server time (the anchor), its rate and its pause.
///
/// It is plain data, from which every machine works out the same game time. The default starts at
/// zero and runs at normal speed.
///
/// ```
/// use timer_runtime::{ClockChange, GameClock};
///
/// let normal = GameClock::default();
/// let slow = normal.reanchor(10).with_rate(0.5);
/// assert_eq!(slow.evaluate(14).as_secs(), 12);
///
/// let changes: Vec<_> = normal.compare(&slow, 10).map(|event| event.change).collect();
/// assert_eq!(changes, [ClockChange::RateChanged]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameClock {
    server_nanos: u64,
    game_nanos: u64,
    rate: Scale,
    is_paused: bool,
}

impl Default for GameClock {
    fn default() -> Self {
        Self { server_nanos: 0, game_nanos: 0, rate: Scale::ONE, is_paused: false }
    }
}

impl GameClock {
    /// The server time of the anchor.
    ///
    /// ```
    /// # use timer_runtime::{Clock, ClockAuthority};
    /// let mut clocks = ClockAuthority::new();
    /// clocks.advance(10, 10);
    /// clocks.set_paused(true);
    /// clocks.advance(4, 4);
    /// let paused_for = clocks.time(Clock::Server) - clocks.game_clock().anchor_server_time();
    /// assert_eq!(paused_for.as_secs(), 4);
    /// ```
    pub const fn anchor_server_time(&self) -> Duration {
        Duration::from_nanos(self.server_nanos)
    }

    /// The game time at the anchor.
    ///
    /// ```
    /// # use timer_runtime::ClockAuthority;
    /// let mut clocks = ClockAuthority::new();
    /// clocks.set_rate(60);
    /// clocks.advance(120, 120);
    /// let hours_in_save = clocks.save_game_clock().anchor_game_time().as_secs() / 3600;
    /// assert_eq!(hours_in_save, 2);
    /// ```
    pub const fn anchor_game_time(&self) -> Duration {
        Duration::from_nanos(self.game_nanos)
    }

    /// Game seconds for each server second, while not paused.
    ///
    /// ```
    /// # use timer_runtime::{GameClock, Scale};
    /// let clock = GameClock::default().with_rate(3);
    /// let doubled = clock.reanchor(10).with_rate(clock.rate() * Scale::from(2));
    /// assert_eq!(doubled.evaluate(11).as_secs(), 30 + 6);
    /// ```
    pub const fn rate(&self) -> Scale {
        self.rate
    }

    /// Whether it stands still. It keeps its rate meanwhile.
    ///
    /// ```
    /// # use timer_runtime::GameClock;
    /// let saved_in_menu = GameClock::default().with_rate(2).with_paused(true);
    /// assert!(saved_in_menu.is_paused());
    /// assert_eq!(saved_in_menu.with_paused(false).evaluate(5).as_secs(), 10);
    /// ```
    pub const fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// The game time at a server time, rounded down to a nanosecond. Before the anchor, it is the
    /// anchor's.
    ///
    /// ```
    /// use timer_runtime::{GameClock, Scale};
    ///
    /// let clock = GameClock::default().with_rate(Scale::ratio(1, 3));
    /// assert_eq!(clock.evaluate(1).as_nanos(), 333_333_333);
    /// ```
    pub fn evaluate(&self, server_time: impl Into<Seconds>) -> Duration {
        Duration::from_nanos(self.nanos_at(server_time.into().nanos()))
    }

    /// The same clock anchored at another server time, so that a change takes effect from there.
    ///
    /// ```
    /// use timer_runtime::GameClock;
    ///
    /// let clock = GameClock::default().reanchor(10);
    /// assert_eq!([clock.evaluate(4), clock.evaluate(14)].map(|time| time.as_secs()), [10, 14]);
    /// ```
    #[must_use]
    pub fn reanchor(&self, server_time: impl Into<Seconds>) -> Self {
        self.reanchored(server_time.into().nanos())
    }

    /// With another game time at the anchor.
    ///
    /// ```
    /// use timer_runtime::GameClock;
    ///
    /// assert_eq!(GameClock::default().reanchor(10).with_time(500).evaluate(12).as_secs(), 502);
    /// ```
    #[must_use]
    pub fn with_time(self, game_time: impl Into<Seconds>) -> Self {
        Self { game_nanos: game_time.into().nanos(), ..self }
    }

    /// With another rate from the anchor on.
    ///
    /// ```
    /// use timer_runtime::GameClock;
    ///
    /// let clock = GameClock::default();
    /// assert_eq!(clock.with_rate(2).evaluate(10).as_secs(), 20);
    /// assert_eq!(clock.reanchor(8).with_rate(2).evaluate(10).as_secs(), 12);
    /// ```
    #[must_use]
    pub fn with_rate(self, rate: impl Into<Scale>) -> Self {
        Self { rate: rate.into(), ..self }
    }

    /// Paused, or not, from the anchor on.
    ///
    /// ```
    /// # use timer_runtime::GameClock;
    /// let paused = GameClock::default().reanchor(10).with_paused(true);
    /// let resumed = paused.reanchor(25).with_paused(false);
    /// assert_eq!(resumed.evaluate(30).as_secs(), 15);
    /// ```
    #[must_use]
    pub const fn with_paused(self, is_paused: bool) -> Self {
        Self { is_paused, ..self }
    }

    /// What changed from this state to a newer one: a jump, then the rate, then the pause.
    ///
    /// It is a jump if the two differ by a microsecond or more at the later anchor. The events'
    /// old and new times are those that the two states give at `server_time`.
    ///
    /// ```
    /// use timer_runtime::{ClockChange, GameClock};
    ///
    /// let old = GameClock::default();
    /// let new = old.reanchor(10).with_time(50).with_paused(true);
    /// let changes = old.compare(&new, 10).map(|event| event.change);
    /// assert!(changes.eq([ClockChange::Jumped, ClockChange::Paused]));
    /// ```
    pub fn compare<S: Into<Seconds>>(
        &self,
        new: &Self,
        server_time: S,
    ) -> impl Iterator<Item = ClockEvent> + use<S> {
        let (server_time, anchor) = (server_time.into(), self.server_nanos.max(new.server_nanos));
        let has_jumped = self.nanos_at(anchor).abs_diff(new.nanos_at(anchor)) >= LEAST_JUMP_NANOS;
        let changes = [
            has_jumped.then_some(ClockChange::Jumped),
            (self.rate != new.rate).then_some(ClockChange::RateChanged),
            (!self.is_paused && new.is_paused).then_some(ClockChange::Paused),
            (self.is_paused && !new.is_paused).then_some(ClockChange::Resumed),
        ];
        let (old_time, new_time) = (self.evaluate(server_time), new.evaluate(server_time));
        let Self { rate, is_paused, .. } = *new;
        changes.into_iter().flatten().map(move |change| ClockEvent {
            clock: Clock::Game,
            change,
            old_time,
            new_time,
            rate,
            is_paused,
        })
    }

    /// The rate, or zero while paused.
    pub(super) const fn speed(&self) -> Scale {
        if self.is_paused { Scale::ZERO } else { self.rate }
    }

    pub(super) fn nanos_at(&self, server_nanos: u64) -> u64 {
        let since = u128::from(server_nanos.saturating_sub(self.server_nanos));
        let gained = since * u128::from(self.speed().units()) / u128::from(Scale::UNIT);
        later(self.game_nanos, u64::try_from(gained).unwrap_or(u64::MAX))
    }

    pub(super) fn reanchored(&self, server_nanos: u64) -> Self {
        self.anchored(server_nanos, self.nanos_at(server_nanos))
    }

    pub(super) const fn anchored(self, server_nanos: u64, game_nanos: u64) -> Self {
        Self { server_nanos, game_nanos, ..self }
    }
}

// The default rate makes a clock run that an update adds to an old save.
save_fields!(
    GameClock { server_nanos: u64, game_nanos: u64, rate: Scale = Scale::ONE, is_paused: bool }
    valid "game clock" if |clock| clock.server_nanos.max(clock.game_nanos) <= LAST_NANO
);
