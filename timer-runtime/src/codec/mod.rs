//! The bytes of a value. `docs/save-format.md` describes them. A game does not need this module.
//!
//! Every value takes at least one byte, so a length can be checked against the input that is left.
//!
//! Optimized builds always inline the small steps: the cursor then stays in registers through a
//! whole struct, where each call would pass it through memory.
//!
//! # The fixed layout
//! SpacetimeDB's rows and serde's compact formats carry no schema, so a built-in type can never gain a
//! field there. One that has gained a field is written to them in its first layout.

mod checksum;
mod decoder;
mod encoder;
mod error;
mod limits;
mod sink;

pub use checksum::Checksum;
pub use decoder::Decoder;
pub use encoder::{Encoder, Pinned};
pub use error::DecodeError;
pub use limits::{Level, MAX_DEPTH, default_memory_limit};
pub use sink::Sink;
