//! From the bytes of a value to a patch that sets each of its parts.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::error::Error;

use timer_runtime::codec::{DecodeError, Decoder};
use timer_runtime::{Save, TimerPrototype};
use timer_schema::{Scalar, Schema, Type, TypeId};

use super::target::Target;
use super::{Patch, Patches, Run, Setting, TimerPatch};
use crate::limits::{MAX_EDITED_ITEMS, TOO_MANY_EDITED_ITEMS};
use crate::sort::sort_by_bytes;

/// The error is a message, or the [`DecodeError`] of a value that had an error of its own.
pub(crate) type Outcome<T = Patch> = Result<T, Box<dyn Error>>;

struct Splitter<'a> {
    patches: &'a mut Patches,
    schema: &'a Schema,
    input: Decoder<'a>,
    /// Where the input ends among the bytes of the patches, which the parts then share.
    end: usize,
}

/// The parts of some flags.
pub(crate) fn places_of_bits(bits: u64) -> Vec<u32> {
    (0..u64::BITS).filter(|bit| bits >> bit & 1 == 1).collect()
}

impl Patches {
    /// The parts of a whole value, which `schema` has encoded. Any other patch has none.
    ///
    /// An item of a collection is split further only if `wanted` has it.
    pub(crate) fn split(
        &mut self,
        schema: &Schema,
        value: Patch,
        wanted: Patch,
        target: &Target<'_>,
    ) -> Outcome {
        let Patch::Whole(run) = value else { return Ok(Patch::NO_PARTS) };
        let (bytes, open, mut ty) = (self.bytes(value).to_vec(), self.open.len(), target.ty);
        let (mut input, end) = (Decoder::new(&bytes), run.range().end);
        while let Type::Option(item) = schema[ty] {
            ty = if input.flag()? { item } else { return Ok(Patch::NO_PARTS) };
        }
        let parts = Splitter { patches: self, schema, input, end }.parts(wanted, target);
        self.open.truncate(open);
        parts
    }
}

impl Splitter<'_> {
    fn parts(&mut self, wanted: Patch, target: &Target<'_>) -> Outcome {
        let (start, shape) = (self.patches.open.len(), target.shape());
        let parts: Vec<u32> = match (target.fields(), shape) {
            (Some(fields), _) => (0..fields.len() as u32).collect(),
            (_, Type::Enum(choice)) => [choice.read(&mut self.input)? as u32].into(),
            (_, Type::Flags(_)) => places_of_bits(self.input.unsigned()?),
            (_, Type::Array(_, length)) => (0..*length).collect(),
            _ => match self.input.length()? {
                length @ ..=MAX_EDITED_ITEMS => (0..length as u32).collect(),
                _ => return Err(TOO_MANY_EDITED_ITEMS.into()),
            },
        };
        for mut part in parts {
            if let Type::Set(key) | Type::Map(key, _) = *shape {
                let key = self.whole(key)?;
                part = self.patches.key_number(key);
            }
            let patch = match target.part(part) {
                _ if matches!(shape, Type::Set(_) | Type::Flags(_)) => Patch::Present,
                item if target.is_collection() && self.patches.part(wanted, part).is_none() => {
                    self.whole(item.ty)?
                }
                inside => self.value(&inside)?,
            };
            self.patches.open.push(Setting::unwritten(part, patch));
        }
        if matches!(shape, Type::Set(_) | Type::Map(..)) {
            let mut keyed = self.patches.open.split_off(start);
            sort_by_bytes(&mut keyed, |setting| setting.part.to_be_bytes());
            self.patches.open.append(&mut keyed);
        }
        Ok(self.patches.close(start))
    }

    /// The next value, in the form that inheritance merges.
    fn value(&mut self, target: &Target<'_>) -> Outcome {
        let start = self.position();
        match &self.schema[target.ty] {
            Type::Enum(_) if target.variant.is_some() => self.parts(Patch::NO_PARTS, target),
            Type::Struct(it) if !it.fields.is_empty() => self.parts(Patch::NO_PARTS, target),
            Type::Scalar(Scalar::TimerPrototype) => {
                let timer = TimerPrototype::decode(&mut self.input)?;
                Ok(Patch::Timer(TimerPatch::new(timer.span(), timer.start())))
            }
            Type::Option(item) => {
                match self.input.flag()?.then(|| self.value(&target.of_type(*item))).transpose()? {
                    None | Some(Patch::Whole(_)) => Ok(self.since(start)),
                    Some(partial) => Ok(partial),
                }
            }
            _ => Ok(self.whole(target.ty)?),
        }
    }

    fn whole(&mut self, ty: TypeId) -> Result<Patch, DecodeError> {
        let start = self.position();
        self.schema.skip(ty, &mut self.input).map(|()| self.since(start))
    }

    fn position(&self) -> usize {
        self.end - self.input.rest().len()
    }

    fn since(&self, start: usize) -> Patch {
        Patch::Whole(Run::new(start, self.position()))
    }
}
