//! The components in a schema of prototypes.

use timer_schema::{Field, Schema, StructType, Type, TypeId};

/// The fields of the schema's root: one `Option` for each component.
pub fn components(schema: &Schema) -> &[Field] {
    match &schema[schema.root()] {
        Type::Struct(root) => &root.fields,
        _ => &[],
    }
}

/// What the option at this place among the [`components`] holds.
pub fn component_type(schema: &Schema, place: usize) -> TypeId {
    let field = components(schema)[place].ty;
    if let Type::Option(item) = schema[field] { item } else { field }
}

/// A component's name as it was declared.
pub fn component_name(schema: &Schema, place: usize) -> &str {
    match &schema[component_type(schema, place)] {
        Type::Opaque(name) => name,
        ty => &ty.label().unwrap_or(&components(schema)[place].label).name,
    }
}

/// The name of a field for a path. The root's fields go by the names of their components.
pub(crate) fn field_name<'s>(
    schema: &'s Schema,
    ty: TypeId,
    fields: &'s [Field],
    place: u32,
) -> &'s str {
    match ty == schema.root() {
        true => component_name(schema, place as usize),
        false => &fields[place as usize].label.name,
    }
}

pub(crate) fn is_component(schema: &Schema, ty: TypeId) -> bool {
    (0..components(schema).len()).any(|place| component_type(schema, place) == ty)
}

/// The type inside any options.
pub(crate) fn without_options(schema: &Schema, mut ty: TypeId) -> TypeId {
    while let Type::Option(item) = schema[ty] {
        ty = item;
    }
    ty
}

/// Whether a struct is the built-in colour.
#[inline]
pub fn is_colour(record: &StructType) -> bool {
    *record.label.name == *"ColorRGBA"
        && record.fields.iter().map(|field| &*field.label.name).eq(["r", "g", "b", "a"])
}
