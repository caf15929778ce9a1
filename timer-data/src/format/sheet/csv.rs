//! CSV as spreadsheets save it, with `csv-core` for the cells in quotes.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::iter;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::header;
use super::rows::{Cell, Rows};
use crate::format::receiver::Receiver;
use crate::report::TextError;

/// The delimiter is the one under which a row has an `id` cell.
pub(in crate::format) fn parse(text: &str, receiver: &mut dyn Receiver) -> Result<(), TextError> {
    let (mut found, mut bad_quote) = (Vec::new(), None);
    for delimiter in *b",;\t|" {
        let searched = header::candidates(CsvRows::new(text, delimiter), &mut found);
        bad_quote = bad_quote.or(searched.err());
    }
    let (header, rows) = header::best(found).ok_or_else(|| match bad_quote {
        Some(error) if text.matches('"').count() % 2 == 1 => error,
        _ => TextError::new(0, "there is no header: expected a row with an `id` column, then columns such as `Character.health`"),
    })?;
    super::read(&header, rows, receiver)
}

struct CsvRows<'t> {
    text: &'t str,
    at: usize,
    delimiter: u8,
    reader: Reader,
    unquoted: Vec<u8>,
}

impl<'t> Rows<'t> for CsvRows<'t> {
    fn fork(&self) -> Self {
        Self { at: self.at, ..Self::new(self.text, self.delimiter) }
    }

    fn rewound(&self) -> Self {
        Self::new(self.text, self.delimiter)
    }

    fn is_finished(&self) -> bool {
        self.rest().bytes().all(|byte| byte == self.delimiter || byte.is_ascii_whitespace())
    }

    fn customary_mark(&self) -> Option<char> {
        match self.delimiter {
            b',' => Some('.'),
            b';' => Some(','),
            _ => None,
        }
    }

    fn may_hold_commas(&self) -> bool {
        self.delimiter != b',' || self.rest().contains('"')
    }

    fn next(&mut self, row: &mut Vec<Cell<'t>>) -> Result<bool, TextError> {
        row.clear();
        self.at = self.text.len() - self.rest().trim_start_matches('\n').len();
        if self.at == self.text.len() {
            return Ok(false);
        }
        let (delimiter, mut rest) = (self.delimiter, self.rest());
        loop {
            let length = memchr::memchr2(delimiter, b'\n', rest.as_bytes()).unwrap_or(rest.len());
            let (written, after) = rest.split_at(length);
            let (text, padding) = trimmed(written);
            // Left in, padding would make a quote after it part of the text.
            let at = self.text.len() - rest.len() + padding;
            let is_last = if text.starts_with('"') {
                self.at = at;
                let (length, is_last) = self.quoted_field();
                row.push(Cell::text(self.text_of(at, length)?, at as u32));
                rest = self.rest();
                is_last
            } else {
                row.extend(iter::once_with(|| Cell::text(text.into(), at as u32)));
                rest = after.get(1..).unwrap_or_default();
                after.as_bytes().first() != Some(&delimiter)
            };
            if is_last {
                self.at = self.text.len() - rest.len();
                return Ok(true);
            }
        }
    }
}

impl<'t> CsvRows<'t> {
    fn new(text: &'t str, delimiter: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(delimiter).build();
        Self { text, at: 0, delimiter, reader, unquoted: vec![0; 256] }
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// Reads one field into `unquoted`, and gives its length and whether it ends the row.
    fn quoted_field(&mut self) -> (usize, bool) {
        let mut length = 0;
        loop {
            let input = &self.text.as_bytes()[self.at..];
            let (result, read, written) =
                self.reader.read_field(input, &mut self.unquoted[length..]);
            (self.at, length) = (self.at + read, length + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull => self.unquoted.resize(length * 2, 0),
                ReadFieldResult::Field { record_end } => return (length, record_end),
                ReadFieldResult::End => return (length, true),
            }
        }
    }

    fn text_of(&self, at: usize, length: usize) -> Result<Cow<'t, str>, TextError> {
        let written = &self.text[at..self.at];
        let ends = [char::from(self.delimiter), '\n'];
        let written = written.strip_suffix(ends).unwrap_or(written).trim_end();

        // The reader forgives a missing quote, by swallowing the rows that follow, and drops
        // the first quotes of `"Red" and "Blue"`.
        let quotes = written.bytes().filter(|byte| *byte == b'"').count();
        let inside = written[1..].strip_suffix('"');
        if inside.is_none_or(|inside| quotes > 2 && inside.split("\"\"").any(|it| it.contains('"')))
        {
            let message = "this cell's quotes do not match: put `\"` around all of it, and double any inside it";
            return Err(TextError::new(at as u32, message));
        }
        Ok(match quotes {
            2 => written[1..written.len() - 1].trim().into(),
            _ => String::from(String::from_utf8_lossy(&self.unquoted[..length]).trim()).into(),
        })
    }
}

/// The text without the spaces around it, and the length of those before it.
#[inline]
fn trimmed(text: &str) -> (&str, usize) {
    match (text.bytes().next(), text.bytes().next_back()) {
        (Some(b'!'..=b'~'), Some(b'!'..=b'~')) | (None, _) => (text, 0),
        _ => (text.trim(), text.len() - text.trim_start().len()),
    }
}
