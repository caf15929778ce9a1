//! Sines, cosines and angles of an [`FP`].

use super::FP;
use super::series::{INVERSE_ODDS, fraction, inverse_factorials, multiply, nearest, polynomial};

/// π / 2 in Q62.
const HALF_PI: i64 = 0x6487_ED51_10B4_611A;
/// 2^112 / 2π. Its 110 bits reduce even the largest angle accurately.
const TURNS_PER_RADIAN: u128 = 0x28BE_60DB_9391_054A_7F09_D5F4_7D4D;
/// π / 180 × 2^68.
const RADIANS_PER_DEGREE: i128 = 0x477D_1A89_4A74_E457;
/// 180 / π × 2^58.
const DEGREES_PER_RADIAN: i128 = 0xE52E_E0D3_1E0F_BDC3;

const SINE: [i64; 9] = inverse_factorials(1, 2);
const COSINE: [i64; 9] = inverse_factorials(0, 2);

impl FP {
    /// π, to the nearest step.
    pub const PI: Self = Self::from_raw(205_887);
    /// A full turn, to the nearest step. That is one step more than `PI * 2`.
    pub const TAU: Self = Self::from_raw(411_775);
    /// A right angle, to the nearest step.
    pub const FRAC_PI_2: Self = Self::from_raw(102_944);

    /// The sine of an angle in radians, within 0.501 steps for any angle.
    ///
    /// `sin(0)` is exact. Negating the argument of `sin`, `tan`, `asin` or `atan` negates the
    /// result exactly.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(fp!(30).to_radians().sin(), fp!(0.5));
    /// assert_eq!(fp!(-2).sin(), -fp!(2).sin());
    /// ```
    #[inline]
    #[must_use]
    pub fn sin(self) -> Self {
        self.sin_cos().0
    }

    /// The cosine of an angle in radians, within 0.501 steps for any angle.
    ///
    /// `cos(0)` is exact, and `cos(-x)` is exactly `cos(x)`.
    ///
    /// ```
    /// # use timer_runtime::FP;
    /// assert_eq!((FP::ZERO.cos(), FP::PI.cos()), (FP::ONE, -FP::ONE));
    /// ```
    #[inline]
    #[must_use]
    pub fn cos(self) -> Self {
        self.sin_cos().1
    }

    /// The [`sin`](Self::sin) and the [`cos`](Self::cos), in the time of one.
    ///
    /// ```
    /// # use timer_runtime::FP;
    /// assert_eq!(FP::FRAC_PI_2.sin_cos(), (FP::ONE, FP::ZERO));
    /// ```
    #[inline]
    #[must_use]
    pub fn sin_cos(self) -> (Self, Self) {
        let (sin, cos) = self.sin_cos_q62();
        (nearest(sin.into(), 46), nearest(cos.into(), 46))
    }

    /// The tangent of an angle in radians. Saturates.
    ///
    /// It is within a step up to a result of a million, and within (result / 10^6)² steps above
    /// that.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(fp!(45).to_radians().tan(), FP::ONE);
    /// // The constant is a little past a right angle.
    /// assert_eq!(FP::FRAC_PI_2.tan().to_int(), -224_494);
    /// ```
    #[must_use]
    pub fn tan(self) -> Self {
        let (sin, cos) = self.sin_cos_q62();
        let doubled = (i128::from(sin) << 17).checked_div(cos.into());
        doubled.map_or(Self::MAX * sin.signum(), |doubled| nearest(doubled, 1))
    }

    /// The angle from −π/2 to π/2 that has this sine, within 0.501 steps. A number beyond ±1 counts
    /// as ±1.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(fp!(0.5).asin(), fp!(30).to_radians());
    /// assert_eq!(fp!(1.5).asin(), FP::FRAC_PI_2);
    /// ```
    #[must_use]
    pub fn asin(self) -> Self {
        let (sin, cos) = unit_triangle_legs(self);
        sin.atan2(cos)
    }

    /// The angle from 0 to π that has this cosine, within 0.501 steps. A number beyond ±1 counts
    /// as ±1.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!((FP::ONE.acos(), fp!(-7).acos()), (FP::ZERO, FP::PI));
    /// ```
    #[must_use]
    pub fn acos(self) -> Self {
        let (cos, sin) = unit_triangle_legs(self);
        sin.atan2(cos)
    }

    /// The angle from −π/2 to π/2 that has this tangent, within 0.501 steps.
    ///
    /// ```
    /// # use timer_runtime::FP;
    /// assert_eq!(FP::MAX.atan(), FP::FRAC_PI_2);
    /// ```
    #[inline]
    #[must_use]
    pub fn atan(self) -> Self {
        self.atan2(Self::ONE)
    }

    /// The angle from −π to π of the point (`x`, `self`), within 0.501 steps. That of (0, 0) is 0.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// let (x, y) = (fp!(-3), fp!(0));
    /// assert_eq!(y.atan2(x), FP::PI);
    /// assert_eq!(FP::ZERO.atan2(FP::ZERO), FP::ZERO);
    /// ```
    #[inline]
    #[must_use]
    pub fn atan2(self, x: Self) -> Self {
        let (rise, run) = (self.raw().unsigned_abs(), x.raw().unsigned_abs());
        if rise | run == 0 {
            return Self::ZERO;
        }
        let angle = atan(rise.min(run), rise.max(run));
        // From here on it is in Q61, which holds π.
        let angle = if rise > run { HALF_PI - angle } else { angle } >> 1;
        let angle = if x.raw() < 0 { HALF_PI - angle } else { angle };
        nearest(if self.raw() < 0 { -angle } else { angle }.into(), 45)
    }

    /// Degrees as radians, within a step.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(fp!(180).to_radians(), FP::PI);
    /// ```
    #[inline]
    #[must_use]
    pub fn to_radians(self) -> Self {
        nearest(self.wide() * RADIANS_PER_DEGREE, 68)
    }

    /// Radians as degrees, within a step. Saturates.
    ///
    /// One step in radians is 57 in degrees, so `round` the result to get whole degrees back.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(FP::PI.to_degrees().to_string(), "179.99964");
    /// assert_eq!(FP::PI.to_degrees().round(), fp!(180));
    /// ```
    #[inline]
    #[must_use]
    pub fn to_degrees(self) -> Self {
        nearest(self.wide() * DEGREES_PER_RADIAN, 58)
    }

    /// The sine and cosine in Q62.
    #[inline]
    pub(crate) fn sin_cos_q62(self) -> (i64, i64) {
        // Working on the magnitude makes the symmetries exact. Whole turns overflow and are dropped.
        let magnitude = u128::from(self.raw().unsigned_abs());
        let turn = (magnitude.wrapping_mul(TURNS_PER_RADIAN) >> 64) as u64;
        // The angle is the nearest number of quarter turns, plus a rest of at most π/4.
        let quarters = turn.wrapping_add(1 << 61) >> 62;
        let rest = multiply((turn << 2) as i64 >> 2, HALF_PI);

        let square = -multiply(rest, rest);
        let sin = multiply(rest, polynomial(&SINE, square));
        let cos = polynomial(&COSINE, square);
        let (sin, cos) = if quarters & 1 == 1 { (cos, -sin) } else { (sin, cos) };
        let (sin, cos) = if quarters & 2 == 2 { (-sin, -cos) } else { (sin, cos) };
        (if self.raw() < 0 { -sin } else { sin }, cos)
    }
}

/// The angle in Q62 of a slope from 0 to 1.
#[inline]
fn atan(rise: u64, run: u64) -> i64 {
    // With `run` scaled to 63 bits, the sum below fits.
    let scaled = |number: u64| (number << run.leading_zeros()) >> 1;
    let (rise, run) = (scaled(rise), scaled(run));
    // The series needs a small slope, so one above 53/128, about tan(π/8), is measured from π/4.
    let is_steep = rise > (run >> 7) * 53;
    let (rise, run) = if is_steep { (run - rise, run + rise) } else { (rise, run) };
    let slope = fraction(rise, run);
    let angle = multiply(slope, polynomial(&INVERSE_ODDS, -multiply(slope, slope)));
    if is_steep { HALF_PI / 2 - angle } else { angle }
}

/// Both legs of a right triangle whose hypotenuse is 1, given one. They are 2^15 times too long,
/// which gives the root more bits and leaves the angles as they are.
fn unit_triangle_legs(leg: FP) -> (FP, FP) {
    let leg = leg.clamp(-FP::ONE, FP::ONE).raw() << 15;
    (FP::from_raw(leg), FP::from_raw(((1 << 62) - leg * leg).isqrt()))
}
