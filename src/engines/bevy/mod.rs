//! Bevy 0.19: the frame as a resource, prototypes as assets, timers' ends as events, and saves.
//!
//! Add a [`TimerPlugin`] for the components declared under `#pragma bevy`, or a [`FramePlugin`]
//! for the timers alone. The manual has pages on [Bevy](crate::manual::bevy),
//! [rollback](crate::manual::rollback) and [online play](crate::manual::online).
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
//!
//! This module and `bevy_0_20` can be in one build. They work whether you depend on `bevy` or on
//! its sub-crates. In 0.20, `On<Add, T>` is spelled `On<Add<T>>`.
//!
//! # Types
//! A declared component can be cloned by Bevy, which also maps its entities. For an
//! `import component`, derive `Component` yourself, and the plugin treats it like the others.
//! A `Scheduler` can be a resource.
//!
//! Every field type is `Reflect`, so a declared type can derive that. Vectors and the other plain
//! structs show their fields. Numbers, references and timers are opaque: an inspector replaces one
//! whole, and shows it through `Debug` or serde.
//!
//! ```
//! # use bevy_ecs::prelude::*;
//! # use bevy_reflect::Reflect;
//! timer_dsl::qtn! {
//!     #pragma bevy
//!     #[require(Health)]
//!     #[derive(Reflect)]
//!     #[reflect(Component)]
//!     component Monster { GameTimer Attack = 2s; FPVector2 Home; }
//!
//!     #[component(storage = "SparseSet")]
//!     component Health { Int32 Points; }
//! }
//! assert!(World::new().spawn(Monster::default()).contains::<Health>());
//! ```
//!
//! # Declarations from two crates
//! In the game's `qtn!` call, import the library's components, and add only the game's plugin. One
//! prototype and one save then cover a whole entity. If the library has `Globals`, insert it and
//! [track](TrackTypes::track_resource) it.
//!
//! ```
//! # use timer_dsl::{engines::bevy::*, prelude::*};
//! mod doors {
//!     timer_dsl::qtn! {
//!         #pragma bevy
//!         component Door { FrameTimer Closing; }
//!     }
//! }
//! use doors::Door;
//!
//! qtn! {
//!     #pragma bevy
//!     import component Door;
//!     component Lock { Int32 Code; }
//! }
//! # fn main() {
//! bevy_app::App::new().add_plugins(TimerPlugin::<Components>::new(60));
//! # }
//! ```
//!
//! Two plugins also work, but each saves only its own components. A save that would split an
//! entity between them logs an error.

// Each of these uses only `version` and those before it.
mod app;
#[cfg_attr(not(feature = "bevy_replicon"), path = "offline.rs")]
mod online;
#[cfg_attr(not(feature = "bevy_ggrs"), path = "no_rollback.rs")]
mod rollback;

mod register;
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
