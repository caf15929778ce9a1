//! The checks of final values that no line of a file accounts for: defaults, the zeros that fill an
//! array, and references to a prototype that a later layer made abstract.

use alloc::format;
use alloc::string::String;

use timer_runtime::path::{Path, PathStep};
use timer_schema::{Field, Schema, Type, Value, View};

use super::Catalog;
use crate::components::{component_name, component_type, declared_fields};
use crate::patch::outline::Outline;
use crate::path::path_text;
use crate::report::{Report, quoted};

pub(crate) fn check_values(
    schema: &Schema,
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
    let mut fields = schema.types().flat_map(|(_, ty)| declared_fields(ty));
    if !fields.any(|field| may_go_wrong(schema, field))
        && !outline.defined().any(|(_, definition)| definition.is_withdrawn)
    {
        return;
    }
    for (id, definition) in outline.defined() {
        let path = Path::ROOT.join(PathStep::Name(outline.ids.name(id)));
        for (place, bytes) in catalog.components(id) {
            let view = View::of_type(schema, component_type(schema, place), bytes);
            let path = path.join(PathStep::Name(component_name(schema, place)));
            walk(schema, outline, view, &path, &mut |path, message| {
                report.add(definition.place.error(path_text(path), message));
            });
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

fn walk(
    schema: &Schema,
    outline: &Outline,
    view: View<'_>,
    path: &Path<'_>,
    found: &mut dyn FnMut(&Path<'_>, String),
) {
    if let Some(inner) = view.some() {
        return walk(schema, outline, inner, path, found);
    }
    if let Some(Value::PrototypeRef(target)) = leaf(schema, view).filter(|_| view.bytes() != [0]) {
        let (name, target) = (quoted(target.id()), outline.named(target.id()));
        return match target {
            None => found(path, format!("there is no prototype {name}, which this is by default")),
            Some(target) if target.is_abstract => {
                found(path, format!("this refers to {name}, which is abstract in the last layer"));
            }
            Some(_) => {}
        };
    }
    let path = view.variant().map_or(*path, |it| path.join(PathStep::Name(&it.label.name)));
    for part in view.parts() {
        // The one value of a variant has no name in a key.
        let is_payload =
            view.variant().is_some() && part.field.is_some_and(|it| *it.label.name == *"0");
        let path = if is_payload { path } else { path.join(part.step()) };
        part.key.inspect(|key| walk(schema, outline, *key, &path, found));
        match part.field.and_then(|field| Some((field, schema.range_of(field)?))) {
            Some((field, (min, max))) if !is_within(schema, part.value, field) => {
                let what = match part.value.some().unwrap_or(part.value).ty() {
                    Type::Array(..) => "has an item that is not set, and zero",
                    _ => "is not set, and its default",
                };
                let name = &*field.label.name;
                found(
                    &path,
                    format!(
                        "`{name}` {what} is outside the field's range of {min} to {max}: give it a value"
                    ),
                );
            }
            Some(_) => {}
            None => walk(schema, outline, part.value, &path, found),
        }
    }
}

fn leaf(schema: &Schema, view: View<'_>) -> Option<Value> {
    view.ty().is_leaf().then(|| Value::read(schema, view.id(), &mut view.input()).ok())?
}

fn is_within(schema: &Schema, view: View<'_>, field: &Field) -> bool {
    let Some(value) = leaf(schema, view) else {
        let mut parts = view.some().into_iter().chain(view.parts().map(|part| part.value));
        return parts.all(|part| is_within(schema, part, field));
    };
    // A zero length is stored in ticks, which a range in seconds cannot be compared with.
    let is_zero = |value: &Value| value.as_span().map(|span| span.is_zero());
    let least = schema.range_of(field).and_then(|(min, _)| is_zero(min));
    schema.allows(field, &value) && (is_zero(&value), least) != (Some(true), Some(false))
}
