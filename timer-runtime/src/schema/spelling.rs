//! How a type is written as text, in declarations and data files alike.

use alloc::string::String;

use crate::codec::Encoder;

/// The text form of a built-in type, or of a user's type with `#[qtn(text)]`.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    pub notation: Notation,
    /// What to write, for messages: "a number". Empty if a declaration cannot write one.
    pub expected: &'static str,
    /// What follows "such as" in a message.
    pub example: &'static str,
    /// A regular expression in lower case for the JSON Schema, or nothing. `<number>`, `<decimal>`
    /// and `<length>` stand for those forms.
    pub pattern: &'static str,
    /// Reads the text into the value's stored form.
    pub parse: fn(&str, &mut Encoder) -> Result<(), String>,
    /// The text for a stored value, if the text can say all of it.
    pub print: fn(&[u8]) -> Option<String>,
    /// Checks a value that was written as a table.
    pub check: fn(&[u8]) -> Result<(), FieldError>,
}

/// The name of the field at fault, or nothing, and the message.
type FieldError = (&'static str, String);

/// The family that a spelling belongs to. Each format has further ways to write some of them, such
/// as a decimal comma, or a unit in a column's header.
#[derive(Clone, Copy, Debug)]
pub enum Notation {
    /// An `FP` or a `Scale`.
    Number,
    /// A length of time.
    Length,
    /// A length of time, and how the timer starts.
    Timer,
    /// A timer that has started, which only serde writes.
    Started,
    /// The bits of an entity.
    Entity,
    /// The name of an asset.
    Asset,
    /// The id of a prototype.
    PrototypeId,
    /// The type's own text. The value is replaced whole, even if it is written as a table.
    Text,
    /// Like `Text`, for a struct of lengths of time.
    Lengths,
    /// A struct that is inherited field by field. Its text, if any, sets so many of its first fields.
    Fields(usize),
    /// A length of time, or this word. It is stored as an optional span, which the word leaves empty.
    LengthOr(&'static str),
}

impl Notation {
    /// Whether `[Range]` applies to it.
    pub const fn is_measured(self) -> bool {
        matches!(self, Self::Number | Self::Length | Self::Timer | Self::Lengths)
    }
}

impl Spelling {
    /// A spelling that only `parse` defines.
    pub(crate) const fn new(
        notation: Notation,
        [expected, example]: [&'static str; 2],
        pattern: &'static str,
        parse: fn(&str, &mut Encoder) -> Result<(), String>,
    ) -> Self {
        Self { notation, expected, example, pattern, parse, print: |_| None, check: |_| Ok(()) }
    }
}

/// Function pointers have no useful equality, and a schema only needs to know the form.
impl PartialEq for Spelling {
    fn eq(&self, other: &Self) -> bool {
        (self.example, self.pattern) == (other.example, other.pattern)
    }
}
