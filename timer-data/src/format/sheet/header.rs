//! Finding the header among titles and notes, and what its columns stand for.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_source::spelling::{folded, is_same_name};

use super::rows::{Cell, Rows};
use crate::format::receiver::{Heading, Receiver};
use crate::ids::Ids;
use crate::keys::CHILDREN;
use crate::report::{TextError, quoted};
use crate::sort::sort_by;

/// How many rows of titles and notes may stand above the header.
pub(in crate::format) const MAX_TITLE_ROWS: usize = 100;

pub(in crate::format) fn is_id(cell: &Cell<'_>) -> bool {
    let name = cell.text.strip_suffix(')').and_then(|text| text.split_once('('));
    is_same_name(name.map_or(&cell.text, |(name, _)| name), "id")
}

/// A row with an `id` cell, and the rows below it.
type Candidate<'t> = (Vec<Cell<'t>>, Rows<'t>);

/// Adds the rows near the top that could be the header.
pub(in crate::format) fn candidates<'t>(
    mut rows: Rows<'t>,
    found: &mut Vec<Candidate<'t>>,
) -> Result<(), TextError> {
    let mut row = Vec::new();
    for _ in 0..=MAX_TITLE_ROWS {
        if !rows.next(&mut row)? {
            break;
        }
        if row.iter().any(is_id) {
            let has_columns = filled(&row) > 1;
            found.push((core::mem::take(&mut row), rows));
            if has_columns {
                break;
            }
        }
    }
    Ok(())
}

/// The first, except that a title that is just "ID" gives way to a row with more columns.
pub(in crate::format) fn best(found: Vec<Candidate<'_>>) -> Option<Candidate<'_>> {
    found.into_iter().min_by_key(|(row, _)| (filled(row) == 1, row[0].at))
}

fn filled(row: &[Cell<'_>]) -> usize {
    row.iter().filter(|cell| !cell.text.is_empty()).count()
}

/// A column that sets something: `Character.skill_cooldown (s)`.
pub(super) struct Column<'h> {
    pub place: usize,
    pub at: u32,
    pub heading: Heading<'h>,
    /// Each start of its path, numbered in the order written, which is that of children too.
    steps: Vec<u32>,
    /// How many of the tables on its path the column before it has too.
    pub shared: usize,
}

/// The columns besides `id`, with those of one component or struct next to each other.
pub(super) fn columns<'h>(header: &'h [Cell<'_>], receiver: &mut dyn Receiver) -> Vec<Column<'h>> {
    let (mut columns, mut seen, mut firsts) = (Vec::new(), Ids::default(), Vec::new());
    let mut paths = Ids::default();
    for (place, cell) in header.iter().enumerate() {
        let at = cell.at;
        if cell.text.is_empty() || cell.is_comment() {
            continue;
        }
        let number = seen.intern(&comparable(&cell.text)) as usize;
        firsts.resize(seen.len(), place);
        let first = firsts[number];
        if let Some(problem) = cell.problem() {
            receiver.error(problem);
            continue;
        }
        let heading = if is_id(cell) { None } else { receiver.column(&cell.text, at) };
        if first != place && (heading.is_some() || is_id(cell)) {
            let message =
                format!("{} is given twice; the first is column {}", quoted(&cell.text), first + 1);
            receiver.error(TextError::new(at, message));
        } else if let Some(heading) = heading {
            let (mut path, mut steps) = (String::new(), Vec::new());
            for (at, part) in heading.parts.iter().enumerate() {
                let is_child = at % 2 == 1 && is_same_name(&heading.parts[at - 1], CHILDREN);
                path =
                    path + "." + &if is_child { String::from(&**part) } else { comparable(part) };
                steps.push(paths.intern(&path));
            }
            columns.push(Column { place, at, heading, steps, shared: 0 });
        }
    }
    sort_by(&mut columns, |left, right| left.steps.cmp(&right.steps));
    for at in 1..columns.len() {
        let [left, right] =
            [at - 1, at].map(|at| &columns[at].steps[..columns[at].steps.len() - 1]);
        columns[at].shared =
            left.iter().zip(right).take_while(|(left, right)| left == right).count();
    }
    columns
}

/// Names match in any spelling, but the keys of items must match exactly: `[-1]` is not `[1]`.
fn comparable(text: &str) -> String {
    let (name, items) = text.split_at(text.find('[').unwrap_or(text.len()));
    folded(name) + items
}
