//! Engines' traits for the runtime's types, which the orphan rule keeps in this crate.

#[cfg(feature = "bevy")]
pub mod bevy;
#[cfg(feature = "spacetimedb")]
pub mod spacetimedb;
