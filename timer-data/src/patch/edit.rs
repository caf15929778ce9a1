//! Values that depend on the one before them: relative values, single items and `reset`.
//!
//! A file is read before its parents are known, so these wait until inheritance resolves them.

use alloc::string::String;
use alloc::vec::Vec;

use super::Patch;
use crate::arithmetic::{Operand, Operator};

pub(crate) enum Edit {
    /// `times 1.5`, with its text as written.
    Relative { operator: Operator, operand: Operand, text: String },
    /// Back to the declared default.
    Reset,
    /// Single items in the order of their selectors, set after `whole` if the entry gives that too.
    Items { whole: Option<Patch>, items: Vec<Item> },
    /// Edits inside the variant that a union already holds.
    Variant { place: u32, fields: Patch },
}

/// One item of a collection. In a set or in flags its patch is a boolean: whether it is there.
pub(crate) struct Item {
    pub selector: Selector,
    /// The selector as written.
    pub text: String,
    pub patch: Patch,
    pub at: u32,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Selector {
    Index(u32),
    /// The encoded key of a dictionary, or item of a set.
    Key(Vec<u8>),
    Flag(u64),
}
