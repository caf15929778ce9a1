//! Moving past an encoded value without building it.

use alloc::vec::Vec;

use super::read::{read_leaf, read_variant, skip_if_empty};
use crate::codec::{DecodeError, Decoder, Level};
use crate::schema::{Field, IntType, Schema, Type, TypeId};

type Skipped = Result<(), DecodeError>;

/// Moves past a value. Numbers and timers are not validated.
pub(crate) fn skip(schema: &Schema, ty: TypeId, input: &mut Decoder<'_>) -> Skipped {
    match Run::of_leaf(&schema[ty]) {
        Some(run) => run.skip(input),
        None => for_each_part(&schema[ty], input, |part, input| skip(schema, part, input)),
    }
}

/// Moves past a value, and fails wherever [`Value::read`](super::Value::read) would find it corrupt.
pub fn validate(schema: &Schema, ty: TypeId, input: &mut Decoder<'_>) -> Skipped {
    match &schema[ty] {
        Type::Text(_) => read_leaf(&schema[ty], input).map(drop),
        other => for_each_part(other, input, |part, input| validate(schema, part, input)),
    }
}

/// Calls `part` to move past each value that this one holds. A leaf is read and dropped.
#[inline]
fn for_each_part(
    ty: &Type,
    input: &mut Decoder<'_>,
    part: impl Fn(TypeId, &mut Decoder<'_>) -> Skipped,
) -> Skipped {
    let items = |count: usize, types: &[TypeId], input: &mut Decoder<'_>| {
        input.nested(Level::Collection, |input| {
            (0..count).try_for_each(|_| types.iter().try_for_each(|ty| part(*ty, input)))
        })
    };
    let fields = |fields: &[Field], input: &mut Decoder<'_>| {
        input.nested(Level::Record, |input| {
            fields.iter().try_for_each(|field| part(field.ty, input))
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
        Type::Enum(choice) => fields(&choice.variants[read_variant(choice, input)?].fields, input),
        Type::Text(_) => input.text().map(drop),
        Type::BitSet(count) => input.bits(*count).map(drop),
        leaf => read_leaf(leaf, input).map(drop),
    }
}

/// A sequence of up to 32 single bytes and variable-length numbers, which one short loop skips.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    count: u32,
    /// Bit `n` is set if item `n` is a variable-length number.
    numbers: u32,
}

impl Run {
    const fn bytes(count: u32) -> Self {
        Self { count, numbers: 0 }
    }

    const fn numbers(count: u32) -> Self {
        Self { count, numbers: (1 << count) - 1 }
    }

    #[inline]
    fn of_leaf(ty: &Type) -> Option<Self> {
        Some(match ty {
            Type::Bool | Type::Int(IntType::U8 | IntType::I8) => Self::bytes(1),
            Type::F32 => Self::bytes(4),
            Type::F64 => Self::bytes(8),
            Type::Int(IntType::U128 | IntType::I128) => Self::bytes(16),
            Type::Int(_) | Type::Flags(_) => Self::numbers(1),
            Type::Scalar(scalar) => match scalar.description().stored.numbers {
                0 => return None,
                count => Self::numbers(count.into()),
            },
            _ => return None,
        })
    }

    /// This run followed by `next`, if both fit in one.
    pub(crate) fn join(self, next: Self) -> Option<Self> {
        let count = self.count + next.count;
        (count <= u32::BITS)
            .then(|| Self { count, numbers: self.numbers | next.numbers << self.count })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn skip(self, input: &mut Decoder<'_>) -> Skipped {
        // No run leaves this window, so an index that is masked to a byte needs no bounds check.
        let Some(window) = input.rest().first_chunk::<256>() else {
            return self.skip_slowly(input);
        };
        let (mut length, mut numbers) = (0, u64::from(self.numbers) | 1 << self.count);
        while numbers > 1 {
            if numbers & 1 == 1 {
                match window[length & 0xff] & 7 {
                    7 => return self.skip_slowly(input),
                    extra => length += usize::from(extra),
                }
            }
            (length, numbers) = (length + 1, numbers >> 1);
        }
        input.bytes(length).map(drop)
    }

    #[cold]
    fn skip_slowly(self, input: &mut Decoder<'_>) -> Skipped {
        (0..self.count).try_for_each(|at| match self.numbers >> at & 1 {
            0 => input.byte().map(drop),
            _ => input.unsigned().map(drop),
        })
    }
}

/// Skips many values of one schema quickly, by taking a whole struct of numbers as one run.
#[derive(Debug)]
pub struct Skipper {
    /// By type.
    runs: Vec<Option<Run>>,
}

impl Skipper {
    /// The skipper for a schema. Its methods must get the same schema.
    pub fn new(schema: &Schema) -> Self {
        let mut runs: Vec<_> = schema.types().map(|(_, ty)| Run::of_leaf(ty)).collect();
        // A type mostly comes before the types that it holds, so a few passes from the end find
        // nearly every run. One that is missed is only skipped more slowly.
        for _ in 0..4 {
            for at in (0..runs.len()).rev() {
                runs[at] = runs[at].or_else(|| joined(&schema[TypeId(at as u32)], &runs));
            }
        }
        Self { runs }
    }

    pub(crate) fn run(&self, ty: TypeId) -> Option<Run> {
        self.runs[ty.index()]
    }

    /// Moves past a value. Numbers, timers and the depth inside a run are not validated.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip(&self, schema: &Schema, ty: TypeId, input: &mut Decoder<'_>) -> Skipped {
        match self.run(ty) {
            Some(run) => run.skip(input),
            None => self.skip_parts(schema, ty, input),
        }
    }

    fn skip_parts(&self, schema: &Schema, ty: TypeId, input: &mut Decoder<'_>) -> Skipped {
        // A struct is spelled out, so that the runs of its fields are inlined.
        match &schema[ty] {
            Type::Struct(record) if !record.fields.is_empty() => {
                input.enter(Level::Record)?;
                for field in &record.fields {
                    self.skip(schema, field.ty, input)?;
                }
                input.leave(Level::Record);
                Ok(())
            }
            other => for_each_part(other, input, |part, input| self.skip(schema, part, input)),
        }
    }
}

/// The run of a type whose parts are all runs.
fn joined(ty: &Type, runs: &[Option<Run>]) -> Option<Run> {
    let join = |run: Run, part: TypeId| run.join(runs[part.index()]?);
    match ty {
        Type::Struct(record) if record.fields.is_empty() => Some(Run::bytes(1)),
        Type::Struct(record) => {
            record.fields.iter().try_fold(Run::bytes(0), |run, field| join(run, field.ty))
        }
        Type::Array(item, length @ 1..) => {
            (0..*length).try_fold(Run::bytes(0), |run, _| join(run, *item))
        }
        Type::Enum(choice) if choice.variants.iter().all(|variant| variant.fields.is_empty()) => {
            Some(Run::numbers(1))
        }
        _ => None,
    }
}
