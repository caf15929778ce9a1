//! Chooses the form for a Rust value. The rest works on its bytes, and so is compiled only once
//! for each format.

use serde_core::{Deserializer, Serializer, de, ser};

use super::read::{self, Rules};
use super::{compact, write};
use crate::codec::{Decoder, Encoder};
use crate::interop::cache::cached;
use crate::save::Save;
use crate::schema::TypeTable;
use crate::view::View;

/// `Serialize::serialize` for the type called `name`.
pub fn serialize<T: Save, S: Serializer>(
    value: &T,
    to: S,
    name: &str,
    is_prototype: bool,
) -> Result<S::Ok, S::Error> {
    let out = Encoder::default().with_fixed_layout(!to.is_human_readable());
    let bytes = out.whole(|out| value.encode(out)).map_err(ser::Error::custom)?;
    match to.is_human_readable() {
        true => {
            let table = cached::<T, _>(TypeTable::of::<T>);
            write::root(View::new(&table, &bytes), is_prototype, to)
        }
        false => compact::write(name, &bytes, to),
    }
}

/// `Deserialize::deserialize` for state, which may leave out only its optional fields.
pub fn deserialize<'de, T: Save, D: Deserializer<'de>>(from: D, name: &str) -> Result<T, D::Error> {
    deserialize_with(from, name, TypeTable::of::<T>)
}

/// `Deserialize::deserialize`, with `rules` for the fields of `T`. A compact format needs none.
pub fn deserialize_with<'de, T: Save, D: Deserializer<'de>, R: Rules>(
    from: D,
    name: &str,
    rules: fn() -> R,
) -> Result<T, D::Error> {
    let (bytes, is_compact) = match from.is_human_readable() {
        true => read::root(from, name, &*cached::<T, R>(rules))?,
        false => (compact::read(from)?, true),
    };
    Decoder::new(&bytes).with_fixed_layout(is_compact).whole(T::decode).map_err(de::Error::custom)
}
