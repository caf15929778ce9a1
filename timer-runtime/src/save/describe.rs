//! The parts of a description that need a Rust type.

use alloc::string::{String, ToString};
use core::fmt::Display;
use core::str::FromStr;

use super::traits::{Save, bytes_of, decoded};
use crate::codec::Encoder;
use crate::schema::{
    ConstantId, Field, Label, Notation, SchemaBuilder, Spelling, TypeId, TypeTable,
};

impl TypeTable {
    /// The description of a Rust type.
    pub fn of<T: Save>() -> Self {
        SchemaBuilder::table_of(T::describe)
    }
}

impl SchemaBuilder {
    /// A separate id for `T`, which is stored as `Saved`.
    pub fn copy<T: 'static, Saved: Save>(&mut self) -> TypeId {
        self.named::<T>(|schema| {
            let saved = Saved::describe(schema);
            schema.get(saved).clone()
        })
    }

    /// A field of the Rust type `T`.
    pub fn field<T: Save>(&mut self, label: impl Into<Label>) -> Field {
        Field::new(label, T::describe(self))
    }

    /// A field with a default.
    pub fn field_or<T: Save>(&mut self, label: impl Into<Label>, default: T) -> Field {
        Field { default: Some(self.constant(&default)), ..self.field::<T>(label) }
    }

    /// Adds a default or a range's limit.
    pub fn constant<T: Save>(&mut self, value: &T) -> ConstantId {
        let ty = T::describe(self);
        self.add_constant((ty, bytes_of(value)))
    }
}

impl Spelling {
    /// A type's `FromStr` and `Display`. A table of its fields must print as text that it reads.
    pub const fn of<T: Save + FromStr<Err: Display> + Display>() -> Self {
        Self {
            print: |bytes| decoded::<T>(bytes).map(|value| value.to_string()),
            check: |bytes| match decoded::<T>(bytes).map(|value| value.to_string().parse::<T>()) {
                Some(Err(error)) => Err(("", error.to_string())),
                _ => Ok(()),
            },
            ..Self::new(Notation::Text, ["text", ""], "", parse::<T>)
        }
    }
}

/// A [`Spelling::parse`] from the type's `FromStr`.
pub(crate) fn parse<T: Save + FromStr<Err: Display>>(
    text: &str,
    out: &mut Encoder,
) -> Result<(), String> {
    text.parse::<T>().map(|value| value.encode(out)).map_err(|error| error.to_string())
}
