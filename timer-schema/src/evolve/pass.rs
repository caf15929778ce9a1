//! One pass over a save's bytes, which hands each struct of some types to a function.
//!
//! It reads each record over the last one, copies the fields that the function left alone, and writes
//! them in the declared order. If the records of a type end up with different shapes, each starts with
//! the index of its type. If they all have the game's shape, the save needs no rewrite.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem;

use timer_runtime::codec::{DecodeError, Decoder, Encoder, Level, Sink};
use timer_runtime::schema::{Field, Name, Type, TypeId, TypeTable};

use super::layout::{Layout, Source};
use super::retype::Retyper;
use crate::graph::{links, reachable};
use crate::value::{Notes, Record, Value};

/// By type, whether its values can hold a value that `is_wanted` accepts, or are one. Only the
/// types that `is_open` accepts are looked into. A tagged value may be of any type.
pub fn holders(
    table: &TypeTable,
    is_wanted: &dyn Fn(TypeId) -> bool,
    is_open: fn(&Type) -> bool,
) -> Vec<bool> {
    let (mut outer, mut wanted) = (vec![Vec::new(); table.types().len()], Vec::new());
    for (id, ty) in table.types() {
        if is_open(ty) {
            links(ty).into_iter().for_each(|link| outer[link.index()].push(id));
        }
        wanted.extend((is_wanted(id) || *ty == Type::tagged()).then_some(id));
    }
    let found = reachable(wanted, &|id| outer[id.index()].clone());
    table.types().map(|(id, _)| found.contains(&id)).collect()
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
        let is_target = |id| matches!(old[id], Type::Struct(_)) && (self.is_target)(id);
        let holds = &holders(old, &is_target, |_| true);
        let role = |field: &Field| match (self.is_needed)(field) {
            false => (field.ty, Role::Kept),
            true if holds[field.ty.index()] => (field.ty, Role::Holder),
            true => (field.ty, Role::Plain),
        };
        let roles =
            |(id, ty): (_, &Type)| is_target(id).then(|| ty.fields().iter().map(role).collect());
        let targets = &Vec::from_iter(old.types().map(roles));
        // An outer target reads the inner ones by their tags. Only a rewrite names two keys that
        // have become one, and tags bring that about.
        let tags_at_once = old.types().any(|(id, ty)| match ty {
            Type::Set(key) | Type::Map(key, _) => holds[key.index()],
            _ => is_target(id) && ty.fields().iter().any(|field| holds[field.ty.index()]),
        });
        let mut pass = Pass {
            old,
            declared,
            holds,
            targets,
            new: Retyper::new(old, declared, &is_target, size + size / 8),
            change: self.change,
            uncopied: input.rest(),
            memory_limit: input.memory_left(),
            by_type: Vec::from_iter(old.types().map(|_| Known::default())),
            untagged: (!tags_at_once).then(Untagged::default),
            needs_tags: false,
        };
        match &old[old.root()] {
            // The fields after the last target are copied unread, which spares a pass over them.
            Type::Struct(root) if !is_target(old.root()) => {
                let last = root.fields.iter().rposition(|field| holds[field.ty.index()]);
                input.enter(Level::Record)?;
                for field in &root.fields[..last.map_or(0, |last| last + 1)] {
                    pass.value(field.ty, &mut input)?;
                }
            }
            _ => input.whole(|input| pass.value(old.root(), input))?,
        }
        pass.new.out.bytes(pass.uncopied);
        Ok(pass.finish())
    }
}

struct Pass<'a> {
    old: &'a TypeTable,
    declared: &'a TypeTable,
    /// By type, whether a target can be in it.
    holds: &'a [bool],
    /// For each type that is a target, its fields.
    targets: &'a [Option<Vec<(TypeId, Role)>>],
    new: Retyper,
    change: &'a mut dyn FnMut(&mut Record),
    /// The old bytes, from the first that is neither copied nor replaced yet.
    uncopied: &'a [u8],
    memory_limit: u64,
    by_type: Vec<Known>,
    /// `None` if each target gets its tag at once.
    untagged: Option<Untagged>,
    /// Whether a target's place no longer tells its type.
    needs_tags: bool,
}

/// What becomes of a target's field.
#[derive(Clone, Copy)]
enum Role {
    /// It stays bytes.
    Kept,
    /// It becomes a value, once the targets in it are changed.
    Holder,
    /// It becomes a value.
    Plain,
}

/// The tags that were put off, each after its distance from the one before.
#[derive(Default)]
struct Untagged {
    tags: Encoder,
    last_start: usize,
}

/// What the targets of one type have left for the next.
#[derive(Default)]
struct Known {
    spare: Option<Box<Spare>>,
    layouts: Vec<Layout>,
    /// The type that the first one was written as.
    became: Option<TypeId>,
}

/// The last record of a type, whose memory the next one uses.
#[derive(Default)]
struct Spare {
    record: Record,
    /// As its [`Layout`] has it.
    in_order: u64,
    /// Where each stored field starts, and then where the last ends.
    starts: Vec<usize>,
}

impl Pass<'_> {
    /// Adds the tags that were put off. Most migrations treat all records alike, and need none.
    fn finish(self) -> Retyper {
        let Self { mut new, untagged: Some(Untagged { tags, .. }), .. } = self else {
            return self.new;
        };
        if !self.needs_tags && !new.named.iter().any(|id| self.holds.get(id.index()) == Some(&true))
        {
            new.untag(self.old, |id| self.by_type[id.index()].became.unwrap_or(id));
            return new;
        }
        let room = Vec::with_capacity(new.out.written().len() + tags.written().len());
        let plain = mem::replace(&mut new.out, Encoder::new(room));
        let (mut tags, mut done) = (Decoder::new(tags.written()), 0);
        while let (Ok(distance), Ok(tag)) = (tags.unsigned(), tags.unsigned()) {
            new.out.copy(&plain, done..done + distance as usize);
            new.out.unsigned(tag);
            done += distance as usize;
        }
        new.out.bytes(&plain.written()[done..]);
        new
    }

    /// Moves past a value. Its bytes are copied only when a target comes, all in one step.
    #[inline]
    fn value(&mut self, ty: TypeId, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        if self.holds[ty.index()] { self.holder(ty, input) } else { self.old.skip(ty, input) }
    }

    fn holder(&mut self, ty: TypeId, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        match (&self.old[ty], &self.targets[ty.index()]) {
            (_, Some(fields)) => {
                self.copy_up_to(input);
                self.target(ty, fields, input).map(|()| self.skip_up_to(input))
            }
            (Type::Opaque(_), _) => {
                self.copy_up_to(input);
                let inner = self.old.read_tag(ty, input)?;
                if self.targets[inner.index()].is_some() {
                    // It gets a new tag.
                    self.needs_tags = true;
                    self.skip_up_to(input);
                }
                self.value(inner, input)
            }
            (other, None) => {
                let pass = RefCell::new(self);
                other.skip_parts(input, |part, input| pass.borrow_mut().value(part, input))
            }
        }
    }

    fn copy_up_to(&mut self, input: &Decoder<'_>) {
        self.new.out.prefix(self.uncopied, self.uncopied.len() - input.rest().len());
        self.skip_up_to(input);
    }

    fn skip_up_to(&mut self, input: &Decoder<'_>) {
        self.uncopied = &self.uncopied[self.uncopied.len() - input.rest().len()..];
    }

    /// Writes a target's field, with the targets in it changed.
    fn copy(&mut self, ty: TypeId, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        self.skip_up_to(input);
        self.value(ty, input).map(|()| self.copy_up_to(input))
    }

    fn target(
        &mut self,
        ty: TypeId,
        fields: &[(TypeId, Role)],
        input: &mut Decoder<'_>,
    ) -> Result<(), DecodeError> {
        let start = self.new.out.written().len();
        // The output counts twice, because its buffer may double as it grows.
        let spent = 2 * (start + self.untagged.as_ref().map_or(0, |it| it.tags.written().len()));
        let memory = self.memory_limit.checked_sub(spent as u64).ok_or(DecodeError::TOO_LARGE)?;
        input.set_memory_limit(memory);
        input.empty_if(fields.is_empty())?;
        input.enter(Level::Record)?;

        let mut spare = self.by_type[ty.index()].spare.take().unwrap_or_default();
        let Spare { record, in_order, starts } = &mut *spare;
        let (bytes, mut kept) = (input.rest(), Vec::new());
        let (mut there, mut reusable, mut intact) = (*in_order, record.notes.intact, 0);
        record.fields.truncate(there.count_ones() as usize);
        starts.resize(fields.len() + 1, 0);
        let mut at = 0;
        for (place, (&(old, role), end)) in fields.iter().zip(&mut starts[1..]).enumerate() {
            if there & 1 == 0 {
                record.fields.insert(at, (self.field(ty, place).0, Value::Int(0)));
                reusable <<= 1;
            }
            let value = &mut record.fields[at].1;
            match role {
                Role::Plain => {
                    value.read_again(reusable & 1 == 1, &self.new.table, old, input)?;
                    (intact, at) = (intact | 1_u64.unbounded_shl(at as u32), at + 1);
                }
                Role::Holder => {
                    (*value, at) = (self.changed(old, self.field(ty, place).1, input)?, at + 1);
                }
                Role::Kept => {
                    self.copy(old, input)?;
                    kept.push((record.fields.remove(at).0, self.field(ty, place).1));
                }
            }
            *end = bytes.len() - input.rest().len();
            (there, reusable) = (there >> 1, reusable >> 1);
        }
        input.leave(Level::Record);
        record.name = self.new.table[ty].label().map(|it| it.name.clone()).unwrap_or_default();
        record.notes = Notes { renames: None, intact };

        let own = record.fields.as_ptr();
        (self.change)(record);
        // It may have been swapped for one that was read earlier.
        record.notes.intact *= u64::from(record.fields.as_ptr() == own);
        *in_order = self.write(record, ty, start, Source { bytes, starts, kept: &kept })?;
        self.by_type[ty.index()].spare = Some(spare);
        Ok(())
    }

    /// The name and the type of a target's field, in the new table.
    fn field(&self, ty: TypeId, place: usize) -> (Name, TypeId) {
        let field = &self.new.table[ty].fields()[place];
        (field.label.name.clone(), field.ty)
    }

    /// Reads a value that holds targets, with those changed.
    fn changed(
        &mut self,
        old: TypeId,
        new: TypeId,
        input: &mut Decoder<'_>,
    ) -> Result<Value, DecodeError> {
        let (from, memory) = (self.new.out.written().len(), input.memory_left());
        self.copy(old, input)?;
        let mut written = Decoder::new(&self.new.out.written()[from..]).with_memory_limit(memory);
        Value::read(&self.new.table, new, &mut written).inspect(|_| self.new.out.truncate(from))
    }

    /// Writes the rest of a target of the type `ty`, whose bytes begin at `start`. Gives the stored
    /// fields that are still in order.
    fn write(
        &mut self,
        record: &Record,
        ty: TypeId,
        start: usize,
        source: Source<'_>,
    ) -> Result<u64, DecodeError> {
        let Known { layouts, became, .. } = &mut self.by_type[ty.index()];
        let at = layouts.iter().rposition(|layout| layout.suits(record)).unwrap_or_else(|| {
            layouts.push(Layout::new(record, ty, self.declared, &mut self.new));
            layouts.len() - 1
        });
        let written = layouts[at].write(record, source, &mut self.new)?;
        self.needs_tags |= *became.get_or_insert(written) != written;
        match &mut self.untagged {
            Some(Untagged { tags, last_start }) => {
                tags.unsigned((start - mem::replace(last_start, start)) as u64);
                tags.unsigned(written.0.into());
            }
            None => self.new.tag(start, written),
        }
        Ok(layouts[at].in_order)
    }
}
