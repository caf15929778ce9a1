//! Reading a dynamic value from bytes, by a schema.

use alloc::boxed::Box;
use alloc::vec::Vec;

use timer_runtime::PrototypeRef;
use timer_runtime::codec::{DecodeError, Decoder, Level};
use timer_runtime::save::{Save, bytes_of};
use timer_runtime::schema::{Field, IntType, Label, Name, Scalar, Type, TypeId, TypeTable};
use timer_runtime::view::View;

use super::{Flags, Record, Value, Variant};

impl From<View<'_>> for Value {
    fn from(view: View<'_>) -> Self {
        Self::read(view.table(), view.id(), &mut view.input()).expect("a view's bytes are valid")
    }
}

/// Moves past a value, and fails wherever [`Value::read`] would find it corrupt.
pub fn validate(table: &TypeTable, ty: TypeId, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
    match &table[ty] {
        leaf if leaf.is_leaf() && !matches!(leaf, Type::BitSet(_)) => {
            // The value is dropped at once, so it does not count against the limit.
            let limit = input.memory_left();
            read_leaf(leaf, input).map(|_| input.set_memory_limit(limit))
        }
        other => other.skip_parts(input, |part, input| validate(table, part, input)),
    }
}

impl Value {
    /// A Rust value as plain data.
    ///
    /// ```
    /// use timer_schema::Value;
    ///
    /// assert_eq!(Value::of(&(1_u8, Some(true))).to_string(), "(1, true)");
    /// assert_eq!(Value::of(&1_u8), Value::of(&1_i64));
    /// ```
    pub fn of<T: Save>(value: &T) -> Self {
        View::new(&TypeTable::of::<T>(), &bytes_of(value)).into()
    }

    /// Reads a value of the type `ty`.
    pub fn read(
        schema: &TypeTable,
        ty: TypeId,
        input: &mut Decoder<'_>,
    ) -> Result<Self, DecodeError> {
        Self::read_with::<false>(schema, ty, input)
    }

    /// With `SPELLED`, a value whose type has a text form of its own is read as that text.
    pub fn read_with<const SPELLED: bool>(
        schema: &TypeTable,
        ty: TypeId,
        input: &mut Decoder<'_>,
    ) -> Result<Self, DecodeError> {
        if SPELLED
            && let Some(text) = schema.spelling(ty).and_then(|text| (text.print)(input.rest()))
        {
            return schema.skip(ty, input).map(|()| Self::Text(text));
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
                input.empty_if(*length == 0)?;
                input.items(*length as usize, |input| read(item, input)).map(Self::Array)
            }),
            Type::List(item) => input.list(|input| read(item, input)).map(Self::List),
            Type::Set(item) => input.list(|input| read(item, input)).map(Self::Set),
            Type::Map(key, value) => {
                input.list(|input| Ok((read(key, input)?, read(value, input)?))).map(Self::Map)
            }
            Type::Struct(record) => {
                input.empty_if(record.fields.is_empty())?;
                read_record::<SPELLED>(schema, &record.label, &record.fields, input)
                    .map(Self::Struct)
            }
            Type::Enum(choice) => {
                let variant = &choice.variants[choice.read(input)?];
                input.spend::<Variant>(1)?;
                read_record::<SPELLED>(schema, &variant.label, &variant.fields, input)
                    .map(|record| Variant::from_parts(choice.label.name.clone(), record).into())
            }
            Type::Opaque(_) => read(&schema.read_tag(ty, input)?, input),
            leaf => read_leaf(leaf, input),
        }
    }

    /// Reads over a value, which is five times as fast as building one. If it `is_intact`, it is as
    /// it was read as this type, and what it holds is read over too.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_again(
        &mut self,
        is_intact: bool,
        table: &TypeTable,
        ty: TypeId,
        input: &mut Decoder<'_>,
    ) -> Result<(), DecodeError> {
        match self {
            Self::Bool(own) if is_intact => *own = Save::decode(input)?,
            Self::FP(own) if is_intact => *own = Save::decode(input)?,
            Self::FrameTimer(own) if is_intact => *own = Save::decode(input)?,
            Self::GameTimer(own) if is_intact => *own = Save::decode(input)?,
            Self::EntityRef(own) if is_intact => *own = Save::decode(input)?,
            other => match (other, &table[ty]) {
                (Self::Int(own), Type::Int(int)) if *int != IntType::U128 => {
                    *own = int.read(input)?;
                }
                (other, _) if is_intact => other.read_parts_again(table, ty, input)?,
                (other, _) => *other = Self::read(table, ty, input)?,
            },
        }
        Ok(())
    }

    #[inline(never)]
    fn read_parts_again(
        &mut self,
        table: &TypeTable,
        ty: TypeId,
        input: &mut Decoder<'_>,
    ) -> Result<(), DecodeError> {
        match (&mut *self, &table[ty]) {
            (Self::Struct(own), Type::Struct(record)) if !record.fields.is_empty() => {
                input.enter(Level::Record)?;
                for ((_, own), field) in own.fields.iter_mut().zip(&record.fields) {
                    own.read_again(true, table, field.ty, input)?;
                }
                input.leave(Level::Record);
                Ok(())
            }
            (Self::Variant(own), Type::Enum(choice)) if table.run(ty).is_some() => {
                own.record.name = choice.variants[choice.read(input)?].label.name.clone();
                Ok(())
            }
            _ => Self::read(table, ty, input).map(|value| *self = value),
        }
    }
}

fn read_record<const SPELLED: bool>(
    schema: &TypeTable,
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

/// It is never inlined, to keep the recursion's stack frames small.
#[inline(never)]
fn read_leaf(ty: &Type, input: &mut Decoder<'_>) -> Result<Value, DecodeError> {
    match ty {
        Type::Bool => Save::decode(input).map(Value::Bool),
        Type::Int(IntType::U128) => u128::decode(input).map(Value::from),
        Type::Int(int) => int.read(input).map(Value::Int),
        Type::F32 => Save::decode(input).map(Value::F32),
        Type::F64 => Save::decode(input).map(Value::F64),
        Type::Scalar(Scalar::FP) => Save::decode(input).map(Value::FP),
        Type::Scalar(Scalar::Scale) => Save::decode(input).map(Value::Scale),
        Type::Scalar(Scalar::Span) => Save::decode(input).map(Value::Span),
        Type::Scalar(Scalar::FrameTimer) => Save::decode(input).map(Value::FrameTimer),
        Type::Scalar(Scalar::GameTimer) => Save::decode(input).map(Value::GameTimer),
        Type::Scalar(Scalar::TimerPrototype) => Save::decode(input).map(Value::TimerPrototype),
        Type::Scalar(Scalar::EntityRef) => Save::decode(input).map(Value::EntityRef),
        Type::Scalar(Scalar::AssetRef) => Save::decode(input).map(Value::AssetRef),
        Type::Scalar(Scalar::PrototypeRef) => {
            let prototype = PrototypeRef::decode(input)?;
            input.spend::<u8>(prototype.id().len()).map(|()| prototype.into())
        }
        Type::Text(kind) => match input.text()? {
            text if kind.holds(text) => input.spend::<u8>(text.len()).map(|()| text.into()),
            _ => Err(DecodeError::invalid("text, too long for its type")),
        },
        Type::BitSet(count) => {
            let bytes = input.bits(*count)?;
            let is_set = |bit: &u32| bytes[*bit as usize / 8] >> (bit % 8) & 1 == 1;
            let ones = Vec::from_iter((0..*count).filter(is_set));
            input.spend::<u32>(ones.capacity()).map(|()| Value::BitSet(ones))
        }
        Type::Flags(flags) => {
            let flags = Flags::from_bits(flags, input.at_most(flags.mask(), "flags")?);
            input.spend::<Flags>(1)?;
            input.spend::<Name>(flags.names.capacity()).map(|()| flags.into())
        }
        _ => Err(DecodeError::invalid("value of an imported type")),
    }
}
