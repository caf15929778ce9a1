//! An untyped value, as a self-describing format holds it.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::{fmt, mem};

use serde_core::Deserializer;
use serde_core::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};

use super::{format, ron};
use crate::codec::{DecodeError, MAX_DEPTH};

/// Each record and each collection takes up to two levels here.
pub(super) const MOST_LEVELS: u32 = 4 * MAX_DEPTH;

pub(super) enum Plain {
    Null,
    Bool(bool),
    /// In decimal; a float as the shortest that prints it.
    Number(String),
    Text(String),
    List(Vec<Plain>),
    Map(Vec<(Plain, Plain)>),
    Bytes(Vec<u8>),
    /// RON's `Run` or `None`.
    Identifier(String),
    /// RON's `Heal(3)`, `Some(1)` or `Hero(health: 1)`, with a list or a map.
    Named(String, Box<Plain>),
}

impl Plain {
    /// The text of a string, a number or an identifier.
    pub(super) fn word(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Number(text) | Self::Identifier(text) => Some(text),
            Self::Map(entries) => match &**entries {
                [(Self::Text(key), Self::Text(number))] if key == format::JSON_NUMBER => {
                    Some(number)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// A compact form's bytes, and its type name if it has one.
    pub(super) fn into_bytes(mut self) -> Result<(Option<String>, Vec<u8>), Self> {
        match &mut self {
            Self::Bytes(bytes) => Ok((None, mem::take(bytes))),
            Self::Map(entries) => match &mut **entries {
                [(Self::Text(name), Self::Bytes(bytes))] => {
                    Ok((Some(mem::take(name)), mem::take(bytes)))
                }
                _ => Err(self),
            },
            _ => Err(self),
        }
    }

    /// Null if this is `word`, alone or in RON's `Some`.
    pub(super) fn none_if(self, word: &str) -> Self {
        match self.without_some() {
            (Self::Text(text), _) if text == word => Self::Null,
            (other, _) => other,
        }
    }

    /// What RON's `Some(…)` holds, and whether it was that.
    pub(super) fn without_some(self) -> (Self, bool) {
        match self {
            Self::Named(name, body) if name == "Some" => match *body {
                Self::List(mut items) if items.len() == 1 => (items.remove(0), true),
                unwrapped_struct => (unwrapped_struct, true),
            },
            other => (other, false),
        }
    }
}

/// Reads a [`Plain`].
#[derive(Clone, Copy)]
pub(super) struct Seed {
    levels: u32,
    /// Whether borrowed text is RON to parse. `ron::Value` and serde's buffers give none.
    is_ron_source: bool,
}

impl Seed {
    pub(super) const ROOT: Self = Self { levels: MOST_LEVELS, is_ron_source: false };
    pub(super) const RON_SOURCE: Self = Self { is_ron_source: true, ..Self::ROOT };

    fn inner<E: Error>(self) -> Result<Self, E> {
        let levels = self.levels.checked_sub(1).ok_or_else(|| E::custom(DecodeError::TOO_DEEP))?;
        Ok(Self { levels, ..Self::ROOT })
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
        visit_none() => Plain::Null;
        visit_bool(flag: bool) => Plain::Bool(flag);
        visit_i64(whole: i64) => Plain::Number(whole.to_string());
        visit_u64(whole: u64) => Plain::Number(whole.to_string());
        visit_i128(whole: i128) => Plain::Number(whole.to_string());
        visit_u128(whole: u128) => Plain::Number(whole.to_string());
        visit_f32(float: f32) => Plain::Number(format!("{float:?}"));
        visit_f64(float: f64) => Plain::Number(format!("{float:?}"));
        visit_str(text: &str) => Plain::Text(text.into());
        visit_bytes(bytes: &[u8]) => Plain::Bytes(bytes.into());
    }

    /// JSON's null comes as a unit. In RON it is `()` or a name that was dropped, but never `None`.
    fn visit_unit<E>(self) -> Result<Plain, E> {
        Ok(if format::is_ron::<E>() { Plain::List(Vec::new()) } else { Plain::Null })
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Plain, D::Error> {
        self.inner()?.deserialize(from)
    }

    fn visit_borrowed_str<E>(self, text: &str) -> Result<Plain, E> {
        // `ron` would hide an error from here, so bad source becomes a value that no type accepts.
        let invalid = || Plain::Named(String::new(), Box::new(Plain::Null));
        Ok(match self.is_ron_source {
            true => ron::parse(text).unwrap_or_else(invalid),
            false => Plain::Text(text.into()),
        })
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<Plain, D::Error> {
        self.visit_some(from)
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
