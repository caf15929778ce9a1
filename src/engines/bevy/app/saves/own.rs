//! The game's own components and resources in a save.
//!
//! Their types are known only at run time, so the values of each type are a small save of their
//! own inside the world's. That one carries its own schema, and outlives updates in the same way.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;

use super::super::bundle::DynamicBundle;
use super::super::retune::SavedComponents;
use super::super::version::bevy_ecs;
use crate::engines::recode::with_entities_mapped;
use crate::{EntityRef, Frame, FrameTimer, Save, save};

/// From the references of a world to those of a save, or back. It never makes two into one.
pub(super) type Mapping<'a> = &'a mut dyn FnMut(EntityRef) -> EntityRef;

#[derive(Resource, Default)]
struct OwnTypes(Vec<OwnType>);

pub(super) struct OwnType {
    pub(super) name: String,
    pub(super) id: ComponentId,
    pub(super) is_resource: bool,
    codec: Box<dyn Codec>,
}

pub(super) fn register<T: Component, S: Save>(
    world: &mut World,
    name: String,
    is_resource: bool,
    to_saved: fn(&T) -> S,
    from_saved: fn(S) -> T,
) {
    let id = world.register_component::<T>();
    world.get_resource_or_init::<SavedComponents>().0.push(id);
    let types = &mut world.get_resource_or_init::<OwnTypes>().into_inner().0;
    types.retain(|other| other.id != id);
    assert!(
        types.iter().all(|other| other.name != name),
        "two types are saved as `{name}`: rename one, or wrap it in a struct of your own"
    );
    types.push(OwnType {
        name,
        id,
        is_resource,
        codec: Box::new(Conversion(to_saved, from_saved)),
    });
}

pub(super) fn types(world: &World) -> &[OwnType] {
    world.get_resource::<OwnTypes>().map_or(&[], |types| &types.0)
}

pub(super) fn named<'a>(world: &'a World, name: &str) -> Option<&'a OwnType> {
    types(world).iter().find(|own| own.name == name)
}

/// All the values of one type.
#[derive(Save, Clone, Debug, PartialEq)]
#[qtn(crate = crate)]
pub(super) struct SavedType {
    pub(super) name: String,
    /// A list of entities and values. The entity of a resource is none.
    bytes: Vec<u8>,
    /// Started on the frame of the save. `save::resume` moves it, and `save::catch_up` does not,
    /// which tells what to do with the timers in `bytes`.
    since_saved: FrameTimer,
}

impl OwnType {
    /// Of `holders`, those that have one. `None` if there are none.
    pub(super) fn save(
        &self,
        world: &World,
        holders: &[Entity],
        map: Mapping,
    ) -> Option<SavedType> {
        let bytes = self.codec.save(world, holders, self.is_resource, map)?;
        let bytes =
            bytes.inspect_err(|error| log::error!("`{}` was not saved: {error}", self.name));
        let since_saved = FrameTimer::from_seconds(world.resource(), 1);
        Some(SavedType { name: self.name.clone(), bytes: bytes.ok()?, since_saved })
    }

    pub(super) fn load(&self, saved: &SavedType, frame: &Frame) -> Result<Loaded, save::Error> {
        self.codec.load(saved, frame)
    }

    /// Of the values alone, without the frame that their bytes also hold.
    pub(super) fn checksum(&self, saved: &SavedType) -> Option<u64> {
        self.codec.checksum(&saved.bytes)
    }
}

/// Given a mapping, it hands each value and its entity to the last argument.
pub(super) type Loaded = Box<dyn FnOnce(Mapping, &mut dyn FnMut(EntityRef, Push))>;

/// Adds one value to a bundle.
pub(super) type Push = Box<dyn FnOnce(&mut DynamicBundle)>;

type Saved = Option<Result<Vec<u8>, save::Error>>;

trait Codec: Send + Sync {
    fn save(&self, world: &World, holders: &[Entity], is_resource: bool, map: Mapping) -> Saved;
    fn load(&self, saved: &SavedType, frame: &Frame) -> Result<Loaded, save::Error>;
    fn checksum(&self, bytes: &[u8]) -> Option<u64>;
}

struct Conversion<T, S>(fn(&T) -> S, fn(S) -> T);

impl<T: Component, S: Save> Codec for Conversion<T, S> {
    fn save(&self, world: &World, holders: &[Entity], is_resource: bool, map: Mapping) -> Saved {
        let values = holders.iter().filter_map(|&entity| {
            let holder = if is_resource { EntityRef::NONE } else { entity.into() };
            Some((holder, self.0(world.get(entity)?)))
        });
        let values: Vec<_> = values.collect();
        (!values.is_empty()).then(|| save::to_vec(world.resource(), &mapped(&values, map)))
    }

    fn load(&self, saved: &SavedType, frame: &Frame) -> Result<Loaded, save::Error> {
        let values: Vec<(EntityRef, S)> = match save::from_slice(&saved.bytes)? {
            (saved_on, values) if saved_on == *frame => values,
            _ if saved.since_saved.elapsed_frames(frame) == 0 => save::resume(&saved.bytes, frame)?,
            _ => save::catch_up(&saved.bytes, frame)?,
        };
        let from_saved = self.1;
        Ok(Box::new(move |map, add| {
            for (holder, value) in mapped(&values, map) {
                add(holder, Box::new(move |bundle| bundle.push(from_saved(value))));
            }
        }))
    }

    fn checksum(&self, bytes: &[u8]) -> Option<u64> {
        save::from_slice::<Vec<(EntityRef, S)>>(bytes).ok().map(|(_, all)| save::checksum(&all))
    }
}

pub(super) fn mapped<T: Save>(value: &T, map: Mapping) -> T {
    with_entities_mapped(value, map).expect("references that differed still do")
}
