//! Rewrites stored values for the types that a program has now. Fields are matched by name.
//!
//! `migrate` and `moves` first change a few types of the save, which stays bytes with a schema.
//! `plan` and `stream` then rewrite those bytes for generated code to decode. `fit` writes single
//! dynamic values: the defaults, and each leaf whose type has changed.

mod changes;
mod columns;
mod defaults;
mod error;
mod evolver;
mod fit;
mod flags;
mod keys;
mod layout;
mod migrate;
mod moves;
mod names;
mod pass;
mod places;
mod plan;
mod retype;
mod stream;

pub use changes::{Changes, Loss};
pub use columns::{ColumnUpdate, Misreading};
pub use error::{EvolveError, Mismatch};
pub use evolver::{Evolver, Origin, PrototypeIds};
pub use flags::FlagsUpdate;
pub use migrate::StoredState;
pub use moves::{Home, MovedField};
pub use names::{advice_to_remove, answers_to, meet_fields, variant_places, was_removed};
pub use pass::holders;
pub use places::Places;
pub use plan::held_pairs;
pub use stream::Rewrite;
