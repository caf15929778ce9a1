//! The components in a schema of prototypes.

use timer_schema::{Field, Schema, StructType, Type, TypeId, Value};

/// The fields of the schema's root: one `Option` for each component.
pub fn components(schema: &Schema) -> &[Field] {
    schema[schema.root()].fields()
}

/// The attribute of a component that is an engine's own.
pub(crate) const FOREIGN: &str = "Reflected";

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

/// The fields of a struct, or of all variants of an enum.
pub(crate) fn declared_fields(ty: &Type) -> impl Iterator<Item = &Field> {
    let (own, variants): (&[_], &[_]) = match ty {
        Type::Struct(record) => (&record.fields, &[]),
        Type::Enum(choice) => (&[], &choice.variants),
        _ => (&[], &[]),
    };
    own.iter().chain(variants.iter().flat_map(|variant| &variant.fields))
}

pub(crate) fn is_component(schema: &Schema, ty: TypeId) -> bool {
    (0..declared_count(schema)).any(|place| component_type(schema, place) == ty)
}

/// The type inside any options.
#[inline]
pub fn without_options(schema: &Schema, mut ty: TypeId) -> TypeId {
    while let Type::Option(item) = schema[ty] {
        ty = item;
    }
    ty
}

/// The value inside any options, unless one is empty.
pub(crate) fn inside_options(value: &Value) -> Option<&Value> {
    if let Value::Option(inner) = value { inside_options(inner.as_deref()?) } else { Some(value) }
}

/// Whether a struct is the built-in colour.
#[inline]
pub fn is_colour(record: &StructType) -> bool {
    *record.label.name == *"ColorRGBA"
        && record.fields.iter().map(|field| &*field.label.name).eq(["r", "g", "b", "a"])
}

/// Whether a type is the rules of the built-in pool.
pub(crate) fn is_pool(ty: &Type) -> bool {
    ty.label().is_some_and(|label| *label.name == *"gameplay::PoolPrototype")
}

/// The name of an engine's rotation: `x`, `y` and `z` in degrees, of which one number is `z`.
pub const ROTATION: &str = "rotation::Degrees";

/// Whether a struct is a [`ROTATION`].
pub fn is_rotation(record: &StructType) -> bool {
    *record.label.name == *ROTATION
}
