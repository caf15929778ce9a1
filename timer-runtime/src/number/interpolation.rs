//! Moving an [`FP`] from one value to another.

use super::FP;

impl FP {
    /// The number that lies the fraction `t` of the way to `end`. `t` is not clamped.
    ///
    /// It is exact at 0 and 1, and otherwise rounded toward `self`. Only the result saturates.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(fp!(10).lerp(fp!(20), fp!(0.25)), fp!(12.5));
    /// assert_eq!(fp!(10).lerp(fp!(20), fp!(2)), fp!(30));
    /// assert_eq!(FP::MIN.lerp(FP::MAX, FP::ONE), FP::MAX);
    /// ```
    #[inline]
    #[must_use]
    pub fn lerp(self, end: Self, t: Self) -> Self {
        Self::saturating(self.wide() + (end.wide() - self.wide()) * t.wide() / Self::ONE.wide())
    }

    /// The fraction of the way from `self` to `end` at which `value` lies, rounded toward zero. It
    /// is not clamped, and is 0 if the two ends are equal.
    ///
    /// ```
    /// # use timer_runtime::{FP, fp};
    /// assert_eq!(FP::inverse_lerp(fp!(10), fp!(20), fp!(12.5)), fp!(0.25));
    /// assert_eq!(FP::inverse_lerp(fp!(10), fp!(10), fp!(12.5)), FP::ZERO);
    /// ```
    #[inline]
    #[must_use]
    pub fn inverse_lerp(self, end: Self, value: Self) -> Self {
        let part = (value.wide() - self.wide()) * Self::ONE.wide();
        Self::saturating(part.checked_div(end.wide() - self.wide()).unwrap_or(0))
    }

    /// This number moved by `distance` toward `target`, and never past it. A negative distance
    /// moves away, unless the number is on the target.
    ///
    /// ```
    /// # use timer_runtime::fp;
    /// assert_eq!(fp!(5).move_towards(fp!(1), fp!(3)), fp!(2));
    /// assert_eq!(fp!(2).move_towards(fp!(1), fp!(3)), fp!(1));
    /// ```
    #[inline]
    #[must_use]
    pub fn move_towards(self, target: Self, distance: Self) -> Self {
        let gap = target.wide() - self.wide();
        Self::saturating(self.wide() + gap.signum() * distance.wide().min(gap.abs()))
    }
}
