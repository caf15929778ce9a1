//! Serde's traits, for games with a save format or a protocol of their own.

mod formats;
mod gameplay;
mod kinds;
mod release_1;
mod ron_syntax;
mod round_trips;
