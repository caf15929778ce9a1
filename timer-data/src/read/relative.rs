//! Relative values: `times 1.5`, `plus 10`, `minus 0.5s`.

use alloc::format;
use alloc::string::String;

use timer_runtime::is_time_unit;
use timer_schema::{Notation, Type, TypeId};

use super::cell::Wanted;
use super::number::{digits, not_a_number};
use super::timer::no_unit;
use super::{Read, Reader};
use crate::arithmetic::{Fraction, Operand, Operator, split_operator};
use crate::components::without_options;
use crate::patch::Edit;
use crate::patch::doubt::Doubt;
use crate::patch::target::Target;
use crate::remark::{places_of, suggests_change};
use crate::report::{quoted, shortened};
use crate::tree::{Kind, Node};

/// What a numeric type measures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Whole,
    Fraction,
    Time,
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
fn advice(text: &str, measure: Measure) -> Option<String> {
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

impl Reader<'_> {
    /// `None` unless the type, inside any options, is a number or a length of time.
    pub(super) fn measure(&self, ty: TypeId) -> Option<Measure> {
        let ty = without_options(self.schema, ty);
        match (self.schema.spelling(ty).map(|spelling| spelling.notation), &self.schema[ty]) {
            (None, Type::Int(_)) => Some(Measure::Whole),
            (None, Type::F32 | Type::F64) | (Some(Notation::Number), _) => Some(Measure::Fraction),
            (Some(Notation::Length | Notation::Lengths | Notation::Timer), _) => {
                Some(Measure::Time)
            }
            _ => None,
        }
    }

    /// Reads a value that may be relative, or be written like a change, as `+10` and `-10%` are.
    pub(super) fn change(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read {
        let measure = self.measure(target.ty);
        if let Some(measure) = measure.filter(|_| node.is_scalar())
            && let Some((operator, rest)) = split_operator(node.text)
        {
            let operand = self.operand(operator, &node.with_text(rest), measure, target)?;
            return Ok(self.edit(Edit::Relative(operator, operand), node.text.trim()));
        }
        let value = self.try_read(node, target).map_err(|mut error| {
            if let Some(advice) = measure.and_then(|it| advice(node.text.trim(), it)) {
                error.message += &format!(". To change an earlier value, write {advice}");
            }
            error
        })?;
        // Over `CritMultiplier`, the remark `(x)` is only its unit.
        let is_factor = || target.field.is_some_and(|field| suggests_change(&field.label.name));
        let doubt = match measure {
            None => self.has_signed_item(node, target.ty).then(|| (node.text.into(), Doubt::Item)),
            _ if node.has_remark_of_change() && !is_factor() => {
                Some((node.text.into(), Doubt::Remark))
            }
            // The ends of a range have been read as values of their own.
            _ if !node.is_scalar() && target.fields().is_some() => None,
            _ => signed(node).map(|text| (text, Doubt::Sign)),
        };
        Ok(doubt.map_or(value, |(text, doubt)| self.edit(Edit::Doubtful(value, doubt), &text)))
    }

    /// Whether a list's cell starts like `+sword`, `minus sword` or, for numbers, `+5`.
    fn has_signed_item(&self, node: &Node<'_>, ty: TypeId) -> bool {
        let (Kind::Cell(_), Type::List(item) | Type::Set(item)) =
            (node.kind, &self.schema[without_options(self.schema, ty)])
        else {
            return false;
        };
        let text = node.text.trim_start_matches('\'');
        match self.measure(*item) {
            Some(_) => text.starts_with('+') && !text.contains(['|', ',', ';', '/']),
            None => ["+", "+ ", "-", "plus ", "minus "]
                .iter()
                .filter_map(|sign| text.strip_prefix(sign))
                .any(|item| item.starts_with(char::is_alphabetic)),
        }
    }

    fn operand(
        &mut self,
        operator: Operator,
        node: &Node<'_>,
        measure: Measure,
        target: &Target<'_>,
    ) -> Read<Operand> {
        let is_share = node.text.ends_with('%');
        let has_percent_header = node.unit().is_some_and(|unit| places_of(unit.text).is_some());
        let (number, what) = match (operator, measure) {
            (Operator::Times, _) if has_percent_header && !is_share && !node.text.contains('/') => {
                let message = format!(
                    "under this header, {} may be a percentage or a plain factor: write its `%`, as in `times 110%` for a tenth more or `times 200%` for double",
                    quoted(node.text)
                );
                return Err(node.error(message));
            }
            (Operator::Times, _) => (
                digits(&node.without_unit(), Wanted::Fraction)?,
                "a factor, such as 1.5, 150% or 1/3",
            ),
            _ if is_share => {
                let (word, share) =
                    if operator == Operator::Plus { ("plus", 110) } else { ("minus", 90) };
                let amount = match measure {
                    Measure::Whole => "10",
                    Measure::Fraction => "0.1",
                    Measure::Time => "0.5s",
                };
                let message = format!(
                    "a percentage here may be a share of the value or an amount: write a share as in `times {share}%`, and an amount as in `{word} {amount}`"
                );
                return Err(node.error(message));
            }
            (_, Measure::Time) if node.unit().is_none() && Fraction::parse(node.text).is_some() => {
                let word = if operator == Operator::Plus { "plus" } else { "minus" };
                return Err(no_unit(node, &format!("{word} {}", node.text)));
            }
            // The range applies to the result, not to the amount.
            (_, Measure::Time) => match self.parts(node, &Target { field: None, ..*target })? {
                Some((Some(span), None)) => return Ok(Operand::Length(span)),
                _ => return Err(not_a_number("a length of time and nothing else", node)),
            },
            (_, Measure::Whole) => (digits(node, Wanted::Whole)?, "a number"),
            (_, Measure::Fraction) => (digits(node, Wanted::Fraction)?, "a number"),
        };
        Fraction::parse(&number).map(Operand::Number).ok_or_else(|| not_a_number(what, node))
    }
}
