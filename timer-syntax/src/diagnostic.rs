//! Errors and warnings: gathered by every pass, then given their lines and columns.

use std::fmt;

use timer_source::{Location, printable};

use crate::source::{Place, Sources};

/// How many errors, and how many warnings, one call reports before it only counts them.
const MAX_REPORTED: usize = 500;

/// Whether a [`Diagnostic`] stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    /// The declarations compile, but probably not as meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        })
    }
}

/// A second place that explains a [`Diagnostic`], such as the first of two declarations.
#[derive(Clone, Debug)]
pub struct Note {
    /// What is there, worded to be followed by "at" and the location.
    pub message: String,
    pub place: Place,
    /// The same, if it is in a file.
    pub location: Option<Location>,
}

/// One mistake. It prints as `path:line:column: message`, the line, a caret and the help.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where it is; `None` if it is about a whole path.
    pub place: Option<Place>,
    /// The same, if it is in a file.
    pub location: Option<Location>,
    /// Another place that it involves.
    pub note: Option<Note>,
    /// Whether it warns that data files or saves may be read otherwise than was meant.
    pub affects_values: bool,
}

impl Diagnostic {
    pub(crate) fn error(place: impl Into<Option<Place>>, message: impl Into<String>) -> Self {
        Diagnostic {
            severity: Severity::Error,
            message: printable(&message.into()),
            help: None,
            place: place.into(),
            location: None,
            note: None,
            affects_values: false,
        }
    }

    pub(crate) fn warning(place: Place, message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Warning, ..Self::error(place, message) }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Diagnostic { help: Some(printable(&help.into())), ..self }
    }

    pub(crate) fn note(self, place: Place, message: impl Into<String>) -> Self {
        let message = printable(&message.into());
        Diagnostic { note: Some(Note { message, place, location: None }), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            None => f.write_str(&self.message)?,
            Some(at) => f.write_str(&at.render(&self.message))?,
        }
        if let Some(Note { message, location: Some(at), .. }) = &self.note {
            write!(f, "\nnote: {message} at {}", printable(&at.to_string()))?;
        }
        match &self.help {
            Some(help) => write!(f, "\nhelp: {help}"),
            None => Ok(()),
        }
    }
}

/// An error that is already in the [`Report`].
pub(crate) struct Reported;

/// The diagnostics of one call so far.
#[derive(Default)]
pub(crate) struct Report {
    list: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Report {
    pub(crate) fn add(&mut self, diagnostic: Diagnostic) {
        let count = match diagnostic.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        *count += 1;
        if *count <= MAX_REPORTED {
            self.list.push(diagnostic);
        }
    }

    pub(crate) fn error(&mut self, at: Place, message: impl Into<String>, help: impl Into<String>) {
        self.add(Diagnostic::error(at, message).help(help));
    }

    pub(crate) fn fail<T>(&mut self, error: Diagnostic) -> Result<T, Reported> {
        self.add(error);
        Err(Reported)
    }

    pub(crate) fn refuse<T>(
        &mut self,
        at: Place,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Result<T, Reported> {
        self.fail(Diagnostic::error(at, message).help(help))
    }

    /// Whether further errors are only counted, so that a costly hint would be wasted.
    pub(crate) fn is_full(&self) -> bool {
        self.errors >= MAX_REPORTED
    }

    /// The diagnostics in the order of the input, one for each place.
    pub(crate) fn finish(mut self, sources: &Sources) -> Vec<Diagnostic> {
        self.list.sort_by_key(|diagnostic| diagnostic.place.map(|at| (at.file, at.start)));
        self.list
            .dedup_by(|a, b| a.place.is_some() && (a.place, a.severity) == (b.place, b.severity));
        for diagnostic in &mut self.list {
            diagnostic.location = diagnostic.place.and_then(|place| sources.locate(place));
            if let Some(note) = &mut diagnostic.note {
                note.location = sources.locate(note.place);
            }
        }
        if self.errors > MAX_REPORTED {
            let more = self.errors - MAX_REPORTED;
            self.list.push(Diagnostic::error(None, format!("{more} more errors are not shown")));
        }
        self.list
    }
}
