//! The pragmas that have an effect. Any other is accepted and ignored.

use timer_source::Diagnostic;

use super::Checker;
use crate::ast::Name;
use crate::model::{Engine, EnginePragma};
use crate::names::nearest;

const ENGINES: &[(&str, Engine)] = &[("bevy", Engine::Bevy), ("spacetimedb", Engine::SpacetimeDb)];
const PREFIX: &str = "spacetimedb_prefix";
const REMOVED: &str = "removed";
const VERSION: &str = "save_version";

impl Checker<'_> {
    pub(super) fn pragma(&mut self, name: &Name, value: Option<&Name>) {
        let is = |known: &str| known.eq_ignore_ascii_case(&name.text);
        let known = ENGINES.iter().map(|(known, _)| *known).chain([PREFIX, REMOVED, VERSION]);
        if let Some(&(_, engine)) = ENGINES.iter().find(|(known, _)| is(known)) {
            if self.model.engines.iter().all(|pragma| pragma.engine != engine) {
                self.model.engines.push(EnginePragma { engine, place: name.place });
            }
        } else if is(PREFIX) {
            self.one_name(name, value, "Lobby").into_iter().for_each(|value| self.prefix(value));
        } else if is(REMOVED) {
            let removed = self.one_name(name, value, "OldComponent");
            self.model.removed.extend(removed.cloned());
        } else if is(VERSION) {
            match value.and_then(|value| value.text.parse().ok()) {
                Some(version) => self.model.save_version = self.model.save_version.max(version),
                None => {
                    let message = format!("`#pragma {name}` needs one whole number");
                    self.report.error(name.place, message, format!("write `#pragma {name} 1`"));
                }
            }
        } else if let Some(near) = nearest(&name.text, known) {
            let warning =
                Diagnostic::warning(name.place, format!("`#pragma {name}` has no effect"));
            self.report.add(warning.with_help(format!("did you mean `#pragma {near}`?")));
        }
    }

    fn one_name<'n>(
        &mut self,
        pragma: &Name,
        value: Option<&'n Name>,
        example: &str,
    ) -> Option<&'n Name> {
        let name = value.filter(|value| !value.text.starts_with(char::is_numeric));
        if name.is_none() {
            let message = format!("`#pragma {pragma}` needs one name");
            self.report.error(pragma.place, message, format!("write `#pragma {pragma} {example}`"));
        }
        name
    }

    fn prefix(&mut self, value: &Name) {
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
