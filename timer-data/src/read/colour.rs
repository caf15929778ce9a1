//! Colours, as `#ff8800` or as their parts.

use alloc::vec::Vec;

use timer_schema::Field;

use super::number::integer;
use super::separators::items;
use super::{Read, Reader, expected};
use crate::hex_colour::hex_digits;
use crate::patch::target::Target;
use crate::tree::{Kind, Node};

const FORMS: &str = "a colour, such as \"#ff8800\", \"#ff880080\" or [255, 136, 0]";
const FROM_0_TO_1: &str = "the parts of a colour go from 0 to 255, so 1 is nearly nothing: write 255 for \
    all, or the colour as in \"#010000\"";

/// Refuses the `1.0` in a table of parts. A plain `1` is how the tools write that value.
pub(super) fn check_parts(node: &Node<'_>) -> Read<()> {
    let is_one = |part: &Node| matches!(integer(part, 0, 1, ""), Ok(1));
    let mut decimals = node.children().filter(|part| part.text.contains(['.', ',']));
    decimals.find(is_one).map_or(Ok(()), |part| Err(part.error(FROM_0_TO_1)))
}

impl Reader<'_> {
    /// A colour that is not a table of named parts. With no alpha it is opaque.
    pub(super) fn colour(
        &mut self,
        node: &Node<'_>,
        fields: &[Field],
        target: &Target<'_>,
    ) -> Read {
        let start = self.start();
        if node.is_scalar() && node.text.trim().starts_with('#') {
            let digits = hex_digits(node.text.trim()).unwrap_or_default();
            let bits = u32::from_str_radix(digits, 16).map_err(|_| expected(FORMS, node))?;
            let bytes = bits.to_be_bytes();
            bytes[4 - digits.len() / 2..].iter().for_each(|part| self.add_part(start, *part, node));
        } else {
            let node = if node.kind == Kind::List { &node.with_text("") } else { node };
            let parts = || items(node, &['|', ',', ';', '/']).into_iter().flatten();
            if !matches!(parts().count(), 3 | 4) || node.text.starts_with(char::is_alphabetic) {
                return Err(expected(FORMS, node));
            }
            // Many programs count the parts, or just the alpha, from 0 to 1.
            let wholes = Vec::from_iter(parts().map(|part| integer(&part, 0, 255, "").ok()));
            if wholes[..3].iter().max() == Some(&Some(1)) || wholes.get(3) == Some(&Some(1)) {
                return Err(node.error(FROM_0_TO_1));
            }
            for (place, part) in (0..).zip(parts()) {
                self.field(&part.without_key(), fields, place, target);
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
