//! A file's text, and the places in it.

use std::ops::Range;

use timer_data::Format;
use timer_source::{Location, Source};

/// A word of a file.
#[derive(Clone)]
pub(crate) struct Spot {
    pub file: String,
    /// Its bytes in the file's [`Text`].
    pub span: Range<usize>,
    /// In a workbook, which has no text, its cell.
    pub cell: Option<Location>,
    /// Whether it declares a name, or starts an id's entry.
    pub declares: bool,
}

/// Text to put in place of some bytes of a [`Text`].
pub(crate) type Edit = (Range<usize>, String);

/// A decoded file, with `\n` for every line end. That of a workbook is empty.
pub(crate) struct Text<'a> {
    pub source: Source<'a>,
    /// Declarations have none.
    pub(super) format: Option<Format>,
    /// The byte order marks that an editor has as part of the first line.
    pub marks: usize,
}

impl<'a> Text<'a> {
    pub(super) fn new(name: &str, bytes: &'a [u8], is_open: bool) -> Self {
        let format = Format::of(name);
        let bytes = if format == Some(Format::Workbook) { &[] } else { bytes };
        let source = Source::decode(name, bytes).unwrap_or_else(|_| Source::new(name, "".into()));
        let marks =
            bytes.chunks(3).take_while(|it| is_open && *it == "\u{feff}".as_bytes()).count();
        Self { source, format, marks }
    }

    pub(crate) fn all(&self) -> &str {
        &self.source.text
    }

    /// The line that an offset is in, without its end.
    pub(crate) fn line(&self, at: usize) -> Range<usize> {
        let (before, after) = self.all().split_at(self.all().floor_char_boundary(at));
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        start..before.len() + after.find('\n').unwrap_or(after.len())
    }

    /// The name or number that ends at an offset.
    pub(super) fn word_before(&self, at: usize) -> Range<usize> {
        self.all()[..at].trim_end_matches(is_word_part).len()..at
    }

    pub(super) fn word_after(&self, at: usize) -> Range<usize> {
        at..self.all().len() - self.all()[at..].trim_start_matches(is_word_part).len()
    }

    /// A word with the quotes around it, if it has them.
    pub(super) fn with_quotes(&self, word: Range<usize>) -> Range<usize> {
        let mut quotes = ['"', '\''].into_iter();
        let has = |quote| {
            self.all()[..word.start].ends_with(quote) && self.all()[word.end..].starts_with(quote)
        };
        if quotes.any(has) { word.start - 1..word.end + 1 } else { word }
    }

    /// Text as a value of this format.
    pub(super) fn value(&self, text: &str) -> String {
        match self.format {
            Some(Format::Toml | Format::Json | Format::Ron) => {
                serde_json::Value::from(text).to_string()
            }
            _ => text.into(),
        }
    }
}

fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
