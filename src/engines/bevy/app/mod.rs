//! What an app gets without rollback. It is built once against each version of Bevy.
//!
//! Each file takes Bevy's crates from `version`. Bevy's derives name them by relative paths, and so
//! find the same ones.

mod assets;
mod bundle;
mod conditions;
#[doc(hidden)]
pub mod declared;
pub(super) mod ends;
pub(super) mod entities;
pub(super) mod frame;
pub(super) mod give;
mod loading;
pub(super) mod plugin;
mod reflect;
pub(super) mod retune;
pub(super) mod saves;
mod sets;
mod slots;
pub(super) mod spawn;
pub(super) mod template;
pub(super) mod time_scale;

pub use assets::PrototypesLoaded;
pub use conditions::{every, once_after};
pub use declared::BevyComponents;
pub use ends::{ChargeRegained, EffectExpired, EffectPulsed, PoolEmptied, PoolFilled, TimerEnded};
pub use entities::ToEntity;
pub use frame::{FramePlugin, OutsideTick};
pub use loading::LoadStatus;
pub use plugin::TimerPlugin;
pub use saves::{WorldSaves, WorldState};
pub use sets::FrameSystems;
pub use spawn::{PrototypeError, SpawnPrototype};
pub use template::SpawnSeed;
pub use time_scale::TimeScale;

use super::version;
#[doc(inline)]
pub use crate::__field_id as field_id;
pub use crate::engines::field_id::FieldId;
