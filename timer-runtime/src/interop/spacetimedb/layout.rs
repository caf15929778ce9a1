//! Maps each type of a schema to a type of SpacetimeDB's.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use spacetimedb_lib::sats::typespace::TypespaceBuilder;
use spacetimedb_lib::sats::{AlgebraicType, ProductTypeElement, SpacetimeType, SumTypeVariant};

use super::leaf::{Leaf, with_leaf};
use super::names::{self, Name};
use crate::interop::cache::leaked;
use crate::save::Save;
use crate::schema::{self, Field, IntType, Scalar, SchemaBuilder, Type, TypeId, TypeTable};

/// The column shapes of one Rust type and of every type inside it.
pub(super) struct Layout {
    pub(super) schema: TypeTable,
    /// By `TypeId`.
    shapes: Vec<Shape>,
}

pub(super) enum Shape {
    /// A number, text, timer, `()` or the like: see [`with_leaf`].
    Leaf,
    Option(TypeId),
    /// A collection. An array's length is kept here, since SpacetimeDB's arrays have none.
    Items(TypeId, Option<u32>),
    /// A list or array of `u8`, which SpacetimeDB's text formats write as hex, or a bitset.
    Bytes(Option<u32>),
    Product(Product),
    Sum(Name, Vec<(schema::Name, Option<TypeId>)>),
    /// A type that SpacetimeDB cannot describe, stored as the bytes that a save would hold.
    Opaque,
}

pub(super) struct Product {
    pub(super) name: Name,
    pub(super) fields: Vec<(String, TypeId)>,
}

impl Layout {
    /// SpacetimeDB needs `'static` names.
    pub(super) fn of<T: Save>() -> &'static Self {
        leaked::<T, _>(|| Self::new(T::describe))
    }

    fn new(describe: fn(&mut SchemaBuilder) -> TypeId) -> Self {
        let mut builder = SchemaBuilder::default();
        builder.has_fixed_layout = true;
        let root = describe(&mut builder);
        let rust_types = mem::take(&mut builder.rust_types);
        let mut schema = builder.finish(root);
        let mut names = names::of(&schema, &rust_types);
        let mut shapes = Vec::new();
        // A dictionary is a list of records, whose type joins the end of the schema.
        while shapes.len() < schema.types().len() {
            let id = TypeId(shapes.len() as u32);
            let shape = match (&schema[id], names.remove(&id)) {
                (&Type::Map(key, value), Some(map)) => {
                    let fields = [Field::new("key", key), Field::new("value", value)];
                    let entry = schema.push(Type::record("", fields));
                    names.insert(entry, Name { text: map.text + "Entry", ..map });
                    Shape::Items(entry, None)
                }
                _ if schema.is_column_of_bytes(id) => Shape::Opaque,
                (ty, name) => shape(&schema, ty, name),
            };
            shapes.push(shape);
        }
        Self { schema, shapes }
    }

    pub(super) fn root(&self) -> TypeId {
        self.schema.root()
    }

    pub(super) fn shape(&self, ty: TypeId) -> &Shape {
        &self.shapes[ty.index()]
    }

    pub(super) fn make_type<S: TypespaceBuilder>(
        &'static self,
        ty: TypeId,
        types: &mut S,
    ) -> AlgebraicType {
        match self.shape(ty) {
            Shape::Leaf => with_leaf!(&self.schema[ty], L => <L as Leaf>::Stored::make_type(types)),
            Shape::Option(item) => AlgebraicType::option(self.make_type(*item, types)),
            Shape::Items(item, _) => AlgebraicType::array(self.make_type(*item, types)),
            Shape::Bytes(_) | Shape::Opaque => AlgebraicType::bytes(),
            Shape::Product(Product { name, fields }) => {
                types.add(name.key, Some(&name.text), |types| {
                    let fields = fields.iter().map(|(name, ty)| {
                        ProductTypeElement::new_named(self.make_type(*ty, types), name.as_str())
                    });
                    AlgebraicType::product(fields.collect::<Box<[_]>>())
                })
            }
            Shape::Sum(name, variants) => types.add(name.key, Some(&name.text), |types| {
                let variants = variants.iter().map(|(name, content)| {
                    let ty = content.map_or(AlgebraicType::unit(), |ty| self.make_type(ty, types));
                    SumTypeVariant::new_named(ty, &**name)
                });
                AlgebraicType::sum(variants.collect::<Box<[_]>>())
            }),
        }
    }
}

fn shape(schema: &TypeTable, ty: &Type, name: Option<Name>) -> Shape {
    let items = |item: TypeId, length| match schema[item] {
        Type::Int(IntType::U8) => Shape::Bytes(length),
        _ => Shape::Items(item, length),
    };
    match (ty, name) {
        (Type::Option(item), _) => Shape::Option(*item),
        (Type::Array(item, length), _) => items(*item, Some(*length)),
        (Type::List(item) | Type::Set(item), _) => items(*item, None),
        (Type::BitSet(bits), _) => Shape::Bytes(Some(bits.div_ceil(8))),
        (Type::Struct(unit), _) if unit.label.name.is_empty() && unit.fields.is_empty() => {
            Shape::Leaf
        }
        (Type::Struct(record), Some(name)) => {
            let fields = record.fields.iter().map(|field| (field_name(field), field.ty)).collect();
            Shape::Product(Product { name, fields })
        }
        (Type::Enum(choice), Some(name)) => {
            let variants = choice.variants.iter().map(|variant| {
                (variant.label.name.clone(), variant.fields.first().map(|field| field.ty))
            });
            Shape::Sum(name, variants.collect())
        }
        (Type::Scalar(Scalar::TimerPrototype) | Type::Opaque(_), _) => Shape::Opaque,
        _ if ty.is_leaf() => Shape::Leaf,
        _ => Shape::Opaque,
    }
}

/// A tuple's fields are named by number, which is not a valid identifier.
fn field_name(field: &Field) -> String {
    let name = &*field.label.name;
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        format!("item{name}")
    } else {
        name.into()
    }
}
