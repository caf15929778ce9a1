//! Values that depend on the one before them: relative values, items, unions and `reset`.
//!
//! A file is read before its parents are known, so these wait until inheritance resolves them.

use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::codec::{DecodeError, Decoder};
use timer_schema::{Schema, Type, TypeId};

use super::Patch;
use crate::arithmetic::{Operand, Operator};

/// Why a value looks like a change.
#[derive(Clone, Copy)]
pub(crate) enum Doubt {
    /// `+10` or `-10%`.
    Sign,
    /// It stands under a header such as `hp (bonus)`.
    Header,
    /// `+sword` in the cell of a list.
    Item,
}

#[derive(Clone)]
pub(crate) enum Edit {
    /// `times 1.5`, with its text as written.
    Relative { operator: Operator, operand: Operand, text: String },
    /// What looks like a change, as `+10` does. It is `value` unless there is an earlier one.
    Doubtful { value: Patch, text: String, doubt: Doubt },
    /// Back to the declared default.
    Reset,
    /// Changes to a collection, which apply in the order of these fields.
    Items {
        /// Replaces the collection.
        whole: Option<Patch>,
        /// An encoded dictionary, whose entries replace those with the same keys.
        entries: Option<Patch>,
        /// In the order of their selectors.
        items: Vec<Item>,
    },
    /// The place of a union's choice, and some of its fields. The others are kept if the union
    /// already holds it.
    Variant(u32, Patch),
    /// Some fields of a struct that is checked as a whole: the ends of a `SpanRange`.
    Ends(Patch),
    /// Takes an entry out of a dictionary.
    Remove,
}

impl Patch {
    pub(crate) fn edit(self, edits: &[Edit]) -> Option<&Edit> {
        if let Self::Edit(number) = self { Some(&edits[number as usize]) } else { None }
    }
}

/// One item of a collection. In a set or in flags its patch is a boolean: whether it is there.
#[derive(Clone)]
pub(crate) struct Item {
    pub selector: Selector,
    /// The selector as written.
    pub text: String,
    pub patch: Patch,
    pub at: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Selector {
    Index(u32),
    /// The encoded key of a dictionary, or item of a set.
    Key(Vec<u8>),
    Flag(u64),
    /// `[-]` and `[+]` of a list. The patch is an encoded list of the items.
    Removed,
    Appended,
}

/// The encoded items of a collection, in their stored order. Those of a set are empty.
pub(crate) fn split_items<'b>(
    schema: &Schema,
    ty: TypeId,
    bytes: &'b [u8],
) -> Result<Vec<(Selector, &'b [u8])>, DecodeError> {
    let input = &mut Decoder::new(bytes);
    let (count, key, item) = match schema[ty] {
        Type::Array(item, length) => (length as usize, None, Some(item)),
        Type::List(item) => (input.length()?, None, Some(item)),
        Type::Set(key) => (input.length()?, Some(key), None),
        Type::Map(key, item) => (input.length()?, Some(key), Some(item)),
        _ => (0, None, None),
    };
    let mut next = |ty: TypeId| {
        let rest = input.rest();
        schema.skip(ty, input).map(|()| &rest[..rest.len() - input.rest().len()])
    };
    let entry = |index| {
        let key = key.map(&mut next).transpose()?;
        let selector = key.map_or(Selector::Index(index), |key| Selector::Key(key.into()));
        Ok((selector, item.map(&mut next).transpose()?.unwrap_or_default()))
    };
    (0..count as u32).map(entry).collect()
}
