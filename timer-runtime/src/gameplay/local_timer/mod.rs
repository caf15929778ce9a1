//! The timer with a speed of its own.

#[path = "../../timer/shared/calls.rs"]
mod calls;
mod countdown;
#[path = "../own_time/shared.rs"]
mod own_time;
mod stored;
#[path = "../../timer/shared/ticks.rs"]
mod ticks;

use LocalTimer as Timer;
use countdown::LocalCountdown as Inner;
use stored::Stored;

use super::own_time::{Factors, now};
use crate::prototype::Prototype;
use crate::timer::{Axis, Frame, GameTimer, Span, TimerPrototype};

const AXIS: Axis = Axis::Game;
const WHAT: &str = "local timer";

/// A timer with its own speed and time scale, for haste, slows, time bubbles and hit-stop.
///
/// It has every call of [`GameTimer`], and at speed 1 gives the same answers. Lengths are in its
/// own time: time left is rounded up to 1/65536 tick, and time elapsed or overshot down. Own time
/// goes on after the end, so [`repeat`](Self::repeat) misses nothing across a change of speed.
///
/// ```
/// use timer_runtime::Frame;
/// use timer_runtime::gameplay::LocalTimer;
///
/// let mut frame = Frame::new(60);
/// let mut fireball = LocalTimer::from_seconds(&frame, 10);
/// frame.advance_by(20);
/// fireball.set_speed(&frame, 1.1);
/// frame.advance_by(100);
/// fireball.set_speed(&frame, 1);
///
/// while !fireball.has_stopped_this_tick(&frame) {
///     frame.advance();
/// }
/// assert_eq!(frame.number(), 590);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LocalTimer(Inner);

impl LocalTimer {
    /// The game time until it ends at its present speed, rounded up.
    ///
    /// It is `None` unless the timer is running, unpaused, at a speed above 0.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::LocalTimer};
    /// let frame = Frame::new(60);
    /// let mut timer = LocalTimer::from_ticks(&frame, 60);
    /// timer.set_speed(&frame, 0.5);
    /// assert_eq!(timer.remaining(&frame), Span::ticks(60));
    /// assert_eq!(timer.ends_in(&frame), Some(Span::ticks(120)));
    /// timer.set_speed(&frame, 0);
    /// assert_eq!(timer.ends_in(&frame), None);
    /// ```
    pub fn ends_in(&self, frame: &Frame) -> Option<Span> {
        let end = self.next_event_after(now(frame))?;
        Some(Span::from_raw_ticks((end - now(frame)) as u64))
    }

    /// The same timer, at speed 1.
    pub(crate) fn from_game_timer(timer: GameTimer) -> Self {
        Self(Inner::from_plain(timer.0, Factors::ONE))
    }

    #[inline]
    pub(super) fn next_event_after(&self, tick: i64) -> Option<i64> {
        self.0.on_game_clock.deadline().filter(|end| *end > tick && self.0.rate() > 0)
    }

    #[inline]
    fn factors(&self) -> Factors {
        self.0.factors
    }

    fn change_rate(&mut self, frame: &Frame, factors: Factors) {
        self.0.change_rate(frame.reading(AXIS), factors);
    }
}

/// Unset, with both factors 1.
impl Default for LocalTimer {
    fn default() -> Self {
        Self::UNSET
    }
}

impl Prototype for LocalTimer {
    type Prototype = TimerPrototype;

    fn default_prototype() -> TimerPrototype {
        TimerPrototype::UNSET
    }

    #[inline]
    fn materialize(prototype: &TimerPrototype, frame: &Frame) -> Self {
        Self::from_prototype(*prototype, frame)
    }
}
