//! Warnings about declarations that compile, but make data files or saves mean something else.

use std::collections::HashMap;

use timer_source::Diagnostic;
use timer_source::spelling::folded;

use super::Checker;
use crate::ast::Name;
use crate::model::{Notes, Role, Shape, Variant};
use crate::source::Report;

impl Checker<'_> {
    pub(super) fn lint(&mut self) {
        for declared in self.model.types.iter().filter(|it| it.role != Role::Components) {
            reused_names(&Vec::from_iter(declared.members()), &mut self.report);
            let Shape::Flags { flags, .. } = &declared.shape else { continue };
            for Variant { name, value, .. } in flags {
                if *value != 0 && folded(&name.text) == "none" {
                    let message = format!(
                        "the flag `{name}` is {value}, so a data file cannot write `\"none\"`"
                    );
                    let help = format!("write `{name} = 0`, or remove it");
                    self.report.add(Diagnostic::warning(name.place, message).with_help(help));
                }
            }
        }
    }
}

/// Warns of the members whose former name is now another's.
fn reused_names(members: &[(&Name, &Notes)], report: &mut Report) {
    if members.iter().all(|(_, notes)| notes.formerly.is_empty()) {
        return;
    }
    let present: HashMap<_, _> =
        members.iter().map(|member| (folded(&member.0.text), member)).collect();
    for (name, notes) in members {
        let mut bearers = notes.formerly.iter().filter_map(|former| present.get(&folded(former)));
        let Some((other, its)) = bearers.find(|(other, _)| other.text != name.text) else {
            continue;
        };
        let is_swap = its.formerly.iter().any(|former| folded(former) == folded(&name.text));
        let message = match is_swap {
            true => format!(
                "`{name}` and `{other}` swap names, and a save cannot tell which way round it has them"
            ),
            false => format!(
                "`{other}` is the former name of `{name}`: in an old save it means `{name}`, but in a data file the new `{other}`"
            ),
        };
        let help = format!("give `{other}` a name that was never used");
        report.add(Diagnostic::warning(name.place, message).with_help(help));
    }
}
