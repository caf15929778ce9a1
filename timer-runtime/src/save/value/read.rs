//! Reading a dynamic value from bytes, by a schema.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Flags, Record, Value, Variant, skip};
use crate::codec::{DecodeError, Decoder, Level};
use crate::save::Save;
use crate::schema::{EnumType, Field, IntType, Label, Name, Schema, Type, TypeId};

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
            Type::Option(item) => {
                input.spend::<Self>(1)?;
                let item = input.nested(Level::Collection, |input| read(item, input))?;
                Ok(Self::Option(Some(Box::new(item))))
            }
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
                let variant = &choice.variants[read_variant(choice, input)?];
                input.spend::<Variant>(1)?;
                read_record::<SPELLED>(schema, &variant.label, &variant.fields, input)
                    .map(|record| Variant::from_parts(choice.label.name.clone(), record).into())
            }
            leaf => read_counted_leaf(leaf, input),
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
        input.spend::<(Name, Value)>(fields.len())?;
        let mut values = Vec::with_capacity(fields.len());
        for field in fields {
            let value = Value::read_with::<SPELLED>(schema, field.ty, input)?;
            values.push((field.label.name.clone(), value));
        }
        Ok(Record::from_parts(label.name.clone(), values))
    })
}

/// The index of a variant.
pub(super) fn read_variant(
    choice: &EnumType,
    input: &mut Decoder<'_>,
) -> Result<usize, DecodeError> {
    let place = usize::try_from(input.variant()?).ok();
    place.filter(|place| *place < choice.variants.len()).ok_or(DecodeError::invalid("variant"))
}

pub(super) fn skip_if_empty(count: usize, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
    if count == 0 { input.empty() } else { Ok(()) }
}

/// It is never inlined, to keep the recursion's stack frames small.
#[inline(never)]
fn read_counted_leaf(ty: &Type, input: &mut Decoder<'_>) -> Result<Value, DecodeError> {
    let value = read_leaf(ty, input)?;
    match &value {
        Value::Text(text) => input.spend::<u8>(text.len())?,
        Value::PrototypeRef(prototype) => input.spend::<u8>(prototype.id().len())?,
        Value::BitSet(bits) => input.spend::<u32>(bits.capacity())?,
        Value::Flags(flags) => {
            input.spend::<Flags>(1)?;
            input.spend::<Name>(flags.names.capacity())?;
            input.spend::<(Name, u64)>(flags.partial_masks.capacity())?;
        }
        _ => {}
    }
    Ok(value)
}

#[inline]
pub(super) fn read_leaf(ty: &Type, input: &mut Decoder<'_>) -> Result<Value, DecodeError> {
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
