//! The fixed-point number.

use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use core::str::FromStr;

use super::{Decimal, ParseError, Rounding, shortest_decimal};

/// A fixed-point number with 16 bits of fraction (Q48.16), the same on every machine.
///
/// The gap between two neighbouring values, 1/65536, is called a step.
///
/// Decimals, `*` and `/` round toward zero. Arithmetic saturates, division by zero too
/// (0 / 0 is 0); the `checked_` methods report it instead.
///
/// Most decimals are not exact: `fp!(0.1)` is a little under 0.1. Use [`Scale`](crate::Scale) for time scales
/// and [`Span`](crate::Span) for lengths of time.
///
/// It holds about ±140 trillion. Its maths gives the same bits in every later release. Outside its
/// domain, a function gives a stated value and does not panic.
///
/// ```
/// use timer_runtime::{FP, fp};
///
/// let speed = fp!(1.5) * 3 + FP::ONE;
/// assert_eq!(speed.to_string(), "5.5");
/// assert_eq!(fp!(1.1).raw(), 72089);
/// assert_eq!(FP::ONE / FP::ZERO, FP::MAX);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FP(i64);

/// An [`FP`] from a decimal literal, worked out at compile time and rounded toward zero.
///
/// ```
/// use timer_runtime::{FP, fp};
///
/// const GRAVITY: FP = fp!(-9.5);
/// assert_eq!(GRAVITY.raw(), -622_592);
/// ```
#[macro_export]
macro_rules! fp {
    ($number:literal) => {
        const { $crate::FP::__literal(::core::stringify!($number)) }
    };
}

impl FP {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 1.
    pub const ONE: Self = Self(Self::UNIT);
    /// The smallest step, 1/65536.
    pub const EPSILON: Self = Self(1);
    /// The lowest value, −2^47.
    pub const MIN: Self = Self(i64::MIN);
    /// The highest value, just under 2^47.
    pub const MAX: Self = Self(i64::MAX);

    pub(crate) const UNIT: i64 = 1 << 16;

    /// The number that is `raw` 65536ths.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(FP::from_raw(98_304), fp!(1.5));
    /// ```
    #[inline]
    pub const fn from_raw(raw: i64) -> Self {
        Self(raw)
    }

    /// The number in 65536ths.
    ///
    /// ```
    /// # use timer_runtime::fp;
    /// assert_eq!(fp!(0.1).raw(), 6553); // 6553.6, rounded toward zero
    /// ```
    #[inline]
    pub const fn raw(self) -> i64 {
        self.0
    }

    /// A whole number. Saturates.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(FP::from_int(3), fp!(3));
    /// assert_eq!(FP::from_int(1 << 47), FP::MAX);
    /// ```
    #[inline]
    pub const fn from_int(whole: i64) -> Self {
        Self(whole.saturating_mul(Self::UNIT))
    }

    /// The whole part, rounded toward zero.
    ///
    /// ```
    /// # use timer_runtime::fp;
    /// assert_eq!((fp!(2.9).to_int(), fp!(-2.9).to_int()), (2, -2));
    /// ```
    #[inline]
    pub const fn to_int(self) -> i64 {
        self.0 / Self::UNIT
    }

    /// The nearest whole number at or below this one.
    ///
    /// ```
    /// # use timer_runtime::fp;
    /// assert_eq!((fp!(2.9).floor(), fp!(-2.1).floor()), (fp!(2), fp!(-3)));
    /// ```
    #[inline]
    #[must_use]
    pub const fn floor(self) -> Self {
        Self(self.0 & !(Self::UNIT - 1))
    }

    /// The nearest whole number at or above this one. Saturates.
    ///
    /// ```
    /// # use timer_runtime::fp;
    /// assert_eq!((fp!(2.1).ceil(), fp!(-2.9).ceil()), (fp!(3), fp!(-2)));
    /// ```
    #[inline]
    #[must_use]
    pub const fn ceil(self) -> Self {
        self.floor_of_sum(Self::UNIT - 1)
    }

    /// The nearest whole number; halves go away from zero. Saturates.
    ///
    /// ```
    /// # use timer_runtime::fp;
    /// assert_eq!((fp!(2.5).round(), fp!(-2.5).round()), (fp!(3), fp!(-3)));
    /// ```
    #[inline]
    #[must_use]
    pub const fn round(self) -> Self {
        self.floor_of_sum(Self::UNIT / 2 - (self.0 < 0) as i64)
    }

    const fn floor_of_sum(self, raw: i64) -> Self {
        match self.0.checked_add(raw) {
            Some(sum) => Self(sum).floor(),
            None => Self::MAX,
        }
    }

    /// The absolute value. Saturates.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!((fp!(-2).abs(), FP::MIN.abs()), (fp!(2), FP::MAX));
    /// ```
    #[inline]
    #[must_use]
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// The nearest number from `min` to `max`. If the two are reversed, it is `min`.
    ///
    /// ```
    /// # use timer_runtime::fp;
    /// assert_eq!([fp!(0), fp!(5)].map(|min| fp!(9).clamp(min, fp!(3))), [fp!(3), fp!(5)]);
    /// ```
    #[inline]
    #[must_use]
    pub fn clamp(self, min: Self, max: Self) -> Self {
        self.min(max).max(min)
    }

    /// −1, 0 or 1. Unlike a float's, the sign of zero is 0.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!([fp!(-0.1), fp!(0), fp!(7)].map(FP::signum), [fp!(-1), fp!(0), fp!(1)]);
    /// ```
    #[inline]
    #[must_use]
    pub const fn signum(self) -> Self {
        Self::from_int(self.0.signum())
    }

    /// The exact remainder of a division, which is never negative. A `divisor` of 0 gives 0.
    ///
    /// ```
    /// # use timer_runtime::fp;
    /// assert_eq!(fp!(-30).rem_euclid(fp!(360)), fp!(330));
    /// assert_eq!(fp!(5).rem_euclid(fp!(0)), fp!(0));
    /// ```
    #[inline]
    #[must_use]
    pub fn rem_euclid(self, divisor: Self) -> Self {
        Self(self.0.checked_rem_euclid(divisor.0).unwrap_or(0))
    }

    /// The nearest `f32`, for drawing. Keep it out of simulation state.
    ///
    /// ```
    /// # use timer_runtime::fp;
    /// assert_eq!(fp!(1.5).to_f32(), 1.5);
    /// assert_eq!(fp!(1000.00002).to_f32(), 1000.0); // an `f32` has too few bits
    /// ```
    #[inline]
    pub fn to_f32(self) -> f32 {
        self.0 as f32 / Self::UNIT as f32
    }

    /// The nearest `f64`, for drawing. Keep it out of simulation state.
    ///
    /// ```
    /// # use timer_runtime::fp;
    /// let far_star = fp!(20_000_000.5);
    /// assert_eq!(far_star.to_f64(), 20_000_000.5); // an `f32` would lose the half
    /// ```
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::UNIT as f64
    }

    /// The sum, or `None` if it does not fit.
    ///
    /// ```
    /// # use timer_runtime::FP;
    /// assert_eq!(FP::MAX.checked_add(FP::EPSILON), None);
    /// ```
    #[inline]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }

    /// The difference, or `None` if it does not fit. A negative result fits.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// let (gold, price) = (fp!(10), fp!(25));
    /// assert_eq!(gold.checked_sub(price), Some(fp!(-15)));
    /// assert_eq!(FP::MIN.checked_sub(price), None);
    /// ```
    #[inline]
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.0.checked_sub(other.0).map(Self)
    }

    /// The product, or `None` if it does not fit.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(FP::EPSILON.checked_mul(fp!(0.5)), Some(FP::ZERO));
    /// assert_eq!(FP::MAX.checked_mul(fp!(2)), None);
    /// ```
    #[inline]
    pub fn checked_mul(self, other: Self) -> Option<Self> {
        i64::try_from(self.wide() * other.wide() / Self::ONE.wide()).ok().map(Self)
    }

    /// The quotient, or `None` if it does not fit or `other` is zero.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(fp!(2).checked_div(fp!(3)), Some(fp!(0.66666)));
    /// assert_eq!(fp!(2).checked_div(FP::ZERO), None);
    /// ```
    #[inline]
    pub fn checked_div(self, other: Self) -> Option<Self> {
        let quotient = (self.wide() * Self::ONE.wide()).checked_div(other.wide())?;
        i64::try_from(quotient).ok().map(Self)
    }

    /// The negation, or `None` for [`FP::MIN`].
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// let knockback = fp!(2.5);
    /// assert_eq!(knockback.checked_neg(), Some(fp!(-2.5)));
    /// assert_eq!(FP::MIN.checked_neg(), None);
    /// ```
    #[inline]
    pub fn checked_neg(self) -> Option<Self> {
        self.0.checked_neg().map(Self)
    }

    #[doc(hidden)]
    pub const fn __literal(text: &str) -> Self {
        match Self::parse(text) {
            Ok(number) => number,
            Err(error) => panic!("{}", error.0),
        }
    }

    const fn parse(text: &str) -> Result<Self, ParseError> {
        let Some(decimal) = Decimal::parse(text) else {
            return Err(ParseError("expected a decimal number, such as 1.5"));
        };
        let magnitude = decimal.times(Self::UNIT as u64, Rounding::Down);
        let negative = decimal.is_negative();
        if magnitude > i64::MAX as u128 + negative as u128 {
            return Err(ParseError("the number is outside the range of FP, about ±140 trillion"));
        }
        Ok(Self(if negative { (magnitude as i64).wrapping_neg() } else { magnitude as i64 }))
    }

    #[inline]
    pub(crate) const fn wide(self) -> i128 {
        self.0 as i128
    }

    /// The number with this raw value, or the end of the range that it passes.
    #[inline]
    pub(crate) fn saturating(raw: i128) -> Self {
        Self(raw.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    /// `self × times / over`, toward zero, saturating.
    #[inline]
    fn scaled(self, times: i128, over: i128) -> Self {
        let product = self.wide().saturating_mul(times);
        Self::saturating(product.checked_div(over).unwrap_or(product.signum() * i128::MAX))
    }
}

impl FromStr for FP {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text)
    }
}

/// The shortest decimal that reads back as the same number, unless a precision is given.
impl fmt::Display for FP {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.precision().is_some() {
            return fmt::Display::fmt(&self.to_f64(), f);
        }
        let digits = shortest_decimal(self.0.unsigned_abs(), Self::UNIT as u64, Rounding::Down);
        f.pad_integral(self.0 >= 0, "", &digits)
    }
}

debug_as_display!(FP);

impl Neg for FP {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Sum for FP {
    fn sum<I: Iterator<Item = Self>>(numbers: I) -> Self {
        numbers.fold(Self::ZERO, Add::add)
    }
}

operator!(FP, Add::add, AddAssign::add_assign, |a, b: FP| FP(a.0.saturating_add(b.0)));
operator!(FP, Sub::sub, SubAssign::sub_assign, |a, b: FP| FP(a.0.saturating_sub(b.0)));

/// What an [`FP`] or a vector can be multiplied and divided by: an `FP`, a [`Scale`](crate::Scale) or an integer.
///
/// ```
/// # use timer_runtime::{Scale, fp};
/// assert_eq!(fp!(30) / 10, fp!(3));
/// assert_eq!(fp!(30) * Scale::from(0.1), fp!(3));
/// assert_eq!((fp!(30) * fp!(0.1)).to_string(), "2.99973"); // `fp!(0.1)` is not exact
/// ```
// With one generic impl of `Mul`, Rust can infer the type of `number * 2` before that of the `2`.
pub trait Factor: Copy {
    /// The numerator and denominator.
    #[doc(hidden)]
    fn fraction(self) -> (i128, i128);
}

impl Factor for FP {
    #[inline]
    fn fraction(self) -> (i128, i128) {
        (self.wide(), Self::ONE.wide())
    }
}

operator!(FP, Mul::mul<F: Factor>, MulAssign::mul_assign, |a, b: F| {
    let (times, over) = b.fraction();
    a.scaled(times, over)
});
operator!(FP, Div::div<F: Factor>, DivAssign::div_assign, |a, b: F| {
    let (over, times) = b.fraction();
    a.scaled(times, over)
});

macro_rules! integer_operators {
    ($($integer:ty)*) => {$(
        impl Factor for $integer {
            #[inline]
            fn fraction(self) -> (i128, i128) {
                (self as i128, 1)
            }
        }

        impl Mul<FP> for $integer {
            type Output = FP;

            #[inline]
            fn mul(self, number: FP) -> FP {
                number * self
            }
        }

        /// Saturates.
        impl From<$integer> for FP {
            #[inline]
            fn from(whole: $integer) -> Self {
                Self::ONE * whole
            }
        }
    )*};
}
integer_operators!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);
