//! Reading one value by its type.

use timer_runtime::codec::Sink;
use timer_schema::Type;

use super::doubt::is_plain;
use super::leaf::{boolean, within_range};
use super::number::float;
use super::{Read, Reader};
use crate::components::is_colour;
use crate::limits::MAX_PROBLEMS;
use crate::patch::Patch;
use crate::patch::target::Target;
use crate::report::TextError;
use crate::tree::{Kind, Node};

impl Reader<'_> {
    /// Reads a value and reports its errors, so that the caller can go on to the next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read(&mut self, node: &Node<'_>, target: &Target<'_>) -> Patch {
        self.note_value(node, target);
        let read = match is_plain(node) {
            true => self.try_read(node, target),
            false => self.change(node, target),
        };
        read.unwrap_or_else(|error| self.retry(node, target, error))
    }

    #[cold]
    fn retry(&mut self, node: &Node<'_>, target: &Target<'_>, error: TextError) -> Patch {
        match node.inside_some() {
            Some(inner) => self.read(&inner, target),
            None => self.complain(target, error),
        }
    }

    #[inline]
    pub(super) fn try_read(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read {
        match node.kind {
            Kind::Broken => return Ok(Patch::INVALID),
            Kind::Empty if self.file.is_yaml => self.check_nothing(node, target)?,
            _ => {}
        }
        match self.schema.spelling(target.ty) {
            Some(spelling) => self.spelled(node, spelling, target),
            None => self.by_shape(node, target),
        }
    }

    /// YAML's `delay:` with nothing after it is an unfinished line, or a value that became a comment.
    /// Only for a struct does it have a meaning: no field is set.
    #[cold]
    fn check_nothing(&self, node: &Node<'_>, target: &Target<'_>) -> Read<()> {
        match &self.schema[target.ty] {
            Type::Struct(record) if !is_colour(record) && self.measure(target.ty).is_none() => {
                Ok(())
            }
            Type::Opaque(_) => Ok(()),
            _ => Err(node.error(
                "nothing follows this key: write a value, or `null`, `\"\"` or `[]` for none, and put \
                 quotes around text that starts with `#`",
            )),
        }
    }

    /// Reads a value by its structure, whether or not its type also has a text form.
    #[inline]
    pub(super) fn by_shape(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read {
        let schema = self.schema;
        match &schema[target.ty] {
            Type::Struct(record) => self.record(node, record, target),
            Type::Option(item) => self.optional(node, &target.of_type(*item)),
            Type::Array(item, length) => self.array(node, *item, *length, target),
            Type::List(item) => self.list(self.items_of(node, *item, None)?, target),
            Type::Set(item) => self.hash_set(node, *item, target),
            Type::Map(_, item) => self.dictionary(node, *item, target),
            Type::Enum(choice) => self.choice(node, choice, target),
            Type::Flags(flags) => self.flags(node, flags, target),
            Type::BitSet(count) => self.bit_set(node, *count, target),
            Type::Bool => Ok(self.whole(&boolean(node)?)),
            Type::Int(int) => self.int(node, *int, target),
            Type::F32 => Ok(self.whole(&within_range(float::<f32>(node)?, node, target)?)),
            Type::F64 => Ok(self.whole(&within_range(float::<f64>(node)?, node, target)?)),
            Type::Text(kind) => self.bounded_text(node, *kind),
            Type::Scalar(_) => unreachable!("each scalar has a text form"),
            Type::Opaque(_) => {
                if self.unchecked.len() < MAX_PROBLEMS {
                    self.unchecked.push((self.place(node.at), self.path(target), target.ty));
                }
                Ok(self.writer.patches.whole(|out| out.text(&node.describe())))
            }
        }
    }
}
