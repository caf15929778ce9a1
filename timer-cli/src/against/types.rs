//! Matches the old declared types with the new ones, and reports those that are gone.

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

use timer_dsl::schema::{links, reachable};
use timer_source::Severity;
use timer_source::spelling::folded;
use timer_syntax::model::{Declared, Role};

use super::graph::Pair;
use super::report::Report;
use crate::saved::Successors;

/// Each old type that is still declared, with its new form. Any of them can be the root of a save.
pub(super) fn match_types(report: &mut Report<'_>) -> Vec<Pair> {
    let (old, new) = (report.old, report.new);
    let successors = Successors::new(&old.schema, &new.schema);
    let meant: HashSet<_> =
        new.checked.model.removed.iter().map(|name| folded(&name.text)).collect();
    let (mut pairs, mut removed, mut is_related) = (Vec::new(), Vec::new(), false);
    for (id, declared) in old.types() {
        let is_written = declared.role.is_written();
        match successors.of(&declared.name.text) {
            Some(new) => {
                pairs.push(Pair { old: id, new });
                is_related |= is_written;
            }
            None if is_written && !meant.contains(&folded(as_written(declared))) => {
                removed.push((id, declared))
            }
            None => {}
        }
    }

    let successors: HashSet<_> = pairs.iter().map(|pair| pair.new).collect();
    let added = new.types().filter(|(id, _)| !successors.contains(id));
    let added: HashMap<_, _> =
        added.filter_map(|(_, added)| Some((outline(added)?, added))).collect();
    let held = reachable(pairs.iter().map(|pair| pair.old).collect(), &|id| links(&old.schema[id]));
    for (id, gone) in removed {
        let lookalike = outline(gone).and_then(|outline| added.get(&outline));
        let advice = format!(
            "if it was renamed, give it `[FormerlySerializedAs(\"{0}\")]`; if it is meant to go, add `#pragma removed {0}`",
            as_written(gone)
        );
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
            (Severity::Error, "is no longer declared, so whatever was saved as one is lost".into())
        } else {
            // Each field that held it has a diagnostic of its own.
            continue;
        };
        let help = (severity != Severity::Note).then_some(&*advice);
        let place = Some((old.checked, gone.name.place));
        report.push(severity, place, gone.name.text.clone(), &message, help);
    }
    pairs
}

/// Two types with the same outline are probably one type under two names.
fn outline(declared: &Declared) -> Option<(Discriminant<Role>, Vec<&str>)> {
    let names: Vec<_> = declared.members().map(|(name, _)| &*name.text).collect();
    (!names.is_empty()).then_some((discriminant(&declared.role), names))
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
