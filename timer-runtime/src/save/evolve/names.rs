//! Which stored name belongs to which declared one.

use alloc::vec::Vec;

use super::Evolver;
use crate::save::schema::{Label, Type, is_declared_spelling, is_same_word};

fn was_named(label: &Label, stored: &str) -> bool {
    label.formerly.iter().any(|former| is_same_word(former, stored))
}

/// Whether a declared type is the one that was stored under this name.
pub fn answers_to(label: &Label, stored: &str) -> bool {
    *label.name == *stored || was_named(label, stored)
}

/// For each declared name, the place of the stored one that it takes.
///
/// A name that was not stored takes its former one, even from a newcomer that now bears it: after
/// "A is now B, and there is a new A", an old A is a B.
pub(super) fn meet(declared: &[&Label], stored: &[&str]) -> Vec<Option<usize>> {
    // A migration may set a field under its `.qtn` spelling. It must name just one.
    let is_respelled = |name: &str, label: &Label| {
        is_declared_spelling(name, &label.name)
            && declared.iter().filter(|other| is_same_word(name, &other.name)).count() == 1
    };
    let exact = |(at, label): (usize, &&Label)| match stored.get(at) {
        Some(name) if **name == *label.name => Some(at),
        _ => (stored.iter().position(|name| **name == *label.name))
            .or_else(|| stored.iter().position(|name| is_respelled(name, label))),
    };
    let mut places: Vec<_> = declared.iter().enumerate().map(exact).collect();
    let mut unmet: Vec<_> = (0..declared.len()).rev().filter(|at| places[*at].is_none()).collect();
    let mut claimed = Vec::new();
    while let Some(claimant) = unmet.pop() {
        let found = declared[claimant].formerly.iter().find_map(|former| {
            (0..stored.len()).find(|at| !claimed.contains(at) && is_same_word(former, stored[*at]))
        });
        let Some(place) = found else { continue };
        if let Some(bearer) = places.iter().position(|held| *held == Some(place)) {
            places[bearer] = None;
            unmet.push(bearer);
        }
        places[claimant] = Some(place);
        claimed.push(place);
    }
    places
}

impl Evolver<'_> {
    /// The declared variant or flag that a stored one of the type `type_name` has become.
    pub(super) fn member<'l>(
        &self,
        declared: impl Iterator<Item = &'l Label> + Clone,
        type_name: &str,
        name: &str,
    ) -> Option<usize> {
        let exact = declared.clone().position(|label| *label.name == *name);
        let renamed = declared.clone().position(|label| was_named(label, name));
        if exact.is_none() || renamed.is_none() {
            return exact.or(renamed);
        }
        // The name was used again, so only the other stored names can tell which is meant.
        let siblings =
            self.origin.iter().flat_map(|origin| origin.schema.types()).find_map(|(_, ty)| {
                let names: Vec<&str> = match (ty, ty.label()?) {
                    (_, label) if *label.name != *type_name => return None,
                    (Type::Enum(choice), _) => {
                        choice.variants.iter().map(|variant| &*variant.label.name).collect()
                    }
                    (Type::Flags(set), _) => {
                        set.flags.iter().map(|flag| &*flag.label.name).collect()
                    }
                    _ => return None,
                };
                Some((names.iter().position(|sibling| *sibling == name)?, names))
            });
        let Some((place, names)) = siblings else { return exact };
        meet(&declared.collect::<Vec<_>>(), &names).iter().position(|met| *met == Some(place))
    }
}
