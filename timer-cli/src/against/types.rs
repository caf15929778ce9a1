//! Matches the old declared types with the new ones, and reports those that are gone.

use std::collections::{BTreeSet, HashSet};

use timer_dsl::schema::TypeId;
use timer_source::Severity;
use timer_syntax::model::{Declared, Role};

use super::graph::Pair;
use super::report::{Release, Report, members};
use crate::saved::successor;

/// Each old type that is still declared, with its new form. Any of them can be the root of a save.
pub(super) fn match_types(loss: Severity, report: &mut Report<'_>) -> Vec<Pair> {
    let (old, new) = (report.old, report.new);
    let old_names: BTreeSet<_> = old.types().map(|(_, ty)| ty.name.text.clone()).collect();
    let (mut pairs, mut removed, mut is_related) = (Vec::new(), Vec::new(), false);
    for (id, declared) in old.types() {
        let is_written = !matches!(declared.role, Role::Components | Role::Events | Role::Signals);
        match successor(&new.schema, &declared.name.text, &old_names) {
            Some(new) => {
                pairs.push(Pair { old: id, new });
                is_related |= is_written;
            }
            None if is_written => removed.push((id, declared)),
            None => {}
        }
    }

    let successors: HashSet<_> = pairs.iter().map(|pair| pair.new).collect();
    let added: Vec<_> = new.types().filter(|(id, _)| !successors.contains(id)).collect();
    let held = reachable(old, pairs.iter().map(|pair| pair.old).collect());
    for (id, gone) in removed {
        let lookalike = added.iter().map(|(_, added)| added).find(|added| is_alike(gone, added));
        let advice =
            format!("if it was renamed, give it [FormerlySerializedAs(\"{}\")]", as_written(gone));
        let (severity, message) = if new.imports(&gone.name.text) {
            (Severity::Note, "is now an imported type, and is unchecked".to_owned())
        } else if let Some(added) = lookalike {
            (
                Severity::Error,
                format!(
                    "is no longer declared, and a save of it cannot be read as `{}`",
                    added.name
                ),
            )
        } else if !is_related {
            (Severity::Error, "is no longer declared, and neither is any other old type".into())
        } else if !held.contains(&id) {
            (loss, "is no longer declared, so whatever was saved as one is lost".into())
        } else {
            // Each field that held it has a diagnostic of its own.
            continue;
        };
        report.add_removed(
            severity,
            gone,
            &message,
            (severity != Severity::Note).then_some(&advice),
        );
    }
    pairs
}

/// Whether `added` is probably `gone` under another name.
fn is_alike(gone: &Declared, added: &Declared) -> bool {
    let names = |declared| members(declared).map(|name| &name.text);
    gone.role == added.role && names(gone).next().is_some() && names(gone).eq(names(added))
}

fn reachable(release: &Release<'_>, mut waiting: Vec<TypeId>) -> HashSet<TypeId> {
    let mut seen = HashSet::new();
    while let Some(id) = waiting.pop() {
        if seen.insert(id) {
            release.schema[id].clone().for_each_link(|link| waiting.push(*link));
        }
    }
    seen
}

/// An event's or a signal's name has a prefix in Rust that its declaration lacks.
fn as_written(declared: &Declared) -> &str {
    let prefix = match declared.role {
        Role::Event { .. } => "Event",
        Role::Signal => "Signal",
        _ => "",
    };
    declared.name.text.strip_prefix(prefix).unwrap_or(&declared.name.text)
}
