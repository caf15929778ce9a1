//! The kind of timer that counts its own time.

use crate::gameplay::own_time::{Exact, Factors, Mark, Packed, RAW, exact, floor_raw};
use crate::timer::{Axis, Countdown, CountsTicks, Pace, Reading, TimerKind};

/// The [`TimerKind`] of a [`LocalTimer`](super::LocalTimer), which holds its speed and time scale.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OnOwnTime {
    /// The end's mark, but for its game tick, which is the timer's deadline.
    pub(super) past: Packed,
    pub(super) factors: Factors,
}

impl OnOwnTime {
    #[inline]
    pub(super) fn end(self, countdown: Countdown) -> Mark {
        Mark { tick: countdown.deadline, past: self.past }
    }

    #[inline]
    pub(super) fn rate(self, countdown: Countdown) -> Exact {
        if countdown.is_paused() { 0 } else { self.factors.rate() }
    }

    /// Keeps its part of a new end, and gives the deadline.
    #[inline]
    fn set_end(&mut self, end: Mark) -> i64 {
        self.past = end.past;
        end.tick
    }
}

impl TimerKind for OnOwnTime {}
impl CountsTicks for OnOwnTime {}

impl Pace for OnOwnTime {
    const AXIS: Axis = Axis::Game;
    const NORMAL: Self = Self { past: Packed::ZERO, factors: Factors::ONE };
    const PARTS: Exact = RAW;

    #[inline]
    fn whole_units(length: Exact) -> u64 {
        floor_raw(length)
    }

    fn speed(self) -> f64 {
        self.factors.rate() as f64 / RAW as f64
    }

    #[inline]
    fn left(self, countdown: Countdown, clock: Reading) -> Exact {
        if countdown.is_running(clock) { (-self.past(countdown, clock)).max(1) } else { 0 }
    }

    #[inline]
    fn past(self, countdown: Countdown, clock: Reading) -> Exact {
        self.end(countdown).past_at(clock.now, self.rate(countdown))
    }

    fn count(&mut self, clock: Reading, left: Exact) -> i64 {
        // With nothing left on a clock that stood still, it waits for the next move at any speed.
        self.set_end(match (left, self.factors.rate()) {
            (0, 0) if clock.previous == clock.now => Mark { tick: clock.now + 1, ..Mark::ZERO },
            (0, rate) if clock.previous == clock.now => Mark::after(clock.now, RAW, rate),
            (_, rate) => Mark::after(clock.now, left, rate),
        })
    }

    fn hold(&mut self, left: Exact) -> i64 {
        self.set_end(Mark::after(0, left, 0))
    }

    fn follow(&mut self, countdown: Countdown, clock: Reading, duration: u64) -> (i64, bool) {
        let rate = self.factors.rate();
        let end = self.end(countdown).later_by(exact(duration), rate);
        // A change of speed on this tick hides when earlier moments fell. The present speed then
        // decides whether the new end was in the last step.
        let last_step = Exact::from(clock.now - clock.previous) * rate;
        let is_recent = duration > 0 && end.past_at(clock.now, rate) < last_step;
        (self.set_end(end), is_recent || end.tick > countdown.deadline)
    }

    #[inline]
    fn clear(&mut self) {
        self.past = Packed::ZERO;
    }
}
