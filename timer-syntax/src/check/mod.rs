//! Checks a syntax tree and builds the model.
//!
//! Every step reports what is wrong and goes on, with [`Type::Unknown`] where it has to, so that
//! the model can always be expanded.

pub(crate) mod annotation;
mod builtin;
mod collect;
mod constant;
mod enumeration;
mod gather;
mod layout;
mod lint;
mod literal;
mod pragma;
mod record;
mod scalar;
mod struct_default;
mod traits;
pub(crate) mod ty;

use std::collections::HashMap;

use crate::ast::{self, Document, ItemKind, Name};
use crate::model::{Field, Model, Type};
use crate::names::nearest;
use crate::source::Report;

use scalar::Definition;
use timer_source::{Diagnostic, Place, Reported};

pub(crate) fn check(document: &Document, report: Report) -> (Model, Report) {
    let mut checker = Checker { report, ..Checker::default() };
    let declarations = checker.collect(document);
    checker.constants(document);
    // Defaults name variants, so the enums come first.
    for (id, items) in declarations.iter().enumerate() {
        if let ItemKind::Enum(declared) = &items[0].kind {
            checker.enumeration(id, items[0], declared);
        }
    }
    for (id, items) in declarations.iter().enumerate() {
        checker.record(id, items);
    }
    checker.report_unimported();
    checker.check_struct_defaults();
    checker.inherit_event_fields(&declarations);
    checker.check_layouts();
    checker.gather(&declarations);
    checker.refuse_removed_names();
    checker.derive_traits();
    checker.attributes_for_all(document);
    checker.lint();
    (checker.model, checker.report)
}

/// What a name in a field's type stands for.
#[derive(Clone, Copy)]
enum Symbol {
    Declared(usize),
    Imported(usize),
    Asset,
}

/// The declaration that owns a Rust type name.
struct Owner {
    place: Place,
    /// What the name is generated for, unless the user wrote it.
    generated_for: Option<String>,
}

#[derive(Default)]
pub(crate) struct Checker<'a> {
    model: Model,
    pub(crate) report: Report,
    /// The names that fields can have as their type.
    types: HashMap<&'a str, Symbol>,
    events: HashMap<&'a str, usize>,
    definitions: HashMap<&'a str, Definition<'a>>,
    /// Every Rust type name that the expansion will declare, and what generates it.
    rust_names: HashMap<String, Owner>,
    /// The declared names in source order, for "did you mean".
    suggestions: Vec<&'a str>,
    /// The `import component`s.
    imported_components: Vec<(usize, &'a ast::Item)>,
    /// The type, the field and the value of each default in braces that is still to be checked.
    struct_defaults: Vec<(usize, usize, ast::Expr)>,
    /// The first use of each unknown type in an event or a signal.
    unimported: Vec<Name>,
    /// The recursion depth of constant evaluation.
    depth: usize,
    /// Whether unknown names are left for the compiler to resolve, as in a derive.
    imports_everything: bool,
}

impl Checker<'_> {
    /// A checker for one field of a type that is written in Rust.
    pub(crate) fn for_rust() -> Self {
        Checker { imports_everything: true, ..Checker::default() }
    }

    /// Reports a field, and takes away its type so that the compiler does not report it again.
    fn refuse_field(&mut self, id: usize, at: usize, error: Diagnostic) {
        self.report.add(error);
        if let Some(field) = self.model.types[id].field_mut(at) {
            (field.ty, field.default) = (Type::Unknown, None);
        }
    }

    /// Refuses each field for which `objection` returns an error.
    fn refuse_fields(&mut self, objection: &dyn Fn(&Self, &Field) -> Option<Diagnostic>) {
        for id in 0..self.model.types.len() {
            let fields = self.model.types[id].fields().enumerate();
            let refused: Vec<_> =
                fields.filter_map(|(at, field)| Some((at, objection(self, field)?))).collect();
            for (at, error) in refused {
                self.refuse_field(id, at, error);
            }
        }
    }

    /// "did you mean …?", unless there are already too many errors for it to be read.
    fn did_you_mean<'n>(
        &self,
        name: &Name,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Option<String> {
        let known = (!self.report.is_full()).then_some(known)?;
        nearest(&name.text, known).map(|near| format!("did you mean `{near}`?"))
    }
}
