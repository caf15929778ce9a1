//! What the words of a file stand for, which the reader notes when an editor asks.

use alloc::string::String;

use timer_schema::TypeId;

use super::Reader;
use crate::patch::target::Target;
use crate::path::path_text;
use crate::tree::Node;

/// What a name or a value in a data file stands for.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "tools"), expect(unreachable_pub))]
pub enum Meaning {
    /// The field, variant or flag of a type at this place, or a name that the type lacks. The root's
    /// fields are the components, and the places after them are the keywords.
    Member(TypeId, Option<u32>),
    /// The name of a struct or of flags, before parentheses.
    Type(TypeId),
    /// A value of this type at this path.
    Value(TypeId, String),
    /// The key of the value at this path.
    Key(String),
    /// The id of an entry.
    Entry,
    /// An id in `extends`.
    Parent,
    /// An id in `formerly`.
    Former,
    /// The id in a `prototype_ref`.
    Reference,
    /// A key that TOML has again, after the one at this address. An editor is given that one's meanings.
    Repeat(usize),
}

impl Reader<'_> {
    #[inline]
    pub(super) fn is_noting(&self) -> bool {
        cfg!(feature = "tools") && self.uses.is_some()
    }

    /// A word is kept as its address, which tells its place even inside a path or a cell.
    #[inline]
    pub(super) fn note(&mut self, word: &str, meaning: impl FnOnce() -> Meaning) {
        if self.is_noting()
            && let Some(uses) = &mut self.uses
        {
            uses.push((word.as_ptr().addr(), word.len(), meaning()));
        }
    }

    #[inline]
    pub(super) fn note_value(&mut self, node: &Node<'_>, target: Target<'_>) {
        if self.is_noting() {
            self.note(node.key, || Meaning::Key(path_text(target.path)));
            self.note(node.text, || Meaning::Value(target.ty, path_text(target.path)));
        }
    }
}
