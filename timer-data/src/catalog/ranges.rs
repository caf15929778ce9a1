//! The check of `[Range]` on values that no file wrote: defaults, and the zeros that fill an array.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::codec::{DecodeError, Decoder, Encoder};
use timer_runtime::path::{Path, PathKey, PathStep};
use timer_schema::{Field, Schema, Type, TypeId, Value};

use super::Catalog;
use crate::components::{component_name, component_type, components};
use crate::patch::Patch;
use crate::patch::outline::Outline;
use crate::patch::write::Writer;
use crate::path::path_text;
use crate::report::Report;

/// Reports each final value that is outside its range. A written one was checked where it stands,
/// so this looks only into the types that have a field whose default is outside its range.
pub(crate) fn check_ranges(
    catalog: &Catalog,
    outline: &Outline,
    writer: &mut Writer<'_>,
    report: &mut Report,
) {
    let schema = writer.schema;
    let mut is_suspect: Vec<_> =
        schema.types().map(|(id, _)| has_bad_default(writer, id)).collect();
    if !is_suspect.contains(&true) {
        return;
    }
    while spread(schema, &mut is_suspect) {}
    for (id, definition) in outline.defined() {
        let path = Path::ROOT.join(PathStep::Name(outline.ids.name(id)));
        let mut found = |path: &Path<'_>, message| {
            report.add(definition.place.error(path_text(path), message));
        };
        for place in catalog
            .components_of(id)
            .filter(|place| is_suspect[components(schema)[*place].ty.index()])
        {
            let path = path.join(PathStep::Name(component_name(schema, place)));
            let input = &mut Decoder::new(catalog.component(id, place).unwrap_or_default());
            let mut walk = Walk { schema, is_suspect: &is_suspect, found: &mut found };
            // The catalog wrote these bytes itself.
            let _ = walk.value(component_type(schema, place), input, &path);
        }
    }
}

/// Marks the types that hold a marked one, and tells whether there were any.
fn spread(schema: &Schema, is_marked: &mut [bool]) -> bool {
    let mut has_spread = false;
    for (id, ty) in schema.types() {
        let in_fields = |fields: &[Field]| fields.iter().any(|field| is_marked[field.ty.index()]);
        let holds_one = match ty {
            Type::Struct(record) => in_fields(&record.fields),
            Type::Enum(choice) => choice.variants.iter().any(|variant| in_fields(&variant.fields)),
            Type::Option(item) | Type::List(item) | Type::Array(item, _) | Type::Map(_, item) => {
                is_marked[item.index()]
            }
            _ => false,
        };
        has_spread |= holds_one && !is_marked[id.index()];
        is_marked[id.index()] |= holds_one;
    }
    has_spread
}

fn has_bad_default(writer: &mut Writer<'_>, ty: TypeId) -> bool {
    let schema = writer.schema;
    let mut is_bad = |fields: &[Field], variant: Option<u32>| {
        let mut out = Encoder::default();
        let written = match variant {
            _ if fields.iter().all(|field| field.range.is_none()) => return false,
            Some(place) => writer.write_variant(ty, place, Patch::NO_FIELDS, &mut out),
            None => writer.write(ty, Patch::NO_FIELDS, Patch::NO_FIELDS, &mut out),
        };
        let input = &mut Decoder::new(out.written());
        written.is_ok()
            && variant.is_none_or(|_| input.unsigned().is_ok())
            && fields.iter().any(|field| {
                Value::read(schema, field.ty, input)
                    .is_ok_and(|value| refusal(schema, field, value).is_some())
            })
    };
    match &schema[ty] {
        Type::Struct(record) => is_bad(&record.fields, None),
        Type::Enum(choice) => {
            (0..).zip(&choice.variants).any(|(place, it)| is_bad(&it.fields, Some(place)))
        }
        _ => false,
    }
}

fn refusal(schema: &Schema, field: &Field, mut value: Value) -> Option<String> {
    let (min, max) = schema.range_of(field)?;
    let mut is_allowed = schema.allows(field, &value);
    // A zero length is stored in ticks, which a range in seconds cannot be compared with.
    if min.as_span().is_some_and(|min| !min.is_zero()) {
        value.for_each(|inner| is_allowed &= inner.as_span().is_none_or(|span| !span.is_zero()));
    }
    let (name, is_array) = (&*field.label.name, matches!(value, Value::Array(_)));
    let what = if is_array {
        "has an item that is not set, and zero"
    } else {
        "is not set, and its default"
    };
    (!is_allowed).then(|| {
        format!("`{name}` {what} is outside the field's range of {min} to {max}: give it a value")
    })
}

struct Walk<'a> {
    schema: &'a Schema,
    is_suspect: &'a [bool],
    found: &'a mut dyn FnMut(&Path<'_>, String),
}

impl Walk<'_> {
    fn value(
        &mut self,
        ty: TypeId,
        input: &mut Decoder<'_>,
        path: &Path<'_>,
    ) -> Result<(), DecodeError> {
        let schema = self.schema;
        let (count, key, item) = match &schema[ty] {
            Type::Struct(record) if self.is_suspect[ty.index()] => {
                return self.fields(&record.fields, input, path);
            }
            Type::Enum(choice) if self.is_suspect[ty.index()] => {
                let variant = &choice.variants[input.unsigned()? as usize];
                return self.fields(
                    &variant.fields,
                    input,
                    &path.join(PathStep::Name(&variant.label.name)),
                );
            }
            _ if !self.is_suspect[ty.index()] => return schema.skip(ty, input),
            Type::Option(item) => {
                return if input.flag()? { self.value(*item, input, path) } else { Ok(()) };
            }
            Type::Array(item, length) => (*length as usize, None, *item),
            Type::List(item) => (input.length()?, None, *item),
            Type::Map(key, item) => (input.length()?, Some(*key), *item),
            _ => return Ok(()),
        };
        (0..count).try_for_each(|index| {
            match key.map(|key| Value::read(schema, key, input)).transpose()? {
                Some(key) => {
                    self.value(item, input, &path.join(PathStep::Key(PathKey::shown(&key))))
                }
                None => self.value(item, input, &path.join(PathStep::Index(index))),
            }
        })
    }

    fn fields(
        &mut self,
        fields: &[Field],
        input: &mut Decoder<'_>,
        outer: &Path<'_>,
    ) -> Result<(), DecodeError> {
        for field in fields {
            let path = outer.join(PathStep::Name(&field.label.name));
            if field.range.is_none() {
                self.value(field.ty, input, &path)?;
            } else if let Some(message) =
                refusal(self.schema, field, Value::read(self.schema, field.ty, input)?)
            {
                (self.found)(&path, message);
            }
        }
        Ok(())
    }
}
