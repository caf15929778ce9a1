//! Paths such as `levels[0].damage`, in a key, in `reset` or in a header. Each is short for tables
//! that have one key.

use alloc::format;
use alloc::vec::Vec;

use timer_runtime::codec::Decoder;
use timer_schema::{Notation, Type, TypeId};

use super::leaf::boolean;
use super::{Read, Reader, expected};
use crate::format::parse_key;
use crate::limits::{MAX_NESTING, TOO_DEEP};
use crate::patch::target::Target;
use crate::patch::{APPENDED, Patch, REMOVED, WHOLE};
use crate::path::{Segment, segments};
use crate::report::{TextError, quoted};
use crate::tree::{Kind, Node};

/// The segments of the path in `key`, of which the first is a field.
pub(super) fn split_path<'a>(key: &Node<'a>) -> Read<Vec<Segment<'a>>> {
    match segments(key.text) {
        Some(all) if all.len() > MAX_NESTING => Err(key.error(TOO_DEEP)),
        Some(all) => Ok(all),
        None => Err(key.error(format!("the brackets in {} do not match", quoted(key.text)))),
    }
}

impl Reader<'_> {
    /// Opens the setting of `target` that the path in `key` leads through. No value is a reset.
    pub(super) fn set_path(
        &mut self,
        key: &Node,
        value: Option<&Node>,
        target: &Target,
    ) -> Read<()> {
        let at = value.map_or(key.at, Node::origin);
        self.set_along(&split_path(key)?, key, (value, at), target)
    }

    fn set_along(
        &mut self,
        path: &[Segment<'_>],
        key: &Node<'_>,
        leaf @ (value, at): (Option<&Node<'_>>, u32),
        target: &Target<'_>,
    ) -> Read<()> {
        let Some((part, rest)) = self.step(path, key, target)? else {
            return self.set_items(path, key, leaf, target);
        };
        let (inside, start) = (target.part(part), self.start());
        let is_last = rest.is_empty() && (inside.variant.is_none() || value.is_some());
        let patch = match (is_last || matches!(inside.shape(), Type::Opaque(_)), value) {
            (true, Some(value)) => self.part_value(value, &inside)?,
            (true, None) if !target.is_prototype() => Patch::Reset,
            // A component's own default is to be absent, so each of its fields is reset instead.
            (true, None) => {
                let unnamed =
                    || key.error(format!("name the fields of {} to reset", quoted(key.text)));
                let count = inside.fields().ok_or_else(unnamed)?.len() as u32;
                (0..count).for_each(|field| self.set(field, Patch::Reset, at));
                self.writer.patches.close(start)
            }
            (false, _) => {
                let set = self.set_along(rest, key, leaf, &inside);
                let parts = self.close(start, false, &inside);
                set.map(|()| parts)?
            }
        };
        self.has_edits |= value.is_none() || target.fields().is_none();
        self.set(part, patch, at);
        Ok(())
    }

    /// The part of `target` that a path starts with, and the rest of the path. `None` if it names
    /// no single part with a value of its own.
    pub(super) fn step<'p, 's>(
        &mut self,
        path: &'p [Segment<'s>],
        key: &Node<'_>,
        target: &Target<'_>,
    ) -> Read<Option<(u32, &'p [Segment<'s>])>> {
        let (segment, rest) = match path {
            _ if target.has_payload() => return Ok(Some((0, path))),
            [] | [Segment::Item("+" | "-")] => return Ok(None),
            [segment, rest @ ..] => (*segment, rest),
        };
        let index = |text: &str, count: u32| match text.parse() {
            Ok(index) if index < count => Ok(index),
            Ok(_) => Err(key.error(format!(
                "there is no item {text}: the length is {count}, and items count from 0"
            ))),
            Err(_) => Err(expected("an item's number, from 0", &key.with_text(text))),
        };
        let part = match (segment, target.fields(), target.shape()) {
            _ if matches!(target.notation(), Some(Notation::Text)) => return Ok(None),
            (Segment::Field(name), ..) if target.is_prototype() => {
                self.component_in_path(name, key)?
            }
            (Segment::Field(name), Some(fields), _) => {
                let place = self.field_named(name, fields, target);
                place.ok_or_else(|| key.error(self.unknown_field(name, fields)))?
            }
            (Segment::Field(name), _, Type::Enum(choice)) => {
                self.variant_named(&key.with_text(name), choice, target.inner())?
            }
            (Segment::Item(text), _, Type::Array(_, length)) => index(text, *length)?,
            (Segment::Item(text), _, Type::List(_)) => index(text, WHOLE)?,
            (Segment::Item(text) | Segment::Field(text), _, Type::Map(..)) => {
                self.key_in_path(text, key, target)?
            }
            _ => return Ok(None),
        };
        Ok(Some((part, rest)))
    }

    /// A key as the tools print it: text in quotes, a struct in braces, or else as in any file.
    fn key_in_path(&mut self, text: &str, path: &Node<'_>, target: &Target<'_>) -> Read<u32> {
        if !text.starts_with(['"', '\'', '{', '(', '[']) {
            return self.key(&Node::scalar(text, path.at), target);
        }
        let (tree, key) = parse_key(text, path.at)?;
        self.key(&tree.node(key), target)
    }

    /// The end of a path that adds or removes items: `drops[+]`, `drops[-]` or `marks[Burning]`.
    fn set_items(
        &mut self,
        path: &[Segment<'_>],
        key: &Node<'_>,
        (value, at): (Option<&Node<'_>>, u32),
        target: &Target<'_>,
    ) -> Read<()> {
        let (shape, name) = (target.shape(), || target.schema.type_name(target.inner()));
        let is_there = |is: bool| if is { Patch::Present } else { Patch::Absent };
        self.has_edits = true;
        let (parts, patch) = match (path, shape, value) {
            _ if matches!(target.notation(), Some(Notation::Text)) => {
                return Err(key.error(format!("a `{}` is only set as a whole", name())));
            }
            (&[Segment::Item(sign @ ("+" | "-"))], _, Some(value)) => match *shape {
                Type::List(ty) => {
                    let part = if sign == "+" { APPENDED } else { REMOVED };
                    let items = self.one_or_more(value, ty)?.into_iter();
                    ([part].into(), self.list(items, &target.part(part).of_type(target.inner()))?)
                }
                Type::Flags(_) => (self.bits(value, target)?, is_there(sign == "+")),
                Type::Map(..) if sign == "+" => {
                    let message =
                        "a dictionary gains an entry by its key: write that in place of `+`";
                    return Err(TextError::new(at, message));
                }
                Type::Set(ty) | Type::Map(ty, _) => {
                    let keys = self.one_or_more(value, ty)?.into_iter();
                    (
                        keys.map(|it| self.key(&it, target)).collect::<Read<_>>()?,
                        is_there(sign == "+"),
                    )
                }
                _ => {
                    return Err(TextError::new(
                        at,
                        format!("a `{}` cannot gain or lose items", name()),
                    ));
                }
            },
            (&[Segment::Item(text)], Type::Set(_) | Type::Flags(_), _) => {
                let parts = match shape {
                    Type::Set(_) => [self.key_in_path(text, key, target)?].into(),
                    _ => self.bits(&Node::scalar(text, key.at), target)?,
                };
                (parts, value.map(boolean).transpose()?.map_or(Patch::Reset, is_there))
            }
            ([Segment::Item(_), ..], Type::Set(_) | Type::Flags(_), _) => {
                return Err(key.error("this item is only `true` or `false`"));
            }
            ([Segment::Field(name), ..], ..) if target.is_collection() => {
                let item = quoted(&format!("[{name}]"));
                return Err(key.error(format!("an item goes in square brackets: {item}")));
            }
            ([Segment::Field(field), ..], ..) => {
                return Err(key.error(format!("a `{}` has no field {}", name(), quoted(field))));
            }
            _ if target.variant.is_some() => {
                return Err(key.error("expected a field after the choice"));
            }
            _ if target.is_collection() => return Err(key.error("name one item to reset, or none")),
            _ => return Err(key.error(format!("a `{}` has no items", name()))),
        };
        parts.into_iter().for_each(|part| self.set(part, patch, at));
        Ok(())
    }

    /// The place of each bit of some flags.
    fn bits(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read<Vec<u32>> {
        let flags = self.by_shape(node, &target.of_type(target.inner()))?;
        let bits = Decoder::new(self.writer.patches.bytes(flags)).unsigned().unwrap_or(0);
        Ok((0..u64::BITS).filter(|bit| bits >> bit & 1 == 1).collect())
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

    /// The value of a part, where that is not simply a value of its type.
    pub(super) fn part_value(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read {
        let is_entry = target.outer.is_some_and(|outer| matches!(outer.shape(), Type::Map(..)));
        // Null removes a dictionary's entry, unless it is a value of the type.
        let is_value = |reader: &mut Self| match target.schema[target.ty] {
            Type::Enum(_) => reader.member(target.ty, node.text).is_some(),
            ref other => matches!(other, Type::Option(_)),
        };
        match node.kind {
            _ if target.variant.is_some() => self.content(node, false, target),
            Kind::Null if is_entry && !is_value(self) => Ok(Patch::Absent),
            _ => Ok(self.read(node, target)),
        }
    }
}
