//! YAML, from `saphyr-parser`'s events. A scalar stays text, so `no` and `1:30` are what they say.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput, Tag};

use super::receiver::{NOT_A_TABLE, Receiver};
use crate::ids::Ids;
use crate::limits::{
    MAX_FILE_BYTES, MAX_NESTING, MAX_WRITTEN_VALUES, MAX_YAML_MARKS, TOO_DEEP,
    TOO_MANY_WRITTEN_VALUES, TOO_MANY_YAML_MARKS,
};
use crate::report::TextError;
use crate::tree::{Key, Kind, Link, Tree};

/// What a value counts towards the limit on aliases, besides its text.
const VALUE_BYTES: usize = 8;

pub(super) fn parse(text: &str, receiver: &mut dyn Receiver) -> Result<(), TextError> {
    let is_mark = |byte: &u8| b",[]{}:?&*!\"'#%".contains(byte);
    let marks = || {
        let documents = text.matches("\n---").count() + text.matches("\n...").count();
        documents + text.bytes().filter(is_mark).count()
    };
    if text.len() > MAX_YAML_MARKS && text.contains(['[', '{']) && marks() > MAX_YAML_MARKS {
        return Err(TextError::new(0, TOO_MANY_YAML_MARKS));
    }
    let mut builder = Builder {
        parser: Parser::new_from_str(text),
        offsets: Offsets { text, is_ascii: text.is_ascii(), letters: 0, bytes: 0 },
        tree: Tree::default(),
        anchors: Vec::new(),
        size: 0,
        aliased: 0,
        deepest: 0,
    };
    loop {
        match builder.next()? {
            (Event::StreamEnd, _) => return Ok(()),
            (Event::MappingStart(..), _) => builder.prototypes(receiver)?,
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (Event::Scalar(text, ..), _) if matches!(&*text, "" | "~" | "null") => {}
            (_, at) => return Err(TextError::new(at as u32, NOT_A_TABLE)),
        }
    }
}

/// The parser counts characters, and places are bytes.
struct Offsets<'t> {
    text: &'t str,
    is_ascii: bool,
    letters: usize,
    bytes: usize,
}

impl Offsets<'_> {
    fn of(&mut self, marker: &Marker) -> usize {
        if self.is_ascii {
            return marker.index();
        }
        let (before, after) = self.text.split_at(self.bytes);
        for letter in after.chars().take(marker.index().saturating_sub(self.letters)) {
            (self.letters, self.bytes) = (self.letters + 1, self.bytes + letter.len_utf8());
        }
        for letter in before.chars().rev().take(self.letters.saturating_sub(marker.index())) {
            (self.letters, self.bytes) = (self.letters - 1, self.bytes - letter.len_utf8());
        }
        self.bytes
    }
}

#[derive(Clone, Copy)]
struct Anchor {
    link: Link,
    size: usize,
    height: usize,
}

struct Builder<'t> {
    parser: Parser<'t, StrInput<'t>>,
    offsets: Offsets<'t>,
    tree: Tree<'t>,
    /// By the parser's numbers. One whose value is still being read has none.
    anchors: Vec<Option<Anchor>>,
    /// The bytes of all values so far as if aliases were written out, and the aliases' part of it.
    size: usize,
    aliased: usize,
    /// The greatest depth within the value that is being read.
    deepest: usize,
}

impl<'t> Builder<'t> {
    fn next(&mut self) -> Result<(Event<'t>, usize), TextError> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.offsets.of(&span.start))),
            Some(Err(error)) => {
                let message = match error.info() {
                    "recursion limit exceeded" => TOO_DEEP.into(),
                    info => format!("invalid YAML: {info}"),
                };
                Err(TextError::new(self.offsets.of(error.marker()) as u32, message))
            }
            None => Ok((Event::StreamEnd, self.offsets.text.len())),
        }
    }

    fn prototypes(&mut self, receiver: &mut dyn Receiver) -> Result<(), TextError> {
        while let Some((id, prototype)) = self.entry(1)? {
            let id = &self.tree[id];
            if matches!(id.kind, Kind::List | Kind::Table) {
                return Err(TextError::new(id.at, NOT_A_TABLE));
            }
            self.tree[prototype].key = Key { text: id.text.clone(), at: id.at };
            receiver.prototype(&self.tree.node(prototype));
            if self.anchors.is_empty() {
                self.tree.slots.clear();
            }
        }
        Ok(())
    }

    /// The next key and value of a table, or `None` at its end.
    fn entry(&mut self, depth: usize) -> Result<Option<(Link, Link)>, TextError> {
        let Some(key) = self.value(depth)? else { return Ok(None) };
        let Some(value) = self.value(depth)? else { return Ok(None) };
        if self.tree[value].kind == Kind::Empty {
            self.tree[value].at = self.tree[key].at;
        }
        Ok(Some((key, value)))
    }

    /// The next value inside `depth` tables and lists, or `None` at the end of the innermost.
    fn value(&mut self, depth: usize) -> Result<Option<Link>, TextError> {
        let ((event, at), size) = (self.next()?, self.size);
        if self.tree.slots.len() >= MAX_WRITTEN_VALUES {
            return Err(TextError::new(at as u32, TOO_MANY_WRITTEN_VALUES));
        }
        let outer_deepest = core::mem::replace(&mut self.deepest, depth);
        self.size += VALUE_BYTES;
        let (link, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                (self.scalar(text, style, tag.as_deref(), at), anchor)
            }
            Event::SequenceStart(anchor, tag) => {
                self.reach(depth + 1, at)?;
                let list = self.tree.add(Kind::List, name(tag.as_deref()), at);
                while let Some(item) = self.value(depth + 1)? {
                    self.tree.append(list, item);
                }
                (list, anchor)
            }
            Event::MappingStart(anchor, tag) => {
                self.reach(depth + 1, at)?;
                let table = self.tree.add(Kind::Table, name(tag.as_deref()), at);
                self.fill(table, depth + 1)?;
                (table, anchor)
            }
            Event::Alias(anchor) => (self.alias(anchor, at, depth)?, 0),
            _ => {
                self.deepest = outer_deepest;
                return Ok(None);
            }
        };
        if anchor != 0 {
            let (size, height) = (self.size - size, self.deepest - depth);
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = Some(Anchor { link, size, height });
        }
        self.deepest = self.deepest.max(outer_deepest);
        Ok(Some(link))
    }

    fn scalar(
        &mut self,
        text: Cow<'t, str>,
        style: ScalarStyle,
        tag: Option<&Tag>,
        at: usize,
    ) -> Link {
        self.size += text.len();
        // The parser copies each scalar, and an editor finds a word by its address.
        let start = at + usize::from(style != ScalarStyle::Plain);
        let written = self.offsets.text.get(start..start + text.len()).filter(|it| **it == *text);
        let text = written.map_or(text, Cow::Borrowed);
        let is_text = tag.is_some_and(|tag| tag.suffix == "str");
        let kind = match &*text {
            _ if style != ScalarStyle::Plain || is_text => Kind::Scalar,
            "" => Kind::Empty,
            "~" | "null" | "Null" | "NULL" => Kind::Null,
            _ => Kind::Scalar,
        };
        let scalar = self.tree.add(kind, text, at);
        match name(tag) {
            name if name.is_empty() => scalar,
            name if kind == Kind::Empty => self.tree.add(Kind::Scalar, name, at),
            name => {
                let named = self.tree.add(Kind::List, name, at);
                self.tree.append(named, scalar);
                named
            }
        }
    }

    fn reach(&mut self, depth: usize, at: usize) -> Result<(), TextError> {
        self.deepest = depth;
        if depth > MAX_NESTING { Err(TextError::new(at as u32, TOO_DEEP)) } else { Ok(()) }
    }

    fn alias(&mut self, anchor: usize, at: usize, depth: usize) -> Result<Link, TextError> {
        let Some(&Some(Anchor { link, size, height })) = self.anchors.get(anchor) else {
            let message = "this alias is inside the value that it stands for";
            return Err(TextError::new(at as u32, message));
        };
        self.reach(depth + height, at)?;
        (self.size, self.aliased) = (self.size + size, self.aliased + size);
        if self.aliased > MAX_FILE_BYTES {
            let message = "the aliases in this file expand to more than the limit of 64 MiB";
            return Err(TextError::new(at as u32, message));
        }
        let shared = self.tree.share(link);
        self.tree[shared].at = at as u32;
        Ok(shared)
    }

    fn fill(&mut self, table: Link, depth: usize) -> Result<(), TextError> {
        let mut mergeds = Vec::new();
        while let Some((key, value)) = self.entry(depth)? {
            match self.tree[value].kind {
                _ if self.tree[key].text != "<<" => self.tree.insert_by_value(table, key, value),
                Kind::List => mergeds.extend(self.tree.children(value)),
                _ => mergeds.push(value),
            }
        }
        if mergeds.is_empty() { Ok(()) } else { self.merge(table, &mergeds) }
    }

    /// `<<: *other` adds the keys that the table, and earlier merged tables, do not have.
    fn merge(&mut self, table: Link, mergeds: &[Link]) -> Result<(), TextError> {
        let mut keys = Ids::default();
        self.tree.children(table).for_each(|item| _ = keys.intern(&self.tree[item].key.text));
        for &merged in mergeds {
            if self.tree[merged].kind != Kind::Table {
                return Err(TextError::new(self.tree[merged].at, "expected a table after `<<`"));
            }
            for item in self.tree.children(merged).collect::<Vec<_>>() {
                let is_new = keys.len() as u32 == keys.intern(&self.tree[item].key.text);
                if is_new || self.tree[item].kind == Kind::Pair {
                    let shared = self.tree.share(item);
                    self.tree.append(table, shared);
                }
            }
        }
        Ok(())
    }
}

/// A tag such as `!Seconds` is a name, as in RON. YAML's own tags say nothing that matters here.
fn name<'t>(tag: Option<&Tag>) -> Cow<'t, str> {
    match tag {
        Some(tag) if !tag.is_yaml_core_schema() && tag.suffix != "!" => tag.suffix.clone().into(),
        _ => "".into(),
    }
}
