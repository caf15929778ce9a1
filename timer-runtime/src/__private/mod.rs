//! What generated code calls. It may change in any release.

mod description;
mod support;

pub use alloc::collections::{BTreeMap, BTreeSet};
pub use alloc::string::String;
pub use alloc::vec::Vec;

pub use description::Description;
pub use serde_core as serde;
pub use support::{
    Checked, DefaultOf, WithoutPrototype, debug_flags, debug_saved, decoded, from_saved, text,
    to_saved, unknown_variant, visit_component, visit_globals, walk_as, walk_as_mut,
};

pub use crate::codec::{DecodeError, Decoder, Level, Sink};
pub use crate::interop::serde::{deserialize, deserialize_with, serialize};
pub use crate::path::Path;
pub use crate::save::{Visit, VisitMut, bytes_of, checksum};
pub use crate::schema::{SchemaBuilder, Spelling, TypeId};

#[cfg(feature = "spacetimedb")]
pub use crate::interop::spacetimedb;
