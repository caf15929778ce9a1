//! Every way to write a timer or a span.

use alloc::borrow::Cow;
use alloc::format;

use timer_runtime::{
    Decimal, ParseError, Span, TimerStart, is_time_unit, span_in_unit, timer_parts,
};
use timer_source::spelling::{folded, is_same_name};

use super::cell::{Wanted, has_exponent, plain_time};
use super::leaf::within_range;
use super::number::{digits, not_a_number};
use super::{Read, Reader, expected};
use crate::meaning::Meaning;
use crate::names::unknown;
use crate::patch::target::Target;
use crate::patch::{Patch, TimerPatch};
use crate::report::{TextError, quoted, shortened};
use crate::tree::{Kind, Node};
use crate::unit::Unit;

const LENGTH: &str = "a length of time, such as \"1.5s\", \"1:30\" or \"90 ticks\"";

/// No span for `unset`, and no start unless one was written.
type Parts = (Option<Span>, Option<TimerStart>);

impl Reader<'_> {
    pub(super) fn timer(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read {
        let Some((span, start)) = self.parts(node, target)? else { return Ok(Patch::INVALID) };
        Ok(Patch::Timer(TimerPatch::new(span, start)))
    }

    pub(super) fn span(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read {
        match self.parts(node, target)? {
            Some((Some(span), None)) => Ok(self.whole(&span)),
            Some((Some(_), Some(_))) => {
                Err(node.error("a `Span` is only a length: it has no start, unlike a timer"))
            }
            Some((None, _)) => Err(expected(LENGTH, node)),
            None => Ok(Patch::INVALID),
        }
    }

    /// `None` if its errors have been reported.
    pub(super) fn parts(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read<Option<Parts>> {
        if let Some(span) = number_with_unit(node) {
            return Ok(Some((Some(within_range(span, node, target)?), None)));
        }
        // Text is checked as it is read.
        if !node.is_scalar() {
            check_no_months(node)?;
        }
        let parts = match (node.kind, node.text) {
            (Kind::Scalar | Kind::Cell(_), _) => Some(from_text(node)?),
            (Kind::Null | Kind::Empty, _) => Some((None, None)),
            (Kind::Table, "" | "TimerPrototype" | "Span") => self.table_parts(node, target)?,
            (Kind::List, name) if !name.is_empty() => {
                let unit = unit_named(name).ok_or_else(|| unknown_unit(node))?;
                let [amount] = node
                    .exactly()
                    .ok_or_else(|| expected("one number in the parentheses", node))?;
                Some((Some(in_unit(&amount, &unit)?), None))
            }
            _ => return Err(expected(LENGTH, node)),
        };
        if let Some((Some(span), _)) = parts {
            within_range(span, node, target)?;
        }
        Ok(parts)
    }

    /// `{ seconds = 2, start = "ready" }` or `{ mode = "Seconds", value = 2 }`.
    fn table_parts(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read<Option<Parts>> {
        let [mut amount, mut mode, mut value, mut start]: [Option<Node<'_>>; 4] = [None; 4];
        let mut is_sound = true;
        for item in node.children().map(|item| item.inside_some().unwrap_or(item)) {
            self.note(item.key, || Meaning::Member(target.ty, None));
            let slot = match item.key {
                key if is_time_unit(key) => &mut amount,
                key if is_same_name(key, "start") => &mut start,
                key if is_same_name(key, "mode") => &mut mode,
                key if is_same_name(key, "value") => &mut value,
                key if unit_named(key).is_some() => &mut amount,
                key => {
                    let known = ["seconds", "ticks", "frames", "minutes", "mode", "value", "start"];
                    self.complain(target, TextError::new(item.key_at, unknown("key", key, &known)));
                    is_sound = false;
                    continue;
                }
            };
            match slot.replace(item) {
                Some(first) if is_same_name(first.key, item.key) => {
                    self.complain_of_repeat(target, &quoted(item.key), first.key_at, item.key_at);
                }
                Some(first) => return Err(both(&first, &item)),
                None => is_sound &= item.kind != Kind::Broken,
            }
        }
        if !is_sound {
            return Ok(None);
        }
        let (span, start_in_text) = match (amount, mode, value) {
            (Some(amount), None, None) => {
                (Some(in_unit(&amount, &unit_named(amount.key).unwrap_or_default())?), None)
            }
            (Some(amount), Some(other), _) | (Some(amount), _, Some(other)) => {
                return Err(both(&amount, &other));
            }
            (None, Some(mode), Some(value)) => {
                let unit = unit_named(mode.text).filter(|_| mode.is_scalar());
                (Some(in_unit(&value, &unit.ok_or_else(|| unknown_unit(&mode))?)?), None)
            }
            (None, None, Some(value)) if value.is_scalar() => from_text(&value)?,
            _ => {
                let message =
                    "the length is missing: give `seconds`, `ticks`, or `mode` and `value`";
                return Err(node.error(message));
            }
        };
        Ok(Some((span, start.as_ref().map(start_named).transpose()?.or(start_in_text))))
    }
}

/// The usual `{ seconds = 1.5 }`, or `1.5` under a header in seconds, without the work for the rest.
#[inline]
fn number_with_unit(node: &Node<'_>) -> Option<Span> {
    let (number, unit) = match (node.kind, node.exactly()) {
        (Kind::Table, Some([only])) if node.text.is_empty() && only.kind == Kind::Scalar => {
            (only.text, only.key)
        }
        (Kind::Cell(style), _) if node.has_decimal_point() && !has_exponent(node.text) => {
            (node.text, style.unit.time()?)
        }
        _ => return None,
    };
    // A capital `M` takes the long way, which refuses it.
    span_in_unit(number, unit).ok().filter(|_| unit != "M")
}

/// The text of a value with lengths of time in it, as the runtime reads them.
pub(super) fn length_text<'a>(node: &Node<'a>) -> Read<Cow<'a, str>> {
    check_no_months(node)?;
    let Kind::Cell(style) = node.kind else { return Ok(node.text.into()) };
    plain_time(node.text, style).map_err(|why| node.error(why))
}

fn check_no_months(node: &Node<'_>) -> Read<()> {
    let mut words = node.text.split(|letter: char| !letter.is_alphabetic());
    let is_m = |unit: Node<'_>| unit.key == "M" || unit.text == "M";
    if (node.text.contains('M') && words.any(|word| word == "M")) || node.children().any(is_m) {
        return Err(node.error("`M` may be minutes or months: write `min`, or days as in `30d`"));
    }
    Ok(())
}

fn both(first: &Node<'_>, second: &Node<'_>) -> TextError {
    let (one, other) = (quoted(first.key), quoted(second.key));
    TextError::new(
        first.key_at.max(second.key_at),
        format!("both {one} and {other} are given: keep one"),
    )
}

fn unit_named(name: &str) -> Option<Cow<'_, str>> {
    if is_time_unit(name) {
        return Some(name.into());
    }
    Some(folded(name)).filter(|name| is_time_unit(name)).map(Cow::Owned)
}

fn unknown_unit(node: &Node<'_>) -> TextError {
    node.error(unknown("mode", node.text, &["Seconds", "Ticks"]))
}

fn start_named(node: &Node<'_>) -> Read<TimerStart> {
    match node.text {
        _ if !node.is_scalar() => Err(expected("`running` or `ready`", node)),
        name if is_same_name(name, "ready") => Ok(TimerStart::Ready),
        name if is_same_name(name, "running") => Ok(TimerStart::Running),
        name => Err(node.error(unknown("start", name, &["running", "ready"]))),
    }
}

fn in_unit(amount: &Node<'_>, unit: &str) -> Read<Span> {
    if let Some(other) = amount.unit().time().filter(|_| amount.unit() != Unit::of(unit)) {
        let message = format!(
            "this column is in `{unit}`, but its header or format also says `{other}`: keep one"
        );
        return Err(amount.error(message));
    }
    let number = digits(amount, Wanted::for_unit(unit))?;
    span_in_unit(&number, unit).map_err(|error| match Decimal::parse(&number) {
        Some(_) => refused(amount, error),
        None => not_a_number("a finite number", amount),
    })
}

fn from_text(node: &Node<'_>) -> Read<Parts> {
    let text = length_text(node)?;
    timer_parts(&text).map_err(|error| match Decimal::parse(text.trim()) {
        Some(_) => no_unit(node, text.trim()),
        None => refused(node, error),
    })
}

pub(super) fn no_unit(node: &Node<'_>, number: &str) -> TextError {
    // One error at the header stands for all its cells.
    if node.unit() != Unit::None && !node.unit().is_time() {
        let message = "unknown unit in this header: expected `(s)`, `(ms)`, `(min)`, `(h)`, `(ticks)` or `(frames)`";
        return TextError::new(node.key_at, message);
    }
    let number = shortened(number);
    let header =
        if node.kind == Kind::Scalar { "" } else { ", or end the header in `(s)` or `(ticks)`" };
    let advice = format!("Write \"{number}s\" or \"{number} ticks\"{header}");
    node.error(format!("`{number}` has no unit: seconds or ticks? {advice}"))
}

fn refused(node: &Node<'_>, error: ParseError) -> TextError {
    node.error(format!("{error}; found {}", node.describe()))
}
