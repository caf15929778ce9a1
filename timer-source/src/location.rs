//! A place in a file, and how an error there is printed.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use unicode_width::UnicodeWidthStr;

/// A stretch of the input: bytes of a file, or tokens of a macro call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The number of the file among those that are read together; `None` in a macro call.
    pub file: Option<usize>,
    /// The first byte or token.
    pub start: usize,
    /// The one after the last.
    pub end: usize,
}

impl Place {
    /// From the start of this place to the end of `last`.
    pub fn to(self, last: Place) -> Place {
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

/// A place in a file, as people count it. It prints as `file:line:column`, or in a workbook as
/// `file:Sheet!C7`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file, spelled as the user spelled it.
    pub file: String,
    /// The sheet of a workbook. The line and column are then those of a cell.
    pub sheet: Option<String>,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// How many characters of the line the place covers; at least 1.
    pub width: usize,
    /// The text of the line, cut to the part around the column if it is very long.
    pub source_line: String,
    /// How many bytes of `source_line` come before the column.
    pub(crate) lead: usize,
}

impl Location {
    /// The location and the message, then the line with carets under the place.
    pub fn render(&self, message: &str) -> String {
        let (before, after) = self.source_line.split_at(self.lead);
        let marked: String = after.chars().take(self.width).collect();
        let (line, gutter) = (self.line, self.line.ilog10() as usize + 1);
        let (indent, carets) = (printable(before).width(), printable(&marked).width().max(1));
        let (heading, text) = (printable(&self.to_string()), printable(&self.source_line));
        let (message, text) = (printable(message), text.trim_end());
        format!(
            "{heading}: {message}\n{line} | {text}\n{:gutter$} | {:indent$}{:^<carets$}",
            "", "", ""
        )
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.sheet {
            Some(sheet) => {
                write!(f, "{}:{sheet}!{}{}", self.file, column_name(self.column), self.line)
            }
            None => write!(f, "{}:{}:{}", self.file, self.line, self.column),
        }
    }
}

/// `A` for 1, and `AA` for 27.
fn column_name(column: usize) -> String {
    let Some(index) = column.checked_sub(1) else { return String::new() };
    format!("{}{}", column_name(index / 26), char::from(b'A' + (index % 26) as u8))
}

/// A user's text with escapes for what a terminal would obey or would not show.
pub fn printable(text: &str) -> String {
    // Most text needs none, and this takes a tenth off a long report's time.
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let is_unseen = matches!(letter, '\u{a0}' | '\u{200b}' | '\u{feff}' | '\u{202a}'..='\u{202f}' | '\u{2066}'..='\u{2069}');
        match letter {
            '\t' => shown.push_str("    "),
            _ if letter.is_control() || is_unseen => shown.extend(letter.escape_default()),
            _ => shown.push(letter),
        }
    }
    shown
}
