//! The stored and printed forms of `Charges`.

use core::fmt;

use super::Charges;
use crate::codec::{DecodeError, Decoder, Sink};
use crate::gameplay::own_time::{
    Mark, StoredTime, from_stored_length, rescaled, rescaled_raw, stored_length,
};
use crate::number::FP;
use crate::save::Save;
use crate::schema::{SchemaBuilder, Type, TypeId};
use crate::timer::Rebase;

pub(super) type Stored = (StoredTime, u32, u32, FP);

impl Charges {
    #[inline]
    pub(super) fn to_stored(self) -> Stored {
        let next = StoredTime::new(self.factors, self.next);
        (next, self.count, self.max, stored_length(self.recharge))
    }

    pub(super) fn from_stored((time, count, max, recharge): Stored) -> Option<Self> {
        let (next, recharge) = (time.awaited()?, from_stored_length(recharge)?);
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
    pub(super) fn moved(self, rebase: &Rebase) -> Self {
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

impl Save for Charges {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            let fields = [
                schema.field::<StoredTime>("next_charge"),
                schema.field::<u32>("count"),
                schema.field::<u32>("max"),
                schema.field::<FP>("recharge"),
            ];
            Type::record("gameplay::Charges", fields)
        })
    }

    #[inline]
    fn encode<S: Sink>(&self, out: &mut S) {
        self.to_stored().encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Self::read(input)
    }

    walk_as_timer!(Charges);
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
