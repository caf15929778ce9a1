//! The rules of an effect, at one update rate.

use crate::gameplay::own_time::Length;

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
    /// It becomes the duration, plus what was left up to the carry-over.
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
    /// Zero if it has no pulses.
    pub(super) period: u64,
    pub(super) carry_over: u64,
    pub(super) max_stacks: u32,
    pub(super) is_endless: bool,
    pub(super) refresh: Refresh,
    pub(super) expiry: Expiry,
    pub(super) pulse_on_apply: bool,
    pub(super) partial_last_pulse: bool,
}

impl Rules {
    pub(super) fn duration(&self) -> Option<u64> {
        (!self.is_endless).then_some(self.duration)
    }

    pub(super) fn period(&self) -> Option<u64> {
        Some(self.period).filter(|period| *period > 0)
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
    period: Length,
    carry_over: Length,
    max_stacks: u32 = 1,
    is_endless: bool,
    refresh: Refresh,
    expiry: Expiry,
    pulse_on_apply: bool,
    partial_last_pulse: bool,
} valid "rules of a timed effect" if |rules| {
    (rules.duration > 0 && !rules.is_endless) || rules.duration + rules.carry_over == 0
});
