//! Bevy's reflected types in our schema, so that the one loader and the one save format serve them.
//!
//! A value starts as its type's `Default`, and only the parts whose bytes differ from that are replaced.

mod components;
mod describe;
mod leaves;
mod read;
mod retune;
mod shapes;
mod write;

pub(super) use components::{Reflected, ReflectedComponents};
pub(super) use describe::Describer;
pub(super) use read::Reading;
pub(super) use retune::{follow_fields, is_equal, retune, unchanged_fields};
pub(super) use shapes::Shapes;
