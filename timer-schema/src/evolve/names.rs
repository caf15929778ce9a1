//! Matches stored names to declared ones.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use crate::names::{NameIndex, is_declared_spelling, is_same_word, pascal_case};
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
fn meet(declared: &[&Label], stored: &[&Label]) -> Vec<Option<usize>> {
    // A migration may set a field under its `.qtn` spelling. It must name just one.
    let is_respelled = |name: &str, label: &Label| {
        is_declared_spelling(name, &label.name)
            && declared.iter().filter(|other| is_same_word(name, &other.name)).count() == 1
    };
    let index = NameIndex::new(stored.iter().copied().map(Some).collect());
    let exact = |label: &&Label| {
        let alike = index.get(&label.name);
        let found = alike.iter().find(|(_, stored)| stored.name == label.name);
        Some(found.or_else(|| alike.iter().find(|(_, it)| is_respelled(&it.name, label)))?.0)
    };
    let mut places: Vec<_> = declared.iter().map(exact).collect();
    let (mut bearers, mut is_claimed) = (vec![None; stored.len()], vec![false; stored.len()]);
    let mut unmet = Vec::new();
    for (at, place) in places.iter().enumerate().rev() {
        match place {
            Some(place) => bearers[*place] = Some(at),
            None => unmet.push(at),
        }
    }
    while let Some(claimant) = unmet.pop() {
        let unclaimed = |former: &Name| {
            let is_it =
                |(at, it): &(usize, &Label)| !is_claimed[*at] && is_same_word(former, &it.name);
            index.get(former).into_iter().find(is_it)
        };
        let Some((place, _)) = declared[claimant].formerly.iter().find_map(unclaimed) else {
            continue;
        };
        if let Some(bearer) = bearers[place] {
            places[bearer] = None;
            unmet.push(bearer);
        }
        (places[claimant], is_claimed[place]) = (Some(place), true);
    }
    places
}

/// For each declared field, the place of the stored one that it takes.
pub fn meet_fields(declared: &[Field], stored: &[Field]) -> Vec<Option<usize>> {
    let [declared, stored] =
        [declared, stored].map(|all| Vec::from_iter(all.iter().map(|it| &it.label)));
    meet(&declared, &stored)
}

/// For each stored variant or flag, the declared one that it has become. Several may become one.
///
/// Members of a type with no name were made by a migration, which uses today's names first.
pub(super) fn members(declared: &[&Label], stored: &[&Label], owner: &Label) -> Vec<Option<usize>> {
    let index = NameIndex::new(declared.iter().copied().map(Some).collect());
    let mut met = vec![None; stored.len()];
    for (at, place) in meet(declared, stored).into_iter().enumerate() {
        place.into_iter().for_each(|place| met[place] = Some(at));
    }
    let member = |(Label { name, .. }, met): (&Label, Option<usize>)| {
        let alike = index.get(name);
        let exact = alike.iter().find(|(_, label)| label.name == *name);
        match (exact, alike.iter().find(|(_, label)| was_named(label, name))) {
            // The name was used again, so only the other stored names can tell which is meant.
            (Some(_), Some(_)) if !owner.name.is_empty() => met,
            (exact, renamed) => exact.or(renamed).map(|(at, _)| *at),
        }
    };
    stored.iter().copied().zip(met).map(member).collect()
}

/// For each stored variant, the declared one that it has become.
pub fn variant_places(declared: &EnumType, stored: &EnumType) -> Vec<Option<usize>> {
    let labels: Vec<_> = declared.variants.iter().map(|variant| &variant.label).collect();
    let names: Vec<_> = stored.variants.iter().map(|variant| &variant.label).collect();
    let mut places = members(&labels, &names, &stored.label);
    for (place, name) in places.iter_mut().zip(names).filter(|(place, _)| place.is_none()) {
        let mut variants = declared.variants.iter();
        *place = variants.position(|variant| variant.aliases.contains(&name.name));
    }
    // A union's empty variant changes its name when a member called `None` comes or goes.
    if empty_variant(declared).zip(empty_variant(stored)).is_some_and(|(new, old)| new != old) {
        places[0] = Some(0);
    }
    places
}

/// The name of a union's empty variant, or `None` if the type is not shaped as a union is.
fn empty_variant(choice: &EnumType) -> Option<&str> {
    let (empty, members) = choice.variants.split_first()?;
    if !empty.fields.is_empty() || members.iter().any(|member| member.payload().is_none()) {
        return None;
    }
    let is_free =
        |name: &str| !members.iter().any(|member| member.label.name.eq_ignore_ascii_case(name));
    let numbered = (2..=members.len().min(64)).map(|number| format!("Empty{number}"));
    let given =
        ["None".into(), "Empty".into()].into_iter().chain(numbered).find(|name| is_free(name))?;
    (*empty.label.name == *given).then_some(&empty.label.name)
}

/// A variant or flags with no type name were made by a migration, for whichever type is there.
pub(super) fn is_meant_for(label: &Label, type_name: &str) -> bool {
    type_name.is_empty() || answers_to(label, type_name)
}

/// Whether the declarations say that the type has lost this member on purpose.
pub fn was_removed(owner: &Label, member: &str) -> bool {
    owner.removed.iter().any(|removed| is_same_word(removed, member))
}

/// The line that says that a type has lost a member on purpose.
pub fn advice_to_remove(owner: &Label, member: &str) -> String {
    let spelled = pascal_case(&member.escape_debug().to_string());
    match &owner.name {
        owner if **owner == *"Components" => format!("add `#pragma removed {spelled}`"),
        owner => format!("add `[Removed(\"{spelled}\")]` to `{owner}`"),
    }
}

/// What a field adds to a path. What a union holds has no name of its own.
pub(super) fn field_step<'f>(field: &'f Field, fields: &[Field], is_variant: bool) -> [&'f str; 2] {
    let is_payload = is_variant && fields.len() == 1 && *field.label.name == *"0";
    if is_payload { ["", ""] } else { [".", &field.label.name] }
}
