//! The exact time scale.

use alloc::format;
use core::fmt;
use core::ops::{Add, AddAssign, Mul, MulAssign, Sub, SubAssign};
use core::str::FromStr;

use super::{Decimal, FP, Factor, ParseError, Rounding, shortest_decimal};

/// An exact time scale from 0 to 65,536: 1 is normal speed, 0.5 half speed, 0 a pause.
///
/// It counts in 1/368,640,000, which holds every [`FP`], every decimal of four places, and
/// thirds. Floats go to the nearest unit (an `f32` by its shortest decimal); ratios and text
/// round up. Negative numbers and NaN become 0. Like every field type, its `Default` is zero.
///
/// The product of two scales rounds up too, so two slows never make a pause.
///
/// ```
/// use timer_runtime::Scale;
///
/// let third: Scale = "1/3".parse()?;
/// assert_eq!(third + third + third, Scale::ONE);
/// assert_eq!(Scale::from(0.1), Scale::ratio(1, 10));
/// assert_eq!("30%".parse::<Scale>()?, Scale::from(0.3));
/// # Ok::<(), timer_runtime::ParseError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scale(u64);

impl Scale {
    /// Time stands still.
    pub const ZERO: Self = Self(0);
    /// Normal speed.
    pub const ONE: Self = Self(Self::UNIT);
    /// 65,536 times normal speed, at which everything larger saturates.
    pub const MAX: Self = Self(Self::UNIT << 16);

    pub(crate) const UNIT: u64 = 368_640_000;
    /// How many units make one step of an `FP`.
    pub(crate) const PER_RAW: u64 = Self::UNIT / FP::UNIT as u64;

    /// `numerator / denominator`, rounded up. Dividing by zero gives [`Scale::MAX`], and 0 / 0 is 0.
    ///
    /// ```
    /// # use timer_runtime::Scale;
    /// assert_eq!(Scale::ratio(3, 2), Scale::from(1.5));
    /// assert!(Scale::ratio(1, i64::MAX) > Scale::ZERO);
    /// assert_eq!(Scale::ratio(-1, 2), Scale::ZERO);
    /// ```
    pub const fn ratio(numerator: i64, denominator: i64) -> Self {
        if numerator == 0 || (numerator < 0) != (denominator < 0) {
            return Self::ZERO;
        }
        if denominator == 0 {
            return Self::MAX;
        }
        let units = numerator.unsigned_abs() as u128 * Self::UNIT as u128;
        Self::from_units(units.div_ceil(denominator.unsigned_abs() as u128))
    }

    /// The scale as an [`FP`], rounded down.
    ///
    /// ```
    /// # use timer_runtime::Scale;
    /// assert_eq!(Scale::from(0.1).to_fp().raw(), 6553); // a little under a tenth
    /// ```
    #[inline]
    pub const fn to_fp(self) -> FP {
        FP::from_raw((self.0 / Self::PER_RAW) as i64)
    }

    /// The nearest `f32`, for drawing and sound.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Scale};
    /// let mut frame = Frame::new(60);
    /// frame.set_game_time_scale(Scale::ratio(1, 4));
    /// let pitch = 440.0 * frame.game_time_scale().to_f32();
    /// assert_eq!(pitch, 110.0);
    /// ```
    pub fn to_f32(self) -> f32 {
        self.to_f64() as f32
    }

    /// The nearest `f64`, for drawing and sound.
    ///
    /// ```
    /// # use timer_runtime::Scale;
    /// let haste = Scale::ratio(4, 3);
    /// assert_eq!(format!("{:.0}% speed", haste.to_f64() * 100.0), "133% speed");
    /// ```
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::UNIT as f64
    }

    /// So many 368,640,000ths, up to the maximum.
    ///
    /// ```
    /// # use timer_runtime::Scale;
    /// let third = Scale::from_units(368_640_000 / 3);
    /// assert_eq!(third + third + third, Scale::ONE);
    /// assert_eq!(Scale::from_units(u128::MAX), Scale::MAX);
    /// ```
    #[inline]
    pub const fn from_units(units: u128) -> Self {
        if units > Self::MAX.0 as u128 { Self::MAX } else { Self(units as u64) }
    }

    /// The scale in 368,640,000ths.
    ///
    /// ```
    /// # use timer_runtime::Scale;
    /// let slow = Scale::ratio(1, 3);
    /// let sent: u64 = slow.units(); // unlike a float, this loses nothing
    /// assert_eq!(Scale::from_units(sent.into()), slow);
    /// ```
    #[inline]
    pub const fn units(self) -> u64 {
        self.0
    }

    /// Like `parse`, but gives `None` for a number that parsing would clamp to 0 or the maximum.
    pub(crate) fn parse_unclamped(text: &str) -> Result<Option<Self>, ParseError> {
        let (negative, units) = signed_units(text)?;
        Ok((!negative && units <= u128::from(Self::MAX.0)).then(|| Self::from_units(units)))
    }
}

fn signed_units(text: &str) -> Result<(bool, u128), ParseError> {
    let invalid = ParseError("expected a scale, such as 0.5 or 1/3");
    let Some((numerator, denominator)) = text.split_once('/') else {
        let (number, unit) = match text.strip_suffix('%') {
            Some(percentage) => (percentage.trim_end(), Scale::UNIT / 100),
            None => (text, Scale::UNIT),
        };
        let decimal = Decimal::parse(number).ok_or(invalid)?;
        return Ok((decimal.is_negative(), decimal.times(unit, Rounding::Up)));
    };
    let numerator: i64 = numerator.trim_end().parse().map_err(|_| invalid)?;
    let denominator: core::num::NonZeroU64 =
        denominator.trim_start().parse().map_err(|_| invalid)?;
    let units = u128::from(numerator.unsigned_abs()) * u128::from(Scale::UNIT);
    Ok((numerator < 0, units.div_ceil(denominator.get().into())))
}

/// Reads a decimal (`0.1`), a percentage (`30%`) or a ratio of whole numbers (`1/3`).
impl FromStr for Scale {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (negative, units) = signed_units(text)?;
        Ok(if negative { Self::ZERO } else { Self::from_units(units) })
    }
}

/// A decimal or a small ratio that reads back as the same scale, unless a precision is given.
impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.precision().is_some() {
            return fmt::Display::fmt(&self.to_f64(), f);
        }
        let is_exact_in = |parts: u64| (self.0 % Self::UNIT * parts).is_multiple_of(Self::UNIT);
        f.pad(&match (3..=90).find(|&parts| is_exact_in(parts)) {
            Some(parts) if !is_exact_in(1_000_000) => {
                format!("{}/{parts}", self.0 * parts / Self::UNIT)
            }
            _ => shortest_decimal(self.0, Self::UNIT, Rounding::Up),
        })
    }
}

debug_as_display!(Scale);

impl Factor for Scale {
    #[inline]
    fn fraction(self) -> (i128, i128) {
        (self.units().into(), Self::UNIT.into())
    }
}

impl From<FP> for Scale {
    fn from(number: FP) -> Self {
        Self::from_units(number.raw().max(0) as u128 * u128::from(Self::PER_RAW))
    }
}

impl From<f32> for Scale {
    fn from(float: f32) -> Self {
        Self::from_units(Decimal::float_times(float, Self::UNIT))
    }
}

impl From<f64> for Scale {
    fn from(float: f64) -> Self {
        Self::from_units(Decimal::float_times(float, Self::UNIT))
    }
}

from_integers!(Scale, |whole| Scale::from_units(u128::from(whole) * u128::from(Scale::UNIT)));

operator!(Scale, Add::add, AddAssign::add_assign, |a, b: Scale| {
    Scale::from_units((a.0 + b.0).into())
});
operator!(Scale, Sub::sub, SubAssign::sub_assign, |a, b: Scale| Scale(a.0.saturating_sub(b.0)));
// Rounded up like a ratio, so that two slow effects never make a pause.
operator!(Scale, Mul::mul, MulAssign::mul_assign, |a, b: Scale| {
    Scale::from_units((u128::from(a.0) * u128::from(b.0)).div_ceil(Scale::UNIT.into()))
});
