//! Loads by the schema alone, for the `qtn` command.

pub(crate) mod draft;
pub(crate) mod explain;
