//! Parses declarations and directives.

use super::{Parsed, Parser};
use crate::ast::{
    Annotations, Document, Enum, Expr, ExprKind, Item, ItemKind, Name, Role, RustAttribute,
};
use crate::lex::Kind;
use crate::names::nearest;

const WITH_NAME_AND_BODY: &[&str] = &["component", "struct", "union", "enum", "flags", "event"];
const BLOCKS: &[&str] = &["global", "input"];
const STATEMENTS: &[&str] = &["signal", "import", "asset", "using"];
const EVENT_MODIFIERS: &[&str] = &["synced", "abstract", "client", "server", "local", "remote"];
/// `table` only chooses how Quantum stores a component.
const COMPONENT_MODIFIERS: &[&str] = &["singleton", "table"];

pub(crate) fn keywords() -> impl Iterator<Item = &'static str> {
    [WITH_NAME_AND_BODY, BLOCKS, STATEMENTS, EVENT_MODIFIERS, COMPONENT_MODIFIERS]
        .into_iter()
        .flatten()
        .copied()
}

impl Parser<'_> {
    /// Whether a declaration certainly starts here. This needs lookahead, because no keyword is
    /// reserved: `Flags Mask;` and `Input Input;` are fields.
    pub(super) fn at_item(&self) -> bool {
        let is_modifier = |&at: &usize| {
            self.is_keyword(at, EVENT_MODIFIERS) || self.is_keyword(at, COMPONENT_MODIFIERS)
        };
        let at = (0..EVENT_MODIFIERS.len()).take_while(is_modifier).count();
        let is_named = self.word(at + 1).is_some();
        match self.word(at) {
            None => {
                self.is(0, "#")
                    || matches!(self.peek(0).kind, Kind::RustAttribute { for_all: true, .. })
            }
            Some("import" | "asset" | "using") => is_named,
            Some(_) if self.is_keyword(at, BLOCKS) => self.is(at + 1, "{"),
            Some(_) if self.is_keyword(at, &["signal"]) => is_named && self.is(at + 2, "("),
            Some(_) => self.is_keyword(at, WITH_NAME_AND_BODY) && is_named && self.is(at + 2, "{:"),
        }
    }

    pub(super) fn item(&mut self, document: &mut Document) {
        if let Kind::RustAttribute { for_all: true, tokens } = &self.peek(0).kind {
            document
                .for_all
                .push(RustAttribute { place: self.bump().place, tokens: tokens.clone() });
            return;
        }
        if self.unclosed > 0 && self.eat("}") {
            self.unclosed -= 1;
            return;
        }
        if self.eat(";") {
            return;
        }
        let notes = self.annotations();
        let declared = if self.is(0, "#") { self.directive() } else { self.declaration(&notes) };
        match declared {
            Ok(Some((name, kind))) => document.items.push(Item { notes, name, kind }),
            Ok(None) => {}
            Err(_) => {
                self.skip_to("{");
                if self.is(0, "{") {
                    self.skip_tree();
                }
            }
        }
    }

    fn declaration(&mut self, notes: &Annotations) -> Parsed<Option<(Name, ItemKind)>> {
        self.visibility();
        let mut modifiers = Vec::new();
        let (keyword, place) = loop {
            let keyword = self.keyword(notes)?;
            if EVENT_MODIFIERS.contains(&keyword) || COMPONENT_MODIFIERS.contains(&keyword) {
                modifiers.push((keyword, self.previous_place()));
            } else {
                break (keyword, self.previous_place());
            }
        };
        for &(modifier, place) in &modifiers {
            let owner = if COMPONENT_MODIFIERS.contains(&modifier) { "component" } else { "event" };
            if keyword != owner {
                let message = format!("`{modifier}` goes with `{owner}`, not with `{keyword}`");
                self.report.error(place, message, format!("remove `{modifier}`"));
            }
        }
        let has = |wanted: &str| modifiers.iter().any(|&(modifier, _)| modifier == wanted);
        let (role, implied_name) = match keyword {
            "component" if has("singleton") => (Role::Singleton, None),
            "component" => (Role::Component, None),
            "struct" => (Role::Struct, None),
            "union" => (Role::Union, None),
            "global" => (Role::Globals, Some("Globals")),
            "input" => (Role::Input, Some("Input")),
            "enum" | "flags" => return self.enumeration(keyword).map(Some),
            "event" => {
                (Role::Event { is_abstract: has("abstract"), is_synced: has("synced") }, None)
            }
            "signal" => (Role::Signal, None),
            "import" => return self.import().map(Some),
            "asset" => return self.asset().map(Some),
            _ => return self.using().map(|()| None),
        };
        let name = match implied_name {
            Some(text) => self.block_name(keyword, Name { text: text.to_owned(), place }),
            None => self.declared_name(keyword)?,
        };
        if role == Role::Signal {
            let fields = self.parameters(&name);
            return Ok(Some((name, ItemKind::Record { role, base: None, fields })));
        }
        let base = if keyword == "event" { self.after_colon("the name of an event") } else { None };
        if self.is(0, ":<") && keyword != "event" {
            let message = format!("a {keyword} has no base and no type parameters");
            let help = "to share fields, put them in a struct and give this a field of that type";
            self.report.error(self.place(), message, help);
            self.skip_to("{");
        }
        let fields = self.fields(&name);
        Ok(Some((name, ItemKind::Record { role, base, fields })))
    }

    /// Reads a keyword. A misspelt one is reported, and then read as the nearest keyword.
    fn keyword(&mut self, notes: &Annotations) -> Parsed<&'static str> {
        let word = self.word(0).unwrap_or_default();
        if let Some(keyword) = keywords().find(|keyword| keyword.eq_ignore_ascii_case(word)) {
            self.bump();
            return Ok(keyword);
        }
        if let Some(attribute) = notes.attributes.last().filter(|_| self.at_end()) {
            let message = "no declaration follows this attribute";
            let help = "move it before the declaration that it is for";
            return self.report.refuse(attribute.name.place, message, help);
        }
        let error = self.expected("a declaration");
        let is_named = self.word(1).is_some();
        let guess = nearest(word, keywords()).filter(|_| is_named || self.is(1, "{"));
        match guess.or((is_named && self.is(2, "{")).then_some("struct")) {
            Some(keyword) if !word.is_empty() => {
                self.report.add(error.with_help(format!("did you mean `{keyword}`?")));
                self.bump();
                Ok(keyword)
            }
            _ if self.is(0, "}") => self.report.fail(error.with_help("this `}` closes nothing; remove it")),
            _ if is_named && self.is(2, ";=") => {
                self.report.fail(error.with_help("a field belongs inside `component Name { … }` or `global { … }`"))
            }
            _ => self.report.fail(error.with_help(
                "one starts with `component`, `struct`, `enum`, `flags`, `union`, `global`, `input`, \
                 `event`, `signal`, `asset` or `import`",
            )),
        }
    }

    /// Reports and skips `pub`, `public` or `private`.
    pub(super) fn visibility(&mut self) {
        let Some(word @ ("pub" | "public" | "private")) = self.word(0) else { return };
        if self.is(1, "(") || (self.word(1).is_some() && !self.is(2, ";=")) {
            let place = self.bump().place;
            let help = "remove it: every type and field is public";
            self.report.error(place, format!("`{word}` is not written here"), help);
            if self.is(0, "(") {
                self.skip_tree();
            }
        }
    }

    fn declared_name(&mut self, keyword: &str) -> Parsed<Name> {
        let is_next_item = self.at_item() && !self.is(1, "{");
        if is_next_item || self.word(0).is_none() {
            let message = format!("expected a name after `{keyword}`");
            let help = format!("write `{keyword} Name`");
            return self.report.refuse(self.previous_place(), message, help);
        }
        self.name("a name")
    }

    fn block_name(&mut self, keyword: &str, implied: Name) -> Name {
        if self.word(0).is_some() && self.is(1, "{") {
            let place = self.bump().place;
            let help = format!("write `{keyword} {{ … }}`; its type is called `{implied}`");
            self.report.error(place, format!("the `{keyword}` block takes no name"), help);
        }
        implied
    }

    /// Parses an optional `: Name`.
    fn after_colon(&mut self, what: &str) -> Option<Name> {
        if !self.eat(":") {
            return None;
        }
        let path = self.path(what).inspect_err(|_| self.skip_to("{"));
        path.ok().map(|path| path.name)
    }

    fn enumeration(&mut self, keyword: &str) -> Parsed<(Name, ItemKind)> {
        let name = self.declared_name(keyword)?;
        let repr = self.after_colon("an integer type");
        let variants = self.variants(&name);
        Ok((name, ItemKind::Enum(Enum { is_flags: keyword == "flags", repr, variants })))
    }

    fn import(&mut self) -> Parsed<(Name, ItemKind)> {
        let mut is_component = false;
        while self
            .is_keyword(0, &["singleton", "table", "component", "struct", "enum", "flags", "union"])
            && self.word(1).is_some()
        {
            is_component |= self.is_keyword(0, &["singleton", "component"]);
            self.bump();
        }
        let path = self.path("the name of a Rust type")?;
        // Quantum needs the size or the underlying type here; Rust knows both.
        if self.is(0, "(") {
            self.skip_tree();
        }
        self.end_statement("this import");
        Ok((path.name.clone(), ItemKind::Import { path, is_component }))
    }

    fn asset(&mut self) -> Parsed<(Name, ItemKind)> {
        if self.is_keyword(0, &["import"]) && self.word(1).is_some() {
            self.bump();
        }
        let name = self.path("the name of an asset")?.name;
        self.end_statement(&format!("`asset {name}`"));
        Ok((name, ItemKind::Asset))
    }

    fn using(&mut self) -> Parsed<()> {
        if self.word(0) == Some("static") {
            self.bump();
        }
        self.path("a namespace")?;
        if self.eat("=") {
            self.ty()?;
        }
        self.end_statement("this `using`");
        Ok(())
    }

    pub(super) fn end_statement(&mut self, what: &str) {
        if !self.eat(";") {
            let message = format!("expected `;` after {what}");
            self.report.error(self.previous_place(), message, "add a `;` here");
        }
    }

    fn directive(&mut self) -> Parsed<Option<(Name, ItemKind)>> {
        let hash = self.bump().place;
        let word = self.name("`define` or `pragma` after `#`")?;
        let place = hash.to(word.place);
        match word.text.to_ascii_lowercase().as_str() {
            "define" => self.define().map(Some),
            "pragma" => self.pragma().map(Some),
            "region" | "endregion" => {
                let help = "use a `//` comment: a macro cannot see where the line ends";
                self.report.refuse(place, format!("`#{word}` is for .qtn files only"), help)
            }
            _ => {
                let help = match nearest(&word.text, ["define", "pragma"]) {
                    Some(known) => format!("did you mean `#{known}`?"),
                    None => "the directives are `#define` and `#pragma`".to_owned(),
                };
                self.report.refuse(place, format!("unknown directive `#{word}`"), help)
            }
        }
    }

    /// Whether a directive has no more tokens.
    fn directive_ends(&self) -> bool {
        let next = self.peek(0);
        let is_annotated = self.is(0, "[") || matches!(next.kind, Kind::RustAttribute { .. });
        next.starts_line || is_annotated || self.is(0, ";") || self.at_end() || self.at_item()
    }

    fn define(&mut self) -> Parsed<(Name, ItemKind)> {
        let name = self.declared_name("#define")?;
        let help = format!("write `#define {name} 8`");
        if self.eat("=") {
            self.report.error(self.previous_place(), "a `#define` has no `=`", &help);
        }
        let value = if self.directive_ends() {
            self.report.refuse(name.place, format!("the constant `{name}` has no value"), help)
        } else {
            self.expr().inspect_err(|_| self.skip_to(";"))
        };
        let value = value.unwrap_or(Expr { place: name.place, kind: ExprKind::Broken });
        Ok((name, ItemKind::Define(value)))
    }

    fn pragma(&mut self) -> Parsed<(Name, ItemKind)> {
        let name = self.declared_name("#pragma")?;
        // A macro call has no line ends to stop at, so there a pragma takes at most one value.
        let limit = if self.has_lines() { usize::MAX } else { 1 };
        let (start, place) = (self.at, self.place());
        let word = match &self.peek(0).kind {
            Kind::Word(text) | Kind::Number(text) => Some(text),
            _ => None,
        };
        for _ in 0..limit {
            if self.directive_ends() {
                break;
            }
            self.bump();
        }
        let value = word.filter(|_| self.at == start + 1);
        Ok((name, ItemKind::Pragma(value.map(|text| Name { text: text.to_owned(), place }))))
    }
}
