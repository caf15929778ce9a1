//! Describes one declared type in plain statements, which compile much faster than nested values.

use alloc::vec::Vec;

use crate::save::Save;
use crate::schema::{
    Field, Flag, Label, Name, SchemaBuilder, Type, TypeId, TypeTable, VariantType,
};

/// Builds a type's description. Docs, names and defaults apply to the item added last.
#[derive(Debug)]
pub struct Description<'a> {
    schema: &'a mut SchemaBuilder,
    label: Label,
    fields: Vec<Field>,
    variants: Vec<VariantType>,
    flags: Vec<Flag>,
}

impl<'a> Description<'a> {
    /// Starts describing the type of this name.
    pub fn new(schema: &'a mut SchemaBuilder, name: &'static str) -> Self {
        Self {
            schema,
            label: name.into(),
            fields: Vec::new(),
            variants: Vec::new(),
            flags: Vec::new(),
        }
    }

    fn fields(&mut self) -> &mut Vec<Field> {
        self.variants.last_mut().map_or(&mut self.fields, |variant| &mut variant.fields)
    }

    fn last_label(&mut self) -> &mut Label {
        let (owner, fields) = match self.variants.last_mut() {
            Some(variant) => (&mut variant.label, &mut variant.fields),
            None => (&mut self.label, &mut self.fields),
        };
        let flag = self.flags.last_mut().map(|flag| &mut flag.label);
        flag.or(fields.last_mut().map(|field| &mut field.label)).unwrap_or(owner)
    }

    /// Adds a field to the struct, or to the last variant.
    pub fn field(&mut self, name: &'static str, describe: fn(&mut SchemaBuilder) -> TypeId) {
        let field = Field::new(name, describe(self.schema));
        self.fields().push(field);
    }

    pub fn variant(&mut self, name: &'static str) {
        self.variants.push(VariantType::new(name, []));
    }

    /// Gives the last variant an alias.
    pub fn alias(&mut self, name: &'static str) {
        if let Some(variant) = self.variants.last_mut() {
            variant.aliases.push(name.into());
        }
    }

    pub fn flag(&mut self, name: &'static str, bits: u64) {
        self.flags.push(Flag::new(name, bits));
    }

    pub fn docs(&mut self, docs: &'static str) {
        self.last_label().docs = docs.into();
    }

    pub fn formerly(&mut self, name: &'static str) {
        self.last_label().formerly.push(name.into());
    }

    pub fn removed(&mut self, name: &'static str) {
        self.last_label().removed.push(name.into());
    }

    pub fn moved_from(&mut self, place: &'static str) {
        self.last_label().moved_from.push(place.into());
    }

    /// Adds the former names of the type `T`, which only its own description knows.
    pub fn formerly_as<T: Save>(&mut self) {
        let schema = TypeTable::of::<T>();
        let names: &[Name] = schema[schema.root()].label().map_or(&[], |label| &label.formerly);
        self.last_label().formerly.extend_from_slice(names);
    }

    pub fn attribute(&mut self, attribute: &'static str) {
        self.last_label().attributes.push(attribute.into());
    }

    pub fn default<T: Save>(&mut self, value: T) {
        let default = self.schema.constant(&value);
        if let Some(field) = self.fields().last_mut() {
            field.default = Some(default);
        }
    }

    pub fn range(&mut self, min: impl Save, max: impl Save) {
        let range = [self.schema.constant(&min), self.schema.constant(&max)];
        if let Some(field) = self.fields().last_mut() {
            field.range = Some(range);
        }
    }

    pub fn start_only(&mut self) {
        if let Some(field) = self.fields().last_mut() {
            field.start_only = true;
        }
    }

    pub fn into_record(self) -> Type {
        Type::record(self.label, self.fields)
    }

    /// Finishes an enum, given the index of its default variant.
    pub fn into_choice(self, default: usize) -> Type {
        Type::choice(self.label, default, self.variants)
    }

    /// Finishes a flags type of this bit width.
    pub fn into_flags(self, width: u8) -> Type {
        Type::flags(self.label, width, self.flags)
    }
}
