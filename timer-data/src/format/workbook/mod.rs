//! `.xlsx` and `.ods` workbooks, from `calamine`'s cells. Each cell is written out as text that
//! can be read in only one way, so that a sheet then takes the same route as a CSV file.

mod ods;
mod xlsx;

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::io::{self, Cursor, Read};

use calamine::Data;
use zip::ZipArchive;

use super::sheet::{self, Cell, Content, Rows, header};
use super::{EXTENSIONS, Receiver};
use crate::limits::MAX_FILE_BYTES;
use crate::report::TextError;

const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// `calamine` needs hundreds of bytes for a style that takes five.
const MAX_STYLE_BYTES: u64 = 16 << 20;
const TOO_LARGE: &str =
    "the workbook unpacks to more than the limit of 256 MiB, or its styles to more than 16 MiB";
const TOO_MUCH_TEXT: &str = "the workbook's cells hold more text than the limit of 64 MiB";
const MAX_CELLS: u64 = 1 << 23;
const TOO_MANY_CELLS: &str = "the workbook has more than the limit of 8,388,608 cells, with the empty ones above and to the left of others";

/// One sheet, with its filled cells as lines of text.
#[derive(Default)]
pub(crate) struct Sheet {
    pub name: String,
    pub text: String,
    /// For each filled cell: its offset in `text`, and its row and column from 0.
    pub places: Vec<[u32; 3]>,
    /// For each filled cell: where its text ends, and what it holds.
    cells: Vec<(u32, Content)>,
}

/// The sheets so far, and what they count towards the limits.
#[derive(Default)]
struct Workbook {
    sheets: Vec<Sheet>,
    cells: u64,
    text_bytes: usize,
}

/// Every sheet of a workbook. The content tells the format, whichever of them the name has.
pub(crate) fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    if bytes.starts_with(&[0xd0, 0xcf]) {
        return Err("this workbook has a password, or is in the old .xls format: save it as .xlsx with none".into());
    }
    if !bytes.starts_with(b"PK") {
        return Err(format!(
            "this is no workbook: for a text file's name, expected it to end in {EXTENSIONS}"
        ));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_unpacked_size(&mut archive)?;
    let mut workbook = Workbook::default();
    match archive.by_name("content.xml") {
        Ok(content) => ods::read(bytes, content, &mut workbook)?,
        Err(_) => xlsx::read(bytes, &mut workbook)?,
    }
    Ok(workbook.sheets)
}

fn damaged(error: impl ToString) -> String {
    format!("the workbook cannot be read: {}", error.to_string())
}

/// Unpacks every part once, since the sizes that an archive states need not be true.
fn check_unpacked_size(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<(), String> {
    let mut left = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let is_styles = part.name_raw().to_ascii_lowercase().ends_with(b"styles.xml");
        let limit = if is_styles { left.min(MAX_STYLE_BYTES) } else { left };
        match io::copy(&mut part.take(limit + 1), &mut io::sink()).map_err(damaged)? {
            size if size > limit => return Err(TOO_LARGE.into()),
            size => left -= size,
        }
    }
    Ok(())
}

impl Workbook {
    fn start_sheet(&mut self, name: &str) {
        self.sheets.push(Sheet { name: name.into(), ..Sheet::default() });
    }

    /// Adds a cell to the last sheet. Cells come row by row, from the left.
    fn add(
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

fn uncalculated() -> (Cow<'static, str>, Content) {
    ("=…".into(), Content::Uncalculated)
}

/// A cell's value as text. A percentage keeps its sign, so that a `(%)` header does not apply twice.
fn written(value: &Data, is_percentage: bool) -> (Cow<'_, str>, Content) {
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
        Data::DurationIso(text) => ods::seconds(text).map_or((text.into(), Content::Date), time),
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

impl Sheet {
    /// Reads the sheet if it has an `id` header, and tells whether it has.
    pub(crate) fn parse(&self, receiver: &mut dyn Receiver) -> Result<bool, TextError> {
        let mut found = Vec::new();
        header::candidates(SheetRows { sheet: self, next: 0 }, &mut found)?;
        let Some((header, rows)) = header::best(found) else { return Ok(false) };
        sheet::read(&header, rows, receiver).map(|()| true)
    }
}

#[derive(Clone, Copy)]
struct SheetRows<'t> {
    sheet: &'t Sheet,
    /// The first filled cell of the next row.
    next: usize,
}

impl<'t> Rows<'t> for SheetRows<'t> {
    fn next(&mut self, row: &mut Vec<Cell<'t>>) -> Result<bool, TextError> {
        let Sheet { text, places, cells, .. } = self.sheet;
        row.clear();
        let Some(&[_, number, _]) = places.get(self.next) else { return Ok(false) };
        while let Some(&[at, _, column]) =
            places.get(self.next).filter(|[_, row, _]| *row == number)
        {
            let (end, content) = cells[self.next];
            row.resize_with(column as usize, || Cell {
                text: "".into(),
                at,
                content: Content::Text,
            });
            row.push(Cell { text: text[at as usize..end as usize].into(), at, content });
            self.next += 1;
        }
        Ok(true)
    }

    fn fork(&self) -> Self {
        *self
    }

    fn is_finished(&self) -> bool {
        self.next == self.sheet.places.len()
    }

    fn customary_mark(&self) -> Option<char> {
        None
    }

    fn may_hold_commas(&self) -> bool {
        true
    }
}
