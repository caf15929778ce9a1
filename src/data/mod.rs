//! Prototypes, read from data files.
//!
//! A load goes `format` (text to a `tree`), `read` (the tree, by the
//! declared types, to a `patch` for each prototype), `outline` (layers and inheritance, with `edit`
//! for what depends on an earlier value), and `write` (defaults)
//! into a `catalog`. All of it works on a schema; only `prototypes` knows the Rust types.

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

mod catalog;
mod changes;
mod edit;
mod error;
#[cfg(feature = "std")]
mod explain;
#[cfg(feature = "std")]
pub(crate) mod folder;
mod format;
mod ids;
mod key;
pub(crate) mod limits;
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

/// Re-exported at the crate root.
pub(crate) mod public {
    pub use super::changes::PrototypeChanges;
    pub use super::error::{DataError, DataProblem};
    pub use super::key::{PrototypeHandle, PrototypeKey, UnknownPrototype};
    pub use super::prototypes::Prototypes;
}

/// For the `qtn` command.
pub mod private {
    pub use super::catalog::{component_name, component_type, components};
    #[cfg(feature = "std")]
    pub use super::explain::{Explained, Origin, Row, Step, explain};
    #[cfg(feature = "std")]
    pub use super::folder::{Fingerprint, Layers};
    pub use timer_source::printable;
}
