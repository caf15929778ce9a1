//! Bevy 0.19: the frame as a resource, prototypes as assets, timers' ends as events, and saves.
//!
//! Add a [`TimerPlugin`] for the components declared under `#pragma bevy`, or a [`FramePlugin`]
//! for the timers alone. The manual has pages on [Bevy](crate::manual::bevy) and
//! [rollback](crate::manual::rollback). Programs import this module by glob, where a new name could
//! clash with theirs, so the rest is in [`timer_extras`].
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

#[cfg(feature = "bevy_ggrs")]
mod rollback;
mod shared;

#[cfg(feature = "bevy_ggrs")]
pub use rollback::{Desync, DesyncPlugin, RollbackWithSave};
pub use shared::public::*;

/// Events for charges and effects, a time scale for an entity, run conditions, and more ways to
/// spawn and save.
pub mod timer_extras {
    #[cfg(feature = "bevy_ggrs")]
    pub use super::rollback::RecentFrames;
    pub use super::shared::extras::*;
}

/// What `shared` is built against.
mod version {
    pub(crate) use ::{
        bevy_app, bevy_asset, bevy_ecs, bevy_reflect, bevy_scene, bevy_tasks, bevy_time,
    };
    pub use timer_runtime::__private::bevy::v0_19::mark_as_resource;

    #[cfg(feature = "bevy_ggrs")]
    pub(crate) use super::rollback::Ggrs as Rollback;
    #[cfg(not(feature = "bevy_ggrs"))]
    pub(crate) type Rollback = ();

    use bevy_ecs::component::{ComponentId, ComponentInfo, Components};

    pub(crate) fn registered(
        all: &Components,
    ) -> impl Iterator<Item = (ComponentId, &ComponentInfo)> {
        all.iter_registered().map(|info| (info.id(), info))
    }
}
