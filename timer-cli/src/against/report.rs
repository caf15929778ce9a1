//! Gives each diagnostic its path, and its place in the old or the new declarations.

use std::collections::{BTreeMap, HashMap};

use timer_dsl::schema::{Schema, TypeId};
use timer_source::{Diagnostic, Severity};
use timer_syntax::model::Declared;
use timer_syntax::{Checked, Place};

use super::graph::{Member, Site};
use crate::saved::needs_migration;

/// One version of the declarations.
pub(super) struct Release<'a> {
    pub checked: &'a Checked,
    pub schema: Schema,
    declared: BTreeMap<TypeId, &'a Declared>,
    members: HashMap<(TypeId, &'a str), Place>,
}

impl<'a> Release<'a> {
    /// The declarations must have no error.
    pub(super) fn new(checked: &'a Checked) -> Self {
        let schema = checked.model.state_schema();
        // The root of a state schema is a tuple of the declared types.
        let types =
            schema[schema.root()].fields().iter().map(|field| field.ty).zip(&checked.model.types);
        let members = types.clone().flat_map(|(id, declared)| {
            declared.members().map(move |(name, _)| ((id, &*name.text), name.place))
        });
        let (members, declared) = (members.collect(), types.collect());
        Self { checked, schema, declared, members }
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
        let member = member.and_then(|member| self.members.get(&(id, member)).copied());
        Some((self.checked, member.unwrap_or(declared.name.place)))
    }
}

pub(super) struct Report<'a> {
    pub old: &'a Release<'a>,
    pub new: &'a Release<'a>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Report<'a> {
    pub(super) fn new(old: &'a Release<'a>, new: &'a Release<'a>) -> Self {
        let (from, to) = (old.schema.version(), new.schema.version());
        let message =
            format!("the save version goes down from {from} to {to}, so no old save opens");
        let error = Diagnostic::error(None, message)
            .with_help(format!("write `#pragma save_version {from}`"));
        Self { old, new, diagnostics: Vec::from_iter((to < from).then_some(error)) }
    }

    pub(super) fn has_migration(&self) -> bool {
        self.new.schema.version() > self.old.schema.version()
    }

    /// A change that only a migration can make.
    pub(super) fn refuse(&mut self, site: &Site, message: &str) {
        let (severity, help) =
            needs_migration(self.old.schema.version(), self.new.schema.version());
        self.add(severity, site, message, Some(&help));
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

    /// `message` is the rest of a sentence that starts with `path`.
    pub(super) fn push(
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
