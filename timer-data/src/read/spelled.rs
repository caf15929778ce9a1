//! Values whose type has a [`Spelling`]: the built-in ones, and those with `#[qtn(text)]`.

use alloc::format;
use alloc::string::{String, ToString};

use timer_runtime::codec::Decoder;
use timer_runtime::{Decimal, EntityRef, is_time_unit};
use timer_schema::{Field, Notation, Spelling, Type, Value};
use timer_source::spelling::is_same_name;

use super::cell::{Wanted, has_exponent, places_of, plain_time, with_unit};
use super::number::{check_is_zero, digits, integer, not_a_number};
use super::relative::signed;
use super::timer::check_no_months;
use super::{Read, Reader, expected};
use crate::patch::edit::Edit;
use crate::patch::target::Target;
use crate::patch::{Patch, Setting};
use crate::tree::{Kind, Node};

impl Reader<'_> {
    #[inline]
    pub(super) fn spelled(
        &mut self,
        node: &Node<'_>,
        spelling: &Spelling,
        target: Target<'_>,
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
            Notation::Text => {
                let table = self.as_whole(|reader| reader.by_shape(node, target))?;
                self.checked_table(table, node, spelling, target)
            }
            Notation::Lengths => self.lengths(node, spelling, target),
            Notation::Fields(count) if node.is_scalar() => {
                self.first_fields(node, spelling, count, target)
            }
            Notation::Fields(_) => self.by_shape(node, target),
            Notation::LengthOr(word) if is_same_name(node.text, word) => Ok(self.absent()),
            Notation::LengthOr(word) => match self.span(node, Target { field: None, ..target }) {
                Ok(span) => Ok(self.present(span)),
                Err(error) if node.text.contains(|letter: char| letter.is_ascii_digit()) => {
                    Err(error)
                }
                Err(error) if node.children().next().is_some() && !node.is_scalar() => Err(error),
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
    fn number(&mut self, node: &Node<'_>, spelling: &Spelling, target: Target<'_>) -> Read {
        let is_plain = node.kind == Kind::Scalar
            || (node.has_decimal_point() && node.unit().is_none() && !has_exponent(node.text));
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
        if target.field.is_some_and(|field| self.is_share_of_a_pool(node, field)) {
            let message =
                "a pool counts in amounts, so this is no share of its `max`: write the amount";
            return Err(node.error(message));
        }
        if self.writer.patches.bytes(patch).iter().all(|byte| *byte == 0) {
            check_is_zero(node)?;
        }
        self.checked_range(patch, node, target)
    }

    /// Whether this is a percentage in a pool's field. The name comes first, as it costs least.
    #[inline]
    fn is_share_of_a_pool(&self, node: &Node<'_>, field: &Field) -> bool {
        matches!(&*field.label.name, "max" | "regen" | "start")
            && (node.text.ends_with('%')
                || node.unit().is_some_and(|it| places_of(it.text).is_some()))
            && self.schema.types().any(|(_, ty)| {
                matches!(ty, Type::Struct(pool) if *pool.label.name == *"gameplay::PoolPrototype"
                    && pool.fields.iter().any(|it| core::ptr::eq(it, field)))
            })
    }

    /// Checks an encoded number, or the lengths in a struct, against the field's `[Range]`.
    #[inline]
    fn checked_range(&self, patch: Patch, node: &Node<'_>, target: Target<'_>) -> Read {
        let (schema, bytes) = (self.schema, self.writer.patches.bytes(patch));
        let has_range = target.field.is_some_and(|field| field.range.is_some());
        match has_range.then(|| Value::read(schema, target.ty, &mut Decoder::new(bytes))) {
            Some(Ok(Value::Struct(ends))) => {
                ends.fields().try_for_each(|(_, end)| target.check_range(schema, end))
            }
            Some(Ok(number)) => target.check_range(schema, &number),
            _ => Ok(()),
        }
        .map_or_else(|why| Err(node.error(why)), |()| Ok(patch))
    }

    /// Text with lengths of time in it, which a spreadsheet may have written with a decimal comma.
    fn parse_lengths(&mut self, node: &Node<'_>, spelling: &Spelling) -> Read {
        check_no_months(node)?;
        let text = match node.kind {
            Kind::Cell(mark) => {
                let unit = node.unit().map(|unit| unit.text).filter(|unit| is_time_unit(unit));
                let text = plain_time(node.text, mark, unit.unwrap_or_default());
                text.map(|text| unit.map_or(text.clone(), |unit| with_unit(&text, unit).into()))
            }
            _ => Ok(node.text.into()),
        };
        let parsed = text.and_then(|text| {
            self.parse(&text, spelling).map_err(|why| format!("{why}; found {}", node.describe()))
        });
        parsed.map_err(|why| node.error(why))
    }

    fn lengths(&mut self, node: &Node<'_>, spelling: &Spelling, target: Target<'_>) -> Read {
        let patch = match node.is_scalar() {
            true => self.parse_lengths(node, spelling)?,
            false => match self.by_shape(node, target)? {
                ends if self.writer.patches.has_edit(ends)
                    || (ends.settings().len() == 1 && !self.is_whole) =>
                {
                    return Ok(self.edit(Edit::Ends(ends)));
                }
                ends => self.checked_table(ends, node, spelling, target)?,
            },
        };
        self.checked_range(patch, node, target)
    }

    /// `3 x 8s` is short for a table of the first two fields, so the others are still inherited.
    fn first_fields(
        &mut self,
        node: &Node<'_>,
        spelling: &Spelling,
        count: usize,
        target: Target<'_>,
    ) -> Read {
        let whole = self.parse_lengths(node, spelling)?;
        if signed(node).is_some() {
            let message = "a `+` here may change an earlier value or replace it: remove it, or set one field, as in `{ max = \"plus 1\" }`";
            return Err(node.error(message));
        }
        let bytes = self.writer.patches.bytes(whole).to_vec();
        let all = self.writer.split(target.ty, &mut Decoder::new(&bytes));
        let all = all.map_err(|why| node.error(why.to_string()))?;
        let start = self.start();
        for at in all.settings().take(count) {
            let Setting { field, patch, .. } = self.writer.patches.settings[at];
            self.set(field, patch, node.at);
        }
        Ok(self.writer.patches.close(start))
    }

    /// A table cannot say what the type's own text would refuse.
    fn checked_table(
        &mut self,
        patch: Patch,
        node: &Node<'_>,
        spelling: &Spelling,
        target: Target<'_>,
    ) -> Read {
        if self.writer.patches.has_error(patch) {
            return Ok(Patch::INVALID);
        }
        let stored = self.writer.encoded(target.ty, patch, target.path).and_then(|bytes| {
            (spelling.check)(&bytes).map_err(|(_, why)| why)?;
            self.writer.store(&bytes)
        });
        stored.map_err(|why| node.error(why))
    }
}
