//! An effect at one moment, and the arithmetic that brings it there in constant time.

use super::rules::{Refresh, Rules};
use crate::gameplay::own_time::{Exact, exact, mul_div};
use crate::number::FP;

/// The pulses that [`TimedEffect::take_pulses`](super::TimedEffect::take_pulses) gives.
///
/// Both numbers saturate.
///
/// ```
/// use timer_runtime::gameplay::TimedEffectPrototype;
/// use timer_runtime::{Frame, Span, fp};
///
/// let mut frame = Frame::new(60);
/// let rules = TimedEffectPrototype::endless().with_period(Span::ticks(10)).with_max_stacks(2);
/// let mut bleed = rules.with_active(true).materialize(&frame);
/// frame.advance_by(10);
/// bleed.apply(&frame);
/// frame.advance_by(10);
/// let pulses = bleed.take_pulses(&frame);
/// assert_eq!((pulses.count, pulses.weight), (2, fp!(3)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(C)]
pub struct Pulses {
    /// The sum of the stacks that each pulse had. A partial pulse weighs its share of the stacks,
    /// rounded down.
    pub weight: FP,
    /// How many pulses fell. A partial pulse counts as one.
    pub count: u64,
}

impl Pulses {
    fn add(&mut self, count: i128, raw_weight: i128) {
        self.count = u64::try_from(i128::from(self.count) + count).unwrap_or(u64::MAX);
        self.weight = FP::saturating(self.weight.wide().saturating_add(raw_weight));
    }
}

/// A whole stack's weight, raw.
const STACK: i128 = FP::UNIT as i128;

#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub(super) stacks: u32,
    /// The own time until stacks are next lost, if they will be.
    pub(super) end_in: Option<Exact>,
    /// The own time until the next pulse, if the effect is active and has a period.
    pub(super) pulse_in: Option<Exact>,
    pub(super) pulses: Pulses,
    pub(super) has_expired: bool,
}

impl Progress {
    /// An endless effect ignores the duration.
    pub(super) fn apply(&mut self, rules: &Rules, duration: Exact) {
        if !rules.can_apply() || (duration == 0 && !rules.is_endless) {
            return;
        }
        if self.stacks == 0 {
            self.end_in = rules.duration().and(Some(duration));
            self.pulse_in = rules.period();
            if rules.pulse_on_apply {
                self.pulses.add(1, STACK);
            }
        } else {
            self.end_in = self.end_in.map(|left| match rules.refresh {
                Refresh::Restart => left.max(duration + left.min(exact(rules.timing().carry_over))),
                Refresh::Extend => duration + left,
                Refresh::Keep => left,
            });
        }
        self.stacks = self.stacks.saturating_add(1).min(rules.max_stacks);
    }

    pub(super) fn clear(&mut self) {
        (self.stacks, self.end_in, self.pulse_in) = (0, None, None);
    }

    /// Plays the ends and pulses that have no more than `slack` left.
    pub(super) fn catch_up(&mut self, rules: &Rules, slack: Exact) {
        let duration = exact(rules.duration);
        let (first_end, all_ends) = (self.end_in.unwrap_or(slack + 1), rules.ends(self.stacks));
        let ends = due(first_end - slack, duration).min(all_ends.into());
        let runs_out = ends == i128::from(all_ends);
        // Each end that is not the last takes one stack.
        let lost = ends - i128::from(runs_out);
        let last_stacks = i128::from(self.stacks) - lost;
        let end_in = first_end + lost * duration;

        if let Some((first_pulse, period)) = self.pulse_in.zip(rules.period()) {
            let until = if runs_out { end_in } else { slack };
            let count = due(first_pulse - until, period);
            // Every pulse has `last_stacks`, and one more for each lost stack that outlived it.
            let outlived = pulses_up_to_ends(first_end - first_pulse, lost, duration, period);
            let weight = (count * last_stacks + outlived).saturating_mul(STACK);
            self.pulses.add(count, weight);
            let pulse_in = first_pulse + count * period;
            self.pulse_in = Some(pulse_in);
            if runs_out && rules.partial_last_pulse {
                self.add_partial_pulse(last_stacks, period - (pulse_in - until), period);
            }
        }
        self.stacks = last_stacks as u32;
        self.end_in = self.end_in.and(Some(end_in));
        if runs_out {
            self.clear();
            self.has_expired = true;
        }
    }

    /// Takes from the time left. No time passes, so no whole pulse falls.
    pub(super) fn shorten(&mut self, rules: &Rules, time: Exact) {
        let Some(first_end) = self.end_in.map(|left| left - time) else { return };
        let ends = due(first_end, exact(rules.duration));
        if ends < i128::from(rules.ends(self.stacks)) {
            self.stacks -= ends as u32;
            self.end_in = Some(first_end + ends * exact(rules.duration));
            return;
        }
        if let Some((pulse_in, period)) = self.pulse_in.zip(rules.period())
            && rules.partial_last_pulse
        {
            let stacks = self.stacks + 1 - rules.ends(self.stacks);
            self.add_partial_pulse(stacks.into(), period - pulse_in, period);
        }
        self.clear();
        self.has_expired = true;
    }

    /// Goes on under other rules, with the same time left and the same share of a period done.
    pub(super) fn change_rules(&mut self, old: &Rules, new: &Rules) {
        self.stacks = if new.can_apply() { self.stacks.min(new.max_stacks) } else { 0 };
        if self.stacks == 0 {
            return self.clear();
        }
        self.end_in = new.duration().map(|duration| self.end_in.unwrap_or(exact(duration)));
        self.pulse_in = new.period().map(|period| match self.pulse_in.zip(old.period()) {
            Some((left, old)) => mul_div(left, period, old).0.max(1),
            None => period,
        });
    }

    /// It weighs so many stacks for the part `passed` of a period, rounded down.
    fn add_partial_pulse(&mut self, stacks: i128, passed: Exact, period: Exact) {
        let weight = mul_div(stacks * STACK, passed.max(0), period).0;
        self.pulses.add((weight > 0).into(), weight);
    }
}

/// How many moments are due, if the first is `first_in` away and the others follow at `interval`.
fn due(first_in: Exact, interval: Exact) -> i128 {
    match -first_in {
        ..0 => 0,
        past if past < interval => 1,
        past => past / interval + 1,
    }
}

/// For each of the first `ends` ends, the pulses up to and on it; summed.
fn pulses_up_to_ends(gap: Exact, ends: i128, duration: Exact, period: Exact) -> i128 {
    if ends == 0 {
        return 0;
    }
    // The ends before the first pulse add nothing.
    let early = (-gap.div_euclid(duration)).clamp(0, ends);
    floor_sum(ends - early, duration, gap + early * duration + period, period)
}

/// The sum of `(slope × i + offset) / divisor`, each rounded down, for `i` in `0..count`.
///
/// It counts the lattice points under a line, swapping the axes as Euclid's algorithm swaps its
/// numbers. A loop over the stacks would let a save with four billion of them stall its load.
fn floor_sum(count: i128, slope: i128, offset: i128, divisor: i128) -> i128 {
    if count == 0 {
        return 0;
    }
    let whole = slope / divisor * (count * (count - 1) / 2) + offset / divisor * count;
    let (slope, offset) = (slope % divisor, offset % divisor);
    let top = slope * count + offset;
    whole + floor_sum(top / divisor, divisor, top % divisor, slope)
}

#[cfg(test)]
mod tests {
    use super::floor_sum;

    #[test]
    fn floor_sum_equals_the_plain_sum() {
        for case in 0..12 * 12 * 12 * 12 {
            let [count, slope, offset, divisor] = [1, 12, 144, 1728].map(|place| case / place % 12);
            let plain: i128 = (0..count).map(|i| (slope * i + offset) / (divisor + 1)).sum();
            assert_eq!(floor_sum(count, slope, offset, divisor + 1), plain);
        }
    }
}
