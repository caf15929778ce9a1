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
        core::ptr::eq::<str>(&**self, &**other) || **self == **other
    }
}

impl Eq for Name {}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(self, f)
    }
}

/// Escapes control and invisible characters, because a stored name may hold anything.
pub(crate) fn write_escaped(name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    if name.contains(|letter: char| !matches!(letter, ' '..='~') && !letter.is_alphanumeric()) {
        write!(f, "{}", name.escape_debug())
    } else {
        f.pad(name)
    }
}
