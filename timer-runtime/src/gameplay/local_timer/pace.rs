//! The kind of timer that counts its own time.

use crate::gameplay::own_time::{
    Exact, Factors, LONGEST, Mark, Moment, Packed, RAW, ceil_raw, exact, floor_raw,
};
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

    #[inline]
    fn units_up(length: Exact) -> u64 {
        ceil_raw(length)
    }

    #[inline]
    fn length(units: u64) -> Exact {
        exact(units)
    }

    fn exact_left(self, countdown: Countdown, clock: Reading) -> Exact {
        self.left(countdown, clock)
    }

    fn rounded(length: Exact) -> Exact {
        length.min(LONGEST)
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
        self.end(countdown).past_at(clock.moment(), self.rate(countdown))
    }

    #[inline]
    fn slack(self, countdown: Countdown, clock: Reading) -> Exact {
        self.end(countdown).slack_at(clock.moment(), self.rate(countdown))
    }

    fn count(&mut self, clock: Reading, left: Exact) -> i64 {
        self.set_end(Mark::after(clock.moment(), left, self.factors.rate()))
    }

    fn hold_overshoot(&mut self, past: Exact) -> u64 {
        self.past = Packed::new(past.max(0));
        0
    }

    fn hold(&mut self, left: Exact) -> i64 {
        self.set_end(Mark::after(Moment::at(0), left, 0))
    }

    fn follow(&mut self, countdown: Countdown, clock: Reading, duration: u64) -> (i64, bool) {
        let rate = self.factors.rate();
        let end = self.end(countdown).later_by(exact(duration), rate);
        // A change of speed on this tick hides when earlier moments fell. The present speed then
        // decides whether the new end was in the last step.
        let last_step = Exact::from(clock.now - clock.previous) * rate;
        let is_recent = duration > 0 && end.past_at(clock.moment(), rate) < last_step;
        (self.set_end(end), is_recent || end.tick > countdown.deadline)
    }

    #[inline]
    fn clear(&mut self) {
        self.past = Packed::ZERO;
    }
}
