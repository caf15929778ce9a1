//! The rules of a pool, at one update rate.

use crate::gameplay::own_time::Length;
use crate::number::FP;

/// Lengths are raw ticks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    pub(super) max: FP,
    pub(super) regen: FP,
    /// Never zero.
    pub(super) per: u64,
    pub(super) delay: u64,
}

save_fields!(Rules as "gameplay::PoolRules" {
    max: FP,
    regen: FP,
    per: Length = Length(1),
    delay: Length,
} valid "rules of a pool" if |rules| rules.max >= FP::ZERO && rules.per > 0);
