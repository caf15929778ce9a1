//! What commit 6e2ce20 wrote.

mod every_type;
pub(crate) mod kinds;
mod saves;
mod serde_output;
