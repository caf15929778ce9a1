//! Structs, whose fields are inherited one by one.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_schema::{Field, StructType, Type};
use timer_source::spelling::is_same_name;

use super::colour::check_parts;
use super::separators::items;
use super::{Read, Reader, expected};
use crate::components::{is_colour, is_component, is_rotation};
use crate::keys::KEYWORDS;
use crate::meaning::Meaning;
use crate::names::{answers_to, field_named, without_minus};
use crate::patch::Patch;
use crate::patch::target::Target;
use crate::report::quoted;
use crate::tree::{Kind, Node};

impl Reader<'_> {
    pub(super) fn record(
        &mut self,
        node: &Node<'_>,
        record: &StructType,
        target: &Target<'_>,
    ) -> Read {
        let (name, fields) = (&*record.label.name, &record.fields[..]);
        let is_named = matches!(node.kind, Kind::Table | Kind::List) && !node.text.is_empty();
        let written = match is_named && !is_same_name(node.text, name) {
            true => node.text.trim_end_matches("Prototype"),
            false => node.text,
        };
        self.note(if is_named { written } else { "" }, || Meaning::Type(target.ty));
        let built_in = || Some(name.split_once("::")?.1.trim_end_matches("Prototype"));
        let is_misnamed =
            is_named && !answers_to(&record.label, written) && built_in() != Some(written);
        let is_tuple = || fields.first().is_some_and(|field| *field.label.name == *"0");
        let read = match node.kind {
            _ if is_misnamed => None,
            Kind::Table | Kind::Empty => {
                if is_colour(record) {
                    check_parts(node)?;
                }
                Some(self.named_fields(node, fields, target))
            }
            _ if is_colour(record) => Some(self.colour(node, fields, target)?),
            _ if is_rotation(record) && node.is_scalar() && !node.text.contains('|') => {
                let start = self.start();
                self.field(node, fields, 2, target);
                Some(self.writer.patches.close(start))
            }
            Kind::Null if fields.is_empty() => Some(Patch::NO_PARTS),
            Kind::Scalar if fields.is_empty() && answers_to(&record.label, node.text) => {
                Some(Patch::NO_PARTS)
            }
            Kind::List if !node.text.is_empty() => self.fields_in_order(node, fields, target)?,
            _ if is_component(self.schema, target.ty) && !is_tuple() => None,
            _ => self.fields_in_order(node, fields, target)?,
        };
        let what = || format!("a table with the fields of `{}`", self.schema.type_name(target.ty));
        read.ok_or_else(|| expected(&what(), node))
    }

    /// The fields of `target`'s struct, or of one of its variants.
    pub(super) fn named_fields(&mut self, node: &Node, fields: &[Field], target: &Target) -> Patch {
        let (start, mut next, mut has_paths) = (self.start(), 0, false);
        for item in node.children() {
            // Most files keep the order of the declaration.
            let is_next = fields.get(next as usize).is_some_and(|it| *it.label.name == *item.key);
            let place = (is_next && !self.is_noting())
                .then_some(next)
                .or_else(|| self.field_named(item.key, fields, target));
            if let Some(place) = place {
                // A column may name a union's choice, beside others that set its fields.
                has_paths |= matches!(item.kind, Kind::Cell(_));
                self.field(&item, fields, place, target);
                next = place + 1;
                continue;
            }
            has_paths = true;
            self.path_key(&item, target);
        }
        self.close(start, has_paths, target)
    }

    pub(super) fn field_named(&mut self, name: &str, fields: &[Field], of: &Target) -> Option<u32> {
        if of.variant.is_some() { field_named(fields, name) } else { self.member(of.inner(), name) }
    }

    /// `[1, 2]` for a vector, or a lone `5` for a struct of one number. `None` for any other shape.
    pub(super) fn fields_in_order(
        &mut self,
        node: &Node<'_>,
        fields: &[Field],
        target: &Target<'_>,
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
                Type::Struct(_) | Type::Option(_) => return Ok(None),
                Type::List(_) | Type::Set(_) | Type::Array(..) => return Ok(None),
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
            return Err(node.error(message));
        }
        let start = self.start();
        for (place, value) in (0..).zip(values) {
            self.field(&value.without_key(), fields, place, target);
        }
        Ok(Some(self.writer.patches.close(start)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn field(&mut self, node: &Node, fields: &[Field], place: u32, outer: &Target) {
        let patch = self.read(node, &outer.field(&fields[place as usize], place));
        self.set(place, patch, node.origin());
    }

    #[cold]
    pub(super) fn unknown_field(&self, key: &str, fields: &[Field]) -> String {
        let name = quoted(key);
        if KEYWORDS.iter().any(|(word, _)| is_same_name(key, word)) {
            return format!("{name} belongs to the prototype: move it up, beside the components");
        }
        if let Some(list) = key.strip_suffix('+') {
            return format!(
                "unknown field {name}: to append, write {}",
                quoted(&format!("{}[+]", list.trim()))
            );
        }
        if without_minus(key).is_some() {
            return format!(
                "unknown field {name}: to undo an inherited value, list the field in `reset`"
            );
        }
        let mut message = self.unknown("field", key, fields.iter().map(|field| &*field.label.name));
        if !message.ends_with('?') {
            message += " (a field that is `[Removed]` or `[ExcludeFromPrototype]` cannot be set)";
        }
        message
    }
}
