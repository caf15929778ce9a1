//! Exact lengths of own time.

use crate::number::Scale;
use crate::timer::{Axis, Frame, Rebase, Span, Ticks};

/// A length of own time in 1/368,640,000 of 1/65536 tick: a raw game tick times a unit of `Scale`.
/// Every product of game time and a rate is whole in these units.
pub(crate) type Exact = i128;

/// The exact units in 1/65536 tick.
pub(crate) const RAW: Exact = Scale::UNIT as Exact;
/// Where lengths saturate: 2^44 ticks.
pub(crate) const LONGEST: Exact = exact(Ticks::MAX_RAW);
/// The most that a [`Packed`] length holds. It covers any overshoot of a `GameTimer`.
pub(crate) const WIDEST: Exact = 4 * LONGEST;

/// Raw ticks in exact units.
#[inline]
pub(crate) const fn exact(raw: u64) -> Exact {
    raw as Exact * RAW
}

/// A length in raw ticks, rounded down. Less than nothing is zero.
#[inline]
pub(crate) fn floor_raw(length: Exact) -> u64 {
    let length = length.clamp(0, WIDEST);
    // Lengths up to 3.5 hours at 60 Hz fit 64 bits, where this division is a multiplication.
    u64::try_from(length).map_or_else(|_| (length / RAW) as u64, |length| length / Scale::UNIT)
}

/// A length in raw ticks, rounded up.
#[inline]
pub(crate) fn ceil_raw(length: Exact) -> u64 {
    floor_raw(length + RAW - 1)
}

/// A span in raw ticks, as a `GameTimer` counts it.
#[inline]
pub(crate) fn raw_ticks(span: Span, frame: &Frame) -> u64 {
    span.at_rate(frame.update_rate()).raw()
}

/// The frame's raw game tick.
#[inline]
pub(crate) const fn now(frame: &Frame) -> i64 {
    frame.reading(Axis::Game).now
}

/// The raw game tick before the frame's last step.
#[inline]
pub(crate) const fn previous(frame: &Frame) -> i64 {
    frame.reading(Axis::Game).previous
}

/// A part-done length after a load. At another rate it is rounded down, but never to zero.
pub(crate) fn rescaled(length: Exact, rebase: &Rebase) -> Exact {
    match rebase.rates() {
        (from, to) if from == to || length <= 0 => length,
        (from, to) => {
            exact(floor_raw(length.min(WIDEST) * Exact::from(to) / Exact::from(from)).max(1))
        }
    }
}

/// A whole length in raw ticks after a load, such as a duration.
pub(crate) fn rescaled_raw(raw: u64, rebase: &Rebase) -> u64 {
    rebase.length(raw, Axis::Game, Axis::Game)
}

/// An [`Exact`] length in 12 bytes. Polling a list of timers is limited by their size in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub(crate) struct Packed {
    low: u64,
    high: i32,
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
