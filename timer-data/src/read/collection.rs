//! Options, arrays, lists, sets and dictionaries.

use alloc::vec::Vec;
use alloc::{format, vec};

use timer_runtime::codec::{Encoder, Sink};
use timer_schema::{Notation, Type, TypeId};
use timer_source::spelling::is_same_name;

use super::measure::Measure;
use super::number::integer;
use super::separators::{ambiguous, between_numbers, check_no_thousands, items};
use super::{Read, Reader, expected};
use crate::arithmetic::split_operator;
use crate::patch::Patch;
use crate::patch::target::{Step, Target};
use crate::path::ends_in_item;
use crate::tree::{Kind, Node};

/// A key for a path in a message.
fn shown<'a>(key: &Node<'a>) -> &'a str {
    if key.text.is_empty() { "…" } else { key.text }
}

impl Reader<'_> {
    /// `item` is what the option holds.
    pub(super) fn optional(&mut self, node: &Node<'_>, item: &Target<'_>) -> Read {
        let schema = self.schema;
        let says_none =
            node.is_scalar() && ["none", "null"].iter().any(|none| is_same_name(node.text, none));
        let is_none = match &schema[item.ty] {
            _ if self.is_name(item.ty) => node.is_nothing(),
            Type::Text(_) => node.is_nothing(),
            Type::Enum(_) | Type::Flags(_) if says_none => {
                self.member(item.ty, node.text).is_none()
            }
            _ => node.is_nothing() || says_none,
        };
        if is_none {
            return Ok(self.absent());
        }
        let inner = self.try_read(&node.inside_some().unwrap_or(*node), item)?;
        Ok(self.present(inner))
    }

    pub(super) fn absent(&mut self) -> Patch {
        self.writer.patches.whole(|out| out.byte(0))
    }

    pub(super) fn present(&mut self, inner: Patch) -> Patch {
        let Patch::Whole(run) = inner else { return inner };
        self.writer.patches.whole(|out| {
            let bytes = out.written()[run.range()].to_vec();
            out.byte(1);
            out.bytes(&bytes);
        })
    }

    pub(super) fn list<'a>(
        &mut self,
        items: impl Iterator<Item = Node<'a>>,
        target: &Target<'_>,
    ) -> Read {
        let (count, bytes) = self.encoded_items(items, target)?;
        Ok(self.writer.patches.whole(|out| {
            out.unsigned(count as u64);
            out.bytes(&bytes);
        }))
    }

    /// Items that are left out at the end take their defaults, but a number or a length has none.
    pub(super) fn array(
        &mut self,
        node: &Node<'_>,
        item: TypeId,
        length: u32,
        target: &Target<'_>,
    ) -> Read {
        // Skipping an empty item would move those after it to other places.
        let separators = self.separators(node, item, Some(length as usize))?;
        let mut written = node.text.trim_end_matches(['|', ' ']).split(separators);
        if matches!(node.kind, Kind::Cell(_))
            && written.any(|item| item.trim().is_empty())
            && node.text.contains(|it| it != '|')
        {
            let message =
                "an item of this array is empty: write a value for each place up to the last";
            return Err(node.error(message));
        }
        let items = self.items_of(node, item, Some(length as usize))?;
        let (count, mut bytes) = self.encoded_items(items, target)?;
        let Some(missing) = (length as usize).checked_sub(count) else {
            return Err(node.error(format!("expected at most {length} items, found {count}")));
        };
        let is_number =
            self.measure(item).is_some() && !matches!(self.schema[item], Type::Option(_));
        // The rest could take the field's default, or that of their type.
        let has_two_defaults = count > 0 && target.field.is_some_and(|it| it.default.is_some());
        if missing > 0 && (is_number || has_two_defaults) {
            let message = format!(
                "expected {length} items, found {count}: write them all, or name one in the key, as in `levels[0]`"
            );
            return Err(node.error(message));
        }
        if missing > 0 || length == 0 {
            let zeros = self.writer.default_of(target).map_err(|why| node.error(why))?;
            let zeros = self.writer.patches.bytes(zeros);
            bytes.extend_from_slice(&zeros[zeros.len() / length.max(1) as usize * count..]);
        }
        self.writer.store(&bytes).map_err(|why| node.error(why))
    }

    pub(super) fn hash_set(&mut self, node: &Node<'_>, item: TypeId, target: &Target<'_>) -> Read {
        let (items, start) = (self.items_of(node, item, None)?, self.start());
        for item in items {
            match self.key(&item, target) {
                Ok(part) => self.set(part, Patch::Present, item.at),
                Err(error) => _ = self.complain(&target.join(Step::Key(shown(&item))), error),
            }
        }
        let items = self.close(start, false, target);
        self.writer.join(items, target).map_err(|why| node.error(why))
    }

    /// A table, or a list of `[key, value]` pairs for keys that a format cannot write as keys.
    /// Its entries are laid over those that are inherited, but null and `[]` leave none.
    pub(super) fn dictionary(&mut self, node: &Node<'_>, item: TypeId, target: &Target) -> Read {
        match (node.kind, node.text) {
            (Kind::Table, "") | (Kind::Scalar | Kind::Cell(_), "{}") => {}
            (Kind::List, "") if node.children().next().is_some() => {}
            (Kind::List, "") | (Kind::Scalar | Kind::Cell(_), "[]") => return Ok(self.absent()),
            (Kind::Null | Kind::Empty, _) => return Ok(self.absent()),
            _ => return Err(expected("a table of keys and values", node)),
        }
        let (start, mut has_paths) = (self.start(), false);
        for entry in node.children() {
            if ends_in_item(entry.key, target.of_type(item).is_collection()) {
                has_paths = true;
                self.path_key(&entry, target);
                continue;
            }
            let [key, value] = match (node.kind, entry.kind, entry.exactly()) {
                (Kind::List, Kind::List, Some(pair)) | (_, Kind::Pair, Some(pair)) => pair,
                (Kind::List, ..) => {
                    self.complain(target, expected("a `[key, value]` pair", &entry));
                    continue;
                }
                _ => [entry.key_as_value(), entry],
            };
            let inside = target.join(Step::Key(shown(&key))).of_type(item);
            let part = self.key(&key, target).map_err(|error| self.complain(&inside, error));
            let at = if node.kind == Kind::List { key.at } else { entry.origin() };
            let patch = self.part_value(&value, &inside)?;
            part.into_iter().for_each(|part| self.set(part, patch, at));
        }
        self.has_edits = true;
        Ok(self.close(start, has_paths, target))
    }

    /// The part for an item of the set `target`, or for a key of that dictionary.
    pub(super) fn key(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read<u32> {
        let inside = target.join(Step::Key(shown(node)));
        let inside = match *target.shape() {
            Type::Map(ty, _) => Target { ty, field: None, ..inside },
            Type::Set(ty) => Target { ty, ..inside },
            _ => inside,
        };
        self.note_value(node, &inside);
        let key = self.try_read(&node.inside_some().unwrap_or(*node), &inside)?;
        let key = self.stored(key, node, &inside)?;
        Ok(self.writer.patches.key_number(key))
    }

    /// A value that inherits nothing, as a whole one.
    pub(super) fn stored(&mut self, patch: Patch, node: &Node<'_>, target: &Target<'_>) -> Read {
        match patch {
            Patch::Whole(_) => Ok(patch),
            _ if self.writer.patches.has_error(patch) => Ok(Patch::INVALID),
            _ => {
                let stored =
                    self.writer.encoded(patch, target).and_then(|it| self.writer.store(&it));
                stored.map_err(|why| node.error(why))
            }
        }
    }

    /// A list of the bits that are set.
    pub(super) fn bit_set(&mut self, node: &Node<'_>, count: u32, target: &Target<'_>) -> Read {
        let separators = match node.kind {
            Kind::Cell(style) if !node.text.contains('|') => {
                between_numbers(node.text, style.mark, Measure::Whole, false, None)
                    .ok_or_else(|| ambiguous(node))?
            }
            _ => &['|'],
        };
        let bits =
            items(node, separators).ok_or_else(|| expected("a list of bit numbers", node))?;
        let mut bytes = vec![0u8; count.div_ceil(8) as usize];
        for (index, bit) in (0..).zip(bits) {
            match integer(&bit, 0, u128::from(count).saturating_sub(1), "a bit's number") {
                Ok(bit) => bytes[bit as usize / 8] |= 1 << (bit % 8),
                Err(error) => drop(self.complain(&target.join(Step::Part(index)), error)),
            }
        }
        self.writer.store(&bytes).map_err(|why| node.error(why))
    }

    pub(super) fn is_name(&self, ty: TypeId) -> bool {
        let notation = self.schema.spelling(ty).map(|spelling| spelling.notation);
        matches!(notation, Some(Notation::Asset | Notation::PrototypeId))
    }

    pub(super) fn items_of<'a>(
        &self,
        node: &Node<'a>,
        item: TypeId,
        count: Option<usize>,
    ) -> Read<impl Iterator<Item = Node<'a>> + use<'a>> {
        if node.is_scalar() && self.measure(item).is_some() && split_operator(node.text).is_some() {
            let message =
                "a relative value changes one item: name it in the key, as in `levels[0]`";
            return Err(node.error(message));
        }
        if node.kind == Kind::List && self.measure(item).is_some() {
            check_no_thousands(node)?;
        }
        items(node, self.separators(node, item, count)?).ok_or_else(|| {
            let mut error = expected(&format!("a list of `{}`", self.schema.type_name(item)), node);
            if count.is_none() {
                error.message += " (to append or remove items, end the key in `[+]` or `[-]`)";
            }
            error
        })
    }

    /// How many items a list or an array has, and their bytes. An item inherits nothing.
    fn encoded_items<'a>(
        &mut self,
        items: impl Iterator<Item = Node<'a>>,
        target: &Target<'_>,
    ) -> Read<(usize, Vec<u8>)> {
        let (mut count, mut out, has_edits) = (0, Encoder::default(), self.has_edits);
        for node in items {
            let item = target.part(count as u32);
            let patch = self.read(&node, &item);
            let written = self.writer.write(patch, &item, &mut out);
            written
                .and_then(|()| self.writer.check_size(out.written()))
                .map_err(|why| node.error(why))?;
            count += 1;
        }
        self.has_edits = has_edits;
        Ok((count, out.into_bytes()))
    }
}
