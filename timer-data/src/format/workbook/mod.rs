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
use self::cells::{Filled, MAX_UNPACKED_BYTES, TOO_LARGE, Workbook, damaged};
use super::receiver::Receiver;
use super::sheet::rows::{Cell, Content, Rows, Table, filled};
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
        let (mut found, mut rows) =
            (Vec::new(), Rows { table: self, at: 0, customary_mark: None, may_hold_commas: true });
        header::candidates(rows, &mut found)?;
        let has_id = !found.is_empty();
        let mut is_name = |cell: &Cell<'_>| {
            !cell.text.is_empty()
                && !cell.is_comment()
                && !header::is_id(cell)
                && receiver.is_near_a_name(&cell.text, has_id)
        };
        let mut row = Vec::new();
        let problem = if let Some((header, mut rows)) = header::best(found) {
            if header.iter().any(&mut is_name) {
                return sheet::read(&header, rows, receiver).map(|()| true);
            }
            let (id, mut has_fields) = (header.iter().position(header::is_id).unwrap_or(0), None);
            while has_fields != Some(false) && rows.next(&mut row)? {
                let below = filled(&row, id).filter(|cell| !cell.is_comment());
                has_fields = below.map(&mut is_name).or(has_fields);
            }
            let message = "this table has a row for each field: give it a column for each, and a row for each id";
            (has_fields == Some(true)).then_some((header[id].at, message))
        } else {
            // With no `id` to tell it by, a header is a row of several texts. One name is enough above
            // the first number, and below it two, since calculations have labels too.
            let (mut header, mut is_below_number) = (None, false);
            for _ in 0..=header::MAX_TITLE_ROWS {
                if header.is_some() || !rows.next(&mut row)? {
                    break;
                }
                // A title in merged cells is the same in each.
                row.retain(|cell| !cell.text.is_empty());
                row.dedup_by(|left, right| left.text == right.text);
                let is_text = row.iter().all(|cell| cell.content == Content::Text);
                is_below_number |= !is_text;
                let mut names = row.iter().filter(|cell| is_text && row.len() > 1 && is_name(cell));
                header = names.nth(is_below_number.into()).map(|cell| cell.at);
            }
            header.map(|at| {
                (at, "this header names a field, but the sheet has no `id` column: add one")
            })
        };
        let Some((at, message)) = problem else { return Ok(false) };
        let advice = "or, if the sheet is not data, start its name with `#`";
        receiver.error(TextError::new(at, format!("{message} {advice}")));
        Ok(true)
    }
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
}
