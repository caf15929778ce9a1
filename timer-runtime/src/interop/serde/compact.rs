//! The form for formats that are not readable: the value's bytes, and a mark of its type.
//!
//! An untagged enum tries each variant in turn, and bare bytes may fit the wrong one. The mark is a
//! hash of the type's name, with `()` or `[]` for each bit. A format that describes itself keeps
//! these, and one that does not, such as postcard, writes nothing for either.

use alloc::vec::Vec;
use core::fmt;

use serde_core::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_core::ser::SerializeTuple;
use serde_core::{Deserializer, Serialize, Serializer};

use crate::codec::{Checksum, Sink};

/// With the bytes, this fills MessagePack's shortest kind of list.
const MARK_BITS: usize = 14;

fn mark(name: &str) -> impl Iterator<Item = bool> {
    let mut hash = Checksum::default();
    hash.text(name);
    (0..MARK_BITS).map(move |bit| hash.finish() >> bit & 1 == 1)
}

pub(super) fn write<S: Serializer>(name: &str, bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    struct Bytes<'a>(&'a [u8]);

    impl Serialize for Bytes<'_> {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            to.serialize_bytes(self.0)
        }
    }

    let mut tuple = to.serialize_tuple(1 + MARK_BITS)?;
    tuple.serialize_element(&Bytes(bytes))?;
    for is_set in mark(name) {
        if is_set { tuple.serialize_element(&[(); 0]) } else { tuple.serialize_element(&()) }?;
    }
    tuple.end()
}

/// Reads the mark that follows the bytes, and says whether it is this type's.
pub(super) fn has_mark<'de, A: SeqAccess<'de>>(name: &str, mut rest: A) -> Result<bool, A::Error> {
    for is_set in mark(name) {
        if rest.next_element::<Option<IgnoredAny>>()?.map(|bit| bit.is_some()) != Some(is_set) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The bytes of a value whose type is known. The mark is passed over, so a type may be renamed.
pub(super) fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
    from.deserialize_byte_buf(Compact { is_outermost: true })
}

#[derive(Clone, Copy)]
struct Compact {
    is_outermost: bool,
}

impl<'de> serde_core::de::DeserializeSeed<'de> for Compact {
    type Value = Vec<u8>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Vec<u8>, D::Error> {
        match self.is_outermost {
            true => from.deserialize_byte_buf(Self { is_outermost: false }),
            false => Err(Error::custom("expected bytes")),
        }
    }
}

impl<'de> Visitor<'de> for Compact {
    type Value = Vec<u8>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("bytes")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        Ok(bytes.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut from: A) -> Result<Vec<u8>, A::Error> {
        let bytes = from.next_element_seed(self)?;
        IgnoredAny.visit_seq(from)?;
        bytes.ok_or_else(|| Error::invalid_length(0, &self))
    }

    /// Stored MessagePack may have the bytes under the type's name.
    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Vec<u8>, A::Error> {
        from.next_key::<IgnoredAny>()?.ok_or_else(|| Error::invalid_length(0, &self))?;
        from.next_value_seed(self)
    }
}
