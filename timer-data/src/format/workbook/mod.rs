//! `.xlsx` and `.ods` workbooks. Each cell is written out as text that
//! can be read in only one way, so that a sheet then takes the same route as a CSV file.

mod cells;
mod ods;
mod xlsx;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

pub(crate) use self::cells::Sheet;
use self::cells::{MAX_UNPACKED_BYTES, TOO_LARGE, Workbook, damaged};
use super::receiver::Receiver;
use super::sheet::rows::{Cell, Content, Rows};
use super::sheet::{self, header};
use super::{EMPTY_FILE, EXTENSIONS};
use crate::report::TextError;

/// `calamine` needs hundreds of bytes for a style that takes five.
const MAX_STYLE_BYTES: u64 = 16 << 20;

/// Every sheet of a workbook. The content tells the format, whichever of them the name has.
pub(crate) fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    if bytes.is_empty() {
        return Err(EMPTY_FILE.into());
    }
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
        Ok(content) => ods::read(content, &mut workbook)?,
        Err(_) => xlsx::read(bytes, &mut workbook)?,
    }
    Ok(workbook.sheets)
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

impl Sheet {
    /// Reads the sheet and gives true, unless it is the designer's scratch.
    pub(crate) fn parse(&self, receiver: &mut dyn Receiver) -> Result<bool, TextError> {
        if self.name.starts_with('#') {
            return Ok(false);
        }
        let (mut found, mut rows) = (Vec::new(), SheetRows { sheet: self, next: 0 });
        header::candidates(rows, &mut found)?;
        let mut is_name = |cell: &Cell<'_>| {
            !cell.text.is_empty()
                && !cell.is_comment()
                && !header::is_id(cell)
                && receiver.is_near_a_name(&cell.text)
        };
        if let Some((header, rows)) = header::best(found) {
            let is_table = header.iter().any(is_name);
            return if is_table {
                sheet::read(&header, rows, receiver).map(|()| true)
            } else {
                Ok(false)
            };
        }
        // With no `id` to tell it by, a header is a row of several texts above the first number.
        let mut row = Vec::new();
        for _ in 0..=header::MAX_TITLE_ROWS {
            if !rows.next(&mut row)? || row.iter().any(|cell| cell.content != Content::Text) {
                break;
            }
            let filled = || row.iter().filter(|cell| !cell.text.is_empty());
            let has_several =
                filled().zip(filled().skip(1)).any(|(left, right)| left.text != right.text);
            if let Some(cell) = filled().find(|cell| has_several && is_name(cell)) {
                let message = "this header names a field, but the sheet has no `id` column: add one or, if the sheet is not data, start its name with `#`";
                receiver.error(TextError::new(cell.at, message));
                return Ok(true);
            }
        }
        Ok(false)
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
            let (end, content, is_formula) = cells[self.next];
            row.resize_with(column as usize, || Cell::text("".into(), at));
            row.push(Cell {
                text: text[at as usize..end as usize].into(),
                at,
                content,
                is_formula,
            });
            self.next += 1;
        }
        Ok(true)
    }

    fn fork(&self) -> Self {
        *self
    }

    fn rewound(&self) -> Self {
        Self { next: 0, ..*self }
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
