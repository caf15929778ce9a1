//! Keys that are paths, such as `levels[0].damage`, and the paths in `reset`.

use alloc::format;
use alloc::vec::Vec;

use timer_runtime::codec::{Decoder, Encoder};
use timer_runtime::path::{PathKey, PathStep};
use timer_schema::{Field, Notation, Type, TypeId};

use super::leaf::boolean;
use super::{Read, Reader, expected};
use crate::components::field_path;
use crate::format::parse_key;
use crate::limits::{MAX_NESTING, TOO_DEEP};
use crate::patch::edit::{Edit, Item, Selector};
use crate::patch::target::Target;
use crate::path::{Segment, segments};
use crate::report::{TextError, quoted};
use crate::sort::sort_by;
use crate::tree::{Kind, Node};

/// What a path leads to.
#[derive(Clone, Copy)]
pub(super) struct Leaf<'a> {
    /// The path, as a value.
    pub key: Node<'a>,
    /// `None` in a `reset`.
    pub value: Option<&'a Node<'a>>,
}

impl<'a> Leaf<'a> {
    /// The segments of the path, of which the first is a field.
    pub(super) fn split(&self) -> Read<Vec<Segment<'a>>> {
        match segments(self.key.text) {
            Some(all) if all.len() > MAX_NESTING => Err(self.key.error(TOO_DEEP)),
            Some(all) => Ok(all),
            None => Err(self
                .key
                .error(format!("the brackets in {} do not match", quoted(self.key.text)))),
        }
    }

    pub(super) fn at(&self) -> u32 {
        self.value.map_or(self.key.at, Node::origin)
    }
}

impl Reader<'_> {
    /// Sets the one of `fields` that a path starts with.
    pub(super) fn field_along(
        &mut self,
        segments: &[Segment<'_>],
        fields: &[Field],
        leaf: Leaf<'_>,
        outer: Target<'_>,
    ) -> Read<()> {
        let [Segment::Field(name), rest @ ..] = segments else {
            return Err(leaf.key.error("expected a field after the choice"));
        };
        let place = self.field_named(outer.ty, fields, name);
        let place = place.ok_or_else(|| leaf.key.error(self.unknown_field(name, fields)))?;
        let path = field_path(self.schema, (outer.ty, fields), place, outer.path);
        let patch = self.along(rest, leaf, Target::of(&fields[place as usize], &path))?;
        self.set(place, patch, leaf.at());
        Ok(())
    }

    pub(super) fn along(
        &mut self,
        segments: &[Segment<'_>],
        leaf: Leaf<'_>,
        target: Target<'_>,
    ) -> Read {
        let schema = self.schema;
        let (segment, rest) = match (segments.split_first(), &schema[target.ty], leaf.value) {
            (Some(_), Type::Option(item), _) => {
                let inner = self.along(segments, leaf, Target { ty: *item, ..target })?;
                return Ok(self.present(inner));
            }
            (None, _, Some(value)) | (_, Type::Opaque(_), Some(value)) => {
                return Ok(self.read(value, target));
            }
            (None, ..) | (_, Type::Opaque(_), _) => return Ok(self.edit(Edit::Reset)),
            (Some((segment, rest)), ..) => (*segment, rest),
        };
        let notation = schema.spelling(target.ty).map(|spelling| spelling.notation);
        let type_name = || schema.type_name(target.ty);
        match (segment, &schema[target.ty]) {
            _ if matches!(notation, Some(Notation::Text)) => {
                Err(leaf.key.error(format!("a `{}` is only set as a whole", type_name())))
            }
            (Segment::Item(text), _) => self.item_along(text, rest, leaf, target),
            (Segment::Field(_), Type::Struct(record)) => {
                self.field_along(segments, &record.fields, leaf, target)?;
                let fields = self.writer.patches.close(self.start() - 1);
                let is_range = matches!(notation, Some(Notation::Lengths));
                Ok(if is_range { self.edit(Edit::Ends(fields)) } else { fields })
            }
            (Segment::Field(name), Type::Enum(choice)) => {
                let place = self.variant_named(&leaf.key.with_text(name), choice, target.ty)?;
                let variant = &choice.variants[place as usize];
                let path = target.path.join(PathStep::Name(&variant.label.name));
                let fields = match &variant.fields[..] {
                    [payload] if *payload.label.name == *"0" => {
                        let patch = self.along(rest, leaf, Target::of(payload, &path))?;
                        self.single(0, patch, leaf.at())
                    }
                    fields => {
                        self.field_along(rest, fields, leaf, target.item(target.ty, &path))?;
                        self.writer.patches.close(self.start() - 1)
                    }
                };
                self.variant(&leaf.key, target, place, fields)
            }
            (Segment::Field(name), Type::Array(..) | Type::List(_) | Type::Map(..)) => {
                let item = quoted(&format!("[{name}]"));
                Err(leaf.key.error(format!("an item goes in square brackets: {item}")))
            }
            (Segment::Field(name), _) => {
                Err(leaf.key.error(format!("a `{}` has no field {}", type_name(), quoted(name))))
            }
        }
    }

    fn item_along(
        &mut self,
        text: &str,
        rest: &[Segment<'_>],
        leaf: Leaf<'_>,
        outer: Target<'_>,
    ) -> Read {
        let (schema, path) = (self.schema, outer.path.join(PathStep::Key(PathKey::shown(&text))));
        if let ("+" | "-", [], Some(value)) = (text, rest, leaf.value) {
            let items = self.added_or_removed(text, value, Target { path: &path, ..outer })?;
            return Ok(self.edit(Edit::Items { whole: None, entries: None, items }));
        }
        let index = |count: u32| match text.parse() {
            Ok(index) if index < count => Ok(Selector::Index(index)),
            Ok(_) => Err(leaf.key.error(format!(
                "there is no item {text}: the length is {count}, and items count from 0"
            ))),
            Err(_) => Err(expected("an item's number, from 0", &leaf.key.with_text(text))),
        };
        let (selector, item) = match &schema[outer.ty] {
            Type::Array(item, length) => (index(*length)?, Some(*item)),
            Type::List(item) => (index(u32::MAX)?, Some(*item)),
            Type::Map(key, item) => {
                let key = Target { ty: *key, field: None, path: &path };
                (self.key_selector(text, leaf, key)?, Some(*item))
            }
            Type::Set(key) => (self.key_selector(text, leaf, outer.item(*key, &path))?, None),
            Type::Flags(flags) => {
                (Selector::Flag(self.flag(&leaf.key.with_text(text), flags, outer)?), None)
            }
            _ => {
                return Err(leaf
                    .key
                    .error(format!("a `{}` has no items", schema.type_name(outer.ty))));
            }
        };
        let patch = match (item, rest, leaf.value) {
            (Some(ty), [], Some(value)) if matches!(selector, Selector::Key(_)) => {
                self.entry_value(value, outer.item(ty, &path))
            }
            (Some(ty), ..) => self.along(rest, leaf, outer.item(ty, &path))?,
            (None, [], None) => self.edit(Edit::Reset),
            (None, [], Some(value)) => self.whole(&boolean(value)?),
            (None, ..) => return Err(leaf.key.error("this item is only `true` or `false`")),
        };
        let items = [Item { selector, text: text.into(), patch, at: leaf.at() }].into();
        Ok(self.edit(Edit::Items { whole: None, entries: None, items }))
    }

    /// The items for `drops[+]` or `drops[-]`, whose value is one item or a list of them.
    fn added_or_removed(
        &mut self,
        sign: &str,
        node: &Node<'_>,
        target: Target<'_>,
    ) -> Read<Vec<Item>> {
        let (schema, is_added, at) = (self.schema, sign == "+", node.origin());
        let item = |selector, text: &str, patch| Item { selector, text: text.into(), patch, at };
        let (ty, patch) = match schema[target.ty] {
            Type::List(ty) => {
                let list =
                    self.list(self.one_or_more(node, ty)?.into_iter(), Target { ty, ..target })?;
                let selector = if is_added { Selector::Appended } else { Selector::Removed };
                return Ok([item(selector, sign, list)].into());
            }
            Type::Flags(ref flags) => {
                let bits = self.flags(node, flags, target)?;
                let bits = Decoder::new(self.writer.patches.bytes(bits)).unsigned().unwrap_or(0);
                let patch = self.whole(&is_added);
                let named = flags.flags.iter().filter(|it| it.bits != 0 && it.bits & !bits == 0);
                let mut items: Vec<_> =
                    named.map(|it| item(Selector::Flag(it.bits), &it.label.name, patch)).collect();
                sort_by(&mut items, |left, right| left.selector.cmp(&right.selector));
                items.dedup_by(|left, right| left.selector == right.selector);
                return Ok(items);
            }
            Type::Set(key) => (key, self.whole(&is_added)),
            Type::Map(key, _) if !is_added => (key, self.edit(Edit::Remove)),
            Type::Map(..) => {
                let message = "a dictionary gains an entry by its key: write that in place of `+`";
                return Err(TextError::new(at, message));
            }
            _ => {
                let name = schema.type_name(target.ty);
                return Err(TextError::new(at, format!("a `{name}` cannot gain or lose items")));
            }
        };
        let field = target.field.filter(|_| matches!(schema[target.ty], Type::Set(_)));
        let mut items = Vec::new();
        for key in self.one_or_more(node, ty)? {
            let mut out = Encoder::default();
            self.encode(&key, Target { ty, field, ..target }, &mut out)?;
            if self.reserve(key.text.len()) {
                items.push(item(Selector::Key(out.into_bytes()), key.text, patch));
            }
        }
        Ok(items)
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

    /// A key as the tools print it: text in quotes, a struct in braces, or else as in any file.
    fn key_selector(&mut self, text: &str, leaf: Leaf<'_>, target: Target<'_>) -> Read<Selector> {
        let mut out = Encoder::default();
        if text.starts_with(['"', '\'', '{', '(', '[']) {
            let (tree, key) = parse_key(text, leaf.key.at)?;
            self.encode(&tree.node(key), target, &mut out)?;
        } else {
            let mut key = leaf.key.with_text(text);
            key.kind = Kind::Scalar;
            self.encode(&key, target, &mut out)?;
        }
        Ok(Selector::Key(out.into_bytes()))
    }
}
