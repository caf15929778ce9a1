//! Finding the header among titles and notes, and what its columns stand for.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_source::spelling::{folded, is_same_name};

use super::rows::{Cell, Rows};
use crate::format::receiver::{Heading, Receiver};
use crate::report::{TextError, quoted};

/// How many rows of titles and notes may stand above the header.
pub(in crate::format) const MAX_TITLE_ROWS: usize = 100;

pub(in crate::format) fn is_id(cell: &Cell<'_>) -> bool {
    is_same_name(&cell.text, "id")
}

/// A row with an `id` cell, and the rows below it.
type Candidate<'t, R> = (Vec<Cell<'t>>, R);

/// Adds the rows near the top that could be the header.
pub(in crate::format) fn candidates<'t, R: Rows<'t>>(
    mut rows: R,
    found: &mut Vec<Candidate<'t, R>>,
) -> Result<(), TextError> {
    let mut row = Vec::new();
    for _ in 0..=MAX_TITLE_ROWS {
        if !rows.next(&mut row)? {
            break;
        }
        if row.iter().any(is_id) {
            let has_columns = filled(&row) > 1;
            found.push((core::mem::take(&mut row), rows.fork()));
            if has_columns {
                break;
            }
        }
    }
    Ok(())
}

/// The first, except that a title that is just "ID" gives way to a row with more columns.
pub(in crate::format) fn best<R>(found: Vec<Candidate<'_, R>>) -> Option<Candidate<'_, R>> {
    found.into_iter().min_by_key(|(row, _)| (filled(row) == 1, row[0].at))
}

fn filled(row: &[Cell<'_>]) -> usize {
    row.iter().filter(|cell| !cell.text.is_empty()).count()
}

/// A column that sets something: `Character.skill_cooldown (s)`.
pub(super) struct Column<'h> {
    pub place: usize,
    pub at: u32,
    /// Its path, as the tables on the way and the key in the last.
    pub tables: Vec<Cow<'h, str>>,
    pub key: Cow<'h, str>,
    /// How many of those tables the column before it has too.
    pub shared: usize,
    pub unit: Option<&'h str>,
    pub is_list: bool,
}

/// The columns besides `id`, with those of one component or struct next to each other.
pub(super) fn columns<'h>(
    header: &'h [Cell<'_>],
    id: usize,
    receiver: &mut dyn Receiver,
) -> Vec<Column<'h>> {
    let (mut columns, mut seen) = (Vec::new(), BTreeMap::new());
    for (place, cell) in header.iter().enumerate() {
        let at = cell.at;
        if cell.text.is_empty() || cell.is_comment() {
            continue;
        }
        let first = *seen.entry(comparable(&cell.text)).or_insert(place);
        if let Some(problem) = cell.problem() {
            receiver.error(problem);
        } else if first != place {
            let message =
                format!("{} is given twice; the first is column {}", quoted(&cell.text), first + 1);
            receiver.error(TextError::new(at, message));
        } else if place != id
            && let Some(Heading { parts: mut tables, unit, is_list }) =
                receiver.column(&cell.text, at)
        {
            let key = tables.pop().unwrap_or_default();
            columns.push(Column { place, at, tables, key, shared: 0, unit, is_list });
        }
    }
    columns.sort_by_cached_key(|column| {
        column.tables.iter().map(|part| comparable(part)).collect::<Vec<_>>()
    });
    for at in 1..columns.len() {
        let tables = columns[at - 1].tables.iter().zip(&columns[at].tables);
        columns[at].shared =
            tables.take_while(|(left, right)| comparable(left) == comparable(right)).count();
    }
    columns
}

/// Names match in any spelling, but the keys of items must match exactly: `[-1]` is not `[1]`.
fn comparable(text: &str) -> String {
    let (name, items) = text.split_at(text.find('[').unwrap_or(text.len()));
    folded(name) + items
}
