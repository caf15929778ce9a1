//! Saves within a save, for types that a game names only when it runs.
//!
//! Each carries its own schema, and holds a list of entities and values.

use alloc::vec::Vec;
use core::ops::Range;

use timer_runtime::codec::Decoder;
use timer_schema::evolve::holders;
use timer_schema::{Field, Label, Name, Scalar, Schema, Type, TypeId, TypeTable, View};

use super::container::Opened;

/// The type of a list of nested saves.
pub(super) fn list_in(table: &TypeTable) -> Option<TypeId> {
    let is_nested = |id: &TypeId| {
        matches!(&table[*id], Type::Struct(record) if *record.label.name == *"SavedType"
            && record.fields.iter().map(|it| &*it.label.name).eq(["name", "bytes", "since_saved"]))
    };
    table.types().find(|(_, ty)| matches!(ty, Type::List(item) if is_nested(item))).map(|it| it.0)
}

/// The outermost values in a valid state whose types `is_wanted` accepts, in their stored order.
pub(super) fn find<'a>(state: View<'a>, is_wanted: &dyn Fn(TypeId) -> bool) -> Vec<View<'a>> {
    let holds = holders(state.table(), is_wanted, |_| true);
    let (mut open, mut found) = (Vec::from([state]), Vec::new());
    while let Some(value) = open.pop() {
        if is_wanted(value.id()) {
            found.push(value);
        } else if holds[value.id().index()] {
            open.extend(value.parts().map(|part| part.value).chain(value.some()));
        }
    }
    found.reverse();
    found
}

/// Each list of nested saves in a valid state.
pub(super) fn lists(state: View<'_>) -> Vec<View<'_>> {
    let list = list_in(state.table());
    find(state, &|ty| Some(ty) == list)
}

/// Where a value's bytes are in those of a value that holds it.
pub(super) fn place_in(outer: View<'_>, inner: View<'_>) -> Range<usize> {
    let start = inner.bytes().as_ptr().addr() - outer.bytes().as_ptr().addr();
    start..start + inner.bytes().len()
}

/// The types of the entity and the value in a nested save.
pub(super) fn pair_in(table: &TypeTable) -> Option<[TypeId; 2]> {
    let Type::List(pair) = table[table.root()] else { return None };
    let [entity, value] = table[pair].fields() else { return None };
    (table[entity.ty] == Type::Scalar(Scalar::EntityRef)).then_some([entity.ty, value.ty])
}

/// The name and the opened save of each in a list. One that is damaged is `None`.
pub(super) fn saves(list: View<'_>) -> impl Iterator<Item = Option<(&str, Opened<'_>)>> {
    list.parts().map(|item| {
        let mut input = Decoder::new(item.value.bytes());
        let (name, length) = (input.text().ok()?, input.length().ok()?);
        let save = Opened::new(input.bytes(length).ok()?).ok()?;
        (save.validate().is_ok() && pair_in(&save.schema).is_some()).then_some((name, save))
    })
}

impl Opened<'_> {
    /// In a Bevy world, the name and the save of each of the game's own types. None unless it is valid.
    pub fn nested(&self) -> Vec<(&str, Opened<'_>)> {
        let is_valid = list_in(&self.schema).is_some() && self.validate().is_ok();
        let lists = is_valid.then(|| lists(View::new(&self.schema, self.payload)));
        lists.into_iter().flatten().flat_map(saves).flatten().collect()
    }

    /// The prototype ids in the state's [`Origin`](crate::Origin)s. None unless it is valid.
    pub fn origins(&self) -> impl Iterator<Item = &str> {
        let is_origin =
            |ty| self.schema[ty].label().is_some_and(|it| *it.name == *"prototypes::Origin");
        let state = self.validate().ok().map(|()| View::new(&self.schema, self.payload));
        let origins = state.into_iter().flat_map(move |state| find(state, &is_origin));
        let ids =
            origins.filter_map(|origin| origin.parts().next()).flat_map(|it| it.value.parts());
        ids.filter_map(|id| id.value.input().text().ok())
    }
}

/// A valid state with its one list of nested saves as a struct, which has each type's values by entity.
pub(super) fn unpacked(save: &Opened<'_>) -> Option<(Schema, Vec<u8>)> {
    let state = View::new(&save.schema, save.payload);
    let [list] = lists(state)[..] else { return None };
    let saves = saves(list).collect::<Option<Vec<_>>>()?;
    let schemas =
        Vec::from_iter([&save.schema].into_iter().chain(saves.iter().map(|it| &it.1.schema)));
    let schema = Schema::joined(&schemas, |types, starts| {
        let mut fields = Vec::new();
        for ((name, nested), start) in saves.iter().zip(&starts[1..]) {
            // A list of pairs has the bytes of a dictionary.
            if let Some([entity, value]) = pair_in(&nested.schema) {
                types[*start as usize] =
                    Type::Map(TypeId(start + entity.0), TypeId(start + value.0));
            }
            fields.push(Field::new(Label::new(Name::copied(name)), TypeId(*start)));
        }
        types[list.id().index()] = Type::record("OwnTypes", fields);
    });
    let values =
        saves.iter().flat_map(|it| it.1.payload).copied().chain(saves.is_empty().then_some(0));
    let mut bytes = save.payload.to_vec();
    bytes.splice(place_in(state, list), values);
    Some((schema, bytes))
}
