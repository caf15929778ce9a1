//! CSV as spreadsheets save it.
//!
//! The `csv` crates cannot refuse a file: after a missing quote they swallow the rows that follow,
//! and they drop the first quotes of `"Red" and "Blue"`.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::iter;

use super::header;
use super::rows::{Cell, Rows, Table};
use crate::format::receiver::Receiver;
use crate::limits::{MAX_COLUMNS, TOO_MANY_COLUMNS};
use crate::report::TextError;

/// The delimiter is the one under which a row has an `id` cell.
pub(in crate::format) fn parse(text: &str, receiver: &mut dyn Receiver) -> Result<(), TextError> {
    let (mut found, mut bad_quote) = (Vec::new(), None);
    let tables = [(b',', Some('.')), (b';', Some(',')), (b'\t', None), (b'|', None)]
        .map(|(delimiter, mark)| (Csv { text, delimiter }, mark));
    for (table, customary_mark) in &tables {
        let may_hold_commas = table.delimiter != b',' || text.contains('"');
        let rows = Rows { table, at: 0, customary_mark: *customary_mark, may_hold_commas };
        bad_quote = bad_quote.or(header::candidates(rows, &mut found).err());
    }
    let (header, rows) = header::best(found).ok_or_else(|| match bad_quote {
        Some(error) if error.message == TOO_MANY_COLUMNS || text.matches('"').count() % 2 == 1 => error,
        _ => TextError::new(0, "there is no header: expected a row with an `id` column, then columns such as `Character.health`"),
    })?;
    super::read(&header, rows, receiver)
}

struct Csv<'t> {
    text: &'t str,
    delimiter: u8,
}

impl Table for Csv<'_> {
    fn row<'t>(&'t self, mut at: usize, row: &mut Vec<Cell<'t>>) -> Result<usize, TextError> {
        let bytes = self.text.as_bytes();
        let end_of = |at: usize| {
            let length = memchr::memchr2(self.delimiter, b'\n', &bytes[at..]);
            length.map_or(bytes.len(), |length| at + length)
        };
        at += bytes.iter().skip(at).take_while(|byte| **byte == b'\n').count();
        while at < bytes.len() || (at == bytes.len() && !row.is_empty()) {
            let mut end = end_of(at);
            let (text, padding) = trimmed(&self.text[at..end]);
            let start = at + padding;
            if text.starts_with('"') {
                let closed =
                    unquoted(&self.text[start..]).map(|(text, length)| (text, start + length));
                let closed = closed.filter(|(_, at)| self.text[*at..end_of(*at)].trim().is_empty());
                let message = "this cell's quotes do not match: put `\"` around all of it, and double any inside it";
                let (text, after) = closed.ok_or_else(|| TextError::new(start as u32, message))?;
                row.push(Cell::text(text, start as u32));
                end = end_of(after);
            } else {
                row.extend(iter::once_with(|| Cell::text(text.into(), start as u32)));
            }
            at = end + 1;
            if bytes.get(end) != Some(&self.delimiter) {
                break;
            }
            if row.len() == MAX_COLUMNS {
                return Err(TextError::new(row[0].at, TOO_MANY_COLUMNS));
            }
        }
        Ok(at)
    }
}

/// What stands between the quote that `text` starts with and its partner, and the length of it all.
fn unquoted(text: &str) -> Option<(Cow<'_, str>, usize)> {
    let mut end = 0;
    while text[end..].starts_with('"') {
        end += text[end + 1..].find('"')? + 2;
    }
    let inside = text[1..end - 1].trim();
    Some((
        if inside.contains('"') { inside.replace("\"\"", "\"").into() } else { inside.into() },
        end,
    ))
}

/// The text without the spaces around it, and the length of those before it.
#[inline]
fn trimmed(text: &str) -> (&str, usize) {
    match (text.bytes().next(), text.bytes().next_back()) {
        (Some(b'!'..=b'~'), Some(b'!'..=b'~')) | (None, _) => (text, 0),
        _ => (text.trim(), text.len() - text.trim_start().len()),
    }
}
