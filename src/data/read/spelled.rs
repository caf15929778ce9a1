//! Values whose type has a [`Spelling`]: the built-in ones, and those with `#[qtn(text)]`.

use alloc::format;
use alloc::string::{String, ToString};

use timer_runtime::__private::Decimal;
use timer_runtime::__private::codec::{Decoder, Encoder, Sink};
use timer_runtime::__private::schema::{Notation, Spelling};
use timer_runtime::{EntityRef, Value};

use super::cell::Wanted;
use super::leaf::within_range;
use super::number::{digits, integer, not_a_number};
use super::{Read, Reader, Target};
use crate::data::names::is_same_name;
use crate::data::patch::Patch;
use crate::data::report::Mistake;
use crate::data::tree::{DecimalMark, Kind, Node};

impl Reader<'_> {
    #[inline]
    pub(super) fn spelled(
        &mut self,
        node: &Node<'_>,
        spelling: &Spelling,
        target: Target<'_>,
    ) -> Read {
        let refused = |why| Mistake::new(node.at, why);
        match spelling.notation {
            Notation::Number(_) => self.number(node, spelling, target),
            Notation::Length => self.span(node, target),
            Notation::Timer => self.timer(node, target),
            Notation::Asset => self.asset(node),
            Notation::PrototypeId => self.reference(node, target),
            Notation::Entity if node.is_nothing() || is_same_name(node.text, "none") => {
                Ok(self.whole(&EntityRef::NONE))
            }
            Notation::Entity => {
                let bits = integer(node, 0, u64::MAX.into(), "`none` or an entity's bits")?;
                Ok(self.whole(&EntityRef::from_bits(bits as u64)))
            }
            Notation::Started(_) => self.parse(node.text, spelling).map_err(refused),
            Notation::Text if node.is_scalar() => {
                self.parse(self.text(node)?, spelling).map_err(refused)
            }
            Notation::Text => self.checked_table(node, spelling, target),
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
        let start = self.writer.patches.bytes.written().len();
        let is_plain =
            matches!(node.kind, Kind::Scalar | Kind::Cell(DecimalMark { mark: '.', .. }));
        let patch = match is_plain.then(|| self.parse(node.text, spelling)) {
            Some(Ok(patch)) => patch,
            _ => {
                let text = digits(node, Wanted::Fraction)?;
                self.parse(&text, spelling).map_err(|why| match Decimal::parse(&text) {
                    Some(_) => Mistake::new(node.at, format!("{why}, found {}", node.describe())),
                    None => not_a_number(spelling.expected, node),
                })?
            }
        };
        if target.field.is_some_and(|field| field.range.is_some()) {
            let input = &mut Decoder::new(&self.writer.patches.bytes.written()[start..]);
            let value = Value::read(self.schema, target.ty, input);
            within_range(
                value.map_err(|why| Mistake::new(node.at, why.to_string()))?,
                node,
                target,
            )?;
        }
        Ok(patch)
    }

    /// A table cannot say what the type's own text would refuse.
    fn checked_table(&mut self, node: &Node<'_>, spelling: &Spelling, target: Target<'_>) -> Read {
        let (problems, mut out) = (self.report.count(), Encoder::default());
        let patch = self.by_shape(node, target)?;
        if self.report.count() > problems {
            return Ok(Patch::MISTAKEN);
        }
        let written = self.writer.write(target.ty, patch, Patch::NO_FIELDS, &mut out);
        written
            .and_then(|()| (spelling.check)(out.written()).map_err(|(_, why)| why))
            .map_err(|why| Mistake::new(node.at, why))?;
        Ok(self.writer.patches.whole(|bytes| bytes.bytes(out.written())))
    }
}
