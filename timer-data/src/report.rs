//! Where a load's errors are, and giving them their lines afterwards.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_source::{Diagnostic, Location, Place, Source};

use crate::error::DataError;
use crate::limits::MAX_PROBLEMS;

pub(crate) type Report = timer_source::Report<MAX_PROBLEMS>;

/// A file, or one sheet of a workbook.
#[derive(Clone)]
pub(crate) struct Document<'a> {
    pub source: Source<'a>,
    pub layer: u32,
    /// The sheet's name, and for each of its cells the offset in `source`, the row and the column.
    pub sheet: Option<(String, Vec<[u32; 3]>)>,
    /// Whether nothing in it belongs in a prototype, so that it may be no data at all.
    pub is_foreign: bool,
}

/// A byte of one of a load's documents. It is a small [`Place`], since every prototype holds some.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    pub file: u32,
    pub at: u32,
}

impl Position {
    pub(crate) fn place(self) -> Place {
        Place { file: Some(self.file as usize), start: self.at as usize, end: self.at as usize }
    }

    pub(crate) fn error(self, path: impl Into<String>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.place(), message).with_path(path)
    }

    /// The error for giving `what` here, after it was given at `first`.
    pub(crate) fn repeat(self, first: Self, path: String, what: &str) -> Diagnostic {
        self.error(path, format!("{what} is given twice")).with_note(first.place(), "the first is")
    }
}

pub(crate) fn locate(place: Place, documents: &[Document<'_>]) -> Option<Location> {
    let Document { source, sheet, .. } = &documents[place.file?];
    let mut location = source.locate(place.start..place.end);
    if let Some((name, cells)) = sheet
        && let Some([_, row, column]) =
            cells[..cells.partition_point(|[at, ..]| *at as usize <= place.start)].last()
    {
        location.sheet = Some(name.clone());
        (location.line, location.column) = (*row as usize + 1, *column as usize + 1);
    }
    Some(location)
}

/// An error at an offset of the text that is being read. Reading any value may return one, so it
/// is small, and becomes a [`Diagnostic`] only when it is reported.
pub(crate) struct TextError {
    pub at: u32,
    pub message: String,
}

impl TextError {
    #[cold]
    pub(crate) fn new(at: u32, message: impl Into<String>) -> Self {
        Self { at, message: message.into() }
    }
}

pub(crate) const HOW_TO_SKIP: &str = "if this file is not the game's data, name it in `--skip`, and in the game in `load_layers_except` or `TimerPlugin::skipping`";

/// The errors with their lines, if there are any.
pub(crate) fn finish(report: Report, documents: &[Document<'_>]) -> Result<(), DataError> {
    let ((listed, unlisted), mut last_file) = (report.finish(), None);
    let problems = listed.into_iter().map(|problem| {
        let problem = problem.located(|place| locate(place, documents)).with_note_in_message();
        let Some(file) = problem.place().and_then(|place| place.file) else { return problem };
        let is_first = last_file.replace(file) != Some(file);
        let skip =
            (is_first && documents[file].is_foreign && documents.len() > 1).then_some(HOW_TO_SKIP);
        match likely_cause(&problem, &documents[file].source).or(skip) {
            Some(cause) => problem.with_clause(cause),
            None => problem,
        }
    });
    let problems: Vec<_> = problems.collect();
    if problems.is_empty() { Ok(()) } else { Err(DataError { problems, unlisted }) }
}

/// Names what is wrong with text that looks right in an editor, or that came with a paste.
fn likely_cause(error: &Diagnostic, source: &Source<'_>) -> Option<&'static str> {
    // An error of syntax quotes no value, so the cause may be anywhere in its line.
    let line = error.source_line().filter(|_| error.path().is_empty());
    if error.source_line().is_some_and(|line| line.starts_with("```")) {
        return Some("this line is a Markdown fence: delete it, and the one at the end");
    }
    if error.message().contains(|letter| matches!(letter, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ'))
    {
        return Some("there are full-width letters or digits here, which differ from plain ones");
    }
    line.unwrap_or(error.message()).chars().find_map(|letter| match letter {
        '\x1b' => Some("there is a terminal's colour code here: delete it"),
        char::REPLACEMENT_CHARACTER if source.is_lossy => Some(
            "the file is not UTF-8, and has a byte here that may be a no-break space or an accented letter: save it as UTF-8",
        ),
        '\u{a0}' | '\u{202f}' | '\u{2007}' => Some("there is a no-break space here: type a plain space, or none"),
        '\u{3000}' => Some("there is a full-width space here: type a plain space, or none"),
        '\u{200b}' | '\u{feff}' => Some("there is a zero-width space here: delete it"),
        _ => None,
    })
}

/// A file's text in backticks, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text))
}

pub(crate) fn shortened(text: &str) -> String {
    match (text.len() > 80).then(|| text.char_indices().nth(80)).flatten() {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
