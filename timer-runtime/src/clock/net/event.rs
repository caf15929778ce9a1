//! Events for changes to the clocks.

use alloc::collections::VecDeque;
use core::fmt;
use core::time::Duration;

use crate::clock::Clock;
use crate::number::{FP, Scale};
use crate::timer::{NANOS_PER_SECOND, Span};

/// The kind of a [`ClockEvent`].
///
/// ```
/// use timer_runtime::{ClockAuthority, ClockChange};
///
/// let mut clocks = ClockAuthority::new();
/// clocks.set_rate(1);
/// clocks.set_paused(true);
/// assert!(clocks.take_events().map(|event| event.change).eq([ClockChange::Paused]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClockChange {
    /// The game time was set or loaded, or a replica corrected its server time in one step.
    Jumped,
    /// The game clock stopped.
    Paused,
    /// The game clock runs again.
    Resumed,
    /// The game clock has another rate.
    RateChanged,
    /// A replica has moved to a new run of its server, so its stamps on [`Clock::Server`] no longer
    /// apply. `Jumped` on the server clock follows, and then the changes to the game clock.
    Restarted,
}

/// A change to one of a machine's clocks.
///
/// ```
/// use timer_runtime::{ClockAuthority, ClockEvent};
///
/// let mut clocks = ClockAuthority::new();
/// clocks.set_time(90);
/// let event: ClockEvent = clocks.take_events().next().unwrap();
/// assert_eq!(event.to_string(), "game clock jumped from 0s to 90s");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ClockEvent {
    /// The clock that changed.
    pub clock: Clock,
    /// How it changed.
    pub change: ClockChange,
    /// What it showed on this machine just before.
    pub old_time: Duration,
    /// What it showed just after. A change reaches a replica late, so there the two times differ
    /// a little even without a jump.
    pub new_time: Duration,
    /// The game clock's rate afterwards.
    pub rate: Scale,
    /// Whether the game clock is paused afterwards.
    pub is_paused: bool,
}

impl ClockEvent {
    /// The new time less the old, rounded toward zero: negative for a jump back.
    ///
    /// ```
    /// use timer_runtime::{ClockAuthority, fp};
    ///
    /// let mut clocks = ClockAuthority::new();
    /// clocks.advance(10, 10);
    /// clocks.set_time(7.5);
    /// assert_eq!(clocks.take_events().next().unwrap().seconds_jumped(), fp!(-2.5));
    /// ```
    pub fn seconds_jumped(&self) -> FP {
        let nanos = self.new_time.as_nanos() as i128 - self.old_time.as_nanos() as i128;
        FP::from_raw((nanos * i128::from(FP::UNIT) / i128::from(NANOS_PER_SECOND)) as i64)
    }
}

/// `game clock paused at 12.5s`, and the like.
impl fmt::Display for ClockEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (old, new) = (Span::from(self.old_time), Span::from(self.new_time));
        write!(f, "{} clock ", self.clock)?;
        match self.change {
            ClockChange::Jumped => write!(f, "jumped from {old} to {new}"),
            ClockChange::Paused => write!(f, "paused at {new}"),
            ClockChange::Resumed => write!(f, "resumed at {new}"),
            ClockChange::Restarted => write!(f, "restarted, and is at {new}"),
            ClockChange::RateChanged => write!(f, "changed rate to {} at {new}", self.rate),
        }
    }
}

/// The events not read yet. It is bounded, since a game need not read them at all.
#[derive(Clone, Debug, Default)]
pub(super) struct EventQueue(VecDeque<ClockEvent>);

impl EventQueue {
    const MOST: usize = 1024;

    pub(super) fn extend(&mut self, events: impl IntoIterator<Item = ClockEvent>) {
        self.0.extend(events);
        self.0.drain(..self.0.len().saturating_sub(Self::MOST));
    }

    pub(super) fn take(&mut self) -> impl Iterator<Item = ClockEvent> + use<> {
        core::mem::take(&mut self.0).into_iter()
    }
}
