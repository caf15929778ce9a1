//! `Prototypes` as a resource of Bevy, which the orphan rule keeps in this crate.

use crate::prototypes::Prototypes;

macro_rules! resource_of {
    ($bevy_ecs:ident) => {
        impl<C: 'static> $bevy_ecs::resource::Resource for Prototypes<C> {}

        impl<C: 'static> $bevy_ecs::component::Component for Prototypes<C> {
            const STORAGE_TYPE: $bevy_ecs::component::StorageType =
                $bevy_ecs::component::StorageType::SparseSet;
            type Mutability = $bevy_ecs::component::Mutable;

            fn register_required_components(
                id: $bevy_ecs::component::ComponentId,
                required: &mut $bevy_ecs::component::RequiredComponentsRegistrator,
            ) {
                required.register_required(move || $bevy_ecs::resource::IsResource::new(id));
            }
        }
    };
}

#[cfg(feature = "bevy")]
resource_of!(bevy_ecs);
#[cfg(feature = "bevy_0_20")]
resource_of!(bevy_ecs_0_20);
