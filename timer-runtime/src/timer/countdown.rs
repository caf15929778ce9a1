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
    pub(crate) const PAUSED: u64 = 4;
    /// Never stored: marks a timer that a load made on its own frame, and must not move.
    pub(crate) const PINNED: u64 = 7;

    pub(crate) const NAMES: [&str; 5] = ["unset", "ready", "counting", "reported", "paused"];
    pub(crate) const BITS: u32 = 3;
    pub(crate) const MASK: u64 = (1 << BITS) - 1;
}

/// A paused timer's deadline is this plus the time left. No clock gets so far, which makes
/// "is running" a single comparison.
pub(super) const PAUSED_FROM: i64 = 1 << 62;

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
        matches!(self.code(), code::COUNTING | code::REPORTED)
    }

    #[inline]
    pub(crate) const fn is_running(self, clock: Reading) -> bool {
        self.deadline > clock.now
    }

    #[inline]
    pub(crate) const fn has_ended(self, clock: Reading) -> bool {
        !self.is_running(clock) && self.is_counting()
    }

    #[inline]
    pub(crate) const fn has_just_stopped(self, clock: Reading) -> bool {
        clock.just_reached(self.deadline) && self.code() == code::COUNTING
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
        (self.deadline - from).max(0) as u64
    }

    /// This timer on another frame, or on the frame's other clock.
    pub(crate) fn moved(self, rebase: &Rebase, from: Axis, to: Axis) -> Self {
        let duration = rebase.length(self.duration(), from, to);
        match self.code() {
            code::UNSET => self,
            code::READY => Self::new(0, duration, code::READY),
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
