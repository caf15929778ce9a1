//! Sheets, from CSV or a workbook: one prototype a row, one field a column.

pub(super) mod csv;
pub(super) mod header;
pub(super) mod rows;
mod survey;

use alloc::format;
use alloc::vec::Vec;

use timer_source::spelling::is_same_name;

use self::header::Column;
use self::rows::{Cell, Content, Rows, filled};
use self::survey::sheet_mark;
use super::receiver::Receiver;
use crate::decimal_mark::{DecimalMark, Evidence};
use crate::report::{TextError, quoted};
use crate::tree::{Key, Kind, Link, Tree};

pub(super) fn read<'t>(
    header: &[Cell<'t>],
    mut rows: impl Rows<'t>,
    receiver: &mut dyn Receiver,
) -> Result<(), TextError> {
    let id = header.iter().position(header::is_id).unwrap_or_default();
    let columns = header::columns(header, id, receiver);
    let mark = sheet_mark(&rows, &columns);
    let (mut tree, mut row, mut open) = (Tree::default(), Vec::new(), Vec::new());
    let unnamed: Vec<_> =
        (0..header.len()).filter(|place| header[*place].text.is_empty()).collect();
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
        tree.slots.clear();
        let prototype = tree.add(Kind::Table, "", row[0].at as usize);
        open.clear();
        open.push(prototype);
        for column in &columns {
            open.truncate(1 + column.shared);
            let Some(cell) = filled(&row, column.place) else { continue };
            match cell.problem() {
                Some(problem) => receiver.error(problem),
                None => add_cell(&mut tree, &mut open, column, mark, cell),
            }
        }
        let is_empty = tree.last_child(prototype).is_none();
        let Some(id) = filled(&row, id) else {
            if !is_empty {
                let message = "this row has no id: give it one, or `#` if it is for notes or units";
                receiver.error(TextError::new(row[0].at, message));
            }
            continue;
        };
        if let Some(problem) = id.problem().or_else(|| totals_problem(id, &rows)) {
            receiver.error(problem);
            continue;
        }
        if is_empty && !id.text.starts_with(['/', '#']) {
            receiver.empty_row(&id.text, id.at);
        }
        tree[prototype].key = Key { text: id.text.clone(), at: id.at };
        receiver.prototype(&tree.node(prototype));
    }
    Ok(())
}

/// Whether a row is empty or a comment. `id` is the place of the id column.
#[inline]
fn is_skipped(row: &[Cell<'_>], id: usize, receiver: &mut dyn Receiver) -> bool {
    let Some(first) = row.iter().position(|cell| !cell.text.is_empty()) else { return true };
    let is_comment = row[first].is_comment() && (first == 0 || first == id);
    if is_comment && let Some(id) = filled(row, id).filter(|id| !id.is_comment()) {
        let message = format!(
            "this row is skipped because its first cell starts with `#`, but it has the id {}: remove the `#`, or put one before the id too",
            quoted(&id.text)
        );
        receiver.warning(TextError::new(row[first].at, message));
    }
    is_comment
}

#[inline]
fn totals_problem<'t>(id: &Cell<'_>, rows: &impl Rows<'t>) -> Option<TextError> {
    const LABELS: [&str; 8] =
        ["total", "totals", "grand total", "sum", "average", "summe", "gesamt", "totaal"];
    let is_label = |label: &&str| is_same_name(id.text.trim_end_matches(':'), label);
    let message = "this last row looks like totals: put `#` before its id or, if it is a prototype, move it up";
    (rows.is_finished() && LABELS.iter().any(is_label)).then(|| TextError::new(id.at, message))
}

/// Joined files and printed pages repeat the header.
fn repeats(header: &[Cell<'_>], row: &[Cell<'_>]) -> bool {
    let same = |(left, right): (&Cell, &Cell)| {
        left.text == right.text.strip_prefix('\u{feff}').unwrap_or(&right.text)
    };
    row.len() == header.len() && header.iter().zip(row).all(same)
}

/// `open` is the prototype, and those of the column's tables that this row has already.
#[inline]
fn add_cell<'t>(
    tree: &mut Tree<'t>,
    open: &mut Vec<Link>,
    column: &Column<'t>,
    mark: DecimalMark,
    cell: &Cell<'t>,
) {
    let (mut table, at) = (open[open.len() - 1], cell.at as usize);
    for part in &column.tables[open.len() - 1..] {
        let inner = tree.add_with_key((part, column.at), Kind::Table, "".into(), at);
        tree.append(table, inner);
        open.push(inner);
        table = inner;
    }
    let typed = DecimalMark { mark: '.', evidence: Evidence::CellType };
    let kind = Kind::Cell(if cell.content == Content::Number { typed } else { mark });
    let value = tree.add_with_key((column.key, column.at), kind, cell.text.clone(), at);
    tree.append(table, value);
    if let Some(unit) = column.unit {
        let unit = tree.add(Kind::Scalar, unit, column.at as usize);
        tree.append(value, unit);
    }
}
