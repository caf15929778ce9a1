//! One pass over a save's bytes, which hands each struct of some types to a function.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::mem;

use timer_runtime::codec::{DecodeError, Decoder, Level, Sink};
use timer_runtime::schema::{Field, Type, TypeId, TypeTable};

use super::retype::{Retyper, Stored};
use crate::value::{Notes, Record, Value};

/// By type, whether its values can hold a value that `is_wanted` accepts, or are one. Only the
/// types that `is_open` accepts are looked into. A tagged value may be of any type.
pub fn holders(
    table: &TypeTable,
    is_wanted: &dyn Fn(TypeId) -> bool,
    is_open: fn(&Type) -> bool,
) -> Vec<bool> {
    let (mut outer, mut waiting) = (vec![Vec::new(); table.types().len()], Vec::new());
    for (id, ty) in table.types() {
        if is_open(ty) {
            ty.clone().for_each_link(|link| outer[link.index()].push(id));
        }
        waiting.extend((is_wanted(id) || *ty == Type::tagged()).then_some(id));
    }
    let mut holds = vec![false; outer.len()];
    while let Some(id) = waiting.pop() {
        if !mem::replace(&mut holds[id.index()], true) {
            waiting.append(&mut outer[id.index()]);
        }
    }
    holds
}

/// What a pass does.
pub(super) struct Edit<'a> {
    /// The struct types to change.
    pub(super) is_target: &'a dyn Fn(TypeId) -> bool,
    /// The fields that `change` needs. The others stay bytes.
    pub(super) is_needed: &'a dyn Fn(&Field) -> bool,
    /// It gets inner structs before the ones that hold them.
    pub(super) change: &'a mut dyn FnMut(&mut Record),
}

impl Edit<'_> {
    /// The changed bytes and their types, within the input's memory limit.
    pub(super) fn run(
        self,
        old: &TypeTable,
        declared: &TypeTable,
        input: Decoder<'_>,
    ) -> Result<Retyper, DecodeError> {
        let size = input.rest().len();
        let target = |(id, ty): (TypeId, &Type)| match ty {
            Type::Struct(record) if (self.is_target)(id) => {
                Some(record.fields.iter().map(self.is_needed).collect())
            }
            _ => None,
        };
        let targets: &[_] = &Vec::from_iter(old.types().map(target));
        let is_target = |id: TypeId| targets[id.index()].is_some();
        let (holds, memory_limit) = (&holders(old, &is_target, |_| true), input.memory_left());
        let pass = |has_tags, mut input: Decoder<'_>, change: &mut dyn FnMut(&mut Record)| {
            let mut pass = Pass {
                old,
                holds,
                targets,
                new: Retyper::new(old, declared, &|id| has_tags && is_target(id), size + size / 8),
                has_tags,
                change,
                memory_limit,
                spares: Vec::from_iter(old.types().map(|_| Spare::default())),
                count: 0,
                retyped: None,
            };
            let outcome = pass.value(old.root(), &mut input).and_then(|()| input.finish());
            (outcome.map(|()| pass.new), pass.retyped)
        };
        // Most migrations change only values, and need no tags and so no rewrite. Nested targets
        // cannot start again, and only a rewrite names two keys that have become one.
        let has_tags = old.types().any(|(id, ty)| match ty {
            Type::Set(key) | Type::Map(key, _) => holds[key.index()],
            _ => is_target(id) && ty.fields().iter().any(|field| holds[field.ty.index()]),
        });
        let (outcome, retyped) = pass(has_tags, input, self.change);
        let Some(Retyped { bytes, before, mut record }) = retyped else { return outcome };
        let mut count = 0;
        let change = &mut |next: &mut Record| {
            match count.cmp(&before) {
                Ordering::Less => {}
                Ordering::Equal => *next = mem::take(&mut record),
                Ordering::Greater => (self.change)(next),
            }
            count += 1;
        };
        pass(true, Decoder::new(&bytes), change).0
    }
}

/// The first record whose type has changed, after which a pass starts again with tags.
struct Retyped {
    record: Record,
    /// How many records came before it, and the state with just those changed.
    before: usize,
    bytes: Vec<u8>,
}

struct Pass<'a> {
    old: &'a TypeTable,
    /// By type, whether a target can be in it.
    holds: &'a [bool],
    /// For each type that is a target, which of its fields are needed.
    targets: &'a [Option<Vec<bool>>],
    new: Retyper,
    /// Whether each target is written after its type.
    has_tags: bool,
    change: &'a mut dyn FnMut(&mut Record),
    memory_limit: u64,
    /// By type.
    spares: Vec<Spare>,
    /// How many records were written.
    count: usize,
    retyped: Option<Retyped>,
}

/// The last record of a type, whose memory the next one uses.
#[derive(Default)]
struct Spare {
    record: Record,
    /// Where each stored field starts, and then where the last ends.
    starts: Vec<usize>,
}

impl Pass<'_> {
    #[inline]
    fn value(&mut self, ty: TypeId, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        if self.holds[ty.index()] {
            return self.holder(ty, input);
        }
        let start = input.rest();
        self.old.skip(ty, input)?;
        self.new.out.prefix(start, start.len() - input.rest().len());
        Ok(())
    }

    fn holder(&mut self, ty: TypeId, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        let (old, out) = (self.old, &mut self.new.out);
        let mut counted = |count: usize| {
            out.unsigned(count as u64);
            count
        };
        let (count, parts): (_, &[_]) = match &old[ty] {
            Type::Struct(record) => {
                return match &self.targets[ty.index()] {
                    Some(needed) => self.target(ty, &record.fields, needed, input),
                    None => self.fields(&record.fields, input),
                };
            }
            Type::Enum(choice) => {
                let variant = &choice.variants[counted(choice.read(input)?)];
                return self.fields(&variant.fields, input);
            }
            Type::Option(item) => {
                let is_some = input.flag()?;
                out.byte(is_some.into());
                (is_some.into(), &[*item])
            }
            Type::Array(_, 0) => return input.empty().map(|()| out.empty()),
            Type::Array(item, length) => (*length as usize, &[*item]),
            Type::List(item) | Type::Set(item) => (counted(input.length()?), &[*item]),
            Type::Map(key, value) => (counted(input.length()?), &[*key, *value]),
            _ => {
                let inner = old.read_tag(ty, input)?;
                // A target writes its own tag.
                if !self.has_tags || self.targets[inner.index()].is_none() {
                    counted(inner.index());
                }
                return self.value(inner, input);
            }
        };
        (0..count).try_for_each(|_| {
            input.nested(Level::Collection, |input| {
                parts.iter().try_for_each(|ty| self.value(*ty, input))
            })
        })
    }

    fn fields(&mut self, fields: &[Field], input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        input.nested(Level::Record, |input| {
            fields.iter().try_for_each(|field| self.value(field.ty, input))
        })
    }

    fn target(
        &mut self,
        ty: TypeId,
        fields: &[Field],
        needed: &[bool],
        input: &mut Decoder<'_>,
    ) -> Result<(), DecodeError> {
        let (start, mut kept) = (self.new.out.written().len(), Vec::new());
        let Spare { mut record, mut starts } = mem::take(&mut self.spares[ty.index()]);
        let (bytes, reusable, mut intact) = (input.rest(), record.notes.intact, 0);
        starts.clear();
        record.fields.truncate(64 - reusable.leading_zeros() as usize);
        record.name = self.new.record(ty).label.name.clone();
        // The output counts twice, because its buffer may double as it grows.
        let memory =
            self.memory_limit.checked_sub(2 * start as u64).ok_or(DecodeError::TOO_LARGE)?;
        *input = input.clone().with_memory_limit(memory);
        input.empty_if(fields.is_empty())?;
        input.enter(Level::Record)?;
        for (at, (field, is_needed)) in fields.iter().zip(needed).enumerate() {
            let bit = 1_u64.unbounded_shl(at as u32);
            starts.push(bytes.len() - input.rest().len());
            if reusable & bit != 0 {
                record.fields[at].1.read_again(&self.new.table, field.ty, input)?;
                intact |= bit;
                continue;
            }
            let name = self.new.record(ty).fields[at].label.name.clone();
            let value = if *is_needed && !self.holds[field.ty.index()] {
                intact |= bit;
                Value::read(&self.new.table, field.ty, input)?
            } else {
                let from = self.new.out.written().len();
                self.value(field.ty, input)?;
                let ty = self.new.record(ty).fields[at].ty;
                if !is_needed {
                    kept.push((name, ty));
                    continue;
                }
                let mut written =
                    Decoder::new(&self.new.out.written()[from..]).with_memory_limit(memory);
                let value = Value::read(&self.new.table, ty, &mut written)?;
                self.new.out.truncate(from);
                value
            };
            match record.fields.get_mut(at) {
                Some(old) => *old = (name, value),
                None => record.fields.push((name, value)),
            }
        }
        input.leave(Level::Record);
        starts.push(bytes.len() - input.rest().len());
        record.notes = Notes { renames: None, intact: if kept.is_empty() { intact } else { 0 } };
        let own = record.fields.as_ptr();
        (self.change)(&mut record);
        // It may have been swapped for one that was read earlier.
        record.notes.intact *= u64::from(record.fields.as_ptr() == own);
        let stored = Stored { intact: record.notes.intact, bytes, starts: &starts };
        let written = self.new.write_struct(&record, ty, &kept, stored)?;
        if self.has_tags {
            self.new.tag(start, written);
        } else if written != ty {
            let bytes = [&self.new.out.written()[..start], bytes].concat();
            self.retyped = Some(Retyped { record, before: self.count, bytes });
            return Err(DecodeError::ENDED);
        }
        self.count += 1;
        self.spares[ty.index()] = Spare { record, starts };
        Ok(())
    }
}
