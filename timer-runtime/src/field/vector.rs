//! Fixed-point vectors.

use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::codec::{DecodeError, Decoder};
use crate::number::{FP, Factor};

macro_rules! vector {
    ($(#[$docs:meta])* $vector:ident { $($axis:ident),+ }) => {
        plain_data! {
            $(#[$docs])*
            $vector { $(#[doc = concat!("The ", stringify!($axis), " part.")] $axis: FP,)+ }
            (read)
        }

        impl $vector {
            /// All zero. This is the default.
            pub const ZERO: Self = Self { $($axis: FP::ZERO),+ };

            /// The dot product. Each part's product is rounded toward zero. Saturates.
            ///
            /// ```
            /// # use timer_runtime::{FPVector2, fp};
            /// assert_eq!(FPVector2::new(fp!(2), fp!(-3)).dot(FPVector2::Y), fp!(-3));
            /// ```
            #[inline]
            pub fn dot(self, other: Self) -> FP {
                FP::ZERO $(+ self.$axis * other.$axis)+
            }

            /// The square of the length. It is 0 if every part is under 1/256, and saturates from a
            /// length of about 11.9 million.
            ///
            /// ```
            /// # use timer_runtime::{FP, FPVector2, fp};
            /// assert_eq!((FPVector2::X * 3).length_squared(), fp!(9));
            /// assert_eq!((FPVector2::X * 12_000_000).length_squared(), FP::MAX);
            /// ```
            #[inline]
            pub fn length_squared(self) -> FP {
                self.dot(self)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
                let [$($axis),+] = input.signed_array()?;
                Ok(Self { $($axis: FP::from_raw($axis)),+ })
            }

            #[inline]
            fn map(self, each: impl Fn(FP) -> FP) -> Self {
                Self { $($axis: each(self.$axis)),+ }
            }
        }

        impl Neg for $vector {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                self.map(FP::neg)
            }
        }

        operator!($vector, Add::add, AddAssign::add_assign, |a, b: $vector| {
            $vector { $($axis: a.$axis + b.$axis),+ }
        });
        operator!($vector, Sub::sub, SubAssign::sub_assign, |a, b: $vector| {
            $vector { $($axis: a.$axis - b.$axis),+ }
        });
        operator!($vector, Mul::mul<F: Factor>, MulAssign::mul_assign, |a, b: F| {
            a.map(|part| part * b)
        });
        operator!($vector, Div::div<F: Factor>, DivAssign::div_assign, |a, b: F| {
            a.map(|part| part / b)
        });
    };
}

vector! {
    /// A point or direction in the plane.
    ///
    /// ```
    /// use timer_runtime::{FPVector2, fp};
    ///
    /// let step = FPVector2::new(fp!(1.5), fp!(2)) * 2;
    /// assert_eq!(step.length_squared(), fp!(25));
    /// ```
    FPVector2 { x, y }
}

vector! {
    /// A point or direction in space.
    ///
    /// ```
    /// # use timer_runtime::{FPVector3, fp};
    /// let offset = FPVector3::new(fp!(2), fp!(3), fp!(6));
    /// assert_eq!((offset.length(), (offset / 4).y), (fp!(7), fp!(0.75)));
    /// ```
    FPVector3 { x, y, z }
}

vector! {
    /// A rotation in space, as plain data. Its default is all zero, not the identity.
    ///
    /// ```
    /// # use timer_runtime::{FPQuaternion, fp};
    /// assert_eq!(FPQuaternion::default().w, fp!(0));
    /// assert_eq!(FPQuaternion::IDENTITY.w, fp!(1));
    /// ```
    FPQuaternion { x, y, z, w }
}

impl FPQuaternion {
    /// No rotation.
    pub const IDENTITY: Self = Self { w: FP::ONE, ..Self::ZERO };
}
