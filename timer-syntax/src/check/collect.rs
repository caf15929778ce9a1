//! The first step: which names exist, and whether any is taken twice.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use timer_source::{Diagnostic, Place};

use super::{Checker, Owner, Symbol};
use crate::ast::{Document, Item, ItemKind, Name, Path};
use crate::model::{Declared, Implements, Import, Notes, Role, Shape, Type};
use crate::names::rust_name;
use crate::source::Report;

impl<'a> Checker<'a> {
    /// Adds an empty type for each declaration, and returns the items that declare each.
    pub(super) fn collect(&mut self, document: &'a Document) -> Vec<Vec<&'a Item>> {
        let mut declarations: Vec<Vec<&Item>> = Vec::new();
        let mut blocks: HashMap<&str, usize> = HashMap::new();
        for item in &document.items {
            let role = match item.kind {
                ItemKind::Record { role, .. } => role,
                ItemKind::Enum(_) => Role::Enum,
                _ => continue,
            };
            if matches!(role, Role::Globals | Role::Input) {
                let id = *blocks.entry(&item.name.text).or_insert(declarations.len());
                if let Some(items) = declarations.get_mut(id) {
                    items.push(item);
                    continue;
                }
            }
            self.declare(item, role);
            declarations.push(vec![item]);
        }
        for item in &document.items {
            match &item.kind {
                ItemKind::Import { path, is_component } => self.import(item, path, *is_component),
                ItemKind::Pragma(value) => self.pragma(&item.name, value.as_ref()),
                _ => {}
            }
        }
        for item in document.items.iter().filter(|item| matches!(item.kind, ItemKind::Asset)) {
            self.types.entry(&item.name.text).or_insert(Symbol::Asset);
        }
        // Generated names are claimed last, so that the user's own type wins a clash.
        for id in 0..declarations.len() {
            self.claim_prototype_name(id);
        }
        declarations
    }

    fn declare(&mut self, item: &'a Item, role: Role) {
        let written = &item.name;
        let (text, generated_for) = match role {
            Role::Event { .. } => {
                (format!("Event{written}"), Some(format!("the event `{written}`")))
            }
            Role::Signal => (format!("Signal{written}"), Some(format!("the signal `{written}`"))),
            Role::Globals => (written.text.clone(), Some("the `global` block".to_owned())),
            Role::Input => (written.text.clone(), Some("the `input` block".to_owned())),
            _ => (rust_name(&written.text), None),
        };
        let id = self.add_type(Name { text, place: written.place }, role, generated_for);
        match role {
            _ if self.model.types[id].is_duplicate => {}
            Role::Event { .. } => drop(self.events.insert(&written.text, id)),
            Role::Signal => {}
            _ => {
                self.types.insert(&written.text, Symbol::Declared(id));
                self.suggestions.push(&written.text);
            }
        }
    }

    pub(super) fn add_type(
        &mut self,
        name: Name,
        role: Role,
        generated_for: Option<String>,
    ) -> usize {
        let is_duplicate = !self.claim(&name.text, Owner { place: name.place, generated_for });
        self.model.types.push(Declared {
            name,
            notes: Notes::default(),
            role,
            shape: Shape::Record(Vec::new()),
            copy: Implements::Never,
            ord: Implements::Never,
            prototype_is_copy: false,
            is_duplicate,
            owns_prototype_name: false,
        });
        self.model.types.len() - 1
    }

    pub(super) fn claim_prototype_name(&mut self, id: usize) {
        let Declared { name, role, is_duplicate, .. } = &self.model.types[id];
        if role.has_prototype_type() && !is_duplicate {
            let (place, generated_for) = (name.place, Some(format!("the prototype of `{name}`")));
            self.model.types[id].owns_prototype_name =
                self.claim(&format!("{name}Prototype"), Owner { place, generated_for });
        }
    }

    /// Claims a Rust type name, or reports the clash.
    fn claim(&mut self, name: &str, second: Owner) -> bool {
        let first = match self.rust_names.entry(name.to_owned()) {
            Entry::Occupied(taken) => taken.into_mut(),
            Entry::Vacant(free) => {
                free.insert(second);
                return true;
            }
        };
        let clash = |written: Place, source: Place, purpose: &str| {
            let message = format!("the name `{name}` is taken: it is generated for {purpose}");
            Diagnostic::error(written, message)
                .with_note(source, "it comes from the declaration")
                .with_help("rename this type")
        };
        self.report.add(match (&first.generated_for, &second.generated_for) {
            (Some(purpose), Some(same)) if purpose == same => {
                declared_twice(purpose, second.place, first.place)
            }
            (Some(purpose), _) => clash(second.place, first.place, purpose),
            (None, Some(purpose)) => clash(first.place, second.place, purpose),
            (None, None) => declared_twice(&format!("`{name}`"), second.place, first.place),
        });
        false
    }

    fn import(&mut self, item: &'a Item, path: &'a Path, is_component: bool) {
        let name = &path.name;
        let id = match self.types.get(name.text.as_str()) {
            Some(&Symbol::Imported(id)) => id,
            Some(_) => return,
            // Quantum's files import the engine's own types, and here those are the built-in ones.
            None if !path.is_rust && Type::is_quantum_name(&name.text) => return,
            None => {
                let id = self.add_import(path);
                self.rust_names
                    .entry(name.text.clone())
                    .or_insert(Owner { place: name.place, generated_for: None });
                self.types.insert(&name.text, Symbol::Imported(id));
                self.suggestions.push(&name.text);
                id
            }
        };
        if is_component && self.imported_components.iter().all(|&(known, _)| known != id) {
            self.imported_components.push((id, item));
        }
    }

    pub(super) fn add_import(&mut self, path: &Path) -> usize {
        let modules = if path.is_rust { path.qualifiers.clone() } else { Vec::new() };
        let name = Name { text: rust_name(&path.name.text), place: path.name.place };
        self.model.imports.push(Import { modules, name });
        self.model.imports.len() - 1
    }
}

fn declared_twice(what: &str, second: Place, first: Place) -> Diagnostic {
    Diagnostic::error(second, format!("{what} is declared twice"))
        .with_note(first, "it is first declared")
        .with_help("rename or remove one of them")
}

/// The names inside one type, each under its spelling in Rust.
#[derive(Default)]
pub(super) struct Members(HashMap<String, Name>);

impl Members {
    /// Takes the name `rust` for the member that was written as `written`, or reports the clash.
    pub(super) fn claim(
        &mut self,
        kind: &str,
        written: &Name,
        rust: &str,
        report: &mut Report,
    ) -> bool {
        self.clash(kind, written, rust).map(|error| report.add(error)).is_none()
    }

    /// Like [`claim`](Self::claim), and gives the error.
    pub(super) fn clash(&mut self, kind: &str, written: &Name, rust: &str) -> Option<Diagnostic> {
        let Some(first) = self.0.get(rust) else {
            self.0.insert(rust.to_owned(), written.clone());
            return None;
        };
        if first.text == written.text {
            let what = format!("the {kind} `{written}`");
            return Some(declared_twice(&what, written.place, first.place));
        }
        let message =
            format!("`{first}` and `{written}` would both be the {kind} `{rust}` in Rust");
        let error = Diagnostic::error(written.place, message)
            .with_note(first.place, format!("`{first}` is declared"));
        Some(error.with_help("rename one of them"))
    }
}
