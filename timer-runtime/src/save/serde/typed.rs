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
use crate::save::schema::{EnumType, Field, FlagsType, Label, Schema, Type, TypeId};
use crate::save::value::{Flags, Record, Value, Variant};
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
        if let Some(spelling) = self.schema.spelling(ty) {
            let is_scalar = matches!(self.schema[ty], Type::Scalar(_));
            if is_scalar || word(&plain).is_some() {
                return self
                    .spelled(&plain, ty, spelling)
                    .map_err(|why| why.unwrap_or_else(expected));
            }
        }
        match (&self.schema[ty], plain) {
            (Type::Option(_), Plain::Null) => Ok(Value::Option(None)),
            (Type::Option(item), plain) if matches!(self.schema[*item], Type::Option(_)) => {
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
                self.record(plain, &record.label, &record.fields).map(Value::Struct)
            }
            (Type::Enum(choice), plain) => self.variant(plain, choice),
            (ty, plain) => leaf(plain, ty).ok_or_else(expected),
        }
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
            ) => return parse(word(plain).ok_or(None)?).map_err(Some),
            (Notation::Number(_) | Notation::Entity, _) => {
                word(plain).and_then(|text| parse(text).ok())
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
                    let name = word(&key).unwrap_or_default();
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
        let (name, payload) = match plain {
            Plain::Map(mut entries) if entries.len() == 1 => entries.swap_remove(0),
            name => (name, Plain::List(Vec::new())),
        };
        let name = word(&name).ok_or_else(expected)?;
        let variant = choice.variants.iter().find(|variant| {
            *variant.label.name == *name || variant.aliases.iter().any(|alias| **alias == *name)
        });
        let variant = variant.ok_or_else(|| format!("{}, not {name:?}", expected()))?;
        let payload = match &*variant.fields {
            [only] if *only.label.name == *"0" => Plain::List([payload].into()),
            _ => payload,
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

fn word(plain: &Plain) -> Option<&str> {
    if let Plain::Text(text) | Plain::Number(text) = plain { Some(text) } else { None }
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
        (Type::BitSet(count), Plain::List(bits)) => {
            let bit = |bit| word(bit)?.parse().ok().filter(|bit| bit < count);
            Value::BitSet(bits.iter().map(bit).collect::<Option<_>>()?)
        }
        (Type::Flags(declared), Plain::List(names)) => flags(names, declared)?.into(),
        (_, _) => number(word(&plain)?, ty)?,
    })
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
            [(unit, number)] => Span::parse_in_unit(word(number)?, word(unit)?).ok(),
            _ => None,
        },
        _ => None,
    }
}

fn flags(names: &[Plain], declared: &FlagsType) -> Option<Flags> {
    let bits = names.iter().try_fold(0, |bits, name| {
        let name = word(name)?;
        let flag = declared.flags.iter().find(|flag| *flag.label.name == *name);
        Some(bits | flag.map(|flag| flag.bits).or_else(|| name.parse().ok())?)
    })?;
    (bits <= declared.mask()).then(|| Flags::from_bits(declared, bits))
}

fn timer<T>(entries: &[(Plain, Plain)], build: fn(&str, FP, FP) -> Option<T>) -> Option<T> {
    let get = |name| word(&entries.iter().find(|(key, _)| word(key) == Some(name))?.1);
    let state = get("state")?;
    let time = time_key(state).map_or(Some("0"), get)?;
    (entries.len() == 2 + usize::from(time_key(state).is_some())).then_some(())?;
    build(state, get("duration")?.parse().ok()?, time.parse().ok()?)
}
