//! A workbook's cells as text, within the limits.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::arithmetic::{Operator, split_operator};
use crate::format::sheet::rows::Content;
use crate::limits::MAX_FILE_BYTES;

pub(super) const MAX_UNPACKED_BYTES: u64 = 256 << 20;
pub(super) const TOO_LARGE: &str =
    "the workbook unpacks to more than the limit of 256 MiB, or its styles to more than 16 MiB";
pub(super) const TOO_MUCH_TEXT: &str =
    "the workbook's cells hold more text than the limit of 64 MiB";
pub(super) const MAX_CELLS: u64 = 1 << 23;
pub(super) const TOO_MANY_CELLS: &str = "the workbook has more than the limit of 8,388,608 cells, with the empty ones above and to the left of others";

/// One sheet, with its filled cells as lines of text.
#[derive(Default)]
pub(crate) struct Sheet {
    pub name: String,
    pub text: String,
    pub(super) cells: Vec<Filled>,
    /// The cells that are merged with one beside them.
    pub(super) wide: BTreeSet<Address>,
}

impl Sheet {
    /// For each filled cell: its offset in the text, and its row and column from 0.
    pub(crate) fn places(&self) -> Vec<[u32; 3]> {
        self.cells.iter().map(|cell| [cell.start, cell.address.0, cell.address.1]).collect()
    }
}

/// A cell, and where its text is in that of its sheet.
#[derive(Clone, Copy)]
pub(super) struct Filled {
    pub address: Address,
    pub start: u32,
    pub end: u32,
    pub content: Content,
    pub is_formula: bool,
}

/// A row and a column, from 0.
pub(super) type Address = (u32, u32);

/// A cell's value as text that can be read in only one way.
pub(super) type Written<'t> = (Cow<'t, str>, Content);

/// The sheets so far, and what they count towards the limits.
#[derive(Default)]
pub(super) struct Workbook {
    pub(super) sheets: Vec<Sheet>,
    cells: u64,
    text_bytes: usize,
}

pub(super) fn damaged(error: impl ToString) -> String {
    format!("the workbook cannot be read: {}", error.to_string())
}

impl Workbook {
    pub(super) fn start_sheet(&mut self, name: &str) {
        self.sheets.push(Sheet { name: name.into(), ..Sheet::default() });
    }

    /// Adds a cell to the last sheet. Cells come row by row, from the left.
    pub(super) fn add(
        &mut self,
        (row, column): Address,
        (text, content): Written<'_>,
        is_formula: bool,
    ) -> Result<(), String> {
        let Some(sheet) = self.sheets.last_mut().filter(|_| !text.is_empty()) else {
            return Ok(());
        };
        let (separator, first_new) = match sheet.cells.last().map(|cell| cell.address) {
            Some(last) if last >= (row, column) => {
                return Err(damaged("its cells are out of order"));
            }
            Some((above, left)) if above == row => (" | ", left + 1),
            _ => ("\n", 0),
        };
        self.cells += u64::from(column - first_new) + 1;
        self.text_bytes += text.len();
        if self.cells > MAX_CELLS || self.text_bytes > MAX_FILE_BYTES {
            return Err(if self.cells > MAX_CELLS { TOO_MANY_CELLS } else { TOO_MUCH_TEXT }.into());
        }
        sheet.text += separator;
        let (start, address) = (sheet.text.len() as u32, (row, column));
        sheet.text += &text;
        sheet.cells.push(Filled {
            address,
            start,
            end: sheet.text.len() as u32,
            content,
            is_formula,
        });
        Ok(())
    }

    /// Gives all cells of each region of the last sheet the value of its first, which is the one shown.
    pub(super) fn merge(&mut self, regions: &[[Address; 2]]) -> Result<(), String> {
        let Some(old) = self.sheets.pop_if(|_| !regions.is_empty()) else { return Ok(()) };
        let mut sources: BTreeMap<_, _> = old.cells.iter().map(|it| (it.address, it)).collect();
        let mut wide = BTreeSet::new();
        // A region may span whole rows or columns.
        let (height, width) =
            sources.keys().fold((0, 0), |(_, width), (row, column)| (*row, width.max(*column)));
        for &[(top, left), (bottom, right)] in regions {
            let shown = sources.get(&(top, left)).copied();
            for row in top..=bottom.min(height) {
                self.cells += u64::from(right.min(width).saturating_sub(left)) + 1;
                if self.cells > MAX_CELLS {
                    return Err(TOO_MANY_CELLS.into());
                }
                for column in left..=right.min(width) {
                    wide.extend((left < right).then_some((row, column)));
                    match shown {
                        Some(cell) => sources.insert((row, column), cell),
                        None => sources.remove(&(row, column)),
                    };
                }
            }
        }
        // The cells are counted again as they are added.
        self.cells -= old.cells.len() as u64;
        self.text_bytes -= old.cells.iter().map(|it| (it.end - it.start) as usize).sum::<usize>();
        self.sheets.push(Sheet { name: old.name, wide, ..Sheet::default() });
        sources.into_iter().try_for_each(
            |(address, &Filled { start, end, content, is_formula, .. })| {
                self.add(
                    address,
                    (old.text[start as usize..end as usize].into(), content),
                    is_formula,
                )
            },
        )
    }
}

pub(super) const UNCALCULATED: Written<'static> = (Cow::Borrowed("=…"), Content::Uncalculated);

/// A percentage keeps its sign, so that a `(%)` header does not apply twice.
pub(super) fn number(value: f64, is_percentage: bool, is_formula: bool) -> Written<'static> {
    let (value, sign) = if is_percentage { (value * 100.0, "%") } else { (value, "") };
    // Binary fractions leave a tail, as in 7.00000000000003. Only a formula leaves one on zero.
    let has_tail = (value - value.round()).abs() < 1e-9 && (is_formula || value.round() != 0.0);
    ((decimal(if has_tail { value.round() + 0.0 } else { value }) + sign).into(), Content::Number)
}

/// A number that its format shows as `orc_07`, `+10` or `1.5 s`, say.
///
/// `has_commas` tells whether the cell shows commas in its number, which `shown` may leave out.
pub(super) fn formatted(
    exact: Written<'static>,
    shown: &str,
    has_commas: bool,
) -> Written<'static> {
    let (digits, shown) = (exact.0.trim_end_matches('%'), shown.trim());
    let Some(value) = digits.parse::<f64>().ok().filter(|value| value.abs() < 1e15) else {
        return exact;
    };
    // A format may show the sign by brackets, by a colour or by the word `minus`.
    let unsigned = shown.replacen(['-', '−'], "", 1).replace(['(', ')'], "");
    let text = match split_operator(&unsigned) {
        _ if shown.is_empty() => return (exact.0, Content::Hidden),
        _ if value >= 0.0 => shown.into(),
        Some((Operator::Minus, _)) => unsigned,
        Some((_, amount)) => {
            format!("{}-{amount}", &unsigned[..unsigned.trim_end().len() - amount.len()])
        }
        None => format!("-{unsigned}"),
    };
    let is_percentage = exact.0.ends_with('%');
    let is_grouped = has_commas && value.abs() >= 1000.0 && value.fract() == 0.0 && text == exact.0;
    if text == exact.0 && !is_grouped {
        return exact;
    }
    (text.into(), Content::Formatted { value, is_percentage, is_grouped })
}

/// The 15 digits that a spreadsheet keeps and shows, so that `=1.1*100` is 110. A longer whole
/// number has lost digits, and gets the exponent by which the reader knows that.
fn decimal(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    if rounded.abs() < 1e15 {
        rounded.to_string()
    } else {
        format!("{rounded:E}").replace('E', "E+")
    }
}

/// A time to the microsecond. Finer digits are noise, since it is stored as a fraction of a day.
///
/// It has no hours if the cell shows none and hides none, since it is then plainly `m:ss`.
pub(super) fn clock(seconds: f64, shows_hours: bool) -> Written<'static> {
    let (sign, micros) =
        (if seconds < 0.0 { "-" } else { "" }, (seconds.abs() * 1e6).round() as u64);
    let (whole, fraction) = (micros / 1_000_000, format!(".{:06}", micros % 1_000_000));
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    let hours = if shows_hours || whole >= 3600 { format!("{}:", whole / 3600) } else { "".into() };
    (
        format!("{sign}{hours}{:02}:{:02}{fraction}", whole / 60 % 60, whole % 60).into(),
        Content::Number,
    )
}

/// The seconds in an ISO 8601 duration or time of day: `PT01H30M02.5S` or `01:30:02.5`.
pub(super) fn iso_seconds(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let Some(duration) = text.strip_prefix('P') else {
        // A time with no date may be given on day zero of the workbook.
        let starts = ["1899-12-30T", "1899-12-31T", "T", ""];
        let time = starts.iter().find_map(|start| text.strip_prefix(start))?.trim_end_matches('Z');
        let mut parts = time.split(':').map(|part| part.parse::<f64>().ok());
        return Some(
            parts.next()?? * 3600.0 + parts.next()?? * 60.0 + parts.next().unwrap_or(Some(0.0))?,
        );
    };
    let (days, time) = duration.split_once('T').unwrap_or((duration, ""));
    let terms = days.split_inclusive('D').chain(time.split_inclusive(['H', 'M', 'S']));
    let seconds = terms.map(|term| {
        let units = [('D', 86_400.0), ('H', 3600.0), ('M', 60.0), ('S', 1.0)];
        units
            .into_iter()
            .find_map(|(unit, size)| Some(term.strip_suffix(unit)?.parse::<f64>().ok()? * size))
    });
    // Months have no fixed length.
    Some(sign * seconds.sum::<Option<f64>>()?).filter(|_| !days.contains('M'))
}
