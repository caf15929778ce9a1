//! Any type that is `Save` as a column of a SpacetimeDB table.
//!
//! A value is encoded as for a save, and those bytes are walked by their schema into SpacetimeDB's
//! own type system, so that clients see named fields. Reading goes the other way and ends in
//! `Save::decode`, which refuses what no program could have written.

mod layout;
mod leaf;
mod names;
mod read;
mod row;
mod write;

use alloc::string::{String, ToString};
use core::cell::{OnceCell, RefCell};

use layout::Layout;
pub use row::describe_row;
pub use spacetimedb_lib::sats;
use spacetimedb_lib::sats::de::{self, DeserializeSeed, Deserializer};
use spacetimedb_lib::sats::ser::{self, Serialize, Serializer};
use spacetimedb_lib::sats::{AlgebraicType, typespace::TypespaceBuilder};

use crate::codec::{Decoder, Encoder};
use crate::save::Save;
use crate::view::View;

/// The body of `SpacetimeType::make_type`.
pub fn make_type<T: Save>(typespace: &mut impl TypespaceBuilder) -> AlgebraicType {
    let layout = Layout::of::<T>();
    row::recorded::<T>().unwrap_or_else(|| layout.make_type(layout.root(), typespace))
}

/// The body of `Serialize::serialize`.
pub fn serialize<T: Save, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    let (layout, out) = (Layout::of::<T>(), Encoder::default().with_fixed_layout(true));
    let bytes = out.whole(|out| value.encode(out)).map_err(ser::Error::custom)?;
    write::Writer(layout, View::new(&layout.schema, &bytes)).serialize(to)
}

/// The body of `Deserialize::deserialize`.
pub fn deserialize<'de, T: Save, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    deserialize_any(from)?.map_err(de::Error::custom)
}

/// Reads whatever has the shape of a `T`, and gives the reason if it is not a valid one.
pub fn deserialize_any<'de, T: Save, D: Deserializer<'de>>(
    from: D,
) -> Result<Result<T, String>, D::Error> {
    let (layout, out, invalid) = (Layout::of::<T>(), RefCell::default(), OnceCell::new());
    read::Reader { layout, ty: layout.root(), out: &out, invalid: &invalid }.deserialize(from)?;
    let bytes = out.into_inner().into_bytes();
    let decode = || Decoder::new(&bytes).with_fixed_layout(true).whole(T::decode);
    Ok(invalid.into_inner().map_or_else(|| decode().map_err(|error| error.to_string()), Err))
}

/// SpacetimeDB's three traits, for a type that is `Save`.
#[doc(hidden)]
#[macro_export]
macro_rules! __spacetimedb_by_save {
    ([$($generics:tt)*] $target:ty) => {
        const _: () = {
            use $crate::__private::spacetimedb as __column;

            #[automatically_derived]
            impl<$($generics)*> __column::sats::SpacetimeType for $target {
                fn make_type<__S: __column::sats::typespace::TypespaceBuilder>(
                    __typespace: &mut __S,
                ) -> __column::sats::AlgebraicType {
                    __column::make_type::<Self>(__typespace)
                }
            }

            #[automatically_derived]
            impl<$($generics)*> __column::sats::ser::Serialize for $target {
                fn serialize<__S: __column::sats::ser::Serializer>(
                    &self,
                    __to: __S,
                ) -> ::core::result::Result<__S::Ok, __S::Error> {
                    __column::serialize(self, __to)
                }
            }

            #[automatically_derived]
            impl<'de, $($generics)*> __column::sats::de::Deserialize<'de> for $target {
                fn deserialize<__D: __column::sats::de::Deserializer<'de>>(
                    __from: __D,
                ) -> ::core::result::Result<Self, __D::Error> {
                    __column::deserialize(__from)
                }
            }
        };
    };
}
