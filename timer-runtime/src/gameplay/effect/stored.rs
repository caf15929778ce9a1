//! The stored and printed forms of a `TimedEffect`.

use core::fmt;

use super::progress::{Progress, Pulses};
use super::rules::{Rules, Timing};
use super::state::TimedEffect;
use crate::gameplay::own_time::*;
use crate::number::{FP, Scale};
use crate::timer::{Frame, Rebase};

/// How many of an effect's coming ends a load at another rate searches for a pulse.
const ENDS_SEARCHED: u32 = 1000;

own_time_methods!(TimedEffect, "timed effect", {
    next_event: StoredTime,
    rules: Rules,
    stacks: u32,
    pulse_to_end: FP,
    pulse_to_end_fraction: u32,
    pulse_count: u64,
    pulse_weight: FP,
    has_expired: bool,
});

pause_methods!(TimedEffect);

impl OwnTime for TimedEffect {
    type Stored = (StoredTime, Rules, u32, FP, u32, u64, FP, bool);

    #[inline]
    fn factors(&self) -> Factors {
        self.factors
    }

    fn change_rate(&mut self, frame: &Frame, factors: Factors) {
        self.change_with_factors(frame, factors, |_| {});
    }

    #[inline]
    fn to_stored(self) -> Self::Stored {
        let next = StoredTime::new(self.factors, self.next);
        let (gap, fraction) = split_exact(self.pulse_to_end.get());
        let Pulses { count, weight } = self.pulses;
        (next, self.rules, self.stacks, gap, fraction, count, weight, self.has_expired)
    }

    fn from_stored(stored: Self::Stored) -> Option<Self> {
        let (time, rules, stacks, gap, fraction, count, weight, has_expired) = stored;
        let (next, gap) = (time.awaited()?, join_exact(gap, fraction)?);
        let will_end = stacks > 0 && !rules.is_endless;
        let will_pulse = stacks > 0 && rules.period().is_some();
        let is_valid = stacks <= if rules.can_apply() { rules.max_stacks } else { 0 }
            && (next != Mark::IDLE) == (will_end || will_pulse)
            && (gap == 0 || (will_end && will_pulse))
            && gap.abs() - next.past.get().min(0) <= LONGEST + time.factors.rate()
            && weight >= FP::ZERO
            && (count == 0) == (weight == FP::ZERO);
        let (pulses, pulse_to_end) = (Pulses { count, weight }, Packed::new(gap));
        let factors = time.factors;
        let inactive = Self::inactive(rules);
        is_valid.then_some(Self {
            pulses,
            next,
            stacks,
            has_expired,
            factors,
            pulse_to_end,
            ..inactive
        })
    }

    fn moved(mut self, rebase: &Rebase) -> Self {
        let ((saved, now), old) = (rebase.moments(), self.rules);
        let before = self.progress_at(saved);
        let timing = old.timing();
        let [duration, period, carry_over] =
            [old.duration, timing.period, timing.carry_over].map(|raw| rescaled_raw(raw, rebase));
        self.rules = Rules { duration, ..old }.with_timing(Timing { period, carry_over, ..timing });
        self.recent = Recent::default();
        let [end_in, pulse_in] =
            [before.end_in, before.pulse_in].map(|left| left.map(|left| rebase.exact_length(left)));
        let mut after = Progress { end_in, pulse_in, ..before };

        // Rounding each length alone could part a pulse from the end that it falls on. The lengths
        // between the two then follow the period, rounded up so that the end is never earlier.
        if let Some((gap, end_in)) = gap_with_a_pulse_on_an_end(&before, &old).zip(end_in)
            && let Some((period, old_period)) = self.rules.period().zip(old.period())
        {
            let follow = |length: Exact| {
                let (whole, rest) = mul_div(length.abs(), period, old_period);
                if length < 0 { -whole } else { whole + Exact::from(rest > 0) }
                    .clamp(-LONGEST, LONGEST)
            };
            let gap = follow(gap);
            let pulse_in = Some(end_in - gap).filter(|left| *left > 0).unwrap_or(1);
            (after.pulse_in, after.end_in) = (Some(pulse_in), Some(pulse_in + gap));
            if old.ends(before.stacks) > 1 {
                self.rules.duration = ceil_raw(follow(exact(old.duration)));
            }
        }
        self.set_progress(now, after);
        self
    }
}

/// The time from the next pulse to the next end, if a pulse will fall exactly on an end.
fn gap_with_a_pulse_on_an_end(progress: &Progress, rules: &Rules) -> Option<Exact> {
    let (gap, period) = (progress.end_in? - progress.pulse_in?, rules.period()?);
    (0..rules.ends(progress.stacks).min(ENDS_SEARCHED))
        .map(|end| gap + Exact::from(end) * exact(rules.duration))
        .any(|distance| distance >= 0 && distance % period == 0)
        .then_some(gap)
}

impl fmt::Debug for TimedEffect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TimedEffect({} of {} stacks, ", self.stacks, { self.rules.max_stacks })?;
        match self.duration() {
            Some(duration) => write!(f, "{duration}")?,
            None => f.write_str("endless")?,
        }
        if let Some(tick) = self.next.awaited_tick(self.factors) {
            write!(f, ", next event at {}", FP::from_raw(tick))?;
        }
        if self.pulse_speed() != Scale::ONE {
            write!(f, ", pulse speed {}", self.pulse_speed())?;
        }
        if self.pulses.count > 0 {
            write!(f, ", {} pulses to take", self.pulses.count)?;
        }
        let expiry = if self.has_expired { ", an expiry to take" } else { "" };
        write!(f, "{expiry}{})", self.factors)
    }
}
