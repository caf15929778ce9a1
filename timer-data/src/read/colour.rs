//! Colours, as `#ff8800` or as their parts.

use timer_schema::Field;

use super::separators::items;
use super::{Read, Reader, expected};
use crate::patch::target::Target;
use crate::tree::{Kind, Node};

const FORMS: &str = "a colour, such as \"#ff8800\", \"#ff880080\" or [255, 136, 0]";

impl Reader<'_> {
    /// A colour that is not a table of named parts. With no alpha it is opaque.
    pub(super) fn colour(&mut self, node: &Node<'_>, fields: &[Field], target: Target<'_>) -> Read {
        let start = self.start();
        if let Some(digits) = node.text.trim().strip_prefix('#').filter(|_| node.is_scalar()) {
            let is_hex =
                matches!(digits.len(), 6 | 8) && digits.bytes().all(|it| it.is_ascii_hexdigit());
            let bits = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex);
            let bytes = bits.ok_or_else(|| expected(FORMS, node))?.to_be_bytes();
            bytes[4 - digits.len() / 2..].iter().for_each(|part| self.add_part(start, *part, node));
        } else {
            let node = if node.kind == Kind::List { &node.with_text("") } else { node };
            let parts = || items(node, &['|', ',', ';', '/']).into_iter().flatten();
            if !matches!(parts().count(), 3 | 4) {
                return Err(expected(FORMS, node));
            }
            for (place, part) in (0..).zip(parts()) {
                self.field(&part.without_key(), fields, place, target.path);
            }
        }
        if self.start() - start == 3 {
            self.add_part(start, u8::MAX, node);
        }
        Ok(self.writer.patches.close(start))
    }

    /// Sets the next of the parts that are open from `start` on.
    fn add_part(&mut self, start: usize, part: u8, node: &Node<'_>) {
        let patch = self.whole(&part);
        self.set((self.start() - start) as u32, patch, node.at);
    }
}
