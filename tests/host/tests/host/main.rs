//! What docs/spacetimedb.md says, on SpacetimeDB's real engine.

mod columns;
mod engine;
mod example;
mod stub;
#[path = "../../../validator/tests/server/updates.rs"]
mod updates;

use columns::republish;
