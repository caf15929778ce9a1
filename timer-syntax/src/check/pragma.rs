//! The pragmas that have an effect. Any other is accepted and ignored.

use timer_source::Diagnostic;

use super::Checker;
use crate::ast::Name;
use crate::model::{Engine, EnginePragma};
use crate::names::nearest;

const ENGINES: &[(&str, Engine)] = &[("bevy", Engine::Bevy), ("spacetimedb", Engine::SpacetimeDb)];
const PREFIX: &str = "spacetimedb_prefix";

impl Checker<'_> {
    pub(super) fn pragma(&mut self, name: &Name, value: Option<&Name>) {
        let is = |known: &str| known.eq_ignore_ascii_case(&name.text);
        let known = ENGINES.iter().map(|(known, _)| *known).chain([PREFIX]);
        if let Some(&(_, engine)) = ENGINES.iter().find(|(known, _)| is(known)) {
            if self.model.engines.iter().all(|pragma| pragma.engine != engine) {
                self.model.engines.push(EnginePragma { engine, place: name.place });
            }
        } else if is(PREFIX) {
            self.prefix(name, value);
        } else if let Some(near) = nearest(&name.text, known) {
            let warning =
                Diagnostic::warning(name.place, format!("`#pragma {name}` has no effect"));
            self.report.add(warning.with_help(format!("did you mean `#pragma {near}`?")));
        }
    }

    fn prefix(&mut self, pragma: &Name, value: Option<&Name>) {
        let Some(value) = value else {
            let error =
                Diagnostic::error(pragma.place, format!("`#pragma {pragma}` needs one name"));
            return self.report.add(error.with_help(format!("write `#pragma {pragma} Lobby`")));
        };
        let first = self.model.spacetimedb_prefix.get_or_insert_with(|| value.clone());
        // It is only a warning, because `qtn` reads all the calls of a Rust file as one.
        if first.text != value.text {
            let message = format!("one call has one prefix, and `{first}` came first");
            let warning =
                Diagnostic::warning(value.place, message).with_note(first.place, "it is set");
            self.report.add(warning.with_help("give each prefix a call of its own"));
        }
    }
}
