//! Support for game engines and hosts, each behind a cargo feature of its name.
//!
//! | Feature | Module | Pragma | Manual |
//! |---|---|---|---|
//! | `bevy` | `engines::bevy` | `#pragma bevy` | [Bevy](crate::manual::bevy) |
//! | `bevy_0_20` | `engines::bevy_0_20` | `#pragma bevy` | [Bevy](crate::manual::bevy) |
//! | `bevy_ggrs` | `engines::bevy` | `#pragma bevy` | [Rollback](crate::manual::rollback) |
//! | `bevy_replicon`, `lightyear` | `engines::bevy` | `#pragma bevy` | [Online play](crate::manual::online) |
//! | `spacetimedb` | `engines::spacetimedb` | `#pragma spacetimedb` | [SpacetimeDB](crate::manual::spacetimedb) |
#![allow(clippy::duplicate_mod, reason = "one source is built against each version of Bevy")]

// These are not at the crate's root, where `use timer_dsl::*` would make the engines' own names
// ambiguous as soon as any crate of a build turned a feature on.
#[cfg(feature = "bevy")]
pub mod bevy;
#[cfg(all(feature = "bevy_0_20", not(doctest)))]
#[path = "bevy/v0_20.rs"]
pub mod bevy_0_20;
#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
mod field_id;
pub(crate) mod pragmas;
#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
mod recode;
#[cfg(feature = "bevy_replicon")]
mod replicated_resource;
#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
mod serde;
#[cfg(feature = "spacetimedb")]
pub mod spacetimedb;
