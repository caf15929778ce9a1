//! Gives each diagnostic its path, and its place in the old or the new declarations.

use std::collections::BTreeMap;

use timer_dsl::schema::{Schema, Type, TypeId};
use timer_source::{Diagnostic, Severity};
use timer_syntax::model::{Declared, Name, Shape};
use timer_syntax::{Checked, Place};

use super::graph::{Member, Site};

/// One version of the declarations.
pub(super) struct Release<'a> {
    checked: &'a Checked,
    pub schema: Schema,
    declared: BTreeMap<TypeId, &'a Declared>,
}

impl<'a> Release<'a> {
    /// The declarations must have no error.
    pub(super) fn new(checked: &'a Checked) -> Self {
        let schema = checked.model.state_schema();
        let Type::Struct(all) = &schema[schema.root()] else {
            unreachable!("the root of a state schema is a tuple of the declared types")
        };
        let declared = all.fields.iter().map(|field| field.ty).zip(&checked.model.types).collect();
        Self { checked, schema, declared }
    }

    /// In the order of their declarations.
    pub(super) fn types(&self) -> impl Iterator<Item = (TypeId, &'a Declared)> {
        self.declared.iter().map(|(id, declared)| (*id, *declared))
    }

    pub(super) fn imports(&self, name: &str) -> bool {
        self.checked.model.imports.iter().any(|import| import.name.text == name)
    }

    /// `None` for a built-in type.
    fn place(&self, id: TypeId, member: Option<&str>) -> Option<(&'a Checked, Place)> {
        let declared = self.declared.get(&id)?;
        let member = members(declared).find(|name| Some(name.text.as_str()) == member);
        Some((self.checked, member.unwrap_or(&declared.name).place))
    }
}

/// The names of a type's fields, variants or flags.
pub(super) fn members(declared: &Declared) -> impl Iterator<Item = &Name> {
    let (fields, variants): (&[_], &[_]) = match &declared.shape {
        Shape::Record(fields) => (fields, &[]),
        Shape::Choice { variants, .. } | Shape::Flags { flags: variants, .. } => (&[], variants),
    };
    fields.iter().map(|field| &field.name).chain(variants.iter().map(|variant| &variant.name))
}

pub(super) struct Report<'a> {
    pub old: &'a Release<'a>,
    pub new: &'a Release<'a>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Report<'a> {
    pub(super) fn new(old: &'a Release<'a>, new: &'a Release<'a>) -> Self {
        Self { old, new, diagnostics: Vec::new() }
    }

    /// `message` is the rest of a sentence that starts with the site's path.
    pub(super) fn add(
        &mut self,
        severity: Severity,
        site: &Site,
        message: &str,
        help: Option<&str>,
    ) {
        let (release, id, member) = match &site.member {
            Some(Member::Old(name)) => (self.old, site.owner.old, Some(&**name)),
            Some(Member::New(name)) => (self.new, site.owner.new, Some(&**name)),
            None => (self.new, site.owner.new, None),
        };
        let (owner, suffix) = (release.schema.type_name(id), &site.suffix);
        let path = member.map_or(owner.clone(), |member| format!("{owner}.{member}{suffix}"));
        let place = release.place(id, member).or_else(|| self.old.place(site.owner.old, None));
        self.push(severity, place, path, message, help);
    }

    /// A diagnostic about a type that only the old declarations have.
    pub(super) fn add_removed(
        &mut self,
        severity: Severity,
        gone: &Declared,
        message: &str,
        help: Option<&str>,
    ) {
        let place = Some((self.old.checked, gone.name.place));
        self.push(severity, place, gone.name.text.clone(), message, help);
    }

    fn push(
        &mut self,
        severity: Severity,
        place: Option<(&Checked, Place)>,
        path: String,
        message: &str,
        help: Option<&str>,
    ) {
        let diagnostic = Diagnostic::new(severity, place.map(|(_, place)| place), message)
            .with_subject(path)
            .located(|at| place?.0.sources.locate(at));
        self.diagnostics.push(help.into_iter().fold(diagnostic, Diagnostic::with_help));
    }
}
