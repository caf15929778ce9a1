//! The part of the stored form that all values with own time share.

use super::exact::{Exact, Packed, RAW, WIDEST};
use super::factors::Factors;
use super::mark::Mark;
use crate::codec::{DecodeError, Decoder, Sink};
use crate::number::{FP, Scale};
use crate::save::Save;
use crate::schema::{Scalar, SchemaBuilder, Type, TypeId};
use crate::timer::Ticks;

/// Added to the fraction of a value that a load made on its own frame, and must not move. It is
/// never in a save.
const PINNED: u32 = 1 << 31;

/// Added to the fraction of a paused value. The fields of a stored row can never change.
const PAUSED: u32 = 1 << 30;
/// Added to the fraction for a [flag](StoredTime::is_flagged).
const FLAGGED: u32 = 1 << 29;

/// The factors and a mark. A value that waits for nothing stores [`Mark::ZERO`].
#[derive(Clone, Copy)]
pub(crate) struct StoredTime {
    pub(crate) factors: Factors,
    pub(crate) mark: Mark,
    /// Whether it was read with [`PINNED`].
    pub(crate) is_pinned: bool,
    /// One more bit, for what its owner has no column for.
    pub(crate) is_flagged: bool,
}

impl StoredTime {
    pub(crate) fn new(factors: Factors, mark: Mark) -> Self {
        let mark = if mark == Mark::IDLE { Mark::ZERO } else { mark };
        Self { factors, mark, is_pinned: false, is_flagged: false }
    }

    /// The mark of a value that waits for a moment to come or for nothing, if it is such a mark.
    pub(crate) fn awaited(self) -> Option<Mark> {
        match self.mark {
            Mark::ZERO => Some(Mark::IDLE),
            mark => mark.could_be_awaited(self.factors.rate()).then_some(mark),
        }
    }
}

impl Save for StoredTime {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            let fields = [
                schema.field_or::<Scale>("speed", Scale::ONE),
                schema.field_or::<Scale>("time_scale", Scale::ONE),
                schema.field::<FP>("game_tick"),
                schema.field::<FP>("ticks_past"),
                schema.field::<u32>("fraction"),
            ];
            Type::record("gameplay::OwnTime", fields)
        })
    }

    #[inline]
    fn encode<S: Sink>(&self, out: &mut S) {
        let (past, fraction) = split_exact(self.mark.past.get());
        let fraction = if S::PINS { fraction | PINNED } else { fraction };
        let fraction = if self.factors.is_paused() { fraction | PAUSED } else { fraction };
        let fraction = if self.is_flagged { fraction | FLAGGED } else { fraction };
        let tick = FP::from_raw(self.mark.tick);
        (self.factors.speed(), self.factors.time_scale(), tick, past, fraction).encode(out);
    }

    #[inline]
    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (speed, time_scale, tick, past, fraction) = <(_, _, FP, _, u32)>::decode(input)?;
        let is_pinned = fraction >= PINNED && input.accepts_pinned;
        let fraction = if is_pinned { fraction - PINNED } else { fraction };
        let past = join_exact(past, fraction & !(PAUSED | FLAGGED))
            .filter(|_| (-Mark::NEVER..=Mark::NEVER).contains(&tick.raw()))
            .ok_or_else(|| DecodeError::invalid("own time"))?;
        let mark = Mark { tick: tick.raw(), past: Packed::new(past) };
        let factors = Factors::new(speed, time_scale).paused_if(fraction & PAUSED != 0);
        Ok(Self { factors, mark, is_pinned, is_flagged: fraction & FLAGGED != 0 })
    }
}

/// A length as ticks, rounded down, and the exact units that remain.
#[inline]
pub(crate) fn split_exact(length: Exact) -> (FP, u32) {
    let (raw, rest) = match i64::try_from(length) {
        Ok(length) => (length.div_euclid(RAW as i64), length.rem_euclid(RAW as i64) as u32),
        Err(_) => (length.div_euclid(RAW) as i64, length.rem_euclid(RAW) as u32),
    };
    (FP::from_raw(raw), rest)
}

/// The reverse of [`split_exact`], if that gives such parts.
#[inline]
pub(crate) fn join_exact(ticks: FP, fraction: u32) -> Option<Exact> {
    let length = Exact::from(ticks.raw()) * RAW + Exact::from(fraction);
    (Exact::from(fraction) < RAW && length.abs() <= WIDEST).then_some(length)
}

/// A length in raw ticks, which is stored as an `FP`.
#[derive(Clone, Copy)]
pub(crate) struct Length(pub(crate) u64);

impl From<u64> for Length {
    #[inline]
    fn from(raw: u64) -> Self {
        Self(raw)
    }
}

impl From<Length> for u64 {
    #[inline]
    fn from(length: Length) -> Self {
        length.0
    }
}

save_leaf!(
    Length as Type::Scalar(Scalar::FP),
    |length, out| out.signed(length.0 as i64),
    |input| {
        let raw = Some(input.signed()? as u64).filter(|raw| *raw <= Ticks::MAX_RAW);
        raw.map(Self).ok_or_else(|| DecodeError::invalid("length of time"))
    }
);
