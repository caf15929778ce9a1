//! Serde's traits, for games with a save format or a protocol of their own.

mod formats;
mod gameplay;
#[path = "../stored/release_1/kinds.rs"]
mod kinds;
mod ron_syntax;
mod round_trips;
