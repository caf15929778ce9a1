//! The stored and printed forms of a `LocalTimer`.

use core::fmt;

use super::pace::OnOwnTime;
use super::timer::LocalTimer;
use crate::gameplay::own_time::*;
use crate::number::FP;
use crate::timer::{Axis, Frame, Rebase, code};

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
    /// Whether it is overdue.
    const HAS_FLAG: bool = true;

    #[inline]
    fn factors(&self) -> Factors {
        self.pace.factors
    }

    fn change_rate(&mut self, frame: &Frame, factors: Factors) {
        let (before, clock, countdown) = (*self, Self::clock(frame), self.countdown);
        self.pace.factors = factors;
        if countdown.is_counting() && self.rate() != before.rate() {
            // An ended timer's mark moves to this tick. That must not look like a new end.
            let code = match countdown.code() {
                code::DEFERRED if countdown.deadline == clock.now => code::DEFERRED,
                _ if countdown.has_ended(clock) => before.code_after_end(frame),
                _ => code::COUNTING,
            };
            let end = Mark::after(now(frame), before.until_end(now(frame)), self.rate());
            *self = Self::ending(end, countdown.duration(), code, factors);
        }
    }

    #[inline]
    fn to_stored(self) -> Self::Stored {
        let countdown = self.countdown.without_deferred();
        let time = StoredTime::new(self.factors(), self.pace.end(countdown));
        let is_overdue = countdown.code() == code::OVERDUE;
        let state =
            if is_overdue { State::Counting } else { State::ALL[countdown.code() as usize] };
        (StoredTime { is_flagged: is_overdue, ..time }, state, Length(countdown.duration()))
    }

    #[inline]
    fn from_stored((time, state, Length(duration)): Self::Stored) -> Option<Self> {
        let (end, rate) = (time.mark, time.factors.rate());
        let code = if time.is_flagged { code::OVERDUE } else { state as u64 };
        let mut timer = Self::ending(end, duration, code, time.factors);
        let is_out_of_reach = end.tick == Mark::NEVER;
        let is_valid = match state {
            _ if time.is_flagged && !matches!(state, State::Counting) => false,
            State::Unset => end == Mark::ZERO && duration == 0,
            State::Ready if end == Mark::ZERO => true,
            State::Ready => {
                timer.countdown = timer.countdown.as_deferred(Axis::Game)?;
                end.is_by_its_tick(rate)
            }
            State::Counting if is_out_of_reach => end.could_be_awaited(rate),
            State::Counting | State::Reported => {
                (-1 - Axis::Game.last()..Mark::NEVER).contains(&{ end.tick })
                    && end.is_by_its_tick(rate)
            }
            State::Paused => end.could_be_awaited(0) || (end.tick <= 0 && end.past.get() >= 0),
        };
        (is_valid && !time.factors.is_paused()).then_some(timer)
    }

    fn moved(self, rebase: &Rebase) -> Self {
        if self.countdown.code() <= code::READY || self.countdown.is_held_end() {
            let past = Packed::new(rebase.exact_length(self.pace.past.get()));
            let countdown = self.countdown.moved(rebase, Axis::Game, Axis::Game);
            return Self { countdown, pace: OnOwnTime { past, ..self.pace } };
        }
        let (saved, now) = rebase.moments();
        let left = self.until_end(saved);
        let code = match self.countdown.code() {
            code @ (code::PAUSED | code::OVERDUE) => code,
            code::DEFERRED if self.countdown.deadline == saved.tick => code::DEFERRED,
            _ if left > 0 => code::COUNTING,
            _ => code::REPORTED,
        };
        // The time away comes off before the time left saturates.
        let away = Exact::from(Self::clock(rebase.target()).now - now.tick) * self.rate();
        let left = (left.signum() * rebase.exact_length(left.abs())).min(LONGEST + away);
        let now = if self.is_paused() { Moment::at(0) } else { now };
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
        } else if self.is_paused() {
            f.write_str(", ended")?;
        } else if self.countdown.is_counting() {
            write!(f, ", ends at {}", FP::from_raw(end.tick))?;
        }
        write!(f, "{})", self.factors())
    }
}
