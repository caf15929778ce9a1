//! Which sheets of a workbook are tables, and which are the designer's scratch.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::cells::Sheet;
use crate::format::receiver::Receiver;
use crate::format::sheet::rows::{Cell, Content, Rows, filled};
use crate::format::sheet::{self, header};
use crate::report::{TextError, quoted};

/// Where a sheet that is no table looks like data, and what to do about it.
type Problem = Result<Option<(u32, String)>, TextError>;
type IsName<'f> = &'f mut dyn FnMut(&Cell<'_>) -> bool;

impl Sheet {
    /// Reads the sheet and gives true, unless it is scratch.
    pub(crate) fn parse(&self, receiver: &mut dyn Receiver) -> Result<bool, TextError> {
        if self.name.starts_with('#') {
            return Ok(false);
        }
        let (mut found, rows) =
            (Vec::new(), Rows { table: self, at: 0, customary_mark: None, may_hold_commas: true });
        header::candidates(rows, &mut found)?;
        let has_id = !found.is_empty();
        let mut is_name = |cell: &Cell<'_>| {
            !cell.text.is_empty()
                && !cell.is_comment()
                && !header::is_id(cell)
                && receiver.is_near_a_name(&cell.text, has_id)
        };
        let problem = match header::best(found) {
            Some((header, rows)) if header.iter().any(|it| is_name(it) || is_unknown(it)) => {
                return sheet::read(&header, rows, receiver).map(|()| true);
            }
            Some((header, rows)) => names_below(&header, rows, &mut is_name)?,
            None => header_with_no_id(rows, &mut is_name)?,
        };
        let Some((at, message)) = problem else { return Ok(false) };
        let advice = "or, if the sheet is not data, start its name with `#`";
        receiver.error(TextError::new(at, format!("{message} {advice}")));
        Ok(true)
    }
}

/// A formula with no result could be any name.
fn is_unknown(cell: &Cell<'_>) -> bool {
    cell.content == Content::Uncalculated
}

/// Finds the fields' names in a second row of the header, or in place of the ids.
fn names_below(header: &[Cell<'_>], mut rows: Rows<'_>, is_name: IsName<'_>) -> Problem {
    let id = header.iter().position(header::is_id).unwrap_or(0);
    let (mut row, mut has_fields) = (Vec::new(), None);
    while has_fields != Some(false) && rows.next(&mut row)? {
        match filled(&row, id).filter(|cell| !header::is_id(cell)) {
            Some(below) if below.is_comment() => {}
            Some(below) => has_fields = Some(is_name(below)),
            None => {
                if let Some(name) = row.iter().find(|cell| has_fields.is_none() && is_name(cell)) {
                    let message = "this header takes two rows: put `id` only in the row that names the fields";
                    return Ok(Some((name.at, message.into())));
                }
            }
        }
    }
    let message =
        "this table has a row for each field: give it a column for each, and a row for each id";
    Ok((has_fields == Some(true)).then(|| (header[id].at, message.into())))
}

/// With no `id` to tell it by, a header is a row of several texts. One name is enough above the first
/// number, and below it two, since calculations have labels too.
fn header_with_no_id(mut rows: Rows<'_>, is_name: IsName<'_>) -> Problem {
    let (mut row, mut is_below_number) = (Vec::new(), false);
    for _ in 0..=header::MAX_TITLE_ROWS {
        if !rows.next(&mut row)? {
            break;
        }
        row.retain(|cell| !cell.text.is_empty());
        if !is_below_number && row.len() > 1 && row.iter().all(is_unknown) {
            let message = "these formulas may be a header, but have no stored results: have a spreadsheet program calculate and save the workbook";
            return Ok(Some((row[0].at, message.into())));
        }
        // A title in merged cells is the same in each.
        row.dedup_by(|left, right| left.text == right.text);
        let is_text = row.iter().all(|cell| cell.content == Content::Text);
        is_below_number |= !is_text;
        let mut names = row.iter().filter(|cell| is_text && row.len() > 1 && is_name(cell));
        if let Some(name) = names.nth(is_below_number.into()) {
            let text = quoted(&name.text);
            let message = format!(
                "{text} looks like a field's header, but the sheet has no `id` column: add one"
            );
            return Ok(Some((name.at, message)));
        }
    }
    Ok(None)
}
