//! Paths that add and remove items: `drops[+]`, `drops[-]` and `marks[Burning]`.

use alloc::format;
use alloc::vec::Vec;

use timer_runtime::codec::Decoder;
use timer_schema::{Type, TypeId};

use super::{Read, Reader};
use crate::patch::split::places_of_bits;
use crate::patch::target::Target;
use crate::patch::{APPENDED, Patch, REMOVED, WHOLE};
use crate::report::TextError;
use crate::tree::{Kind, Node};

/// Each table to remove that is looked into costs a pass over the list.
const MAX_CHECKED_REMOVALS: u32 = 32;

impl Reader<'_> {
    /// The parts of a collection that `[+]` or `[-]` sets to `node`, and their patch.
    pub(super) fn added_or_removed(
        &mut self,
        is_added: bool,
        node: &Node<'_>,
        target: &Target<'_>,
    ) -> Read<(Vec<u32>, Patch)> {
        let refused = |message| Err(TextError::new(node.origin(), message));
        let parts = match *target.shape() {
            Type::List(ty) => {
                let part = if is_added { APPENDED } else { REMOVED };
                let (items, inside) = (self.one_or_more(node, ty)?, target.part(part));
                let (list, start) = (self.list(items.iter().copied(), &inside)?, self.start());
                // A table is kept as written too, in case it leaves out what would find its item.
                let has_tables = !is_added && !inside.part(0).is_collection();
                for (place, item) in (0..MAX_CHECKED_REMOVALS).zip(&items).filter(|_| has_tables) {
                    if let patch @ Patch::Parts(_) = self.read(item, &inside.part(place)) {
                        self.set(place, patch, item.at);
                    }
                }
                self.set(WHOLE, list, node.at);
                return Ok(([part].into(), self.writer.patches.close(start)));
            }
            Type::Flags(_) => self.bits(node, target)?,
            Type::Map(..) if is_added => {
                return refused(
                    "a dictionary gains an entry by its key: write that in place of `+`".into(),
                );
            }
            Type::Set(ty) | Type::Map(ty, _) => {
                let keys = self.one_or_more(node, ty)?.into_iter();
                keys.map(|key| self.key(&key, target)).collect::<Read<_>>()?
            }
            _ => return refused(format!("a `{}` cannot gain or lose items", target.type_name())),
        };
        Ok((parts, Patch::presence(is_added)))
    }

    /// The place of each bit of some flags.
    pub(super) fn bits(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read<Vec<u32>> {
        let flags = self.by_shape(node, &target.of_type(target.inner()))?;
        let bits = Decoder::new(self.writer.patches.bytes(flags)).unsigned().unwrap_or(0);
        Ok(places_of_bits(bits))
    }

    /// The items of a list of `ty`, or else the value as the only one. `[1, 2]` is one vector.
    fn one_or_more<'a>(&self, node: &Node<'a>, ty: TypeId) -> Read<Vec<Node<'a>>> {
        let has_parts = match &self.schema[ty] {
            Type::Struct(record) => record.fields.len() > 1 && self.schema.spelling(ty).is_none(),
            other => matches!(other, Type::Array(..) | Type::List(_) | Type::Set(_)),
        };
        let is_hex = |part: Node<'_>| part.text.starts_with('#');
        let is_one = match node.kind {
            Kind::List if node.text.is_empty() => {
                has_parts && node.children().next().is_some_and(|it| it.is_scalar() && !is_hex(it))
            }
            Kind::Cell(_) => has_parts && !is_hex(*node),
            _ => true,
        };
        Ok(if is_one { [*node].into() } else { self.items_of(node, ty, None)?.collect() })
    }
}
