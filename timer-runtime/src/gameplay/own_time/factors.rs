//! The two factors of a value's own time.

use core::fmt;

use super::exact::Exact;
use crate::number::Scale;

/// A value's speed and time scale, in 48 bits each. The top bit says whether it is paused.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed(2))]
pub(crate) struct Factors {
    low: u64,
    high: u32,
}

impl Factors {
    pub(crate) const ONE: Self = Self::new(Scale::ONE, Scale::ONE);
    const PAUSED: u32 = 1 << 31;

    #[inline]
    pub(crate) const fn new(speed: Scale, time_scale: Scale) -> Self {
        Self {
            low: speed.units() | time_scale.units() << 48,
            high: (time_scale.units() >> 16) as u32,
        }
    }

    #[inline]
    pub(crate) const fn is_paused(self) -> bool {
        self.high & Self::PAUSED != 0
    }

    #[inline]
    pub(crate) const fn paused_if(self, is_paused: bool) -> Self {
        Self { high: self.high & !Self::PAUSED | if is_paused { Self::PAUSED } else { 0 }, ..self }
    }

    #[inline]
    pub(crate) fn speed(self) -> Scale {
        Scale::from_units((self.low % (1 << 48)).into())
    }

    #[inline]
    pub(crate) fn time_scale(self) -> Scale {
        Scale::from_units((u64::from(self.high & !Self::PAUSED) << 16 | self.low >> 48).into())
    }

    /// The own time that each raw game tick is worth.
    #[inline]
    pub(crate) fn rate(self) -> Exact {
        let product = match (self.speed(), self.time_scale()) {
            _ if self.is_paused() => Scale::ZERO,
            (factor, Scale::ONE) | (Scale::ONE, factor) => factor,
            (speed, time_scale) => speed * time_scale,
        };
        product.units().into()
    }
}

/// The factors that are not 1, each after a comma. It ends a value's `Debug` text.
impl fmt::Display for Factors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_paused() { ", paused" } else { "" })?;
        [("speed", self.speed()), ("time scale", self.time_scale())]
            .into_iter()
            .filter(|(_, factor)| *factor != Scale::ONE)
            .try_for_each(|(name, factor)| write!(f, ", {name} {factor}"))
    }
}
