//! The names under which a module declares its types. Clients' code uses them, so they must stay.
//!
//! A name starts from the Rust type, because a schema does not hold type parameters. Modules are
//! left out, and the timers and gameplay types go by their names in the schema.

use alloc::collections::BTreeMap;
use alloc::string::String;
use core::any;

use crate::gameplay::LocalTimer;
use crate::save::Save;
use crate::schema::{RustTypes, TypeId, TypeTable};
use crate::timer::{FrameTimer, GameTimer};

/// A module must declare each product and sum once, under a name of its own.
pub(super) struct Name {
    pub(super) text: String,
    pub(super) key: any::TypeId,
}

/// The name of each struct, enum, tuple and map of a schema.
pub(super) fn of(schema: &TypeTable, rust_types: &RustTypes) -> BTreeMap<TypeId, Name> {
    let RustTypes { paths, prefixes } = rust_types;
    let renamed = paths.iter().filter_map(|(id, (_, path))| {
        Some((*path, own_name(&schema[*id].label()?.name, prefixes.get(path).copied())?))
    });
    let renamed: BTreeMap<_, _> = renamed.collect();
    let aliases = [alias::<FrameTimer>(), alias::<GameTimer>(), alias::<LocalTimer>()];
    let names = paths.iter().map(|(&id, &(key, path))| {
        let text = renamed.get(path).cloned().unwrap_or_else(|| {
            let replace = |path: String, (rust, name): &(_, String)| path.replace(rust, name);
            identifier(&aliases.iter().fold(path.into(), replace), &renamed)
        });
        (id, Name { text, key })
    });
    names.collect()
}

/// The path of a type that is an alias in Rust, and the name that its schema gives it.
fn alias<T: Save>() -> (&'static str, String) {
    let schema = TypeTable::of::<T>();
    let root = schema.root();
    let name = schema[root].label().map_or_else(|| schema.type_name(root), |it| joined(&it.name));
    (any::type_name::<T>(), name)
}

/// The name of a type that does not go by its Rust name. A built-in type that is stored as
/// `gameplay::Charges` is `GameplayCharges`, so that it cannot clash with a game's own `Charges`.
fn own_name(stored: &str, prefix: Option<&str>) -> Option<String> {
    match prefix {
        Some(prefix) => Some(prefix.chars().chain(capitalized(stored)).collect()),
        None => stored.contains("::").then(|| joined(stored)),
    }
}

/// A Rust type's path as one identifier: `a::Pair<(u8, b::C)>` is `PairTupleU8C`. `renamed` has the
/// [`own_name`] of the types in it, by their paths.
fn identifier(path: &str, renamed: &BTreeMap<&str, String>) -> String {
    let path = path.replace('(', " Tuple ").replace('[', " Array ");
    let parts = path.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
    let names =
        parts.filter_map(|part| renamed.get(part).map(String::as_str).or(part.rsplit(':').next()));
    names.flat_map(capitalized).collect()
}

fn joined(stored: &str) -> String {
    stored.split("::").flat_map(capitalized).collect()
}

fn capitalized(word: &str) -> impl Iterator<Item = char> {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
}
