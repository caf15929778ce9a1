//! Serde's traits for anything that is `Save`, so that generated code needs no serde derive.
//!
//! A readable format gets maps, lists, numbers and text. A compact one gets the value's own bytes.

mod format;
mod plain;
mod ron;
mod root;
mod typed;
mod write;

use alloc::vec::Vec;
use core::any::type_name;

use serde_core::{Deserializer, Serialize, Serializer, de, ser};

pub use write::Readable;

use crate::codec::{Decoder, Encoder};
use crate::number::{FP, Scale};
use crate::save::Save;
use crate::save::evolve::Evolver;
use crate::save::value::Value;
use crate::schema::{Schema, Type};
use crate::timer::{Frame, FrameTimer, GameTimer, Span, TimerPrototype};
use plain::Seed;
use typed::{Missing, Typer};

/// `Serialize::serialize` for a type of the runtime. Its `path` is given, since it may be an alias.
pub(crate) fn serialize<T: Save, S: Serializer>(
    value: &T,
    path: &'static str,
    to: S,
) -> Result<S::Ok, S::Error> {
    write(value, to, Subject { path, ..Subject::of::<T>(false) })
}

/// `Deserialize::deserialize` for a type of the runtime.
pub(crate) fn deserialize<'de, T: Save, D: Deserializer<'de>>(
    path: &'static str,
    from: D,
) -> Result<T, D::Error> {
    read(from, Subject { path, ..Subject::of::<T>(false) }, &[])
}

/// `Serialize::serialize` for a generated type.
pub fn serialize_generated<T: Save, S: Serializer>(
    value: &T,
    to: S,
    is_prototype: bool,
) -> Result<S::Ok, S::Error> {
    write(value, to, Subject::of::<T>(is_prototype))
}

fn write<T: Save, S: Serializer>(value: &T, to: S, subject: Subject) -> Result<S::Ok, S::Error> {
    let mut out = Encoder::new(Vec::with_capacity(64));
    value.encode(&mut out);
    write_bytes(out, to, subject)
}

/// `Deserialize::deserialize` for a generated type, whose fields or variants are `members`.
///
/// State may leave out only its optional fields. A prototype takes the default for whatever is left
/// out, and its ranges are checked.
pub fn deserialize_generated<'de, T: Save, D: Deserializer<'de>>(
    from: D,
    is_prototype: bool,
    members: &'static [&'static str],
) -> Result<T, D::Error> {
    read(from, Subject::of::<T>(is_prototype), members)
}

fn read<'de, T: Save, D: Deserializer<'de>>(
    from: D,
    subject: Subject,
    members: &'static [&'static str],
) -> Result<T, D::Error> {
    let bytes = read_bytes(from, subject, members)?;
    let mut input = Decoder::new(&bytes);
    let value = T::decode(&mut input).and_then(|value| input.finish().map(|()| value));
    value.map_err(de::Error::custom)
}

/// The type that is written or read, so that the rest is compiled once for each format.
struct Subject {
    path: &'static str,
    schema: fn() -> Schema,
    missing: Missing,
}

impl Subject {
    fn of<T: Save>(is_prototype: bool) -> Self {
        let missing = if is_prototype { Missing::Default } else { Missing::Refuse };
        Self { path: type_name::<T>(), schema: Schema::of::<T>, missing }
    }

    /// Its name in Rust, with no module or generic arguments. The schema is too slow to build for
    /// each compact value.
    fn name(&self) -> &'static str {
        self.path
            .split(['<', ' '])
            .next()
            .and_then(|path| path.rsplit(':').next())
            .unwrap_or_default()
    }
}

fn write_bytes<S: Serializer>(out: Encoder, to: S, subject: Subject) -> Result<S::Ok, S::Error> {
    out.check().map_err(ser::Error::custom)?;
    let bytes = out.into_bytes();
    if !to.is_human_readable() {
        // An untagged enum tries each variant in turn, and bare bytes may fit the wrong one.
        return match format::is_message_pack::<S::Error>() {
            true => to.collect_map([(subject.name(), Bytes(&bytes))]),
            false => to.serialize_bytes(&bytes),
        };
    }
    let schema = (subject.schema)();
    let value = Value::read_with::<true>(&schema, schema.root(), &mut Decoder::new(&bytes));
    let value = value.map_err(ser::Error::custom)?;
    if format::is_toml::<S::Error>() {
        root::check_without_nulls(&schema, schema.root(), &value, subject.missing)
            .map_err(ser::Error::custom)?;
    }
    root::write(&value, to)
}

struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(self.0)
    }
}

fn read_bytes<'de, D: Deserializer<'de>>(
    from: D,
    subject: Subject,
    members: &'static [&'static str],
) -> Result<Vec<u8>, D::Error> {
    if !from.is_human_readable() {
        let bytes = from.deserialize_byte_buf(Seed::ROOT)?.into_bytes();
        return bytes.map(|(_, bytes)| bytes).map_err(|_| de::Error::custom("expected bytes"));
    }
    let schema = (subject.schema)();
    let typer = Typer { schema: &schema, missing: subject.missing };
    let is_player = matches!(schema[schema.root()], Type::Option(_));
    let plain = if format::reads_entries::<D>() {
        match members {
            [] => typer.own_entries(from.deserialize_any(Seed::ROOT)?),
            _ => from.deserialize_struct(subject.name(), members, Seed::ROOT)?,
        }
    } else if format::gives_ron_source::<D::Error>() {
        from.deserialize_newtype_struct(format::RON_SOURCE, Seed::RON_SOURCE)?
    } else if is_player && !format::is_ron::<D::Error>() {
        // This lets a derived struct leave the field out.
        from.deserialize_option(Seed::ROOT)?
    } else {
        from.deserialize_any(Seed::ROOT)?
    };
    // Serde buffers tagged and untagged enums, and calls the buffer readable whatever it came from.
    let plain = match plain.into_bytes() {
        Ok((Some(name), _)) if name != subject.name() => {
            return Err(de::Error::invalid_type(de::Unexpected::Other(&name), &subject.name()));
        }
        Ok((_, bytes)) => return Ok(bytes),
        Err(plain) if is_player => plain.none_if(root::NO_PLAYER),
        Err(plain) => plain,
    };
    let value = typer.value(plain, schema.root()).map_err(de::Error::custom)?;
    Ok(Evolver::value(&schema, &value, None).map_err(de::Error::custom)?.0)
}

serde_by_save!(FP, Scale, Span, Frame, FrameTimer, GameTimer, TimerPrototype);
