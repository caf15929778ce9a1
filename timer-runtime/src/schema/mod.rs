//! Types as data: one description of a type, shared by generated code, the checker and save files.
//!
//! This is for tools and for the other crates of `timer-dsl`. A game does not need it.

#![expect(missing_docs, reason = "most of these names say it all")]

mod builder;
mod columns;
mod name;
mod scalar;
mod skip;
mod spelling;
mod table;
mod types;

pub use builder::SchemaBuilder;
pub use name::Name;
pub use scalar::{IntType, Scalar, TextType};
pub use skip::Run;
pub use spelling::{Notation, Spelling};
pub use table::{Constant, TypeTable};
pub use types::{
    ConstantId, EnumType, Field, Flag, FlagsType, Label, StructType, Type, TypeId, VariantType,
};

#[cfg(feature = "spacetimedb")]
pub(crate) use builder::RustTypes;
pub(crate) use name::write_escaped;
