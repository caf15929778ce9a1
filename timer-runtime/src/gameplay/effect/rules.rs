//! The rules of an effect, at one update rate.

use crate::gameplay::own_time::{Exact, LONGEST, Length, RAW, exact};
use crate::number::{FP, Scale};
use crate::timer::Ticks;

/// What a new application does to the time left of an active effect.
///
/// ```
/// use timer_runtime::gameplay::{Refresh, TimedEffectPrototype};
/// use timer_runtime::{Frame, Span};
///
/// let mut frame = Frame::new(60);
/// let rules = TimedEffectPrototype::new(Span::ticks(100)).with_refresh(Refresh::Extend);
/// let mut shield = rules.with_active(true).materialize(&frame);
/// frame.advance_by(40);
/// shield.apply(&frame);
/// assert_eq!(shield.remaining(&frame), Some(Span::ticks(160)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refresh {
    /// It becomes the duration, plus what was left up to the carry-over, unless it is longer.
    #[default]
    Restart,
    /// The duration is added to it.
    Extend,
    /// It stays.
    Keep,
}

/// What an effect loses when its time is up.
///
/// ```
/// use timer_runtime::gameplay::{Expiry, TimedEffectPrototype};
/// use timer_runtime::{Frame, Span};
///
/// let mut frame = Frame::new(60);
/// let rules = TimedEffectPrototype::new(Span::ticks(100)).with_max_stacks(3);
/// let mut rage = rules.with_expiry(Expiry::OneStack).materialize(&frame);
/// (0..3).for_each(|_| rage.apply(&frame));
/// frame.advance_by(250);
/// assert_eq!((rage.stacks(&frame), rage.remaining(&frame)), (1, Some(Span::ticks(50))));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Expiry {
    /// All its stacks.
    #[default]
    All,
    /// One stack. The duration runs again, and only losing the last stack is running out.
    OneStack,
}

save_choice!(Refresh as "gameplay::Refresh" { Restart, Extend, Keep });
save_choice!(Expiry as "gameplay::Expiry" { All, OneStack });
own_prototype!(Refresh, Expiry);

/// Lengths are raw ticks. It has no padding, to keep a list of effects small.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed)]
pub(crate) struct Rules {
    /// Zero if it is endless.
    pub(super) duration: u64,
    /// These two hold the [`Timing`].
    pub(super) period: FP,
    pub(super) carry_over: FP,
    pub(super) max_stacks: u32,
    pub(super) is_endless: bool,
    pub(super) refresh: Refresh,
    pub(super) expiry: Expiry,
    pub(super) pulse_on_apply: bool,
    pub(super) partial_last_pulse: bool,
}

/// The rules that share two columns, since a row has none for the pulse speed. Unless that is 1,
/// each column has half of it above its length, and is complemented.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    /// At a pulse speed of 1. It is zero if there are no pulses.
    pub(super) period: u64,
    pub(super) carry_over: u64,
    pub(super) pulse_speed: Scale,
}

const LENGTH_BITS: u32 = 40;
const LENGTH: u64 = (1 << LENGTH_BITS) - 1;
const HALF_BITS: u32 = 63 - LENGTH_BITS;

impl Rules {
    pub(super) fn timing(&self) -> Timing {
        let [first, second] = [self.period, self.carry_over].map(|column| column.raw() as u64);
        if (first as i64) >= 0 {
            return Timing { period: first, carry_over: second, pulse_speed: Scale::ONE };
        }
        let units = !first >> LENGTH_BITS << HALF_BITS | !second >> LENGTH_BITS;
        let pulse_speed = Scale::from_units(units.into());
        Timing { period: !first & LENGTH, carry_over: !second & LENGTH, pulse_speed }
    }

    pub(super) fn with_timing(self, timing: Timing) -> Self {
        let units = timing.pulse_speed.units();
        let column = |length: u64, half: u64| match timing.pulse_speed {
            Scale::ONE => FP::from_raw(length as i64),
            _ => FP::from_raw(!(half << LENGTH_BITS | length.min(LENGTH)) as i64),
        };
        let period = column(timing.period, units >> HALF_BITS);
        Self { period, carry_over: column(timing.carry_over, units % (1 << HALF_BITS)), ..self }
    }

    pub(super) fn at_pulse_speed(self, pulse_speed: Scale) -> Self {
        self.with_timing(Timing { pulse_speed, ..self.timing() })
    }

    pub(super) fn duration(&self) -> Option<u64> {
        (!self.is_endless).then_some(self.duration)
    }

    /// The own time between pulses at the pulse speed, rounded down.
    pub(super) fn period(&self) -> Option<Exact> {
        let Timing { period, pulse_speed, .. } = self.timing();
        (period > 0).then(|| match pulse_speed {
            Scale::ONE => exact(period),
            Scale::ZERO => LONGEST,
            _ => (exact(period) * RAW / Exact::from(pulse_speed.units())).clamp(RAW, LONGEST),
        })
    }

    fn is_valid(&self) -> bool {
        let timing @ Timing { period, carry_over, .. } = self.timing();
        period.max(carry_over) <= Ticks::MAX_RAW
            && self.with_timing(timing) == *self
            && ((self.duration > 0 && !self.is_endless) || self.duration + carry_over == 0)
    }

    pub(super) fn can_apply(&self) -> bool {
        self.max_stacks > 0 && self.duration() != Some(0)
    }

    /// How many ends it takes for so many stacks to run out.
    pub(super) fn ends(&self, stacks: u32) -> u32 {
        match self.expiry {
            Expiry::All => 1,
            Expiry::OneStack => stacks,
        }
    }
}

save_fields!(Rules as "gameplay::EffectRules" {
    duration: Length,
    period: FP,
    carry_over: FP,
    max_stacks: u32 = 1,
    is_endless: bool,
    refresh: Refresh,
    expiry: Expiry,
    pulse_on_apply: bool,
    partial_last_pulse: bool,
} valid "rules of a timed effect" if Rules::is_valid);
