//! A `Pool` in declarations and data files.

use alloc::format;

use super::rules::Rules;
use super::state::Pool;
use crate::gameplay::own_time::{Factors, Mark, now, raw_ticks, starts_from};
use crate::number::FP;
use crate::save::decoded;
use crate::schema::{Notation, Spelling};
use crate::timer::{Frame, NANOS_PER_SECOND, Span};

/// The rules of a [`Pool`], with the keys that data files use. [`Pool`] has an example.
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
    pub fn new(max: impl Into<FP>) -> Self {
        Self { max: max.into(), regen: FP::ZERO, per: SECOND, delay: Span::ZERO, start: None }
    }

    /// The most that it holds.
    pub const fn max(self) -> FP {
        self.max
    }

    /// Sets what it gains in each `per`. It may be negative.
    pub fn with_regen(self, regen: impl Into<FP>) -> Self {
        Self { regen: regen.into(), ..self }
    }

    /// Sets the time in which it gains `regen`, which is a second at first. Zero means 1/65536 tick.
    pub const fn with_per(self, per: Span) -> Self {
        Self { per, ..self }
    }

    /// Sets how long regeneration waits after a loss.
    pub const fn with_delay(self, delay: Span) -> Self {
        Self { delay, ..self }
    }

    /// Starts with this amount, or with `max` if that is less.
    pub fn with_start(self, start: impl Into<FP>) -> Self {
        Self { start: Some(start.into()), ..self }
    }

    /// The pool on this frame, with both factors 1. It regenerates at once.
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
own_prototype!(PoolPrototype);
