//! The counterpart of `Countdown` in own time. It has the same methods, with the same rules.

use crate::gameplay::own_time::{
    Exact, Factors, LONGEST, Mark, Packed, RAW, ceil_raw, exact, floor_raw, rescaled, rescaled_raw,
};
use crate::timer::{Axis, Countdown, Reading, Rebase, TimerState, code, fraction_done, rarely};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LocalCountdown {
    /// The state and the duration, with the game tick of the end's mark as its deadline.
    pub(super) on_game_clock: Countdown,
    /// The rest of the end's mark.
    past: Packed,
    pub(super) factors: Factors,
}

impl LocalCountdown {
    pub(super) const UNSET: Self = Self::new(Mark::ZERO, 0, code::UNSET, Factors::ONE);

    #[inline]
    pub(super) const fn new(end: Mark, duration: u64, code: u64, factors: Factors) -> Self {
        Self { on_game_clock: Countdown::new(end.tick, duration, code), past: end.past, factors }
    }

    #[inline]
    pub(super) fn started(clock: Reading, duration: u64) -> Self {
        Self { on_game_clock: Countdown::started(clock, duration), ..Self::UNSET }
    }

    #[inline]
    pub(super) const fn ready(duration: u64) -> Self {
        Self::new(Mark::ZERO, duration, code::READY, Factors::ONE)
    }

    /// A `GameTimer`'s countdown. If it is counting, the factors must multiply to 1.
    pub(super) fn from_plain(plain: Countdown, factors: Factors) -> Self {
        let mut timer = Self { on_game_clock: plain, past: Packed::ZERO, factors };
        if plain.is_paused() {
            timer.hold(exact(plain.parts().1 as u64));
        }
        timer
    }

    #[inline]
    pub(super) fn end(self) -> Mark {
        Mark { tick: self.on_game_clock.raw_deadline(), past: self.past }
    }

    #[inline]
    fn set_end(&mut self, end: Mark, code: u64) {
        *self = Self::new(end, self.duration(), code, self.factors);
    }

    #[inline]
    pub(super) fn rate(self) -> Exact {
        if self.is_paused() { 0 } else { self.factors.rate() }
    }

    #[inline]
    pub(super) fn duration(self) -> u64 {
        self.on_game_clock.duration()
    }

    #[inline]
    pub(super) fn is_set(self) -> bool {
        self.on_game_clock.is_set()
    }

    #[inline]
    pub(super) fn is_paused(self) -> bool {
        self.on_game_clock.is_paused()
    }

    #[inline]
    pub(super) fn is_running(self, clock: Reading) -> bool {
        self.on_game_clock.is_running(clock)
    }

    #[inline]
    fn has_ended(self, clock: Reading) -> bool {
        self.on_game_clock.has_ended(clock)
    }

    #[inline]
    pub(super) fn has_just_stopped(self, clock: Reading) -> bool {
        self.on_game_clock.has_just_stopped(clock)
    }

    #[inline]
    pub(super) fn state(self, clock: Reading) -> TimerState {
        self.on_game_clock.state(clock)
    }

    /// The own time since the end. It is negative for as long as the timer runs.
    #[inline]
    fn past_end(self, clock: Reading) -> Exact {
        let past = self.end().past_at(clock.now, self.rate());
        if self.is_running(clock) { past.min(-1) } else { past }
    }

    #[inline]
    fn left(self, clock: Reading) -> Exact {
        if self.is_running(clock) { -self.past_end(clock) } else { 0 }
    }

    #[inline]
    pub(super) fn remaining(self, clock: Reading) -> u64 {
        ceil_raw(self.left(clock))
    }

    #[inline]
    pub(super) fn elapsed(self, clock: Reading) -> u64 {
        self.duration().saturating_sub(self.remaining(clock))
    }

    #[inline]
    pub(super) fn overshoot(self, clock: Reading) -> u64 {
        if self.has_ended(clock) { floor_raw(self.past_end(clock)) } else { 0 }
    }

    pub(super) fn progress(self, clock: Reading) -> i64 {
        fraction_done(self.remaining(clock), self.duration())
    }

    /// The own time that a unit of the clock is worth to a running timer.
    pub(super) fn pace(self) -> f64 {
        self.rate() as f64 / RAW as f64
    }

    /// Counts `left` from now, unpaused.
    fn count(&mut self, clock: Reading, left: Exact) {
        let rate = self.factors.rate();
        // With nothing left it stops on this frame. A game clock that stood still cannot show
        // that, so the stop waits for its next move, even at speed 0.
        let end = match (left, rate) {
            (0, 0) if clock.previous == clock.now => Mark { tick: clock.now + 1, ..Mark::ZERO },
            (0, _) if clock.previous == clock.now => Mark::after(clock.now, RAW, rate),
            _ => Mark::after(clock.now, left, rate),
        };
        self.set_end(end, code::COUNTING);
    }

    fn hold(&mut self, left: Exact) {
        self.set_end(Mark::after(0, left, 0), code::PAUSED);
    }

    pub(super) fn restart(&mut self, clock: Reading) -> bool {
        if self.is_set() {
            self.count(clock, exact(self.duration().max(1)));
        }
        self.is_set()
    }

    pub(super) fn restart_keeping_overshoot(&mut self, clock: Reading) -> bool {
        (self.duration() > 0 && self.start_next(clock, self.duration())) || self.restart(clock)
    }

    pub(super) fn start_next(&mut self, clock: Reading, duration: u64) -> bool {
        let has_ended = self.has_ended(clock);
        if has_ended {
            let end = self.end().later_by(exact(duration), self.rate());
            // A change of speed on this tick hides when earlier moments fell. The present speed
            // then decides whether the new end was in the last step.
            let last_step = Exact::from(clock.now - clock.previous) * self.rate();
            let is_recent = duration > 0 && end.past_at(clock.now, self.rate()) < last_step;
            let is_new = is_recent || end.tick > self.end().tick;
            let code = if is_new { code::COUNTING } else { self.on_game_clock.code() };
            *self = Self::new(end, duration, code, self.factors);
        }
        has_ended
    }

    #[inline]
    pub(super) fn repeat(&mut self, clock: Reading) -> u64 {
        if self.is_running(clock) {
            return 0;
        }
        rarely();
        if self.has_ended(clock) { self.skip_intervals(clock) } else { 0 }
    }

    /// It is out of line so that a polling loop is only a comparison and a step.
    #[inline(never)]
    fn skip_intervals(&mut self, clock: Reading) -> u64 {
        let (past, duration) = (self.past_end(clock), exact(self.duration()));
        if duration == 0 {
            return self.restart(clock).into();
        }
        let intervals = if past < duration { 1 } else { past / duration + 1 };
        self.count(clock, intervals * duration - past);
        u64::try_from(intervals).unwrap_or(u64::MAX)
    }

    #[inline]
    pub(super) fn take_expired(&mut self, clock: Reading) -> bool {
        let expired = self.has_ended(clock);
        if expired {
            self.make_ready();
        }
        expired
    }

    #[inline]
    pub(super) fn make_ready(&mut self) {
        if self.is_set() {
            self.set_end(Mark::ZERO, code::READY);
        }
    }

    pub(super) fn pause(&mut self, clock: Reading) -> bool {
        let was_running = self.state(clock) == TimerState::Running;
        if was_running {
            self.hold(self.left(clock));
        }
        was_running
    }

    pub(super) fn resume(&mut self, clock: Reading) -> bool {
        let was_paused = self.is_paused();
        if was_paused {
            self.count(clock, self.left(clock));
        }
        was_paused
    }

    /// Sets the time left of a running or paused timer, and says whether it was one.
    fn set_left(&mut self, clock: Reading, left: Exact) -> bool {
        let is_running = self.is_running(clock);
        match left.clamp(0, LONGEST) {
            _ if !is_running => {}
            left @ 1.. if self.is_paused() => self.hold(left),
            left => self.count(clock, left),
        }
        is_running
    }

    pub(super) fn add_remaining(&mut self, clock: Reading, _: Axis, change: i64) -> bool {
        self.set_left(clock, self.left(clock) + Exact::from(change) * RAW)
    }

    pub(super) fn run_at_least(&mut self, clock: Reading, duration: u64) {
        if self.remaining(clock) <= duration {
            *self = Self { factors: self.factors, ..Self::ready(duration) };
            self.count(clock, exact(duration));
        }
    }

    pub(super) fn set_duration(&mut self, clock: Reading, _: Axis, duration: u64) {
        let (left, old, new) = (self.left(clock), self.duration(), u128::from(duration));
        // The whole raw ticks and the rest are multiplied apart, so that nothing overflows.
        let (whole, rest) = (u128::from(floor_raw(left)), (left % RAW) as u128);
        let product = whole * new + (rest * new).div_ceil(RAW as u128);
        let left = if old == 0 { new } else { product.div_ceil(old.into()) };
        self.set_left(clock, exact(u64::try_from(left).unwrap_or(u64::MAX)));
        let code = self.on_game_clock.code().max(code::READY);
        *self = Self::new(self.end(), duration, code, self.factors);
    }

    pub(super) fn change_rate(&mut self, clock: Reading, factors: Factors) {
        let before = *self;
        self.factors = factors;
        if self.on_game_clock.deadline().is_some() && self.rate() != before.rate() {
            // An ended timer's mark moves to this tick. That must not look like a new end.
            let is_reported = before.has_ended(clock) && !before.has_just_stopped(clock);
            let end = Mark::after(clock.now, -before.past_end(clock), self.rate());
            self.set_end(end, if is_reported { code::REPORTED } else { code::COUNTING });
        }
    }

    /// This timer on another frame.
    pub(super) fn moved(self, rebase: &Rebase) -> Self {
        let code = self.on_game_clock.code();
        // Without own time it is a `GameTimer`, and moves with exactly that one's rounding.
        if code <= code::READY || (self.rate() == RAW && self.past == Packed::ZERO) {
            let plain = self.on_game_clock.moved(rebase, Axis::Game, Axis::Game);
            return Self::from_plain(plain, self.factors);
        }
        let (saved, now) = rebase.game_ticks();
        let (left, code) = match self.past_end(Reading { previous: saved, now: saved }) {
            past @ 0.. => (-rescaled(past, rebase), code::REPORTED),
            past if self.is_paused() => (rescaled(-past, rebase).min(LONGEST), code::PAUSED),
            past => (rescaled(-past, rebase).min(LONGEST), code::COUNTING),
        };
        let duration = rescaled_raw(self.duration(), rebase);
        Self::new(Mark::after(now, left, self.rate()), duration, code, self.factors)
    }
}
