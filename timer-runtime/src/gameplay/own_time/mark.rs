//! A moment in own time.

use super::exact::{Exact, LONGEST, Moment, Packed, RAW, floor_raw};
use super::factors::Factors;

/// A moment in own time, tied to the game clock: on the game tick `tick`, it lies `past` ago.
///
/// For a moment still to come, `tick` is the raw game tick in which it falls, or
/// [`NEVER`](Self::NEVER) if no clock gets so far. It is due from that tick on: the frame may stand
/// on it exactly, by its carry, and polling compares only ticks.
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

    /// The moment that lies `left` of own time after `now`. Unless that is nothing, it is not due yet.
    pub(crate) fn after(now: Moment, left: Exact, rate: Exact) -> Self {
        Self::after_tick(now.tick, left + now.offset(rate), rate, (left > 0).into())
    }

    /// The moment that lies `length` of own time after this one.
    pub(crate) fn later_by(self, length: Exact, rate: Exact) -> Self {
        Self::after_tick(self.tick, length - self.past.get(), rate, 0)
    }

    fn after_tick(tick: i64, left: Exact, rate: Exact, least_wait: Exact) -> Self {
        let most = Exact::from(Self::NEVER - tick);
        let wait = match rate {
            _ if left <= 0 => 0,
            0 => most,
            RAW => floor_raw(left).into(),
            _ => left / rate,
        };
        let wait = wait.max(least_wait).min(most);
        Self { tick: tick + wait as i64, past: Packed::new(wait * rate - left) }
    }

    /// The own time since the moment. It is negative before the moment.
    #[inline]
    pub(crate) fn past_at(self, now: Moment, rate: Exact) -> Exact {
        let past = self.past.get() + Exact::from(now.tick - self.tick) * rate + now.offset(rate);
        if now.tick < self.tick { past.min(-1) } else { past }
    }

    /// How far ahead of `now` this moment or a later one may lie, and be due.
    #[inline]
    pub(crate) fn slack_at(self, now: Moment, rate: Exact) -> Exact {
        if now.tick < self.tick { 0 } else { (rate - 1 - now.offset(rate)).max(0) }
    }

    /// Whether the moment is not after its raw game tick.
    pub(crate) fn is_by_its_tick(self, rate: Exact) -> bool {
        self.past.get() > -rate.max(1)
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
        tick > 0 && past < rate && (self.is_by_its_tick(rate) || tick == Self::NEVER)
    }
}

/// A [`Mark`] that is idle, awaited, or no earlier than its tick, in 14 bytes.
///
/// Within reach, `past` is smaller than a rate. Out of reach, the whole raw ticks that are left go
/// into `tick`, which no clock gets to either way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed(2))]
pub(crate) struct ShortMark {
    pub(crate) tick: i64,
    past: [u8; 6],
}

impl ShortMark {
    pub(crate) fn new(mark: Mark) -> Self {
        let past = mark.past.get().max(-2 * LONGEST);
        let whole = if mark.tick == Mark::NEVER { floor_raw(-past) } else { 0 };
        let [past @ .., _, _] = ((past + Exact::from(whole) * RAW) as i64).to_le_bytes();
        Self { tick: mark.tick + whole as i64, past }
    }

    /// The own time from a moment that has come to the end of the raw tick of `now`.
    #[inline]
    pub(crate) fn due_past(self, now: Moment, rate: Exact) -> Exact {
        self.past() + Exact::from(now.tick - self.tick + 1) * Exact::from(rate as i64) - 1
    }

    /// The own time since a moment that has come, if that fits 64 bits.
    #[inline]
    pub(crate) fn narrow_past_at(self, now: Moment, rate: Exact) -> Option<u64> {
        let whole = u64::try_from(now.tick - self.tick).ok()?.checked_mul(rate as u64)?;
        whole.checked_add_signed((self.past() + now.offset(rate)) as i64)
    }

    #[inline]
    fn past(self) -> Exact {
        let [a, b, c, d, e, f] = self.past;
        (i64::from_le_bytes([0, 0, a, b, c, d, e, f]) >> 16).into()
    }

    pub(crate) fn get(self) -> Mark {
        let past = self.past();
        let tick =
            if self.tick == Mark::IDLE.tick { self.tick } else { self.tick.min(Mark::NEVER) };
        Mark { tick, past: Packed::new(past - Exact::from(self.tick - tick) * RAW) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gameplay::own_time::exact::WIDEST;
    use crate::number::Scale;

    #[test]
    fn a_mark_gives_back_its_length_and_is_not_due_before_its_tick() {
        for rate in [0, 1, 7, RAW / 3, RAW, RAW + 1, RAW << 16] {
            for left in [1, RAW - 1, RAW, 1000 * RAW + 1, LONGEST] {
                let mark = Mark::after(Moment::at(5), left, rate);
                assert_eq!(mark.past_at(Moment::at(5), rate), -left);
                assert!(ShortMark::new(mark).get() == mark);
                assert!(
                    mark.could_be_awaited(rate)
                        && mark.slack_at(Moment::at(mark.tick - 1), rate) == 0
                );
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
