//! TOML, from `toml_parser`'s events.
//!
//! `toml`'s `DeTable` refuses a table that is opened again, which a data file may do,
//! and its error for a repeated key has only one of the two places.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use hashbrown::HashTable;
use toml_parser::decoder::Encoding;
use toml_parser::parser::{EventReceiver, ValidateWhitespace, parse_document};
use toml_parser::{ErrorSink, Expected, ParseError, Raw, Source, Span};

use super::receiver::Receiver;
use crate::ids::hash;
use crate::limits::{MAX_NESTING, MAX_PROBLEMS, MAX_TOML_TOKENS, TOO_DEEP, TOO_MANY_TOML_TOKENS};
use crate::report::TextError;
use crate::tree::{Key, Kind, Link, Tree};

pub(super) fn parse(text: &str, receiver: &mut dyn Receiver) -> Result<(), TextError> {
    let mut builder =
        Builder { text, repeats: receiver.is_lenient().then(Vec::new), ..Builder::default() };
    let root = builder.tree.add(Kind::Table, "", 0);
    let (source, mut error) = (Source::new(text), None);
    // Each token has a byte at least, so most files need no counting.
    if text.len() > MAX_TOML_TOKENS && source.lex().nth(MAX_TOML_TOKENS).is_some() {
        return Err(TextError::new(0, TOO_MANY_TOML_TOKENS));
    }
    let tokens = source.lex().into_vec();
    parse_document(&tokens, &mut ValidateWhitespace::new(&mut builder, source), &mut error);
    drop(tokens);

    let error = error.as_ref().map(|error| with_quoting_hint(diagnostic_of(error), text));
    // After an error of structure, the parser may misread the values that follow.
    let is_sure = |value: &TextError| error.as_ref().is_none_or(|error| value.at < error.at);
    builder.bad_values.into_iter().filter(is_sure).for_each(|error| receiver.error(error));
    if error.is_none() || receiver.is_lenient() {
        builder.tree.node(root).children().for_each(|prototype| receiver.prototype(&prototype));
    }
    for (link, again) in builder.repeats.iter().flatten() {
        receiver.repeat(&builder.tree[*link].key.text, &again.text);
    }
    error.map_or(Ok(()), Err)
}

/// TOML has no bare key like `cooldowns[2]`.
fn with_quoting_hint(mut error: TextError, text: &str) -> TextError {
    let (before, after) = text.split_at(text.floor_char_boundary(error.at as usize));
    if after.starts_with('[') && before.ends_with(char::is_alphanumeric) {
        error.message += "; a key with brackets goes in quotes: `\"cooldowns[2]\"`";
    }
    error
}

fn diagnostic_of(error: &ParseError) -> TextError {
    let expected: Vec<String> = (error.expected().unwrap_or_default().iter())
        .filter_map(|expected| match expected {
            Expected::Literal("\n") => Some("a new line".into()),
            Expected::Literal(text) => Some(format!("`{text}`")),
            Expected::Description(text) => Some((*text).into()),
            _ => None,
        })
        .collect();
    let at = error.unexpected().or(error.context()).map_or(0, |span| span.start() as u32);
    match &expected[..] {
        [] => TextError::new(at, error.description()),
        _ => TextError::new(
            at,
            format!("{}: expected {}", error.description(), expected.join(" or ")),
        ),
    }
}

/// A table or list that values are being added to.
#[derive(Clone, Copy, Default)]
struct Open {
    link: Link,
    depth: usize,
}

/// A table that later keys may add to, or an array of tables.
#[derive(Clone, Copy)]
struct Known {
    parent: Link,
    link: Link,
    has_header: bool,
}

#[derive(Default)]
struct Builder<'t> {
    text: &'t str,
    tree: Tree<'t>,
    known: HashTable<Known>,
    /// The table of the last header. The root is at link 0.
    section: Open,
    inline: Vec<Open>,
    /// The parts of the dotted key that was read last.
    keys: Vec<Key<'t>>,
    bad_values: Vec<TextError>,
    /// If they are wanted: each key that opens a table again, with that table.
    repeats: Option<Vec<(Link, Key<'t>)>>,
}

impl<'t> Builder<'t> {
    fn raw(&self, span: Span, encoding: Option<Encoding>) -> Raw<'t> {
        let text = self.text.get(span.start()..span.end()).unwrap_or_default();
        Raw::new_unchecked(text, encoding, span)
    }

    /// The table or array of tables under a key. One that may not be opened again is added a second
    /// time, for the reader to report like any repeated key.
    ///
    /// `header` is given for the last key of a header.
    fn open(&mut self, parent: Link, key: Key<'t>, header: Option<Kind>) -> Link {
        let link = self.tree.slots.len() as Link;
        let fresh = Known { parent, link, has_header: header.is_some() };
        let hash_of =
            |parent: Link, key: &str| hash(key) ^ u64::from(parent).wrapping_mul(hash(""));
        let key_of = |known: &Known| &*self.tree[known.link].key.text;
        let is_same = |known: &Known| known.parent == parent && key_of(known) == key.text;
        let rehash = |known: &Known| hash_of(known.parent, key_of(known));
        let entry = self.known.entry(hash_of(parent, &key.text), is_same, rehash);
        let known = entry.or_insert(fresh).into_mut();
        let is_reopened = known.link != fresh.link
            && match (header, self.tree[known.link].kind) {
                (None, _) | (Some(Kind::List), Kind::List) => true,
                (Some(Kind::Table), Kind::Table) => !mem::replace(&mut known.has_header, true),
                _ => false,
            };
        if !is_reopened {
            *known = fresh;
            let link = self.tree.add(header.unwrap_or(Kind::Table), "", key.at as usize);
            self.tree.insert(parent, key, link);
        } else if let Some(repeats) = &mut self.repeats {
            repeats.push((known.link, key));
        }
        known.link
    }

    /// Follows all but the last part of the dotted key, and gives that part.
    fn descend(&mut self, from: Open, errors: &mut dyn ErrorSink) -> (Open, Key<'t>) {
        let (mut keys, mut link) = (mem::take(&mut self.keys), from.link);
        let depth = from.depth + keys.len().max(1);
        let last = keys.pop().unwrap_or_default();
        if depth > MAX_NESTING {
            too_deep(last.at as usize, errors);
            keys.clear();
        }
        for key in keys.drain(..) {
            link = self.open(link, key, None);
            if self.tree[link].kind == Kind::List {
                link = self.tree.last_child(link).unwrap_or(link);
            }
        }
        self.keys = keys;
        (Open { link, depth }, last)
    }

    fn header(&mut self, kind: Kind, errors: &mut dyn ErrorSink) {
        let (parent, key) = self.descend(Open::default(), errors);
        let at = key.at as usize;
        self.section = Open { link: self.open(parent.link, key, Some(kind)), ..parent };
        if kind == Kind::List {
            let item = self.tree.add(Kind::Table, "", at);
            self.tree.append(mem::replace(&mut self.section.link, item), item);
        }
    }

    fn value(&mut self, link: Link, errors: &mut dyn ErrorSink) -> Open {
        let (parent, key) = self.descend(*self.inline.last().unwrap_or(&self.section), errors);
        self.tree.insert(parent.link, key, link);
        Open { link, ..parent }
    }

    fn open_inline(&mut self, kind: Kind, span: Span, errors: &mut dyn ErrorSink) -> bool {
        let link = self.tree.add(kind, "", span.start());
        let open = self.value(link, errors);
        self.inline.push(open);
        if open.depth >= MAX_NESTING {
            too_deep(span.start(), errors);
        }
        open.depth < MAX_NESTING
    }
}

fn too_deep(at: usize, errors: &mut dyn ErrorSink) {
    errors.report_error(ParseError::new(TOO_DEEP).with_unexpected(Span::new_unchecked(at, at)));
}

impl EventReceiver for Builder<'_> {
    fn std_table_close(&mut self, _: Span, errors: &mut dyn ErrorSink) {
        self.header(Kind::Table, errors);
    }

    fn array_table_close(&mut self, _: Span, errors: &mut dyn ErrorSink) {
        self.header(Kind::List, errors);
    }

    fn inline_table_open(&mut self, span: Span, errors: &mut dyn ErrorSink) -> bool {
        self.open_inline(Kind::Table, span, errors)
    }

    fn inline_table_close(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.inline.pop();
    }

    fn array_open(&mut self, span: Span, errors: &mut dyn ErrorSink) -> bool {
        self.open_inline(Kind::List, span, errors)
    }

    fn array_close(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.inline.pop();
    }

    fn simple_key(&mut self, span: Span, encoding: Option<Encoding>, errors: &mut dyn ErrorSink) {
        let mut key = Key { text: "".into(), at: span.start() as u32 };
        self.raw(span, encoding).decode_key(&mut key.text, errors);
        self.keys.push(key);
    }

    fn scalar(&mut self, span: Span, encoding: Option<Encoding>, errors: &mut dyn ErrorSink) {
        let (raw, mut text, mut error) = (self.raw(span, encoding), Cow::Borrowed(""), None);
        let _ = raw.decode_scalar(&mut text, &mut error);
        let kind = if error.is_some() { Kind::Broken } else { Kind::Scalar };
        if let Some(error) = error.filter(|_| self.bad_values.len() < 100 * MAX_PROBLEMS) {
            self.bad_values.push(match (encoding, raw.as_str()) {
                (None, bare) if !bare.is_empty() => TextError::new(
                    span.start() as u32,
                    "this is no TOML number, `true` or `false`: text and times go in straight quotes",
                ),
                _ => diagnostic_of(&error),
            });
        }
        // A number keeps the digits that were written, with its `0x` if it has one.
        let text = if encoding.is_some() { text } else { raw.as_str().into() };
        let link = self.tree.add(kind, text, span.start());
        self.value(link, errors);
    }
}
