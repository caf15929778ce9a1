//! Structs, whose fields are inherited one by one.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::path::{Path, PathStep};
use timer_schema::{Field, StructType, Type};
use timer_source::spelling::is_same_name;

use super::path_key::Leaf;
use super::prototype::KEYWORDS;
use super::separators::items;
use super::{Read, Reader, expected};
use crate::components::{is_colour, is_component, is_rotation};
use crate::names::without_minus;
use crate::patch::target::Target;
use crate::patch::{Patch, Setting};
use crate::report::{TextError, quoted};
use crate::tree::{Kind, Node};

impl Reader<'_> {
    pub(super) fn record(
        &mut self,
        node: &Node<'_>,
        record: &StructType,
        target: Target<'_>,
    ) -> Read {
        let (name, fields) = (&*record.label.name, &record.fields[..]);
        let is_misnamed = matches!(node.kind, Kind::Table | Kind::List)
            && !node.text.is_empty()
            && !is_same_name(node.text, name)
            && !is_same_name(node.text.trim_end_matches("Prototype"), name);
        let read = match node.kind {
            _ if is_misnamed => None,
            Kind::Table | Kind::Empty => {
                Some(self.named_fields(node, fields, target.path, |reader, key| {
                    reader.member(target.ty, key)
                }))
            }
            _ if is_colour(record) => Some(self.colour(node, fields, target)?),
            _ if is_rotation(record) && node.is_scalar() && !node.text.contains('|') => {
                let start = self.writer.patches.open.len();
                self.field(node, fields, 2, target.path);
                Some(self.writer.patches.close(start))
            }
            Kind::Null if fields.is_empty() => Some(Patch::NO_FIELDS),
            Kind::Scalar if fields.is_empty() && is_same_name(node.text, name) => {
                Some(Patch::NO_FIELDS)
            }
            Kind::List if !node.text.is_empty() => {
                self.fields_in_order(node, fields, target.path)?
            }
            _ if is_component(self.schema, target.ty) && !is_tuple(fields) => None,
            _ => self.fields_in_order(node, fields, target.path)?,
        };
        read.ok_or_else(|| {
            expected(
                &format!("a table with the fields of `{}`", self.schema.type_name(target.ty)),
                node,
            )
        })
    }

    pub(super) fn named_fields(
        &mut self,
        node: &Node<'_>,
        fields: &[Field],
        path: &Path<'_>,
        mut find: impl FnMut(&mut Self, &str) -> Option<u32>,
    ) -> Patch {
        let (start, mut next, mut has_paths) = (self.writer.patches.open.len(), 0, false);
        for item in node.children() {
            // Most files keep the order of the declaration.
            let is_next =
                fields.get(next as usize).is_some_and(|field| *field.label.name == *item.key);
            let Some(place) = is_next.then_some(next).or_else(|| find(self, item.key)) else {
                match self.path_setting(&item, fields, path, &mut find) {
                    Ok(setting) => self.writer.patches.open.push(setting),
                    Err(error) => drop(self.complain(&path.join(PathStep::Name(item.key)), error)),
                }
                has_paths = true;
                continue;
            };
            self.field(&item, fields, place, path);
            next = place + 1;
        }
        if has_paths {
            let settings = self.writer.patches.open.split_off(start);
            return self.join_fields(settings, fields, path);
        }
        self.close_fields(start, path, |place| &fields[place as usize].label.name)
    }

    /// Reads an item whose key is no field's name, but may be a path that starts with one.
    #[cold]
    fn path_setting(
        &mut self,
        item: &Node<'_>,
        fields: &[Field],
        outer: &Path<'_>,
        find: &mut dyn FnMut(&mut Self, &str) -> Option<u32>,
    ) -> Read<Setting> {
        let unknown =
            |reader: &Self, name| TextError::new(item.key_at, reader.unknown_field(name, fields));
        let leaf = Leaf::of(item).ok_or_else(|| unknown(self, item.key))?;
        let (name, rest) = leaf.split()?;
        let place = find(self, name).ok_or_else(|| unknown(self, name))?;
        let field = &fields[place as usize];
        self.setting_along(
            place,
            &rest,
            leaf,
            Target::of(field, &outer.join(PathStep::Name(&field.label.name))),
        )
    }

    /// `[1, 2]` for a vector, or a lone `5` for a struct of one number. `None` for any other shape.
    pub(super) fn fields_in_order(
        &mut self,
        node: &Node<'_>,
        fields: &[Field],
        path: &Path<'_>,
    ) -> Read<Option<Patch>> {
        let node = if node.kind == Kind::List { &node.with_text("") } else { node };
        let separators = match fields {
            [first, _, ..] if fields.iter().all(|field| field.ty == first.ty) => {
                self.separators(node, first.ty, Some(fields.len()))?
            }
            _ => &['|'],
        };
        let values: Vec<_> = match (fields, items(node, separators)) {
            ([only], _) if node.is_scalar() => match self.schema[only.ty] {
                Type::Struct(_)
                | Type::Option(_)
                | Type::List(_)
                | Type::Set(_)
                | Type::Array(..) => {
                    return Ok(None);
                }
                _ => [*node].into(),
            },
            (_, Some(items)) => items.take(fields.len() + 1).collect(),
            (_, None) => return Ok(None),
        };
        if values.len() != fields.len() {
            let names: Vec<_> = fields.iter().take(12).map(|field| &*field.label.name).collect();
            let (count, found) = (fields.len(), items(node, separators).map_or(1, Iterator::count));
            let between = if node.is_scalar() { " with `|` between them" } else { "" };
            let message =
                format!("expected {count} values ({}){between}, found {found}", names.join(", "));
            return Err(TextError::new(node.at, message));
        }
        let start = self.writer.patches.open.len();
        for (place, value) in (0..).zip(values) {
            self.field(&value.without_key(), fields, place, path);
        }
        Ok(Some(self.writer.patches.close(start)))
    }

    #[inline]
    pub(super) fn field(
        &mut self,
        node: &Node<'_>,
        fields: &[Field],
        place: u32,
        outer: &Path<'_>,
    ) {
        let field = &fields[place as usize];
        let patch =
            self.read(node, Target::of(field, &outer.join(PathStep::Name(&field.label.name))));
        self.writer.patches.open.push(Setting {
            field: place,
            patch,
            owner: self.owner,
            at: node.origin(),
        });
    }

    /// Sorts the open settings from `start` on, reports those given twice, and closes them.
    pub(super) fn close_fields<'n>(
        &mut self,
        start: usize,
        path: &Path<'_>,
        name: impl Fn(u32) -> &'n str,
    ) -> Patch {
        let open = &mut self.writer.patches.open[start..];
        if !open.is_sorted_by(|left, right| left.field < right.field) {
            open.sort_unstable_by_key(|setting| (setting.field, setting.at));
            let repeats = open.windows(2).filter(|pair| pair[0].field == pair[1].field);
            for (first, again) in repeats.map(|pair| (pair[0], pair[1])).collect::<Vec<_>>() {
                let name = name(first.field);
                self.complain_of_repeat(
                    &path.join(PathStep::Name(name)),
                    &quoted(name),
                    first.at,
                    again.at,
                );
            }
        }
        self.writer.patches.close(start)
    }

    #[cold]
    pub(super) fn unknown_field(&self, key: &str, fields: &[Field]) -> String {
        if KEYWORDS.iter().any(|(word, _)| is_same_name(key, word)) {
            return format!(
                "{} belongs to the prototype: move it up, beside the components",
                quoted(key)
            );
        }
        if without_minus(key).is_some() {
            return format!(
                "unknown field {}: to undo an inherited value, list the field in `reset`",
                quoted(key)
            );
        }
        let mut message = self.unknown("field", key, fields.iter().map(|field| &*field.label.name));
        if !message.ends_with('?') {
            message += " (a field marked `[ExcludeFromPrototype]` cannot be set)";
        }
        message
    }
}

fn is_tuple(fields: &[Field]) -> bool {
    fields.first().is_some_and(|field| *field.label.name == *"0")
}
