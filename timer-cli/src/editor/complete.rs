//! What may be written at a place.
//!
//! In a data file, a marker takes the place of the word that is being typed, and the loader tells
//! what it would have made of that.

use std::ops::Range;

use timer_data::{
    File, Format, Meaning, component_name, component_type, components, without_options,
};
use timer_dsl::schema::{Notation, Type, TypeId};
use timer_syntax::model::Role;
use timer_syntax::uses::vocabulary;

use super::symbols::has_letters;
use super::text::Text;
use super::workspace::Session;
use crate::data::{KEYWORDS, field_docs, members};

const MARKER: &str = "qtnmarker";
const UNITS: [&str; 5] = ["s", "ms", "min", "h", "ticks"];
/// With more ids than this, only those that fit what was typed are offered.
const MAX_IDS: usize = 500;

/// The protocol's numbers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Field = 5,
    Type = 7,
    Attribute = 10,
    Unit = 11,
    Value = 12,
    Keyword = 14,
    Id = 18,
    Variant = 20,
    Constant = 21,
}

pub(crate) struct Completion {
    pub label: String,
    pub kind: Kind,
    pub docs: String,
    /// The label, with any quotes that it needs.
    pub text: String,
}

fn offer(label: impl Into<String>, kind: Kind, docs: impl Into<String>) -> Completion {
    let label = label.into();
    Completion { text: label.clone(), label, kind, docs: docs.into() }
}

fn all<'a>(labels: impl IntoIterator<Item = &'a str>, kind: Kind) -> Vec<Completion> {
    labels.into_iter().map(|label| offer(label, kind, "")).collect()
}

impl Session<'_> {
    /// The completions at an offset, and the text that they replace.
    pub(crate) fn complete(&self, name: &str, at: usize) -> (Vec<Completion>, Range<usize>) {
        let text = self.text(name);
        let word = text.word_before(at);
        match self.data().find(|file| file.name == name) {
            Some(file) => self.in_data(file, &text, word),
            None => (self.in_declaration(&text.all()[..word.start]), word),
        }
    }

    fn in_declaration(&self, before: &str) -> Vec<Completion> {
        let (model, [keywords, types, attributes]) = (&self.workspace.checked.model, vocabulary());
        if before.rsplit('\n').next().is_some_and(|line| line.contains("//")) {
            return Vec::new();
        }
        let statement = before.rsplit([';', '{', '}']).next().unwrap_or_default();
        let statement =
            String::from_iter(statement.split_inclusive('\n').flat_map(|it| it.split("//").next()));
        let constants = model.constants.iter();
        let constants =
            constants.map(|it| offer(&it.name.text, Kind::Constant, it.notes.description()));
        let bracket = statement.rsplit_once('[').filter(|(_, inside)| !inside.contains(']'));
        match (bracket, statement.split_once('=')) {
            (Some((outside, inside)), None) => {
                let is_first =
                    !outside.ends_with(|last: char| last.is_alphanumeric() || last == '>');
                let is_name = inside.matches('(').count() == inside.matches(')').count();
                if is_first && is_name {
                    all(attributes, Kind::Attribute)
                } else {
                    constants.collect()
                }
            }
            (_, Some((field, _))) => {
                let words: Vec<_> =
                    field.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
                let named = model.types.iter().filter(|it| words.contains(&&*it.name.text));
                let variants = named.flat_map(|it| it.variants());
                let variants =
                    variants.map(|it| offer(&it.name.text, Kind::Variant, it.notes.description()));
                variants.chain(constants).collect()
            }
            _ if before.matches('{').count() == before.matches('}').count()
                && !statement.contains('(') =>
            {
                all(keywords, Kind::Keyword)
            }
            _ => {
                let is_field_type = |role| {
                    matches!(role, Role::Struct | Role::Union | Role::Enum | Role::Component)
                };
                let declared = model.types.iter().filter(|it| is_field_type(it.role));
                let declared =
                    declared.map(|it| offer(&it.name.text, Kind::Type, it.notes.description()));
                let mut names: Vec<_> =
                    model.imports.iter().map(|it| &*it.name.text).chain(types).collect();
                names.sort_unstable();
                names.dedup();
                // A Rust file has braces of its own, so a declaration may start here too.
                declared.chain(all(names, Kind::Type)).chain(all(keywords, Kind::Keyword)).collect()
            }
        }
    }

    fn in_data(
        &self,
        file: &File<'_>,
        text: &Text<'_>,
        word: Range<usize>,
    ) -> (Vec<Completion>, Range<usize>) {
        let (format, before) = (text.format, &text.all()[..word.start]);
        let Some((quote, closers)) = unclosed(before, format) else { return (Vec::new(), word) };
        let line = &text.all()[text.line(word.start).start..word.start];
        if format == Some(Format::Csv) && line.trim_end().ends_with('(') {
            return (all(UNITS, Kind::Unit), word);
        }
        let (assign, rest) = (
            if format == Some(Format::Toml) { " = 0" } else { ": 0" },
            &text.all()[text.word_after(word.end).end..],
        );
        let needs_quotes =
            quote.is_empty() && matches!(format, Some(Format::Toml | Format::Json | Format::Ron));
        // What to put in the word's place, and whether that makes it a key.
        let endings = [
            (format != Some(Format::Csv))
                .then(|| (format!("{MARKER}{quote}{assign}{closers}"), true)),
            needs_quotes.then(|| (format!("\"{MARKER}\"{closers}"), false)),
            Some((format!("{MARKER}{rest}"), false)),
            Some((format!("{MARKER}{quote}{closers}"), false)),
        ];
        for (ending, is_key) in endings.into_iter().flatten() {
            let probe = File {
                bytes: Ok([before, &ending].concat().into_bytes().into()),
                name: file.name.clone(),
                ..*file
            };
            let mut found = Vec::new();
            self.loader.uses(&probe, |it| {
                found.extend(it.text.contains(MARKER).then_some((it.span.start, it.meaning)))
            });
            for (start, meaning) in found.into_iter().rev() {
                // An id or a length may be more than one word.
                let typed = start.min(word.start)..word.end;
                let (mut offers, replaced) = match meaning {
                    Meaning::Member(ty, _) => (self.members(ty, format), word.clone()),
                    Meaning::Value(ty, _) => {
                        (self.values_of(ty, &text.all()[typed.clone()]), typed)
                    }
                    Meaning::Entry if file.layer == 0 => continue,
                    Meaning::Entry | Meaning::Parent | Meaning::Reference => {
                        (self.ids(&text.all()[typed.clone()], meaning != Meaning::Reference), typed)
                    }
                    _ => continue,
                };
                for it in offers.iter_mut().filter(|it| needs_quotes && it.kind != Kind::Value) {
                    let is_bare = match it.kind {
                        _ if format == Some(Format::Json) => false,
                        Kind::Unit => false,
                        Kind::Id => format == Some(Format::Toml) && meaning == Meaning::Entry,
                        _ => is_key || format == Some(Format::Ron) || it.kind != Kind::Variant,
                    };
                    it.text = if is_bare { it.label.clone() } else { text.value(&it.label) };
                }
                if !offers.is_empty() {
                    return (offers, replaced);
                }
            }
        }
        (Vec::new(), word)
    }

    fn members(&self, ty: TypeId, format: Option<Format>) -> Vec<Completion> {
        let schema = self.workspace.schema();
        let fields = |ty, outer: String| {
            let field =
                move |it: &_| (field_docs(schema, it), format!("{outer}{}", &*it.label.name));
            schema[ty].fields().iter().map(field).map(|(docs, name)| offer(name, Kind::Field, docs))
        };
        match (&schema[ty], schema.spelling(ty).map(|spelling| spelling.notation)) {
            _ if ty == schema.root() => {
                let mut offers = Vec::new();
                for place in 0..components(schema).len() {
                    let (name, ty) = (component_name(schema, place), component_type(schema, place));
                    offers.push(offer(
                        name,
                        Kind::Type,
                        schema[ty].label().map_or("", |it| &it.docs),
                    ));
                    offers.extend(
                        fields(ty, format!("{name}.")).filter(|_| format == Some(Format::Csv)),
                    );
                }
                offers.extend(KEYWORDS.map(|(name, docs)| offer(name, Kind::Keyword, docs)));
                offers
            }
            (Type::Struct(_), _) => fields(ty, String::new()).collect(),
            (_, Some(Notation::Timer)) => all(["seconds", "ticks", "start"], Kind::Field),
            (_, Some(_)) => all(["seconds", "ticks"], Kind::Field),
            (other, None) => {
                members(other).iter().map(|it| offer(&*it.name, Kind::Variant, &*it.docs)).collect()
            }
        }
    }

    fn values_of(&self, ty: TypeId, typed: &str) -> Vec<Completion> {
        let schema = self.workspace.schema();
        match schema.spelling(without_options(schema, ty)).map(|spelling| spelling.notation) {
            Some(
                notation @ (Notation::Length
                | Notation::Timer
                | Notation::Lengths
                | Notation::Fields(2..)),
            ) => {
                let amount = typed.trim_end_matches(char::is_alphabetic).trim_end();
                let amount = if typed.is_empty() { "1" } else { amount };
                let has_number = amount.ends_with(|last: char| last.is_ascii_digit());
                let ends: &[_] = match notation {
                    _ if has_number => &["s", "ms", "min", "h", " ticks"],
                    Notation::Timer if !amount.is_empty() => &[" ready", " running"],
                    _ => &[],
                };
                ends.iter().map(|end| offer(format!("{amount}{end}"), Kind::Unit, "")).collect()
            }
            None if schema[without_options(schema, ty)] == Type::Bool => {
                all(["true", "false"], Kind::Value)
            }
            _ => Vec::new(),
        }
    }

    fn ids(&self, typed: &str, with_abstract: bool) -> Vec<Completion> {
        let ids =
            self.loaded().definitions().filter(|(_, is_abstract)| with_abstract || !is_abstract);
        let mut ids: Vec<_> = ids.map(|(id, _)| id).collect();
        if ids.len() > MAX_IDS {
            ids.retain(|id| has_letters(id, typed));
            ids.sort_by_key(|id| (!id.starts_with(typed), id.len()));
        }
        all(ids.into_iter().take(MAX_IDS), Kind::Id)
    }
}

/// The quote and the brackets that would close a text. `None` in a comment.
fn unclosed(text: &str, format: Option<Format>) -> Option<(String, String)> {
    let comment = if matches!(format, Some(Format::Json | Format::Ron)) { "//" } else { "#" };
    let (mut quote, mut closers, mut is_comment, mut last) = (None, Vec::new(), false, '\n');
    for (at, letter) in text.char_indices() {
        match (letter, quote) {
            ('\n', _) => (quote, is_comment) = (None, false),
            _ if is_comment => {}
            (_, Some(open)) => quote = quote.filter(|_| letter != open || last == '\\'),
            // An apostrophe within a word is no quote.
            ('"' | '\'', None) if !last.is_alphanumeric() => quote = Some(letter),
            _ if format == Some(Format::Csv) => is_comment = letter == '#' && last == '\n',
            ('{', _) => closers.push('}'),
            ('[', _) => closers.push(']'),
            ('(', _) if format == Some(Format::Ron) => closers.push(')'),
            _ if closers.last() == Some(&letter) => _ = closers.pop(),
            _ => is_comment = text[at..].starts_with(comment),
        }
        last = letter;
    }
    (!is_comment).then(|| (quote.into_iter().collect(), closers.into_iter().rev().collect()))
}
