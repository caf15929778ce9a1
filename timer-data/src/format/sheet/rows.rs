//! The rows and cells that CSV files and workbooks both give.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::arithmetic::split_operator;
use crate::remark::is_multiplier;
use crate::report::{TextError, quoted};
use crate::style::Style;
use crate::unit::Unit;

/// How spreadsheets print a failed formula, in the languages whose booleans are read too.
#[rustfmt::skip]
const FORMULA_ERRORS: &[&str] = &[
    "#REF!", "#N/A", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!",
    "#BEZUG!", "#NV", "#WERT!", "#ZAHL!", "#VALEUR!", "#NOM?", "#NOMBRE!", "#NUL!",
    "#¡REF!", "#N/D", "#¡VALOR!", "#¡DIV/0!", "#¿NOMBRE?", "#¡NUM!", "#RIF!", "#VALORE!", "#NOME?",
    "#VALOR!", "#NÚM!", "#VERW!", "#N/B", "#WAARDE!", "#DEEL/0!", "#NAAM?", "#GETAL!",
    "#ADR!", "#N/D!", "#ARG!", "#DZIEL/0!", "#NAZWA?", "#LICZBA!",
    "#ССЫЛКА!", "#Н/Д", "#ЗНАЧ!", "#ДЕЛ/0!", "#ИМЯ?", "#ЧИСЛО!",
];

/// What a cell holds. In a CSV file all are text.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "xlsx"), expect(dead_code))]
pub(in crate::format) enum Content {
    Text,
    /// A number, a percentage or a time.
    Number,
    /// A number whose text is what its format shows.
    Formatted {
        value: f64,
        is_percentage: bool,
        /// Whether it shows only digits, with commas between thousands.
        is_grouped: bool,
    },
    /// A number whose format shows nothing.
    Hidden,
    Date,
    Error,
    /// A formula with no stored result.
    Uncalculated,
}

/// A cell without the spaces around it.
pub(in crate::format) struct Cell<'t> {
    pub text: Cow<'t, str>,
    pub at: u32,
    pub content: Content,
    /// Whether a workbook's formula gave it.
    pub is_formula: bool,
}

impl<'t> Cell<'t> {
    #[inline]
    pub(in crate::format) fn text(text: Cow<'t, str>, at: u32) -> Self {
        Self { text, at, content: Content::Text, is_formula: false }
    }

    /// For a field that is a plain number: a formatted number with the sign or the operator that is
    /// shown. The rest of its text counts as the brackets in its `header` do.
    pub(super) fn number(&self, header: Style) -> Option<(String, Style)> {
        let is_digit = |letter: char| letter.is_ascii_digit();
        // A zero that is hidden, or shown as a dash, may also mean that there is no change.
        let zero = || Some(("0".into(), Style { is_change: true, ..header }));
        let (value, is_percentage) = match self.content {
            Content::Hidden if self.text.trim_end_matches('%') == "0" => return zero(),
            Content::Formatted { value: 0.0, .. } if !self.text.contains(is_digit) => {
                return zero();
            }
            Content::Formatted { value, is_percentage, .. } => (value, is_percentage),
            _ => return None,
        };
        let (sign, digits) = (sign(&self.text, value), value.abs().to_string());
        let (before, after) =
            (self.text.split(is_digit).next()?, self.text.rsplit(is_digit).next()?);
        let percent = if is_percentage { "%" } else { "" };
        let rest = before.replacen(sign, "", 1) + after.trim_start().trim_start_matches(percent);
        // `15k` has two readings, unless the format has divided the number.
        let is_divided = !self.text.replace([' ', ','], "").contains(&digits);
        let is_clear = is_divided || !is_multiplier(after);
        let mut style = Style::of(rest.trim());
        style.is_change |= header.is_change;
        // A share or a factor that the cell shows needs no unit from the header.
        let is_complete = matches!(style.unit, Unit::Share(_)) || matches!(rest.trim(), "x" | "×");
        if !is_complete && !matches!(header.unit, Unit::None | Unit::Remark) {
            style.unit = header.unit;
        }
        is_clear.then(|| (format!("{sign}{digits}{percent}"), style))
    }

    /// Why the cell has no value, if it has none.
    #[inline]
    pub(super) fn problem(&self) -> Option<TextError> {
        let is_plain = self.content == Content::Text
            && !matches!(self.text.as_bytes(), [b'#', ..] | [b'E', b'r', ..]);
        if is_plain { None } else { self.unusual_problem() }
    }

    /// The same in a column of lists. A spreadsheet makes one number of a typed `100,200,300`.
    pub(super) fn problem_as_items(&self) -> Option<TextError> {
        let message = "this cell is one number that shows commas, but may be meant as several items: put `|` between items, or after a single one";
        let is_grouped = matches!(self.content, Content::Formatted { is_grouped: true, .. });
        is_grouped.then(|| TextError::new(self.at, message))
    }

    fn unusual_problem(&self) -> Option<TextError> {
        let text = &*self.text;
        let is_code =
            |code: &str| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_digit());
        let is_error =
            || FORMULA_ERRORS.contains(&text) || text.strip_prefix("Err:").is_some_and(is_code);
        let message: String = match self.content {
            Content::Number | Content::Formatted { .. } => return None,
            Content::Hidden => "this cell looks empty, but its format hides a number: clear the cell, or show the number".into(),
            Content::Text if !is_error() => return None,
            Content::Text | Content::Error => {
                format!("{} is a spreadsheet's error: mend the formula in this cell", quoted(text))
            }
            Content::Date => "this cell is a date, as a spreadsheet makes of `1/3` or `1.5`: format it as a number or as text, and type it again".into(),
            Content::Uncalculated => "this formula has no stored result: open the workbook in a spreadsheet program, have it recalculate all cells, and save it".into(),
        };
        Some(TextError::new(self.at, message))
    }

    pub(in crate::format) fn is_comment(&self) -> bool {
        self.text.starts_with('#') && self.problem().is_none()
    }
}

/// The `-`, the `+` or the word such as `plus` before a shown number's digits.
fn sign(shown: &str, value: f64) -> &str {
    let before = shown.split_once(|it: char| it.is_ascii_digit()).map_or("", |(before, _)| before);
    match split_operator(before) {
        Some(_) => before,
        None if value < 0.0 || before.trim() == "-" => "-",
        None if before.contains(['+', '▲', '↑']) => "+",
        None => "",
    }
}

/// A CSV file, or a workbook's sheet.
pub(in crate::format) trait Table {
    /// Adds the cells of the first row from `at` on, if there is one, and gives where the next starts.
    fn row<'t>(&'t self, at: usize, row: &mut Vec<Cell<'t>>) -> Result<usize, TextError>;

    /// Whether a cell is merged with one beside it.
    fn is_wide(&self, _: &Cell<'_>) -> bool {
        false
    }
}

/// The rows of a table that are still to be read.
#[derive(Clone, Copy)]
pub(in crate::format) struct Rows<'t> {
    pub table: &'t dyn Table,
    pub at: usize,
    /// The decimal mark that goes with the delimiter, if one does.
    pub customary_mark: Option<char>,
    /// Whether a comma can be part of a cell.
    pub may_hold_commas: bool,
}

impl<'t> Rows<'t> {
    /// Fills `row` with the next row, which has at least one cell. False at the end.
    pub(in crate::format) fn next(&mut self, row: &mut Vec<Cell<'t>>) -> Result<bool, TextError> {
        row.clear();
        self.at = self.table.row(self.at, row)?;
        Ok(!row.is_empty())
    }

    /// Whether only empty rows are left.
    pub(super) fn is_finished(mut self) -> bool {
        let mut row = Vec::new();
        while self.next(&mut row).is_ok_and(|has| has) && row.iter().all(|it| it.text.is_empty()) {}
        row.is_empty()
    }
}

pub(in crate::format) fn filled<'r, 't>(row: &'r [Cell<'t>], place: usize) -> Option<&'r Cell<'t>> {
    row.get(place).filter(|cell| !cell.text.is_empty())
}
