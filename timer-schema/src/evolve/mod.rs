//! Rewrites stored values for the types that a program has now. Fields are matched by name.
//!
//! `fit` holds the rules, on dynamic values. `plan` and `stream` apply those for structs, enums and
//! collections to bytes, and hand each changed leaf to `fit`. Both give bytes that generated code
//! decodes.

mod defaults;
mod error;
mod evolver;
mod fit;
mod fit_leaf;
mod flags;
mod keys;
mod names;
mod plan;
mod stream;

pub use error::{EvolveError, Mismatch};
pub use evolver::{Changes, Evolver, Origin};
pub use names::{answers_to, meet, variant_place};
