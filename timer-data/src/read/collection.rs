//! Options, arrays, lists, sets and dictionaries.

use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::Range;

use timer_runtime::codec::{Encoder, Sink};
use timer_runtime::path::{Path, PathKey, PathStep};
use timer_schema::{Notation, Type, TypeId};
use timer_source::spelling::is_same_name;

use super::cell::{Wanted, is_unseparated_list};
use super::number::integer;
use super::relative::Measure;
use super::{Read, Reader, expected};
use crate::arithmetic::split_operator;
use crate::patch::Patch;
use crate::patch::target::{Target, padding_warning};
use crate::path::path_text;
use crate::report::{TextError, quoted};
use crate::tree::{Kind, Node};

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

/// An item of a set or dictionary among the encoded ones. It is small, since a file may hold millions.
struct Keyed<'a> {
    /// The key's text, if it is a scalar, and its offset.
    text: Option<&'a str>,
    at: u32,
    bytes: Range<u32>,
    key_length: u32,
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
        // Skipping an empty item would move those after it to other places.
        let mut written = node.text.trim_end_matches(['|', ' ']).split('|');
        if matches!(node.kind, Kind::Cell(_))
            && written.any(|item| item.trim().is_empty())
            && node.text.contains(|it| it != '|')
        {
            return Err(TextError::new(
                node.at,
                "an item of this array is empty: write a value for each place up to the last",
            ));
        }
        let (count, mut bytes) = self.encoded_items(node, Target { ty: item, ..target })?;
        let Some(missing) = (length as usize).checked_sub(count) else {
            return Err(TextError::new(
                node.at,
                format!("expected at most {length} items, found {count}"),
            ));
        };
        if missing > 0 || length == 0 {
            let default =
                self.writer.default_of(target.ty).map_err(|why| TextError::new(node.at, why))?;
            if let Patch::Whole(run) = default {
                let zeros = &self.writer.patches.bytes.written()[run.range()];
                bytes.extend_from_slice(&zeros[zeros.len() / length.max(1) as usize * count..]);
            }
            if let Some(message) = padding_warning(self.writer.schema, target, &bytes) {
                self.warn(target.path, node.at, message);
            }
        }
        self.writer.check_size(&bytes).map_err(|why| TextError::new(node.at, why))?;
        Ok(self.writer.patches.whole(|out| out.bytes(&bytes)))
    }

    pub(super) fn set(&mut self, node: &Node<'_>, item: Target<'_>) -> Read {
        let (mut keyed, mut bytes) = (Vec::new(), Encoder::default());
        for (index, key) in self.items_of(node, item.ty)?.enumerate() {
            let path = item.path.join(PathStep::Index(index));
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
            let shown = if key.text.is_empty() { "…" } else { key.text };
            let path = item.path.join(PathStep::Key(PathKey::shown(&shown)));
            let key =
                self.key(&key, Target { ty: key_type, field: None, path: &path }, &mut bytes)?;
            self.encode(&value, Target { path: &path, ..item }, &mut bytes)?;
            keyed.extend(
                key.map(|key| Keyed {
                    bytes: key.bytes.start..bytes.written().len() as u32,
                    ..key
                }),
            );
        }
        Ok(self.in_key_order(keyed, bytes.written(), "key", item.path))
    }

    /// A list of the bits that are set.
    pub(super) fn bit_set(&mut self, node: &Node<'_>, count: u32, target: Target<'_>) -> Read {
        check_separators(node, Wanted::Whole)?;
        let bits =
            items(node, VALUE_SEPARATORS).ok_or_else(|| expected("a list of bit numbers", node))?;
        let mut bytes = vec![0u8; count.div_ceil(8) as usize];
        for (index, bit) in bits.enumerate() {
            match integer(&bit, 0, u128::from(count).saturating_sub(1), "a bit's number") {
                Ok(bit) => bytes[bit as usize / 8] |= 1 << (bit % 8),
                Err(error) => drop(self.complain(&target.path.join(PathStep::Index(index)), error)),
            }
        }
        self.writer.check_size(&bytes).map_err(|why| TextError::new(node.at, why))?;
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
        match self.measure(item) {
            Some(_) if node.is_scalar() && split_operator(node.text).is_some() => {
                let message =
                    "a relative value changes one item: name it in the key, as in `levels[0]`";
                return Err(TextError::new(node.at, message));
            }
            Some(Measure::Whole) => check_separators(node, Wanted::Whole)?,
            Some(_) => check_separators(node, Wanted::Fraction)?,
            None => {}
        }
        let holds_names = matches!(self.schema[item], Type::Enum(_)) || self.is_name(item);
        items(node, if holds_names { NAME_SEPARATORS } else { VALUE_SEPARATORS })
            .ok_or_else(|| expected(&format!("a list of `{}`", self.schema.type_name(item)), node))
    }

    fn encoded_items(&mut self, node: &Node<'_>, item: Target<'_>) -> Read<(usize, Vec<u8>)> {
        let (mut count, mut bytes) = (0, Encoder::default());
        for value in self.items_of(node, item.ty)? {
            self.encode(
                &value,
                Target { path: &item.path.join(PathStep::Index(count)), ..item },
                &mut bytes,
            )?;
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
        let patch = self.read(node, target);
        let conflicts = self.writer.conflicts.len();
        let written = self.writer.write(target.ty, patch, Patch::NO_FIELDS, out);
        self.writer.prefix_conflicts(conflicts, || path_text(target.path));
        written
            .and_then(|()| self.writer.check_size(out.written()))
            .map_err(|why| TextError::new(node.at, why))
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
        let text = key.is_scalar().then_some(key.text);
        Ok(is_sound.then(|| Keyed { text, at: key.at, key_length: bytes.len() as u32, bytes }))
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
        keyed.sort_unstable_by_key(|item| (key(item), item.bytes.start));
        for pair in keyed.windows(2).filter(|pair| key(&pair[0]) == key(&pair[1])) {
            let what = match pair[1].text {
                Some(text) => format!("the {what} {}", quoted(text)),
                None => format!("this {what}"),
            };
            self.complain_of_repeat(path, &what, pair[0].at, pair[1].at);
        }
        self.writer.patches.whole(|out| {
            out.unsigned(keyed.len() as u64);
            keyed.iter().for_each(|item| out.bytes(all(item)));
        })
    }
}

/// Refuses `100,200` in a cell for a list of numbers: it may be two numbers or one.
fn check_separators(node: &Node<'_>, wanted: Wanted) -> Read<()> {
    match node.kind {
        Kind::Cell(file) if is_unseparated_list(node.text, file, wanted) => {
            let message = format!(
                "{} may be several items or one: put `|` between items, or after a single one",
                quoted(node.text)
            );
            Err(TextError::new(node.at, message))
        }
        _ => Ok(()),
    }
}
