//! One description of a type, shared by generated code, the checker and save files.

#![expect(missing_docs, reason = "users never see these names, and most say it all")]

mod builder;
mod columns;
mod name;
mod record;
mod scalar;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Index;

pub use builder::SchemaBuilder;
pub use name::Name;
pub use record::{EnumType, Field, Flag, FlagsType, Label, StructType, VariantType, is_within};
pub use scalar::{IntType, TextType};

#[cfg(feature = "spacetimedb")]
pub(crate) use builder::RustTypes;
pub(crate) use name::{is_declared_spelling, is_same_word};

use crate::builtin::{Scalar, Spelling};
use crate::save::Save;

/// An index into a [`Schema`]'s table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub u32);

impl TypeId {
    /// The index, for side tables.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// One entry of a schema: the structure of a type.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bool,
    Int(IntType),
    F32,
    F64,
    Scalar(Scalar),
    Text(TextType),
    /// A bitset, with its number of bits.
    BitSet(u32),
    Option(TypeId),
    Array(TypeId, u32),
    List(TypeId),
    Set(TypeId),
    Map(TypeId, TypeId),
    /// Also a tuple, which has no name and fields named `0`, `1`, …
    Struct(StructType),
    /// Also a union, whose variants have one field named `0`.
    Enum(EnumType),
    Flags(FlagsType),
    /// An imported Rust type, which `.qtn` text alone cannot see into.
    Opaque(Name),
}

impl Type {
    /// The name and docs of a declared type.
    pub fn label(&self) -> Option<&Label> {
        match self {
            Self::Struct(StructType { label, .. })
            | Self::Enum(EnumType { label, .. })
            | Self::Flags(FlagsType { label, .. }) => {
                Some(label).filter(|label| !label.name.is_empty())
            }
            _ => None,
        }
    }

    /// Calls `visit` with each type that this one refers to, in order.
    pub fn for_each_link(&mut self, mut visit: impl FnMut(&mut TypeId)) {
        match self {
            Self::Option(item) | Self::Array(item, _) | Self::List(item) | Self::Set(item) => {
                visit(item);
            }
            Self::Map(key, value) => {
                visit(key);
                visit(value);
            }
            Self::Struct(record) => record.fields.iter_mut().for_each(|field| visit(&mut field.ty)),
            Self::Enum(choice) => {
                let fields = choice.variants.iter_mut().flat_map(|variant| &mut variant.fields);
                fields.for_each(|field| visit(&mut field.ty));
            }
            _ => {}
        }
    }
}

/// A table of types linked by index, one of which is the root.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    types: Vec<Type>,
    root: TypeId,
    spellings: BTreeMap<TypeId, &'static Spelling>,
}

impl Schema {
    /// The schema of a Rust type.
    pub fn of<T: Save>() -> Self {
        Self::described_by(T::describe)
    }

    /// The schema of the type that `describe` adds.
    pub fn described_by(describe: fn(&mut SchemaBuilder) -> TypeId) -> Self {
        let mut builder = SchemaBuilder::default();
        let root = describe(&mut builder);
        builder.finish(root)
    }

    /// A schema whose root is the first type. Every link must be in range.
    pub fn from_types(types: Vec<Type>) -> Self {
        Self { types, root: TypeId(0), spellings: BTreeMap::new() }
    }

    /// The type that the schema describes.
    pub fn root(&self) -> TypeId {
        self.root
    }

    /// How a type is written as text, if it has a way of its own.
    #[inline]
    pub fn spelling(&self, id: TypeId) -> Option<&'static Spelling> {
        match self[id] {
            Type::Scalar(scalar) => Some(scalar.spelling()),
            _ => self.spellings.get(&id).copied(),
        }
    }

    /// Every type in the table.
    pub fn types(&self) -> impl ExactSizeIterator<Item = (TypeId, &Type)> {
        self.types.iter().enumerate().map(|(index, ty)| (TypeId(index as u32), ty))
    }

    /// Only what `root` reaches, numbered in the order first met. Two descriptions of the same
    /// types are equal in this form, however their tables were filled.
    #[must_use]
    pub fn canonical(&self, root: TypeId) -> Self {
        let mut renumbered = alloc::vec![None; self.types.len()];
        renumbered[root.index()] = Some(TypeId(0));
        let (mut order, mut types) = (alloc::vec![root], Vec::new());
        while let Some(&next) = order.get(types.len()) {
            let mut ty = self[next].clone();
            ty.for_each_link(|link| {
                *link = *renumbered[link.index()].get_or_insert_with(|| {
                    order.push(*link);
                    TypeId(order.len() as u32 - 1)
                });
            });
            types.push(ty);
        }
        let spellings = self.spellings.iter();
        let spellings = spellings.filter_map(|(id, text)| Some((renumbered[id.index()]?, *text)));
        Self { types, root: TypeId(0), spellings: spellings.collect() }
    }

    /// A type as the `.qtn` language writes it, for messages.
    pub fn type_name(&self, id: TypeId) -> String {
        self.name_within(id, &mut 24)
    }

    /// `budget` bounds the name of a stored type that refers to itself.
    fn name_within(&self, id: TypeId, budget: &mut u32) -> String {
        let Some(left) = budget.checked_sub(1) else { return "…".into() };
        *budget = left;
        let mut name = |id: &TypeId| self.name_within(*id, budget);
        match &self[id] {
            Type::Bool => "Boolean".into(),
            Type::Int(int) => int.name().into(),
            Type::F32 => "f32".into(),
            Type::F64 => "f64".into(),
            Type::Scalar(scalar) => scalar.description().keyword.into(),
            Type::Text(text) => text.to_string(),
            Type::BitSet(bits) => format!("bitset[{bits}]"),
            Type::Option(item) => format!("{}?", name(item)),
            Type::Array(item, length) => format!("array<{}>[{length}]", name(item)),
            Type::List(item) => format!("list<{}>", name(item)),
            Type::Set(item) => format!("hash_set<{}>", name(item)),
            Type::Map(key, value) => format!("dictionary<{}, {}>", name(key), name(value)),
            Type::Struct(tuple) if tuple.label.name.is_empty() => {
                let items: Vec<_> =
                    tuple.fields.iter().take(16).map(|field| name(&field.ty)).collect();
                format!("({})", items.join(", "))
            }
            Type::Struct(StructType { label, .. })
            | Type::Enum(EnumType { label, .. })
            | Type::Flags(FlagsType { label, .. }) => {
                label.name.to_string().replace("gameplay::", "")
            }
            Type::Opaque(opaque) => opaque.to_string(),
        }
    }
}

impl Index<TypeId> for Schema {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.types[id.index()]
    }
}
