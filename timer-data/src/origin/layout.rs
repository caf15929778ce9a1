//! How a patch treats each type and field of a set of components.

use alloc::vec::Vec;

use timer_runtime::codec::{Checksum, Sink};
use timer_schema::{BUILTINS, Field, Label, Notation, Type, TypeId, TypeTable, View};

use super::timers::{self, Retune};
use crate::sort::sort_by;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// One value, which is kept or replaced: a number, a set, a vector.
    Whole,
    /// Each field or item has its own fate.
    Parts,
    Timer(Retune),
}

pub(crate) struct Layout {
    pub table: TypeTable,
    /// By type.
    kinds: Vec<Kind>,
}

impl Layout {
    pub(crate) fn new(table: TypeTable) -> Self {
        let kind = |(id, ty): (TypeId, &Type)| {
            let name = ty.label().map(|label| &*label.name);
            let is_built_in = BUILTINS.iter().any(|builtin| Some(builtin.path) == name)
                || matches!(
                    name,
                    Some("Duration" | "FrameScheduler" | "GameScheduler" | "StampScheduler")
                );
            let is_text =
                table.spelling(id).is_some_and(|it| matches!(it.notation, Notation::Text));
            match timers::retune_of(ty) {
                Some(retune) => Kind::Timer(retune),
                None if ty.is_leaf() || matches!(ty, Type::Set(_)) || is_built_in || is_text => {
                    Kind::Whole
                }
                None => Kind::Parts,
            }
        };
        Self { kinds: table.types().map(kind).collect(), table }
    }

    pub(super) fn kind(&self, value: View<'_>) -> Kind {
        self.kinds[value.id().index()]
    }

    /// The sorted hashes of the fields that an encoded set of components has.
    pub(crate) fn fields_in(&self, values: &[u8]) -> Vec<u32> {
        let mut hashes = Vec::new();
        self.add_fields(View::new(&self.table, values), &mut hashes);
        sort_by(&mut hashes, Ord::cmp);
        hashes.dedup();
        hashes
    }

    fn add_fields(&self, value: View<'_>, hashes: &mut Vec<u32>) {
        if let Kind::Parts = self.kind(value) {
            let owner = value.ty().label().filter(|_| value.id() != self.table.root());
            let hashed = |field: &Field| Some(hash(&owner?.name, &field.label.name));
            hashes.extend(value.fields().iter().filter_map(hashed));
            let parts = value.some().into_iter().chain(value.parts().map(|part| part.value));
            parts.for_each(|part| self.add_fields(part, hashes));
        }
    }

    /// Whether `known` has a field of `value` under none of its names.
    pub(super) fn is_new(&self, value: View<'_>, field: &Field, known: &[u32]) -> bool {
        fn names(label: &Label) -> impl Iterator<Item = &str> {
            core::iter::once(&label.name).chain(&label.formerly).map(|name| &**name)
        }
        let has = |owner, field| known.binary_search(&hash(owner, field)).is_ok();
        value.ty().label().filter(|_| value.id() != self.table.root()).is_some_and(|owner| {
            let mut homes = field.label.moved_from.iter().filter_map(|home| home.split_once('.'));
            !names(owner).any(|owner| names(&field.label).any(|field| has(owner, field)))
                && !homes.any(|(owner, field)| has(owner, field))
        })
    }
}

/// Saves store it. Case and underscores do not count, as in a former name.
fn hash(owner: &str, field: &str) -> u32 {
    let mut sum = Checksum::default();
    let letters = owner.chars().chain(['.']).chain(field.chars()).filter(|letter| *letter != '_');
    letters.flat_map(char::to_lowercase).for_each(|letter| sum.unsigned(letter.into()));
    sum.finish() as u32
}
