//! Sheets, from CSV or a workbook: one prototype a row, one field a column.

pub(super) mod csv;
pub(super) mod header;
mod row_tree;
pub(super) mod rows;
mod summary;
mod survey;

use alloc::format;
use alloc::vec::Vec;

use self::row_tree::RowTree;
use self::rows::{Cell, Rows, filled};
use self::summary::Summaries;
use self::survey::sheet_mark;
use super::receiver::Receiver;
use crate::hex_colour::hex_digits;
use crate::report::{TextError, quoted};

pub(super) fn read(
    header: &[Cell<'_>],
    mut rows: Rows<'_>,
    receiver: &mut dyn Receiver,
) -> Result<(), TextError> {
    let id = header.iter().position(header::is_id).unwrap_or_default();
    let columns = header::columns(header, receiver);
    let mark = sheet_mark(rows, &columns);
    let mut tree = RowTree::new(&columns, mark);
    check_titles(header, id, Rows { at: 0, ..rows }, &mut tree, receiver)?;
    let mut summaries =
        Summaries { body: rows, id, columns: &columns, mark: mark.0, tried: Vec::new() };
    let unnamed: Vec<_> =
        (0..header.len()).filter(|place| header[*place].text.is_empty()).collect();
    // A row with formulas and no id is an error only if a row with an id follows.
    let (mut row, mut filled_down) = (Vec::new(), None);
    while rows.next(&mut row)? {
        if is_skipped(&row, id, receiver) || repeats(header, &row) {
            continue;
        }
        let unnamed = unnamed.iter().copied().take_while(|place| *place < row.len());
        if let Some(cell) =
            unnamed.chain(header.len()..row.len()).find_map(|place| filled(&row, place))
        {
            let message = "this cell has no header: name its column, with `#` first if it is for \
                notes, or put quotes around a cell that holds the delimiter";
            receiver.error(TextError::new(cell.at, message));
            continue;
        }
        let mut values = columns.iter().filter_map(|column| filled(&row, column.place)).peekable();
        let is_blank = values.peek().is_none();
        // A formula gives 0 for an empty cell.
        let is_empty =
            |id: &Cell| id.is_formula && id.text == "0" && values.clone().all(|it| it.is_formula);
        let Some(id) = filled(&row, id).filter(|id| !is_empty(id)) else {
            let message = "this row has no id: give it one, or `#` if it is for notes or units";
            match values.all(|cell| cell.is_formula) {
                _ if is_blank => {}
                true => drop(filled_down.get_or_insert_with(|| TextError::new(row[0].at, message))),
                false => receiver.error(TextError::new(row[0].at, message)),
            }
            continue;
        };
        filled_down.take().into_iter().for_each(|error| receiver.error(error));
        if let Some(problem) = id.problem().or_else(|| summaries.problem(id, &row, rows)) {
            receiver.error(problem);
        } else if header::is_id(id) {
            let message = "this looks like the header of a second table: give that a sheet or a file of its own";
            receiver.error(TextError::new(id.at, message));
            break;
        } else if rows.table.is_wide(id) {
            let message =
                "this id is merged with the cell beside it: if it is a heading, put `#` before it";
            receiver.error(TextError::new(id.at, message));
        } else if is_blank && !columns.is_empty() {
            receiver.blank_row(&id.text, id.at);
        } else {
            let prototype = tree.fill(id, &row, &mut |path, why| receiver.error_in(path, why));
            receiver.prototype(&prototype);
        }
    }
    Ok(())
}

/// Reports the rows above the header that would load below it, as sorting a whole sheet leaves them.
fn check_titles<'c>(
    header: &[Cell<'_>],
    id: usize,
    mut rows: Rows<'c>,
    tree: &mut RowTree<'c>,
    receiver: &mut dyn Receiver,
) -> Result<(), TextError> {
    let mut row = Vec::new();
    while rows.next(&mut row)? && row[0].at < header[0].at {
        let Some(id) = filled(&row, id).filter(|_| !row[0].is_comment()) else { continue };
        // A title in merged cells is the same in each.
        let mut values = tree.columns.iter().filter_map(|column| filled(&row, column.place));
        let mut is_data = values.any(|cell| cell.text != id.text);
        let prototype = tree.fill(id, &row, &mut |_, _| is_data = false);
        if is_data && receiver.fits(&prototype) {
            let message = "this row fits the columns, but stands above the header: move it below, or put `#` before it if it is a title";
            receiver.error(TextError::new(id.at, message));
        }
    }
    Ok(())
}

/// Whether a row is empty or a comment. `id` is the place of the id column.
#[inline]
fn is_skipped(row: &[Cell<'_>], id: usize, receiver: &mut dyn Receiver) -> bool {
    let Some(first) = row.iter().position(|cell| !cell.text.is_empty()) else { return true };
    let is_comment = row[first].is_comment()
        && (first == id || (first == 0 && hex_digits(&row[0].text).is_none()));
    if is_comment && let Some(id) = filled(row, id).filter(|id| !id.is_comment()) {
        let message = format!(
            "this row starts with `#` like a comment, but it has the id {}: put a `#` before the id too or, if this cell is a value, make `id` the first column",
            quoted(&id.text)
        );
        receiver.error(TextError::new(row[first].at, message));
    }
    is_comment || filled(row, id).is_some_and(Cell::is_comment)
}

/// Joined files and printed pages repeat the header.
fn repeats(header: &[Cell<'_>], row: &[Cell<'_>]) -> bool {
    let same = |(left, right): (&Cell, &Cell)| {
        left.text == right.text.strip_prefix('\u{feff}').unwrap_or(&right.text)
    };
    row.len() == header.len() && header.iter().zip(row).all(same)
}
