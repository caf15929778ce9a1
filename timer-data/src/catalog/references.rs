//! The checks of references that need the prototypes' final values.

use alloc::format;
use alloc::string::String;

use timer_runtime::codec::Decoder;
use timer_schema::{Schema, Type, Value};

use super::Catalog;
use crate::components::component_name;
use crate::patch::outline::Outline;
use crate::report::{Report, quoted, shortened};

/// Checks the references that no mention in a file accounts for: a declared default, and one to a
/// prototype that a later layer made abstract.
pub(crate) fn check_final_references(
    schema: &Schema,
    catalog: &Catalog,
    outline: &Outline,
    report: &mut Report,
) {
    let dangling = |mut value: Value| {
        let mut found = None;
        value.for_each(|inner| match inner {
            Value::PrototypeRef(target) if !target.is_none() => {
                let exists = outline
                    .ids
                    .find(target.id())
                    .and_then(|id| catalog.bytes_of(outline.present(id)))
                    .is_some();
                found = found.take().or((!exists).then(|| String::from(target.id())));
            }
            _ => {}
        });
        found
    };
    let fields = schema
        .types()
        .flat_map(|(_, ty)| if let Type::Struct(record) = ty { &record.fields[..] } else { &[] });
    let mut defaults = fields.filter_map(|field| schema.default_of(field).cloned());
    let has_withdrawn = outline.has_withdrawn();
    if report.errors() > 0
        || !(has_withdrawn || defaults.any(|default| dangling(default).is_some()))
    {
        return;
    }
    for (id, definition) in outline.defined() {
        let read = |bytes| Value::read(schema, schema.root(), &mut Decoder::new(bytes)).ok();
        if let Some(target) = catalog.bytes_of(id).and_then(read).and_then(dangling) {
            let message = match outline.named(&target) {
                Some(_) if has_withdrawn => {
                    format!(
                        "this prototype refers to {}, which is abstract in the last layer",
                        quoted(&target)
                    )
                }
                _ => format!(
                    "there is no prototype {}, which a field of this one refers to by default",
                    quoted(&target)
                ),
            };
            report.add(definition.place.error(shortened(outline.ids.name(id)), message));
        }
    }
}

/// Reports references to a prototype that lacks the component in the field's label.
pub(crate) fn check_labels(
    outline: &Outline,
    schema: &Schema,
    catalog: &Catalog,
    report: &mut Report,
) {
    for (mention, path, component) in &outline.labelled {
        if catalog.bytes_of(mention.id).is_some()
            && catalog.component(mention.id, *component as usize).is_none()
        {
            let (id, label) =
                (quoted(outline.ids.name(mention.id)), component_name(schema, *component as usize));
            let message =
                format!("{id} has no `{label}`, but this field is a `prototype_ref<{label}>`");
            report.add(mention.place.error(path.clone(), message));
        }
    }
}
