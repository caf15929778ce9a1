//! Moving past an encoded value without building it.

use alloc::vec::Vec;

use super::scalar::{IntType, Scalar};
use super::types::{Field, Type, TypeId};
use crate::codec::{DecodeError, Decoder, Level};

type Skipped = Result<(), DecodeError>;

impl Type {
    /// Calls `part` to move past each value that this one holds. It fails for a [`Run`]'s leaf.
    #[inline]
    pub fn skip_parts(
        &self,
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
        match self {
            Type::Option(_) if !input.flag()? => Ok(()),
            Type::Option(item) => items(1, &[*item], input),
            Type::Array(item, length) => {
                input.empty_if(*length == 0)?;
                items(*length as usize, &[*item], input)
            }
            Type::List(item) | Type::Set(item) => items(input.length()?, &[*item], input),
            Type::Map(key, value) => items(input.length()?, &[*key, *value], input),
            Type::Struct(record) => {
                input.empty_if(record.fields.is_empty())?;
                fields(&record.fields, input)
            }
            Type::Enum(choice) => fields(&choice.variants[choice.read(input)?].fields, input),
            Type::Text(_) | Type::Scalar(Scalar::PrototypeRef) => input.text().map(drop),
            Type::BitSet(count) => input.bits(*count).map(drop),
            Type::Scalar(Scalar::TimerPrototype) if input.byte()? == 0 => Ok(()),
            Type::Scalar(Scalar::TimerPrototype) => input.unsigned().map(drop),
            _ => Err(DecodeError::invalid("value of an imported type")),
        }
    }
}

/// A sequence of up to 32 single bytes and variable-length numbers, which one short loop skips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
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

    /// The run of each type that is one.
    pub(super) fn of_each(types: &[Type]) -> Vec<Option<Self>> {
        let mut runs: Vec<_> = types.iter().map(Self::of_leaf).collect();
        // A type mostly comes before the types that it holds, so a few passes from the end find
        // nearly every run. One that is missed is only skipped more slowly.
        for _ in 0..4 {
            for (at, ty) in types.iter().enumerate().rev() {
                runs[at] = runs[at].or_else(|| joined(ty, &runs));
            }
        }
        runs
    }

    pub(super) fn of_leaf(ty: &Type) -> Option<Self> {
        Some(match ty {
            Type::Bool | Type::Int(IntType::U8 | IntType::I8) => Self::bytes(1),
            Type::F32 => Self::bytes(4),
            Type::F64 => Self::bytes(8),
            Type::Int(IntType::U128 | IntType::I128) => Self::bytes(16),
            Type::Int(_) | Type::Flags(_) => Self::numbers(1),
            Type::Scalar(Scalar::FP | Scalar::Scale | Scalar::Span) => Self::numbers(1),
            Type::Scalar(Scalar::FrameTimer | Scalar::GameTimer | Scalar::EntityRef) => {
                Self::numbers(2)
            }
            Type::Scalar(Scalar::AssetRef) => Self::bytes(8),
            _ => return None,
        })
    }

    /// This run followed by `next`, if both fit in one.
    pub fn join(self, next: Self) -> Option<Self> {
        let count = self.count + next.count;
        (count <= u32::BITS)
            .then(|| Self { count, numbers: self.numbers | next.numbers << self.count })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip(self, input: &mut Decoder<'_>) -> Skipped {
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
