//! What loading does to the values of an old type.
//!
//! Names are matched by the evolver's own functions, and [`refusal`] asks the evolver about every
//! pair that is converted whole.

use std::collections::HashSet;
use std::mem::discriminant;

use timer_data::without_options;
use timer_dsl::schema::evolve::{
    advice_to_remove, answers_to, held_pairs, meet_fields, variant_places, was_removed,
};
use timer_dsl::schema::{Builtin, EnumType, Field, Label, Scalar, Schema, StructType, Type};
use timer_source::Severity;

use super::graph::{Comparison, Effect, Graph, Member, Pair};
use super::moves::Moves;
use super::probe::{compare_flags, refusal};
use super::report::Report;

pub(super) fn report(saves: &Graph<'_>, roots: &[Pair], moves: &Moves, report: &mut Report<'_>) {
    let (old, new) = (&report.old.schema, &report.new.schema);
    saves.visit(roots, &moves.values, |site, pair, comparison| {
        for change in &comparison.changes {
            let (site, message) = (site.of_change(change), &change.message);
            match &change.effect {
                Effect::Refused | Effect::Misread => report.refuse(&site, message),
                Effect::Unknown => {
                    report.add(Severity::Error, &site, message, change.help.as_deref())
                }
                Effect::Removed | Effect::Defaulted => {
                    report.add(Severity::Info, &site, message, None)
                }
                Effect::Unchecked => report.add(Severity::Note, &site, message, None),
            }
        }
        let Some(first) = comparison.parts.first().map(|part| part.pair) else { return };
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
        report.refuse(site, message);
    });
}

pub(super) fn compare(old: &Schema, new: &Schema, moves: &Moves, pair: Pair) -> Comparison {
    let mut found = Comparison::default();
    let held = held_pairs(pair.old, &old[pair.old], &new[pair.new]);
    match (&old[pair.old], &new[pair.new]) {
        (Type::Opaque(_), _) | (_, Type::Opaque(_)) => {
            found.add(Effect::Unchecked, None, "has an imported type, and is unchecked");
        }
        _ if !held.is_empty() => {
            held.into_iter().for_each(|(step, from, to)| found.holds(step, from, to))
        }
        (Type::Struct(from), Type::Struct(to)) if answers_to(&to.label, &from.label.name) => {
            found.is_named = true;
            compare_fields([old, new], from, to, moves, pair, &mut found);
        }
        (Type::Enum(from), Type::Enum(to)) if answers_to(&to.label, &from.label.name) => {
            found.is_named = true;
            compare_variants(from, to, &mut found);
        }
        (from, to) if from.is_leaf() && from == to => found.is_named = from.label().is_some(),
        (Type::Flags(from), Type::Flags(to)) if answers_to(&to.label, &from.label.name) => {
            found.is_named = true;
            compare_flags(from, to, &mut found);
        }
        _ => refusal(old, new, pair)
            .into_iter()
            .for_each(|why| found.add(Effect::Refused, None, why)),
    }
    if let (true, Some(from), Some(to)) =
        (found.is_named, old[pair.old].label(), new[pair.new].label())
    {
        keep_removed(from, to, &mut found);
    }
    found
}

/// Older saves still have what an earlier update removed.
fn keep_removed(old: &Label, new: &Label, found: &mut Comparison) {
    for name in old.removed.iter().filter(|name| !was_removed(new, name)) {
        let message = format!("no longer says that `{name}` was removed, and older saves hold it");
        found.add_unknown(None, message, &advice_to_remove(new, name));
    }
}

fn compare_fields(
    [before, after]: [&Schema; 2],
    old: &StructType,
    new: &StructType,
    moves: &Moves,
    pair: Pair,
    found: &mut Comparison,
) {
    let (stored, places) = (&old.fields, meet_fields(&new.fields, &old.fields));
    let is_source = |name: &str| moves.sources.contains(&(pair.old, name.into()));

    let (mut is_kept, mut added) = (vec![false; stored.len()], HashSet::new());
    for (field, place) in new.fields.iter().zip(places) {
        let name = &field.label.name;
        if let Some(place) = place.filter(|place| !is_source(&stored[*place].label.name)) {
            is_kept[place] = true;
            found.holds_member(name, &old.fields[place], field);
        } else if !moves.targets.contains(&(pair.new, name.to_string())) {
            let member = Some(Member::New(name.clone()));
            found.add(Effect::Defaulted, member, "is new, and would get its default");
            added.insert(kind(after, field));
        }
    }
    for (field, _) in old.fields.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
        let name = &field.label.name;
        let member = Some(Member::Old(name.clone()));
        if is_source(name) {
            continue;
        } else if was_removed(&new.label, name) {
            found.add(Effect::Removed, member, "is removed, and would be dropped");
        } else if moves.is_newer && !added.is_empty() && !added.contains(&kind(before, field)) {
            // No attribute could carry its value to one of the new fields.
            found.add(Effect::Refused, member, "gives way to a field of another type");
        } else {
            let message = "can be stored, and is no longer declared".into();
            found.add_unknown(member, message, &advice_to_remove(&new.label, name));
        }
        found.merges_values = true;
    }
}

/// The same for two fields whose values may convert, if their types have the right former names.
fn kind(schema: &Schema, field: &Field) -> String {
    let ty = without_options(schema, field.ty);
    match (&schema[ty], schema.type_name(ty)) {
        (_, name) if name.ends_with("Timer") && Builtin::of(&schema[ty]).is_some() => {
            "timer".into()
        }
        (Type::Int(_) | Type::Scalar(Scalar::FP), _) => "number".into(),
        (Type::Array(..) | Type::List(_), _) => "list".into(),
        (Type::Scalar(_), name) => name,
        (other, _) => format!("{:?}", discriminant(other)),
    }
}

fn compare_variants(old: &EnumType, new: &EnumType, found: &mut Comparison) {
    let mut is_taken = vec![false; new.variants.len()];
    for (variant, place) in old.variants.iter().zip(variant_places(new, old)) {
        let (name, member) = (&variant.label.name, Some(Member::Old(variant.label.name.clone())));
        let Some(place) = place else {
            let message = "can be stored, and is no longer declared".to_owned();
            // `Event` and `Signal` have no declaration to put an attribute on.
            match was_removed(&new.label, name) || ["Event", "Signal"].contains(&&*new.label.name) {
                true => found.add(Effect::Refused, member, message),
                false => found.add_unknown(member, message, &advice_to_remove(&new.label, name)),
            }
            continue;
        };
        found.merges_values |= std::mem::replace(&mut is_taken[place], true);
        let successor = &new.variants[place];
        let (name, member) =
            (&successor.label.name, Some(Member::New(successor.label.name.clone())));
        match (variant.payload(), successor.payload()) {
            (Some(old), Some(new)) => found.holds_member(name, old, new),
            (None, Some(_)) => found.add(
                Effect::Defaulted,
                member,
                "now holds a value, which would get its default",
            ),
            (Some(_), None) => {
                found.add(Effect::Refused, member, "would lose the value that it holds")
            }
            // The library's own enums have named fields, and do not change.
            (None, None) => {}
        }
    }
}
