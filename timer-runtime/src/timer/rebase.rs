//! Moving deadlines from the frame they were saved on to another.

use super::exact::{Exact, RAW, WIDEST, exact, floor_raw};
use super::{Axis, Frame, Moment, Ticks};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Keep {
    TimeLeft,
    Deadline,
    /// The time left, on the very same frame: only a timer's clock changes.
    Everything,
}

/// How deadlines saved on one frame are placed on another, which may have another rate.
#[derive(Clone, Copy, Debug)]
pub struct Rebase {
    saved: Frame,
    target: Frame,
    keep: Keep,
}

impl Rebase {
    /// Keeps the time left, as if none had passed.
    pub fn resume(saved: &Frame, target: &Frame) -> Self {
        Self { saved: *saved, target: *target, keep: Keep::TimeLeft }
    }

    /// Keeps the deadlines. `None` if `target` lies before `saved`.
    pub fn catch_up(saved: &Frame, target: &Frame) -> Option<Self> {
        let rebase = Self { saved: *saved, target: *target, keep: Keep::Deadline };
        let is_later = |axis| {
            rebase.scaled_point(saved.reading(axis).now) <= i128::from(target.reading(axis).now)
        };
        (is_later(Axis::Frames) && is_later(Axis::Game)).then_some(rebase)
    }

    pub(crate) fn in_place(frame: &Frame) -> Self {
        Self { saved: *frame, target: *frame, keep: Keep::Everything }
    }

    pub(crate) fn target(&self) -> &Frame {
        &self.target
    }

    /// Whether the saved frame's clock stands on this point.
    pub(crate) fn is_saved_at(&self, point: i64, axis: Axis) -> bool {
        self.saved.reading(axis).now == point
    }

    /// The saved and the target update rate.
    pub(crate) fn rates(&self) -> (u32, u32) {
        (self.saved.update_rate(), self.target.update_rate())
    }

    /// The saved frame's moment, and where that lies on the target's game clock.
    pub(crate) fn moments(&self) -> (Moment, Moment) {
        let then = match self.keep {
            Keep::Deadline => self.saved.with_rate(self.target.update_rate()),
            Keep::TimeLeft | Keep::Everything => self.target,
        };
        (self.saved.reading(Axis::Game).moment(), then.reading(Axis::Game).moment())
    }

    /// The same number of seconds at the target rate, rounded down, but never to zero.
    pub(crate) fn exact_length(&self, length: Exact) -> Exact {
        match self.rates() {
            (from, to) if from == to || length <= 0 => length,
            (from, to) => (length.min(WIDEST) * Exact::from(to) / Exact::from(from)).max(1),
        }
    }

    /// The same for a length in the units of a clock.
    pub(crate) fn length(&self, units: u64, from: Axis, to: Axis) -> u64 {
        if from == to && self.has_one_rate() {
            return units.min(to.longest());
        }
        self.in_units(exact(from.raw(units)), from, to)
    }

    fn in_units(&self, length: Exact, from: Axis, to: Axis) -> u64 {
        let raw = Ticks::from_raw(floor_raw(self.exact_length(length)));
        let units = match (from, to) {
            // To the nearest, or each trip to another rate and back would add a frame.
            (Axis::Frames, Axis::Frames) => (raw.raw() + to.raw(1) / 2) / to.raw(1),
            _ => to.units(raw),
        };
        units.max((length > 0).into())
    }

    fn has_one_rate(&self) -> bool {
        self.saved.update_rate() == self.target.update_rate()
    }

    /// The target's units to a deadline that had not passed.
    fn time_left(&self, deadline: i64, from: Axis, to: Axis) -> u64 {
        let (saved, target) = (self.saved.reading(from), self.target.reading(to));
        let is_in_step = || saved.moment().offset(RAW) == target.moment().offset(RAW);
        if from == Axis::Frames || (to == from && self.has_one_rate() && is_in_step()) {
            return self.length((deadline - saved.now) as u64, from, to);
        }
        self.in_units(saved.moment().until(deadline), from, to)
    }

    /// Where a deadline on the saved frame's clock `from` lies on the target's clock `to`.
    /// One that had passed has still passed.
    pub(crate) fn deadline(&self, deadline: i64, from: Axis, to: Axis) -> i64 {
        let (then, now) = (self.saved.reading(from).now, self.target.reading(to).now);
        let moved = match (self.keep, deadline > then) {
            (Keep::Deadline, false) => self.scaled_point(deadline),
            (Keep::Deadline, true) => {
                let rounded = match to {
                    Axis::Frames => -self.scaled_point(-deadline),
                    Axis::Game => self.scaled_point(deadline),
                };
                rounded.max(self.scaled_point(then) + 1)
            }
            (_, true) => i128::from(now) + i128::from(self.time_left(deadline, from, to)),
            (_, false) => {
                let overshoot = self.scaled_point(from.raw((then - deadline) as u64) as i64);
                i128::from(now) - overshoot / i128::from(to.raw(1))
            }
        };
        moved.clamp((-to.last()).into(), (now + to.longest() as i64).into()) as i64
    }

    /// Whether a timer that has already reported its stop would report it again at `moved`.
    pub(crate) fn would_report_again(
        &self,
        deadline: i64,
        from: Axis,
        moved: i64,
        to: Axis,
    ) -> bool {
        let saved = self.saved.reading(from);
        let reported_by = if self.keep == Keep::Everything { saved.previous } else { saved.now };
        deadline <= reported_by && self.target.reading(to).just_reached(moved)
    }

    /// A point or length at the target's rate, rounded down.
    fn scaled_point(&self, point: i64) -> i128 {
        let (from, to) = self.rates();
        if from == to {
            return point.into();
        }
        (i128::from(point) * i128::from(to)).div_euclid(from.into())
    }
}
