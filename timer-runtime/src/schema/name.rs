//! Text that is cheap to clone.

use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;
use core::ops::Deref;

/// A name or a doc text: borrowed from the program, or shared once it was read from a file.
#[derive(Clone)]
pub struct Name(Text);

#[derive(Clone)]
enum Text {
    Static(&'static str),
    Shared(Arc<str>),
}

impl Name {
    /// A copy of text that does not live for ever.
    pub fn copied(text: &str) -> Self {
        Self(Text::Shared(text.into()))
    }
}

impl Default for Name {
    fn default() -> Self {
        "".into()
    }
}

impl From<&'static str> for Name {
    #[inline]
    fn from(text: &'static str) -> Self {
        Self(Text::Static(text))
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::copied(&text)
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match &self.0 {
            Text::Static(text) => text,
            Text::Shared(text) => text,
        }
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Name {}

/// Control and invisible characters are escaped, because a stored name may hold anything.
impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.contains(|letter: char| !matches!(letter, ' '..='~') && !letter.is_alphanumeric()) {
            write!(f, "{}", self.escape_debug())
        } else {
            f.pad(self)
        }
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

/// Whether two names are the same but for case and underscores: a declaration's `MaxHP` is Rust's
/// `max_hp`.
pub(crate) fn is_same_word(left: &str, right: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|letter| *letter != '_').flat_map(char::to_lowercase)
    }
    letters(left).eq(letters(right))
}

/// Whether `given` is the `.qtn` spelling of the Rust field `field`.
pub(crate) fn is_declared_spelling(given: &str, field: &str) -> bool {
    given.contains(char::is_uppercase)
        && !field.contains(char::is_uppercase)
        && is_same_word(given, field)
}
