//! Entity references in declared types, and an order of entities that peers agree on.

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;

use crate::{EntityRef, Save};
use timer_runtime::__private::bevy::with_entities_mapped;

/// From a declared `entity_ref` to Bevy's entity. The other way is `entity.into()`.
pub trait ToEntity {
    /// `None` if it refers to no entity. The entity may have been despawned.
    fn to_entity(self) -> Option<Entity>;
}

impl ToEntity for EntityRef {
    #[inline]
    fn to_entity(self) -> Option<Entity> {
        self.into()
    }
}

/// The body of `Component::map_entities`.
pub fn map_entities<T: Save>(value: &mut T, mapper: &mut impl EntityMapper) {
    let mapped = with_entities_mapped(value, |mut reference| {
        reference.map_entities(mapper);
        reference
    });
    match mapped {
        Ok(mapped) => *value = mapped,
        Err(_) => log::error!(
            "the entities in a {} were not mapped, as two keys of a set or dictionary would merge",
            core::any::type_name::<T>(),
        ),
    }
}

/// Each rollback entity's place in the order of spawning, which all peers share.
///
/// Unlike `RollbackOrdered` it can be asked about a despawned entity, to which state may still
/// refer. Bevy reuses no id, so it needs no rolling back.
#[derive(Resource, Default)]
pub(super) struct SpawnOrder(pub(super) EntityHashMap<u64>);

/// Orders entities and tells them apart. Under rollback it is the same on every peer, and outlives
/// a respawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SortKey {
    Resource,
    Rollback(u64),
    Local { index: u32, generation: u32 },
}

impl SortKey {
    pub(super) fn of(entity: Entity, world: &World) -> Self {
        if world.get::<IsResource>(entity).is_some() {
            return Self::Resource;
        }
        if let Some(order) = world.get_resource::<SpawnOrder>().and_then(|all| all.0.get(&entity)) {
            return Self::Rollback(*order);
        }
        Self::Local { index: entity.index_u32(), generation: entity.generation().to_bits() }
    }
}
