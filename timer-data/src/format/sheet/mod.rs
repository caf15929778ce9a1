//! Sheets, from CSV or a workbook: one prototype a row, one field a column.

pub(super) mod csv;
pub(super) mod header;

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use self::header::Column;
use super::Receiver;
use crate::names::is_same_name;
use crate::read::sure_decimal_marks;
use crate::report::{TextError, quoted};
use crate::tree::{DecimalMark, Evidence, Key, Kind, Link, Tree};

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
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "xlsx"), expect(dead_code))]
pub(super) enum Content {
    Text,
    /// A number, a percentage or a time.
    Number,
    Date,
    Error,
    /// A formula with no stored result.
    Uncalculated,
}

/// A cell without the spaces around it.
pub(super) struct Cell<'t> {
    pub text: Cow<'t, str>,
    pub at: u32,
    pub content: Content,
}

impl Cell<'_> {
    /// Why the cell has no value, if it has none.
    #[inline]
    fn problem(&self) -> Option<TextError> {
        let is_plain = self.content == Content::Text
            && !matches!(self.text.as_bytes(), [b'#', ..] | [b'E', b'r', ..]);
        if is_plain { None } else { self.unusual_problem() }
    }

    fn unusual_problem(&self) -> Option<TextError> {
        let text = &*self.text;
        let is_code =
            |code: &str| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_digit());
        let is_error =
            || FORMULA_ERRORS.contains(&text) || text.strip_prefix("Err:").is_some_and(is_code);
        let message: String = match self.content {
            Content::Number => return None,
            Content::Text if !is_error() => return None,
            Content::Text | Content::Error => {
                format!("{} is a spreadsheet's error: mend the formula in this cell", quoted(text))
            }
            Content::Date => "this cell is a date, as a spreadsheet makes of `1/3` or `1.5`: format it as a number or as text, and type it again".into(),
            Content::Uncalculated => "this formula has no stored result: open the workbook in a spreadsheet program, and save it".into(),
        };
        Some(TextError::new(self.at, message))
    }

    fn is_comment(&self) -> bool {
        self.text.starts_with('#') && self.problem().is_none()
    }
}

/// The rows of a sheet that are still to be read.
pub(super) trait Rows<'t>: Sized {
    /// Fills `row` with the next row, which has at least one cell. False at the end.
    fn next(&mut self, row: &mut Vec<Cell<'t>>) -> Result<bool, TextError>;

    /// A second pass over the same rows.
    fn fork(&self) -> Self;

    /// Whether only empty rows are left.
    fn is_finished(&self) -> bool;

    /// The decimal mark that goes with the delimiter, if one does.
    fn customary_mark(&self) -> Option<char>;

    /// Whether a comma can be part of a cell.
    fn may_hold_commas(&self) -> bool;
}

pub(super) fn read<'t>(
    header: &[Cell<'t>],
    mut rows: impl Rows<'t>,
    receiver: &mut dyn Receiver,
) -> Result<(), TextError> {
    let id = header.iter().position(header::is_id).unwrap_or_default();
    let columns = header::columns(header, id, receiver);
    let mark = decimal_mark(&rows, &columns);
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

fn filled<'r, 't>(row: &'r [Cell<'t>], place: usize) -> Option<&'r Cell<'t>> {
    row.get(place).filter(|cell| !cell.text.is_empty())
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

/// The mark that the sheet's unmistakable numbers agree on, else the one that goes with its delimiter.
fn decimal_mark<'t>(rows: &impl Rows<'t>, columns: &[Column<'_>]) -> DecimalMark {
    let (customary, may_hold_commas) = (rows.customary_mark(), rows.may_hold_commas());
    let (mut rows, mut row) = (rows.fork(), Vec::new());
    // Whether there is a point and whether a comma: in plain numbers, and inside other cells.
    let (mut plain, mut other) = ([false; 2], [false; 2]);
    while (may_hold_commas || !plain[0])
        && let Ok(true) = rows.next(&mut row)
    {
        for column in columns {
            let cell = filled(&row, column.place).filter(|cell| cell.content == Content::Text);
            let Some(Cell { text, .. }) = cell else { continue };
            for (mark, is_plain) in sure_decimal_marks(text) {
                // In a list, `1,5` may be two items, unless commas are the custom.
                let is_doubtful =
                    mark == ',' && column.is_list && is_plain && customary != Some(',');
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
    let (mark, evidence) = match (agreed(plain).or(hinted), customary) {
        (Some(mark), _) => (mark, Evidence::Numbers),
        (None, Some(mark)) => (mark, Evidence::Delimiter),
        (None, None) => ('.', Evidence::None),
    };
    DecimalMark { mark, evidence }
}
