//! Gathering problems during a load, and giving them their lines afterwards.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;

use timer_source::{Location, Source};

use super::error::{DataError, DataProblem};
use super::limits::MAX_PROBLEMS;

/// A byte of one of a load's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub file: u32,
    pub at: u32,
}

impl Place {
    pub(super) fn locate(self, sources: &[Source<'_>]) -> Location {
        sources[self.file as usize].locate(self.at as usize..self.at as usize)
    }
}

/// A problem at an offset of the file that is being read.
pub(super) struct Mistake {
    pub at: u32,
    pub message: String,
}

impl Mistake {
    #[cold]
    pub(super) fn new(at: u32, message: impl Into<String>) -> Self {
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
pub(super) struct Report {
    found: BTreeMap<(u32, Option<u32>, String), Details>,
    unlisted: usize,
    count: usize,
}

impl Report {
    pub(super) fn add(&mut self, place: Place, path: String, message: String) {
        self.insert((place.file, Some(place.at), message), Details { path, first: None });
    }

    pub(super) fn add_to_file(&mut self, file: u32, message: String) {
        self.insert((file, None, message), Details { path: String::new(), first: None });
    }

    pub(super) fn add_repeat(&mut self, place: Place, first: Place, path: String, what: &str) {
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
    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// Whether it is still worth searching many names for the nearest.
    pub(super) fn wants_hints(&self) -> bool {
        self.count < 200
    }

    pub(super) fn finish(self, sources: &[Source<'_>]) -> Result<(), DataError> {
        if self.found.is_empty() {
            return Ok(());
        }
        let problems = self.found.into_iter().map(|((file, at, mut message), details)| {
            if let Some(first) = details.first {
                message += &format!("; the first is at {}", first.locate(sources));
            }
            let location = at.map(|at| Place { file, at }.locate(sources));
            let file = sources[file as usize].name.clone();
            DataProblem { file, location, path: details.path, message }
        });
        Err(DataError { problems: problems.collect(), unlisted: self.unlisted })
    }
}

/// A file's text in backticks, cut short if it is long.
pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text))
}

pub(super) fn shortened(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
