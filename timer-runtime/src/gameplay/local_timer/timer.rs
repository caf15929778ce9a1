//! `LocalTimer`, and the methods that only it has.

use super::pace::OnOwnTime;
use crate::gameplay::own_time::{Exact, Factors, Mark, Moment, Packed, exact, now, span_until};
use crate::timer::{Axis, Countdown, DeadlineTimer, Frame, GameTimer, Span};

/// A timer with its own speed and time scale, for haste, slows, time bubbles and hit-stop.
///
/// It has every method of [`GameTimer`], and at speed 1 ends on the same frames. Lengths are in its
/// own time: time left is rounded up to 1/65536 tick, and time elapsed or overshot down. Own time
/// goes on after the end, so [`repeat`](DeadlineTimer::repeat) misses nothing across a change
/// of speed.
///
/// Restarting it keeps its speed and time scale. A change of speed does not alter
/// `has_stopped_this_tick`, and shortening it to nothing ends it at any speed.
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
pub type LocalTimer = DeadlineTimer<OnOwnTime>;

impl LocalTimer {
    /// The game time until it ends at its present speed.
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
        self.next_event_after(now(frame)).map(|end| span_until(end, frame))
    }

    #[inline]
    pub(super) const fn ending(end: Mark, duration: u64, code: u64, factors: Factors) -> Self {
        let pace = OnOwnTime { past: end.past, factors };
        Self { countdown: Countdown::new(end.tick, duration, code), pace }
    }

    #[inline]
    pub(in crate::gameplay) fn next_event_after(&self, now: Moment) -> Option<i64> {
        self.countdown.deadline().filter(|end| *end > now.tick && self.rate() > 0)
    }

    #[inline]
    pub(super) fn rate(self) -> Exact {
        self.pace.rate(self.countdown)
    }

    /// The own time until the end, which is negative after it.
    pub(super) fn until_end(self, now: Moment) -> Exact {
        let left = -self.pace.end(self.countdown).past_at(now, self.rate());
        if self.countdown.deadline > now.tick { left } else { left.min(0) }
    }
}

/// The same timer, at speed 1.
impl From<GameTimer> for LocalTimer {
    fn from(plain: GameTimer) -> Self {
        let mut timer = Self::at_normal_pace(plain.countdown);
        if plain.countdown.is_held_end() {
            timer.pace.past = Packed::new(exact(plain.countdown.held_end(Axis::Game).0));
        } else if plain.is_paused() {
            timer.hold(exact(plain.parts().2.raw() as u64));
        }
        timer
    }
}
