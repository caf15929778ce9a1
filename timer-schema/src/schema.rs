//! A table of types, with its defaults and ranges as values.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Deref;

use timer_runtime::Save;
use timer_runtime::codec::{Decoder, Encoder};
use timer_runtime::schema::{ConstantId, Field, SchemaBuilder, Type, TypeId, TypeTable};

use crate::range::is_within;
use crate::value::Value;

/// The description of a type. It dereferences to its [`TypeTable`].
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    table: TypeTable,
    /// By [`ConstantId`].
    constants: Vec<Option<Value>>,
}

impl Schema {
    /// The schema of a Rust type.
    pub fn of<T: Save>() -> Self {
        Self::described_by(T::describe)
    }

    /// The schema of the type that `describe` adds.
    pub fn described_by(describe: fn(&mut SchemaBuilder) -> TypeId) -> Self {
        Self::new(SchemaBuilder::table_of(describe), [])
    }

    /// A schema whose root is the first type, as a save stores it. Every link must be in range.
    pub fn from_types(types: Vec<Type>) -> Self {
        Self::new(TypeTable::new(types, TypeId(0), Vec::new(), Vec::new()), [])
    }

    /// `given` has the constants that the table has no bytes for, such as those of `.qtn` text.
    pub fn new(table: TypeTable, given: impl IntoIterator<Item = (ConstantId, Value)>) -> Self {
        let read = |(ty, bytes): &(TypeId, Vec<u8>)| {
            Value::read(&table, *ty, &mut Decoder::without_depth_limit(bytes)).ok()
        };
        let mut constants: Vec<_> = table.constants().iter().map(read).collect();
        for (id, value) in given {
            constants[id.0 as usize] = Some(value);
        }
        Self { table, constants }
    }

    fn constant(&self, id: ConstantId) -> Option<&Value> {
        self.constants[id.0 as usize].as_ref()
    }

    /// The declared default of one of its fields.
    pub fn default_of(&self, field: &Field) -> Option<&Value> {
        self.constant(field.default?)
    }

    /// The lowest and highest value that data files may give one of its fields.
    pub fn range_of(&self, field: &Field) -> Option<(&Value, &Value)> {
        let [min, max] = field.range?;
        self.constant(min).zip(self.constant(max))
    }

    /// Whether the field's range allows `value`, or each item of it.
    pub fn allows(&self, field: &Field, value: &Value) -> bool {
        self.range_of(field).is_none_or(|(min, max)| is_within(value, min, max))
    }

    /// The value of the type `ty` that `text` spells.
    pub fn parse(&self, ty: TypeId, text: &str) -> Result<Value, String> {
        let mut out = Encoder::default();
        (self.spelling(ty).ok_or("it has no text form")?.parse)(text, &mut out)?;
        Value::read(self, ty, &mut Decoder::new(out.written())).map_err(|error| error.to_string())
    }

    /// The schema of a table whose fields were copied from this one, and so keep their constants.
    #[must_use]
    pub fn with_table(&self, table: TypeTable) -> Self {
        Self { table, constants: self.constants.clone() }
    }

    /// The types of several schemas in one table, with the first one's root. `change` gets those
    /// types, and the place of each schema's first.
    pub fn joined(parts: &[&Self], change: impl FnOnce(&mut Vec<Type>, &[u32])) -> Self {
        let (mut types, mut spellings, mut constants, mut starts) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for part in parts {
            let start = types.len() as u32;
            for (id, ty) in part.types() {
                let mut ty = ty.clone();
                ty.for_each_link(|link| link.0 += start);
                for field in ty.fields_mut() {
                    for id in field.default.iter_mut().chain(field.range.iter_mut().flatten()) {
                        id.0 += constants.len() as u32;
                    }
                }
                types.push(ty);
                spellings.push(part.spelling(id));
            }
            constants.extend_from_slice(&part.constants);
            starts.push(start);
        }
        change(&mut types, &starts);
        Self { table: TypeTable::new(types, parts[0].root(), spellings, Vec::new()), constants }
    }

    /// Only what `root` reaches, numbered in the order first met. Two descriptions of the same
    /// types are equal in this form, however their tables were filled.
    #[must_use]
    pub fn canonical(&self, root: TypeId) -> Self {
        let mut renumbered = alloc::vec![None; self.types().len()];
        renumbered[root.index()] = Some(TypeId(0));
        let (mut order, mut types, mut constants) = (alloc::vec![root], Vec::new(), Vec::new());
        while let Some(&next) = order.get(types.len()) {
            let mut ty = self[next].clone();
            ty.for_each_link(|link| {
                *link = *renumbered[link.index()].get_or_insert_with(|| {
                    order.push(*link);
                    TypeId(order.len() as u32 - 1)
                });
            });
            for field in ty.fields_mut() {
                for id in field.default.iter_mut().chain(field.range.iter_mut().flatten()) {
                    constants.push(self.constant(*id).cloned());
                    *id = ConstantId(constants.len() as u32 - 1);
                }
            }
            types.push(ty);
        }
        let spellings = order.iter().map(|id| self.spelling(*id)).collect();
        Self { table: TypeTable::new(types, TypeId(0), spellings, Vec::new()), constants }
    }
}

impl Deref for Schema {
    type Target = TypeTable;

    #[inline]
    fn deref(&self) -> &TypeTable {
        &self.table
    }
}
