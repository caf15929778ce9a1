//! The stored and printed forms of `Charges`.

use core::fmt;

use super::Charges;
use crate::gameplay::own_time::*;
use crate::number::FP;
use crate::timer::{Frame, Rebase};

own_time_methods!(Charges, "charges", {
    next_charge: StoredTime,
    count: u32,
    max: u32,
    recharge: Length,
});

impl OwnTime for Charges {
    type Stored = (StoredTime, u32, u32, Length);

    #[inline]
    fn factors(&self) -> Factors {
        self.factors
    }

    fn change_rate(&mut self, frame: &Frame, factors: Factors) {
        let level = self.level(now(frame));
        self.factors = factors;
        self.set_level(now(frame), level);
    }

    #[inline]
    fn to_stored(self) -> Self::Stored {
        let next = StoredTime::new(self.factors, self.next);
        (next, self.count, self.max, Length(self.recharge))
    }

    fn from_stored((time, count, max, Length(recharge)): Self::Stored) -> Option<Self> {
        let next = time.awaited()?;
        let mut charges = Self { count, max, recharge, factors: time.factors, ..Self::default() };
        let room = charges.level_after(count) - charges.time_of(count);
        let is_valid = match next {
            Mark::IDLE => count == charges.count_in(charges.capacity()),
            _ => room > 0 && -next.past.get() <= room,
        };
        is_valid.then(|| {
            charges.set_next(next);
            charges
        })
    }

    /// Only the part-made charge is rescaled: rounding the whole bucket could lose a charge.
    fn moved(self, rebase: &Rebase) -> Self {
        let (saved, now) = rebase.game_ticks();
        let count = self.available_at(saved);
        let mut moved = Self { recharge: rescaled_raw(self.recharge, rebase), ..self };
        let level = match self.level_after(count) - self.level(saved) {
            0 => moved.capacity(),
            left => (moved.level_after(count) - rescaled(left, rebase)).max(moved.time_of(count)),
        };
        moved.set_level(now, level);
        moved
    }
}

impl fmt::Debug for Charges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Charges({} of {} x {}", self.count, self.max, self.recharge())?;
        if let Some(tick) = self.next.awaited_tick(self.factors) {
            write!(f, ", next at {}", FP::from_raw(tick))?;
        }
        write!(f, "{})", self.factors)
    }
}
