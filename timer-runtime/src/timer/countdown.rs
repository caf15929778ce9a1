//! The two words that every timer has, in the units of the clock that it is given.

use super::frame::{Axis, Reading};
use super::rebase::Rebase;

/// The state, as the low bits of `Countdown::meta`. Saves store these numbers.
pub(crate) mod code {
    pub(crate) const UNSET: u64 = 0;
    pub(crate) const READY: u64 = 1;
    /// Running or ended, which only the clock can tell.
    pub(crate) const COUNTING: u64 = 2;
    /// Ended in an earlier run, so it does not report stopping again.
    pub(crate) const REPORTED: u64 = 3;
    /// With time left, or after its end.
    pub(crate) const PAUSED: u64 = 4;
    /// Ended while its clock stood still, so it reports the stop when that next moves. Rows have no
    /// such state, so it is stored as ready, with the point of the report negated.
    pub(crate) const DEFERRED: u64 = 5;
    /// An interval that was already over when it was started. It reports its stop until it is
    /// handled.
    pub(crate) const OVERDUE: u64 = 6;
    /// Never stored: marks a timer that a load made on its own frame, and must not move.
    pub(crate) const PINNED: u64 = 7;

    pub(crate) const NAMES: [&str; 7] =
        ["unset", "ready", "counting", "reported", "paused", "counting", "overdue"];
    pub(crate) const BITS: u32 = 3;
    pub(crate) const MASK: u64 = (1 << BITS) - 1;
}

/// A paused timer's deadline is this plus the time left. No clock gets so far, which makes
/// "is running" a single comparison.
pub(super) const PAUSED_FROM: i64 = 1 << 62;

/// A timer that is paused after its end has its overshoot, negated, for a deadline. On the frame of
/// its stop it must go on reporting that. It then lies beyond the longest overshoot, with a stamp in
/// so many low bits: the clock modulo [`STAMPS`]. An overdue one lies beyond those.
const STAMP_BITS: u32 = 31;
/// A prime, so that no usual step repeats a stamp soon.
const STAMPS: u64 = (1 << STAMP_BITS) - 1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Countdown {
    /// 0 while unset or ready.
    pub(crate) deadline: i64,
    /// The duration, above the state's code.
    pub(super) meta: u64,
}

impl Countdown {
    #[inline]
    pub(crate) const fn new(deadline: i64, duration: u64, code: u64) -> Self {
        Self { deadline, meta: duration << code::BITS | code }
    }

    #[inline]
    pub(crate) const fn code(self) -> u64 {
        self.meta & code::MASK
    }

    #[inline]
    pub(crate) const fn duration(self) -> u64 {
        self.meta >> code::BITS
    }

    #[inline]
    pub(crate) const fn is_paused(self) -> bool {
        self.code() == code::PAUSED
    }

    #[inline]
    pub(crate) const fn is_counting(self) -> bool {
        matches!(self.code(), code::COUNTING | code::REPORTED | code::DEFERRED | code::OVERDUE)
    }

    #[inline]
    pub(crate) const fn is_running(self, clock: Reading) -> bool {
        self.deadline > clock.now
    }

    #[inline]
    pub(crate) const fn has_ended(self, clock: Reading) -> bool {
        !self.is_running(clock) && self.code() > code::READY
    }

    #[inline]
    pub(crate) fn has_just_stopped(self, clock: Reading, axis: Axis) -> bool {
        match self.code() {
            _ if self.is_running(clock) => false,
            code @ ..=code::REPORTED => clock.previous < self.deadline && code == code::COUNTING,
            code::DEFERRED => clock.just_reached(self.deadline + 1),
            _ => {
                rarely();
                let is_stamped = || self.held_end(axis).1 == Some(clock.now as u64 % STAMPS);
                !clock.stood_still() && (self.is_overdue(axis) || is_stamped())
            }
        }
    }

    /// The point from which a later step may report its stop.
    #[inline]
    pub(crate) fn next_report(self, clock: Reading, axis: Axis) -> i64 {
        let is_deferred = || self.code() == code::DEFERRED && self.deadline == clock.now;
        match self.is_running(clock) {
            true => self.deadline,
            false if is_deferred() || self.is_overdue(axis) => clock.now + 1,
            false => i64::MAX,
        }
    }

    /// Whether it is overdue, paused or not.
    pub(crate) fn is_overdue(self, axis: Axis) -> bool {
        self.code() == code::OVERDUE || self.is_held_end() && self.deadline < -axis.last()
    }

    /// The state of a timer that starts to count with so much time left.
    #[inline]
    pub(crate) const fn counting_code(has_time_left: bool, clock: Reading) -> u64 {
        if has_time_left || !clock.stood_still() { code::COUNTING } else { code::DEFERRED }
    }

    /// Whether it is paused after its end.
    #[inline]
    pub(crate) const fn is_held_end(self) -> bool {
        self.is_paused() && self.deadline <= 0
    }

    /// This timer, paused after its end. `stop` is the clock's point, if it stopped in the last step.
    pub(crate) fn held(self, overshoot: u64, stop: Option<i64>, axis: Axis) -> Self {
        let (longest, overshoot) = (axis.longest(), overshoot.min(axis.longest()));
        let deadline = match stop {
            _ if self.is_overdue(axis) => 2 * longest + 1 + overshoot,
            Some(now) if overshoot < longest >> STAMP_BITS => {
                longest + 1 + (overshoot << STAMP_BITS) + now as u64 % STAMPS
            }
            _ => overshoot,
        };
        Self::new(-(deadline as i64), self.duration(), code::PAUSED)
    }

    /// The overshoot and the stamp that [`held`](Self::held) put in the deadline.
    pub(crate) fn held_end(self, axis: Axis) -> (u64, Option<u64>) {
        match self.deadline.unsigned_abs().checked_sub(axis.longest() + 1) {
            Some(stamped) if stamped >= axis.longest() => (stamped - axis.longest(), None),
            Some(stamped) => (stamped >> STAMP_BITS, Some(stamped & STAMPS)),
            None => (self.deadline.unsigned_abs(), None),
        }
    }

    /// The two words with a deferred stop in its stored form.
    #[inline]
    pub(crate) const fn without_deferred(self) -> Self {
        // A branch costs a save fewer instructions than computing both forms.
        #[cold]
        #[inline(never)]
        const fn stored(deferred: Countdown) -> Countdown {
            Countdown::new(-1 - deferred.deadline, deferred.duration(), code::READY)
        }
        if self.code() == code::DEFERRED { stored(self) } else { self }
    }

    /// The reverse, for a ready timer with a deadline.
    pub(crate) fn as_deferred(self, axis: Axis) -> Option<Self> {
        let is_valid = self.code() == code::READY && (-1 - axis.last()..0).contains(&self.deadline);
        is_valid.then(|| Self::new(-1 - self.deadline, self.duration(), code::DEFERRED))
    }

    /// The state's name in `Debug` text and in serde's formats.
    pub(crate) const fn state_name(self) -> &'static str {
        code::NAMES[self.code() as usize]
    }

    #[inline]
    pub(crate) fn deadline(self) -> Option<i64> {
        self.is_counting().then_some(self.deadline)
    }

    #[inline]
    pub(crate) fn remaining(self, clock: Reading) -> u64 {
        let from = if self.is_paused() { PAUSED_FROM } else { clock.now };
        self.deadline.max(from).wrapping_sub(from) as u64
    }

    /// This timer on another frame, or on the frame's other clock.
    pub(crate) fn moved(self, rebase: &Rebase, from: Axis, to: Axis) -> Self {
        let duration = rebase.length(self.duration(), from, to);
        match self.code() {
            code::UNSET => self,
            code::READY => Self::new(0, duration, code::READY),
            code::PAUSED if self.is_held_end() => {
                let overshoot = rebase.length(self.held_end(from).0, from, to);
                let code = if self.is_overdue(from) { code::OVERDUE } else { code::REPORTED };
                Self::new(0, duration, code).held(overshoot, None, to)
            }
            code @ (code::DEFERRED | code::OVERDUE)
                if code == code::OVERDUE || rebase.is_saved_at(self.deadline, from) =>
            {
                Self::new(rebase.deadline(self.deadline, from, to), duration, code)
            }
            code::PAUSED => {
                let left = rebase.length((self.deadline - PAUSED_FROM) as u64, from, to);
                Self::new(PAUSED_FROM + left as i64, duration, code::PAUSED)
            }
            _ => {
                let deadline = rebase.deadline(self.deadline, from, to);
                let is_reported = rebase.would_report_again(self.deadline, from, deadline, to)
                    || (self.code() == code::REPORTED
                        && rebase.target().reading(to).just_reached(deadline));
                let code = if is_reported { code::REPORTED } else { code::COUNTING };
                Self::new(deadline, duration, code)
            }
        }
    }
}

/// Marks the branch that calls it as unlikely, which moves that code out of a polling loop.
#[cold]
#[inline]
pub(crate) const fn rarely() {}
