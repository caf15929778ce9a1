//! Serde's traits for anything that is `Save`, so that generated code needs no serde derive.
//!
//! A readable format gets maps, lists, numbers and text. A compact one gets the value's own bytes.
//! Nothing else about a format changes what is written.

mod compact;
mod leaf;
mod read;
mod value;
mod write;

pub use read::Rules;
pub use value::{deserialize, deserialize_with, serialize};
