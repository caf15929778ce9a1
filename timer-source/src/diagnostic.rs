//! One error, warning or remark about a declaration, a data file or a save.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use crate::location::{Location, Place, printable};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The input cannot be used.
    Error,
    /// The input can be used, but probably does not mean what was intended.
    Warning,
    /// Something that could not be checked.
    Note,
    /// Nothing is wrong.
    Info,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
            Self::Info => "info",
        })
    }
}

/// A second place that explains a [`Diagnostic`], such as the first of two declarations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// What is there, worded to be followed by "at" and the location.
    pub message: String,
    /// Where it is.
    pub place: Place,
    /// The same, if it is in a file.
    pub location: Option<Location>,
}

/// One error or warning. It prints as `file:line:column: path: message`, then the line with a caret,
/// then any help. In a workbook the place prints as `units.xlsx:Heroes!C7`.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic {
    severity: Severity,
    place: Option<Place>,
    location: Option<Location>,
    /// Empty unless it is about a whole file.
    whole_file: String,
    path: String,
    is_path_in_message: bool,
    message: String,
    help: Option<String>,
    note: Option<Note>,
}

impl Diagnostic {
    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The file's path, or the name that text in memory was given. Empty if it is about no file.
    pub fn file(&self) -> &str {
        self.location.as_ref().map_or(&self.whole_file, |location| &location.file)
    }

    /// The sheet, if it is about a cell of a workbook.
    pub fn sheet(&self) -> Option<&str> {
        self.location()?.sheet.as_deref()
    }

    /// The line or the sheet's row, from 1. `None` if it is about a whole file.
    pub fn line(&self) -> Option<usize> {
        Some(self.location()?.line)
    }

    /// The column in characters, or in a workbook in cells, from 1.
    pub fn column(&self) -> Option<usize> {
        Some(self.location()?.column)
    }

    /// The line's text or, of a very long line, the part around the column.
    pub fn source_line(&self) -> Option<&str> {
        Some(&self.location()?.source_line)
    }

    /// The file, line and column together.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The bytes or tokens of the input that it is about.
    pub fn place(&self) -> Option<Place> {
        self.place
    }

    /// The value's path, such as `goblin.Character.health`. Empty for an error of syntax.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it, unless the message says so.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Another place that it involves.
    pub fn note(&self) -> Option<&Note> {
        self.note.as_ref()
    }
}

/// Making a diagnostic.
impl Diagnostic {
    /// A diagnostic that has no line until it is [`located`](Self::located).
    pub fn new(
        severity: Severity,
        place: impl Into<Option<Place>>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            severity,
            place: place.into(),
            location: None,
            whole_file: String::new(),
            path: String::new(),
            is_path_in_message: false,
            message: message.into(),
            help: None,
            note: None,
        }
    }

    /// A [`new`](Self::new) error.
    pub fn error(place: impl Into<Option<Place>>, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, place, message)
    }

    /// A [`new`](Self::new) warning.
    pub fn warning(place: impl Into<Option<Place>>, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, place, message)
    }

    /// Makes it about a whole file. It gets no line, and its place only orders it among others.
    pub fn in_file(self, file: impl Into<String>) -> Self {
        Self { whole_file: file.into(), ..self }
    }

    /// Sets the path, which prints before the message.
    pub fn with_path(self, path: impl Into<String>) -> Self {
        Self { path: path.into(), ..self }
    }

    /// Sets the path, and starts the message with it as the subject of its sentence.
    pub fn with_subject(self, path: String) -> Self {
        let message = format!("`{path}` {}", self.message);
        Self { path, is_path_in_message: true, message, ..self }
    }

    /// Adds a clause to the message, after a semicolon.
    pub fn with_clause(self, clause: impl fmt::Display) -> Self {
        Self { message: format!("{}; {clause}", self.message), ..self }
    }

    /// Sets the help.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Sets the note.
    pub fn with_note(self, place: Place, message: impl Into<String>) -> Self {
        Self { note: Some(Note { message: message.into(), place, location: None }), ..self }
    }

    /// Turns a located note into a clause of the message, for readers that show the message alone.
    pub fn with_note_in_message(mut self) -> Self {
        match self.note.take() {
            Some(Note { message, location: Some(at), .. }) => {
                self.with_clause(format_args!("{message} at {at}"))
            }
            note => Self { note, ..self },
        }
    }

    /// Gives its places their lines and columns.
    pub fn located(mut self, locate: impl Fn(Place) -> Option<Location>) -> Self {
        self.location = self.place.filter(|_| self.whole_file.is_empty()).and_then(&locate);
        if let Some(note) = &mut self.note {
            note.location = locate(note.place);
        }
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self.path.is_empty() || self.is_path_in_message {
            true => &self.message,
            false => &format!("{}: {}", self.path, self.message),
        };
        match (&self.location, &*self.whole_file) {
            (Some(at), _) => f.write_str(&at.render(message))?,
            (None, "") => f.write_str(&printable(message))?,
            (None, file) => write!(f, "{}: {}", printable(file), printable(message))?,
        }
        if let Some(Note { message, location: Some(at), .. }) = &self.note {
            write!(f, "\nnote: {} at {}", printable(message), printable(&at.to_string()))?;
        }
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {}", printable(help)))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
