//! Paths such as `levels[0].damage`, in a key, in `reset` or in a header. Each is short for tables
//! that have one key.

use alloc::format;
use alloc::vec::Vec;

use timer_schema::{Notation, Type};

use super::leaf::boolean;
use super::{Read, Reader, expected};
use crate::format::parse_key;
use crate::limits::{MAX_NESTING, TOO_DEEP};
use crate::patch::target::{Step, Target};
use crate::patch::{Patch, WHOLE};
use crate::path::{Segment, segments};
use crate::report::quoted;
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
    /// Reads an item of the table for `target` whose key is a path.
    pub(super) fn path_key(&mut self, item: &Node<'_>, target: &Target<'_>) {
        if let Err(error) = self.set_path(&item.key_as_value(), Some(item), target) {
            self.complain(&target.join(Step::Name(item.key)), error);
        }
    }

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
            let (parts, patch) = self.path_end(path, key, value, target)?;
            parts.into_iter().for_each(|part| self.set(part, patch, at));
            self.has_edits = true;
            return Ok(());
        };
        let (inside, start) = (target.part(part), self.start());
        let is_last = rest.is_empty() && (inside.variant.is_none() || value.is_some());
        let patch = match (is_last || matches!(inside.shape(), Type::Opaque(_)), value) {
            (true, Some(value)) => self.part_value(value, &inside)?,
            (true, None) if !target.is_prototype() || !rest.is_empty() => Patch::Reset,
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

    /// The parts that the rest of a path sets where [`step`](Self::step) stops, and their patch.
    fn path_end(
        &mut self,
        rest: &[Segment<'_>],
        key: &Node<'_>,
        value: Option<&Node<'_>>,
        target: &Target<'_>,
    ) -> Read<(Vec<u32>, Patch)> {
        let presence = || Ok(value.map(boolean).transpose()?.map_or(Patch::Reset, Patch::presence));
        Err(key.error(match (rest, target.shape(), value) {
            _ if matches!(target.notation(), Some(Notation::Text)) => {
                format!("a `{}` is only set as a whole", target.type_name())
            }
            ([Segment::Item(sign @ ("+" | "-"))], _, Some(value)) => {
                return self.added_or_removed(*sign == "+", value, target);
            }
            ([Segment::Item("+" | "-")], ..) => "name one item to reset, or none".into(),
            ([Segment::Item(text)], Type::Set(_), _) => {
                return Ok(([self.key_in_path(text, key, target)?].into(), presence()?));
            }
            ([Segment::Item(text)], Type::Flags(_), _) => {
                return Ok((self.bits(&Node::scalar(text, key.at), target)?, presence()?));
            }
            ([Segment::Field(name), ..], ..) if target.is_collection() => {
                format!("an item goes in square brackets: {}", quoted(&format!("[{name}]")))
            }
            ([Segment::Field(name), ..], ..) => {
                format!("a `{}` has no field {}", target.type_name(), quoted(name))
            }
            _ if target.is_collection() => "this item is only `true` or `false`".into(),
            _ if target.variant.is_some() => "expected a field after the choice".into(),
            _ => format!("a `{}` has no items", target.type_name()),
        }))
    }

    /// The value of a part, where that is not simply a value of its type.
    pub(super) fn part_value(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read {
        let is_entry = target.outer.is_some_and(|outer| matches!(outer.shape(), Type::Map(..)));
        // Null removes a dictionary's entry, unless it is a value of the type.
        let is_value = |reader: &mut Self| match target.schema[target.ty] {
            Type::Enum(_) => reader.member(target.ty, node.text).is_some(),
            ref other => matches!(other, Type::Option(_)),
        };
        // A sheet has only the word, which a number or a length cannot be.
        let is_null = match node.kind {
            Kind::Cell(_) => node.text == "null" && self.measure(target.ty).is_some(),
            kind => kind == Kind::Null,
        };
        match () {
            _ if target.variant.is_some() => self.content(node, false, target),
            _ if is_entry && is_null && !is_value(self) => Ok(Patch::Absent),
            _ => Ok(self.read(node, target)),
        }
    }
}
