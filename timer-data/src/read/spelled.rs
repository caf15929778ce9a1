//! Values whose type has a [`Spelling`]: the built-in ones, and those with `#[qtn(text)]`.

use alloc::format;
use alloc::string::{String, ToString};

use timer_runtime::codec::Decoder;
use timer_runtime::{Decimal, EntityRef};
use timer_schema::{Notation, Spelling, Value};
use timer_source::spelling::is_same_name;

use super::cell::{Wanted, has_exponent};
use super::doubt::signed;
use super::number::{check_is_zero, digits, integer, not_a_number};
use super::timer::length_text;
use super::{Read, Reader, expected};
use crate::components::is_pool;
use crate::patch::target::Target;
use crate::patch::{Patch, Setting};
use crate::tree::{Kind, Node};
use crate::unit::Unit;

impl Reader<'_> {
    #[inline]
    pub(super) fn spelled(
        &mut self,
        node: &Node<'_>,
        spelling: &Spelling,
        target: &Target<'_>,
    ) -> Read {
        let refused = |why| node.error(why);
        match spelling.notation {
            Notation::Number => self.number(node, spelling, target),
            Notation::Length => self.span(node, target),
            Notation::Timer => self.timer(node, target),
            Notation::Asset => self.asset(node),
            Notation::PrototypeId => self.reference(node, target),
            Notation::Entity if node.is_nothing() || is_same_name(node.text, "none") => {
                Ok(self.whole(&EntityRef::NONE))
            }
            Notation::Entity
                if node.text.starts_with(|it: char| it.is_alphabetic() || it == '_') =>
            {
                self.relative_entity(node)
            }
            Notation::Entity => {
                let bits = integer(node, 0, u64::MAX.into(), "`none` or an entity's bits")?;
                Ok(self.whole(&EntityRef::from_bits(bits as u64)))
            }
            Notation::Started => self.parse(node.text, spelling).map_err(refused),
            Notation::Text if node.is_scalar() => {
                self.parse(self.text(node)?, spelling).map_err(refused)
            }
            // A table cannot say what the type's own text would refuse.
            Notation::Text => {
                let table = self.by_shape(node, target)?;
                let table = self.stored(table, node, target)?;
                match self.writer.patches.bytes(table) {
                    [] => Ok(table),
                    bytes => (spelling.check)(bytes).map(|()| table).map_err(|it| refused(it.1)),
                }
            }
            Notation::Lengths if node.is_scalar() => self.first_fields(node, spelling, 2, target),
            Notation::Fields(_) if node.is_scalar() && signed(node).is_some() => {
                self.parse_lengths(node, spelling)?;
                Err(node.error("a `+` here may change an earlier value or replace it: remove it, or set one field, as in `{ max = \"plus 1\" }`"))
            }
            Notation::Fields(count) if node.is_scalar() => {
                self.first_fields(node, spelling, count, target)
            }
            Notation::Lengths | Notation::Fields(_) => self.by_shape(node, target),
            Notation::LengthOr(word) if is_same_name(node.text, word) => Ok(self.absent()),
            Notation::LengthOr(word) => match self.span(node, &Target { field: None, ..*target }) {
                Ok(span) => Ok(self.present(span)),
                Err(error) if node.text.contains(|letter: char| letter.is_ascii_digit()) => {
                    Err(error)
                }
                Err(error) if node.children().next().is_some() => Err(error),
                Err(_) => Err(expected(&format!("{}, or \"{word}\"", spelling.expected), node)),
            },
        }
    }

    #[inline]
    fn parse(&mut self, text: &str, spelling: &Spelling) -> Result<Patch, String> {
        let mut parsed = Ok(());
        let patch = self.writer.patches.whole(|out| parsed = (spelling.parse)(text, out));
        parsed.map(|()| patch)
    }

    #[inline]
    fn number(&mut self, node: &Node<'_>, spelling: &Spelling, target: &Target<'_>) -> Read {
        let is_plain = node.kind == Kind::Scalar
            || (node.has_decimal_point() && node.unit() == Unit::None && !has_exponent(node.text));
        let patch = match is_plain.then(|| self.parse(node.text, spelling)) {
            Some(Ok(patch)) => patch,
            _ => {
                let text = digits(node, Wanted::Fraction)?;
                self.parse(&text, spelling).map_err(|why| match Decimal::parse(&text) {
                    Some(_) => node.error(format!("{why}, found {}", node.describe())),
                    None => not_a_number(spelling.expected, node),
                })?
            }
        };
        if node.text.ends_with('%') || node.unit() != Unit::None {
            check_pool_amount(node, target)?;
        }
        if self.writer.patches.bytes(patch).iter().all(|byte| *byte == 0) {
            check_is_zero(node)?;
        }
        self.checked_range(patch, node, target)
    }

    /// Checks an encoded number, or the ends of a `SpanRange`, against the field's `[Range]`.
    #[inline]
    fn checked_range(&self, patch: Patch, node: &Node<'_>, target: &Target<'_>) -> Read {
        let input = &mut Decoder::new(self.writer.patches.bytes(patch));
        if let Some(Ok(value)) =
            target.has_range().then(|| Value::read(self.schema, target.ty, input))
        {
            target.check_range(&value).map_err(|why| node.error(why))?;
        }
        Ok(patch)
    }

    fn parse_lengths(&mut self, node: &Node<'_>, spelling: &Spelling) -> Read {
        let parsed = self.parse(&length_text(node)?, spelling);
        parsed.map_err(|why| node.error(format!("{why}; found {}", node.describe())))
    }

    /// `3 x 8s` is short for a table of the first two fields, so the others are still inherited.
    fn first_fields(
        &mut self,
        node: &Node<'_>,
        spelling: &Spelling,
        count: usize,
        target: &Target<'_>,
    ) -> Read {
        let whole = self.parse_lengths(node, spelling)?;
        self.checked_range(whole, node, target)?;
        let all = self.writer.patches.split(self.writer.schema, whole, Patch::NO_PARTS, target);
        let (all, start) = (all.map_err(|why| node.error(why.to_string()))?, self.start());
        for at in all.settings().take(count) {
            let Setting { part, patch, .. } = self.writer.patches.settings[at];
            self.set(part, patch, node.at);
        }
        Ok(self.writer.patches.close(start))
    }
}

/// Refuses a share or a rate in a pool's field, where either would be taken for a plain amount.
fn check_pool_amount(node: &Node<'_>, target: &Target<'_>) -> Read<()> {
    if !target.outer.is_some_and(|outer| is_pool(outer.shape())) {
        return Ok(());
    }
    Err(node.error(match (node.unit(), node.text.ends_with('%')) {
        (Unit::Share(_), _) | (_, true) => {
            "a pool counts in amounts, so this is no share of its `max`: write the amount"
        }
        (unit @ (Unit::Rate | Unit::Time(_)), _) if unit.time() != Some("s") => {
            "a pool gains its `regen` in each `per`, which is 1s unless it is set: set `per` to the length of time in this header or format, and remove it there"
        }
        _ => return Ok(()),
    }))
}
