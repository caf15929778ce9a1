//! Relative values: `times 1.5`, `plus 10`, `minus 0.5s`.

use alloc::format;

use super::cell::Wanted;
use super::doubt::advice;
use super::measure::Measure;
use super::number::{digits, not_a_number};
use super::timer::no_unit;
use super::{Read, Reader};
use crate::arithmetic::{Fraction, Operand, Operator, split_operator};
use crate::patch::Edit;
use crate::patch::target::Target;
use crate::report::quoted;
use crate::tree::Node;
use crate::unit::Unit;

const FACTOR: &str = "a factor, such as 1.5, 150% or 1/3";

impl Reader<'_> {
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
        let doubt = self.doubt(node, target);
        Ok(doubt.map_or(value, |(text, doubt)| self.edit(Edit::Doubtful(value, doubt), &text)))
    }

    fn operand(
        &mut self,
        operator: Operator,
        node: &Node<'_>,
        measure: Measure,
        target: &Target<'_>,
    ) -> Read<Operand> {
        let is_share = node.text.ends_with('%');
        let (number, what) = match (operator, measure) {
            (Operator::Times, _) if node.text.contains('/') => (node.text.into(), FACTOR),
            (Operator::Times, _) if !is_share && matches!(node.unit(), Unit::Share(_)) => {
                let message = format!(
                    "under this header, {} may be a percentage or a plain factor: write its `%`, as in `times 110%` for a tenth more or `times 200%` for double",
                    quoted(node.text)
                );
                return Err(node.error(message));
            }
            (Operator::Times, _) => (digits(node, Wanted::Fraction)?, FACTOR),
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
            (_, Measure::Time)
                if node.unit() == Unit::None && Fraction::parse(node.text).is_some() =>
            {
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
