//! Prototypes, read from data files.
//!
//! A load goes `format` (text to a `tree`), `read` (the tree, by the
//! declared types, to a `patch` for each prototype), `outline` (layers and inheritance, with `edit`
//! for what depends on an earlier value), and `write` (defaults)
//! into a `catalog`. All of it works on a schema; only `prototypes` knows the Rust types.

#![no_std]
// Each format uses a part of the tree and the cursor, so with some turned off a part is idle.
#![cfg_attr(
    not(all(
        feature = "std",
        feature = "toml",
        feature = "ron",
        feature = "yaml",
        feature = "csv"
    )),
    allow(dead_code)
)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
mod bevy;
mod catalog;
mod changes;
mod edit;
mod error;
#[cfg(feature = "std")]
mod explain;
#[cfg(feature = "std")]
pub mod folder;
mod format;
mod ids;
mod key;
pub mod limits;
mod load;
mod names;
mod outline;
mod patch;
mod path;
mod prototypes;
mod read;
mod report;
mod similar;
mod tree;
mod write;

pub use timer_source::{Diagnostic, Severity};

pub use crate::catalog::{component_name, component_type, components};
pub use crate::changes::PrototypeChanges;
pub use crate::error::DataError;
#[cfg(feature = "std")]
pub use crate::explain::{Explained, Origin, Row, Step, explain};
pub use crate::key::{PrototypeHandle, PrototypeKey, UnknownPrototype};
pub use crate::prototypes::Prototypes;
