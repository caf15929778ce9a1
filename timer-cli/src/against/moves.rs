//! Whether each field with `[MovedFrom]` finds its way, wherever the old types hold it.

use std::collections::HashSet;

use timer_dsl::schema::evolve::{MovedField, Places};
use timer_dsl::schema::{Schema, Type, TypeId, links};
use timer_source::Severity;

use super::graph::{Member, Pair, Site};
use super::report::Report;

/// The fields that the update moves.
#[derive(Default)]
pub(super) struct Moves {
    /// By their old types and names.
    pub sources: HashSet<(TypeId, String)>,
    /// By their new types and names.
    pub targets: HashSet<(TypeId, String)>,
    /// The new place of each, with its old and its new type.
    pub values: Vec<(Site, Pair)>,
    /// Whether the version has risen, so that a migration may move others.
    pub is_newer: bool,
}

impl Moves {
    pub(super) fn find(report: &mut Report<'_>) -> Self {
        let (old, new, mut moves) = (&report.old.schema, &report.new.schema, Self::default());
        moves.is_newer = report.has_migration();
        let mut holders = vec![Vec::new(); old.types().len()];
        for (id, ty) in old.types().filter(|(id, _)| *id != old.root()) {
            links(ty).into_iter().for_each(|link| holders[link.index()].push(id));
        }
        let places = [old, new].map(|schema| Places::new(schema));
        for moved in MovedField::all(old, new) {
            let ends = moved.homes[moved.homes.len() - 1]
                .find(&places[0])
                .zip(moved.homes[0].find(&places[1]));
            let Some(((source, from), (target, to))) = ends else { continue };
            let member = Some(Member::New(to.label.name.clone()));
            let site = Site { member, ..Site::of(Pair { old: source, new: target }) };
            let stranded = match moved.scopes(&places) {
                Ok(scopes) if holders[source.index()].is_empty() && !scopes.contains(&source) => {
                    let message =
                        "moves between types that no declared type holds, and is unchecked";
                    report.add(Severity::Note, &site, message, None);
                    None
                }
                Ok(scopes) => stranded(old, source, &holders, &scopes),
                Err(_) => Some("there is more than one place for it".into()),
            };
            if let Some(reason) = stranded {
                let (owner, field) = (old.type_name(source), &from.label.name);
                report.refuse(&site, &format!("cannot be moved from `{owner}.{field}`: {reason}"));
            }
            moves.sources.insert((source, from.label.name.to_string()));
            moves.targets.insert((target, to.label.name.to_string()));
            moves.values.push((site, Pair { old: from.ty, new: to.ty }));
        }
        moves
    }
}

/// Why some value of the type `source` has no scope around it, or shares one with another.
fn stranded(
    old: &Schema,
    source: TypeId,
    holders: &[Vec<TypeId>],
    scopes: &[TypeId],
) -> Option<String> {
    let (mut seen, mut waiting) = (HashSet::new(), vec![source]);
    while let Some(id) = waiting.pop() {
        let (name, outer) = (old.type_name(id), &holders[id.index()]);
        if !seen.insert(id) {
            return Some(format!("`{name}` holds more than one"));
        } else if scopes.contains(&id) {
            continue;
        } else if outer.is_empty() || !matches!(old[id], Type::Struct(_) | Type::Option(_)) {
            return Some(format!("`{name}` has no place for it"));
        }
        waiting.extend(outer);
    }
    None
}
