//! Quantum's boxes, matrices and transforms, as plain data with no maths of their own.

use super::{FPQuaternion, FPVector2, FPVector3};
use crate::number::FP;

plain_data! {
    /// An axis-aligned rectangle.
    ///
    /// ```
    /// # use timer_runtime::{FPBounds2, FPVector2, fp};
    /// let room = FPBounds2::new(FPVector2::ZERO, FPVector2::new(fp!(4), fp!(3)));
    /// assert_eq!((room.center - room.extents).x, fp!(-4));
    /// ```
    FPBounds2 {
        /// Its centre.
        center: FPVector2,
        /// Half its size.
        extents: FPVector2,
    }

    /// An axis-aligned box.
    ///
    /// ```
    /// # use timer_runtime::{FPBounds3, FPVector3, fp};
    /// let cube = FPBounds3::new(FPVector3::Y, FPVector3::ONE);
    /// assert_eq!((cube.center + cube.extents).y, fp!(2));
    /// ```
    FPBounds3 {
        /// Its centre.
        center: FPVector3,
        /// Half its size.
        extents: FPVector3,
    }

    /// A matrix of 2 by 2. The default is all zero.
    ///
    /// ```
    /// # use timer_runtime::{FPMatrix2x2, fp};
    /// let shear = FPMatrix2x2::new([[fp!(1), fp!(0.5)], [fp!(0), fp!(1)]]);
    /// assert_eq!(shear.rows[0][1], fp!(0.5));
    /// ```
    FPMatrix2x2 {
        /// Its numbers, row by row.
        rows: [[FP; 2]; 2],
    }

    /// A matrix of 3 by 3. The default is all zero.
    ///
    /// ```
    /// # use timer_runtime::{FP, FPMatrix3x3};
    /// assert_eq!(FPMatrix3x3::default().rows, [[FP::ZERO; 3]; 3]);
    /// ```
    FPMatrix3x3 {
        /// Its numbers, row by row.
        rows: [[FP; 3]; 3],
    }

    /// A matrix of 4 by 4. The default is all zero.
    ///
    /// ```
    /// # use timer_runtime::{FP, FPMatrix4x4};
    /// assert_eq!(FPMatrix4x4::default().rows, [[FP::ZERO; 4]; 4]);
    /// ```
    FPMatrix4x4 {
        /// Its numbers, row by row.
        rows: [[FP; 4]; 4],
    }

    /// A position and a rotation in the plane.
    ///
    /// ```
    /// # use timer_runtime::{FP, FPVector2, Transform2D};
    /// let mut ship = Transform2D::new(FPVector2::ZERO, FP::FRAC_PI_2);
    /// ship.position += FPVector2::from_angle(ship.rotation);
    /// assert_eq!(ship.position, FPVector2::Y);
    /// ```
    Transform2D {
        /// Its position.
        position: FPVector2,
        /// Its angle, in radians.
        rotation: FP,
    }

    /// The vertical extent of an object in the plane.
    ///
    /// ```
    /// # use timer_runtime::{Transform2DVertical, fp};
    /// let wall = Transform2DVertical::new(fp!(1), fp!(2.5));
    /// assert_eq!(wall.position + wall.height, fp!(3.5));
    /// ```
    Transform2DVertical {
        /// The height of its base.
        position: FP,
        /// How tall it is.
        height: FP,
    }

    /// A position and a rotation in space.
    ///
    /// ```
    /// # use timer_runtime::{FPQuaternion, FPVector3, Transform3D};
    /// // The default rotation is all zero, so give the identity yourself.
    /// let origin = Transform3D::new(FPVector3::ZERO, FPQuaternion::IDENTITY);
    /// assert_ne!(origin, Transform3D::default());
    /// ```
    Transform3D {
        /// Its position.
        position: FPVector3,
        /// Its rotation.
        rotation: FPQuaternion,
    }
}
