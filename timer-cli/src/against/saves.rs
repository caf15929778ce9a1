//! What loading does to the values of an old type.
//!
//! Names are matched by the evolver's own functions, and [`probe`] asks the evolver about every
//! pair that is not two containers. So this file only has to know which types hold which.

use timer_dsl::schema::evolve::{answers_to, meet, variant_place};
use timer_dsl::schema::{EnumType, Field, Name, Schema, Type};
use timer_source::Severity;

use super::graph::{Comparison, Effect, Graph, Member, Pair, Step};
use super::probe::probe;
use super::report::Report;

const NEEDS_MIGRATION: &str = "such a save opens only if a migration handles that";

/// A field that would be lost has the severity `loss`.
pub(super) fn report(saves: &Graph<'_>, roots: &[Pair], loss: Severity, report: &mut Report<'_>) {
    let (old, new) = (&report.old.schema, &report.new.schema);
    saves.visit(roots, |site, pair, comparison| {
        for change in &comparison.changes {
            let (severity, advice) = match change.effect {
                Effect::Refused | Effect::Misread => (Severity::Error, Some(NEEDS_MIGRATION)),
                Effect::Dropped => (loss, None),
                Effect::Defaulted => (Severity::Info, None),
                Effect::Unchecked => (Severity::Note, None),
            };
            report.add(severity, &site.of_change(change), &change.message, advice);
        }
        let Some(&(_, first)) = comparison.parts.first() else { return };
        let message = match (&old[pair.old], &new[pair.new]) {
            (Type::Set(_), Type::Set(_)) | (Type::Map(..), Type::Map(..))
                if saves.any(first, |_, part| part.merges_values) =>
            {
                "can hold two keys that could become one"
            }
            (Type::Option(_), _) => return,
            // In a recursive type, the new option is one more level at each turn.
            (_, Type::Option(_)) if saves.any(first, |part, _| part == pair) => {
                "becomes optional in a recursive type, so a deep value would pass the nesting limit"
            }
            _ => return,
        };
        report.add(Severity::Error, site, message, Some(NEEDS_MIGRATION));
    });
}

pub(super) fn compare(old: &Schema, new: &Schema, pair: Pair) -> Comparison {
    let mut found = Comparison::default();
    let mut holds = |step, old, new| found.parts.push((step, Pair { old, new }));
    match (&old[pair.old], &new[pair.new]) {
        (Type::Opaque(_), _) | (_, Type::Opaque(_)) => {
            found.add(Effect::Unchecked, None, "has an imported type, and is unchecked");
        }
        (Type::Option(from), Type::Option(to)) => holds(Step::Content, *from, *to),
        (_, Type::Option(to)) => {
            holds(Step::Content, pair.old, *to);
            found.changes_bytes = true;
        }
        (Type::Array(from, length), Type::Array(to, room)) if length <= room => {
            holds(Step::Item, *from, *to);
            found.changes_bytes = length != room;
        }
        (Type::Array(from, _), Type::List(to)) => {
            holds(Step::Item, *from, *to);
            found.changes_bytes = true;
        }
        (Type::List(from), Type::List(to)) | (Type::Set(from), Type::Set(to)) => {
            holds(Step::Item, *from, *to);
        }
        (Type::Map(from_key, from), Type::Map(to_key, to)) => {
            holds(Step::Key, *from_key, *to_key);
            holds(Step::Item, *from, *to);
        }
        (Type::Struct(from), Type::Struct(to)) if answers_to(&to.label, &from.label.name) => {
            found.is_named = true;
            compare_fields(&from.fields, &to.fields, None, &mut found);
        }
        (Type::Enum(from), Type::Enum(to)) if answers_to(&to.label, &from.label.name) => {
            found.is_named = true;
            compare_variants(from, to, &mut found);
        }
        _ => return probe(old, new, pair),
    }
    found
}

/// A union's content has no name of its own, so it goes by the new name of its `variant`.
fn compare_fields(old: &[Field], new: &[Field], variant: Option<&Name>, found: &mut Comparison) {
    let stored: Vec<&str> = old.iter().map(|field| &*field.label.name).collect();
    let places = meet(&new.iter().map(|field| &field.label).collect::<Vec<_>>(), &stored);
    found.changes_bytes |= !places.iter().copied().eq((0..old.len()).map(Some));

    let mut is_kept = vec![false; old.len()];
    for (field, place) in new.iter().zip(places) {
        let name = variant.unwrap_or(&field.label.name).clone();
        let Some(place) = place else {
            let message = match variant {
                Some(_) => "now holds a value, which would get its default",
                None => "is new, and would get its default",
            };
            found.add(Effect::Defaulted, Some(Member::New(name)), message);
            continue;
        };
        is_kept[place] = true;
        found.parts.push((Step::Member(name), Pair { old: old[place].ty, new: field.ty }));
    }
    for (field, _) in old.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
        let (member, message) = match variant {
            Some(name) => (Member::New(name.clone()), "would lose the value that it holds"),
            None => (
                Member::Old(field.label.name.clone()),
                "would be dropped: it is no longer declared",
            ),
        };
        found.add(Effect::Dropped, Some(member), message);
        found.merges_values = true;
    }
}

fn compare_variants(old: &EnumType, new: &EnumType, found: &mut Comparison) {
    let mut is_taken = vec![false; new.variants.len()];
    for (at, variant) in old.variants.iter().enumerate() {
        let place = variant_place(new, old, at);
        found.changes_bytes |= place != Some(at);
        let Some(place) = place else {
            let member = Member::Old(variant.label.name.clone());
            found.add(Effect::Refused, Some(member), "can be stored, and is no longer declared");
            continue;
        };
        found.merges_values |= std::mem::replace(&mut is_taken[place], true);
        let successor = &new.variants[place];
        compare_fields(&variant.fields, &successor.fields, Some(&successor.label.name), found);
    }
}
