//! What an engine needs to give events without polling every timer.

use super::TimerRef;
pub use super::effect::Untaken;
use super::own_time::now;
use crate::path::Path;
use crate::timer::{Axis, Frame};

/// A checksum of the innermost item or dictionary entry that holds a timer, which tells equal
/// timers apart after a list has shifted. It is 0 if there is none, and where timers are changed.
#[inline]
pub fn item_checksum(path: &Path<'_>) -> u64 {
    path.item_checksum()
}

/// A point on each of a frame's clocks. It has come once either clock is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alarm {
    /// A frame number.
    pub number: i64,
    /// A raw game tick.
    pub tick: i64,
}

impl Alarm {
    /// It never comes.
    pub const NEVER: Self = Self { number: i64::MAX, tick: i64::MAX };

    /// Where the frame's last step began and ended.
    #[inline]
    pub fn last_step(frame: &Frame) -> [Self; 2] {
        let [frames, game] = [Axis::Frames, Axis::Game].map(|axis| frame.reading(axis));
        [(frames.previous, game.previous), (frames.now, game.now)]
            .map(|(number, tick)| Self { number, tick })
    }

    /// No step before this point makes one of the timer's `…_this_tick` methods true.
    #[inline(always)]
    pub fn of(timer: TimerRef<'_>, frame: &Frame) -> Self {
        let (game, now) = (frame.reading(Axis::Game), now(frame));
        let tick = match timer {
            TimerRef::FrameTimer(it) => {
                let number = it.countdown.next_report(frame.reading(Axis::Frames), Axis::Frames);
                return Self { number, ..Self::NEVER };
            }
            TimerRef::GameTimer(it) => Some(it.countdown.next_report(game, Axis::Game)),
            TimerRef::LocalTimer(it) => Some(it.countdown.next_report(game, Axis::Game)),
            TimerRef::Charges(it) => it.next_event_after(now),
            TimerRef::TimedEffect(it) => it.next_event_after(now),
            TimerRef::Pool(it) => it.next_report(now),
            TimerRef::Stopwatch(_) => None,
        };
        Self { tick: tick.unwrap_or(i64::MAX), ..Self::NEVER }
    }

    /// It comes when either of the two does.
    #[inline]
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self { number: self.number.min(other.number), tick: self.tick.min(other.tick) }
    }
}
