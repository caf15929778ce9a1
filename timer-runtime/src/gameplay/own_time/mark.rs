//! A moment in own time.

use super::exact::{Exact, Packed, RAW, ceil_raw};
use super::factors::Factors;

/// A moment in own time, tied to the game clock: on the game tick `tick`, it lies `past` ago.
///
/// For a moment still to come, `tick` is the first game tick that reaches it, or
/// [`NEVER`](Self::NEVER) if no clock gets so far; `past` is then negative.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub(crate) struct Mark {
    pub(crate) tick: i64,
    pub(crate) past: Packed,
}

impl Mark {
    /// A game tick later than any clock's.
    pub(crate) const NEVER: i64 = 1 << 62;
    pub(crate) const ZERO: Self = Self { tick: 0, past: Packed::ZERO };
    /// For a value that waits for nothing.
    pub(crate) const IDLE: Self = Self { tick: i64::MAX, past: Packed::ZERO };

    /// The moment that lies `left` of own time after the game tick `now`.
    pub(crate) fn after(now: i64, left: Exact, rate: Exact) -> Self {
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
    pub(crate) fn later_by(self, length: Exact, rate: Exact) -> Self {
        Self::after(self.tick, length - self.past.get(), rate)
    }

    /// The own time since the moment, on the game tick `now`. It is negative before the moment.
    #[inline]
    pub(crate) fn past_at(self, now: i64, rate: Exact) -> Exact {
        self.past.get() + Exact::from(now - self.tick) * rate
    }

    /// The game tick, unless nothing is awaited or time stands still before it.
    #[inline]
    pub(crate) fn awaited_tick(self, factors: Factors) -> Option<i64> {
        let tick = self.tick;
        (tick < Self::NEVER || (tick == Self::NEVER && factors.rate() > 0)).then_some(tick)
    }

    /// Whether [`after`](Self::after) gives such a mark for a moment still to come.
    pub(crate) fn could_be_awaited(self, rate: Exact) -> bool {
        let (tick, past) = (self.tick, self.past.get());
        tick > 0 && past < rate && (past >= 0 || tick == Self::NEVER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gameplay::own_time::exact::{LONGEST, WIDEST};
    use crate::number::Scale;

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
