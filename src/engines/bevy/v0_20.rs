//! Bevy 0.20: all that `engines::bevy` has for 0.19 but rollback and online play, which wait for
//! their crates.
//!
//! Both modules are built from one source, so read `bevy_0_20` for `bevy` in the examples.

#[path = "app/mod.rs"]
mod app;
#[path = "offline.rs"]
mod online;
#[path = "register.rs"]
mod register;
#[path = "no_rollback.rs"]
mod rollback;
#[path = "track.rs"]
mod track;

pub use app::*;
pub use track::TrackTypes;

/// The version of Bevy that the other modules are built against.
mod version {
    pub(crate) use {
        bevy_app_0_20 as bevy_app, bevy_asset_0_20 as bevy_asset, bevy_ecs_0_20 as bevy_ecs,
        bevy_reflect_0_20 as bevy_reflect, bevy_scene_0_20 as bevy_scene,
        bevy_tasks_0_20 as bevy_tasks, bevy_time_0_20 as bevy_time,
    };

    use bevy_ecs::component::{ComponentId, ComponentInfo, Components};

    pub(crate) fn registered(
        all: &Components,
    ) -> impl Iterator<Item = (ComponentId, &ComponentInfo)> {
        all.iter_registered()
    }
}
