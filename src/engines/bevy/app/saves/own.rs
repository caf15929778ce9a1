//! The game's own components and resources in a save.
//!
//! Their types are known only at run time, so the values of each type are a small save of their
//! own inside the world's. That one carries its own schema, and outlives updates in the same way.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_reflect::{PartialReflect, Reflect};
use timer_runtime::codec::{DecodeError, Decoder, Encoder, Sink};
use timer_schema::evolve::answers_to;
use timer_schema::{Field, Label, Name, Schema, SchemaBuilder, Type};

use super::super::bundle::DynamicBundle;
use super::super::reflect::{Describer, Reading, Shapes};
use super::super::retune::SavedComponents;
use super::super::version::{bevy_ecs, bevy_reflect};
use crate::engines::recode::with_entities_mapped;
use crate::save::load::{Loader, Onto};
use crate::save::world::{Slot, Upgraded, WorldLoad};
use crate::{EntityRef, Frame, FrameTimer, Save, save};

/// From the references of a world to those of a save, or back. It never makes two into one.
pub(super) type Mapping<'a> = &'a mut dyn FnMut(EntityRef) -> EntityRef;

/// Given a mapping, it hands each value and its entity to the last argument.
pub(super) type Loaded = Box<dyn FnOnce(Mapping, &mut dyn FnMut(EntityRef, Push))>;

/// Adds one value to a bundle.
pub(super) type Push = Box<dyn FnOnce(&mut DynamicBundle)>;

#[derive(Resource, Default)]
struct OwnTypes(Vec<OwnType>);

pub(super) struct OwnType {
    /// Its name in saves, and those that it had.
    label: Label,
    pub(super) id: ComponentId,
    pub(super) is_resource: bool,
    /// Of a list of entities and values. The entity of a resource is none.
    pub(super) schema: Schema,
    codec: Box<dyn Codec>,
}

trait Codec: Send + Sync {
    /// Writes the values of entities that all have one, each after its reference.
    fn write(
        &self,
        world: &World,
        holders: &[(EntityRef, Entity)],
        map: Mapping,
        out: &mut Encoder,
    );
    fn read(
        &self,
        world: &World,
        frame: &Frame,
        input: &mut Decoder<'_>,
    ) -> Result<Loaded, DecodeError>;
}

fn register<T: Component>(
    world: &mut World,
    name: String,
    is_resource: bool,
    schema: Schema,
    codec: impl Codec + 'static,
) {
    let id = world.register_component::<T>();
    world.get_resource_or_init::<SavedComponents>().0.push(id);
    let types = &mut world.get_resource_or_init::<OwnTypes>().into_inner().0;
    types.retain(|other| other.id != id);
    assert!(
        types.iter().all(|other| *other.label.name != *name),
        "two types are saved as `{name}`: rename one, or wrap it in a struct of your own"
    );
    let mut label = Label::new(Name::from(name));
    let own = schema.types().find_map(|(_, ty)| ty.label().filter(|it| it.name == label.name));
    label.formerly = own.map(|it| it.formerly.clone()).unwrap_or_default();
    types.push(OwnType { label, id, is_resource, schema, codec: Box::new(codec) });
}

pub(crate) fn register_converted<T: Component, S: Save>(
    world: &mut World,
    name: String,
    is_resource: bool,
    to_saved: fn(&T) -> S,
    from_saved: fn(S) -> T,
) {
    let schema = Schema::of::<Vec<(EntityRef, S)>>();
    register::<T>(world, name, is_resource, schema, Conversion(to_saved, from_saved));
}

/// The app must have registered `T` for reflection.
pub(crate) fn register_reflected<T: Component + Reflect>(world: &mut World, name: String) {
    let ty = TypeId::of::<T>();
    let shapes = Shapes::new(&world.resource::<AppTypeRegistry>().read(), [ty].into(), false);
    let mut describer = Describer::new(&shapes);
    let (value, mut schema) = (describer.describe(ty), describer.schema);
    let pair = Type::record("", [schema.field::<EntityRef>("0"), Field::new("1", value)]);
    let pair = schema.add(pair);
    let root = schema.add(Type::List(pair));
    let codec = Reflection::<T>(shapes.into(), |value| value.try_take().ok());
    register::<T>(world, name, false, Schema::new(schema.finish(root), []), codec);
}

pub(super) fn types(world: &World) -> &[OwnType] {
    world.get_resource::<OwnTypes>().map_or(&[], |types| &types.0)
}

/// The type that has this name, or else had it.
pub(super) fn named<'a>(world: &'a World, name: &str) -> Option<&'a OwnType> {
    let known = types(world).iter().filter(|own| answers_to(&own.label, name));
    known.min_by_key(|own| *own.label.name != *name)
}

/// All the values of one type.
#[derive(Save, Clone, Debug, PartialEq)]
#[qtn(crate = crate)]
pub(super) struct SavedType {
    pub(super) name: String,
    /// Empty if they could not be saved, for which the world's save is refused too.
    pub(super) bytes: Vec<u8>,
    /// Started on the frame of the save. `save::resume` moves it, and `save::catch_up` does not,
    /// which tells what to do with the timers in `bytes`.
    since_saved: FrameTimer,
}

/// It is stored as its list, and remembers the load that read it.
#[derive(Clone, Default)]
pub(super) struct SavedTypes {
    pub(super) all: Vec<SavedType>,
    /// With the number of this world in it.
    pub(super) load: Option<(Arc<WorldLoad>, usize)>,
}

impl Save for SavedTypes {
    fn describe(schema: &mut SchemaBuilder) -> timer_schema::TypeId {
        Vec::<SavedType>::describe(schema)
    }

    fn encode<S: Sink>(&self, out: &mut S) {
        if self.all.iter().any(|saved| saved.bytes.is_empty()) {
            out.only_for_this_run("a type of the game's own was refused, and the log says why");
        }
        if !self.all.is_empty() && self.load.as_ref().is_some_and(|it| it.0.is_half_migrated) {
            out.only_for_this_run(
                "its migrations reach the game's own types only when it is restored",
            );
        }
        self.all.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(Self { load: WorldLoad::of(input), all: Save::decode(input)? })
    }
}

impl PartialEq for SavedTypes {
    fn eq(&self, other: &Self) -> bool {
        self.all == other.all
    }
}

impl fmt::Debug for SavedTypes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.all.fmt(f)
    }
}

impl OwnType {
    /// Of `holders`, those that have one. `None` if there are none, and no version to record.
    pub(super) fn save(
        &self,
        world: &World,
        holders: &[Entity],
        map: Mapping,
    ) -> Option<SavedType> {
        let holders = holders.iter().filter(|entity| world.entity(**entity).contains_id(self.id));
        let holders =
            holders.map(|&it| (if self.is_resource { EntityRef::NONE } else { it.into() }, it));
        let holders = Some(Vec::from_iter(holders))
            .filter(|all| !all.is_empty() || self.schema.version() > 0)?;
        let write = |out: &mut Encoder| self.codec.write(world, &holders, map, out);
        let bytes = save::container::write(&self.schema, world.resource(), write, None);
        let bytes = bytes
            .inspect_err(|error| log::error!("`{}` cannot be saved: {error}", self.label.name));
        let since_saved = FrameTimer::from_seconds(world.resource(), 1);
        Some(SavedType {
            name: (*self.label.name).into(),
            bytes: bytes.unwrap_or_default(),
            since_saved,
        })
    }

    pub(super) fn load(
        &self,
        saved: &SavedType,
        (loader, version): (&Loader, u32),
        world: &World,
        frame: &Frame,
    ) -> Result<Loaded, save::Error> {
        let onto = match save::Opened::new(&saved.bytes)?.frame {
            saved_on if saved_on == *frame => Onto::Saved,
            _ if saved.since_saved.elapsed_frames(frame) == 0 => Onto::Resume(frame),
            _ => Onto::CatchUp(frame),
        };
        let read = |input: &mut Decoder<'_>| self.codec.read(world, frame, input);
        loader.load_nested(&saved.bytes, (&self.schema, version), onto, read)
    }

    pub(super) fn slot(&self) -> Slot<'_> {
        let mut label = self.label.clone();
        // A former name is met in any spelling, such as a migration's or a declared component's.
        label.formerly.insert(0, label.name.clone());
        Slot { label, schema: &self.schema, is_resource: self.is_resource }
    }

    pub(super) fn read(
        &self,
        upgraded: &Upgraded,
        bytes: &[u8],
        world: &World,
        frame: &Frame,
    ) -> Result<Loaded, save::Error> {
        upgraded.read(bytes, |input| self.codec.read(world, frame, input))
    }
}

struct Conversion<T, S>(fn(&T) -> S, fn(S) -> T);

impl<T: Component, S: Save> Codec for Conversion<T, S> {
    fn write(
        &self,
        world: &World,
        holders: &[(EntityRef, Entity)],
        map: Mapping,
        out: &mut Encoder,
    ) {
        let values = holders
            .iter()
            .filter_map(|&(holder, entity)| Some((holder, self.0(world.get(entity)?))));
        mapped(&Vec::from_iter(values), map).encode(out);
    }

    fn read(&self, _: &World, _: &Frame, input: &mut Decoder<'_>) -> Result<Loaded, DecodeError> {
        let (values, from_saved) = (Vec::<(EntityRef, S)>::decode(input)?, self.1);
        Ok(Box::new(move |map, add| {
            for (holder, value) in mapped(&values, map) {
                add(holder, Box::new(move |bundle| bundle.push(from_saved(value))));
            }
        }))
    }
}

struct Reflection<T>(Arc<Shapes>, fn(Box<dyn PartialReflect>) -> Option<T>);

impl<T: Component + Reflect> Codec for Reflection<T> {
    fn write(
        &self,
        world: &World,
        holders: &[(EntityRef, Entity)],
        map: Mapping,
        out: &mut Encoder,
    ) {
        let (ty, reading) =
            (TypeId::of::<T>(), Reading::of_save(&self.0, world.resource(), world.get_resource()));
        let has_entities = self.0.is_personal(ty);
        out.unsigned(holders.len() as u64);
        for (holder, value) in
            holders.iter().filter_map(|&(it, entity)| Some((it, world.get::<T>(entity)?)))
        {
            map(holder).encode(out);
            let mapped = has_entities.then(|| reading.mapped(ty, value, map)).flatten();
            self.0.write(ty, mapped.as_deref().unwrap_or(value), out);
        }
    }

    fn read(
        &self,
        world: &World,
        &frame: &Frame,
        input: &mut Decoder<'_>,
    ) -> Result<Loaded, DecodeError> {
        let (ty, shapes, take) = (TypeId::of::<T>(), self.0.clone(), self.1);
        let (server, has_entities) = (world.get_resource().cloned(), shapes.is_personal(ty));
        let reading = Reading::of_save(&shapes, &frame, server.as_ref());
        let values =
            input.list(|input| Ok((EntityRef::decode(input)?, reading.read(ty, input)?)))?;
        Ok(Box::new(move |map, add| {
            let reading = Reading::of_save(&shapes, &frame, server.as_ref());
            for (holder, value) in values {
                let value = has_entities
                    .then(|| reading.mapped(ty, &*value, map))
                    .flatten()
                    .unwrap_or(value);
                add(
                    map(holder),
                    Box::new(move |bundle| take(value).map_or((), |it| bundle.push(it))),
                );
            }
        }))
    }
}

pub(super) fn mapped<T: Save>(value: &T, map: Mapping) -> T {
    with_entities_mapped(value, map).expect("references that differed still do")
}
