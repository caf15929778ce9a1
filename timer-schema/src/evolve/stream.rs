//! Rewrites an old save in one pass over its bytes, by the plan for each place in it.

use alloc::vec::Vec;
use core::cell::RefCell;

use super::changes::Changes;
use super::error::{EvolveError, SMALL_VALUE, brief_at};
use super::evolver::{Evolver, Origin, PrototypeIds, Written};
use super::plan::{Fields, Items, Part, PlaceId, Plan, Planner, Stretch};
use crate::schema::Schema;
use crate::value::Value;
use timer_runtime::codec::{DecodeError, Decoder, Level, Sink};
use timer_runtime::path::{PathKey, PathStep};
use timer_runtime::schema::{Type, TypeId, TypeTable};

/// The settings for rewriting a stored value.
#[derive(Clone, Copy)]
pub struct Rewrite<'a> {
    /// The types to write.
    pub schema: &'a Schema,
    /// What the value was stored with.
    pub origin: Origin<'a>,
    /// If given, each reference to a prototype is looked up.
    pub prototypes: Option<&'a PrototypeIds<'a>>,
    /// If false, keys that became equal are left for the decoder to refuse. Finding them here takes
    /// a sort, which costs several times the rest of a load.
    pub checks_keys: bool,
}

impl Rewrite<'_> {
    /// Whether a rewrite between these types would only copy the bytes.
    pub fn is_needless(stored: &TypeTable, schema: &Schema, looks_up_prototypes: bool) -> bool {
        let mut planner =
            Planner::new(Evolver::new(schema, None, 0, 0), stored, looks_up_prototypes);
        planner.is_unchanged(stored.root(), schema.root())
    }

    /// Rewrites the value that `input` holds, within the input's memory limit, and moves past it.
    /// The bytes are for [`Decoder::of_evolved`].
    pub fn run(self, input: &mut Decoder<'_>) -> Result<(Vec<u8>, Changes), EvolveError> {
        let Self { schema, origin, prototypes, checks_keys } = self;
        let size = input.rest().len();
        let evolver = Evolver::new(schema, Some(origin), size + size / 4, input.memory_left());
        let planner = Planner::new(evolver, origin.schema, prototypes.is_some());
        let mut stream =
            Stream { planner, prototypes, checks_keys, unchecked: 0, field_starts: Vec::new() };
        stream.run(Planner::ROOT, input)?;
        Ok((stream.planner.evolver.out.into_bytes(), stream.planner.changes))
    }
}

struct Stream<'a> {
    planner: Planner<'a>,
    prototypes: Option<&'a PrototypeIds<'a>>,
    checks_keys: bool,
    /// How many values of an imported type were passed over.
    unchecked: u64,
    /// Where each stored field starts, for the reordered records that are being read.
    field_starts: Vec<usize>,
}

impl Stream<'_> {
    fn run(&mut self, place: PlaceId, input: &mut Decoder<'_>) -> Written {
        let plan = self.planner.plan(place)?;
        self.planner.evolver.check_memory()?;
        let out = &mut self.planner.evolver.out;
        match &*plan {
            Plan::Copy(stretch) => Ok(self.copy(*stretch, input)?),
            Plan::Record(fields) => self.record(fields, input),
            Plan::Wrap(item) => {
                out.byte(1);
                self.run(*item, input)
            }
            Plan::Option(item) => {
                let is_some = input.flag()?;
                out.byte(is_some.into());
                if is_some {
                    input.nested(Level::Collection, |input| self.run(*item, input))
                } else {
                    Ok(())
                }
            }
            Plan::Choice(variants) => {
                let variant =
                    usize::try_from(input.variant()?).ok().and_then(|at| variants.get(at));
                self.run(*variant.ok_or(DecodeError::invalid("variant"))?, input)
            }
            Plan::Variant(stored, number, fields) => {
                out.unsigned(*number as u64);
                self.record(fields, input).map_err(|error| error.within_variant(stored))
            }
            Plan::Items(items) => self.items(items, input),
            Plan::Keyed { key, value } => self.keyed(*key, *value, input),
            Plan::Unchecked(ty) => {
                self.unchecked += 1;
                Ok(self.skip(Stretch::Value(*ty), input)?)
            }
            Plan::Tagged(places) => {
                let place = self.tagged(place, places, input)?;
                self.run(place, input)
            }
            Plan::Flags(update, noted) => {
                let (bits, dropped) = update.convert(input.at_most(update.stored.mask(), "flags")?);
                out.unsigned(bits);
                for (name, is_meant) in dropped {
                    if !noted.borrow().contains(&name) {
                        self.planner.note_dropped(place, &update.declared.label, &name, is_meant);
                        noted.borrow_mut().push(name);
                    }
                }
                Ok(())
            }
            Plan::Prototype => self.prototype(place, input),
            Plan::ByValue => self.by_value(place, input),
        }
    }

    /// Reads a tag, and gives the place for a value of that type.
    fn tagged(
        &mut self,
        place: PlaceId,
        places: &RefCell<Vec<(TypeId, PlaceId)>>,
        input: &mut Decoder<'_>,
    ) -> Result<PlaceId, DecodeError> {
        let ((from, to, _), mut places) = (self.planner.types(place), places.borrow_mut());
        let ty = self.planner.stored.read_tag(from, input)?;
        if let Some((_, known)) = places.iter().find(|(known, _)| *known == ty) {
            return Ok(*known);
        }
        let added = self.planner.add_place(place, (ty, to, None), ["", ""]);
        places.push((ty, added));
        Ok(added)
    }

    #[inline(never)]
    fn prototype(&mut self, place: PlaceId, input: &mut Decoder<'_>) -> Written {
        let id = input.text()?;
        let found = self.prototypes.filter(|_| !id.is_empty()).map(|find| find(id));
        if let Some(None) = found {
            self.planner.note_loss(place, "", id.into(), |changes| &mut changes.unknown_prototypes);
        }
        self.planner.evolver.out.text(found.flatten().as_ref().map_or(id, |current| current.id()));
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skip(&self, stretch: Stretch, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        match stretch {
            Stretch::Run(run) => run.skip(input),
            Stretch::Value(ty) => self.planner.stored.skip(ty, input),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy(&mut self, stretch: Stretch, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        let start = input.rest();
        self.skip(stretch, input)?;
        self.planner.evolver.out.prefix(start, start.len() - input.rest().len());
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn record(&mut self, fields: &Fields<'_>, input: &mut Decoder<'_>) -> Written {
        input.enter(Level::Record)?;
        if fields.is_in_order {
            for part in &fields.parts {
                self.part(fields, part, input)?;
            }
        } else {
            self.reordered(fields, input)?;
        }
        input.leave(Level::Record);
        Ok(())
    }

    #[inline(never)]
    fn reordered(&mut self, fields: &Fields<'_>, input: &mut Decoder<'_>) -> Written {
        let (record, first) = (input.clone(), self.field_starts.len());
        for field in fields.stored {
            self.field_starts.push(record.rest().len() - input.rest().len());
            self.skip(Stretch::Value(field.ty), input)?;
        }
        for part in &fields.parts {
            let mut field = record.clone();
            field.bytes(self.field_starts[first + part.0])?;
            self.part(fields, part, &mut field)?;
        }
        self.field_starts.truncate(first);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn part(
        &mut self,
        fields: &Fields<'_>,
        (at, part): &(usize, Part),
        input: &mut Decoder<'_>,
    ) -> Written {
        match part {
            Part::Copy(stretch) => self.copy(*stretch, input)?,
            Part::Drop(stretch) => self.skip(*stretch, input)?,
            Part::DropEmpty => input.empty()?,
            Part::Insert(bytes, length) => self.planner.evolver.out.prefix(bytes, *length),
            Part::Convert(place) => self
                .run(*place, input)
                .map_err(|error| error.within(PathStep::Name(&fields.stored[*at].label.name)))?,
        }
        Ok(())
    }

    #[inline(never)]
    fn items(&mut self, items: &Items, input: &mut Decoder<'_>) -> Written {
        let count = match items.stored {
            None => input.length()?,
            Some(0) => input.empty().map(|()| 0)?,
            Some(length) => length as usize,
        };
        match items.declared {
            None => self.planner.evolver.out.unsigned(count as u64),
            Some(0) => self.planner.evolver.out.empty(),
            Some(_) => {}
        }
        input.nested(Level::Collection, |input| {
            (0..count).try_for_each(|at| {
                self.run(items.item, input).map_err(|error| error.within(PathStep::Index(at)))
            })
        })?;
        let added = items.declared.map_or(0, |length| length as usize - count);
        let (_, item, _) = self.planner.types(items.item);
        self.planner.evolver.write_zeros(item, added)
    }

    #[inline(never)]
    fn keyed(&mut self, key: PlaceId, value: Option<PlaceId>, input: &mut Decoder<'_>) -> Written {
        let count = input.length()?;
        self.planner.evolver.out.unsigned(count as u64);
        let (stored, (from, to, _)) = (self.planner.stored, self.planner.types(key));
        let entries = input.rest();
        let describe = |offset: usize| brief_at(stored, from, Decoder::new(&entries[offset..]));

        let mut keys = Vec::new();
        input.nested(Level::Collection, |input| {
            (0..count).try_for_each(|at| {
                let (stored_key, unchecked) = (entries.len() - input.rest().len(), self.unchecked);
                let start = self.planner.evolver.out.written().len();
                let step = || {
                    if value.is_some() {
                        PathStep::Key(PathKey::shown(&"key"))
                    } else {
                        PathStep::Index(at)
                    }
                };
                self.run(key, input).map_err(|error| error.within(step()))?;
                // A key with an imported type in it was not written whole, and cannot be compared.
                if self.checks_keys && self.unchecked == unchecked {
                    keys.push((start..self.planner.evolver.out.written().len(), stored_key));
                }
                let Some(value) = value else { return Ok(()) };
                self.run(value, input).map_err(|error| {
                    error.within(PathStep::Key(PathKey::shown(&describe(stored_key))))
                })
            })
        })?;
        self.planner.evolver.check_keys(to, &keys, &describe)
    }

    #[inline(never)]
    fn by_value(&mut self, place: PlaceId, input: &mut Decoder<'_>) -> Written {
        let (stored, (from, to, _)) = (self.planner.stored, self.planner.types(place));
        let evolver = &mut self.planner.evolver;
        // Every large value that converts has a plan. Reading one here could only find a mismatch.
        let is_leaf = matches!(stored[from], Type::Text(_) | Type::BitSet(_));
        let limit = if is_leaf { evolver.memory_left } else { SMALL_VALUE };
        input.set_memory_limit(limit);
        let value = match Value::read(stored, from, input) {
            Err(DecodeError::TOO_LARGE) if !is_leaf => {
                return Err(EvolveError::between(
                    stored.type_name(from),
                    evolver.schema.type_name(to),
                    None,
                ));
            }
            value => value?,
        };
        evolver.fit(&value, to).map_err(|error| error.stored_as(stored.type_name(from)))
    }
}
