//! A `Pool` in declarations and data files.

use alloc::format;

use super::rules::Rules;
use super::state::Pool;
use crate::gameplay::own_time::{Factors, Mark, now, raw_ticks};
use crate::number::FP;
use crate::save::decoded;
use crate::schema::{Notation, Spelling};
use crate::timer::{Frame, NANOS_PER_SECOND, Span};

/// The rules of a [`Pool`], with the keys that data files use. [`Pool`] has an example.
///
/// Data is inherited key by key. A negative `max`, a zero `per` and a `start` outside 0 to `max`
/// are errors there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct PoolPrototype {
    max: FP,
    regen: FP,
    per: Span,
    delay: Span,
    start: Option<FP>,
}

const SECOND: Span = Span::from_nanos(NANOS_PER_SECOND);

impl PoolPrototype {
    /// A pool that starts full and does not regenerate.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut health = PoolPrototype::new(100).materialize(&frame);
    /// health.drain(&frame, 30);
    /// frame.advance_by(3600);
    /// assert_eq!(health.value(&frame), fp!(70));
    /// ```
    pub fn new(max: impl Into<FP>) -> Self {
        Self { max: max.into(), regen: FP::ZERO, per: SECOND, delay: Span::ZERO, start: None }
    }

    /// The most that it holds.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// # let frame = Frame::new(60);
    /// let health = PoolPrototype::new(80);
    /// let wounded = health.with_start(health.max() / 4).materialize(&frame);
    /// assert_eq!(wounded.value(&frame), fp!(20));
    /// ```
    pub const fn max(self) -> FP {
        self.max
    }

    /// Sets what it gains in each `per`. It may be negative.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let breath = PoolPrototype::new(100).with_regen(-10).materialize(&frame);
    /// frame.advance_by(3 * 60);
    /// assert_eq!(breath.value(&frame), fp!(70));
    /// ```
    pub fn with_regen(self, regen: impl Into<FP>) -> Self {
        Self { regen: regen.into(), ..self }
    }

    /// Sets the time in which it gains `regen`, which is a second at first. Zero means 1/65536 tick.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, fp, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let rules = PoolPrototype::new(5).with_regen(1).with_per(Span::minutes(20));
    /// let lives = rules.with_start(0).materialize(&frame);
    /// frame.advance_by(3600 * 60);
    /// assert_eq!(lives.value(&frame), fp!(3));
    /// ```
    pub const fn with_per(self, per: Span) -> Self {
        Self { per, ..self }
    }

    /// Sets how long regeneration waits after a loss.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, fp, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let rules = PoolPrototype::new(50).with_regen(10).with_delay(Span::seconds(3));
    /// let mut shield = rules.materialize(&frame);
    /// shield.drain(&frame, 50);
    /// frame.advance_by(4 * 60);
    /// assert_eq!(shield.value(&frame), fp!(10));
    /// ```
    pub const fn with_delay(self, delay: Span) -> Self {
        Self { delay, ..self }
    }

    /// Starts with this amount, or with `max` if that is less.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::PoolPrototype};
    /// # let frame = Frame::new(60);
    /// let mut rage = PoolPrototype::new(100).with_start(0).materialize(&frame);
    /// assert!(!rage.try_spend(&frame, 10));
    /// ```
    pub fn with_start(self, start: impl Into<FP>) -> Self {
        Self { start: Some(start.into()), ..self }
    }

    /// The pool on this frame, with both factors 1. It regenerates at once.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, fp, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let rules = PoolPrototype::new(100).with_regen(5).with_delay(Span::seconds(2));
    /// let mana = rules.with_start(40).materialize(&frame);
    /// frame.advance_by(60);
    /// assert_eq!(mana.value(&frame), fp!(45));
    /// ```
    pub fn materialize(&self, frame: &Frame) -> Pool {
        let (max, delay) = (self.max.max(FP::ZERO), raw_ticks(self.delay, frame));
        let rules = Rules { max, regen: self.regen, per: raw_ticks(self.per, frame).max(1), delay };
        let amount = self.start.map_or(max, |start| start.clamp(FP::ZERO, max));
        let start = Mark::after(now(frame), 0, Factors::ONE.rate());
        Pool::new(rules, amount.into(), start, Factors::ONE)
    }

    /// The key at fault, and what is wrong with it.
    fn fault(self) -> Option<(&'static str, &'static str)> {
        match self.start {
            _ if self.max < FP::ZERO => Some(("max", "cannot be negative")),
            Some(start) if start < FP::ZERO || start > self.max => {
                Some(("start", "must be from 0 to its `max`"))
            }
            _ => self.per.is_zero().then_some(("per", "cannot be zero")),
        }
    }
}

/// A `max` of 0.
impl Default for PoolPrototype {
    fn default() -> Self {
        Self::new(0)
    }
}

/// Empty, with a `max` of 0 and both factors 1.
impl Default for Pool {
    fn default() -> Self {
        let rules = Rules { max: FP::ZERO, regen: FP::ZERO, per: 1, delay: 0 };
        Self::new(rules, FP::ZERO.into(), Mark::ZERO, Factors::ONE)
    }
}

const SPELLING: Spelling = Spelling {
    notation: Notation::Fields(0),
    expected: "its rules in braces",
    example: "`{ max = 100, regen = 5, delay = 2s }`",
    pattern: "",
    parse: |_, _| Err("expected a table of a pool's rules: `max`, `regen` and so on".into()),
    print: |_| None,
    check: |bytes| match decoded(bytes).and_then(PoolPrototype::fault) {
        Some((key, fault)) => Err((key, format!("a pool's `{key}` {fault}"))),
        None => Ok(()),
    },
};

save_fields!(PoolPrototype as "gameplay::PoolPrototype" spelled SPELLING {
    /// The most that it holds.
    max: FP,
    /// What it gains in each `per`. It may be negative.
    regen: FP = FP::ZERO,
    /// The time in which it gains `regen`.
    per: Span = SECOND,
    /// How long regeneration waits after a loss.
    delay: Span = Span::ZERO,
    /// The amount at first, if not the most.
    start: Option<FP>,
});
starts_from!(Pool, PoolPrototype);
