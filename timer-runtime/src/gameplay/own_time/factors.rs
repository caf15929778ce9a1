//! The two factors of a value's own time.

use core::fmt;

use super::exact::Exact;
use crate::number::Scale;

/// A value's speed and time scale, in six bytes each. The top bit says whether it is paused.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Factors([[u8; 6]; 2]);

impl Factors {
    pub(crate) const ONE: Self = Self::new(Scale::ONE, Scale::ONE);

    #[inline]
    pub(crate) const fn new(speed: Scale, time_scale: Scale) -> Self {
        const fn pack(scale: Scale) -> [u8; 6] {
            let [low @ .., _, _] = scale.units().to_le_bytes();
            low
        }
        Self([pack(speed), pack(time_scale)])
    }

    const PAUSED: u8 = 0x80;

    #[inline]
    pub(crate) const fn is_paused(self) -> bool {
        self.0[1][5] & Self::PAUSED != 0
    }

    #[inline]
    pub(crate) const fn paused_if(mut self, is_paused: bool) -> Self {
        self.0[1][5] = self.0[1][5] & !Self::PAUSED | if is_paused { Self::PAUSED } else { 0 };
        self
    }

    #[inline]
    fn unpack([a, b, c, d, e, f]: [u8; 6]) -> Scale {
        Scale::from_units(u64::from_le_bytes([a, b, c, d, e, f & !Self::PAUSED, 0, 0]).into())
    }

    #[inline]
    pub(crate) fn speed(self) -> Scale {
        Self::unpack(self.0[0])
    }

    #[inline]
    pub(crate) fn time_scale(self) -> Scale {
        Self::unpack(self.0[1])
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
