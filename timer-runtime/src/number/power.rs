//! Roots, powers and logarithms of an [`FP`].

use super::fixed::FP;
use super::root::isqrt;
use super::series::{INVERSE_ODDS, fraction, inverse_factorials, multiply, nearest, polynomial};

/// ln 2 × 2^96.
const LN_2: i128 = 0xB172_17F7_D1CF_79AB_C9E3_B398;
const EXPONENTIAL: [i64; 15] = inverse_factorials(0, 1);

impl FP {
    /// The square root, rounded down. A negative number gives 0.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(fp!(6.25).sqrt(), fp!(2.5));
    /// assert_eq!(fp!(2).sqrt(), fp!(1.41421356));
    /// assert_eq!(fp!(-4).sqrt(), FP::ZERO);
    /// ```
    #[inline]
    #[must_use]
    pub fn sqrt(self) -> Self {
        Self::from_raw(isqrt((self.raw().max(0) as u128) << 16) as i64)
    }

    /// e to this power, within a step or one part in 10^15. `exp(0)` is exact. It saturates from
    /// 32.58 up.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(FP::ONE.exp(), fp!(2.71828));
    /// assert_eq!((fp!(-12).exp(), fp!(33).exp()), (FP::ZERO, FP::MAX));
    /// ```
    #[must_use]
    pub fn exp(self) -> Self {
        // Beyond these limits the result is 0 or saturates anyway.
        let power = self.clamp(Self::from_int(-13), Self::from_int(33)).wide() << 80;
        // e^power = 2^doublings × e^rest, where the rest is within ln 2 / 2 of zero.
        let doublings = (power + LN_2 / 2).div_euclid(LN_2);
        let rest = ((power - doublings * LN_2) >> 34) as i64;
        nearest(i128::from(polynomial(&EXPONENTIAL, rest)) << 3, (49 - doublings) as u32)
    }

    /// The natural logarithm, within 0.501 steps. Zero and negative numbers give [`FP::MIN`].
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(fp!(10).ln().to_string(), "2.30259");
    /// assert_eq!((FP::ONE.ln(), FP::ZERO.ln()), (FP::ZERO, FP::MIN));
    /// ```
    #[must_use]
    pub fn ln(self) -> Self {
        let Some(bits) = self.raw().checked_ilog2() else { return Self::MIN };
        // self = m × 2^(bits − 16), and ln m = 2 atanh((m − 1) / (m + 1)).
        let (m, one) = (self.raw() as u64, 1 << bits);
        let ratio = fraction(m - one, m + one);
        let atanh = multiply(ratio, polynomial(&INVERSE_ODDS, multiply(ratio, ratio)));
        nearest((i128::from(bits) - 16) * LN_2 + (i128::from(atanh) << 35), 80)
    }

    /// This number to a whole power. It is rounded toward zero once, not after each product, and
    /// is within a step plus one part in 10^12. Saturates.
    ///
    /// Any number to the power 0 is 1, and 0 to a negative power is [`FP::MAX`].
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(fp!(-1.5).powi(3), fp!(-3.375));
    /// assert_eq!(fp!(4).powi(-2), fp!(0.0625));
    /// assert_eq!(fp!(10).powi(15), FP::MAX);
    /// ```
    #[must_use]
    pub fn powi(self, power: i32) -> Self {
        if self == Self::ZERO && power != 0 {
            return if power > 0 { Self::ZERO } else { Self::MAX };
        }
        let mut result = Float::new(1, 0);
        if power != 0 {
            let base = Float::new(self.raw().unsigned_abs().into(), -16);
            for bit in (0..=power.unsigned_abs().ilog2()).rev() {
                result = result.times(result);
                if power.unsigned_abs() >> bit & 1 == 1 {
                    result = result.times(base);
                }
            }
        }
        let raw = if power < 0 { result.reciprocal() } else { result }.to_raw();
        Self::saturating(if self < Self::ZERO && power % 2 != 0 { -raw } else { raw })
    }
}

/// A positive number `mantissa × 2^exponent`, which keeps 64 bits however large or small it gets.
#[derive(Clone, Copy)]
struct Float {
    /// Exactly 64 bits long.
    mantissa: u128,
    exponent: i64,
}

impl Float {
    /// Rounds down.
    fn new(mantissa: u128, exponent: i64) -> Self {
        let zeros = mantissa.leading_zeros();
        Self { mantissa: (mantissa << zeros) >> 64, exponent: exponent + 64 - i64::from(zeros) }
    }

    fn times(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }

    fn reciprocal(self) -> Self {
        Self::new((1 << 127) / self.mantissa, -127 - self.exponent)
    }

    /// The number in 65536ths, rounded down. One that is too large for an `FP` is cut to 64 bits.
    fn to_raw(self) -> i128 {
        (self.mantissa >> (-16 - self.exponent).clamp(0, 64)) as i128
    }
}
