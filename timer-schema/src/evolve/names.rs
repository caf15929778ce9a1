//! Matches stored names to declared ones.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::names::{is_declared_spelling, is_same_word};
use timer_runtime::schema::{EnumType, Field, Label, Name};

fn was_named(label: &Label, stored: &str) -> bool {
    label.formerly.iter().any(|former| is_same_word(former, stored))
}

/// Whether a declared type is the one that was stored under this name.
pub fn answers_to(label: &Label, stored: &str) -> bool {
    *label.name == *stored || was_named(label, stored)
}

/// For each declared name, the place of the stored one that it takes.
///
/// A name that was not stored takes its former one, even if a new field has that name now: after
/// "A is now B, and there is a new A", an old A is a B.
pub fn meet(declared: &[&Label], stored: &[&str]) -> Vec<Option<usize>> {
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

/// The declared variant or flag that the stored one called `name` has become.
pub(super) fn member<'l, 's>(
    declared: impl Iterator<Item = &'l Label> + Clone,
    name: &str,
    stored_names: impl FnOnce() -> Option<Vec<&'s str>>,
) -> Option<usize> {
    let exact = declared.clone().position(|label| *label.name == *name);
    let renamed = declared.clone().position(|label| was_named(label, name));
    if exact.is_none() || renamed.is_none() {
        return exact.or(renamed);
    }
    // The name was used again, so only the other stored names can tell which is meant.
    let Some(names) = stored_names() else { return exact };
    let place = names.iter().position(|stored| *stored == name)?;
    meet(&declared.collect::<Vec<_>>(), &names).iter().position(|met| *met == Some(place))
}

/// The declared variant that the stored one at `at` has become.
pub fn variant_place(declared: &EnumType, stored: &EnumType, at: usize) -> Option<usize> {
    let variant = &stored.variants[at];
    variant_named(declared, &variant.label.name, variant.fields.is_empty(), || Some(stored))
}

/// Like [`variant_place`], by name. It asks for the stored type only if the name is not enough.
pub(super) fn variant_named<'s>(
    declared: &EnumType,
    name: &str,
    is_empty: bool,
    stored: impl Fn() -> Option<&'s EnumType>,
) -> Option<usize> {
    // A union's empty variant changes its name when a member called `None` comes or goes.
    if is_empty
        && (name == "None" || name.starts_with("Empty"))
        && empty_variant(declared).is_some_and(|own| own != name)
        && stored().and_then(empty_variant) == Some(name)
    {
        return Some(0);
    }
    let variants = &declared.variants;
    let stored_names =
        || Some(stored()?.variants.iter().map(|variant| &*variant.label.name).collect());
    member(variants.iter().map(|variant| &variant.label), name, stored_names).or_else(|| {
        variants.iter().position(|variant| variant.aliases.iter().any(|alias| **alias == *name))
    })
}

/// The name of a union's empty variant, or `None` if the type is not shaped as a union is.
fn empty_variant(choice: &EnumType) -> Option<&str> {
    let (empty, members) = choice.variants.split_first()?;
    let holds_one = |fields: &[Field]| matches!(fields, [only] if *only.label.name == *"0");
    if !empty.fields.is_empty() || !members.iter().all(|member| holds_one(&member.fields)) {
        return None;
    }
    let is_free =
        |name: &str| !members.iter().any(|member| member.label.name.eq_ignore_ascii_case(name));
    let numbered = (2..=members.len()).map(|number| format!("Empty{number}"));
    let given =
        ["None".into(), "Empty".into()].into_iter().chain(numbered).find(|name| is_free(name))?;
    (*empty.label.name == *given).then_some(&empty.label.name)
}

/// A variant or flags with no type name were made by a migration, for whichever type is there.
pub(super) fn is_meant_for(label: &Label, type_name: &str) -> bool {
    type_name.is_empty() || answers_to(label, type_name)
}

/// Why a stored variant does not fit.
pub(super) fn no_variant(name: &Name) -> Option<String> {
    Some(format!("it has no variant `{name}` now"))
}

/// What a field adds to a path. What a union holds has no name of its own.
pub(super) fn field_step<'f>(field: &'f Field, fields: &[Field], is_variant: bool) -> [&'f str; 2] {
    let is_payload = is_variant && fields.len() == 1 && *field.label.name == *"0";
    if is_payload { ["", ""] } else { [".", &field.label.name] }
}
