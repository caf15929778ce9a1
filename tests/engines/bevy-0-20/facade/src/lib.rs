//! The part of the `bevy` crate that the tests use, made of Bevy 0.20's sub-crates.

pub use bevy_app as app;
pub use bevy_asset as asset;
pub use bevy_ecs as ecs;
pub use bevy_reflect as reflect;
pub use bevy_state as state;
pub use bevy_time as time;

pub mod prelude {
    pub use bevy_app::prelude::*;
    pub use bevy_asset::prelude::*;
    pub use bevy_color::prelude::*;
    pub use bevy_ecs::prelude::*;
    pub use bevy_math::prelude::*;
    pub use bevy_reflect::prelude::*;
    pub use bevy_state::prelude::*;
    pub use bevy_time::prelude::*;
    pub use bevy_transform::prelude::*;

    bevy_app::plugin_group! {
        pub struct MinimalPlugins {
            bevy_app:::TaskPoolPlugin,
            bevy_time:::TimePlugin,
        }
    }

    pub fn default<T: Default>() -> T {
        T::default()
    }
}
