//! The items of a list, and what stands between those of one cell.

use alloc::format;

use timer_schema::{Scalar, Type, TypeId};

use super::measure::Measure;
use super::{Read, Reader};
use crate::components::{is_colour, without_options};
use crate::decimal_mark::{Marks, marks};
use crate::report::{TextError, quoted};
use crate::tree::{Kind, Node};
use crate::unit::Unit;

type Separators = &'static [char];

/// A bar is part of no value, so a cell that has one is split nowhere else.
const BAR: Separators = &['|'];
/// An id or an asset's name may have a slash.
pub(super) const NAME_SEPARATORS: Separators = &['|', ',', ';'];
pub(super) const WORD_SEPARATORS: Separators = &['|', ',', ';', '/'];

/// A cell without the one pair of brackets that may stand around its items. Round ones need several
/// items, since `(5)` may be negative.
fn inside_brackets(text: &str, separators: Separators) -> &str {
    let round = || text.strip_prefix('(')?.strip_suffix(')').filter(|it| it.contains(separators));
    let inside = text.strip_prefix('[').and_then(|it| it.strip_suffix(']')).or_else(round);
    inside.filter(|it| !it.contains(['[', ']', '(', ')'])).unwrap_or(text)
}

/// The items of a list or of a cell; `None` for any other value.
pub(super) fn items<'a>(
    node: &Node<'a>,
    separators: Separators,
) -> Option<impl Iterator<Item = Node<'a>> + use<'a>> {
    let node = *node;
    let (listed, in_cell) = match node.kind {
        Kind::List if node.text.is_empty() => (Some(node.children()), None),
        Kind::Cell(_) => (None, Some(inside_brackets(node.text, separators).split(separators))),
        Kind::Empty => (None, None),
        _ => return None,
    };
    let in_cell = in_cell.into_iter().flatten().map(str::trim).filter(|item| !item.is_empty());
    Some(listed.into_iter().flatten().chain(in_cell.map(move |item| node.with_text(item))))
}

impl Reader<'_> {
    /// What separates the items of type `item` in a cell: a mark that cannot be part of one.
    /// `count` is how many there must be, if that is known.
    pub(super) fn separators(
        &self,
        node: &Node<'_>,
        item: TypeId,
        count: Option<usize>,
    ) -> Read<Separators> {
        let Kind::Cell(style) = node.kind else { return Ok(BAR) };
        let ty = &self.schema[without_options(self.schema, item)];
        let inside = Some(inside_brackets(node.text, NAME_SEPARATORS))
            .filter(|it| it.len() < node.text.len());
        if inside.is_some_and(|it| {
            it.contains(['"', '\'']) || (matches!(ty, Type::Text(_)) && !it.is_empty())
        }) {
            let message = "these brackets may be part of an item: end the header in `(json)`, or remove them, or put `|` after them";
            return Err(node.error(message));
        }
        let found = match (ty, self.measure(item)) {
            (Type::Enum(_) | Type::Bool, _) => Some(WORD_SEPARATORS),
            _ if self.is_name(item) => Some(NAME_SEPARATORS),
            (Type::Struct(record), _) if is_colour(record) && node.text.contains('#') => {
                Some(NAME_SEPARATORS)
            }
            _ if node.text.contains('|') => Some(BAR),
            (_, Some(measure)) => {
                let has_ratios = matches!(ty, Type::Scalar(Scalar::Scale));
                between_numbers(node.text, style.mark, measure, has_ratios, count)
            }
            (Type::Text(_) | Type::Flags(_), _) if node.text.contains([',', ';', '\n']) => None,
            _ => Some(BAR),
        };
        let found = found.ok_or_else(|| ambiguous(node))?;
        self.measure(item).map_or(Ok(()), |_| check_last_unit(node, found))?;
        Ok(found)
    }
}

/// In `10/20/30%` the unit may be meant for every item.
fn check_last_unit(cell: &Node<'_>, separators: Separators) -> Read<()> {
    let Some((others, last)) = cell.text.rsplit_once(separators) else { return Ok(()) };
    let is_unit = |letter: char| letter.is_alphabetic() || matches!(letter, '%' | ':');
    let unit = last.trim_start_matches(|letter| !is_unit(letter)).trim_end_matches([']', ')', ' ']);
    let is_shared = !unit.is_empty()
        && !others.contains(is_unit)
        && others.contains(|it| matches!(it, '1'..='9'));
    if is_shared
        && matches!(Unit::of(unit), own @ (Unit::Share(_) | Unit::Time(_)) if own != cell.unit())
    {
        let message =
            format!("{} may be meant for every item: write a unit after each", quoted(unit));
        return Err(cell.error(message));
    }
    Ok(())
}

pub(super) fn ambiguous(node: &Node<'_>) -> TextError {
    let text = quoted(node.text);
    let message = match is_date(node.text) {
        true => format!(
            "{text} is a date, as a spreadsheet makes of numbers with slashes: put `|` between items"
        ),
        false => format!(
            "{text} may be several items or one: put `|` between items, or after a single one"
        ),
    };
    node.error(message)
}

/// A comma with no space before three digits was meant as part of a number if no item is written
/// that way, as in `[1,000]`, or if other commas have a space, as in `[500, 1,500]`.
pub(super) fn check_no_thousands(list: &Node<'_>) -> Read<()> {
    let pairs = list.children().zip(list.children().skip(1));
    let gap =
        |(left, right): &(Node, Node)| right.at.wrapping_sub(left.at + left.text.len() as u32);
    let is_spaced = pairs.clone().any(|pair| gap(&pair) == 2);
    for (left, right) in pairs.filter(|pair| gap(pair) == 1) {
        let digits = right.text.bytes().take_while(u8::is_ascii_digit).count();
        if digits == 3 && !left.text.starts_with('0') && (is_spaced || right.text.starts_with('0'))
        {
            let message = "the comma before these digits starts a new item: write no mark between thousands, or a space after the comma";
            return Err(right.error(message));
        }
    }
    Ok(())
}

/// `None` if there is more than one reading.
pub(super) fn between_numbers(
    text: &str,
    decimal_mark: char,
    measure: Measure,
    has_ratios: bool,
    count: Option<usize>,
) -> Option<Separators> {
    let has = |mark: char| text.matches(mark).count();
    let is_counted = |mark: char| count == Some(has(mark) + 1);
    let is_spaced =
        |three: &[u8]| three[0].is_ascii_digit() && three[1] == b' ' && three[2].is_ascii_digit();
    if text.contains([';', '\n']) {
        return Some(&[';', '\n']);
    }
    if text.contains(", ") {
        return (text.matches(", ").count() == has(',')).then_some(&[',']);
    }
    if has('/') > 0 && (!has_ratios || has(',') == 0) {
        let may_be_ratio = has_ratios && has('/') == 1 && !is_counted('/');
        return (!may_be_ratio && !is_date(text)).then_some(&['/']);
    }
    if has(',') == 0 {
        return (!text.as_bytes().windows(3).any(is_spaced)).then_some(BAR);
    }
    // The commas may be those of one number: a decimal one, or those between thousands.
    let number = text.trim_matches(|letter: char| !letter.is_ascii_digit());
    match (marks(number), measure) {
        _ if is_counted(',') => Some(&[',']),
        (Some(Marks::Clear(Some(','))), Measure::Whole) => Some(&[',']),
        (Some(Marks::Clear(Some(',')) | Marks::Either(',')), Measure::Fraction | Measure::Time)
            if decimal_mark == ',' =>
        {
            Some(BAR)
        }
        (None, Measure::Whole) => Some(&[',']),
        (None, _) if decimal_mark == '.' => Some(&[',']),
        // As in `1m 2,5s`.
        (None, _)
            if has(',') == 1
                && text
                    .split(',')
                    .next()
                    .is_some_and(|it| it.ends_with(|last: char| last.is_ascii_digit())) =>
        {
            Some(BAR)
        }
        _ => None,
    }
}

/// `8/7/2006` or `08/07/06`, as a spreadsheet saves a typed `8/7/6`.
fn is_date(text: &str) -> bool {
    let parts = || text.split('/');
    let is_year = |part: &str| part.len() == 4 && matches!(part.parse(), Ok(1900..=2099u32));
    let is_day = |part: &str| part.len() <= 2 && matches!(part.parse(), Ok(..=31u32));
    parts().count() == 3
        && parts().filter(|part| is_day(part)).count() >= 2
        && parts().any(|part| is_year(part) || (part.len() == 2 && part.starts_with('0')))
}
