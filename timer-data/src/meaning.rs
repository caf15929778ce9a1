//! What a word of a data file stands for, to an editor.

use alloc::string::String;

use timer_schema::TypeId;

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
