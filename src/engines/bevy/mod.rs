//! Bevy 0.19: the frame as a resource, prototypes as assets, timers' ends as events, and saves.
//!
//! Add a [`TimerPlugin`] for the components declared under `#pragma bevy`, or a [`FramePlugin`]
//! for the timers alone. The manual has pages on [Bevy](crate::manual::bevy) and
//! [rollback](crate::manual::rollback).
//!
//! ```
//! # use bevy_app::App;
//! # use bevy_ecs::prelude::*;
//! use timer_dsl::engines::bevy::*;
//! use timer_dsl::prelude::*;
//!
//! qtn! {
//!     #pragma bevy
//!     component Bomb { GameTimer Fuse = 3s; }
//! }
//!
//! App::new().add_plugins(TimerPlugin::<Components>::new(60)).add_observer(
//!     |ended: On<TimerEnded<Bomb>>, mut commands: Commands| {
//!         commands.entity(ended.entity).despawn();
//!     },
//! );
//! ```

// Each of these uses only `version` and those before it.
mod app;
#[cfg_attr(not(feature = "bevy_ggrs"), path = "no_rollback.rs")]
mod rollback;
mod track;

pub use app::*;
#[cfg(feature = "bevy_ggrs")]
pub use rollback::{Desync, DesyncPlugin, RecentFrames};
pub use track::TrackTypes;

/// The version of Bevy that the other modules are built against.
mod version {
    pub(crate) use ::{
        bevy_app, bevy_asset, bevy_ecs, bevy_reflect, bevy_scene, bevy_tasks, bevy_time,
    };

    use bevy_ecs::component::{ComponentId, ComponentInfo, Components};

    pub(crate) fn registered(
        all: &Components,
    ) -> impl Iterator<Item = (ComponentId, &ComponentInfo)> {
        all.iter_registered().map(|info| (info.id(), info))
    }
}
