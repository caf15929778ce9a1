//! Loads by the schema alone, for the `qtn` command.

mod conflicts;
pub(crate) mod draft;
pub(crate) mod explain;
