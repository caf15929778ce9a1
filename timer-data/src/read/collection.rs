//! Options, arrays, lists, sets and dictionaries.

use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::Range;

use timer_runtime::codec::{Encoder, Sink};
use timer_runtime::path::{Path, PathKey, PathStep};
use timer_schema::{Notation, Type, TypeId};
use timer_source::spelling::is_same_name;

use super::number::integer;
use super::relative::Measure;
use super::separators::{ambiguous, between_numbers, check_no_thousands, items};
use super::{Read, Reader, expected};
use crate::arithmetic::split_operator;
use crate::patch::Patch;
use crate::patch::edit::{Edit, Item, Selector};
use crate::patch::target::Target;
use crate::report::{TextError, quoted};
use crate::sort::sort_by;
use crate::tree::{Kind, Node};

/// An item of a set or dictionary among the encoded ones. It is small, since a file may hold millions.
struct Keyed<'a> {
    /// The key's text, if it is a scalar, and its offset.
    text: Option<&'a str>,
    at: u32,
    bytes: Range<u32>,
    key_length: u32,
    /// Whether its value is in an edit, and only its key among the bytes.
    is_deferred: bool,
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
        item: Target<'_>,
    ) -> Read {
        let (count, bytes) = self.encoded_items(items, item)?;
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
        target: Target<'_>,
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
        let (count, mut bytes) = self.encoded_items(items, target.item(item, target.path))?;
        let Some(missing) = (length as usize).checked_sub(count) else {
            return Err(node.error(format!("expected at most {length} items, found {count}")));
        };
        if missing > 0
            && self.measure(item).is_some()
            && !matches!(self.schema[item], Type::Option(_))
        {
            let message = format!(
                "expected {length} items, found {count}: write them all, or name one in the key, as in `levels[0]`"
            );
            return Err(node.error(message));
        }
        if missing > 0 || length == 0 {
            let zeros = self.writer.default_of(target.ty, 0).map_err(|why| node.error(why))?;
            let zeros = self.writer.patches.bytes(zeros);
            bytes.extend_from_slice(&zeros[zeros.len() / length.max(1) as usize * count..]);
        }
        self.writer.store(&bytes).map_err(|why| node.error(why))
    }

    pub(super) fn hash_set(&mut self, node: &Node<'_>, item: Target<'_>) -> Read {
        let (mut keyed, mut bytes) = (Vec::new(), Encoder::default());
        for (index, key) in self.items_of(node, item.ty, None)?.enumerate() {
            let path = item.path.join(PathStep::Index(index));
            keyed.extend(self.key(&key, Target { path: &path, ..item }, &mut bytes)?);
        }
        Ok(self.in_key_order(keyed, bytes.written(), "item", item.path))
    }

    /// A table, or a list of `[key, value]` pairs for keys that a format cannot write as keys.
    /// Its entries are laid over those that are inherited, but null and `[]` leave none.
    pub(super) fn dictionary(
        &mut self,
        node: &Node<'_>,
        key_type: TypeId,
        item: Target<'_>,
    ) -> Read {
        let is_empty = node.is_nothing() || (node.is_scalar() && matches!(node.text, "{}" | "[]"));
        let has_entries = matches!(node.kind, Kind::Table | Kind::List) && node.text.is_empty();
        if !is_empty && !has_entries {
            return Err(expected("a table of keys and values", node));
        }
        let (mut keyed, mut bytes, mut items) = (Vec::new(), Encoder::default(), Vec::new());
        for entry in node.children().filter(|_| !is_empty) {
            let [key, value] = match (node.kind, entry.kind, entry.exactly()) {
                (Kind::List, Kind::List, Some(pair)) | (_, Kind::Pair, Some(pair)) => pair,
                (Kind::List, ..) => {
                    self.complain(item.path, expected("a `[key, value]` pair", &entry));
                    continue;
                }
                _ => [entry.key_as_value(), entry],
            };
            let shown = if key.text.is_empty() { "…" } else { key.text };
            let path = item.path.join(PathStep::Key(PathKey::shown(&shown)));
            let item = item.item(item.ty, &path);
            let key = self.key(&key, Target { ty: key_type, field: None, ..item }, &mut bytes)?;
            let Some(mut key) = key else {
                self.read(&value, item);
                continue;
            };
            match self.entry_value(&value, item) {
                patch if self.is_whole || matches!(patch, Patch::Whole(_)) => {
                    self.write(patch, value.at, item, &mut bytes)?;
                }
                // What is left open, or removed, has to wait for the inherited entry.
                patch if self.reserve(shown.len()) => {
                    let selector =
                        Selector::Key(bytes.written()[key.bytes.start as usize..].into());
                    items.push(Item { selector, text: shown.into(), patch, at: key.at });
                    key.is_deferred = true;
                }
                _ => return Ok(Patch::INVALID),
            }
            keyed.push(Keyed { bytes: key.bytes.start..bytes.written().len() as u32, ..key });
        }
        let entries = self.in_key_order(keyed, bytes.written(), "key", item.path);
        let is_table = node.kind == Kind::Table || node.text == "{}";
        if self.is_whole || (!is_table && (is_empty || node.children().next().is_none())) {
            return Ok(entries);
        }
        sort_by(&mut items, |left, right| left.selector.cmp(&right.selector));
        Ok(self.edit(Edit::Items { whole: None, entries: Some(entries), items }))
    }

    /// The value under a dictionary's key. Null removes the entry, unless it is a value of the type.
    pub(super) fn entry_value(&mut self, node: &Node<'_>, target: Target<'_>) -> Patch {
        let is_value = |reader: &mut Self| match reader.schema[target.ty] {
            Type::Enum(_) => reader.member(target.ty, node.text).is_some(),
            ref other => matches!(other, Type::Option(_)),
        };
        match node.kind == Kind::Null && !self.is_whole && !is_value(self) {
            true => self.edit(Edit::Remove),
            false => self.read(node, target),
        }
    }

    /// A list of the bits that are set.
    pub(super) fn bit_set(&mut self, node: &Node<'_>, count: u32, target: Target<'_>) -> Read {
        let separators = match node.kind {
            Kind::Cell(file) if !node.text.contains('|') => {
                between_numbers(node.text, file, Measure::Whole, false, None)
                    .ok_or_else(|| ambiguous(node))?
            }
            _ => &['|'],
        };
        let bits =
            items(node, separators).ok_or_else(|| expected("a list of bit numbers", node))?;
        let mut bytes = vec![0u8; count.div_ceil(8) as usize];
        for (index, bit) in bits.enumerate() {
            match integer(&bit, 0, u128::from(count).saturating_sub(1), "a bit's number") {
                Ok(bit) => bytes[bit as usize / 8] |= 1 << (bit % 8),
                Err(error) => drop(self.complain(&target.path.join(PathStep::Index(index)), error)),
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

    fn encoded_items<'a>(
        &mut self,
        items: impl Iterator<Item = Node<'a>>,
        item: Target<'_>,
    ) -> Read<(usize, Vec<u8>)> {
        let (mut count, mut bytes) = (0, Encoder::default());
        for value in items {
            let path = item.path.join(PathStep::Index(count));
            self.encode(&value, item.item(item.ty, &path), &mut bytes)?;
            count += 1;
        }
        Ok((count, bytes.into_bytes()))
    }

    /// Reads an item, which inherits nothing, and appends its bytes.
    pub(super) fn encode(
        &mut self,
        node: &Node<'_>,
        target: Target<'_>,
        out: &mut Encoder,
    ) -> Read<()> {
        let patch = self.as_whole(|reader| reader.read(node, target));
        self.write(patch, node.at, target, out)
    }

    fn write(&mut self, patch: Patch, at: u32, target: Target<'_>, out: &mut Encoder) -> Read<()> {
        let written = self.writer.write(target.ty, patch, target.path, out);
        let written = written.and_then(|()| self.writer.check_size(out.written()));
        written.map_err(|why| TextError::new(at, why))
    }

    /// `None` if the key has an error, and so cannot be compared with others.
    fn key<'a>(
        &mut self,
        key: &Node<'a>,
        target: Target<'_>,
        out: &mut Encoder,
    ) -> Read<Option<Keyed<'a>>> {
        let (start, errors) = (out.written().len(), self.report.errors());
        self.encode(key, target, out)?;
        let is_sound = self.report.errors() == errors && key.kind != Kind::Broken;
        let bytes = start as u32..out.written().len() as u32;
        let (text, key_length) = (key.is_scalar().then_some(key.text), bytes.len() as u32);
        Ok(is_sound.then_some(Keyed { text, at: key.at, key_length, bytes, is_deferred: false }))
    }

    /// Sorting shows the repeats, and keeps the order in the file out of the checksum.
    fn in_key_order(
        &mut self,
        mut keyed: Vec<Keyed<'_>>,
        bytes: &[u8],
        what: &str,
        path: &Path<'_>,
    ) -> Patch {
        let all = |item: &Keyed<'_>| &bytes[item.bytes.start as usize..item.bytes.end as usize];
        let key = |item: &Keyed<'_>| &all(item)[..item.key_length as usize];
        sort_by(&mut keyed, |left, right| key(left).cmp(key(right)));
        for pair in keyed.windows(2).filter(|pair| key(&pair[0]) == key(&pair[1])) {
            let what = match pair[1].text {
                Some(text) => format!("the {what} {}", quoted(text)),
                None => format!("this {what}"),
            };
            self.complain_of_repeat(path, &what, pair[0].at, pair[1].at);
        }
        keyed.retain(|item| !item.is_deferred);
        self.writer.patches.whole(|out| {
            out.unsigned(keyed.len() as u64);
            keyed.iter().for_each(|item| out.bytes(all(item)));
        })
    }
}
