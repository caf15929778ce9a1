//! The stored and printed forms of `Charges`.

use core::fmt;

use super::bucket::{Charges, Recharge};
use crate::gameplay::own_time::*;
use crate::number::FP;
use crate::timer::{Frame, Rebase};

own_time_methods!(Charges, "charges", {
    next_charge: StoredTime,
    count: u32,
    max: u32,
    recharge: Length,
});

pause_methods!(Charges);

impl OwnTime for Charges {
    type Stored = (StoredTime, u32, u32, Length);
    /// Whether all come back at once.
    const HAS_FLAG: bool = true;

    #[inline]
    fn factors(&self) -> Factors {
        self.factors
    }

    fn change_rate(&mut self, frame: &Frame, factors: Factors) {
        self.change(frame, |charges, level| {
            charges.factors = factors;
            level
        });
    }

    #[inline]
    fn to_stored(self) -> Self::Stored {
        let next = StoredTime::new(self.factors, self.next.get());
        let next = StoredTime { is_flagged: self.recharge.is_for_all(), ..next };
        (next, self.count, self.max, Length(self.recharge.raw()))
    }

    fn from_stored((time, count, max, Length(raw)): Self::Stored) -> Option<Self> {
        let (next, recharge) = (time.awaited()?, Recharge::new(raw, time.is_flagged));
        let mut charges = Self { count, max, recharge, factors: time.factors, ..Self::default() };
        let room = charges.level_after(count) - charges.time_of(count);
        let is_valid = match next {
            Mark::IDLE if count > max => raw > 0 && charges.time_of(count) <= LONGEST,
            Mark::IDLE => count == charges.count_in(charges.capacity()),
            _ => room > 0 && (next.tick < Mark::NEVER || -next.past.get() <= room),
        };
        is_valid.then(|| {
            charges.set_next(next);
            charges
        })
    }

    /// Only the part-made charge is rescaled: rounding the whole bucket could lose a charge.
    fn moved(self, rebase: &Rebase) -> Self {
        let (saved, now) = rebase.moments();
        let count = self.available_at(saved);
        let recharge = self.recharge.with_raw(rescaled_raw(self.recharge.raw(), rebase));
        let mut moved = Self { recharge, ..self };
        let level = match self.level_after(count) - self.level(saved) {
            ..=0 => moved.capacity().max(moved.time_of(count)),
            left => {
                (moved.level_after(count) - rebase.exact_length(left)).max(moved.time_of(count))
            }
        };
        moved.set_level(now, level);
        moved
    }
}

impl fmt::Debug for Charges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Charges({} x {}, ", self.max, self.recharge())?;
        f.write_str(if self.recharge.is_for_all() { "all at once, " } else { "" })?;
        // With no frame it cannot know the present count, so it says until when this one holds.
        match self.next.get().awaited_tick(self.factors) {
            Some(tick) => write!(f, "{} until {}", self.count, FP::from_raw(tick))?,
            None => write!(f, "{} available", self.count)?,
        }
        write!(f, "{})", self.factors)
    }
}
