//! `.xlsx` and `.ods` workbooks, from `calamine`'s cells. Each cell is written out as text that
//! can be read in only one way, so that a sheet then takes the same route as a CSV file.

mod cells;
mod ods;
mod xlsx;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use self::cells::{MAX_UNPACKED_BYTES, Sheet, TOO_LARGE, Workbook, damaged};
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
        Ok(content) => ods::read(bytes, content, &mut workbook)?,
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
