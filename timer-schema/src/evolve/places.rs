//! Where a schema has each struct, so that the cost of following a move does not grow with the schema.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use timer_runtime::schema::{Field, Label, Type, TypeId, TypeTable};

use crate::graph::reachable;
use crate::names::NameIndex;

/// A table's types by name, and the fields that hold each.
#[derive(Debug)]
pub struct Places<'a> {
    pub(super) table: &'a TypeTable,
    names: NameIndex<'a>,
    fields: Vec<Vec<(TypeId, &'a Field)>>,
}

impl<'a> Places<'a> {
    /// Indexes a table.
    pub fn new(table: &'a TypeTable) -> Self {
        let mut fields = vec![Vec::new(); table.types().len()];
        for (id, ty) in table.types() {
            ty.fields().iter().for_each(|it| fields[content(table, it).index()].push((id, it)));
        }
        Self { table, names: NameIndex::of_types(table), fields }
    }

    /// The types that share a present or former name with the label.
    pub(super) fn named(&self, label: &Label) -> impl Iterator<Item = (TypeId, &'a Type)> {
        let found =
            [&label.name].into_iter().chain(&label.formerly).flat_map(|it| self.names.get(it));
        // Collecting would compile a sort of its own, which slows a clean build.
        let mut ids = BTreeSet::new();
        ids.extend(found.map(|(at, _)| TypeId(at as u32)));
        ids.into_iter().map(|id| (id, &self.table[id]))
    }

    /// Each field that holds the type, in an option or not, with the struct that has it.
    pub(super) fn fields_of_type(&self, id: TypeId) -> &[(TypeId, &'a Field)] {
        &self.fields[id.index()]
    }

    /// These types, and those that hold one with no collection or variant between them.
    pub(super) fn around(&self, inner: impl Iterator<Item = TypeId>) -> BTreeSet<TypeId> {
        reachable(inner.collect(), &|id| self.fields_of_type(id).iter().map(|it| it.0).collect())
    }
}

/// The struct that a field holds, in an option or not.
pub(super) fn content(table: &TypeTable, field: &Field) -> TypeId {
    let item = |ty: &TypeId| if let Type::Option(item) = table[*ty] { Some(item) } else { None };
    // No value nests deeper, but a damaged save's option may hold itself.
    core::iter::successors(Some(field.ty), item).take(64).last().unwrap_or(field.ty)
}
