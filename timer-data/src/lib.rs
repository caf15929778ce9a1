//! Prototypes, read from data files. A game uses [`Prototypes`], through `timer-dsl`. A tool that has
//! a schema and no Rust types uses `explain`, or in an editor a `Loader`.
//!
//! A load has these stages. `load` runs them, and none imports a later one.
//!
//! | Module | Takes | Gives |
//! |---|---|---|
//! | `format` | a file's text | a `tree` for each prototype, with no types yet |
//! | `read` | the trees and the schema | a `patch` for each prototype in each layer |
//! | `inherit` | the patches | one patch for each prototype, with all that it inherits |
//! | `catalog` | those patches | the bytes of each prototype, with its defaults |

#![no_std]
// Each format uses a part of the tree and the cursor, and the tools use what a load keeps to explain
// itself. So with some turned off a part is idle.
#![cfg_attr(
    not(all(
        feature = "tools",
        feature = "toml",
        feature = "json",
        feature = "ron",
        feature = "yaml",
        feature = "csv"
    )),
    allow(dead_code)
)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod arithmetic;
#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
mod bevy;
mod catalog;
mod components;
mod decimal_mark;
mod error;

#[cfg(feature = "std")]
pub mod folder;
pub mod foreign;
mod format;
mod hex_colour;
mod ids;
mod inherit;
mod keys;
pub mod limits;
mod load;
mod meaning;
mod names;
pub mod origin;
mod patch;
mod path;
mod prototypes;
mod read;
mod remark;
mod report;
mod retune;
mod sort;
mod spawning;
mod style;
#[cfg(feature = "tools")]
mod tools;
mod tree;
mod unit;
#[cfg(feature = "std")]
mod watch;

pub use timer_source::{Diagnostic, Severity};

pub use crate::catalog::changes::PrototypeChanges;
pub use crate::catalog::key::{PrototypeHandle, PrototypeKey, UnknownPrototype};
pub use crate::components::{
    component_name, component_type, components, is_colour, is_foreign, is_rotation, without_options,
};
pub use crate::error::DataError;
pub use crate::format::Format;
#[cfg(feature = "std")]
pub use crate::load::File;
pub use crate::prototypes::Prototypes;
#[cfg(feature = "tools")]
pub use crate::{
    meaning::Meaning,
    tools::draft::{Draft, Loader, Use, explain},
    tools::explain::{Disagreement, Explained, Origin, Row, Step},
};
