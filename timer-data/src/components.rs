//! The components in a schema of prototypes.

use timer_schema::{Field, Schema, StructType, Type, TypeId};

/// The fields of the schema's root: one `Option` for each component.
pub fn components(schema: &Schema) -> &[Field] {
    match &schema[schema.root()] {
        Type::Struct(root) => &root.fields,
        _ => &[],
    }
}

/// The attribute of a component that is an engine's own.
pub(crate) const FOREIGN: &str = "Reflected";
/// What a prototype has besides components.
pub(crate) const KEYS: [&str; 7] =
    ["extends", "abstract", "reset", "new", "if_present", "formerly", "children"];

/// Whether one of the [`components`] is an engine's own. Those come after the declared ones.
pub fn is_foreign(component: &Field) -> bool {
    component.label.attributes.iter().any(|attribute| **attribute == *FOREIGN)
}

pub(crate) fn declared_count(schema: &Schema) -> usize {
    components(schema).partition_point(|component| !is_foreign(component))
}

/// What the option at this place among the [`components`] holds.
pub fn component_type(schema: &Schema, place: usize) -> TypeId {
    let field = components(schema)[place].ty;
    if let Type::Option(item) = schema[field] { item } else { field }
}

/// A component's name as it was declared.
pub fn component_name(schema: &Schema, place: usize) -> &str {
    match &schema[component_type(schema, place)] {
        _ if is_foreign(&components(schema)[place]) => &components(schema)[place].label.name,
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
    (0..declared_count(schema)).any(|place| component_type(schema, place) == ty)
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

/// Whether a struct is an engine's rotation: `x`, `y` and `z` in degrees, of which one number is `z`.
pub fn is_rotation(record: &StructType) -> bool {
    *record.label.name == *"rotation::Degrees"
}
