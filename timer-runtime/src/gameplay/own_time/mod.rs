//! Own time: game time multiplied by a value's two factors, and kept exactly.
//!
//! A value does not store its own clock. It stores a [`Mark`]: the game tick on which its next
//! event falls at the present rate. Asking whether that has come is then one comparison, and only
//! a change of the value does wide arithmetic.

mod stored;

pub(super) use stored::{StoredTime, from_stored_length, join_exact, split_exact, stored_length};

use core::fmt;

use crate::number::Scale;
use crate::timer::{Axis, Frame, Rebase, Span, Ticks};

/// A length of own time in 1/368,640,000 of 1/65536 tick: a raw game tick times a unit of `Scale`.
/// Every product of game time and a rate is whole in these units.
pub(super) type Exact = i128;

/// The exact units in 1/65536 tick.
pub(super) const RAW: Exact = Scale::UNIT as Exact;
/// Where lengths saturate: 2^44 ticks.
pub(super) const LONGEST: Exact = exact(Ticks::MAX_RAW);
/// The most that a [`Packed`] length holds. It covers any overshoot of a `GameTimer`.
pub(super) const WIDEST: Exact = 4 * LONGEST;

/// Raw ticks in exact units.
#[inline]
pub(super) const fn exact(raw: u64) -> Exact {
    raw as Exact * RAW
}

/// A length in raw ticks, rounded down. Less than nothing is zero.
#[inline]
pub(super) fn floor_raw(length: Exact) -> u64 {
    let length = length.clamp(0, WIDEST);
    // Lengths up to 3.5 hours at 60 Hz fit 64 bits, where this division is a multiplication.
    u64::try_from(length).map_or_else(|_| (length / RAW) as u64, |length| length / Scale::UNIT)
}

/// A length in raw ticks, rounded up.
#[inline]
pub(super) fn ceil_raw(length: Exact) -> u64 {
    floor_raw(length + RAW - 1)
}

/// A span in raw ticks, as a `GameTimer` counts it.
#[inline]
pub(super) fn raw_ticks(span: Span, frame: &Frame) -> u64 {
    span.at_rate(frame.update_rate()).raw()
}

/// The frame's raw game tick.
#[inline]
pub(super) const fn now(frame: &Frame) -> i64 {
    frame.reading(Axis::Game).now
}

/// The raw game tick before the frame's last step.
#[inline]
pub(super) const fn previous(frame: &Frame) -> i64 {
    frame.reading(Axis::Game).previous
}

/// A part-done length after a load. At another rate it is rounded down, but never to zero.
pub(super) fn rescaled(length: Exact, rebase: &Rebase) -> Exact {
    match rebase.rates() {
        (from, to) if from == to || length <= 0 => length,
        (from, to) => {
            exact(floor_raw(length.min(WIDEST) * Exact::from(to) / Exact::from(from)).max(1))
        }
    }
}

/// A whole length in raw ticks after a load, such as a duration.
pub(super) fn rescaled_raw(raw: u64, rebase: &Rebase) -> u64 {
    rebase.length(raw, Axis::Game, Axis::Game)
}

/// An [`Exact`] length in 12 bytes. Polling a list of timers is limited by their size in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub(super) struct Packed {
    low: u64,
    high: i32,
}

impl Packed {
    pub(super) const ZERO: Self = Self { low: 0, high: 0 };

    #[inline]
    pub(super) fn new(length: Exact) -> Self {
        let length = length.clamp(-WIDEST, WIDEST);
        Self { low: length as u64, high: (length >> 64) as i32 }
    }

    #[inline]
    pub(super) fn get(self) -> Exact {
        Exact::from(self.high) << 64 | Exact::from(self.low)
    }
}

/// A value's speed and time scale, in six bytes each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Factors([[u8; 6]; 2]);

impl Factors {
    pub(super) const ONE: Self = Self::new(Scale::ONE, Scale::ONE);

    #[inline]
    pub(super) const fn new(speed: Scale, time_scale: Scale) -> Self {
        const fn pack(scale: Scale) -> [u8; 6] {
            let [low @ .., _, _] = scale.units().to_le_bytes();
            low
        }
        Self([pack(speed), pack(time_scale)])
    }

    #[inline]
    fn unpack([a, b, c, d, e, f]: [u8; 6]) -> Scale {
        Scale::from_units(u64::from_le_bytes([a, b, c, d, e, f, 0, 0]).into())
    }

    #[inline]
    pub(super) fn speed(self) -> Scale {
        Self::unpack(self.0[0])
    }

    #[inline]
    pub(super) fn time_scale(self) -> Scale {
        Self::unpack(self.0[1])
    }

    /// The own time that each raw game tick is worth.
    #[inline]
    pub(super) fn rate(self) -> Exact {
        let product = match (self.speed(), self.time_scale()) {
            (factor, Scale::ONE) | (Scale::ONE, factor) => factor,
            (speed, time_scale) => speed * time_scale,
        };
        product.units().into()
    }
}

/// The factors that are not 1, each after a comma. It ends a value's `Debug` text.
impl fmt::Display for Factors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        [("speed", self.speed()), ("time scale", self.time_scale())]
            .into_iter()
            .filter(|(_, factor)| *factor != Scale::ONE)
            .try_for_each(|(name, factor)| write!(f, ", {name} {factor}"))
    }
}

/// A moment in own time, tied to the game clock: on the game tick `tick`, it lies `past` ago.
///
/// For a moment still to come, `tick` is the first game tick that reaches it, or
/// [`NEVER`](Self::NEVER) if no clock gets so far; `past` is then negative.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub(super) struct Mark {
    pub(super) tick: i64,
    pub(super) past: Packed,
}

impl Mark {
    /// A game tick later than any clock's.
    pub(super) const NEVER: i64 = 1 << 62;
    pub(super) const ZERO: Self = Self { tick: 0, past: Packed::ZERO };
    /// For a value that waits for nothing.
    pub(super) const IDLE: Self = Self { tick: i64::MAX, past: Packed::ZERO };

    /// The moment that lies `left` of own time after the game tick `now`.
    pub(super) fn after(now: i64, left: Exact, rate: Exact) -> Self {
        let most = Exact::from(Self::NEVER - now);
        let wait = match rate {
            _ if left <= 0 => 0,
            0 => most,
            RAW => most.min(ceil_raw(left).into()),
            _ => most.min((left - 1) / rate + 1),
        };
        Self { tick: now + wait as i64, past: Packed::new(wait * rate - left) }
    }

    /// The moment that lies `length` of own time after this one.
    pub(super) fn later_by(self, length: Exact, rate: Exact) -> Self {
        Self::after(self.tick, length - self.past.get(), rate)
    }

    /// The own time since the moment, on the game tick `now`. It is negative before the moment.
    #[inline]
    pub(super) fn past_at(self, now: i64, rate: Exact) -> Exact {
        self.past.get() + Exact::from(now - self.tick) * rate
    }

    /// The game tick, unless nothing is awaited or time stands still before it.
    #[inline]
    pub(super) fn awaited_tick(self, factors: Factors) -> Option<i64> {
        let tick = self.tick;
        (tick < Self::NEVER || (tick == Self::NEVER && factors.rate() > 0)).then_some(tick)
    }

    /// Whether [`after`](Self::after) gives such a mark for a moment still to come.
    pub(super) fn could_be_awaited(self, rate: Exact) -> bool {
        let (tick, past) = (self.tick, self.past.get());
        tick > 0 && past < rate && (past >= 0 || tick == Self::NEVER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_gives_back_its_length_and_falls_on_the_first_tick_that_reaches_it() {
        for rate in [0, 1, 7, RAW / 3, RAW, RAW + 1, RAW << 16] {
            for left in [1, RAW - 1, RAW, 1000 * RAW + 1, LONGEST] {
                let mark = Mark::after(5, left, rate);
                assert_eq!(mark.past_at(5, rate), -left);
                assert!(mark.could_be_awaited(rate) && mark.past_at(mark.tick - 1, rate) < 0);
            }
        }
    }

    #[test]
    fn packing_keeps_the_extremes() {
        for length in [-WIDEST, -1, 0, 1 << 64, WIDEST] {
            assert_eq!(Packed::new(length).get(), length);
        }
        let factors = Factors::new(Scale::MAX, Scale::from_units(1));
        assert_eq!((factors.speed(), factors.time_scale().units()), (Scale::MAX, 1));
    }
}
