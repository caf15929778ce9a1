//! What serde's traits do not say about a serializer or a deserializer.
//!
//! We write the same form everywhere, so we must know the few places where it does not work. The
//! only clue is a type's name. If a crate renames its type, the usual form is used.

use alloc::string::ToString;
use core::any::type_name;

use serde_core::de;

fn is_named<T>(suffix: &str) -> bool {
    type_name::<T>().split('<').next().is_some_and(|path| path.ends_with(suffix))
}

/// Whether the serializer writes a map's key in JSON or TOML, which must be text.
pub(super) fn writes_key<S>() -> bool {
    is_named::<S>("KeySerializer")
}

/// Whether the serializer adds entries to an outer map, for `flatten` or `tag`.
pub(super) fn writes_entries<S>() -> bool {
    is_named::<S>("::FlatMapSerializer") || is_named::<S>("::TaggedSerializer")
}

/// Whether the deserializer offers all entries of an outer map, for `flatten`.
pub(super) fn reads_entries<D>() -> bool {
    is_named::<D>("::FlatMapDeserializer")
}

// A format is known by its error type, which serde's adapters pass on.

pub(super) fn is_message_pack<E>() -> bool {
    type_name::<E>().starts_with("rmp_serde::")
}

pub(super) fn is_toml<E>() -> bool {
    ["toml::", "toml_edit::"].iter().any(|path| type_name::<E>().starts_with(path))
}

pub(super) fn is_ron<E>() -> bool {
    type_name::<E>().starts_with("ron::")
}

/// The name of a newtype struct for which `ron` gives a value's source text.
pub(super) const RON_SOURCE: &str = "$ron::private::RawValue";

/// Whether the format knows [`RON_SOURCE`]. It came in `ron` 0.9, which also reworded this error.
pub(super) fn gives_ron_source<E: de::Error>() -> bool {
    is_ron::<E>() && E::missing_field("a").to_string().contains("field named")
}

/// The only key of the map that stands for a number under `serde_json/arbitrary_precision`.
pub(super) const JSON_NUMBER: &str = "$serde_json::private::Number";
