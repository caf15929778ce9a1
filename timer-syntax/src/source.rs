//! Where declarations come from: files, or the tokens of a macro call.

use std::fmt;

use proc_macro2::TokenTree;
use timer_source::{Location, Source};

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// A stretch of the input: bytes of a file, or tokens of a macro call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub(crate) file: Option<usize>,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Place {
    /// From the start of this place to the end of `last`.
    pub(crate) fn to(self, last: Place) -> Place {
        Place { end: last.end.max(self.end), ..self }
    }

    /// Whether this lies in a file, as opposed to a macro call.
    pub fn is_in_file(self) -> bool {
        self.file.is_some()
    }
}

/// Prints no position, so that two models print alike when they declare the same things.
impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}

/// All the input of one call, which gives each [`Place`] its meaning.
#[derive(Default)]
pub struct Sources {
    pub(crate) files: Vec<Source<'static>>,
    pub(crate) tokens: Vec<TokenTree>,
}

impl Sources {
    /// The first and last token of a place in a macro call.
    pub fn tokens(&self, place: Place) -> Option<(&TokenTree, &TokenTree)> {
        if place.is_in_file() {
            return None;
        }
        Some((self.tokens.get(place.start)?, self.tokens.get(place.end.checked_sub(1)?)?))
    }

    /// The line and column of a place in a file.
    pub fn locate(&self, place: Place) -> Option<Location> {
        Some(self.files[place.file?].locate(place.start..place.end))
    }
}
