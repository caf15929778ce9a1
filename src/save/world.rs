//! The load of a Bevy world, which ends only when the world tells the game's own types.
//!
//! The values of each such type are a nested save. For migrations and moves they are joined to their
//! entities, as further fields of the component set, and split off again afterwards.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering};

use timer_runtime::Rebase;
use timer_runtime::codec::{DecodeError, Decoder, Encoder, Sink};
use timer_schema::evolve::MovedField;
use timer_schema::{Field, Label, Name, Scalar, Schema, Type, TypeId, TypeTable, View, bytes_of};

use super::container::Opened;
use super::load::{Loader, Onto};
use super::nested::{find, lists, pair_in, place_in, saves};
use super::{Error, ErrorKind, Report};
use crate::{EntityRef, Frame, FrameTimer, GameTimer, Save};

/// A type of the game's own.
pub(crate) struct Slot<'a> {
    /// Its name in saves, and those that it had.
    pub(crate) label: Label,
    /// Of a list of entities and values.
    pub(crate) schema: &'a Schema,
    pub(crate) is_resource: bool,
}

/// What a load keeps for that end.
pub(crate) struct WorldLoad {
    pub(crate) loader: Loader,
    bytes: Vec<u8>,
    /// Of the state, which is or holds worlds.
    pub(crate) schema: Schema,
    catches_up: bool,
    /// Whether a migration has run on all but the game's own types.
    pub(crate) is_half_migrated: bool,
    /// How many worlds were decoded.
    worlds: AtomicUsize,
}

/// One world after its migrations and moves, in the game's types.
pub(crate) struct Upgraded {
    pub(crate) world: Vec<u8>,
    /// By slot.
    pub(crate) own: Vec<Vec<u8>>,
    rebase: Option<Rebase>,
    memory_limit: u64,
}

impl WorldLoad {
    pub(crate) fn new(loader: &Loader, bytes: &[u8], schema: Schema, onto: Onto<'_>) -> Self {
        Self {
            loader: loader.clone(),
            bytes: bytes.into(),
            schema,
            catches_up: matches!(onto, Onto::CatchUp(_)),
            is_half_migrated: false,
            worlds: AtomicUsize::new(0),
        }
    }

    /// Loads all but the game's own types.
    pub(super) fn begin<S: Save>(
        mut self,
        bytes: &[u8],
        onto: Onto<'_>,
    ) -> Result<(Frame, S, Report), Error> {
        let (mut save, version) = (self.loader.open(bytes)?, self.schema.version());
        self.loader.check_migrations(u32::MAX, &self.schema)?;
        save.check_version(version)?;
        let latest = self.loader.migrations.last().map_or(0, |it| it.0);
        if save.version < version.max(latest) {
            save.version = version_of(&save, &nested_saves(&save)?);
        }
        self.loader.check_not_older(save.version, version)?;
        self.is_half_migrated = save.version < latest;
        let load = Arc::new(self);
        let mut state = save.state(&load.schema);
        state.is_partial = true;
        let migrated = load.loader.migrate(&save, state)?;
        load.loader.decode(&save, onto, &load.schema, migrated, Some(&load), S::decode)
    }

    /// The load that `input` belongs to, and the number of the world that it is reading.
    pub(crate) fn of(input: &Decoder<'_>) -> Option<(Arc<Self>, usize)> {
        let load = input.load?.downcast_ref::<Arc<Self>>()?;
        Some((load.clone(), load.worlds.fetch_add(1, Ordering::Relaxed)))
    }

    /// Loads the save again with all types, and gives one world of it on `frame`. `None` if no
    /// migration or move is due.
    pub(crate) fn upgrade(
        &self,
        world: usize,
        slots: &[Slot<'_>],
        loader: &Loader,
        frame: &Frame,
    ) -> Result<Option<Upgraded>, Error> {
        let mut save = loader.open(&self.bytes)?;
        let own = slots.iter().map(|slot| slot.schema.version());
        let version = own.fold(self.schema.version(), u32::max);
        let declared = with_slots(&self.schema, slots);
        loader.check_migrations(version, &self.schema)?;
        if save.version == version && MovedField::all(&save.schema, &declared).is_empty() {
            return Ok(None);
        }
        let nested = nested_saves(&save)?;
        let (stored_version, (stored, payload)) =
            (version_of(&save, &nested), join(&save, &nested)?);
        loader.check_versions(stored_version, version, &self.schema)?;
        if stored_version == version && MovedField::all(&stored, &declared).is_empty() {
            return Ok(None);
        }
        if nested.iter().flatten().any(|(_, nested)| nested.frame != save.frame) {
            let message = "the save cannot be migrated: its own types were saved on another frame";
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        save.version = stored_version;
        let save = save.holding(stored, &payload);
        let migrated = loader.migrate(&save, save.state(&declared))?;
        let (bytes, _) = loader.rewrite(&save, &migrated, &declared, frame, true)?;
        let (world, own) = split(&declared, &bytes, world, slots)?;
        let onto = match save.frame == *frame {
            true => Onto::Saved,
            false if self.catches_up => Onto::CatchUp(frame),
            false => Onto::Resume(frame),
        };
        let (rebase, memory_limit) = (onto.frame_and_rebase(&save.frame)?.1, save.memory_limit);
        Ok(Some(Upgraded { world, own, rebase, memory_limit }))
    }
}

impl Upgraded {
    pub(crate) fn read<T>(
        &self,
        bytes: &[u8],
        decode: impl FnOnce(&mut Decoder<'_>) -> Result<T, DecodeError>,
    ) -> Result<T, Error> {
        let input = Decoder::of_evolved(bytes).with_rebase(self.rebase.as_ref());
        decode(&mut input.with_memory_limit(self.memory_limit)).map_err(Error::refused)
    }
}

impl Loader {
    /// Loads a nested save for which no migration is due, in a game of at least this version.
    pub(crate) fn load_nested<T>(
        &self,
        bytes: &[u8],
        (schema, version): (&Schema, u32),
        onto: Onto<'_>,
        decode: impl Fn(&mut Decoder<'_>) -> Result<T, DecodeError>,
    ) -> Result<T, Error> {
        let save = self.open(bytes)?;
        save.check_version(schema.version().max(version))?;
        Ok(self.decode(&save, onto, schema, None, None, decode)?.1)
    }
}

/// By world, each nested save with its name.
type Nested<'a> = Vec<Vec<(&'a str, Opened<'a>)>>;

fn damaged() -> Error {
    Error::new(ErrorKind::Corrupt, "the save is corrupt: a type of the game's own is damaged")
}

fn nested_saves<'a>(save: &'a Opened<'_>) -> Result<Nested<'a>, Error> {
    save.validate()?;
    let worlds = worlds(View::new(&save.schema, save.payload)).into_iter();
    let nested = worlds.map(|world| lists(world).into_iter().flat_map(saves).collect());
    nested.collect::<Option<_>>().ok_or_else(damaged)
}

fn version_of(save: &Opened<'_>, nested: &Nested<'_>) -> u32 {
    nested.iter().flatten().map(|(_, nested)| nested.version).fold(save.version, u32::max)
}

/// The component set of a world's type.
fn set_of(table: &TypeTable, world: &Type) -> Option<TypeId> {
    let set = world.fields().first().filter(|it| *it.label.name == *"resources")?.ty;
    (*world.label()?.name == *"WorldState" && matches!(table[set], Type::Struct(_))).then_some(set)
}

fn set_types(table: &TypeTable) -> Vec<TypeId> {
    table.types().filter_map(|(_, ty)| set_of(table, ty)).collect()
}

fn worlds(state: View<'_>) -> Vec<View<'_>> {
    find(state, &|ty| set_of(state.table(), &state.table()[ty]).is_some())
}

/// A schema whose component sets end with an optional field for each slot.
fn with_slots(schema: &Schema, slots: &[Slot<'_>]) -> Schema {
    let parts = Vec::from_iter([schema].into_iter().chain(slots.iter().map(|slot| slot.schema)));
    let sets = set_types(schema);
    let joined = Schema::joined(&parts, |types, starts| {
        for (slot, start) in slots.iter().zip(&starts[1..]) {
            let Some([_, value]) = pair_in(slot.schema) else { continue };
            let field = Field::new(slot.label.clone(), TypeId(types.len() as u32));
            types.push(Type::Option(TypeId(start + value.0)));
            for (at, ty) in types[..starts[1] as usize].iter_mut().enumerate() {
                if let (Type::Struct(set), true) = (ty, sets.contains(&TypeId(at as u32))) {
                    set.fields.push(field.clone());
                }
            }
        }
    });
    joined.canonical(joined.root())
}

/// The state with each nested value in the set of its entity.
fn join(save: &Opened<'_>, nested: &Nested<'_>) -> Result<(Schema, Vec<u8>), Error> {
    let state = View::new(&save.schema, save.payload);
    let (mut slots, mut values) = (Vec::<Slot<'_>>::new(), BTreeMap::new());
    for (world, nested) in worlds(state).into_iter().zip(nested) {
        // The first field of a world is the set of its resources, and that of an entity its components.
        let entities = world.parts().nth(1).into_iter().flat_map(|list| list.value.parts());
        let holders = [world].into_iter().chain(entities.map(|it| it.value));
        let holders = Vec::from_iter(holders.map(|it| place_in(state, it).start));
        for (name, Opened { schema, payload, .. }) in nested {
            let known = slots.iter().position(|it| *it.label.name == **name && it.schema == schema);
            let slot = known.unwrap_or_else(|| {
                slots.push(Slot {
                    label: Label::new(Name::copied(name)),
                    schema,
                    is_resource: false,
                });
                slots.len() - 1
            });
            for pair in View::new(schema, payload).parts() {
                let mut input = pair.value.input();
                let number =
                    EntityRef::decode(&mut input).ok().and_then(|it| it.to_bits().try_into().ok());
                let holder =
                    number.and_then(|number: usize| holders.get(number)).ok_or_else(damaged)?;
                values.insert((*holder, slot), input.rest());
            }
        }
    }
    let types = set_types(&save.schema);
    let (sets, mut out, mut done) = (find(state, &|ty| types.contains(&ty)), Vec::new(), 0);
    if (sets.len() as u64).saturating_mul(slots.len() as u64) > save.memory_limit {
        return Err(Error::refused(DecodeError::TOO_LARGE));
    }
    for set in sets.into_iter().filter(|_| !slots.is_empty()) {
        let place = place_in(state, set);
        // A struct with no fields is one byte.
        out.extend(
            &save.payload[done..if set.fields().is_empty() { place.start } else { place.end }],
        );
        for value in (0..slots.len()).map(|slot| values.get(&(place.start, slot))) {
            out.push(value.is_some().into());
            out.extend(value.copied().unwrap_or_default());
        }
        done = place.end;
    }
    out.extend(&save.payload[done..]);
    Ok((with_slots(&save.schema, &slots), out))
}

/// Moves past a rewritten value, and gives `visit` each value in it, inner ones first, as the number
/// of bytes that were left before and after. A view cannot read the timers that a rewrite has added.
fn walk(
    table: &TypeTable,
    ty: TypeId,
    input: &mut Decoder<'_>,
    visit: &dyn Fn(TypeId, [usize; 2]),
) -> Result<(), DecodeError> {
    let before = input.rest().len();
    match &table[ty] {
        Type::Scalar(Scalar::FrameTimer) => drop(FrameTimer::decode(input)?),
        Type::Scalar(Scalar::GameTimer) => drop(GameTimer::decode(input)?),
        leaf if leaf.is_leaf() => table.skip(ty, input)?,
        other => other.skip_parts(input, |part, input| walk(table, part, input, visit))?,
    }
    visit(ty, [before, input.rest().len()]);
    Ok(())
}

/// One world of a joined state without its slots, and each slot's list of entities and values.
fn split(
    table: &TypeTable,
    bytes: &[u8],
    world: usize,
    slots: &[Slot<'_>],
) -> Result<(Vec<u8>, Vec<Vec<u8>>), Error> {
    let unfit = |message: &dyn fmt::Display| Error::new(ErrorKind::Mismatch, message);
    // The places of the worlds, of the sets, and of the slots in those.
    let mut roles = alloc::vec![None::<usize>; table.types().len()];
    for (id, set) in table.types().filter_map(|(id, ty)| Some((id, set_of(table, ty)?))) {
        (roles[id.index()], roles[set.index()]) = (Some(0), Some(1));
        table[set]
            .fields()
            .iter()
            .rev()
            .take(slots.len())
            .for_each(|it| roles[it.ty.index()] = Some(2));
    }
    let found = RefCell::<[Vec<Range<usize>>; 3]>::default();
    let note = |ty: TypeId, left: [usize; 2]| {
        if let Some(role) = roles[ty.index()] {
            found.borrow_mut()[role].push(bytes.len() - left[0]..bytes.len() - left[1]);
        }
    };
    walk(table, table.root(), &mut Decoder::of_evolved(bytes), &note).map_err(Error::refused)?;
    let [worlds, sets, options] = found.into_inner();
    let world = worlds.get(world).ok_or_else(|| unfit(&"a migration has removed this world"))?;

    let (mut out, mut done, mut entities) = (Vec::new(), world.start, 0);
    let mut lists = alloc::vec![(0, Encoder::default()); slots.len()];
    let sets = sets.iter().zip(options.chunks(slots.len().max(1)));
    for (number, (set, options)) in (0..).zip(sets.filter(|(set, _)| world.contains(&set.start))) {
        out.extend(&bytes[done..options[0].start]);
        out.extend((options[0].start == set.start).then_some(0));
        done = set.end;
        if number == 0 {
            entities = Decoder::new(&bytes[done..]).unsigned().map_err(Error::refused)?;
        }
        for ((slot, (count, list)), option) in slots.iter().zip(&mut lists).zip(options) {
            // The sets after the entities' are origins, which hold only what prototypes give.
            let ([1, value @ ..], true) = (&bytes[option.clone()], number <= entities) else {
                continue;
            };
            if slot.is_resource != (number == 0) {
                let name = &slot.label.name;
                return Err(unfit(&format_args!(
                    "no value of `{name}` can move between an entity and a resource"
                )));
            }
            EntityRef::from_bits(number).encode(list);
            list.bytes(value);
            *count += 1_u64;
        }
    }
    out.extend(&bytes[done..world.end]);
    let list = |(count, values): &(u64, Encoder)| [&bytes_of(count), values.written()].concat();
    Ok((out, lists.iter().map(list).collect()))
}
