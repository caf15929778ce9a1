//! Writing the outermost value, which is the only one that meets the user's own serde code.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_core::{Serialize, Serializer};

use super::typed::Missing;
use super::{Readable, format};
use crate::save::value::Value;
use crate::schema::{Field, Schema, Type, TypeId};

/// A `PlayerRef` that names no player. As a null, it would read back as the `None` of an `Option`
/// around it, and could not be a key.
pub(super) const NO_PLAYER: &str = "none";

pub(super) fn write<S: Serializer>(value: &Value, to: S) -> Result<S::Ok, S::Error> {
    if format::writes_key::<S>()
        && let Some(key) = key_text(value)
    {
        return to.serialize_str(&key);
    }
    match value {
        Value::Option(None) => to.serialize_some(NO_PLAYER),
        Value::Variant(variant)
            if variant.record.fields.is_empty() && format::writes_entries::<S>() =>
        {
            to.collect_map([(variant.record.name(), ())])
        }
        _ => Readable(value).serialize(to),
    }
}

/// The text for a key whose usual form is a list, a fraction or an option.
fn key_text(value: &Value) -> Option<String> {
    let words: Vec<_> = match value {
        Value::FP(_) | Value::Option(Some(_)) => [value.to_string()].into(),
        Value::Option(None) => [NO_PLAYER.into()].into(),
        Value::BitSet(bits) => bits.iter().map(u32::to_string).collect(),
        Value::Flags(flags) => {
            let unnamed = (flags.unnamed != 0).then(|| flags.unnamed.to_string());
            flags.names().map(String::from).chain(unnamed).collect()
        }
        _ => return None,
    };
    Some(words.join(" | "))
}

/// TOML leaves a `None` out. This fails where it would then read back as something else.
pub(super) fn check_without_nulls(
    schema: &Schema,
    ty: TypeId,
    value: &Value,
    missing: Missing,
) -> Result<(), String> {
    let check = |ty: &TypeId, value: &Value| check_without_nulls(schema, *ty, value, missing);
    let is_none = |value: &Value| matches!(value, Value::Option(None));
    let fields: &[Field] = match (&schema[ty], value) {
        (Type::Option(ty), Value::Option(Some(item))) => return check(ty, item),
        (Type::Array(ty, _) | Type::List(ty), Value::Array(items) | Value::List(items)) => {
            return items.iter().try_for_each(|item| check(ty, item));
        }
        (Type::Map(_, ty), Value::Map(entries)) => {
            return entries.iter().try_for_each(|(key, item)| match is_none(item) {
                true => Err(format!("TOML has no null, so the entry {key} would be lost")),
                false => check(ty, item),
            });
        }
        (Type::Struct(declared), _) => &declared.fields,
        (Type::Enum(choice), Value::Variant(variant)) => (choice.variants.iter())
            .find(|declared| declared.label.name == variant.record.name)
            .map_or(&[], |declared| &declared.fields),
        _ => &[],
    };
    let items = value.as_record().into_iter().flat_map(|record| record.fields());
    fields.iter().zip(items).try_for_each(|(field, (name, item))| {
        match &field.default {
            Some(default) if missing == Missing::Default && is_none(item) && !is_none(default) => {
                Err(format!("TOML has no null, so `None` would read back as the default {default}"))
            }
            _ => check(&field.ty, item),
        }
        .map_err(|cause| format!("{name}: {cause}"))
    })
}
