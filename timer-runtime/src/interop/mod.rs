//! Other crates' traits for the runtime's types, which the orphan rule keeps in this crate.

#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
mod bevy;
mod cache;
mod impls;
pub mod serde;
#[cfg(feature = "spacetimedb")]
pub mod spacetimedb;
