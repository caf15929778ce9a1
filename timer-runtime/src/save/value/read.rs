//! Walking bytes by a schema: into a value, or past one.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Flags, Record, Value, Variant};
use crate::save::Save;
use crate::save::codec::{DecodeError, Decoder, Level};
use crate::save::schema::{EnumType, Field, IntType, Label, Schema, Type, TypeId, VariantType};

impl Value {
    /// Reads a value of the type `ty`.
    #[doc(hidden)]
    pub fn read(schema: &Schema, ty: TypeId, input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Self::read_with::<false>(schema, ty, input)
    }

    /// With `SPELLED`, a value whose type has a text form of its own is read as that text.
    #[doc(hidden)]
    pub fn read_with<const SPELLED: bool>(
        schema: &Schema,
        ty: TypeId,
        input: &mut Decoder<'_>,
    ) -> Result<Self, DecodeError> {
        if SPELLED
            && let Some(text) = schema.spelling(ty).and_then(|text| (text.print)(input.rest()))
        {
            return skip(schema, ty, input).map(|()| Self::Text(text));
        }
        let read =
            |ty: &TypeId, input: &mut Decoder<'_>| Self::read_with::<SPELLED>(schema, *ty, input);
        match &schema[ty] {
            Type::Option(_) if !input.flag()? => Ok(Self::Option(None)),
            Type::Option(item) => input
                .nested(Level::Collection, |input| read(item, input))
                .map(|item| Self::Option(Some(Box::new(item)))),
            Type::Array(item, length) => input.nested(Level::Collection, |input| {
                skip_if_empty(*length as usize, input)?;
                input.items(*length as usize, |input| read(item, input)).map(Self::Array)
            }),
            Type::List(item) => input.list(|input| read(item, input)).map(Self::List),
            Type::Set(item) => input.list(|input| read(item, input)).map(Self::Set),
            Type::Map(key, value) => {
                input.list(|input| Ok((read(key, input)?, read(value, input)?))).map(Self::Map)
            }
            Type::Struct(record) => {
                skip_if_empty(record.fields.len(), input)?;
                read_record::<SPELLED>(schema, &record.label, &record.fields, input)
                    .map(Self::Struct)
            }
            Type::Enum(choice) => {
                let variant = read_variant(choice, input)?;
                read_record::<SPELLED>(schema, &variant.label, &variant.fields, input)
                    .map(|record| Variant::from_parts(choice.label.name.clone(), record).into())
            }
            leaf => read_leaf(leaf, input),
        }
    }
}

fn read_record<const SPELLED: bool>(
    schema: &Schema,
    label: &Label,
    fields: &[Field],
    input: &mut Decoder<'_>,
) -> Result<Record, DecodeError> {
    input.nested(Level::Record, |input| {
        let mut values = Vec::with_capacity(fields.len().min(64));
        for field in fields {
            values.push((
                field.label.name.clone(),
                Value::read_with::<SPELLED>(schema, field.ty, input)?,
            ));
        }
        Ok(Record::from_parts(label.name.clone(), values))
    })
}

fn read_variant<'a>(
    choice: &'a EnumType,
    input: &mut Decoder<'_>,
) -> Result<&'a VariantType, DecodeError> {
    let place = usize::try_from(input.unsigned()?).ok();
    place.and_then(|place| choice.variants.get(place)).ok_or(DecodeError::invalid("variant"))
}

fn skip_if_empty(count: usize, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
    if count == 0 { input.empty() } else { Ok(()) }
}

/// Apart from the recursion, whose stack frames stay small without it.
#[inline(never)]
fn read_leaf(ty: &Type, input: &mut Decoder<'_>) -> Result<Value, DecodeError> {
    match ty {
        Type::Bool => Save::decode(input).map(Value::Bool),
        Type::Int(int) => read_int(*int, input),
        Type::F32 => Save::decode(input).map(Value::F32),
        Type::F64 => Save::decode(input).map(Value::F64),
        Type::Scalar(scalar) => (scalar.description().stored.read)(input),
        Type::Text(kind) => match input.text()? {
            text if kind.holds(text) => Ok(text.into()),
            _ => Err(DecodeError::invalid("text, too long for its type")),
        },
        Type::BitSet(count) => {
            let bytes = input.bits(*count)?;
            let is_set = |bit: &u32| bytes[*bit as usize / 8] >> (bit % 8) & 1 == 1;
            Ok(Value::BitSet((0..*count).filter(is_set).collect()))
        }
        Type::Flags(flags) => {
            Ok(Flags::from_bits(flags, input.at_most(flags.mask(), "flags")?).into())
        }
        _ => Err(DecodeError::invalid("value of an imported type")),
    }
}

fn read_int(int: IntType, input: &mut Decoder<'_>) -> Result<Value, DecodeError> {
    match int {
        IntType::U8 => u8::decode(input).map(Value::from),
        IntType::I8 => i8::decode(input).map(Value::from),
        IntType::U16 => u16::decode(input).map(Value::from),
        IntType::I16 => i16::decode(input).map(Value::from),
        IntType::U32 => u32::decode(input).map(Value::from),
        IntType::I32 => i32::decode(input).map(Value::from),
        IntType::U64 => u64::decode(input).map(Value::from),
        IntType::I64 => i64::decode(input).map(Value::from),
        IntType::U128 => u128::decode(input).map(Value::from),
        IntType::I128 => i128::decode(input).map(Value::from),
    }
}

/// Moves past a value without building it. The common kinds are not checked either.
#[inline]
pub(crate) fn skip(
    schema: &Schema,
    ty: TypeId,
    input: &mut Decoder<'_>,
) -> Result<(), DecodeError> {
    match &schema[ty] {
        Type::Bool | Type::Int(IntType::U8 | IntType::I8) => input.byte().map(drop),
        Type::Int(int) if int.bits() <= 64 => input.unsigned().map(drop),
        Type::Flags(_) => input.unsigned().map(drop),
        Type::Scalar(scalar) => match scalar.description().stored.numbers {
            1 => input.unsigned().map(drop),
            2 => input.unsigned().and_then(|_| input.unsigned()).map(drop),
            _ => (scalar.description().stored.read)(input).map(drop),
        },
        other => skip_other(schema, other, input),
    }
}

fn skip_other(schema: &Schema, ty: &Type, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
    let items = |count: usize, types: &[TypeId], input: &mut Decoder<'_>| {
        input.nested(Level::Collection, |input| {
            (0..count).try_for_each(|_| types.iter().try_for_each(|ty| skip(schema, *ty, input)))
        })
    };
    let fields = |fields: &[Field], input: &mut Decoder<'_>| {
        input.nested(Level::Record, |input| {
            fields.iter().try_for_each(|field| skip(schema, field.ty, input))
        })
    };
    match ty {
        Type::Option(_) if !input.flag()? => Ok(()),
        Type::Option(item) => items(1, &[*item], input),
        Type::Array(item, length) => {
            skip_if_empty(*length as usize, input)?;
            items(*length as usize, &[*item], input)
        }
        Type::List(item) | Type::Set(item) => items(input.length()?, &[*item], input),
        Type::Map(key, value) => items(input.length()?, &[*key, *value], input),
        Type::Struct(record) => {
            skip_if_empty(record.fields.len(), input)?;
            fields(&record.fields, input)
        }
        Type::Enum(choice) => fields(&read_variant(choice, input)?.fields, input),
        Type::Text(_) => input.text().map(drop),
        Type::BitSet(count) => input.bits(*count).map(drop),
        leaf => read_leaf(leaf, input).map(drop),
    }
}
