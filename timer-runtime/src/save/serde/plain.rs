//! Whatever a readable format holds, before it has met a type.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde_core::Deserializer;
use serde_core::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};

use crate::save::codec::{DecodeError, MAX_DEPTH};

pub(super) enum Plain {
    Null,
    Bool(bool),
    /// In decimal; a float as the shortest that prints it.
    Number(String),
    Text(String),
    List(Vec<Plain>),
    Map(Vec<(Plain, Plain)>),
}

/// Reads a [`Plain`] with so many levels to spare.
#[derive(Clone, Copy)]
pub(super) struct Seed(u32);

impl Seed {
    /// Each record and each collection takes up to two levels here.
    pub(super) const ROOT: Self = Self(4 * MAX_DEPTH);

    fn inner<E: Error>(self) -> Result<Self, E> {
        self.0.checked_sub(1).map(Self).ok_or_else(|| E::custom(DecodeError::TOO_DEEP))
    }
}

impl<'de> DeserializeSeed<'de> for Seed {
    type Value = Plain;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Plain, D::Error> {
        from.deserialize_any(self)
    }
}

macro_rules! visit {
    ($($method:ident($($input:ident: $ty:ty)?) => $plain:expr;)*) => {$(
        fn $method<E>(self $(, $input: $ty)?) -> Result<Plain, E> {
            Ok($plain)
        }
    )*};
}

impl<'de> Visitor<'de> for Seed {
    type Value = Plain;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map, a list, a number or text")
    }

    visit! {
        visit_unit() => Plain::Null;
        visit_none() => Plain::Null;
        visit_bool(flag: bool) => Plain::Bool(flag);
        visit_i64(whole: i64) => Plain::Number(whole.to_string());
        visit_u64(whole: u64) => Plain::Number(whole.to_string());
        visit_i128(whole: i128) => Plain::Number(whole.to_string());
        visit_u128(whole: u128) => Plain::Number(whole.to_string());
        visit_f32(float: f32) => Plain::Number(format!("{float:?}"));
        visit_f64(float: f64) => Plain::Number(format!("{float:?}"));
        visit_str(text: &str) => Plain::Text(text.into());
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Plain, D::Error> {
        self.inner()?.deserialize(from)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut from: A) -> Result<Plain, A::Error> {
        let (inner, mut items) = (self.inner()?, Vec::new());
        while let Some(item) = from.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Plain::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Plain, A::Error> {
        let (inner, mut entries) = (self.inner()?, Vec::new());
        while let Some(entry) = from.next_entry_seed(inner, inner)? {
            entries.push(entry);
        }
        Ok(Plain::Map(entries))
    }
}
