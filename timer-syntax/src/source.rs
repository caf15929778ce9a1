//! Where declarations come from: files, or the tokens of a macro call.

use proc_macro2::TokenTree;
use timer_source::{Diagnostic, Location, Place, Source};

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// A call lists this many errors, and as many warnings.
pub(crate) type Report = timer_source::Report<500>;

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

    /// The file that a place is in.
    pub fn file(&self, place: Place) -> Option<&Source<'static>> {
        self.files.get(place.file?)
    }

    /// The line and column of a place in a file.
    pub fn locate(&self, place: Place) -> Option<Location> {
        Some(self.files[place.file?].locate(place.start..place.end))
    }

    /// The diagnostics of a report with their lines, and only the first of those at one place.
    pub(crate) fn diagnostics(&self, report: Report) -> Vec<Diagnostic> {
        let (mut listed, more) = report.finish();
        listed.dedup_by(|a, b| {
            a.place().is_some() && (a.place(), a.severity()) == (b.place(), b.severity())
        });
        let more = (more > 0)
            .then(|| Diagnostic::error(None, format!("{more} more errors are not shown")));
        listed.into_iter().map(|it| it.located(|place| self.locate(place))).chain(more).collect()
    }
}
