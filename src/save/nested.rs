//! Saves within a save, for types that a game names only when it runs.
//!
//! Each carries its own schema. Their loads wait until the types are known, and then take the
//! options of the load around them.

use alloc::vec::Vec;

use timer_runtime::codec::Decoder;
use timer_schema::{Field, Label, Name, Schema, Type, TypeId, TypeTable, View};

use super::container::Opened;

/// The type of a list of nested saves.
pub(super) fn list_in(table: &TypeTable) -> Option<TypeId> {
    let is_nested = |id: &TypeId| {
        matches!(&table[*id], Type::Struct(record) if *record.label.name == *"SavedType"
            && record.fields.iter().map(|it| &*it.label.name).eq(["name", "bytes", "since_saved"]))
    };
    table.types().find(|(_, ty)| matches!(ty, Type::List(item) if is_nested(item))).map(|it| it.0)
}

/// Each list of nested saves in a valid state.
fn lists(state: View<'_>) -> Vec<View<'_>> {
    let (table, Some(list)) = (state.table(), list_in(state.table())) else { return Vec::new() };
    let (mut open, mut found) = (Vec::from([state]), Vec::new());
    while let Some(value) = open.pop() {
        match value.ty() {
            _ if value.id() == list => found.push(value),
            // A world's entities hold none, and are most of it.
            Type::List(item)
                if table[*item].label().is_some_and(|it| *it.name == *"SavedEntity") => {}
            _ if table.run(value.id()).is_some() => {}
            _ => open.extend(value.parts().map(|part| part.value).chain(value.some())),
        }
    }
    found
}

/// The name and the opened save of each in a list. One that is damaged is `None`.
fn saves(list: View<'_>) -> impl Iterator<Item = Option<(&str, Opened<'_>)>> {
    list.parts().map(|item| {
        let mut input = Decoder::new(item.value.bytes());
        let (name, length) = (input.text().ok()?, input.length().ok()?);
        Some((name, Opened::new(input.bytes(length).ok()?).ok()?))
    })
}

/// The highest version among the saves within a valid state.
pub(super) fn version(state: View<'_>) -> u32 {
    lists(state)
        .into_iter()
        .flat_map(saves)
        .flatten()
        .map(|(_, save)| save.version)
        .max()
        .unwrap_or(0)
}

/// A state with its one list of nested saves as a struct, which has each type's values by entity.
pub(super) fn unpacked(state: View<'_>) -> Option<(Schema, Vec<u8>)> {
    let [list] = lists(state)[..] else { return None };
    let mut types: Vec<_> = state.table().types().map(|(_, ty)| ty.clone()).collect();
    let (mut fields, mut values) = (Vec::new(), Vec::new());
    for nested in saves(list) {
        let (name, save) = nested.filter(|(_, save)| save.validate().is_ok())?;
        let first = types.len() as u32;
        types.extend(save.schema.types().map(|(_, ty)| ty.clone()));
        for ty in &mut types[first as usize..] {
            ty.for_each_link(|link| link.0 += first);
        }
        // A list of pairs has the bytes of a dictionary.
        if let Type::List(pair) = types[first as usize]
            && let Type::Struct(pair) = &types[pair.index()]
            && let [entity, value] = &pair.fields[..]
        {
            types[first as usize] = Type::Map(entity.ty, value.ty);
        }
        fields.push(Field::new(Label::new(Name::copied(name)), TypeId(first)));
        values.extend(save.payload);
    }
    values.extend(fields.is_empty().then_some(0));
    types[list.id().index()] = Type::record("OwnTypes", fields);
    let start = list.bytes().as_ptr().addr() - state.bytes().as_ptr().addr();
    let (before, after) = (&state.bytes()[..start], &state.bytes()[start + list.bytes().len()..]);
    Some((Schema::from_types(types), [before, &values, after].concat()))
}
