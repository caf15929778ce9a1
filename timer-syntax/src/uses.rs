//! What each name in the declarations stands for, for an editor.

use std::collections::HashMap;

use timer_schema::Notation;
use timer_source::Place;
use timer_source::spelling::is_same_name;

use crate::ast::{self, Annotations, Document, Expr, ExprKind, ItemKind, Name, TypeKind};
use crate::check::annotation::EFFECTIVE;
use crate::check::ty::generic_names;
use crate::load::{Checked, Loader};
use crate::model::{Declared, Model, Role, Type, Variant};
use crate::names::{rust_name, snake_case};
use crate::parse::item::keywords;

/// Something that has a name. Types and members go by their names in Rust, as in a schema.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// A declared or imported type, or an asset.
    Type(String),
    /// A type, and one of its fields, variants or flags.
    Member(String, String),
    /// A `#define`.
    Constant(String),
    /// A prototype.
    Id(String),
}

/// One occurrence of a name.
#[derive(Clone, Debug)]
pub struct Use {
    /// What it stands for.
    pub symbol: Symbol,
    /// Where the name is.
    pub place: Place,
    /// If it declares the symbol: the offset of its type, or else of the name.
    pub declaration: Option<usize>,
}

/// Checks the contents of several files as one namespace, and tells what their names stand for.
pub fn check_files<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> (Checked, Vec<Use>) {
    let mut loader = Loader::default();
    files.into_iter().for_each(|(name, bytes)| loader.file(name.into(), bytes));
    let (checked, document) = loader.finish();
    let uses = uses(&document, &checked.model);
    (checked, uses)
}

fn uses(document: &Document, model: &Model) -> Vec<Use> {
    let mut finder = Finder { model, names: HashMap::new(), found: Vec::new() };
    let own = model.types.iter().filter(|it| it.role.is_written());
    let by_place: HashMap<_, _> =
        own.map(|it| ((it.name.place.file, it.name.place.start), it)).collect();
    let declared = |name: &Name| {
        let block = || model.types.iter().find(|it| it.name.text == name.text);
        by_place.get(&(name.place.file, name.place.start)).copied().or_else(block)
    };
    for ast::Item { name, kind, .. } in &document.items {
        let (key, symbol) = match kind {
            ItemKind::Record { role: Role::Globals | Role::Input, .. } | ItemKind::Pragma(_) => {
                continue;
            }
            ItemKind::Define(_) => (name.text.clone(), Symbol::Constant(rust_name(&name.text))),
            ItemKind::Record { role: Role::Event { .. } | Role::Signal, .. } => {
                let text = declared(name).map_or("", |it| &it.name.text);
                (text.into(), Symbol::Type(text.into()))
            }
            _ => (name.text.clone(), Symbol::Type(rust_name(&name.text))),
        };
        finder.declare(symbol.clone(), name, name.place);
        finder.names.entry((matches!(symbol, Symbol::Constant(_)), key)).or_insert(symbol);
    }
    for item in &document.items {
        finder.notes(&item.notes);
        match (&item.kind, declared(&item.name)) {
            (ItemKind::Define(value), _) => finder.value(value, None),
            (ItemKind::Record { base, fields, .. }, Some(owner)) => {
                if let Some(base) = base {
                    finder.named(false, &Name { text: format!("Event{base}"), ..*base });
                }
                fields.iter().for_each(|field| finder.field(field, owner));
            }
            (ItemKind::Enum(choice), Some(owner)) => {
                for ast::Variant { notes, name, value } in &choice.variants {
                    finder.notes(notes);
                    finder.declare(member(owner, rust_name(&name.text)), name, name.place);
                    value.iter().for_each(|value| finder.value(value, Some(owner)));
                }
            }
            _ => {}
        }
    }
    finder.found
}

fn member(owner: &Declared, name: String) -> Symbol {
    Symbol::Member(owner.name.text.clone(), name)
}

struct Finder<'a> {
    model: &'a Model,
    /// By whether it is a constant, and its name as written.
    names: HashMap<(bool, String), Symbol>,
    found: Vec<Use>,
}

impl<'a> Finder<'a> {
    fn declare(&mut self, symbol: Symbol, name: &Name, first: Place) {
        self.found.push(Use { symbol, place: name.place, declaration: Some(first.start) });
    }

    fn add(&mut self, symbol: Symbol, place: Place) {
        self.found.push(Use { symbol, place, declaration: None });
    }

    fn named(&mut self, is_constant: bool, name: &Name) -> bool {
        let symbol = self.names.get(&(is_constant, name.text.clone())).cloned();
        symbol.map(|symbol| self.add(symbol, name.place)).is_some()
    }

    fn notes(&mut self, notes: &Annotations) {
        let arguments = notes.attributes.iter().flat_map(|attribute| &attribute.arguments);
        arguments.flat_map(|it| &it.value).for_each(|value| self.value(value, None));
    }

    fn field(&mut self, field: &ast::Field, owner: &'a Declared) {
        let spell = if owner.role == Role::Union { rust_name } else { snake_case };
        let name = spell(&field.name.text);
        self.notes(&field.notes);
        self.ty(&field.ty);
        field.default.iter().for_each(|value| self.value_of(value, owner, &name));
        self.declare(member(owner, name), &field.name, field.ty.place);
    }

    fn ty(&mut self, ty: &ast::Type) {
        match &ty.kind {
            TypeKind::Named { path, arguments, length } => {
                // The size in `QString<N>` looks like a type.
                let _ = self.named(false, &path.name) || self.named(true, &path.name);
                arguments.iter().for_each(|argument| self.ty(argument));
                length.iter().for_each(|length| self.value(length, None));
            }
            TypeKind::Size(size) => self.value(size, None),
            TypeKind::Optional(item) | TypeKind::List(item) => self.ty(item),
            TypeKind::Array(item, length) => {
                self.ty(item);
                self.value(length, None);
            }
            TypeKind::Broken => {}
        }
    }

    /// A value for the field of `owner` that has this name in Rust.
    fn value_of(&mut self, value: &Expr, owner: &'a Declared, name: &str) {
        let ty =
            owner.fields().find(|field| field.name.text == name).map(|field| field.ty.element());
        match (ty, &value.kind) {
            (Some(Type::Declared(id)), _) => self.value(value, Some(&self.model.types[*id])),
            (_, ExprKind::List(items)) => {
                items.iter().for_each(|it| self.value_of(it, owner, name))
            }
            (Some(ty), ExprKind::Text(id))
                if matches!(ty.notation(), Some(Notation::PrototypeId)) =>
            {
                let Place { file, start, end } = value.place;
                self.add(Symbol::Id(id.clone()), Place { file, start: start + 1, end: end - 1 });
            }
            _ => self.value(value, None),
        }
    }

    /// `ty` is the declared type that it is a value of.
    fn value(&mut self, value: &Expr, ty: Option<&'a Declared>) {
        match &value.kind {
            ExprKind::Path(ast::Path { qualifiers, name, .. }) => {
                qualifiers.last().map(|owner| self.named(false, owner));
                let mut names =
                    ty.into_iter().flat_map(Declared::variants).flat_map(Variant::names);
                match ty.zip(names.find(|known| *known == rust_name(&name.text))) {
                    Some((owner, known)) => self.add(member(owner, known.into()), name.place),
                    None => _ = self.named(true, name),
                }
            }
            ExprKind::Phrase(Some(name), _) => _ = self.named(true, name),
            ExprKind::Negative(inner) => self.value(inner, ty),
            ExprKind::Chain(first, rest) => {
                self.value(first, ty);
                rest.iter().for_each(|(_, operand)| self.value(operand, ty));
            }
            ExprKind::List(items) => items.iter().for_each(|item| self.value(item, ty)),
            ExprKind::Record(given) => {
                for (name, value) in given {
                    let mut fields = ty.into_iter().flat_map(Declared::fields);
                    match ty.zip(fields.find(|field| is_same_name(&field.name.text, &name.text))) {
                        Some((owner, field)) => {
                            self.add(member(owner, field.name.text.clone()), name.place);
                            self.value_of(value, owner, &field.name.text);
                        }
                        None => self.value(value, None),
                    }
                }
            }
            _ => {}
        }
    }
}

/// The keywords, the built-in types and the attributes that have an effect.
pub fn vocabulary() -> [Vec<&'static str>; 3] {
    let types = Type::builtin_names().chain(generic_names()).collect();
    [keywords().collect(), types, EFFECTIVE.into()]
}
