//! Lengths, directions and angles of [`FPVector2`] and [`FPVector3`].
//!
//! The work is done on raw parts in 128 bits, so that only a final result is rounded or saturates.

use core::array;

use super::{FPVector2, FPVector3};
use crate::number::{FP, isqrt, nearest};

/// A vector's raw parts. Each is at most 64 bits long, like the difference of two `FP`s.
#[derive(Clone, Copy)]
struct Wide<const N: usize>([i128; N]);

impl<const N: usize> Wide<N> {
    #[inline]
    fn zip(self, other: Self, each: impl Fn(i128, i128) -> i128) -> Self {
        Self(array::from_fn(|axis| each(self.0[axis], other.0[axis])))
    }

    #[inline]
    fn minus(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }

    /// With 32 bits of fraction.
    #[inline]
    fn dot(self, other: Self) -> i128 {
        self.zip(other, i128::saturating_mul).0.into_iter().fold(0, i128::saturating_add)
    }

    #[inline]
    fn length_squared(self) -> u128 {
        let squares = self.0.map(|part| u128::from(part.unsigned_abs() as u64).pow(2));
        squares.into_iter().fold(0, u128::saturating_add)
    }

    #[inline]
    fn length(self) -> FP {
        FP::saturating(isqrt(self.length_squared()).into())
    }

    #[inline]
    fn is_within(self, length: FP) -> bool {
        self.length_squared() <= length.max(FP::ZERO).wide().pow(2) as u128
    }

    /// The same direction, with a longest part of 62 bits. Parts may be up to 127 bits long here.
    fn rescaled(self) -> Self {
        let zeros = self.0.iter().fold(0, |bits, part| bits | part.unsigned_abs()).leading_zeros();
        let scaled = |part: i128| (part.unsigned_abs().unbounded_shl(zeros) >> 66) as i128;
        Self(self.0.map(|part| scaled(part) * part.signum()))
    }

    /// The same direction at a raw length of up to 64 bits, rounded toward zero. Zero stays zero.
    fn with_length(self, length: i128) -> Self {
        // Rescaling gives a short vector's length as many bits as a long one's.
        let direction = self.rescaled();
        let Some(below) = direction.length_squared().checked_sub(1) else { return self };
        // The root is rounded up, so that the result is never too long.
        let present = i128::from(isqrt(below)) + 1;
        Self(direction.0.map(|part| part * length / present))
    }

    fn move_towards(self, target: Self, distance: FP) -> Self {
        let gap = target.minus(self);
        if gap.is_within(distance) {
            return target;
        }
        // Halving a double step rounds to the nearest, so that even the shortest step moves.
        self.zip(gap.with_length(distance.wide() * 2), |part, step| {
            part + (step + step.signum()) / 2
        })
    }

    #[inline]
    fn reflect(self, normal: Self) -> Self {
        let depth = self.dot(normal);
        self.zip(normal, |part, normal| part - depth.saturating_mul(normal) / (1 << 31))
    }
}

/// `a × b − c × d`, rounded toward zero once.
#[inline]
fn determinant(a: FP, b: FP, c: FP, d: FP) -> FP {
    FP::saturating((a.wide() * b.wide() - c.wide() * d.wide()) / FP::ONE.wide())
}

/// The methods that both vectors have. `$rest` is what their examples add to an x and a y.
macro_rules! shared_calls {
    ($vector:ident { $($axis:ident),+ }, $parts:literal, $rest:literal) => {
        impl $vector {
            /// 1 in every part.
            pub const ONE: Self = Self { $($axis: FP::ONE),+ };
            /// The direction of the x axis: right.
            pub const X: Self = Self { x: FP::ONE, ..Self::ZERO };
            /// The direction of the y axis: up.
            pub const Y: Self = Self { y: FP::ONE, ..Self::ZERO };
            /// The opposite of [`X`](Self::X).
            pub const NEG_X: Self = Self { x: FP::from_int(-1), ..Self::ZERO };
            /// The opposite of [`Y`](Self::Y).
            pub const NEG_Y: Self = Self { y: FP::from_int(-1), ..Self::ZERO };

            /// The exact length, rounded down. It saturates only if the length itself does not fit.
            ///
            #[doc = example!($vector, $rest)]
            /// assert_eq!(vector(3, 4).length(), fp!(5));
            /// assert_eq!(vector(30_000_000, 40_000_000).length(), fp!(50_000_000));
            /// ```
            #[inline]
            #[must_use]
            pub fn length(self) -> FP {
                self.wide().length()
            }

            /// The exact distance between two points, rounded down. Saturates.
            ///
            #[doc = example!($vector, $rest)]
            /// assert_eq!(vector(1, 1).distance(vector(2, 2)), fp!(1.41421356));
            /// ```
            #[inline]
            #[must_use]
            pub fn distance(self, other: Self) -> FP {
                self.wide().minus(other.wide()).length()
            }

            /// The same direction at length 1, with each part rounded toward zero. Only the zero
            /// vector gives zero.
            ///
            #[doc = example!($vector, $rest)]
            /// let direction = vector(3, -4).normalize_or_zero();
            /// assert_eq!((direction.x, direction.y), (fp!(0.6), fp!(-0.8)));
            /// assert_eq!(vector(0, 0).normalize_or_zero(), vector(0, 0));
            /// ```
            #[must_use]
            pub fn normalize_or_zero(self) -> Self {
                Self::saturating(self.wide().with_length(FP::ONE.wide()))
            }

            /// [`FP::lerp`] on each part. `t` is not clamped.
            ///
            #[doc = example!($vector, $rest)]
            /// assert_eq!(vector(0, 8).lerp(vector(4, 0), fp!(0.25)), vector(1, 6));
            /// ```
            #[inline]
            #[must_use]
            pub fn lerp(self, end: Self, t: FP) -> Self {
                Self { $($axis: self.$axis.lerp(end.$axis, t)),+ }
            }

            /// This point moved by `distance` toward `target`, with each part rounded to the nearest
            /// step. It stops exactly on the target. A negative distance moves away, unless the
            /// point is on the target.
            ///
            /// Besides that rounding, it can be off by one part in 10^15 of the distance.
            ///
            #[doc = example!($vector, $rest)]
            /// assert_eq!(vector(0, 0).move_towards(vector(6, 8), fp!(5)), vector(3, 4));
            /// assert_eq!(vector(3, 4).move_towards(vector(6, 8), fp!(7)), vector(6, 8));
            /// ```
            #[must_use]
            pub fn move_towards(self, target: Self, distance: FP) -> Self {
                Self::saturating(self.wide().move_towards(target.wide(), distance))
            }

            /// This vector, shortened to `max` if it is longer. The parts are rounded toward zero, so
            /// the result is never longer than `max`. A negative `max` counts as 0.
            ///
            /// Besides that rounding, it can be off by one part in 10^15 of the length.
            ///
            #[doc = example!($vector, $rest)]
            /// assert_eq!(vector(6, 8).clamp_length_max(fp!(5)), vector(3, 4));
            /// assert_eq!(vector(1, 2).clamp_length_max(fp!(5)), vector(1, 2));
            /// ```
            #[must_use]
            pub fn clamp_length_max(self, max: FP) -> Self {
                if self.wide().is_within(max) {
                    return self;
                }
                Self::saturating(self.wide().with_length(max.max(FP::ZERO).wide()))
            }

            /// This vector after it bounces off a surface, within a step. `normal` is perpendicular
            /// to the surface, and must have length 1.
            ///
            #[doc = example!($vector, $rest)]
            /// assert_eq!(vector(2, -3).reflect(vector(0, 1)), vector(2, 3));
            /// ```
            #[inline]
            #[must_use]
            pub fn reflect(self, normal: Self) -> Self {
                Self::saturating(self.wide().reflect(normal.wide()))
            }

            #[inline]
            fn wide(self) -> Wide<$parts> {
                Wide([$(self.$axis.wide()),+])
            }

            #[inline]
            fn saturating(Wide([$($axis),+]): Wide<$parts>) -> Self {
                Self { $($axis: FP::saturating($axis)),+ }
            }
        }
    };
}

/// Opens an example in which `vector(x, y)` makes a vector of either kind.
macro_rules! example {
    ($vector:ident, $rest:literal) => {
        concat!(
            "```\n# use timer_runtime::*;\nlet vector = |x: i32, y: i32| ",
            stringify!($vector),
            "::new(x.into(), y.into()",
            $rest,
            ");"
        )
    };
}

shared_calls!(FPVector2 { x, y }, 2, "");
shared_calls!(FPVector3 { x, y, z }, 3, ", FP::ZERO");

impl FPVector2 {
    /// The cross product in the plane, `x × other.y − y × other.x`, rounded toward zero. It is
    /// positive if `other` lies counter-clockwise of this vector. Saturates.
    ///
    /// ```
    /// # use timer_runtime::{FP, FPVector2};
    /// assert_eq!(FPVector2::X.perp_dot(FPVector2::Y), FP::ONE);
    /// ```
    #[inline]
    #[must_use]
    pub fn perp_dot(self, other: Self) -> FP {
        determinant(self.x, other.y, self.y, other.x)
    }

    /// The direction that lies `radians` counter-clockwise of the x axis: its cosine and sine.
    ///
    /// ```
    /// # use timer_runtime::{FP, FPVector2};
    /// assert_eq!(FPVector2::from_angle(FP::FRAC_PI_2), FPVector2::Y);
    /// ```
    #[inline]
    #[must_use]
    pub fn from_angle(radians: FP) -> Self {
        let (y, x) = radians.sin_cos();
        Self { x, y }
    }

    /// The angle from the x axis, from −π to π. It is `y.atan2(x)`, so the zero vector gives 0.
    ///
    /// ```
    /// # use timer_runtime::{FP, FPVector2};
    /// assert_eq!(FPVector2::NEG_Y.to_angle(), -FP::FRAC_PI_2);
    /// ```
    #[inline]
    #[must_use]
    pub fn to_angle(self) -> FP {
        self.y.atan2(self.x)
    }

    /// This vector turned counter-clockwise, with each part rounded to the nearest step. Saturates.
    ///
    /// Besides that rounding, it can be off by one part in 10^15 of the length. Rounding adds up if
    /// a vector is rotated on every frame, so keep the angle and call
    /// [`from_angle`](Self::from_angle).
    ///
    /// ```
    /// # use timer_runtime::{FP, FPVector2};
    /// assert_eq!(FPVector2::X.rotate_by(FP::FRAC_PI_2), FPVector2::Y);
    /// // The constant is 0.3 steps past a right angle, which shows on a longer vector.
    /// assert_eq!((FPVector2::X * 100).rotate_by(FP::FRAC_PI_2).x.raw(), -29);
    /// ```
    #[must_use]
    pub fn rotate_by(self, radians: FP) -> Self {
        let (sin, cos) = radians.sin_cos_q62();
        let (Wide([x, y]), sin, cos) = (self.wide(), i128::from(sin), i128::from(cos));
        Self { x: nearest(x * cos - y * sin, 62), y: nearest(x * sin + y * cos, 62) }
    }

    /// The angle from −π to π that turns this direction into `other`'s, within 0.501 steps.
    /// Counter-clockwise is positive. It is 0 if either vector is zero.
    ///
    /// ```
    /// # use timer_runtime::{FP, FPVector2};
    /// assert_eq!(FPVector2::Y.angle_to(FPVector2::X * 5), -FP::FRAC_PI_2);
    /// assert_eq!(FPVector2::Y.angle_to(FPVector2::NEG_Y), FP::PI);
    /// ```
    #[must_use]
    pub fn angle_to(self, other: Self) -> FP {
        let cross = self.x.wide() * other.y.wide() - self.y.wide() * other.x.wide();
        let turn = Self::saturating(Wide([self.wide().dot(other.wide()), cross]).rescaled());
        // The sign comes from before the rescaling, which can round a small cross product to zero.
        let angle = turn.y.abs().atan2(turn.x);
        if cross < 0 { -angle } else { angle }
    }
}

impl FPVector3 {
    /// The direction of the z axis.
    pub const Z: Self = Self { z: FP::ONE, ..Self::ZERO };
    /// The opposite of [`Z`](Self::Z).
    pub const NEG_Z: Self = Self { z: FP::from_int(-1), ..Self::ZERO };

    /// The cross product, with each part rounded toward zero. Saturates.
    ///
    /// ```
    /// # use timer_runtime::FPVector3;
    /// assert_eq!(FPVector3::X.cross(FPVector3::Y), FPVector3::Z);
    /// ```
    #[inline]
    #[must_use]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: determinant(self.y, other.z, self.z, other.y),
            y: determinant(self.z, other.x, self.x, other.z),
            z: determinant(self.x, other.y, self.y, other.x),
        }
    }
}
