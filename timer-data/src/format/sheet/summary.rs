//! Rows that sum up the rows above them, and would become prototypes.

use alloc::string::String;
use alloc::vec::Vec;

use super::header::Column;
use super::rows::{Cell, Content, Rows, filled};
use crate::report::TextError;
use crate::sort::sort_by;
use crate::style::Style;

/// Of sorted numbers, of which there is one at least.
type Summary = fn(&[f64]) -> f64;

#[rustfmt::skip]
const TOTALS: &[&str] = &[
    "total", "totals", "subtotal", "sum", "summe", "gesamt", "insgesamt", "ergebnis",
    "gesamtergebnis", "somme", "totaux", "suma", "totale", "totaal", "razem", "итого", "всего",
    "合計", "合计", "总计", "합계",
];
#[rustfmt::skip]
const AVERAGES: &[&str] = &[
    "average", "averages", "avg", "mean", "mittelwert", "durchschnitt", "moyenne", "promedio",
    "media", "média", "gemiddelde", "średnia", "среднее", "平均", "평균",
];

/// Each row that is looked into costs a pass over the sheet.
const MAX_TRIES: usize = 32;

/// The words in the ids of such rows.
const SUMMARIES: [(&[&str], Summary); 6] = [
    (TOTALS, sum),
    (AVERAGES, |all| sum(all) / all.len() as f64),
    (&["median"], |all| (all[(all.len() - 1) / 2] + all[all.len() / 2]) / 2.0),
    (&["count"], |all| all.len() as f64),
    (&["min", "minimum", "lowest"], |all| all[0]),
    (&["max", "maximum", "highest"], |all| all[all.len() - 1]),
];

fn sum(numbers: &[f64]) -> f64 {
    numbers.iter().sum()
}

pub(super) struct Summaries<'c> {
    /// The rows below the header, and the place of the id column.
    pub body: Rows<'c>,
    pub id: usize,
    pub columns: &'c [Column<'c>],
    pub mark: char,
    /// For each row that has been looked into, its offset if it was a summary.
    pub tried: Vec<Option<u32>>,
}

impl Summaries<'_> {
    /// The error for a row that holds just what its id says of the rows above. `rest` follows it.
    #[inline]
    pub(super) fn problem(&mut self, id: &Cell, row: &[Cell], rest: Rows) -> Option<TextError> {
        // No label has a digit or an underscore, which tells most ids at once.
        let name =
            Some(&*id.text).filter(|id| !id.bytes().any(|it| matches!(it, b'0'..=b'9' | b'_')))?;
        let name = name.to_lowercase();
        let words = name.split(|letter: char| !letter.is_alphabetic()).filter(|it| !it.is_empty());
        // `Melee Total` is a label too, but `Max Potion` is an item.
        let known = if words.clone().count() > 1 { &SUMMARIES[..2] } else { &SUMMARIES };
        let named =
            words.clone().find_map(|word| known.iter().find(|(labels, _)| labels.contains(&word)));
        // A workbook's last row of formulas may be totals under any name.
        let values = || self.columns.iter().filter_map(|column| filled(row, column.place));
        let is_calculated =
            || !id.is_formula && values().all(|it| it.is_formula) && rest.is_finished();
        let (_, summary) = named.or_else(|| is_calculated().then_some(&known[0]))?;
        let is_total =
            named.is_some() && words.clone().all(|word| TOTALS.contains(&word) || word == "grand");
        let may_try = self.tried.len() < MAX_TRIES;
        // Totals at the very end may be stale, or cover only some rows.
        let is_summary =
            (is_total && rest.is_finished()) || (may_try && self.holds(*summary, id.at, row));
        self.tried.extend(may_try.then_some(is_summary.then_some(id.at)));
        is_summary.then(|| TextError::new(id.at, "this row looks like totals or statistics of the rows above: put `#` before its id or, if it is a prototype, move it to the top"))
    }

    /// Whether a row sums up all rows above it, or those since the last gap, heading or summary.
    #[cold]
    fn holds(&self, summary: Summary, at: u32, row: &[Cell<'_>]) -> bool {
        let places = self.columns.iter().map(|column| column.place);
        let places = places.filter(|place| filled(row, *place).is_some());
        let mut shown: Vec<_> = places.map(|place| (place, Vec::new())).collect();
        let (mut rows, mut above, mut count) = (self.body, Vec::new(), 0);
        // How many rows stand before the last group, and before the last break.
        let (mut group, mut last_break) = (0, 0);
        while let Ok(true) = rows.next(&mut above) {
            let is_summary = |id: &Cell| self.tried.contains(&Some(id.at));
            match filled(&above, self.id) {
                Some(id) if id.at >= at => break,
                Some(id) if !id.is_comment() && !is_summary(id) => group = last_break,
                _ => {
                    last_break = count;
                    continue;
                }
            }
            for (place, numbers) in &mut shown {
                numbers.extend(self.number(&above, *place).map(|(number, _)| (count, number)));
            }
            count += 1;
        }
        // One row is its own maximum, so a second with the same values is a copy.
        let holds_from = |first: u32| {
            count > first + 1
                && shown.iter().all(|(place, numbers)| {
                    let numbers = numbers.iter().filter(|(row, _)| *row >= first);
                    let mut numbers = Vec::from_iter(numbers.map(|(_, number)| *number));
                    sort_by(&mut numbers, f64::total_cmp);
                    let result = if numbers.is_empty() { 0.0 } else { summary(&numbers) };
                    self.number(row, *place).is_some_and(|(number, step)| {
                        (result - number).abs() <= step / 2.0 + number.abs() * 1e-9
                    })
                })
        };
        !shown.is_empty() && (holds_from(0) || (group > 0 && holds_from(group)))
    }

    /// A cell's number without its unit, and the value of its last digit.
    fn number(&self, row: &[Cell<'_>], place: usize) -> Option<(f64, f64)> {
        let cell = filled(row, place)?;
        let mark = if cell.content == Content::Text { self.mark } else { '.' };
        let text =
            cell.number(Style::of("")).map_or(cell.text.clone(), |(number, _)| number.into());
        let text = text.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        let is_kept = |letter: &char| *letter == mark || !",. \u{a0}'".contains(*letter);
        let digits = String::from_iter(text.chars().filter(is_kept)).replace(mark, ".");
        let decimals = digits.split_once('.').map_or("", |(_, decimals)| decimals);
        // A time such as `1:30` counts in its last unit.
        let number =
            digits.split(':').try_fold(0.0, |all, it| Some(all * 60.0 + it.parse::<f64>().ok()?));
        Some((number?, decimals.bytes().fold(1.0, |step, _| step / 10.0)))
    }
}
