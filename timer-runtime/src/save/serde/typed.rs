//! Reading the forms that `write` gives, by a schema.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::plain::Plain;
use super::write::time_key;
use crate::builtin::{Notation, Spelling};
use crate::field::AssetRef;
use crate::number::{Decimal, FP, Rounding, Scale};
use crate::save::value::{Flags, Record, Value, Variant};
use crate::schema::{EnumType, Field, FlagsType, Label, Schema, Type, TypeId};
use crate::timer::{NANOS_PER_SECOND, Span};

/// What to do about a field that is left out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Missing {
    Refuse,
    Default,
}

pub(super) struct Typer<'a> {
    pub(super) schema: &'a Schema,
    pub(super) missing: Missing,
}

impl Typer<'_> {
    pub(super) fn value(&self, plain: Plain, ty: TypeId) -> Result<Value, String> {
        let expected = || format!("expected a valid {}", self.schema.type_name(ty));
        let some = |plain, ty| Ok(Value::Option(Some(Box::new(self.value(plain, ty)?))));
        let items = |items: Vec<Plain>, ty| {
            items.into_iter().map(|item| self.value(item, ty)).collect::<Result<_, _>>()
        };
        let (plain, is_some) = match (&self.schema[ty], plain) {
            // `None` and `Some` may be its variants.
            (Type::Enum(_), plain) => (plain, false),
            (_, Plain::Identifier(name)) if name == "None" => (Plain::Null, false),
            (_, plain) => plain.without_some(),
        };
        if let Some(spelling) = self.schema.spelling(ty) {
            let is_scalar = matches!(self.schema[ty], Type::Scalar(_));
            if is_scalar || plain.word().is_some() {
                return self
                    .spelled(&plain, ty, spelling)
                    .map_err(|why| why.unwrap_or_else(expected));
            }
        }
        match (&self.schema[ty], plain) {
            (Type::Option(_), Plain::Null) => Ok(Value::Option(None)),
            // A nested option is in a list, except as a derive writes it in RON.
            (Type::Option(item), plain)
                if matches!(self.schema[*item], Type::Option(_))
                    && (!is_some || matches!(plain, Plain::List(_))) =>
            {
                let [plain] = fixed_list(plain).ok_or_else(expected)?;
                some(plain, *item)
            }
            (Type::Option(item), plain) => some(plain, *item),
            (Type::Array(item, length), Plain::List(list)) if list.len() == *length as usize => {
                items(list, *item).map(Value::Array)
            }
            (Type::List(item), Plain::List(list)) => items(list, *item).map(Value::List),
            (Type::Set(item), Plain::List(list)) => items(list, *item).map(Value::Set),
            (Type::Map(key_type, item_type), plain) => entries(plain)
                .ok_or_else(expected)?
                .into_iter()
                .map(|(key, item)| Ok((self.value(key, *key_type)?, self.value(item, *item_type)?)))
                .collect::<Result<_, _>>()
                .map(Value::Map),
            (Type::Struct(record), plain) => {
                let plain = if let Plain::Named(_, body) = plain { *body } else { plain };
                self.record(plain, &record.label, &record.fields).map(Value::Struct)
            }
            (Type::Enum(choice), plain) => self.variant(plain, choice),
            (ty, plain) => leaf(plain, ty).ok_or_else(expected),
        }
    }

    /// Of a flattened map's entries, those that the root type has a use for.
    pub(super) fn own_entries(&self, mut plain: Plain) -> Plain {
        let is_own = |key: &str| match &self.schema[self.schema.root()] {
            Type::Struct(record) => record.fields.iter().any(|field| *field.label.name == *key),
            Type::Enum(choice) => choice.variants.iter().any(|variant| *variant.label.name == *key),
            _ => ["state", "duration", "deadline", "remaining"].contains(&key),
        };
        if let Plain::Map(entries) = &mut plain {
            entries.retain(|(key, _)| key.word().is_some_and(is_own));
        }
        plain
    }

    /// The error has the type's own message, if it has one.
    #[inline(never)]
    fn spelled(
        &self,
        plain: &Plain,
        ty: TypeId,
        spelling: &Spelling,
    ) -> Result<Value, Option<String>> {
        let parse = |text| self.schema.parse(ty, text);
        let value = match (spelling.notation, plain) {
            (
                Notation::Text | Notation::Lengths | Notation::Fields(_) | Notation::LengthOr(_),
                _,
            ) => return parse(plain.word().ok_or(None)?).map_err(Some),
            (Notation::Number(_) | Notation::Entity, _) => {
                plain.word().and_then(|text| parse(text).ok())
            }
            (Notation::Asset, Plain::Text(id)) if id.starts_with('#') => {
                u64::from_str_radix(&id[1..], 16).ok().map(|id| AssetRef::from_id(id).into())
            }
            (Notation::Asset | Notation::PrototypeId | Notation::Timer, Plain::Text(text)) => {
                parse(text).ok()
            }
            (Notation::Timer, Plain::Null) => Some(Value::TimerPrototype(Default::default())),
            (Notation::Timer, _) => span(plain).map(|span| Value::TimerPrototype(span.into())),
            (Notation::Length, _) => span(plain).map(Value::Span),
            (Notation::Started(build), Plain::Map(entries)) => timer(entries, build),
            (Notation::Asset | Notation::PrototypeId | Notation::Started(_), _) => None,
        };
        value.ok_or(None)
    }

    fn record(&self, plain: Plain, label: &Label, fields: &[Field]) -> Result<Record, String> {
        let mut given: Vec<Option<Plain>> = fields.iter().map(|_| None).collect();
        match plain {
            Plain::List(items) if items.len() == fields.len() => {
                given = items.into_iter().map(Some).collect()
            }
            Plain::Map(entries) => {
                for (key, item) in entries {
                    let name = key.word().unwrap_or_default();
                    let place = fields.iter().position(|field| *field.label.name == *name);
                    let place =
                        place.ok_or_else(|| format!("unknown field {name:?} in {}", label.name))?;
                    if given[place].replace(item).is_some() {
                        return Err(format!("duplicate field `{name}`"));
                    }
                }
            }
            _ => return Err(format!("expected the {} fields of {}", fields.len(), label.name)),
        }
        let mut values = Vec::new();
        for (field, plain) in fields.iter().zip(given) {
            let name = &field.label.name;
            let value = match plain {
                Some(plain) => {
                    self.value(plain, field.ty).map_err(|cause| format!("{name}: {cause}"))?
                }
                None if self.missing == Missing::Default => continue,
                None if matches!(self.schema[field.ty], Type::Option(_)) => Value::Option(None),
                None => return Err(format!("missing field `{name}`")),
            };
            // A prototype may hold its unset zero, which a range need not include.
            if self.missing == Missing::Default && !field.allows(&value) && !is_unset(field, &value)
            {
                return Err(format!("{name}: {value} is outside its range"));
            }
            values.push((name.clone(), value));
        }
        Ok(Record::from_parts(label.name.clone(), values))
    }

    fn variant(&self, plain: Plain, choice: &EnumType) -> Result<Value, String> {
        let expected = || format!("expected a variant of {}", choice.label.name);
        let (is_ron, is_bare) = (matches!(plain, Plain::Named(..)), plain.word().is_some());
        let (name, payload) = match plain {
            Plain::Map(mut entries) if entries.len() == 1 => entries.swap_remove(0),
            Plain::Named(name, body) => (Plain::Text(name), *body),
            name => (name, Plain::Null),
        };
        let name = name.word().ok_or_else(expected)?;
        let variant = choice.variants.iter().find(|variant| {
            *variant.label.name == *name || variant.aliases.iter().any(|alias| **alias == *name)
        });
        let variant = variant.ok_or_else(|| format!("{}, not {name:?}", expected()))?;
        let payload = match (&*variant.fields, payload) {
            ([], Plain::Null) => Plain::List(Vec::new()),
            _ if is_bare => return Err(format!("expected a value for the variant `{name}`")),
            (_, Plain::List(items)) if is_ron && items.len() == variant.fields.len() => {
                Plain::List(items)
            }
            ([only], payload) if *only.label.name == *"0" => Plain::List([payload].into()),
            (_, payload) => payload,
        };
        let record = self.record(payload, &variant.label, &variant.fields)?;
        Ok(Variant::from_parts(choice.label.name.clone(), record).into())
    }
}

fn is_unset(field: &Field, value: &Value) -> bool {
    let is_zero = |value: &Value| {
        value.as_fp() == Some(FP::ZERO)
            || *value == Scale::ZERO.into()
            || *value == Span::ZERO.into()
    };
    field.default.is_none()
        && value.as_items().map_or(is_zero(value), |items| items.iter().all(is_zero))
}

fn fixed_list<const N: usize>(plain: Plain) -> Option<[Plain; N]> {
    if let Plain::List(items) = plain { items.try_into().ok() } else { None }
}

fn entries(plain: Plain) -> Option<Vec<(Plain, Plain)>> {
    match plain {
        Plain::Map(entries) => Some(entries),
        Plain::List(pairs) => {
            pairs.into_iter().map(|pair| fixed_list::<2>(pair).map(Into::into)).collect()
        }
        _ => None,
    }
}

#[inline(never)]
fn leaf(plain: Plain, ty: &Type) -> Option<Value> {
    Some(match (ty, &plain) {
        (Type::Bool, Plain::Bool(flag)) => Value::Bool(*flag),
        (Type::Text(kind), Plain::Text(text)) if kind.holds(text) => text.as_str().into(),
        (Type::BitSet(count), _) => {
            let bit = |bit: &str| bit.parse().ok().filter(|bit| bit < count);
            Value::BitSet(words(&plain)?.into_iter().map(bit).collect::<Option<_>>()?)
        }
        (Type::Flags(declared), _) => flags(&words(&plain)?, declared)?.into(),
        (_, _) => number(plain.word()?, ty)?,
    })
}

/// The items of a list, or of a key such as `Wet | Hot`.
fn words(plain: &Plain) -> Option<Vec<&str>> {
    match plain {
        Plain::List(items) => items.iter().map(Plain::word).collect(),
        Plain::Text(key) => Some(key.split_terminator('|').map(str::trim).collect()),
        _ => None,
    }
}

fn number(text: &str, ty: &Type) -> Option<Value> {
    Some(match ty {
        Type::Int(int) => match text.parse() {
            Ok(whole) => int.holds(whole).then_some(Value::Int(whole))?,
            Err(_) => text.parse::<u128>().ok().filter(|whole| *whole <= int.max())?.into(),
        },
        Type::F32 => Value::F32(text.parse().ok()?),
        Type::F64 => Value::F64(text.parse().ok()?),
        _ => return None,
    })
}

fn span(plain: &Plain) -> Option<Span> {
    match plain {
        // Code can make a span that is longer than a data file may ask for.
        Plain::Text(text) => text.parse().ok().or_else(|| {
            let seconds =
                Decimal::parse(text.strip_suffix('s')?).filter(|seconds| !seconds.is_negative())?;
            let nanos = i64::try_from(seconds.times(NANOS_PER_SECOND, Rounding::Nearest)).ok()?;
            Some(Span::from_nanos(nanos as u64))
        }),
        Plain::Map(entries) => match &**entries {
            [(unit, number)] => Span::parse_in_unit(number.word()?, unit.word()?).ok(),
            _ => None,
        },
        _ => None,
    }
}

fn flags(names: &[&str], declared: &FlagsType) -> Option<Flags> {
    let bits = names.iter().try_fold(0, |bits, &name| {
        let flag = declared.flags.iter().find(|flag| *flag.label.name == *name);
        Some(bits | flag.map(|flag| flag.bits).or_else(|| name.parse().ok())?)
    })?;
    (bits <= declared.mask()).then(|| Flags::from_bits(declared, bits))
}

fn timer<T>(entries: &[(Plain, Plain)], build: fn(&str, FP, FP) -> Option<T>) -> Option<T> {
    let get = |name| entries.iter().find(|(key, _)| key.word() == Some(name))?.1.word();
    let state = get("state")?;
    let time = time_key(state).map_or(Some("0"), get)?;
    (entries.len() == 2 + usize::from(time_key(state).is_some())).then_some(())?;
    build(state, get("duration")?.parse().ok()?, time.parse().ok()?)
}
