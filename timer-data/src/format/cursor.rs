//! The tokens that JSON and RON share: comments, words, strings, and items between commas.
//!
//! These two formats are parsed here because no crate fits. `serde_json` and `ron` give no places
//! for values, and drop the text of numbers or the names of variants. `jsonc-parser` and `ron2` keep
//! them, but need `std`, and `ron2` brings ten more crates. A test holds both parsers to `serde_json`
//! and `ron`.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

use crate::limits::{MAX_NESTING, MAX_WRITTEN_VALUES, TOO_DEEP, TOO_MANY_WRITTEN_VALUES};
use crate::report::{TextError, quoted};
use crate::tree::{Kind, Link, Tree};

pub(super) type Parsed<T> = Result<T, TextError>;

/// For each byte, whether it is an ASCII part of a word. A table takes a twentieth off a load of RON.
const IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'+' | b'-');
        byte += 1;
    }
    table
};

/// A position in a file, and the tree that is being filled from it.
pub(super) struct Cursor<'t> {
    text: &'t str,
    pub at: usize,
    pub tree: Tree<'t>,
    depth: usize,
    /// RON's block comments nest, and its strings may hold line ends and `\0`, `\x41` or `\u{41}`.
    is_ron: bool,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str, is_ron: bool) -> Self {
        Self { text, at: 0, tree: Tree::default(), depth: 0, is_ron }
    }

    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    pub(super) fn error(&self, message: impl Into<String>) -> TextError {
        TextError::new(self.at as u32, message)
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> TextError {
        if self.rest().starts_with("/*") {
            return self.error("this comment is never closed: expected `*/`");
        }
        let found = match self.rest().chars().next() {
            None => "the end of the file".into(),
            Some('“' | '”' | '„') => "a curly quote; use a straight one".into(),
            Some(letter) => quoted(letter.encode_utf8(&mut [0; 4])),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    /// Moves to the next token, and gives its first byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn peek(&mut self) -> Option<u8> {
        let (bytes, mut at) = (self.text.as_bytes(), self.at);
        while let Some(b' ' | b'\n') = bytes.get(at) {
            at += 1;
        }
        self.at = at;
        match *bytes.get(at)? {
            b'\t' | b'/' | 0x80.. => self.peek_past_comments(),
            byte => Some(byte),
        }
    }

    /// It stops at a comment that is never closed, for [`expected`](Self::expected) to report.
    fn peek_past_comments(&mut self) -> Option<u8> {
        loop {
            let rest = self.rest().trim_start();
            self.at = self.text.len() - rest.len();
            self.at += match (rest.as_bytes(), self.block_comment_length()) {
                (_, Some(length)) => length,
                ([b'/', b'/', ..], _) => rest.find('\n').unwrap_or(rest.len()),
                (bytes, _) => return bytes.first().copied(),
            };
        }
    }

    fn block_comment_length(&self) -> Option<usize> {
        let (bytes, mut length, mut open) = (self.rest().strip_prefix("/*")?.as_bytes(), 0, 1);
        while open > 0 {
            (length, open) = match bytes[length..] {
                [b'*', b'/', ..] => (length + 2, open - 1),
                [b'/', b'*', ..] if self.is_ron => (length + 2, open + 1),
                [_, ..] => (length + 1, open),
                [] => return None,
            };
        }
        Some(length + 2)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn eat(&mut self, byte: u8) -> bool {
        if self.peek() != Some(byte) {
            return false;
        }
        self.at += 1;
        true
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn colon(&mut self) -> Parsed<()> {
        if self.eat(b':') { Ok(()) } else { Err(self.expected("`:`")) }
    }

    pub(super) fn end(&mut self) -> Parsed<()> {
        self.peek().map_or(Ok(()), |_| Err(self.expected("the end of the file")))
    }

    /// A number or a name; empty if there is none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn word(&mut self) -> &'t str {
        let rest = self.rest();
        let is_part = |byte: &u8| IN_WORD[usize::from(*byte)];
        let mut length = rest.bytes().take_while(is_part).count();
        if rest.as_bytes().get(length).is_some_and(|byte| !byte.is_ascii()) {
            let is_part = |letter: char| {
                letter.is_alphanumeric() || u8::try_from(letter).is_ok_and(|byte| is_part(&byte))
            };
            length = rest.len() - rest.trim_start_matches(is_part).len();
        }
        let word = &rest[..length];
        self.at += word.len();
        word
    }

    /// From an opening bracket to `close`, calls `item` at each item. The last may have a comma.
    #[inline]
    pub(super) fn items(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        if self.depth == MAX_NESTING {
            return Err(self.error(TOO_DEEP));
        }
        self.depth += 1;
        self.at += 1;
        while !self.eat(close) {
            if self.tree.slots.len() >= MAX_WRITTEN_VALUES {
                return Err(self.error(TOO_MANY_WRITTEN_VALUES));
            }
            item(self)?;
            match self.peek() {
                Some(b',') => self.at += 1,
                Some(next) if next == close => {}
                _ => return Err(self.expected(&format!("`,` or `{}`", char::from(close)))),
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// From a `[` to its `]`.
    #[inline]
    pub(super) fn list(&mut self, value: impl Fn(&mut Self) -> Parsed<Link>) -> Parsed<Link> {
        let list = self.tree.add(Kind::List, "", self.at);
        self.items(b']', |cursor| value(cursor).map(|item| cursor.tree.append(list, item)))?;
        Ok(list)
    }

    /// The text from the quote that is next to its partner.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn string(&mut self) -> Parsed<Cow<'t, str>> {
        let (quote, body) = (self.text.as_bytes()[self.at], &self.text[self.at + 1..]);
        match memchr::memchr3(quote, b'\\', b'\n', body.as_bytes()) {
            Some(length) if body.as_bytes()[length] == quote => {
                self.at += length + 2;
                Ok(body[..length].into())
            }
            _ => self.string_with_escapes(quote.into()).map(Cow::Owned),
        }
    }

    #[cold]
    fn string_with_escapes(&mut self, quote: char) -> Parsed<String> {
        let (start, mut text) = (self.at as u32, String::new());
        self.at += 1;
        while let Some(letter) = self.rest().chars().next() {
            if self.is_ron && self.rest().starts_with("\\\n") {
                self.at =
                    self.text.len() - self.rest()[1..].trim_start_matches([' ', '\t', '\n']).len();
                continue;
            }
            if letter == '\\' {
                let (letter, length) = self.escape().ok_or_else(|| {
                    self.error("invalid escape: for a backslash itself, write `\\\\`")
                })?;
                text.push(letter);
                self.at += length;
                continue;
            }
            self.at += letter.len_utf8();
            match letter {
                '\n' if !self.is_ron => break,
                _ if letter == quote => return Ok(text),
                _ => text.push(letter),
            }
        }
        Err(TextError::new(start, format!("this text is never closed: expected `{quote}`")))
    }

    /// What the backslash that is next stands for, and the escape's length.
    fn escape(&self) -> Option<(char, usize)> {
        let rest = self.rest();
        let hex = |from: usize, to: usize| {
            let digits = rest.get(from..to).filter(|digits| !digits.starts_with('+'))?;
            u32::from_str_radix(digits, 16).ok()
        };
        let (code, length) = match rest.as_bytes()[1..] {
            [byte @ (b'"' | b'\'' | b'\\' | b'/'), ..] => (byte.into(), 2),
            [b'n', ..] => (10, 2),
            [b'r', ..] => (13, 2),
            [b't', ..] => (9, 2),
            [b'b', ..] => (8, 2),
            [b'f', ..] => (12, 2),
            [b'0', ..] if self.is_ron => (0, 2),
            [b'x', ..] if self.is_ron => (hex(2, 4).filter(|code| *code < 0x80)?, 4),
            [b'u', b'{', ..] if self.is_ron => {
                let close = rest.bytes().take(10).position(|byte| byte == b'}')?;
                (hex(3, close)?, close + 1)
            }
            [b'u', ..] => match hex(2, 6)? {
                high @ 0xd800..0xdc00 if rest.get(6..8) == Some("\\u") => {
                    let low = hex(8, 12).filter(|low| (0xdc00..0xe000).contains(low))?;
                    (0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff), 12)
                }
                code => (code, 6),
            },
            _ => return None,
        };
        Some((char::from_u32(code)?, length))
    }
}
