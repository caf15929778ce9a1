//! Builds `Event`, `Signal` and `Components` from the declared types.

use super::Checker;
use super::collect::Members;
use crate::ast::{Item, Name};
use crate::model::{Field, Notes, Role, Shape, Type, Variant};
use crate::names::{rust_name, snake_case};

impl Checker<'_> {
    pub(super) fn gather(&mut self, declarations: &[Vec<&Item>]) {
        for (declared, items) in self.model.types.iter_mut().zip(declarations) {
            let written = &items[0].name;
            match declared.role {
                Role::Globals if declared.notes.docs.is_empty() => {
                    declared.notes.docs = "The fields of every `global` block.".to_owned()
                }
                Role::Input if declared.notes.docs.is_empty() => {
                    declared.notes.docs = "One player's input for one frame.".to_owned()
                }
                // Saves store the Rust name, so former names need the same prefix.
                Role::Event { .. } | Role::Signal => {
                    let prefix = declared.name.text.strip_suffix(&written.text).unwrap_or_default();
                    for former in &mut declared.notes.formerly {
                        former.insert_str(0, prefix);
                    }
                }
                _ => {}
            }
        }
        self.messages(declarations, Role::Events, "Event");
        self.messages(declarations, Role::Signals, "Signal");
        self.components(declarations);
    }

    fn messages(&mut self, declarations: &[Vec<&Item>], role: Role, name: &str) {
        let mut variants = Vec::new();
        let mut names = Members::default();
        for (id, (declared, items)) in self.model.types.iter().zip(declarations).enumerate() {
            let belongs = match declared.role {
                Role::Event { is_abstract, .. } => role == Role::Events && !is_abstract,
                other => role == Role::Signals && other == Role::Signal,
            };
            if !belongs || declared.is_duplicate {
                continue;
            }
            let place = items[0].name.place;
            let variant = Name { text: rust_name(&items[0].name.text), place };
            if !names.claim("variant", &items[0].name, &variant.text, &mut self.report) {
                continue;
            }
            let mut notes = Notes::documented(format!("Holds a `{}`.", declared.name));
            let formerly = declared.notes.formerly.iter();
            notes.formerly = formerly.map(|former| former[name.len()..].to_owned()).collect();
            let payload = Field::new(Name { text: "0".to_owned(), place }, Type::Declared(id));
            variants.push(Variant { payload: Some(payload), ..Variant::new(variant, notes) });
        }
        let Some(first) = variants.first() else { return };
        let kind = name.to_lowercase();
        let name = Name { text: name.to_owned(), place: first.name.place };
        let id = self.add_type(name, role, Some(format!("the enum of all {kind}s")));
        self.model.types[id].notes = Notes::documented(format!("Any one of the declared {kind}s."));
        self.model.types[id].shape = Shape::Choice { variants, default: 0, repr: None };
    }

    fn components(&mut self, declarations: &[Vec<&Item>]) {
        let mut members = Vec::new();
        for (id, (declared, items)) in self.model.types.iter().zip(declarations).enumerate() {
            if declared.is_in_components() {
                members.push((items[0], Type::Declared(id), declared.notes.formerly.clone()));
            }
        }
        for (id, item) in self.imported_components.clone() {
            let formerly = self.notes(&item.notes, &["ExcludeFromPrototype"]).formerly;
            members.push((item, Type::Imported(id), formerly));
        }

        let mut names = Members::default();
        let mut fields = Vec::new();
        for (item, ty, formerly) in members {
            let name = Name { text: snake_case(&item.name.text), place: item.name.place };
            if !names.claim("`Components` field", &item.name, &name.text, &mut self.report) {
                continue;
            }
            let is_globals =
                matches!(ty, Type::Declared(id) if self.model.types[id].role == Role::Globals);
            let mut field = Field::new(name, Type::Option(Box::new(ty)));
            field.notes.formerly = formerly;
            field.in_prototype = is_globals || !item.is_excluded_from_prototype();
            fields.push(field);
        }
        let Some(first) = fields.first() else { return };
        let name = Name { text: "Components".to_owned(), place: first.name.place };
        let id =
            self.add_type(name, Role::Components, Some("the set of all components".to_owned()));
        self.claim_prototype_name(id);
        let set = &mut self.model.types[id];
        set.notes =
            Notes::documented("The components of one entity: each declared one, or `None`.");
        set.notes.removed = self.model.removed.iter().map(|name| name.text.clone()).collect();
        set.shape = Shape::Record(fields);
    }
}
