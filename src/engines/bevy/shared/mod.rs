//! The support for Bevy, which is built once against each version.
//!
//! Each file takes Bevy's crates from `version`. Bevy's derives name them by relative paths, and so
//! find the same ones.

mod assets;
mod bundle;
mod conditions;
pub mod declared;
pub(crate) mod ends;
pub(crate) mod entities;
pub(crate) mod frame;
pub(crate) mod loading;
pub(crate) mod plugin;
pub(crate) mod saves;
pub(crate) mod sets;
mod spawn;
pub(crate) mod time_scale;
mod track;

use super::version;

/// The names at the top of the module, to which nothing may be added.
pub(super) mod public {
    pub use super::assets::PrototypesLoaded;
    #[doc(hidden)]
    pub use super::declared;
    pub use super::declared::BevyComponents;
    pub use super::ends::TimerEnded;
    pub use super::entities::ToEntity;
    pub use super::frame::FramePlugin;
    pub use super::plugin::TimerPlugin;
    pub use super::saves::{WorldSaves, WorldState};
    pub use super::sets::FrameSystems;
    pub use super::spawn::{PrototypeError, SpawnPrototype};
}

/// The names in `timer_extras`.
pub(super) mod extras {
    pub use super::conditions::{every, once_after};
    pub use super::ends::{ChargeRegained, EffectExpired, EffectPulsed};
    pub use super::loading::LoadStatus;
    pub use super::spawn::{InsertPrototype, SpawnChildPrototype};
    pub use super::time_scale::TimeScale;
    pub use super::track::TrackTypes;
    #[doc(inline)]
    pub use crate::__field_id as field_id;
    pub use crate::engines::field_id::FieldId;
}
