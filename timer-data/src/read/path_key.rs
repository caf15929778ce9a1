//! Keys that are paths, such as `levels[0].damage`, and the paths in `reset`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use timer_runtime::codec::Encoder;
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
        let type_name = || schema.type_name(target.ty);
        match (segment, &schema[target.ty]) {
            _ if schema
                .spelling(target.ty)
                .is_some_and(|it| matches!(it.notation, Notation::Text | Notation::Lengths)) =>
            {
                Err(leaf.error(format!("a `{}` is only set as a whole", type_name())))
            }
            (Segment::Item(text), _) => self.item_along(text, rest, leaf, target),
            (Segment::Field(name), Type::Struct(record)) => {
                let place = self.member(target.ty, name);
                self.field_along((name, place), &record.fields, rest, leaf, target.path)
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
            (Some(ty), ..) => self.along(rest, leaf, Target { ty, path: &path, ..outer })?,
            (None, [], None) => self.edit(Edit::Reset),
            (None, [], Some(value)) => self.whole(&boolean(value)?),
            (None, ..) => return Err(leaf.error("this item is only `true` or `false`".into())),
        };
        let items = [Item { selector, text: text.into(), patch, at: leaf.at() }].into();
        Ok(self.edit(Edit::Items { whole: None, items }))
    }

    /// A key as the tools print it: text in quotes, a struct in braces, or else as in any file.
    fn key_selector(&mut self, text: &str, leaf: Leaf<'_>, target: Target<'_>) -> Read<Selector> {
        let mut out = Encoder::default();
        if text.starts_with(['"', '\'', '{', '(', '[']) {
            let (tree, key) =
                parse_key(text, leaf.key.at).map_err(|why| leaf.error(why.message))?;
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
            _ => {}
        }
        let (mut wholes, mut items) = (Vec::new(), Vec::new());
        for &(patch, at) in parts {
            let edit = if let Patch::Edit(edit) = patch {
                self.outline.edits.get_mut(edit as usize)
            } else {
                None
            };
            if let Some(Edit::Items { whole, items: more }) = edit {
                wholes.extend(whole.map(|whole| (whole, at)));
                items.extend(mem::take(more));
            } else {
                wholes.push((patch, at));
            }
        }
        match wholes[..] {
            [(_, first), (_, again), ..] => {
                self.complain_of_repeat(path, &quoted(name), first, again);
                return Patch::INVALID;
            }
            // Resetting a collection resets its items.
            [(reset @ Patch::Edit(_), _)] => return reset,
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
        self.edit(Edit::Items { whole: wholes.first().map(|(whole, _)| *whole), items: joined })
    }
}
