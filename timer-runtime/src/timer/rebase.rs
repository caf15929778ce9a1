//! Moving deadlines from the frame they were saved on to another.

use super::{Axis, Frame, Ticks};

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

    /// The saved and the target update rate.
    pub(crate) fn rates(&self) -> (u32, u32) {
        (self.saved.update_rate(), self.target.update_rate())
    }

    /// The saved frame's raw game tick, and where that moment lies on the target's game clock.
    pub(crate) fn game_ticks(&self) -> (i64, i64) {
        let saved = self.saved.reading(Axis::Game).now;
        match self.keep {
            Keep::Deadline => (saved, self.scaled_point(saved) as i64),
            Keep::TimeLeft | Keep::Everything => (saved, self.target.reading(Axis::Game).now),
        }
    }

    /// The same number of seconds at the target rate. It is rounded down, but never to zero.
    pub(crate) fn length(&self, units: u64, from: Axis, to: Axis) -> u64 {
        let raw = self.scaled_point(from.raw(units) as i64).max((units > 0).into());
        to.units(Ticks::from_raw(u64::try_from(raw).unwrap_or(u64::MAX)))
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
            (_, true) => {
                i128::from(now) + i128::from(self.length((deadline - then) as u64, from, to))
            }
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
