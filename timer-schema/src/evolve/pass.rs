//! One pass over a save's bytes, which hands each struct of some types to a function.

use alloc::vec;
use alloc::vec::Vec;

use timer_runtime::codec::{DecodeError, Decoder, Level, Sink};
use timer_runtime::schema::{Field, Type, TypeId, TypeTable};

use super::retype::Retyper;
use crate::value::{Record, Value};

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
        if !core::mem::replace(&mut holds[id.index()], true) {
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
        mut input: Decoder<'_>,
    ) -> Result<Retyper, DecodeError> {
        let size = input.rest().len();
        let target = |(id, ty): (TypeId, &Type)| match ty {
            Type::Struct(record) if (self.is_target)(id) => {
                Some(record.fields.iter().map(self.is_needed).collect())
            }
            _ => None,
        };
        let targets: Vec<_> = old.types().map(target).collect();
        let is_target = |id: TypeId| targets[id.index()].is_some();
        let mut pass = Pass {
            old,
            holds: &holders(old, &is_target, |_| true),
            new: Retyper::new(old, declared, &is_target, size + size / 8),
            targets: &targets,
            change: self.change,
            memory_limit: input.memory_left(),
            spare: Record::default(),
        };
        pass.value(old.root(), &mut input)?;
        input.finish().map(|()| pass.new)
    }
}

struct Pass<'a> {
    old: &'a TypeTable,
    /// By type, whether a target can be in it.
    holds: &'a [bool],
    /// For each type that is a target, which of its fields are needed.
    targets: &'a [Option<Vec<bool>>],
    new: Retyper,
    change: &'a mut dyn FnMut(&mut Record),
    memory_limit: u64,
    /// The last record, whose memory the next one uses.
    spare: Record,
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
                if self.targets[inner.index()].is_none() {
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
        let mut record = core::mem::take(&mut self.spare);
        record.fields.clear();
        (record.name, record.renames) =
            (self.new.record(ty).label.name.clone(), Default::default());
        // The output counts twice, because its buffer may double as it grows.
        let memory =
            self.memory_limit.checked_sub(2 * start as u64).ok_or(DecodeError::TOO_LARGE)?;
        *input = input.clone().with_memory_limit(memory);
        input.empty_if(fields.is_empty())?;
        input.enter(Level::Record)?;
        for (at, (field, is_needed)) in fields.iter().zip(needed).enumerate() {
            let name = self.new.record(ty).fields[at].label.name.clone();
            if *is_needed && !self.holds[field.ty.index()] {
                record.fields.push((name, Value::read(&self.new.table, field.ty, input)?));
                continue;
            }
            let from = self.new.out.written().len();
            self.value(field.ty, input)?;
            let is_tagged = self.targets[field.ty.index()].is_some();
            let ty = if is_tagged { self.new.tagged } else { field.ty };
            if *is_needed {
                let mut written =
                    Decoder::new(&self.new.out.written()[from..]).with_memory_limit(memory);
                record.fields.push((name, Value::read(&self.new.table, ty, &mut written)?));
                self.new.out.written_mut().truncate(from);
            } else {
                kept.push((name, ty));
            }
        }
        input.leave(Level::Record);
        (self.change)(&mut record);
        let ty = self.new.write_struct(&record, ty, &kept)?;
        self.new.tag(start, ty);
        self.spare = record;
        Ok(())
    }
}
