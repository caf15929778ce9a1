//! Options, arrays, lists, sets and dictionaries.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use timer_runtime::__private::codec::{Encoder, Sink};
use timer_runtime::__private::schema::{Notation, Type, TypeId};

use super::number::integer;
use super::{Path, Read, Reader, Target, expected};
use crate::data::names::is_same_name;
use crate::data::patch::Patch;
use crate::data::report::Mistake;
use crate::data::tree::{Kind, Node};

/// What stands between the items of a list in one cell. A comma might be part of a number or a text.
pub(super) const VALUE_SEPARATORS: &[char] = &['|'];
pub(super) const NAME_SEPARATORS: &[char] = &['|', ',', ';'];

/// The items of a list or of a cell; `None` for any other value.
pub(super) fn items<'a>(
    node: &Node<'a>,
    separators: &'static [char],
) -> Option<impl Iterator<Item = Node<'a>> + use<'a>> {
    let node = *node;
    let (listed, in_cell) = match node.kind {
        Kind::List if node.text.is_empty() => (Some(node.children()), None),
        Kind::Cell(_) if node.text != "[]" => (None, Some(node.text.split(separators))),
        Kind::Cell(_) | Kind::Empty => (None, None),
        _ => return None,
    };
    let in_cell = in_cell.into_iter().flatten().map(str::trim).filter(|item| !item.is_empty());
    Some(listed.into_iter().flatten().chain(in_cell.map(move |item| node.with_text(item))))
}

/// An item of a set or dictionary among the encoded ones.
struct Keyed<'a> {
    key: Node<'a>,
    bytes: Range<usize>,
    key_length: usize,
}

impl Reader<'_> {
    /// `item` is what the option holds.
    pub(super) fn optional(&mut self, node: &Node<'_>, item: Target<'_>) -> Read {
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
        let is_wrapped = node.kind == Kind::List && node.text == "Some";
        let inner = match is_wrapped.then(|| node.exactly()).flatten() {
            Some([inner]) => self.try_read(&inner, item)?,
            None => self.try_read(node, item)?,
        };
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

    pub(super) fn list(&mut self, node: &Node<'_>, item: Target<'_>) -> Read {
        let (count, bytes) = self.encoded_items(node, item)?;
        Ok(self.writer.patches.whole(|out| {
            out.unsigned(count as u64);
            out.bytes(&bytes);
        }))
    }

    /// Items that are left out at the end are zero.
    pub(super) fn array(
        &mut self,
        node: &Node<'_>,
        item: TypeId,
        length: u32,
        target: Target<'_>,
    ) -> Read {
        let (count, mut bytes) = self.encoded_items(node, Target { ty: item, ..target })?;
        let Some(missing) = (length as usize).checked_sub(count) else {
            return Err(Mistake::new(
                node.at,
                format!("expected at most {length} items, found {count}"),
            ));
        };
        if missing > 0 || length == 0 {
            let default =
                self.writer.default_of(target.ty).map_err(|why| Mistake::new(node.at, why))?;
            if let Patch::Whole(run) = default {
                let zeros = &self.writer.patches.bytes.written()[run.range()];
                bytes.extend_from_slice(&zeros[zeros.len() / length.max(1) as usize * count..]);
            }
        }
        self.writer.check_size(&bytes).map_err(|why| Mistake::new(node.at, why))?;
        Ok(self.writer.patches.whole(|out| out.bytes(&bytes)))
    }

    pub(super) fn set(&mut self, node: &Node<'_>, item: Target<'_>) -> Read {
        let (mut keyed, mut bytes) = (Vec::new(), Encoder::default());
        for (index, key) in self.items_of(node, item.ty)?.enumerate() {
            let path = Path::Index(item.path, index);
            keyed.extend(self.key(&key, Target { path: &path, ..item }, &mut bytes)?);
        }
        Ok(self.in_key_order(keyed, bytes.written(), "item", item.path))
    }

    /// A table, or a list of `[key, value]` pairs for keys that a format cannot write as keys.
    pub(super) fn dictionary(
        &mut self,
        node: &Node<'_>,
        key_type: TypeId,
        item: Target<'_>,
    ) -> Read {
        let is_empty =
            node.kind == Kind::Empty || (node.is_scalar() && matches!(node.text, "{}" | "[]"));
        let has_entries = matches!(node.kind, Kind::Table | Kind::List) && node.text.is_empty();
        if !is_empty && !has_entries {
            return Err(expected("a table of keys and values", node));
        }
        let (mut keyed, mut bytes) = (Vec::new(), Encoder::default());
        for entry in node.children().filter(|_| !is_empty) {
            let [key, value] = match (node.kind, entry.kind, entry.exactly()) {
                (Kind::List, Kind::List, Some(pair)) | (_, Kind::Pair, Some(pair)) => pair,
                (Kind::List, ..) => {
                    self.complain(item.path, expected("a `[key, value]` pair", &entry));
                    continue;
                }
                _ => [entry.key_as_value(), entry],
            };
            let path = Path::Key(item.path, if key.text.is_empty() { "…" } else { key.text });
            let key =
                self.key(&key, Target { ty: key_type, field: None, path: &path }, &mut bytes)?;
            self.encode(&value, Target { path: &path, ..item }, &mut bytes)?;
            keyed.extend(
                key.map(|key| Keyed { bytes: key.bytes.start..bytes.written().len(), ..key }),
            );
        }
        Ok(self.in_key_order(keyed, bytes.written(), "key", item.path))
    }

    /// A list of the bits that are set.
    pub(super) fn bit_set(&mut self, node: &Node<'_>, count: u32, target: Target<'_>) -> Read {
        let bits =
            items(node, VALUE_SEPARATORS).ok_or_else(|| expected("a list of bit numbers", node))?;
        let mut bytes = vec![0u8; count.div_ceil(8) as usize];
        for (index, bit) in bits.enumerate() {
            match integer(&bit, 0, u128::from(count).saturating_sub(1), "a bit's number") {
                Ok(bit) => bytes[bit as usize / 8] |= 1 << (bit % 8),
                Err(mistake) => drop(self.complain(&Path::Index(target.path, index), mistake)),
            }
        }
        self.writer.check_size(&bytes).map_err(|why| Mistake::new(node.at, why))?;
        Ok(self.writer.patches.whole(|out| out.bytes(&bytes)))
    }

    fn is_name(&self, ty: TypeId) -> bool {
        let notation = self.schema.spelling(ty).map(|spelling| spelling.notation);
        matches!(notation, Some(Notation::Asset | Notation::PrototypeId))
    }

    fn items_of<'a>(
        &self,
        node: &Node<'a>,
        item: TypeId,
    ) -> Read<impl Iterator<Item = Node<'a>> + use<'a>> {
        let holds_names = matches!(self.schema[item], Type::Enum(_)) || self.is_name(item);
        items(node, if holds_names { NAME_SEPARATORS } else { VALUE_SEPARATORS })
            .ok_or_else(|| expected(&format!("a list of `{}`", self.schema.type_name(item)), node))
    }

    fn encoded_items(&mut self, node: &Node<'_>, item: Target<'_>) -> Read<(usize, Vec<u8>)> {
        let (mut count, mut bytes) = (0, Encoder::default());
        for value in self.items_of(node, item.ty)? {
            self.encode(
                &value,
                Target { path: &Path::Index(item.path, count), ..item },
                &mut bytes,
            )?;
            count += 1;
        }
        Ok((count, bytes.into_bytes()))
    }

    /// Reads an item, which inherits nothing, and appends its bytes.
    fn encode(&mut self, node: &Node<'_>, target: Target<'_>, out: &mut Encoder) -> Read<()> {
        let patch = self.read(node, target);
        let written = self.writer.write(target.ty, patch, Patch::NO_FIELDS, out);
        written
            .and_then(|()| self.writer.check_size(out.written()))
            .map_err(|why| Mistake::new(node.at, why))
    }

    /// `None` if the key has a mistake, and so cannot be compared with others.
    fn key<'a>(
        &mut self,
        key: &Node<'a>,
        target: Target<'_>,
        out: &mut Encoder,
    ) -> Read<Option<Keyed<'a>>> {
        let (start, mistakes) = (out.written().len(), self.report.count());
        self.encode(key, target, out)?;
        let is_sound = self.report.count() == mistakes && key.kind != Kind::Broken;
        let bytes = start..out.written().len();
        Ok(is_sound.then(|| Keyed { key: *key, key_length: bytes.len(), bytes }))
    }

    /// Sorting shows the repeats, and keeps the order in the file out of the checksum.
    fn in_key_order(
        &mut self,
        mut keyed: Vec<Keyed<'_>>,
        bytes: &[u8],
        what: &str,
        path: &Path<'_>,
    ) -> Patch {
        let key = |item: &Keyed<'_>| &bytes[item.bytes.start..][..item.key_length];
        keyed.sort_by_key(key);
        for pair in keyed.windows(2).filter(|pair| key(&pair[0]) == key(&pair[1])) {
            let what = match pair[1].key {
                key if key.is_scalar() => format!("the {what} {}", key.describe()),
                _ => format!("this {what}"),
            };
            self.complain_of_repeat(path, &what, pair[0].key.at, pair[1].key.at);
        }
        self.writer.patches.whole(|out| {
            out.unsigned(keyed.len() as u64);
            keyed.iter().for_each(|item| out.bytes(&bytes[item.bytes.clone()]));
        })
    }
}
