//! `Frame` and `Scheduler` as resources, and `EntityRef` as an entity.

use bevy_ecs::component::{
    Component, ComponentId, Mutable, RequiredComponentsRegistrator, StorageType,
};
use bevy_ecs::entity::{Entity, EntityMapper, MapEntities};
use bevy_ecs::resource::{IsResource, Resource};

use super::bevy_ecs;
use crate::field::EntityRef;
use crate::scheduler::{Scheduler, Timeline};
use crate::timer::Frame;

macro_rules! resource {
    ([$($generics:tt)*] $target:ty) => {
        impl<$($generics)*> Component for $target
        where
            Self: Send + Sync + 'static,
        {
            const STORAGE_TYPE: StorageType = StorageType::SparseSet;
            type Mutability = Mutable;

            fn register_required_components(
                id: ComponentId,
                required: &mut RequiredComponentsRegistrator,
            ) {
                required.register_required(move || IsResource::new(id));
            }
        }

        impl<$($generics)*> Resource for $target where Self: Send + Sync + 'static {}
    };
}

resource!([] Frame);
resource!([C: Timeline, T] Scheduler<C, T>);

impl From<Entity> for EntityRef {
    #[inline]
    fn from(entity: Entity) -> Self {
        Self::from_bits(entity.to_bits())
    }
}

/// No entity of Bevy's has the bits of [`EntityRef::NONE`], so that becomes `None`.
impl From<EntityRef> for Option<Entity> {
    #[inline]
    fn from(reference: EntityRef) -> Self {
        Entity::try_from_bits(reference.to_bits())
    }
}

impl MapEntities for EntityRef {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Some(entity) = Option::from(*self) {
            *self = mapper.get_mapped(entity).into();
        }
    }
}
