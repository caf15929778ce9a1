//! Writes the records that a pass has changed, as much like the game's own type as they allow.
//!
//! If a migration leaves just the declared fields, the save then needs no rewrite.

use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use timer_runtime::codec::{DecodeError, Level, Sink};
use timer_runtime::schema::{Name, Type, TypeId, TypeTable};

use super::names::answers_to;
use super::retype::Retyper;
use crate::names::is_name_of;
use crate::value::Record;

/// How to write the records of one stored type that have the same names in the same order.
pub(super) struct Layout {
    name: Name,
    stored: TypeId,
    /// In the declared order.
    parts: Vec<Part>,
    /// The type of the last record that was written.
    written: Option<TypeId>,
    /// A bit for each stored field that the record starts with, in their stored order.
    pub(super) in_order: u64,
}

struct Part {
    name: Name,
    /// Its place in the record.
    at: usize,
    /// Its place among the stored fields, if it is one, and its stored type.
    stored: (usize, TypeId),
    /// Its declared type, if that is a leaf with no name.
    leaf: Option<TypeId>,
    /// Its type in the last record.
    written: TypeId,
}

/// What a record was read from.
pub(super) struct Source<'a> {
    pub(super) bytes: &'a [u8],
    /// Where each stored field starts, and then where the last ends.
    pub(super) starts: &'a [usize],
    /// The fields that are not in the record, and were written already.
    pub(super) kept: &'a [(Name, TypeId)],
}

impl Layout {
    pub(super) fn new(
        record: &Record,
        stored: TypeId,
        declared: &TypeTable,
        new: &mut Retyper,
    ) -> Self {
        let is_it = |ty: &&Type| ty.label().is_some_and(|label| answers_to(label, &record.name));
        let fields = declared.types().map(|(_, ty)| ty).find(is_it).map_or(&[][..], Type::fields);
        let place = |name: &str| fields.iter().position(|field| is_name_of(&field.label, name));
        let (mut parts, mut in_order) = (Vec::new(), 0_u64);
        for (at, (name, _)) in record.fields.iter().enumerate() {
            let were = new.table[stored].fields().iter().enumerate();
            let was = were.clone().skip(at).chain(were).find(|(_, it)| it.label.name == *name);
            let bit = was.map_or(0, |(at, _)| 1_u64.unbounded_shl(at as u32));
            if in_order.count_ones() as usize == at && bit > in_order {
                in_order |= bit;
            }
            let stored @ (_, was) = was.map_or((0, new.tagged), |(at, field)| (at, field.ty));
            let leaf = place(name).map(|at| &declared[fields[at].ty]);
            let leaf = leaf.filter(|ty| ty.is_leaf() && ty.label().is_none());
            let leaf = leaf.map(|ty| if new.table[was] == *ty { was } else { new.add(ty.clone()) });
            parts.push(Part { name: name.clone(), at, stored, leaf, written: was });
        }
        parts.sort_by_cached_key(|part| place(&part.name).map_or(u64::MAX, |at| at as u64));
        Self { name: record.name.clone(), stored, parts, written: None, in_order }
    }

    #[inline]
    pub(super) fn suits(&self, record: &Record) -> bool {
        self.name == record.name
            && self.parts.len() == record.fields.len()
            && self.parts.iter().all(|part| record.fields[part.at].0 == part.name)
    }

    /// Writes a record that it suits, and gives its type. Intact fields are copied.
    #[inline]
    pub(super) fn write(
        &mut self,
        record: &Record,
        Source { bytes, starts, kept }: Source<'_>,
        new: &mut Retyper,
    ) -> Result<TypeId, DecodeError> {
        if kept.is_empty() && self.parts.is_empty() {
            new.out.empty();
        }
        new.nested(Level::Record, |new| {
            // Stored fields that are yet to be copied. Neighbours go in one step.
            let mut waiting = 0..0;
            let copy = |new: &mut Retyper, Range { start, end }: Range<usize>| {
                if start < end {
                    new.out.prefix(&bytes[starts[start]..], starts[end] - starts[start]);
                }
            };
            for part in &mut self.parts {
                let (at, was) = part.stored;
                let ty = if record.notes.is_intact(part.at) {
                    if waiting.end != at {
                        copy(new, mem::replace(&mut waiting, at..at));
                    }
                    waiting.end += 1;
                    was
                } else {
                    copy(new, mem::take(&mut waiting));
                    let value = &record.fields[part.at].1;
                    match part.leaf {
                        Some(leaf) if value.write_leaf(&new.table[leaf], &mut new.out) => leaf,
                        _ => new.write_part(value, was)?,
                    }
                };
                if ty != part.written {
                    (part.written, self.written) = (ty, None);
                }
            }
            copy(new, waiting);
            Ok(())
        })?;
        Ok(*self.written.get_or_insert_with(|| {
            let parts = self.parts.iter().map(|part| (&part.name, part.written));
            let fields = kept.iter().map(|(name, ty)| (name, *ty)).chain(parts);
            new.struct_type(&self.name, &Vec::from_iter(fields), self.stored)
        }))
    }
}
