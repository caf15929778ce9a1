//! The rules of a pool, at one update rate.

use crate::gameplay::own_time::Length;
use crate::number::FP;

/// How a [`Pool`](super::Pool) comes back once its delay is over.
///
/// ```
/// use timer_runtime::gameplay::{PoolPrototype, Refill};
/// use timer_runtime::{Frame, Span, fp};
///
/// let mut frame = Frame::new(60);
/// let rules = PoolPrototype::new(6).with_refill(Refill::All).with_delay(Span::ticks(90));
/// let mut magazine = rules.materialize(&frame);
/// assert!(magazine.try_spend(&frame, 4));
/// frame.advance_by(89);
/// assert_eq!(magazine.value(&frame), fp!(2));
/// frame.advance();
/// assert_eq!(magazine.value(&frame), fp!(6));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refill {
    /// By `regen` in each `per`, smoothly.
    #[default]
    Gradual,
    /// All at once, like a magazine.
    All,
}

save_choice!(Refill as "gameplay::Refill" { Gradual, All });
own_prototype!(Refill);

/// Lengths are raw ticks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    pub(super) max: FP,
    pub(super) regen: FP,
    /// Never zero.
    pub(super) per: u64,
    pub(super) delay: u64,
    pub(super) refill: Refill,
}

save_fields!(Rules as "gameplay::PoolRules" {
    max: FP,
    regen: FP,
    per: Length = Length(1),
    delay: Length,
    refill: Refill,
} valid "rules of a pool" if |rules| rules.max >= FP::ZERO && rules.per > 0);
