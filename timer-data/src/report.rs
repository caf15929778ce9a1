//! Gathering problems during a load, and giving them their lines afterwards.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use timer_source::{Location, Source};

use crate::error::{DataError, DataProblem};
use crate::limits::MAX_PROBLEMS;

/// How many hints a load gives whatever they cost, and how many names it compares for further ones.
const FREE_HINTS: usize = 10;
const MAX_COMPARISONS: usize = 300_000;

/// A file, or one sheet of a workbook.
pub(crate) struct Document<'a> {
    pub source: Source<'a>,
    pub layer: u32,
    /// The sheet's name, and for each of its cells the offset in `source`, the row and the column.
    pub sheet: Option<(String, Vec<[u32; 3]>)>,
}

/// A byte of one of a load's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub file: u32,
    pub at: u32,
}

impl Place {
    pub(crate) fn locate(self, documents: &[Document<'_>]) -> Location {
        let Document { source, sheet, .. } = &documents[self.file as usize];
        let mut location = source.locate(self.at as usize..self.at as usize);
        if let Some((name, cells)) = sheet
            && let Some([_, row, column]) =
                cells[..cells.partition_point(|[at, ..]| *at <= self.at)].last()
        {
            location.sheet = Some(name.clone());
            (location.line, location.column) = (*row as usize + 1, *column as usize + 1);
        }
        location
    }
}

/// A problem at an offset of the file that is being read.
pub(crate) struct Diagnostic {
    pub at: u32,
    pub message: String,
}

impl Diagnostic {
    #[cold]
    pub(crate) fn new(at: u32, message: impl Into<String>) -> Self {
        Self { at, message: message.into() }
    }
}

struct Details {
    path: String,
    /// Where a thing that was given twice was given first.
    first: Option<Place>,
}

/// The problems so far. A CSV header or a YAML anchor is read many times, and reported once.
#[derive(Default)]
pub(crate) struct Report {
    found: Problems,
    warnings: Problems,
    unlisted: usize,
    count: usize,
    /// The hints so far, and the names that they compared.
    hints: Cell<(usize, usize)>,
}

/// By file, offset and message.
type Problems = BTreeMap<(u32, Option<u32>, String), Details>;

impl Report {
    pub(crate) fn add(&mut self, place: Place, path: String, message: String) {
        self.insert((place.file, Some(place.at), message), Details { path, first: None });
    }

    pub(crate) fn add_to_file(&mut self, file: u32, message: String) {
        self.insert((file, None, message), Details { path: String::new(), first: None });
    }

    pub(crate) fn warn(&mut self, place: Place, path: String, message: String) {
        if self.warnings.len() < MAX_PROBLEMS {
            let key = (place.file, Some(place.at), message);
            self.warnings.entry(key).or_insert(Details { path, first: None });
        }
    }

    #[cfg(feature = "xlsx")]
    pub(crate) fn warn_of_file(&mut self, file: u32, message: String) {
        self.warnings.insert((file, None, message), Details { path: String::new(), first: None });
    }

    pub(crate) fn add_repeat(&mut self, place: Place, first: Place, path: String, what: &str) {
        let message = format!("{what} is given twice");
        self.insert((place.file, Some(place.at), message), Details { path, first: Some(first) });
    }

    fn insert(&mut self, key: (u32, Option<u32>, String), details: Details) {
        self.count += 1;
        if self.found.len() < MAX_PROBLEMS {
            self.found.entry(key).or_insert(details);
        } else if !self.found.contains_key(&key) {
            self.unlisted += 1;
        }
    }

    /// How often something was added, to tell whether a step went well.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Whether to search this many names for a hint: only for a problem that will be listed, and
    /// only so often that a file full of misspelt names still fails quickly.
    pub(crate) fn wants_hint(&self, names: usize) -> bool {
        let (hints, compared) = self.hints.get();
        let is_wanted = self.found.len() < MAX_PROBLEMS
            && (hints < FREE_HINTS || compared + names <= MAX_COMPARISONS);
        if is_wanted {
            self.hints.set((hints + 1, compared + names));
        }
        is_wanted
    }

    /// The warnings, unless there is an error.
    pub(crate) fn finish(self, documents: &[Document<'_>]) -> Result<Vec<DataProblem>, DataError> {
        let is_error = !self.found.is_empty();
        let listed = if is_error { self.found } else { self.warnings };
        let problems = listed.into_iter().map(|((file, at, mut message), details)| {
            if let Some(first) = details.first {
                message += &format!("; the first is at {}", first.locate(documents));
            }
            let source = &documents[file as usize].source;
            let location = at.map(|at| Place { file, at }.locate(documents));
            // An error of syntax quotes no value, so the cause may be anywhere in its line.
            let suspect = match &location {
                Some(location) if details.path.is_empty() => &location.source_line,
                _ => &message,
            };
            if is_error && let Some(cause) = invisible_cause(suspect, source) {
                message += cause;
            }
            DataProblem { file: source.name.clone(), location, path: details.path, message }
        });
        let problems = problems.collect();
        if is_error { Err(DataError { problems, unlisted: self.unlisted }) } else { Ok(problems) }
    }
}

/// Names what is wrong with text that looks right in an editor.
fn invisible_cause(text: &str, source: &Source<'_>) -> Option<&'static str> {
    text.chars().find_map(|letter| match letter {
        char::REPLACEMENT_CHARACTER if source.is_lossy => Some(
            "; the file is not UTF-8, and has a byte here that may be a no-break space or an accented letter: save it as UTF-8",
        ),
        '\u{a0}' | '\u{202f}' | '\u{2007}' => Some("; there is a no-break space here: type a plain space, or none"),
        '\u{3000}' => Some("; there is a full-width space here: type a plain space, or none"),
        '\u{200b}' | '\u{feff}' => Some("; there is a zero-width space here: delete it"),
        _ => None,
    })
}

/// A file's text in backticks, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text))
}

pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
