//! Maps each type of a schema to a type of SpacetimeDB's.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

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
    Items(Item, Option<u32>),
    /// A list or array of `u8`, which SpacetimeDB's text formats write as hex, or a bitset.
    Bytes(Option<u32>),
    Product(Product),
    Sum(Name, Vec<(schema::Name, Option<TypeId>)>),
    /// A type that SpacetimeDB cannot describe, stored as the bytes that a save would hold.
    Opaque,
}

pub(super) enum Item {
    Plain(TypeId),
    /// A dictionary's key and value.
    Entry(Product),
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
        let rust_types = builder.take_rust_types();
        let schema = builder.finish(root);
        let mut names = names::of(&schema, &rust_types);
        let shapes = schema.types().map(|(id, ty)| {
            let shape = shape(&schema, ty, names.remove(&id));
            shape.filter(|_| !schema.is_column_of_bytes(id)).unwrap_or(Shape::Opaque)
        });
        Self { shapes: shapes.collect(), schema }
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
            Shape::Items(Item::Plain(item), _) => {
                AlgebraicType::array(self.make_type(*item, types))
            }
            Shape::Items(Item::Entry(entry), _) => AlgebraicType::array(self.product(entry, types)),
            Shape::Bytes(_) | Shape::Opaque => AlgebraicType::bytes(),
            Shape::Product(product) => self.product(product, types),
            Shape::Sum(name, variants) => types.add(name.key, Some(&name.text), |types| {
                let variants = variants.iter().map(|(name, content)| {
                    let ty = content.map_or(AlgebraicType::unit(), |ty| self.make_type(ty, types));
                    SumTypeVariant::new_named(ty, &**name)
                });
                AlgebraicType::sum(variants.collect::<Box<[_]>>())
            }),
        }
    }

    fn product<S: TypespaceBuilder>(
        &'static self,
        product: &'static Product,
        types: &mut S,
    ) -> AlgebraicType {
        types.add(product.name.key, Some(&product.name.text), |types| {
            let fields = product.fields.iter().map(|(name, ty)| {
                ProductTypeElement::new_named(self.make_type(*ty, types), name.as_str())
            });
            AlgebraicType::product(fields.collect::<Box<[_]>>())
        })
    }
}

fn shape(schema: &TypeTable, ty: &Type, name: Option<Name>) -> Option<Shape> {
    let items = |item: TypeId, length| match schema[item] {
        Type::Int(IntType::U8) => Shape::Bytes(length),
        _ => Shape::Items(Item::Plain(item), length),
    };
    Some(match ty {
        Type::Option(item) => Shape::Option(*item),
        Type::Array(item, length) => items(*item, Some(*length)),
        Type::List(item) | Type::Set(item) => items(*item, None),
        Type::BitSet(bits) => Shape::Bytes(Some(bits.div_ceil(8))),
        Type::Map(key, value) => {
            let name = name.map(|map| Name { text: map.text + "Entry", ..map })?;
            let fields = [("key".into(), *key), ("value".into(), *value)].into();
            Shape::Items(Item::Entry(Product { name, fields }), None)
        }
        Type::Struct(unit) if unit.label.name.is_empty() && unit.fields.is_empty() => Shape::Leaf,
        Type::Struct(record) => {
            let fields = record.fields.iter().map(|field| (field_name(field), field.ty)).collect();
            Shape::Product(Product { name: name?, fields })
        }
        Type::Enum(choice) => {
            let variants = choice.variants.iter().map(|variant| {
                (variant.label.name.clone(), variant.fields.first().map(|field| field.ty))
            });
            Shape::Sum(name?, variants.collect())
        }
        Type::Scalar(Scalar::TimerPrototype) | Type::Opaque(_) => return None,
        Type::Bool | Type::Int(_) | Type::F32 | Type::F64 => Shape::Leaf,
        Type::Scalar(_) | Type::Text(_) | Type::Flags(_) => Shape::Leaf,
    })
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
