//! The checks that need final values: defaults and the zeros that fill an array must keep to their
//! ranges, and each reference must find what it names.

use alloc::format;
use alloc::string::{String, ToString};

use timer_schema::{Field, Schema, Type, Value, View};

use super::Catalog;
use crate::components::{component_name, component_type, declared_fields};
use crate::ids::{CHILD, Lists, PARENT};
use crate::patch::Patches;
use crate::patch::outline::Outline;
use crate::patch::target::{Step, Target};
use crate::patch::write::Writer;
use crate::report::{Position, Report, quoted};

pub(crate) fn check_values(
    Writer { schema, patches, .. }: &Writer<'_>,
    catalog: &Catalog,
    outline: &Outline,
    report: &mut Report,
) {
    for reference in &outline.references {
        let (id, Some(component)) = (reference.to.id, reference.component) else { continue };
        if catalog.has(id) && catalog.component(id, component as usize).is_none() {
            let (id, label) =
                (quoted(outline.ids.name(id)), component_name(schema, component as usize));
            let message =
                format!("{id} has no `{label}`, but this field is a `prototype_ref<{label}>`");
            report.add(reference.to.place.error(&reference.path, message));
        }
    }
    let mut written = Lists::default();
    for &(entry, bits, place) in &outline.relative_places {
        let owner = outline.entries.get(entry as usize);
        owner.inspect(|owner| written.of_mut(owner.id).push((bits, place)));
    }
    let mut fields = schema.types().flat_map(|(_, ty)| declared_fields(ty));
    if written.is_unused()
        && !fields.any(|field| may_go_wrong(schema, field))
        && !outline.defined().any(|(_, definition)| definition.is_withdrawn)
    {
        return;
    }
    for (id, definition) in outline.defined() {
        let (name, place, written) = (outline.ids.name(id), definition.place, written.of(id));
        let mut check = Check { outline, patches, report, name, place, written };
        for (place, bytes) in catalog.components(id) {
            let view = View::of_type(schema, component_type(schema, place), bytes);
            check.value(view, &Target::prototype(schema, name).part(place as u32));
        }
    }
}

/// Whether a field that no file sets may be outside its range, or refer to a prototype.
fn may_go_wrong(schema: &Schema, field: &Field) -> bool {
    let Some(mut default) = schema.default_of(field).cloned() else { return field.range.is_some() };
    let is_sound = schema[field.ty].is_leaf() && schema.allows(field, &default);
    let mut may = field.range.is_some() && !is_sound;
    default.for_each(|inner| may |= matches!(inner, Value::PrototypeRef(_)));
    may
}

/// Checks one prototype.
struct Check<'a> {
    outline: &'a Outline,
    patches: &'a Patches,
    report: &'a mut Report,
    name: &'a str,
    place: Position,
    /// Its own references to a child or a parent, by their bits.
    written: &'a [(u64, Position)],
}

impl Check<'_> {
    /// False after an error, since one is enough for all the items of a value.
    fn value(&mut self, view: View<'_>, target: &Target<'_>) -> bool {
        if let Some(inner) = view.some() {
            return self.value(inner, target);
        }
        if view.ty().is_leaf() {
            let value = Value::read(target.schema, view.id(), &mut view.input());
            let Some((place, why)) = value.ok().and_then(|it| self.fault(&it, target)) else {
                return true;
            };
            self.report.add(place.error(target.path(self.patches), why));
            return false;
        }
        let variant = view.variant().and_then(|_| view.input().variant().ok());
        let variant = variant.map(|place| target.part(place as u32));
        let (target, mut is_sound) = (variant.as_ref().unwrap_or(target), true);
        for part in view.parts() {
            let key = part.key.or(matches!(view.ty(), Type::Set(_)).then_some(part.value));
            let (text, item) = (key.map(|key| key.to_string()), target.part(part.index as u32));
            let item = text.as_ref().map_or(item, |text| Target { step: Step::Key(text), ..item });
            part.key
                .inspect(|key| _ = self.value(*key, &Target { ty: key.id(), field: None, ..item }));
            if is_sound || !target.has_range() {
                is_sound &= self.value(part.value, &item.of_type(part.value.id()));
            }
        }
        is_sound
    }

    fn fault(&self, value: &Value, target: &Target<'_>) -> Option<(Position, String)> {
        let message = match value {
            Value::PrototypeRef(to) if !to.id().is_empty() => {
                let name = || quoted(to.id());
                match self.outline.named(to.id()) {
                    None => format!("there is no prototype {}, which this is by default", name()),
                    Some(to) if !to.is_abstract => return None,
                    _ => format!("this refers to {}, which is abstract in the last layer", name()),
                }
            }
            Value::EntityRef(entity) => {
                let way = self.outline.relatives.get(&entity.to_bits())?;
                let missing = quoted(missing_on(way, self.name, self.outline)?);
                let written = if self.report.is_full() { &[] } else { self.written };
                let written = written.iter().rfind(|(bits, _)| *bits == entity.to_bits());
                let message = format!(
                    "the reference {} finds no child {missing}: write a child's name, `parent` or `none`",
                    quoted(way)
                );
                return Some((written.map_or(self.place, |(_, place)| *place), message));
            }
            _ => {
                let (field, (min, max)) =
                    target.field.zip(target.schema.range_of(target.field?))?;
                // A zero length is stored in ticks, which a range in seconds cannot be compared with.
                let is_zero = |value: &Value| value.as_span().map(|span| span.is_zero());
                if target.schema.allows(field, value)
                    && (is_zero(value), is_zero(min)) != (Some(true), Some(false))
                {
                    return None;
                }
                let what = match target.outer.map(Target::shape) {
                    Some(Type::Array(..)) => "has an item that is not set, and zero",
                    _ => "is not set, and its default",
                };
                let name = &*field.label.name;
                format!(
                    "`{name}` {what} is outside the field's range of {min} to {max}: give it a value"
                )
            }
        };
        Some((self.place, message))
    }
}

/// The first step of `way` that leads nowhere. Above the top, only the game knows the entities.
fn missing_on<'w>(way: &'w str, from: &str, outline: &Outline) -> Option<&'w str> {
    let mut at = String::from(from);
    for step in way.split('.') {
        at = match step {
            PARENT => at.rsplit_once(CHILD)?.0.into(),
            _ => format!("{at}{CHILD}{step}"),
        };
        if outline.named(&at).is_none() {
            return Some(step);
        }
    }
    None
}
