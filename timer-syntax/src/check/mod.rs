//! Checks a syntax tree and builds the model.
//!
//! Every step reports what is wrong and goes on, with [`Type::Unknown`] where it has to, so that
//! the model can always be expanded.

mod annotation;
mod builtin;
mod collect;
mod constant;
mod enumeration;
mod gather;
mod layout;
mod literal;
mod pragma;
mod record;
mod scalar;
mod struct_default;
mod traits;
mod ty;

use std::collections::HashMap;

use crate::ast::{self, Document, ItemKind, Name};
use crate::model::{Field, Model, Type};
use crate::names::nearest;
use crate::source::Report;

pub(crate) use annotation::EFFECTIVE;
pub(crate) use ty::{Site, generic_names};

use scalar::Definition;
use timer_source::{Diagnostic, Place, Reported};

pub(crate) fn check(document: &Document, report: &mut Report) -> Model {
    let mut checker = Checker::new(report);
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
    checker.model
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

pub(crate) struct Checker<'a> {
    model: Model,
    report: &'a mut Report,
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

impl<'a> Checker<'a> {
    fn new(report: &'a mut Report) -> Self {
        Checker {
            model: Model::default(),
            report,
            types: HashMap::new(),
            events: HashMap::new(),
            definitions: HashMap::new(),
            rust_names: HashMap::new(),
            suggestions: Vec::new(),
            imported_components: Vec::new(),
            struct_defaults: Vec::new(),
            unimported: Vec::new(),
            depth: 0,
            imports_everything: false,
        }
    }

    /// A checker for one field of a type that is written in Rust.
    pub(crate) fn for_rust(report: &'a mut Report) -> Self {
        Checker { imports_everything: true, ..Checker::new(report) }
    }

    /// Reports a field, and takes away its type so that the compiler does not report it again.
    fn refuse_field(&mut self, id: usize, at: usize, error: Diagnostic) {
        self.report.add(error);
        if let Some(field) = self.model.types[id].field_mut(at) {
            (field.ty, field.default) = (Type::Unknown, None);
        }
    }

    /// Refuses each field for which `objection` returns an error.
    fn refuse_fields(&mut self, objection: impl Fn(&Self, &Field) -> Option<Diagnostic>) {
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

    /// A type as the language writes it.
    fn spell(&self, ty: &Type) -> String {
        match ty {
            Type::Bool => "Boolean".to_owned(),
            Type::Int(int) => int.name().to_owned(),
            Type::Text(text) => text.to_string(),
            Type::BitSet(bits) => format!("bitset[{bits}]"),
            Type::Builtin(builtin, _) => builtin.name().to_owned(),
            Type::Declared(id) => self.model.types[*id].name.text.clone(),
            Type::Imported(id) => self.model.imports[*id].name.text.clone(),
            Type::Option(item) => format!("{}?", self.spell(item)),
            Type::Array(item, length) => format!("array<{}>[{length}]", self.spell(item)),
            Type::List(item) => format!("list<{}>", self.spell(item)),
            Type::Set(item) => format!("hash_set<{}>", self.spell(item)),
            Type::Map(key, value) => {
                format!("dictionary<{}, {}>", self.spell(key), self.spell(value))
            }
            Type::Unknown => "_".to_owned(),
        }
    }
}
