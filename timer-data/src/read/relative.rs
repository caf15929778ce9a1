//! Relative values: `times 1.5`, `plus 10`, `minus 0.5s`.

use timer_schema::{Notation, Type, TypeId};

use super::cell::Wanted;
use super::number::{digits, not_a_number};
use super::{Read, Reader};
use crate::arithmetic::{Fraction, Operand, Operator, split_operator};
use crate::components::without_options;
use crate::patch::edit::Edit;
use crate::patch::target::Target;
use crate::report::{TextError, shortened};
use crate::tree::Node;

/// What a numeric type measures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Whole,
    Fraction,
    Time,
}

impl Reader<'_> {
    /// `None` unless the type, inside any options, is a number or a length of time.
    pub(super) fn measure(&self, ty: TypeId) -> Option<Measure> {
        let ty = without_options(self.schema, ty);
        match (self.schema.spelling(ty).map(|spelling| spelling.notation), &self.schema[ty]) {
            (None, Type::Int(_)) => Some(Measure::Whole),
            (None, Type::F32 | Type::F64) | (Some(Notation::Number), _) => Some(Measure::Fraction),
            (Some(Notation::Length | Notation::Timer), _) => Some(Measure::Time),
            _ => None,
        }
    }

    /// `None` unless the value is a relative one, for a type that takes those.
    pub(super) fn relative(&mut self, node: &Node<'_>, target: Target<'_>) -> Option<Read> {
        let (operator, rest) = split_operator(node.text).filter(|_| node.is_scalar())?;
        let operand =
            self.operand(operator, &node.with_text(rest), self.measure(target.ty)?, target);
        let text = shortened(node.text.trim());
        Some(operand.map(|operand| self.edit(Edit::Relative { operator, operand, text })))
    }

    fn operand(
        &mut self,
        operator: Operator,
        node: &Node<'_>,
        measure: Measure,
        target: Target<'_>,
    ) -> Read<Operand> {
        let (number, what) = match (operator, measure) {
            (Operator::Times, _) => (
                digits(&node.without_unit(), Wanted::Fraction)?,
                "a factor, such as 1.5, 150% or 1/3",
            ),
            _ if measure != Measure::Fraction && node.text.ends_with('%') => {
                let message =
                    "a percentage of the value is written with `times`: 10% more is `times 110%`";
                return Err(TextError::new(node.at, message));
            }
            // The range applies to the result, not to the amount.
            (_, Measure::Time) => match self.parts(node, Target { field: None, ..target })? {
                Some((Some(span), None)) => return Ok(Operand::Length(span)),
                _ => return Err(not_a_number("a length of time and nothing else", node)),
            },
            (_, Measure::Whole) => (digits(node, Wanted::Whole)?, "a number"),
            (_, Measure::Fraction) => (digits(node, Wanted::Fraction)?, "a number"),
        };
        Fraction::parse(&number).map(Operand::Number).ok_or_else(|| not_a_number(what, node))
    }
}
