//! Bevy 0.20: all that `engines::bevy` has for 0.19 but rollback, which waits for `bevy_ggrs`.
//!
//! Both modules are built from one source, so read `bevy_0_20` for `bevy` in the examples.

#[path = "shared/mod.rs"]
mod shared;

pub use shared::public::*;

/// Events for charges and effects, a time scale for an entity, run conditions, and more ways to
/// spawn and save.
pub mod timer_extras {
    pub use super::shared::extras::*;
}

/// What `shared` is built against.
mod version {
    pub use timer_runtime::__private::bevy::v0_20::mark_as_resource;
    pub(crate) use {
        bevy_app_0_20 as bevy_app, bevy_asset_0_20 as bevy_asset, bevy_ecs_0_20 as bevy_ecs,
        bevy_reflect_0_20 as bevy_reflect, bevy_scene_0_20 as bevy_scene,
        bevy_tasks_0_20 as bevy_tasks, bevy_time_0_20 as bevy_time,
    };

    pub(crate) type Rollback = ();

    use bevy_ecs::component::{ComponentId, ComponentInfo, Components};

    pub(crate) fn registered(
        all: &Components,
    ) -> impl Iterator<Item = (ComponentId, &ComponentInfo)> {
        all.iter_registered()
    }
}
