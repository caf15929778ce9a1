//! Sheets, from CSV or a workbook: one prototype a row, one field a column.

pub(super) mod csv;
pub(super) mod header;
pub(super) mod rows;
mod summary;
mod survey;

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use self::header::Column;
use self::rows::{Cell, Content, Rows, filled};
use self::summary::Summaries;
use self::survey::sheet_mark;
use super::parse_cell;
use super::receiver::Receiver;
use crate::decimal_mark::{DecimalMark, Evidence};
use crate::report::{TextError, quoted};
use crate::tree::{Key, Kind, Link, Tree};

pub(super) fn read(
    header: &[Cell<'_>],
    mut rows: Rows<'_>,
    receiver: &mut dyn Receiver,
) -> Result<(), TextError> {
    let id = header.iter().position(header::is_id).unwrap_or_default();
    let columns = header::columns(header, id, receiver);
    let mark = sheet_mark(rows, &columns);
    let mut builder = Builder { columns: &columns, mark, tree: Tree::default(), open: Vec::new() };
    check_titles(header, id, Rows { at: 0, ..rows }, &mut builder, receiver)?;
    let mut summaries =
        Summaries { body: rows, id, columns: &columns, mark: mark.mark, tried: Vec::new() };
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
        let Some(id) = filled(&row, id) else {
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
        } else if is_blank && !columns.is_empty() {
            receiver.blank_row(&id.text, id.at);
        } else {
            let prototype = builder.build(id, &row, |path, why| receiver.error_in(path, why));
            receiver.prototype(&builder.tree.node(prototype));
        }
    }
    Ok(())
}

/// Reports the rows above the header that would load below it, as sorting a whole sheet leaves them.
fn check_titles<'c>(
    header: &[Cell<'_>],
    id: usize,
    mut rows: Rows<'c>,
    builder: &mut Builder<'c>,
    receiver: &mut dyn Receiver,
) -> Result<(), TextError> {
    let mut row = Vec::new();
    while rows.next(&mut row)? && row[0].at < header[0].at {
        let Some(id) = filled(&row, id).filter(|_| !row[0].is_comment()) else { continue };
        // A title in merged cells is the same in each.
        let mut values = builder.columns.iter().filter_map(|column| filled(&row, column.place));
        let mut is_data = values.any(|cell| cell.text != id.text);
        let prototype = builder.build(id, &row, |_, _| is_data = false);
        if is_data && receiver.fits(&builder.tree.node(prototype)) {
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
    let is_comment = row[first].is_comment() && (first == 0 || first == id);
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

/// Makes a tree of each row.
struct Builder<'c> {
    columns: &'c [Column<'c>],
    mark: DecimalMark,
    tree: Tree<'c>,
    /// The prototype, and those of the last column's tables that the row has already.
    open: Vec<Link>,
}

impl<'c> Builder<'c> {
    #[inline]
    fn build(
        &mut self,
        id: &Cell<'c>,
        row: &[Cell<'c>],
        mut error: impl FnMut(&str, TextError),
    ) -> Link {
        self.tree.slots.clear();
        let prototype = self.tree.add(Kind::Table, "", row[0].at as usize);
        self.tree[prototype].key = Key { text: id.text.clone(), at: id.at };
        self.open.clear();
        self.open.push(prototype);
        for column in self.columns {
            self.open.truncate(1 + column.shared);
            let Some(cell) = filled(row, column.place) else { continue };
            if let Some(problem) = cell.problem() {
                error("", problem);
            } else if let Err(problem) = self.add_cell(column, cell) {
                let tables =
                    column.tables.iter().fold(id.text.to_string(), |path, it| path + "." + it);
                error(&(tables + "." + &column.key), problem);
            }
        }
        prototype
    }

    #[inline]
    fn add_cell(&mut self, column: &'c Column<'c>, cell: &Cell<'c>) -> Result<(), TextError> {
        let Self { tree, open, mark, .. } = self;
        let (mut table, at) = (open[open.len() - 1], cell.at as usize);
        for part in &column.tables[open.len() - 1..] {
            let inner = tree.add_with_key((part, column.at), Kind::Table, "".into(), at);
            tree.append(table, inner);
            open.push(inner);
            table = inner;
        }
        if let Some("json" | "JSON") = column.unit {
            let value = match &cell.text {
                Cow::Borrowed(text) => tree.graft(parse_cell(text, cell.at)?, |text| text),
                Cow::Owned(text) => {
                    tree.graft(parse_cell(text, cell.at)?, |it| it.into_owned().into())
                }
            };
            tree.insert(table, Key { text: (&*column.key).into(), at: cell.at }, value);
            return Ok(());
        }
        let typed = DecimalMark { mark: '.', evidence: Evidence::CellType };
        let kind = Kind::Cell(if cell.content == Content::Number { typed } else { *mark });
        let value = tree.add_with_key((&column.key, column.at), kind, cell.text.clone(), at);
        tree.append(table, value);
        if let Some(unit) = column.unit {
            let unit = tree.add(Kind::Scalar, unit, column.at as usize);
            tree.append(value, unit);
        }
        Ok(())
    }
}
