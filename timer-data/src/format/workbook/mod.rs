//! `.xlsx` and `.ods` workbooks. Each cell is written out as text that
//! can be read in only one way, so that a sheet then takes the same route as a CSV file.

mod cells;
mod number_format;
mod ods;
mod scratch;
mod xlsx;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

pub(crate) use self::cells::Sheet;
use self::cells::{Filled, MAX_UNPACKED_BYTES, TOO_LARGE, Workbook, damaged};
use super::sheet::rows::{Cell, Table};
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
            "this is no workbook that can be read: save it as .xlsx or .ods; for a text file's name, expected it to end in {EXTENSIONS}"
        ));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_unpacked_size(&mut archive)?;
    let mut workbook = Workbook::default();
    match archive.index_for_name("content.xml") {
        Some(content) => ods::read(archive.by_index(content).map_err(damaged)?, &mut workbook)?,
        None => xlsx::read(bytes, &mut archive, &mut workbook)?,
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

impl Table for Sheet {
    /// `at` counts the filled cells.
    fn row<'t>(&'t self, at: usize, row: &mut Vec<Cell<'t>>) -> Result<usize, TextError> {
        let cells =
            self.cells[at..].iter().take_while(|it| it.address.0 == self.cells[at].address.0);
        for &Filled { address, start, end, content, is_formula } in cells.clone() {
            row.resize_with(address.1 as usize, || Cell::text("".into(), start));
            let text = self.text[start as usize..end as usize].into();
            row.push(Cell { text, at: start, content, is_formula });
        }
        Ok(at + cells.count())
    }

    fn is_wide(&self, cell: &Cell<'_>) -> bool {
        let place = self.cells.binary_search_by_key(&cell.at, |it| it.start);
        place.is_ok_and(|place| self.wide.contains(&self.cells[place].address))
    }
}
