//! Gathering diagnostics while input is read.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use crate::diagnostic::{Diagnostic, Severity};
use crate::location::Place;

/// How many hints a report gives whatever they cost, and how many names it compares for further ones.
const FREE_HINTS: usize = 10;
const MAX_COMPARISONS: usize = 300_000;

/// An error that is already in the [`Report`].
pub struct Reported;

/// The diagnostics so far: at most `LIMIT` errors, and as many others.
///
/// One that is added again is listed once, since a CSV header or a YAML anchor is read many times.
#[derive(Clone, Default)]
pub struct Report<const LIMIT: usize> {
    listed: Listed,
    listed_errors: usize,
    unlisted_errors: usize,
    added_errors: usize,
    /// The hints so far, and the names that they compared.
    hints: Cell<(usize, usize)>,
}

/// This has no parameter, so that its set and its sort are compiled once.
#[derive(Clone, Default)]
struct Listed {
    all: Vec<Diagnostic>,
    seen: BTreeSet<(Option<Place>, Severity, String)>,
}

impl Listed {
    /// Whether the diagnostic is new. It is kept only if there is room.
    fn offer(&mut self, diagnostic: Diagnostic, has_room: bool) -> bool {
        let key = (diagnostic.place(), diagnostic.severity(), diagnostic.message().into());
        let is_new = if has_room { self.seen.insert(key) } else { !self.seen.contains(&key) };
        self.all.extend((is_new && has_room).then_some(diagnostic));
        is_new
    }

    fn sorted(mut self) -> Vec<Diagnostic> {
        self.all.sort_by_cached_key(|it| it.place().map(|at| (at.file, at.start)));
        self.all
    }
}

impl<const LIMIT: usize> Report<LIMIT> {
    /// Adds a diagnostic. Past the limit, an error is only counted.
    pub fn add(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.severity() == Severity::Error;
        let listed_others = self.listed.all.len() - self.listed_errors;
        let has_room = if is_error { !self.is_full() } else { listed_others < LIMIT };
        let count = if has_room { &mut self.listed_errors } else { &mut self.unlisted_errors };
        *count += usize::from(self.listed.offer(diagnostic, has_room) && is_error);
        self.added_errors += usize::from(is_error);
    }

    /// Adds an error with its help.
    pub fn error(&mut self, at: Place, message: impl Into<String>, help: impl Into<String>) {
        self.add(Diagnostic::error(at, message).with_help(help));
    }

    /// Like [`add`](Self::add), for a step that cannot go on.
    pub fn fail<T>(&mut self, error: Diagnostic) -> Result<T, Reported> {
        self.add(error);
        Err(Reported)
    }

    /// Like [`error`](Self::error), for a step that cannot go on.
    pub fn refuse<T>(
        &mut self,
        at: Place,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Result<T, Reported> {
        self.error(at, message, help);
        Err(Reported)
    }

    /// How often an error was added, to tell whether a step went well.
    #[inline]
    pub fn errors(&self) -> usize {
        self.added_errors
    }

    /// Whether further errors are only counted.
    pub fn is_full(&self) -> bool {
        self.listed_errors >= LIMIT
    }

    /// Whether to search this many names for a hint: only for an error that will be listed, and
    /// only so often that a file full of misspelt names still fails quickly.
    pub fn wants_hint(&self, names: usize) -> bool {
        let (hints, compared) = self.hints.get();
        let is_wanted =
            !self.is_full() && (hints < FREE_HINTS || compared + names <= MAX_COMPARISONS);
        if is_wanted {
            self.hints.set((hints + 1, compared + names));
        }
        is_wanted
    }

    /// The diagnostics in the order of the input, and how many more errors there are.
    pub fn finish(self) -> (Vec<Diagnostic>, usize) {
        (self.listed.sorted(), self.unlisted_errors)
    }
}
