//! Docs and attributes.

use std::collections::HashSet;

use timer_source::Diagnostic;
use timer_source::spelling::folded;

use super::{Checker, Reported};
use crate::ast::{Annotations, Argument, Attribute, Document, Expr, ExprKind, RustAttribute};
use crate::model::Notes;
use crate::names::{is_field_of_type, nearest, reuse_of_removed};

/// The attributes that have an effect. Any other is only recorded in the schema.
pub(crate) const EFFECTIVE: &[&str] = &[
    "ExcludeFromPrototype",
    "OnlyInPrototype",
    "StartOnly",
    "Range",
    "RangeEx",
    "Tooltip",
    "FormerlySerializedAs",
    "Removed",
    "MovedFrom",
    "Flags",
];

impl Attribute {
    /// Its name without the suffix that C# makes optional.
    pub(super) fn short_name(&self) -> &str {
        self.name.text.strip_suffix("Attribute").unwrap_or(&self.name.text)
    }

    fn spell(&self) -> String {
        let arguments: Vec<&str> =
            self.arguments.iter().map(|argument| argument.text.as_str()).collect();
        if arguments.is_empty() {
            self.name.text.clone()
        } else {
            format!("{}({})", self.name, arguments.join(", "))
        }
    }
}

impl Annotations {
    pub(super) fn named<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Attribute> {
        self.attributes.iter().filter(|attribute| names.contains(&attribute.short_name()))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.named(&[name]).next().is_some()
    }
}

impl Checker<'_> {
    /// Reads the docs and attributes that any item may have. `applicable` names the further
    /// attributes that the caller handles.
    pub(super) fn notes(&mut self, written: &Annotations, applicable: &[&str]) -> Notes {
        let mut notes = Notes::documented(written.docs.join("\n").trim_matches('\n'));
        for attribute in &written.attributes {
            match attribute.short_name() {
                "Tooltip" => {
                    if let Ok([tooltip]) = self.strings(attribute, "[Tooltip(\"What it is for\")]")
                    {
                        notes.tooltip = tooltip;
                    }
                }
                "FormerlySerializedAs" => {
                    let former =
                        self.strings::<1>(attribute, "[FormerlySerializedAs(\"OldName\")]");
                    notes.formerly.extend(former.into_iter().flatten());
                }
                "Removed" if applicable.contains(&"Removed") => {
                    let removed = self.strings::<1>(attribute, "[Removed(\"OldField\")]");
                    notes.removed.extend(removed.into_iter().flatten());
                }
                "MovedFrom" if applicable.contains(&"MovedFrom") => {
                    let example = "[MovedFrom(\"Stats.Gold\")]";
                    match self.strings(attribute, example) {
                        Ok([place]) if is_field_of_type(&place) => notes.moved_from.push(place),
                        Ok(_) => {
                            let message = "`[MovedFrom]` takes a type and its field";
                            let help = format!("write `{example}`");
                            self.report.error(attribute.name.place, message, help);
                        }
                        Err(Reported) => {}
                    }
                }
                name if applicable.contains(&name) => {}
                _ => {
                    self.warn_if_ineffective(attribute);
                    notes.inspector.push(attribute.spell());
                }
            }
        }
        let rust = written.rust.iter().filter(|attribute| self.can_pass_through(attribute));
        notes.rust = rust.map(|attribute| attribute.tokens.clone()).collect();
        notes
    }

    fn warn_if_ineffective(&mut self, attribute: &Attribute) {
        let name = attribute.short_name();
        let warning = |message| Diagnostic::warning(attribute.name.place, message);
        match nearest(name, EFFECTIVE.iter().copied()) {
            Some(near) if near == name => {
                self.report.add(warning(format!("`[{name}]` has no effect here")))
            }
            Some(near) => self.report.add(
                warning(format!("unknown attribute `[{name}]` has no effect"))
                    .with_help(format!("did you mean `[{near}]`?")),
            ),
            None => {}
        }
    }

    /// An attribute's arguments, which must be `N` strings as in `example`.
    pub(super) fn strings<const N: usize>(
        &mut self,
        attribute: &Attribute,
        example: &str,
    ) -> Result<[String; N], Reported> {
        let text = |argument: &Argument| match &argument.value {
            Some(Expr { kind: ExprKind::Text(text), .. }) => Some(text.clone()),
            _ => None,
        };
        let strings = attribute.arguments.iter().map(text).collect::<Option<Vec<_>>>();
        strings.and_then(|strings| strings.try_into().ok()).ok_or(()).or_else(|()| {
            let wanted = if N == 1 { "one string".to_owned() } else { format!("{N} strings") };
            let message = format!("`[{}]` takes {wanted}", attribute.name);
            self.report.refuse(attribute.name.place, message, format!("write `{example}`"))
        })
    }

    fn can_pass_through(&mut self, attribute: &RustAttribute) -> bool {
        let name = attribute.tokens.clone().into_iter().next().map(|first| first.to_string());
        let (message, help) = match name.as_deref() {
            Some("cfg") => (
                "`#[cfg]` cannot leave out a part of the declarations",
                "put it on the whole call, so that all builds of a call save the same thing",
            ),
            Some("qtn") => (
                "`#[qtn(…)]` is for types written in Rust",
                "here write `Type Name = default;`, `[FormerlySerializedAs(\"Old\")]` \
                 or `[Range(a, b)]`",
            ),
            Some("serde") => (
                "`#[serde(…)]` has no effect on a declared type",
                "remove it: serde's traits follow the declaration",
            ),
            Some(_) => return true,
            None => ("this attribute is empty", "remove it"),
        };
        self.report.error(attribute.place, message, help);
        false
    }

    pub(super) fn refuse_removed_names(&mut self) {
        for declared in &self.model.types {
            let removed = declared.notes.removed.iter().map(|name| folded(name)).collect();
            for (name, notes) in declared.members() {
                if let Some((error, help)) = reuse_of_removed(&name.text, &notes.formerly, &removed)
                {
                    self.report.error(name.place, error, help);
                }
            }
        }
    }

    /// Gives every type the `#![…]` attributes.
    pub(super) fn attributes_for_all(&mut self, document: &Document) {
        let mut seen = HashSet::new();
        let usable = document.for_all.iter().filter(|attribute| self.can_pass_through(attribute));
        // Several files of a folder may repeat the same attribute.
        let tokens = usable
            .map(|attribute| attribute.tokens.clone())
            .filter(|tokens| seen.insert(tokens.to_string()));
        let for_all: Vec<_> = tokens.collect();
        for declared in &mut self.model.types {
            declared.notes.rust.splice(..0, for_all.iter().cloned());
        }
    }
}
