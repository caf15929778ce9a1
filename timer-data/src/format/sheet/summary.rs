//! Rows that sum up the rows above them, and would become prototypes.

use alloc::string::String;
use alloc::vec::Vec;

use super::header::Column;
use super::rows::{Cell, Content, Rows, filled};
use crate::decimal_mark::DecimalMark;
use crate::report::TextError;

#[derive(Clone, Copy, PartialEq)]
enum Summary {
    Sum,
    Mean,
    Median,
    Min,
    Max,
    Count,
}

#[rustfmt::skip]
const LABELS: [(&str, Summary); 20] = {
    use Summary::*;
    [
        ("total", Sum), ("totals", Sum), ("grand total", Sum), ("subtotal", Sum), ("sum", Sum),
        ("summe", Sum), ("gesamt", Sum), ("totaal", Sum),
        ("average", Mean), ("averages", Mean), ("avg", Mean), ("mean", Mean), ("mittelwert", Mean),
        ("moyenne", Mean), ("median", Median), ("count", Count),
        ("min", Min), ("minimum", Min), ("max", Max), ("maximum", Max),
    ]
};

pub(super) struct Summaries<'c, R> {
    /// The rows below the header.
    body: R,
    id: usize,
    columns: &'c [Column<'c>],
    mark: char,
    /// The labels that have been looked into. Each costs a pass over the sheet, so it gets only one.
    is_tried: [bool; LABELS.len()],
    /// The offsets of the ids of the summaries so far.
    found: Vec<u32>,
}

impl<'c, 't, R: Rows<'t>> Summaries<'c, R> {
    pub(super) fn new(body: R, id: usize, columns: &'c [Column<'c>], mark: DecimalMark) -> Self {
        Self { body, id, columns, mark: mark.mark, is_tried: <_>::default(), found: Vec::new() }
    }

    /// The error for a row that holds just what its id says of the rows above. `rest` follows it.
    #[inline]
    pub(super) fn problem(
        &mut self,
        id: &Cell<'_>,
        row: &[Cell<'_>],
        rest: &R,
    ) -> Option<TextError> {
        let name = id.text.trim_end_matches([':', '.']);
        let place = LABELS.iter().position(|(label, _)| label.eq_ignore_ascii_case(name))?;
        let summary = LABELS[place].1;
        // Totals at the very end may be stale, or cover only some rows.
        let is_last_total = summary == Summary::Sum && rest.is_finished();
        let is_first = !core::mem::replace(&mut self.is_tried[place], true);
        (is_last_total || (is_first && self.holds(summary, id.at, row))).then(|| {
            self.found.push(id.at);
            TextError::new(id.at, "this row looks like totals or statistics of the rows above: put `#` before its id or, if it is a prototype, move it to the top")
        })
    }

    #[cold]
    fn holds(&self, summary: Summary, at: u32, row: &[Cell<'_>]) -> bool {
        let places = self.columns.iter().map(|column| column.place);
        let shown = places.filter_map(|place| Some((place, filled(row, place)?)));
        let shown = shown.map(|(place, cell)| Some((place, self.number(cell)?, Vec::new())));
        let Some(mut shown) = shown.collect::<Option<Vec<_>>>() else { return false };
        let (mut rows, mut above, mut count) = (self.body.fork(), Vec::new(), 0);
        while let Ok(true) = rows.next(&mut above) {
            match filled(&above, self.id) {
                Some(id) if id.at >= at => break,
                Some(id) if !id.is_comment() && !self.found.contains(&id.at) => count += 1,
                _ => continue,
            }
            for (place, _, numbers) in &mut shown {
                numbers.extend(
                    filled(&above, *place)
                        .and_then(|cell| self.number(cell))
                        .map(|(number, _)| number),
                );
            }
        }
        // One row is its own maximum, so a second with the same values is a copy.
        count > 1
            && !shown.is_empty()
            && shown.into_iter().all(|(_, (number, step), numbers)| {
                (summary.of(numbers) - number).abs() <= step / 2.0 + number.abs() * 1e-9
            })
    }

    /// A cell's number without its unit, and the value of its last digit.
    fn number(&self, cell: &Cell<'_>) -> Option<(f64, f64)> {
        let mark = if cell.content == Content::Number { '.' } else { self.mark };
        let text = cell.text.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        let digits = text.chars().filter_map(|letter| match letter {
            _ if letter == mark => Some('.'),
            ',' | '.' | ' ' | '\u{a0}' | '\'' => None,
            _ => Some(letter),
        });
        let digits: String = digits.collect();
        let decimals = digits.split_once('.').map_or("", |(_, decimals)| decimals);
        Some((digits.parse().ok()?, decimals.bytes().fold(1.0, |step, _| step / 10.0)))
    }
}

impl Summary {
    fn of(self, mut numbers: Vec<f64>) -> f64 {
        numbers.sort_by(f64::total_cmp);
        let (count, sum) = (numbers.len(), numbers.iter().sum());
        match self {
            Self::Sum => sum,
            Self::Count => count as f64,
            _ if count == 0 => 0.0,
            Self::Mean => sum / count as f64,
            Self::Median => (numbers[(count - 1) / 2] + numbers[count / 2]) / 2.0,
            Self::Min => numbers[0],
            Self::Max => numbers[count - 1],
        }
    }
}
