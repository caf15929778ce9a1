//! Bevy 0.19: the frame as a resource, prototypes as assets, timers' ends as events, and saves.
//!
//! Add a [`TimerPlugin`] for the components declared under `#pragma bevy`, or a [`FramePlugin`]
//! for the timers alone. `docs/bevy.md` and `docs/rollback.md` are the manual.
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

mod assets;
#[doc(hidden)]
pub mod declared;
mod ends;
mod entities;
mod frame;
mod plugin;
#[cfg(feature = "bevy_ggrs")]
mod rollback;
mod sets;
mod spawn;
mod state;

pub use assets::PrototypesLoaded;
pub use declared::BevyComponents;
pub use ends::TimerEnded;
pub use entities::ToEntity;
pub use frame::FramePlugin;
pub use plugin::TimerPlugin;
#[cfg(feature = "bevy_ggrs")]
pub use rollback::{Desync, DesyncPlugin, RollbackWithSave};
pub use sets::FrameSystems;
pub use spawn::{PrototypeError, SpawnPrototype};
pub use state::{WorldSaves, WorldState};
