//! The stored and printed forms of a `LocalTimer`.

use core::fmt;

use super::timer::LocalTimer;
use crate::gameplay::own_time::*;
use crate::number::FP;
use crate::timer::{Axis, Frame, Reading, Rebase, code};

/// In the order of the codes.
#[derive(Clone, Copy)]
pub(crate) enum State {
    Unset,
    Ready,
    Counting,
    Reported,
    Paused,
}

save_choice!(State as "gameplay::LocalTimerState" { Unset, Ready, Counting, Reported, Paused });

own_time_methods!(LocalTimer, "local timer", { end: StoredTime, state: State, duration: Length });

impl OwnTime for LocalTimer {
    type Stored = (StoredTime, State, Length);

    #[inline]
    fn factors(&self) -> Factors {
        self.pace.factors
    }

    fn change_rate(&mut self, frame: &Frame, factors: Factors) {
        let (before, clock, countdown) = (*self, Self::clock(frame), self.countdown);
        self.pace.factors = factors;
        if countdown.is_counting() && self.rate() != before.rate() {
            // An ended timer's mark moves to this tick. That must not look like a new end.
            let is_reported = countdown.has_ended(clock) && !countdown.has_just_stopped(clock);
            let code = if is_reported { code::REPORTED } else { code::COUNTING };
            let end = Mark::after(clock.now, before.until_end(clock), self.rate());
            *self = Self::ending(end, countdown.duration(), code, factors);
        }
    }

    #[inline]
    fn to_stored(self) -> Self::Stored {
        let (time, state) =
            (StoredTime::new(self.factors(), self.pace.end(self.countdown)), self.countdown.code());
        (time, State::ALL[state as usize], Length(self.countdown.duration()))
    }

    #[inline]
    fn from_stored((time, state, Length(duration)): Self::Stored) -> Option<Self> {
        let end = time.mark;
        let is_out_of_reach = end.tick == Mark::NEVER;
        let is_valid = match state {
            State::Unset => end == Mark::ZERO && duration == 0,
            State::Ready => end == Mark::ZERO,
            State::Counting if is_out_of_reach => end.could_be_awaited(time.factors.rate()),
            State::Counting | State::Reported => !is_out_of_reach && end.past.get() >= 0,
            State::Paused => end.could_be_awaited(0),
        };
        is_valid.then_some(Self::ending(end, duration, state as u64, time.factors))
    }

    fn moved(self, rebase: &Rebase) -> Self {
        // Without own time it is a `GameTimer`, and moves with exactly that one's rounding.
        let is_plain = self.rate() == RAW && self.pace.past == Packed::ZERO;
        if is_plain || self.countdown.code() <= code::READY {
            return Self {
                countdown: self.countdown.moved(rebase, Axis::Game, Axis::Game),
                ..self
            };
        }
        let (saved, now) = rebase.game_ticks();
        let (left, code) = match self.until_end(Reading { previous: saved, now: saved }) {
            left @ ..=0 => (-rescaled(-left, rebase), code::REPORTED),
            left if self.is_paused() => (rescaled(left, rebase).min(LONGEST), code::PAUSED),
            left => (rescaled(left, rebase).min(LONGEST), code::COUNTING),
        };
        let duration = rescaled_raw(self.countdown.duration(), rebase);
        Self::ending(Mark::after(now, left, self.rate()), duration, code, self.factors())
    }
}

impl fmt::Debug for LocalTimer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = self.pace.end(self.countdown);
        write!(f, "LocalTimer({}", self.countdown.state_name())?;
        if self.is_set() {
            write!(f, ", {} ticks", self.duration())?;
        }
        if end.tick == Mark::NEVER && self.rate() == 0 {
            write!(f, ", {} left", FP::from_raw(ceil_raw(-end.past.get()) as i64))?;
        } else if self.countdown.code() > code::READY {
            write!(f, ", ends at {}", FP::from_raw(end.tick))?;
        }
        write!(f, "{})", self.factors())
    }
}
