//! A first pass over a sheet, which finds its decimal mark.

use alloc::vec::Vec;

use super::header::Column;
use super::rows::{Cell, Content, Rows, filled};
use crate::arithmetic::split_operator;
use crate::decimal_mark::{Marks, marks};
use crate::format::receiver::Holds;
use crate::style::Evidence;

/// The mark that the sheet's unmistakable numbers agree on, else the one that goes with its delimiter.
pub(super) fn sheet_mark(mut rows: Rows<'_>, columns: &[Column<'_>]) -> (char, Evidence) {
    let (customary, mut row) = (rows.customary_mark, Vec::new());
    // Whether there is a point and whether a comma: in plain numbers, and inside other cells.
    let (mut plain, mut other) = ([false; 2], [false; 2]);
    while (rows.may_hold_commas || !(plain[0] || other[0]))
        && let Ok(true) = rows.next(&mut row)
    {
        for column in columns.iter().filter(|column| column.heading.holds != Holds::Text) {
            let cell = filled(&row, column.place).filter(|cell| cell.content == Content::Text);
            let Some(Cell { text, .. }) = cell else { continue };
            for (mark, is_plain) in sure_decimal_marks(text) {
                // In a list, `1,5` may be two items, unless commas are the custom.
                let is_doubtful =
                    mark == ',' && column.heading.has_items && is_plain && customary != Some(',');
                let seen = if is_plain { &mut plain } else { &mut other };
                seen[usize::from(mark == ',')] |= !is_doubtful;
            }
        }
    }
    let agreed =
        |[point, comma]: [bool; 2]| (point != comma).then_some(if point { '.' } else { ',' });
    // The other cells count only where no plain number does, and never against the delimiter.
    let hinted =
        agreed(other).filter(|mark| plain == [false; 2] && customary.is_none_or(|it| it == *mark));
    match (agreed(plain).or(hinted), customary) {
        (Some(mark), _) => (mark, Evidence::Numbers),
        (None, Some(mark)) => (mark, Evidence::Delimiter),
        (None, None) => ('.', Evidence::None),
    }
}

/// The decimal marks of the numbers in a cell that can be read in only one way. With each comes
/// whether the cell is just that number and a unit, as opposed to a list, a percentage or a phrase.
fn sure_decimal_marks(cell: &str) -> impl Iterator<Item = (char, bool)> {
    cell.split('|').filter(|item| item.contains(['.', ','])).filter_map(|item| {
        let item = split_operator(item).map_or(item.trim(), |(_, rest)| rest);
        let is_unit = |letter: char| letter.is_alphabetic() || matches!(letter, '%' | ' ');
        let number = item.trim_start_matches(['-', '−']).trim_end_matches(is_unit).trim_end();
        let Marks::Clear(Some(mark)) = marks(number)? else { return None };
        let alone = cell.trim_start_matches('-').trim_end_matches(char::is_alphabetic).trim_end();
        number.ends_with(|last: char| last.is_ascii_digit()).then_some((mark, number == alone))
    })
}
