//! JSON, with the comments, trailing commas and loose quoting of files that people edit.

use super::cursor::{Cursor, Parsed};
use super::receiver::{NOT_A_TABLE, Receiver};
use crate::tree::{Key, Kind, Link};

pub(super) fn parse(text: &str, receiver: &mut dyn Receiver) -> Parsed<()> {
    let mut cursor = Cursor::new(text, false);
    match cursor.peek() {
        None => return Ok(()),
        Some(b'{') => {}
        Some(_) => return Err(cursor.error(NOT_A_TABLE)),
    }
    cursor.items(b'}', |cursor| {
        cursor.tree.slots.clear();
        let (id, prototype) = (key(cursor)?, value(cursor)?);
        cursor.tree[prototype].key = id;
        receiver.prototype(&cursor.tree.node(prototype));
        Ok(())
    })?;
    cursor.end()
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn key<'t>(cursor: &mut Cursor<'t>) -> Parsed<Key<'t>> {
    let (first, at) = (cursor.peek(), cursor.at as u32);
    let text = match first {
        Some(b'"' | b'\'') => cursor.string()?,
        _ => match cursor.word() {
            "" => return Err(cursor.expected("a name in quotes")),
            word => word.into(),
        },
    };
    cursor.colon()?;
    Ok(Key { text, at })
}

pub(super) fn value(cursor: &mut Cursor<'_>) -> Parsed<Link> {
    let (first, at) = (cursor.peek(), cursor.at);
    match first {
        Some(b'{') => {
            let table = cursor.tree.add(Kind::Table, "", at);
            cursor.items(b'}', |cursor| {
                let (key, item) = (key(cursor)?, value(cursor)?);
                cursor.tree.insert(table, key, item);
                Ok(())
            })?;
            Ok(table)
        }
        Some(b'[') => cursor.list(value),
        Some(b'"' | b'\'') => cursor.string().map(|text| cursor.tree.add(Kind::Scalar, text, at)),
        _ => match cursor.word() {
            "" => Err(cursor.expected("a value")),
            word @ ("null" | "None" | "undefined") => Ok(cursor.tree.add(Kind::Null, word, at)),
            word => Ok(cursor.tree.add(Kind::Scalar, word, at)),
        },
    }
}
