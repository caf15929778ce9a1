//! Values that look like a change, as `+10` does, but do not say so with `times`, `plus` or `minus`.

use alloc::format;
use alloc::string::String;

use timer_runtime::is_time_unit;
use timer_schema::Type;

use super::Reader;
use super::measure::Measure;
use crate::patch::doubt::Doubt;
use crate::patch::target::Target;
use crate::remark::suggests_change;
use crate::report::{quoted, shortened};
use crate::tree::{Kind, Node};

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
        let doubt = match (self.measure(target.ty), node.kind, target.shape()) {
            (Some(_), Kind::Cell(style), _) if style.is_change && !is_factor() => Doubt::Remark,
            // The ends of a range have been read as values of their own.
            (Some(_), ..) if node.is_scalar() || target.fields().is_none() => {
                return signed(node).map(|text| (text, Doubt::Sign));
            }
            (_, Kind::Cell(_), Type::List(item) | Type::Set(item))
                if is_signed_item(node.text, self.measure(*item).is_some()) =>
            {
                Doubt::Item
            }
            _ => return None,
        };
        Some((node.text.into(), doubt))
    }
}

/// Whether a list's cell starts like `+sword`, `minus sword` or, for numbers, `+5`.
fn is_signed_item(cell: &str, has_numbers: bool) -> bool {
    let cell = cell.trim_start_matches('\'');
    let signs = ["+", "+ ", "-", "plus ", "minus "].iter();
    let mut items = signs.filter_map(|sign| cell.strip_prefix(sign));
    match has_numbers {
        true => cell.starts_with('+') && !cell.contains(['|', ',', ';', '/']),
        false => items.any(|item| item.starts_with(char::is_alphabetic)),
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
    let mark = node.text.bytes().position(|byte| matches!(byte, b'+' | b'%'))?;
    let (before, from) = node.text.split_at(mark);
    // A spreadsheet keeps a sign as text behind an apostrophe.
    let whole = node.text.trim().trim_start_matches('\'');
    match from.starts_with('+') {
        true => (!before.ends_with(['e', 'E'])).then(|| shortened(from.trim())),
        false => whole.starts_with(['-', '−']).then(|| shortened(whole)),
    }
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
