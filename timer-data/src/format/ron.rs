//! RON, with the names of its structs and variants kept.

use alloc::format;

use super::cursor::{Cursor, Parsed};
use super::receiver::{NOT_A_TABLE, Receiver};
use crate::report::TextError;
use crate::tree::{Key, Kind, Link};

pub(super) fn parse(text: &str, receiver: &mut dyn Receiver) -> Parsed<()> {
    let mut cursor = Cursor::new(text, true);
    // `#![enable(…)]` changes nothing, because `Some` and names are always optional here.
    while cursor.peek() == Some(b'#') {
        cursor.at += 1 + cursor.rest().find(']').ok_or_else(|| cursor.expected("a table"))?;
    }
    let (name, start) = (cursor.word(), cursor.at);
    let close = match cursor.peek() {
        None if name.is_empty() => return Ok(()),
        Some(b'{') if name.is_empty() => b'}',
        Some(b'(') => b')',
        _ => return Err(TextError::new((start - name.len()) as u32, NOT_A_TABLE)),
    };
    cursor.items(close, |cursor| {
        cursor.tree.slots.clear();
        let id = value(cursor)?;
        let id = &cursor.tree[id];
        if matches!(id.kind, Kind::List | Kind::Table) {
            return Err(TextError::new(id.at, NOT_A_TABLE));
        }
        let id = Key { text: id.text.clone(), at: id.at };
        cursor.colon()?;
        let prototype = value(cursor)?;
        cursor.tree[prototype].key = id;
        receiver.prototype(&cursor.tree.node(prototype));
        Ok(())
    })?;
    cursor.end()
}

pub(super) fn value(cursor: &mut Cursor<'_>) -> Parsed<Link> {
    let (first, at) = (cursor.peek(), cursor.at);
    match first {
        Some(b'{') => {
            let table = cursor.tree.add(Kind::Table, "", at);
            cursor.items(b'}', |cursor| value(cursor).and_then(|key| entry(cursor, table, key)))?;
            Ok(table)
        }
        Some(b'[') => cursor.list(value),
        Some(b'"' | b'\'') => cursor.string().map(|text| cursor.tree.add(Kind::Scalar, text, at)),
        _ => named(cursor),
    }
}

/// The rest of a table's item, after its key.
fn entry(cursor: &mut Cursor<'_>, table: Link, key: Link) -> Parsed<()> {
    cursor.colon()?;
    let item = value(cursor)?;
    cursor.tree.insert_by_value(table, key, item);
    Ok(())
}

/// A word, parentheses, or both.
fn named(cursor: &mut Cursor<'_>) -> Parsed<Link> {
    let (at, mut word) = (cursor.at, cursor.word());
    if word == "r" {
        let rest = cursor.rest();
        let (hashes, after) = rest.split_at(rest.len() - rest.trim_start_matches('#').len());
        if let Some(body) = after.strip_prefix('"') {
            let unclosed = || TextError::new(at as u32, "this raw text is never closed");
            let length = body.find(&format!("\"{hashes}")).ok_or_else(unclosed)?;
            cursor.at += 2 * hashes.len() + length + 2;
            return Ok(cursor.tree.add(Kind::Scalar, &body[..length], at));
        }
        if hashes.len() == 1 {
            cursor.at += 1;
            word = cursor.word();
        }
    }
    match word {
        _ if cursor.peek() == Some(b'(') => parentheses(cursor, word, at),
        "" => Err(cursor.expected("a value")),
        "None" => Ok(cursor.tree.add(Kind::Null, word, at)),
        _ => Ok(cursor.tree.add(Kind::Scalar, without_suffix(word), at)),
    }
}

/// A struct or a tuple: the first item tells which.
fn parentheses<'t>(cursor: &mut Cursor<'t>, name: &'t str, at: usize) -> Parsed<Link> {
    let outer = cursor.tree.add(if name.is_empty() { Kind::Empty } else { Kind::Table }, name, at);
    let mut kind = None;
    cursor.items(b')', |cursor| {
        let first = value(cursor)?;
        let written = if cursor.peek() == Some(b':') { Kind::Table } else { Kind::List };
        cursor.tree[outer].kind = *kind.get_or_insert(written);
        if kind == Some(Kind::Table) {
            return entry(cursor, outer, first);
        }
        cursor.tree.append(outer, first);
        Ok(())
    })?;
    Ok(outer)
}

/// `5u8` is 5: the field has the type.
fn without_suffix(word: &str) -> &str {
    let Some(b'0'..=b'9' | b'+' | b'-' | b'.') = word.bytes().next() else { return word };
    let letters: &[char] = if word.contains("0x") { &['i', 'u'] } else { &['i', 'u', 'f'] };
    match word.rsplit_once(letters) {
        Some((number, "8" | "16" | "32" | "64" | "128")) => number,
        _ => word,
    }
}
