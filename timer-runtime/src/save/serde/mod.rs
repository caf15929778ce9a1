//! Serde's traits for anything that is `Save`, so that generated code needs no serde derive.
//!
//! A readable format gets maps, lists, numbers and text. A compact one gets the value's own bytes.

mod plain;
mod typed;
mod write;

use alloc::vec::Vec;
use core::fmt;

use serde_core::de::{self, DeserializeSeed};
use serde_core::{Deserializer, Serialize, Serializer, ser};

pub use write::Readable;

use crate::number::{FP, Scale};
use crate::save::Save;
use crate::save::codec::{Decoder, Encoder};
use crate::save::evolve::Evolver;
use crate::save::schema::Schema;
use crate::save::value::Value;
use crate::timer::{Frame, FrameTimer, GameTimer, Span, TimerPrototype};
use typed::{Missing, Typer};

/// `Serialize::serialize`.
pub fn serialize<T: Save, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    let mut out = Encoder::new(Vec::with_capacity(64));
    value.encode(&mut out);
    write_bytes(out, Schema::of::<T>, to)
}

/// `Deserialize::deserialize` for state, in which only an optional field may be left out.
pub fn deserialize<'de, T: Save, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    decode(&read_bytes(Schema::of::<T>, Missing::Refuse, from)?)
}

/// `Deserialize::deserialize` for a prototype: what is left out has its default, and ranges hold.
pub fn deserialize_prototype<'de, T: Save, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    decode(&read_bytes(Schema::of::<T>, Missing::Default, from)?)
}

fn decode<T: Save, E: de::Error>(bytes: &[u8]) -> Result<T, E> {
    let mut input = Decoder::new(bytes);
    T::decode(&mut input).and_then(|value| input.finish().map(|()| value)).map_err(E::custom)
}

fn write_bytes<S: Serializer>(
    out: Encoder,
    schema: fn() -> Schema,
    to: S,
) -> Result<S::Ok, S::Error> {
    out.check().map_err(ser::Error::custom)?;
    let bytes = out.into_bytes();
    if !to.is_human_readable() {
        return to.serialize_bytes(&bytes);
    }
    let schema = schema();
    let value = Value::read_with::<true>(&schema, schema.root(), &mut Decoder::new(&bytes));
    Readable(&value.map_err(ser::Error::custom)?).serialize(to)
}

fn read_bytes<'de, D: Deserializer<'de>>(
    schema: fn() -> Schema,
    missing: Missing,
    from: D,
) -> Result<Vec<u8>, D::Error> {
    if !from.is_human_readable() {
        return from.deserialize_byte_buf(Bytes);
    }
    let plain = plain::Seed::ROOT.deserialize(from)?;
    let schema = schema();
    let value = Typer { schema: &schema, missing }
        .value(plain, schema.root())
        .map_err(de::Error::custom)?;
    Ok(Evolver::value(&schema, &value, None).map_err(de::Error::custom)?.0)
}

struct Bytes;

impl de::Visitor<'_> for Bytes {
    type Value = Vec<u8>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("bytes")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        Ok(bytes.into())
    }
}

serde_by_save!(FP, Scale, Span, Frame, FrameTimer, GameTimer, TimerPrototype);
