//! A workbook's cells as text, within the limits.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use calamine::Data;

use crate::format::sheet::rows::Content;
use crate::limits::MAX_FILE_BYTES;

pub(super) const MAX_UNPACKED_BYTES: u64 = 256 << 20;
pub(super) const TOO_LARGE: &str =
    "the workbook unpacks to more than the limit of 256 MiB, or its styles to more than 16 MiB";
const TOO_MUCH_TEXT: &str = "the workbook's cells hold more text than the limit of 64 MiB";
pub(super) const MAX_CELLS: u64 = 1 << 23;
pub(super) const TOO_MANY_CELLS: &str = "the workbook has more than the limit of 8,388,608 cells, with the empty ones above and to the left of others";

/// One sheet, with its filled cells as lines of text.
#[derive(Default)]
pub(crate) struct Sheet {
    pub name: String,
    pub text: String,
    /// For each filled cell: its offset in `text`, and its row and column from 0.
    pub places: Vec<[u32; 3]>,
    /// For each filled cell: where its text ends, and what it holds.
    pub(super) cells: Vec<(u32, Content)>,
}

/// The sheets so far, and what they count towards the limits.
#[derive(Default)]
pub(super) struct Workbook {
    pub(super) sheets: Vec<Sheet>,
    cells: u64,
    text_bytes: usize,
}

pub(super) fn damaged(error: impl ToString) -> String {
    format!("the workbook cannot be read: {}", error.to_string())
}

impl Workbook {
    pub(super) fn start_sheet(&mut self, name: &str) {
        self.sheets.push(Sheet { name: name.into(), ..Sheet::default() });
    }

    /// Adds a cell to the last sheet. Cells come row by row, from the left.
    pub(super) fn add(
        &mut self,
        (row, column): (u32, u32),
        (text, content): (Cow<'_, str>, Content),
    ) -> Result<(), String> {
        let Some(sheet) = self.sheets.last_mut().filter(|_| !text.is_empty()) else {
            return Ok(());
        };
        let (separator, first_new) = match sheet.places.last() {
            Some(&[_, above, left]) if (above, left) >= (row, column) => {
                return Err(damaged("its cells are out of order"));
            }
            Some(&[_, above, left]) if above == row => (" | ", left + 1),
            _ => ("\n", 0),
        };
        self.cells += u64::from(column - first_new) + 1;
        self.text_bytes += text.len();
        if self.cells > MAX_CELLS || self.text_bytes > MAX_FILE_BYTES {
            return Err(if self.cells > MAX_CELLS { TOO_MANY_CELLS } else { TOO_MUCH_TEXT }.into());
        }
        sheet.text += separator;
        sheet.places.push([sheet.text.len() as u32, row, column]);
        sheet.text += &text;
        sheet.cells.push((sheet.text.len() as u32, content));
        Ok(())
    }
}

pub(super) fn uncalculated() -> (Cow<'static, str>, Content) {
    ("=…".into(), Content::Uncalculated)
}

/// A cell's value as text. A percentage keeps its sign, so that a `(%)` header does not apply twice.
pub(super) fn written(value: &Data, is_percentage: bool) -> (Cow<'_, str>, Content) {
    let time = |seconds| (clock(seconds).into(), Content::Number);
    match value {
        Data::Empty => ("".into(), Content::Text),
        Data::String(text) => (text.trim().into(), Content::Text),
        Data::Bool(flag) => (if *flag { "TRUE" } else { "FALSE" }.into(), Content::Text),
        Data::Int(whole) => (whole.to_string().into(), Content::Number),
        Data::Float(float) if is_percentage => {
            ((decimal(float * 100.0) + "%").into(), Content::Number)
        }
        Data::Float(float) => (decimal(*float).into(), Content::Number),
        Data::DateTime(days) if days.is_duration() || days.as_f64() < 1.0 => {
            time(days.as_f64() * 86_400.0)
        }
        Data::DateTime(days) => (decimal(days.as_f64()).into(), Content::Date),
        Data::DurationIso(text) => iso_seconds(text).map_or((text.into(), Content::Date), time),
        Data::DateTimeIso(text) => (text.into(), Content::Date),
        Data::Error(error) => (
            Some(error.to_string())
                .filter(|it| !it.is_empty())
                .map_or("#ERROR!".into(), Cow::Owned),
            Content::Error,
        ),
    }
}

/// The 15 digits that a spreadsheet keeps and shows, so that `=1.1*100` is 110. A longer whole
/// number has lost digits, and gets the exponent by which the reader knows that.
fn decimal(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    if rounded.abs() < 1e15 {
        rounded.to_string()
    } else {
        format!("{rounded:E}").replace('E', "E+")
    }
}

/// `h:mm:ss`, to the microsecond. Finer digits are noise, since a time is stored as a fraction of a day.
fn clock(seconds: f64) -> String {
    let (sign, micros) =
        (if seconds < 0.0 { "-" } else { "" }, (seconds.abs() * 1e6).round() as u64);
    let (whole, fraction) = (micros / 1_000_000, format!(".{:06}", micros % 1_000_000));
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{sign}{}:{:02}:{:02}{fraction}", whole / 3600, whole / 60 % 60, whole % 60)
}

/// The seconds in a duration such as `PT01H30M02.5S`.
fn iso_seconds(duration: &str) -> Option<f64> {
    let (sign, duration) = duration.strip_prefix('-').map_or((1.0, duration), |rest| (-1.0, rest));
    let (days, time) = duration.strip_prefix('P')?.split_once('T')?;
    let terms = days.split_inclusive('D').chain(time.split_inclusive(['H', 'M', 'S']));
    let seconds = terms.map(|term| {
        let units = [('D', 86_400.0), ('H', 3600.0), ('M', 60.0), ('S', 1.0)];
        units
            .into_iter()
            .find_map(|(unit, size)| Some(term.strip_suffix(unit)?.parse::<f64>().ok()? * size))
    });
    Some(sign * seconds.sum::<Option<f64>>()?)
}
