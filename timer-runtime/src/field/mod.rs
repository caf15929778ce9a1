//! The small value types that the language's fields can have.

/// Declares structs of public fields, with every trait that a field type needs. A function in
/// parentheses reads the struct.
macro_rules! plain_data {
    ($($(#[$docs:meta])* $name:ident { $($(#[$field_docs:meta])* $field:ident: $ty:ty,)+ } $(($read:ident))?)+) => {$(
        $(#[$docs])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            $($(#[$field_docs])* pub $field: $ty,)+
        }

        impl $name {
            /// Makes one from its fields.
            #[inline]
            pub const fn new($($field: $ty),+) -> Self {
                Self { $($field),+ }
            }
        }

        save_fields!($name { $($field: $ty),+ } $(read by $read)?);
        own_prototype!($name);
    )+};
}

mod bit_set;
mod button;
mod geometry;
mod random;
mod reference;
mod small;
mod text;
mod vector;
mod vector_maths;

pub use bit_set::BitSet;
pub use button::Button;
pub use geometry::{
    FPBounds2, FPBounds3, FPMatrix2x2, FPMatrix3x3, FPMatrix4x4, Transform2D, Transform2DVertical,
    Transform3D,
};
pub use random::RNGSession;
pub use reference::{AssetRef, EntityRef, PlayerRef, PrototypeRef};
pub use small::{ColorRGBA, IntVector2, IntVector3, LayerMask};
pub use text::{QString, QStringUtf8, TextTooLong};
pub use vector::{FPQuaternion, FPVector2, FPVector3};
