//! The state and rules of `FrameTimer` and `GameTimer`, in the units of the clock that it is given.

pub(super) mod stored;

use super::{Axis, Reading, Rebase, TimerState};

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

    pub(crate) const BITS: u32 = 3;
    pub(crate) const MASK: u64 = (1 << BITS) - 1;
}

/// A paused timer's deadline is this plus the time left. No clock gets so far, which makes
/// "is running" a single comparison.
const PAUSED_FROM: i64 = 1 << 62;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Countdown {
    /// 0 while unset or ready.
    deadline: i64,
    /// The duration, above the state's code.
    meta: u64,
}

impl Countdown {
    pub(crate) const UNSET: Self = Self { deadline: 0, meta: code::UNSET };

    #[inline]
    pub(crate) const fn new(deadline: i64, duration: u64, code: u64) -> Self {
        Self { deadline, meta: duration << code::BITS | code }
    }

    #[inline]
    pub(crate) fn started(clock: Reading, duration: u64) -> Self {
        // With no length it stops on this frame. A clock that stood still cannot show that, so
        // the stop waits for its next move.
        let wait = duration.max((clock.previous == clock.now).into());
        Self::new(clock.now + wait as i64, duration, code::COUNTING)
    }

    #[inline]
    pub(crate) const fn ready(duration: u64) -> Self {
        Self::new(0, duration, code::READY)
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
    pub(crate) const fn is_set(self) -> bool {
        self.meta != code::UNSET
    }

    #[inline]
    pub(crate) const fn is_paused(self) -> bool {
        self.code() == code::PAUSED
    }

    #[inline]
    const fn is_counting(self) -> bool {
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

    #[inline]
    pub(crate) const fn state(self, clock: Reading) -> TimerState {
        match self.code() {
            code::UNSET => TimerState::Unset,
            code::READY => TimerState::Ready,
            code::PAUSED => TimerState::Paused,
            _ if self.is_running(clock) => TimerState::Running,
            _ => TimerState::Ended,
        }
    }

    #[inline]
    pub(crate) fn deadline(self) -> Option<i64> {
        self.is_counting().then_some(self.deadline)
    }

    /// The deadline field as it is, in any state.
    #[inline]
    pub(crate) const fn raw_deadline(self) -> i64 {
        self.deadline
    }

    #[inline]
    pub(crate) fn remaining(self, clock: Reading) -> u64 {
        let from = if self.is_paused() { PAUSED_FROM } else { clock.now };
        (self.deadline - from).max(0) as u64
    }

    #[inline]
    pub(crate) fn elapsed(self, clock: Reading) -> u64 {
        self.duration().saturating_sub(self.remaining(clock))
    }

    #[inline]
    pub(crate) fn overshoot(self, clock: Reading) -> u64 {
        if self.has_ended(clock) { (clock.now - self.deadline) as u64 } else { 0 }
    }

    /// The fraction done, in 65536ths.
    pub(crate) fn progress(self, clock: Reading) -> i64 {
        fraction_done(self.remaining(clock), self.duration())
    }

    /// The units of time left that a unit of the clock takes from a running timer.
    pub(crate) fn pace(self) -> f64 {
        if self.is_paused() { 0.0 } else { 1.0 }
    }

    #[inline]
    fn count_to(&mut self, deadline: i64) {
        *self = Self::new(deadline, self.duration(), code::COUNTING);
    }

    #[inline]
    pub(crate) fn restart(&mut self, clock: Reading) -> bool {
        if self.is_set() {
            self.count_to(clock.now + self.duration().max(1) as i64);
        }
        self.is_set()
    }

    #[inline]
    pub(crate) fn restart_keeping_overshoot(&mut self, clock: Reading) -> bool {
        (self.duration() > 0 && self.start_next(clock, self.duration())) || self.restart(clock)
    }

    #[inline]
    pub(crate) fn start_next(&mut self, clock: Reading, duration: u64) -> bool {
        let has_ended = self.has_ended(clock);
        if has_ended {
            let code = if duration > 0 { code::COUNTING } else { self.code() };
            *self = Self::new(self.deadline + duration as i64, duration, code);
        }
        has_ended
    }

    #[inline]
    pub(crate) fn repeat(&mut self, clock: Reading) -> u64 {
        if self.is_running(clock) {
            return 0;
        }
        rarely();
        if self.is_counting() { self.skip_intervals(clock) } else { 0 }
    }

    /// It is out of line so that a polling loop is only a comparison and a step.
    #[inline(never)]
    fn skip_intervals(&mut self, clock: Reading) -> u64 {
        let (overshoot, duration) = (self.overshoot(clock), self.duration());
        if duration == 0 {
            return self.restart(clock).into();
        }
        let intervals = if overshoot < duration { 1 } else { overshoot / duration + 1 };
        self.count_to(self.deadline + (intervals * duration) as i64);
        intervals
    }

    #[inline]
    pub(crate) fn take_expired(&mut self, clock: Reading) -> bool {
        let expired = self.has_ended(clock);
        if expired {
            self.make_ready();
        }
        expired
    }

    #[inline]
    pub(crate) fn make_ready(&mut self) {
        if self.is_set() {
            *self = Self::ready(self.duration());
        }
    }

    pub(crate) fn pause(&mut self, clock: Reading) -> bool {
        let was_running = self.state(clock) == TimerState::Running;
        if was_running {
            let deadline = PAUSED_FROM + self.remaining(clock) as i64;
            *self = Self::new(deadline, self.duration(), code::PAUSED);
        }
        was_running
    }

    pub(crate) fn resume(&mut self, clock: Reading) -> bool {
        let was_paused = self.is_paused();
        if was_paused {
            self.count_to(clock.now + self.remaining(clock) as i64);
        }
        was_paused
    }

    /// Changes the time left of a running or paused timer, and says whether it was one.
    fn change_remaining(
        &mut self,
        clock: Reading,
        axis: Axis,
        change: impl FnOnce(u64) -> u64,
    ) -> bool {
        if !self.is_running(clock) {
            return false;
        }
        match change(self.remaining(clock)).min(axis.longest()) {
            left @ 1.. if self.is_paused() => self.deadline = PAUSED_FROM + left as i64,
            left => self.count_to(Self::started(clock, left).deadline),
        }
        true
    }

    pub(crate) fn add_remaining(&mut self, clock: Reading, axis: Axis, change: i64) -> bool {
        self.change_remaining(clock, axis, |left| left.saturating_add_signed(change))
    }

    pub(crate) fn run_at_least(&mut self, clock: Reading, duration: u64) {
        if self.remaining(clock) <= duration {
            *self = Self::started(clock, duration);
        }
    }

    pub(crate) fn set_duration(&mut self, clock: Reading, axis: Axis, duration: u64) {
        let old = u128::from(self.duration());
        self.change_remaining(clock, axis, |left| match old {
            0 => duration,
            _ => u64::try_from((u128::from(left) * u128::from(duration)).div_ceil(old))
                .unwrap_or(u64::MAX),
        });
        *self = Self::new(self.deadline, duration, self.code().max(code::READY));
    }

    /// This timer on another frame, or on the frame's other clock.
    pub(crate) fn moved(self, rebase: &Rebase, from: Axis, to: Axis) -> Self {
        let duration = rebase.length(self.duration(), from, to);
        match self.code() {
            code::UNSET => self,
            code::READY => Self::ready(duration),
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

/// The fraction done in 65536ths, rounded down. It is 1 when nothing remains.
pub(crate) fn fraction_done(remaining: u64, duration: u64) -> i64 {
    if remaining == 0 {
        return 1 << 16;
    }
    let elapsed = u128::from(duration.saturating_sub(remaining)) << 16;
    elapsed.checked_div(duration.into()).unwrap_or(0) as i64
}

/// Marks the branch that calls it as unlikely, which moves that code out of a polling loop.
#[cold]
#[inline]
pub(crate) const fn rarely() {}
