//! Exact lengths of own time.

use crate::number::FP;
use crate::timer::{Axis, Frame, Rebase, Span};
pub(crate) use crate::timer::{
    Exact, LONGEST, Moment, RAW, WIDEST, ceil_raw, exact, floor_raw, mul_div,
};

/// `part / whole`, rounded down and kept from 0 to 1. All of nothing is 1.
pub(crate) fn fraction(part: i128, whole: i128) -> FP {
    match part {
        _ if part >= whole => FP::ONE,
        _ => FP::from_raw(mul_div(part.max(0), FP::UNIT.into(), whole).0 as i64),
    }
}

/// A span in raw ticks, as a `GameTimer` counts it.
#[inline]
pub(crate) fn raw_ticks(span: Span, frame: &Frame) -> u64 {
    span.at_rate(frame.update_rate()).raw()
}

/// The frame's present on the game clock.
#[inline]
pub(crate) const fn now(frame: &Frame) -> Moment {
    frame.reading(Axis::Game).moment()
}

/// The raw game tick before the frame's last step. What was due then does not depend on the carry.
#[inline]
pub(crate) const fn previous(frame: &Frame) -> Moment {
    Moment::at(frame.reading(Axis::Game).previous)
}

/// The game time from now to a later raw game tick.
pub(crate) fn span_until(tick: i64, frame: &Frame) -> Span {
    Span::from_raw_ticks((tick - now(frame).tick) as u64)
}

/// A whole length in raw ticks after a load, such as a duration.
pub(crate) fn rescaled_raw(raw: u64, rebase: &Rebase) -> u64 {
    rebase.length(raw, Axis::Game, Axis::Game)
}

/// An [`Exact`] length in 12 bytes. Polling a list of timers is limited by their size in memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, packed(4))]
pub(crate) struct Packed {
    high: i32,
    low: u64,
}

impl Packed {
    pub(crate) const ZERO: Self = Self { low: 0, high: 0 };

    #[inline]
    pub(crate) fn new(length: Exact) -> Self {
        let length = length.clamp(-WIDEST, WIDEST);
        Self { low: length as u64, high: (length >> 64) as i32 }
    }

    #[inline]
    pub(crate) fn get(self) -> Exact {
        Exact::from(self.high) << 64 | Exact::from(self.low)
    }
}
