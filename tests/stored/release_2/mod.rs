//! What commit 6c0bcc3 wrote.

mod archive;
mod gameplay;
mod messages;
mod saves;
mod serde_output;
mod values;
