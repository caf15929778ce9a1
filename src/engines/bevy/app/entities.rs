//! Entity references in declared types, and finding and ordering entities.

use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_ecs::resource::IS_RESOURCE;

use super::version::bevy_ecs;
use crate::engines::recode::with_entities_mapped;
use crate::{EntityRef, Save};

/// From a declared `entity_ref` to Bevy's entity. The other way is `entity.into()`.
///
/// ```
/// # use timer_dsl::{EntityRef, engines::bevy::ToEntity};
/// let goblin = bevy_ecs::world::World::new().spawn_empty().id();
/// assert_eq!(EntityRef::from(goblin).to_entity(), Some(goblin));
/// assert_eq!(EntityRef::NONE.to_entity(), None);
/// ```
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
/// refer. Only an app with rollback has it.
#[derive(Resource, Default)]
pub(crate) struct SpawnOrder(pub(crate) EntityHashMap<u64>);

/// How many ids rollback remembers, for the test that this stays bounded.
pub fn spawn_order_len(world: &World) -> usize {
    world.get_resource::<SpawnOrder>().map_or(0, |order| order.0.len())
}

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
        if world.get_entity(entity).is_ok_and(|entity| entity.contains_id(IS_RESOURCE)) {
            return Self::Resource;
        }
        Self::of_entity(entity, world.get_resource())
    }

    /// For an entity that is known to hold no resource.
    #[inline]
    pub(super) fn of_entity(entity: Entity, order: Option<&SpawnOrder>) -> Self {
        match order.and_then(|order| order.0.get(&entity)) {
            Some(place) => Self::Rollback(*place),
            None => {
                Self::Local { index: entity.index_u32(), generation: entity.generation().to_bits() }
            }
        }
    }
}

/// The entities that have the component, with the disabled ones that a query would skip.
pub(crate) fn holders(world: &World, id: Option<ComponentId>) -> impl Iterator<Item = Entity> {
    let all = world.archetypes();
    let matching = id.and_then(|id| all.component_index().get(&id)).into_iter().flatten();
    matching.flat_map(|(archetype, _)| all[*archetype].entities()).map(|entity| entity.id())
}

/// Whether another of an entity's components requires this one.
pub(super) fn is_required(world: &World, entity: Entity, id: ComponentId) -> bool {
    world.get_entity(entity).is_ok_and(|it| required_by(world, it.archetype()).any(|it| it == id))
}

/// What the components of an archetype require, whether or not it has those.
pub(super) fn required_by<'a>(
    world: &'a World,
    archetype: &'a Archetype,
) -> impl Iterator<Item = ComponentId> + 'a {
    let all = archetype.components().iter().filter_map(|id| world.components().get_info(*id));
    all.flat_map(|info| info.required_components().iter_ids())
}
