//! Finding a parent again that has no saved component, such as the root of a level.
//!
//! A load leaves such an entity alone. It is known by a number that this world gave it, or else by
//! its `Name`. If neither finds it, an empty entity takes its place.

use alloc::string::{String, ToString};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;

use super::super::entities::{SortKey, holders};
use super::super::version::bevy_ecs;
use crate::{EntityRef, Save};

#[derive(Save, Clone, Debug, PartialEq)]
#[qtn(crate = crate)]
pub(super) struct SavedParent {
    pub(super) entity: EntityRef,
    name: Option<String>,
    number: u64,
}

/// Entity ids would not do, as equal worlds must give equal saves. It has a lock because saving
/// only borrows the world.
#[derive(Resource, Default)]
pub(super) struct ParentNumbers(Mutex<Numbers>);

#[derive(Default)]
struct Numbers {
    given: EntityHashMap<u64>,
    next: u64,
}

fn numbers(world: &World) -> Option<MutexGuard<'_, Numbers>> {
    let numbers = world.get_resource::<ParentNumbers>()?;
    Some(numbers.0.lock().unwrap_or_else(PoisonError::into_inner))
}

fn name(entity: Entity, world: &World) -> Option<&str> {
    world.get::<Name>(entity).map(Name::as_str)
}

impl SavedParent {
    pub(super) fn all(parents: &[Entity], world: &World) -> alloc::vec::Vec<Self> {
        let mut own = Numbers::default();
        let mut shared = numbers(world);
        let Numbers { given, next } = shared.as_deref_mut().unwrap_or(&mut own);
        given.retain(|entity, _| world.get_entity(*entity).is_ok());
        let saved = parents.iter().map(|&parent| {
            let number = *given.entry(parent).or_insert_with(|| {
                *next += 1;
                *next
            });
            Self { entity: parent.into(), name: name(parent, world).map(str::to_string), number }
        });
        saved.collect()
    }

    /// The entity of this world that it stands for, other than those `taken`.
    pub(super) fn find(&self, world: &World, taken: &EntityHashSet) -> Option<Entity> {
        let fits = |entity: &Entity| {
            world.get_entity(*entity).is_ok()
                && name(*entity, world) == self.name.as_deref()
                && !taken.contains(entity)
        };
        let by_number = numbers(world).and_then(|numbers| {
            let same = numbers.given.iter().filter(|(_, number)| **number == self.number);
            same.map(|(entity, _)| *entity).find(fits)
        });
        by_number.or_else(|| {
            let named = holders(world, self.name.as_ref().and(world.component_id::<Name>()));
            named.filter(fits).min_by_key(|entity| SortKey::of(*entity, world))
        })
    }

    pub(super) fn name(&self) -> Option<Name> {
        self.name.clone().map(Name::new)
    }

    /// Makes the next save and load know `entity` as this parent.
    pub(super) fn remember(&self, entity: Entity, world: &World) {
        if let Some(mut numbers) = numbers(world) {
            numbers.given.insert(entity, self.number);
            numbers.next = numbers.next.max(self.number);
        }
    }
}
