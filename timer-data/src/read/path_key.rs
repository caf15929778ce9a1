//! Keys that are paths, such as `levels[0].damage`, and the paths in `reset`.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use timer_runtime::codec::{Decoder, Encoder};
use timer_runtime::path::{Path, PathKey, PathStep};
use timer_schema::{Field, Notation, Type, TypeId};

use super::leaf::boolean;
use super::{Read, Reader};
use crate::components::{component_name, without_options};
use crate::format::parse_key;
use crate::limits::{MAX_NESTING, TOO_DEEP};
use crate::names::Members;
use crate::patch::edit::{Edit, Item, Selector};
use crate::patch::target::Target;
use crate::patch::{Patch, Setting};
use crate::path::{Segment, segments};
use crate::report::{TextError, quoted};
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
    /// The item of a table whose key is a path.
    pub(super) fn of(item: &'a Node<'a>) -> Option<Self> {
        item.key.contains(['.', '[']).then(|| Self { key: item.key_as_value(), value: Some(item) })
    }

    /// The first field's name, and the segments after it.
    pub(super) fn split(&self) -> Read<(&'a str, Vec<Segment<'a>>)> {
        match segments(self.key.text).as_deref() {
            Some(all) if all.len() > MAX_NESTING => Err(self.error(TOO_DEEP.into())),
            Some([Segment::Field(first), rest @ ..]) => Ok((first, rest.into())),
            _ => Err(self.error(format!("the brackets in {} do not match", quoted(self.key.text)))),
        }
    }

    fn at(&self) -> u32 {
        self.value.map_or(self.key.at, Node::origin)
    }

    pub(super) fn error(&self, message: String) -> TextError {
        TextError::new(self.key.at, message)
    }
}

impl Reader<'_> {
    /// The setting for the field at `place`, from the rest of a path through it.
    pub(super) fn setting_along(
        &mut self,
        place: u32,
        rest: &[Segment<'_>],
        leaf: Leaf<'_>,
        target: Target<'_>,
    ) -> Read<Setting> {
        let patch = self.along(rest, leaf, target)?;
        Ok(Setting { field: place, patch, owner: self.owner, at: leaf.at() })
    }

    fn along(&mut self, segments: &[Segment<'_>], leaf: Leaf<'_>, target: Target<'_>) -> Read {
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
                Err(leaf.error(format!("a `{}` is only set as a whole", type_name())))
            }
            (Segment::Item(text), _) => self.item_along(text, rest, leaf, target),
            (Segment::Field(name), Type::Struct(record)) => {
                let place = self.member(target.ty, name);
                let fields =
                    self.field_along((name, place), &record.fields, rest, leaf, target.path)?;
                let is_range = matches!(notation, Some(Notation::Lengths));
                Ok(if is_range { self.edit(Edit::Ends(fields)) } else { fields })
            }
            (Segment::Field(name), Type::Enum(choice)) => {
                let place = self.variant_named(&leaf.key.with_text(name), choice, target.ty)?;
                let variant = &choice.variants[place as usize];
                let path = target.path.join(PathStep::Name(&variant.label.name));
                let fields = match (&variant.fields[..], rest) {
                    ([payload], _) if *payload.label.name == *"0" => {
                        let setting =
                            self.setting_along(0, rest, leaf, Target::of(payload, &path))?;
                        self.writer.patches.single(setting)
                    }
                    (fields, [Segment::Field(name), rest @ ..]) => {
                        let place = Members::of_fields(fields).find(name);
                        self.field_along((name, place), fields, rest, leaf, &path)?
                    }
                    _ => return Err(leaf.error(format!("expected a field after `{name}`"))),
                };
                self.variant(&leaf.key, target, place, fields)
            }
            (Segment::Field(name), Type::Array(..) | Type::List(_) | Type::Map(..)) => Err(leaf
                .error(format!(
                    "an item goes in square brackets: {}",
                    quoted(&format!("[{name}]"))
                ))),
            (Segment::Field(name), _) => {
                Err(leaf.error(format!("a `{}` has no field {}", type_name(), quoted(name))))
            }
        }
    }

    fn field_along(
        &mut self,
        (name, place): (&str, Option<u32>),
        fields: &[Field],
        rest: &[Segment<'_>],
        leaf: Leaf<'_>,
        outer: &Path<'_>,
    ) -> Read {
        let place = place.ok_or_else(|| leaf.error(self.unknown_field(name, fields)))?;
        let field = &fields[place as usize];
        let path = outer.join(PathStep::Name(&field.label.name));
        let setting = self.setting_along(place, rest, leaf, Target::of(field, &path))?;
        Ok(self.writer.patches.single(setting))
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
            Ok(_) => Err(format!(
                "there is no item {text}: the length is {count}, and items count from 0"
            )),
            Err(_) => Err(format!("expected an item's number, from 0, found {}", quoted(text))),
        };
        let (selector, item) = match &schema[outer.ty] {
            Type::Array(item, length) => {
                (index(*length).map_err(|why| leaf.error(why))?, Some(*item))
            }
            Type::List(item) => (index(u32::MAX).map_err(|why| leaf.error(why))?, Some(*item)),
            Type::Map(key, item) => (
                self.key_selector(text, leaf, Target { ty: *key, field: None, path: &path })?,
                Some(*item),
            ),
            Type::Set(key) => {
                (self.key_selector(text, leaf, Target { ty: *key, path: &path, ..outer })?, None)
            }
            Type::Flags(flags) => {
                (Selector::Flag(self.flag(&leaf.key.with_text(text), flags, outer)?), None)
            }
            _ => {
                return Err(leaf.error(format!("a `{}` has no items", schema.type_name(outer.ty))));
            }
        };
        let patch = match (item, rest, leaf.value) {
            (Some(ty), [], Some(value)) if matches!(selector, Selector::Key(_)) => {
                self.entry_value(value, Target { ty, path: &path, ..outer })
            }
            (Some(ty), ..) => self.along(rest, leaf, Target { ty, path: &path, ..outer })?,
            (None, [], None) => self.edit(Edit::Reset),
            (None, [], Some(value)) => self.whole(&boolean(value)?),
            (None, ..) => return Err(leaf.error("this item is only `true` or `false`".into())),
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
                let bits =
                    Decoder::new(self.writer.patches.bytes(bits)).unsigned().unwrap_or_default();
                let patch = self.whole(&is_added);
                let named =
                    flags.flags.iter().filter(|flag| flag.bits != 0 && flag.bits & !bits == 0);
                let named: BTreeMap<_, _> =
                    named.map(|flag| (flag.bits, &*flag.label.name)).collect();
                return Ok(named
                    .into_iter()
                    .map(|(bits, name)| item(Selector::Flag(bits), name, patch))
                    .collect());
            }
            Type::Set(key) => (key, self.whole(&is_added)),
            Type::Map(key, _) if !is_added => (key, self.edit(Edit::Remove)),
            Type::Map(..) => {
                return Err(TextError::new(
                    at,
                    "a dictionary gains an entry by its key: write that in place of `+`",
                ));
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
            items.extend(
                self.reserve(key.text.len())
                    .then(|| item(Selector::Key(out.into_bytes()), key.text, patch)),
            );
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
                has_parts
                    && node
                        .children()
                        .next()
                        .is_some_and(|first| first.is_scalar() && !is_hex(first))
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

    /// One patch from settings of which several may lead into the same field.
    pub(super) fn join_fields(
        &mut self,
        mut settings: Vec<Setting>,
        fields: &[Field],
        outer: &Path<'_>,
    ) -> Patch {
        settings.sort_by_key(|setting| (setting.field, setting.at));
        let start = self.writer.patches.open.len();
        for group in settings.chunk_by(|left, right| left.field == right.field) {
            let place = group[0].field as usize;
            let name = match outer.parent().and_then(Path::last) {
                // The path is only an id, so these are its components.
                None => component_name(self.schema, place),
                Some(_) => &fields[place].label.name,
            };
            let parts: Vec<_> = group.iter().map(|setting| (setting.patch, setting.at)).collect();
            let patch =
                self.join(&parts, fields[place].ty, name, &outer.join(PathStep::Name(name)));
            self.writer.patches.open.push(Setting { patch, ..group[0] });
        }
        self.writer.patches.close(start)
    }

    /// Joins patches for one value, each with its offset, and reports those that overlap.
    fn join(&mut self, parts: &[(Patch, u32)], ty: TypeId, name: &str, path: &Path<'_>) -> Patch {
        let schema = self.schema;
        let ty = &schema[without_options(schema, ty)];
        let all = |test: &dyn Fn(Patch) -> bool| parts.iter().all(|(patch, _)| test(*patch));
        match ty {
            _ if parts.len() == 1 => return parts[0].0,
            _ if !all(&|patch| !patch.is_invalid()) => return Patch::INVALID,
            Type::Opaque(_) => return parts[0].0,
            Type::Struct(record) if all(&|patch| matches!(patch, Patch::Fields(_))) => {
                let settings =
                    parts.iter().flat_map(|(patch, _)| self.writer.patches.settings(*patch));
                return self.join_fields(settings.copied().collect(), &record.fields, path);
            }
            Type::Enum(choice) => {
                let variant = |(patch, _): &(Patch, u32)| match patch {
                    Patch::Edit(edit) => match self.outline.edits[*edit as usize] {
                        Edit::Variant { place, fields } => Some((place, fields)),
                        _ => None,
                    },
                    _ => None,
                };
                let variants: Vec<_> = parts.iter().map_while(variant).collect();
                if variants.len() == parts.len() && variants.iter().all(|it| it.0 == variants[0].0)
                {
                    let settings = variants
                        .iter()
                        .flat_map(|(_, fields)| self.writer.patches.settings(*fields));
                    let (place, settings) = (variants[0].0, settings.copied().collect());
                    let variant = &choice.variants[place as usize];
                    let path = path.join(PathStep::Name(&variant.label.name));
                    let fields = self.join_fields(settings, &variant.fields, &path);
                    return self.edit(Edit::Variant { place, fields });
                }
            }
            _ => {}
        }
        let (mut wholes, mut tables, mut items) = (Vec::new(), Vec::new(), Vec::new());
        for &(patch, at) in parts {
            let edit = if let Patch::Edit(edit) = patch {
                self.outline.edits.get_mut(edit as usize)
            } else {
                None
            };
            if let Some(Edit::Items { whole, entries, items: more }) = edit {
                tables.extend(entries.map(|entries| (entries, at)));
                wholes.extend(whole.map(|whole| (whole, at)));
                items.extend(mem::take(more));
            } else {
                wholes.push((patch, at));
            }
        }
        match (&wholes[..], &tables[..]) {
            ([(_, first), (_, again), ..], _)
            | (_, [(_, first), (_, again), ..])
            | ([(_, first)], [(_, again)]) => {
                self.complain_of_repeat(path, &quoted(name), *first.min(again), *first.max(again));
                return Patch::INVALID;
            }
            // Resetting a collection resets its items.
            ([(reset @ Patch::Edit(_), _)], _) => return *reset,
            _ => {}
        }
        items.sort_by(|left, right| left.selector.cmp(&right.selector));
        let mut joined = Vec::new();
        for group in items.chunk_by_mut(|left, right| left.selector == right.selector) {
            let parts: Vec<_> = group.iter().map(|item| (item.patch, item.at)).collect();
            let Item { selector, text, at, .. } = &mut group[0];
            let (name, path) =
                (format!("{name}[{text}]"), path.join(PathStep::Key(PathKey::shown(&text))));
            let patch = match (ty, &parts[..]) {
                (Type::Array(item, _) | Type::List(item) | Type::Map(_, item), _) => {
                    self.join(&parts, *item, &name, &path)
                }
                (_, [(_, first), (_, again), ..]) => {
                    self.complain_of_repeat(&path, &quoted(&name), *first, *again);
                    Patch::INVALID
                }
                _ => parts[0].0,
            };
            joined.push(Item { selector: selector.clone(), text: mem::take(text), patch, at: *at });
        }
        let [whole, entries] = [wholes, tables].map(|found| found.first().map(|(patch, _)| *patch));
        self.edit(Edit::Items { whole, entries, items: joined })
    }
}
