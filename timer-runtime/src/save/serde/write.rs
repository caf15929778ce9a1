//! A value as the maps, lists, numbers and text that every readable format has.

use alloc::string::ToString;

use serde_core::ser::SerializeMap;
use serde_core::{Serialize, Serializer};

use crate::number::FP;
use crate::save::value::{Record, Value};

/// Gives a dynamic value serde's `Serialize`.
#[derive(Clone, Copy, Debug)]
pub struct Readable<'a>(pub &'a Value);

impl Serialize for Readable<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Bool(flag) => to.serialize_bool(*flag),
            Value::Int(whole) => match (i64::try_from(*whole), u64::try_from(*whole)) {
                (Ok(whole), _) => to.serialize_i64(whole),
                (_, Ok(whole)) => to.serialize_u64(whole),
                _ => to.collect_str(whole),
            },
            Value::F32(float) if float.is_finite() => to.serialize_f32(*float),
            Value::F64(float) if float.is_finite() => to.serialize_f64(*float),
            Value::FP(number) => Number(*number).serialize(to),
            Value::BigInt(_)
            | Value::F32(_)
            | Value::F64(_)
            | Value::Scale(_)
            | Value::Span(_)
            | Value::TimerPrototype(_) => to.collect_str(self.0),
            Value::FrameTimer(timer) => write_timer(timer.parts(), to),
            Value::GameTimer(timer) => write_timer(timer.parts(), to),
            Value::Text(text) => to.serialize_str(text),
            Value::EntityRef(entity) => to.serialize_u64(entity.to_bits()),
            // As text, because many readers keep only 53 bits of a number.
            Value::AssetRef(asset) => to.collect_str(&format_args!("#{:016x}", asset.id())),
            Value::PrototypeRef(prototype) => to.serialize_str(prototype.id()),
            Value::BitSet(bits) => to.collect_seq(bits),
            Value::Option(None) => to.serialize_none(),
            Value::Option(Some(item)) => match **item {
                Value::Option(_) => to.serialize_some(&[Readable(item)][..]),
                _ => to.serialize_some(&Readable(item)),
            },
            Value::Array(items) | Value::List(items) | Value::Set(items) => {
                to.collect_seq(items.iter().map(Readable))
            }
            Value::Map(entries) if entries.iter().all(|(key, _)| is_word(key)) => {
                to.collect_map(entries.iter().map(|(key, item)| {
                    (key.as_str().map_or_else(|| key.to_string(), Into::into), Readable(item))
                }))
            }
            Value::Map(entries) => to.collect_seq(
                entries.iter().map(|(key, item)| alloc::vec![Readable(key), Readable(item)]),
            ),
            Value::Struct(record) => Fields(record).serialize(to),
            Value::Variant(variant) => match (variant.record.name(), &*variant.record.fields) {
                (name, []) => to.serialize_str(name),
                (name, [(_, item)]) if variant.record.is_positional() => {
                    to.collect_map([(name, Readable(item))])
                }
                (name, _) => to.collect_map([(name, Fields(&variant.record))]),
            },
            Value::Flags(flags) => {
                let unnamed = (flags.unnamed != 0).then(|| flags.unnamed.to_string());
                to.collect_seq(flags.names().chain(unnamed.as_deref()))
            }
        }
    }
}

/// Whether a key can be a map's key in JSON.
fn is_word(key: &Value) -> bool {
    match key {
        Value::Variant(variant) => variant.record.fields.is_empty(),
        _ => matches!(key, Value::Text(_) | Value::Int(_)),
    }
}

struct Fields<'a>(&'a Record);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.0.is_positional() && !self.0.fields.is_empty() {
            to.collect_seq(self.0.fields().map(|(_, item)| Readable(item)))
        } else {
            to.collect_map(self.0.fields().map(|(name, item)| (name, Readable(item))))
        }
    }
}

/// An `FP` as a number where a float keeps all of its digits, and otherwise as text.
struct Number(FP);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.0 == self.0.floor() {
            return to.serialize_i64(self.0.to_int());
        }
        let text = self.0.to_string();
        match text.parse() {
            Ok(float) if text.len() <= f64::DIGITS as usize => to.serialize_f64(float),
            _ => to.serialize_str(&text),
        }
    }
}

/// The key under which a timer in this state has its deadline or its time left.
pub(super) fn time_key(state: &str) -> Option<&'static str> {
    match state {
        "unset" | "ready" => None,
        "paused" => Some("remaining"),
        _ => Some("deadline"),
    }
}

fn write_timer<S: Serializer>(
    (state, duration, time): (&str, FP, FP),
    to: S,
) -> Result<S::Ok, S::Error> {
    let mut map = to.serialize_map(Some(2 + usize::from(time_key(state).is_some())))?;
    map.serialize_entry("state", state)?;
    map.serialize_entry("duration", &Number(duration))?;
    if let Some(key) = time_key(state) {
        map.serialize_entry(key, &Number(time))?;
    }
    map.end()
}
