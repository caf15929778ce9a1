//! What the header of a sheet's column stands for: a path, and perhaps a unit.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_schema::{Schema, Type, TypeId};
use timer_source::spelling::{self, is_same_name};

use super::children::is_children;
use super::path_key::split_path;
use super::{Read, Reader};
use crate::components::{component_name, component_type, declared_count, without_options};
use crate::format::receiver::{Heading, Holds, Receiver};
use crate::keys::{KEYWORDS, Part};
use crate::limits::{MAX_NESTING, TOO_DEEP};
use crate::names::nearest;
use crate::patch::target::Target;
use crate::path::{Segment, segments, split_at_dots};
use crate::report::{TextError, quoted};
use crate::style::Style;
use crate::tree::Node;
use crate::unit::Unit;

impl Reader<'_> {
    /// `None` for a column that is skipped.
    pub(super) fn heading<'h>(&mut self, header: &'h str, at: u32) -> Option<Heading<'h>> {
        let bracketed = header
            .strip_suffix([')', ']', '）'])
            .and_then(|text| text.rsplit_once(['(', '[', '（']))
            .filter(|_| !self.ends_in_item(header, at))
            .or_else(|| Some((header.strip_suffix('%')?, "%")));
        let path = bracketed.map_or(header, |(path, _)| path.trim());
        let remark = bracketed.map_or("", |(_, remark)| remark.trim().trim_start_matches("in "));
        let style = Style::of(remark);
        let mut parts: Vec<_> = split_at_dots(path).map(Cow::from).collect();
        if parts.len() >= MAX_NESTING {
            self.error(TextError::new(at, TOO_DEEP));
            return None;
        }
        if self.is_for_notes(path) {
            return None;
        }
        // A child's column is read like its owner's.
        let (name, (path, nested)) = (parts.join("."), self.within_children(path));
        let key = Node::scalar(path, at);
        let checked = self.column_type(&key, 0).and_then(|ty| match ty {
            _ if matches!(style.unit, Unit::Remark | Unit::Rate) && self.may_end_a_key(&key) => Err(key.error(
                "the brackets may be part of the dictionary's key: put all of the key in square brackets",
            )),
            Some(ty) => self.contents(ty, remark, style.unit).map_err(|why| key.error(why)),
            None if matches!(self.part(path), Some(Part::Keyword(_))) => Ok((Holds::Text, false)),
            None => Ok((Holds::Numbers, false)),
        });
        let (holds, has_items) = checked.map_err(|error| self.error_in(&name, error)).ok()?;
        if let Ok(Some(place)) = self.implied_component(path) {
            parts.insert(nested, String::from(component_name(self.schema, place)).into());
        }
        Some(Heading { holds, has_items, parts, style })
    }

    /// A header without each `children.NAME` at its start, and how many parts those were.
    fn within_children<'h>(&mut self, mut path: &'h str) -> (&'h str, usize) {
        let mut count = 0;
        while let (first, rest) = path.split_once('.').unwrap_or((path, ""))
            && is_children(first)
            && self.part(first).is_none()
            && self.components_with_field(first).is_empty()
        {
            (path, count) = (rest.split_once('.').map_or("", |(_, rest)| rest), count + 2);
        }
        (path, count)
    }

    /// The component of a header that starts with a field's name, which only one may have.
    fn implied_component(&mut self, header: &str) -> Result<Option<usize>, String> {
        let (name, declared) = (first_name(header), declared_count(self.schema));
        // A declared field wins over an engine's component.
        if self
            .part(name)
            .is_some_and(|it| !matches!(it, Part::Component(at) if at as usize >= declared))
        {
            return Ok(None);
        }
        match self.components_with_field(name)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            [first, second, ..] => {
                let [first, second] = [first, second]
                    .map(|place| quoted(&format!("{}.{name}", component_name(self.schema, place))));
                Err(format!(
                    "several components have this field: name one, as in {first} or {second}"
                ))
            }
        }
    }

    /// Whether a header starts with a declared name, or with a misspelling of one.
    pub(super) fn resembles_a_name(&mut self, header: &str, has_id: bool) -> bool {
        let (schema, name) = (self.schema, first_name(header));
        let components = (0..declared_count(schema)).map(|place| component_name(schema, place));
        // "New" and "Reset" are everyday words.
        let keywords = KEYWORDS[..2].iter().map(|(name, _)| *name);
        let names = field_names(schema).chain(components).chain(keywords);
        // So are an engine's `Name` and `Text`.
        let is_plain = |at| (at as usize) < declared_count(schema) || header.contains('.');
        matches!(self.part(name), Some(Part::Component(at)) if is_plain(at))
            || self.within_children(header).1 > 0
            || !self.components_with_field(name).is_empty()
            || match has_id {
                true => nearest(name, names).is_some(),
                // A table of calculations may well have `xp`, in a game that has `hp`.
                false => spelling::nearest(name, names, |length| length / 4).is_some(),
            }
    }

    /// Whether the header ends like `drops[2]`, and not in a unit or a remark like `dash [s]`.
    fn ends_in_item(&mut self, header: &str, at: u32) -> bool {
        let key = Node::scalar(self.within_children(header).0, at);
        let Some(&[.., Segment::Item(text)]) = segments(key.text).as_deref() else { return false };
        let Ok(Some(ty)) = self.column_type(&key, 1) else { return false };
        let ty = without_options(self.schema, ty);
        let is_attached = header.rsplit_once('[').is_some_and(|(before, _)| !before.ends_with(' '));
        let is_index =
            text.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
        match self.schema[ty] {
            Type::Array(..) | Type::List(_) | Type::Opaque(_) => is_index,
            Type::Map(..) => true,
            Type::Set(_) => is_attached,
            Type::Flags(_) => is_attached || self.member(ty, text).is_some(),
            _ => false,
        }
    }

    /// Whether a path ends in a text key, which in `prices.Potion (Large)` may go on in the brackets.
    fn may_end_a_key(&mut self, key: &Node<'_>) -> bool {
        if key.text.ends_with(']') || !key.text.contains('.') {
            return false;
        }
        let Ok(Some(outer)) = self.column_type(key, 1) else { return false };
        let schema = self.schema;
        matches!(schema[without_options(schema, outer)], Type::Map(key, _) if matches!(schema[key], Type::Text(_)))
    }

    /// Whether a column is plainly for people, and could not be meant for the game.
    fn is_for_notes(&mut self, name: &str) -> bool {
        let singular = name.trim_end_matches(['s', 'S']);
        ["note", "comment", "remark"].iter().any(|known| is_same_name(singular, known))
            && self.part(name).is_none()
            && self.components_with_field(name).is_empty()
    }

    /// Checks a header's path but for `skipped` segments at its end, and gives the type that it
    /// leads to. `None` for a keyword, and for a path into a value such as a timer.
    fn column_type(&mut self, key: &Node<'_>, skipped: usize) -> Read<Option<TypeId>> {
        let (schema, mut path) = (self.schema, split_path(key)?);
        path.truncate(path.len() - skipped);
        let (false, Segment::Field(first)) = (key.text.is_empty(), path[0]) else {
            return Ok(None);
        };
        match (self.implied_component(first).map_err(|why| key.error(why))?, self.part(first)) {
            (Some(place), _) => path.insert(0, Segment::Field(component_name(schema, place))),
            (_, Some(Part::Keyword(_))) => return Ok(None),
            (_, None) if path.len() == 1 => {
                let message = self.unknown_key("name", first, &Vec::from_iter(field_names(schema)));
                return Err(key.error(message + " (a column for notes starts with `#`)"));
            }
            _ => {}
        }
        self.type_along(&path, key, &Target::prototype(schema, ""))
    }

    fn type_along(
        &mut self,
        path: &[Segment],
        key: &Node,
        target: &Target,
    ) -> Read<Option<TypeId>> {
        if let Some((part, rest)) = self.step(path, key, target)? {
            return self.type_along(rest, key, &target.part(part));
        }
        let is_end = matches!(path, [] | [Segment::Item("+" | "-")]) && target.variant.is_none();
        Ok((is_end || matches!(target.shape(), Type::Opaque(_))).then_some(target.ty))
    }
}

fn field_names(schema: &Schema) -> impl Iterator<Item = &str> {
    let fields = |place| schema[component_type(schema, place)].fields();
    (0..declared_count(schema)).flat_map(fields).map(|field| &*field.label.name)
}

/// What a header has before its first dot or bracket.
fn first_name(header: &str) -> &str {
    header.split(['.', '[', '(', '（']).next().unwrap_or_default().trim()
}
