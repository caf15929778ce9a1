//! The schema of a table's row, which SpacetimeDB's own derive describes.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::any;
use core::cell::RefCell;

use spacetimedb_lib::sats::typespace::TypespaceBuilder;
use spacetimedb_lib::sats::{AlgebraicType, AlgebraicTypeRef, SpacetimeType};

use crate::save::Save;
use crate::schema::{
    Field, IntType, Label, Name, SchemaBuilder, TextType, Type, TypeId, TypeTable, VariantType,
};

std::thread_local! {
    /// The schema that [`describe_row`] is building. A row's `make_type` has no other way to bring
    /// it to our types.
    static SCHEMA: RefCell<Option<SchemaBuilder>> = const { RefCell::new(None) };
}

/// Within [`describe_row`], adds `T` to its schema and gives a reference to it.
pub(super) fn recorded<T: Save>() -> Option<AlgebraicType> {
    let id = SCHEMA.with_borrow_mut(|schema| schema.as_mut().map(T::describe))?;
    Some(AlgebraicType::Ref(AlgebraicTypeRef(id.0)))
}

/// Our types in full, and the shape of the others.
pub fn describe_row<Row: SpacetimeType>() -> TypeTable {
    struct Inline;

    impl TypespaceBuilder for Inline {
        fn add(
            &mut self,
            _: any::TypeId,
            _: Option<&'static str>,
            make: impl FnOnce(&mut Self) -> AlgebraicType,
        ) -> AlgebraicType {
            make(self)
        }
    }

    let mut schema = SchemaBuilder::default();
    schema.has_fixed_layout = true;
    SCHEMA.set(Some(schema));
    let row = Row::make_type(&mut Inline);
    let mut schema = SCHEMA.take().unwrap_or_default();
    let root = add(&row, &mut schema);
    schema.finish(root)
}

fn add(ty: &AlgebraicType, schema: &mut SchemaBuilder) -> TypeId {
    let label =
        |at: usize, name: Option<&str>| Label::new(Name::copied(name.unwrap_or(&at.to_string())));
    let ty = match (ty, ty.as_option()) {
        (AlgebraicType::Ref(ours), _) => return TypeId(ours.0),
        (_, Some(item)) => Type::Option(add(item, schema)),
        (AlgebraicType::Array(array), _) => Type::List(add(&array.elem_ty, schema)),
        (AlgebraicType::Product(product), _) => {
            let fields = product.elements.iter().enumerate().map(|(at, field)| {
                Field::new(label(at, field.name.as_deref()), add(&field.algebraic_type, schema))
            });
            Type::record("", Vec::from_iter(fields))
        }
        (AlgebraicType::Sum(sum), _) => {
            let variants = sum.variants.iter().enumerate().map(|(at, variant)| {
                let content = Field::new("0", add(&variant.algebraic_type, schema));
                VariantType::new(label(at, variant.name.as_deref()), [content])
            });
            Type::choice("", 0, Vec::from_iter(variants))
        }
        (AlgebraicType::String, _) => Type::Text(TextType::Unbounded),
        (AlgebraicType::Bool, _) => Type::Bool,
        (AlgebraicType::F32, _) => Type::F32,
        (AlgebraicType::F64, _) => Type::F64,
        (integer, _) => {
            use AlgebraicType::{I8, I16, I32, I64, I128, U8, U16, U32, U64};
            // The others are as good as a `u128`, since the server lets no integer change its size.
            let place = [U8, I8, U16, I16, U32, I32, U64, I64].iter().position(|it| it == integer);
            let widest = if *integer == I128 { IntType::I128 } else { IntType::U128 };
            Type::Int(place.map_or(widest, |place| IntType::ALL[place]))
        }
    };
    schema.add(ty)
}
