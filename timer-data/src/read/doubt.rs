//! Values that look like a change, as `+10` does, but do not say so with `times`, `plus` or `minus`.

use alloc::format;
use alloc::string::String;

use timer_runtime::is_time_unit;
use timer_schema::{Type, TypeId};

use super::Reader;
use super::measure::Measure;
use crate::patch::doubt::Doubt;
use crate::patch::target::Target;
use crate::remark::suggests_change;
use crate::report::{quoted, shortened};
use crate::tree::{Kind, Node};
use crate::unit::Unit;

/// Whether a value's ends show that it is no change, such as `times 2`, `+10` or `{ seconds = +1 }`.
/// Looking into every value would add a twentieth to a load.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn is_plain(node: &Node<'_>) -> bool {
    let is_number =
        |text: &str| matches!(text.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'9', .., b'0'..=b'9']);
    match node.text.bytes().next().map(|first| first.to_ascii_lowercase()) {
        None => node.children().all(|item| is_number(item.text)),
        Some(b't' | b'p' | b'm' | b'x') => false,
        Some(b'a'..=b'z') => node.is_scalar(),
        _ => is_number(node.text) && !matches!(node.kind, Kind::Cell(style) if style.is_change),
    }
}

impl Reader<'_> {
    /// The part of a value that looks like a change, and why it does.
    pub(super) fn doubt(&self, node: &Node<'_>, target: &Target<'_>) -> Option<(String, Doubt)> {
        // Over `CritMultiplier`, the remark `(x)` is only its unit.
        let is_factor = || target.field.is_some_and(|field| suggests_change(&field.label.name));
        let (text, doubt) = match (self.measure(target.ty), node.kind, target.shape()) {
            (Some(_), Kind::Cell(style), _) if style.is_change && !is_factor() => {
                (node.text.into(), Doubt::Remark)
            }
            // The ends of a range have been read as values of their own.
            (Some(_), ..) if node.is_scalar() || target.fields().is_none() => {
                (signed(node)?, Doubt::Sign)
            }
            (_, _, &(Type::List(item) | Type::Set(item) | Type::Array(item, _))) => {
                (self.signed_item(node, item)?, Doubt::Item)
            }
            _ => return None,
        };
        Some((text, doubt))
    }

    /// The start of numbers that are all like `+5`, or of a cell like `+sword` or `minus sword`.
    fn signed_item(&self, list: &Node<'_>, item: TypeId) -> Option<String> {
        if self.measure(item).is_some() {
            let mut items = self.items_of(list, item, None).ok()?.map(|item| signed(&item));
            return items.next()?.filter(|_| items.all(|item| item.is_some()));
        }
        let cell = list.text.trim_start_matches('\'');
        let signs = ["+", "+ ", "-", "plus ", "minus "].iter();
        let mut items = signs.filter_map(|sign| cell.strip_prefix(sign));
        items.any(|item| item.starts_with(char::is_alphabetic)).then(|| shortened(list.text))
    }
}

/// The `+10` or `-10%` in a value, with its unit if that stands apart, as in `{ seconds = +1 }`.
pub(super) fn signed(node: &Node<'_>) -> Option<String> {
    if !node.is_scalar() {
        return node.children().find_map(|item| {
            let text = signed(&item)?;
            let unit = [item.key, node.text].into_iter().find(|unit| is_time_unit(unit));
            Some(unit.map_or(text.clone(), |unit| format!("{text} {unit}")))
        });
    }
    // A spreadsheet keeps a sign as text behind an apostrophe.
    let text = node.text.trim().trim_start_matches('\'');
    let is_share = text.contains('%') || matches!(node.unit(), Unit::Share(_));
    let plus = text.find('+').filter(|at| !text[..*at].ends_with(['e', 'E']));
    let start = plus.or((is_share && text.starts_with(['-', '−'])).then_some(0))?;
    Some(shortened(&text[start..]) + if is_share && !text.contains('%') { "%" } else { "" })
}

/// What to write for a change in a notation of its own, such as `x2`, `+=5` or `90%`.
pub(super) fn advice(text: &str, measure: Measure) -> Option<String> {
    const TIMES: [char; 4] = ['x', 'X', '×', '*'];
    let (word, amount) = match text.chars().next()? {
        _ if text.ends_with('%') && measure != Measure::Fraction => {
            return Some(
                "a factor, as `times 90%` is 10% less. To replace it, write the new value".into(),
            );
        }
        first if TIMES.contains(&first) || text.ends_with(TIMES) => {
            ("times", text.trim_matches(TIMES))
        }
        '+' if text.starts_with("+=") => ("plus", &text[1..]),
        '-' if text.starts_with("-=") || measure == Measure::Time => ("minus", &text[1..]),
        _ => return None,
    };
    let amount = amount.trim_start_matches('=').trim();
    let is_digit = |letter: char| letter.is_ascii_digit();
    (amount.starts_with(is_digit) && (word != "times" || !amount.ends_with(char::is_alphabetic)))
        .then(|| quoted(&format!("{word} {amount}")))
}
