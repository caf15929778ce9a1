//! The trait behind saves, checksums, diffs and serde, and its impls for plain Rust types.

mod collections;
mod describe;
mod scalars;
mod traits;

pub(crate) use describe::parse;
pub use traits::{Save, Visit, VisitMut, bytes_of, checksum, decoded};
