//! The lexer for files.

use std::mem;

use proc_macro2::TokenStream;
use timer_source::{Diagnostic, Place};
use unicode_ident::{is_xid_continue, is_xid_start};

use super::{Kind, Token, doc_lines, string};
use crate::MAX_NESTING;
use crate::source::Report;

/// The language being lexed, which decides where a comment or a literal ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Qtn,
    /// A Rust file, read only to find its `qtn!` blocks.
    Rust,
}

pub(crate) fn lex_text(
    text: &str,
    file: usize,
    dialect: Dialect,
    report: &mut Report,
) -> Vec<Token> {
    let mut lexer = Lexer {
        text,
        file,
        dialect,
        report,
        at: 0,
        tokens: Vec::new(),
        docs: Vec::new(),
        starts_line: true,
    };
    while let Some(c) = lexer.rest().chars().next() {
        lexer.step(c);
    }
    lexer.push(Kind::End, 0);
    lexer.tokens
}

struct Lexer<'a> {
    text: &'a str,
    file: usize,
    dialect: Dialect,
    report: &'a mut Report,
    at: usize,
    tokens: Vec<Token>,
    docs: Vec<String>,
    starts_line: bool,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn place(&self, length: usize) -> Place {
        Place { file: Some(self.file), start: self.at, end: self.at + length }
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let starts_line = mem::take(&mut self.starts_line) && self.dialect == Dialect::Qtn;
        let docs = mem::take(&mut self.docs);
        self.tokens.push(Token { kind, place: self.place(length), docs, starts_line });
        self.at += length;
    }

    fn step(&mut self, c: char) {
        let rest = self.rest();
        match c {
            _ if is_blank(c) => {
                self.starts_line |= c == '\n';
                self.at += c.len_utf8();
            }
            '/' if rest.starts_with("//") => self.line_comment(),
            '/' if rest.starts_with("/*") => self.block_comment(),
            '"' | 'r' if string::starts_literal(rest) => self.string(),
            'r' if rest.strip_prefix("r#").is_some_and(|name| name.starts_with(starts_word)) => {
                self.word(2)
            }
            'b' | 'c' if self.dialect == Dialect::Rust && string::starts_literal(&rest[1..]) => {
                self.at += 1
            }
            '\'' if self.dialect == Dialect::Rust => {
                self.push(Kind::Punct(c), character_length(rest))
            }
            '#' if rest.starts_with("#[") || rest.starts_with("#![") => self.rust_attribute(),
            '#' if self.dialect == Dialect::Qtn && is_region(rest) => self.at += line_length(rest),
            '0'..='9' => {
                let length = number_length(rest);
                self.push(Kind::Number(rest[..length].to_owned()), length);
            }
            _ if starts_word(c) => self.word(0),
            _ if c.is_ascii_punctuation() => self.push(Kind::Punct(c), 1),
            _ => self.unexpected_character(c),
        }
    }

    fn word(&mut self, prefix: usize) {
        let name = &self.rest()[prefix..];
        let length = name.find(|c| !is_xid_continue(c)).unwrap_or(name.len());
        self.push(Kind::Word(name[..length].to_owned()), prefix + length);
    }

    fn line_comment(&mut self) {
        let comment = &self.rest()[..line_length(self.rest())];
        if let Some(doc) = comment.strip_prefix("///").filter(|doc| !doc.starts_with('/')) {
            self.docs.extend(doc_lines(doc));
        }
        self.at += comment.len();
    }

    fn block_comment(&mut self) {
        let rest = self.rest();
        let mut depth = 1;
        let mut length = 2;
        while depth > 0 {
            match &rest.as_bytes()[length..] {
                [b'*', b'/', ..] => (depth, length) = (depth - 1, length + 2),
                [b'/', b'*', ..] if self.dialect == Dialect::Rust => {
                    (depth, length) = (depth + 1, length + 2)
                }
                [_, ..] => length += 1,
                [] => {
                    let error = Diagnostic::error(self.place(2), "this comment is never closed");
                    self.report.add(error.with_help("end it with `*/`"));
                    self.at = self.text.len();
                    return;
                }
            }
        }
        let comment = &rest[2..length - 2];
        if let Some(doc) =
            comment.strip_prefix('*').filter(|doc| !doc.is_empty() && !doc.starts_with('*'))
        {
            self.docs.extend(doc_lines(doc));
        }
        self.starts_line |= comment.contains('\n');
        self.at += length;
    }

    fn string(&mut self) {
        let rest = self.rest();
        // In a .qtn file a string ends with its line, so a missing quote gives only one error.
        let is_allowed =
            |&length: &usize| self.dialect == Dialect::Rust || !rest[..length].contains('\n');
        match string::literal_length(rest).filter(is_allowed) {
            Some(length) => {
                let literal = &rest[..length];
                if self.dialect == Dialect::Qtn && literal.contains(char::REPLACEMENT_CHARACTER) {
                    let message = "this string holds bytes that are not UTF-8";
                    self.report.error(self.place(length), message, "save the file as UTF-8");
                }
                self.push(Kind::Text(string::content(literal)), length);
            }
            None => {
                let length = line_length(rest);
                let error = Diagnostic::error(self.place(length), "this string is never closed");
                self.report.add(error.with_help("end it with `\"` on the same line"));
                // The `;` or `)]` that ends the statement is probably on this line, so keep it.
                let kept = rest[..length].rfind([')', ';']).unwrap_or(length);
                let kept = rest[..kept].rfind(")]").unwrap_or(kept);
                self.push(Kind::Text(String::new()), kept);
                if self.report.is_full() {
                    self.at = self.text.len();
                }
            }
        }
    }

    fn rust_attribute(&mut self) {
        let rest = self.rest();
        let for_all = rest.starts_with("#!");
        let open = if for_all { 3 } else { 2 };
        let read = attribute_length(&rest[open..]).and_then(|length| {
            Some((length, rest[open..open + length].parse::<TokenStream>().ok()?))
        });
        let Some((length, tokens)) = read else {
            let error = Diagnostic::error(self.place(open), "this Rust attribute cannot be read");
            self.report.add(error.with_help(format!(
                "close each of its brackets and quotes, and nest them at most {MAX_NESTING} deep"
            )));
            self.at += if self.report.is_full() { rest.len() } else { line_length(rest) };
            return;
        };
        match super::inline::doc_text(&tokens) {
            Some(doc) => {
                self.docs.extend(doc_lines(&doc).filter(|_| !for_all));
                self.at += open + length + 1;
            }
            None => self.push(Kind::RustAttribute { for_all, tokens }, open + length + 1),
        }
    }

    fn unexpected_character(&mut self, c: char) {
        let rest = self.rest();
        let is_known = |c: char| is_blank(c) || c.is_ascii_graphic() || starts_word(c);
        let length = rest.find(is_known).unwrap_or(rest.len());
        let error = |message: String| Diagnostic::error(self.place(length), message);
        self.report.add(match c {
            char::REPLACEMENT_CHARACTER => {
                error("these bytes are not UTF-8".into()).with_help("save the file as UTF-8")
            }
            '\x1b' => error("this is a terminal's colour code".into())
                .with_help("delete it, or copy the text again without colour"),
            _ => error(format!(
                "unexpected character `{}` (U+{:04X})",
                c.escape_debug(),
                u32::from(c)
            ))
            .with_help("remove it, or type the ASCII sign that it stands for"),
        });
        // East Asian keyboards type full-width punctuation. Recover by reading it as ASCII.
        let plain = u32::from(c).checked_sub(0xFEE0).and_then(char::from_u32);
        match plain.filter(char::is_ascii_punctuation) {
            Some(plain) => self.push(Kind::Punct(plain), c.len_utf8()),
            None if c == '\0' => {
                self.tokens.clear();
                self.at = self.text.len();
            }
            None => self.at += length,
        }
    }
}

/// Also the byte order marks of concatenated files, and zero-width spaces pasted from the web.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}')
}

fn starts_word(c: char) -> bool {
    c == '_' || is_xid_start(c)
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

fn is_region(text: &str) -> bool {
    let directive = text[1..].trim_start_matches([' ', '\t']);
    let label = directive.strip_prefix("region").or(directive.strip_prefix("endregion"));
    label.is_some_and(|label| !label.starts_with(is_xid_continue))
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut length = 1;
    while let Some(&byte) = bytes.get(length) {
        let digit_follows = bytes.get(length + 1).is_some_and(u8::is_ascii_digit);
        let in_exponent = bytes[length - 1].eq_ignore_ascii_case(&b'e') && !text.starts_with("0x");
        let continues = match byte {
            b'.' => digit_follows,
            b'+' | b'-' => digit_follows && in_exponent,
            _ => byte.is_ascii_alphanumeric() || byte == b'_',
        };
        if !continues {
            break;
        }
        length += 1;
    }
    length
}

/// The length of a Rust character literal, or 1 for the quote of a lifetime.
fn character_length(text: &str) -> usize {
    let mut chars = text.char_indices().skip(1);
    let close = match chars.next() {
        Some((_, '\\')) => chars.skip(1).take(10).find(|&(_, c)| c == '\''),
        _ => chars.next().filter(|&(_, c)| c == '\''),
    };
    close.map_or(1, |(at, _)| at + 1)
}

/// The length of an attribute's content, up to the `]` that closes it.
fn attribute_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut at = 0;
    loop {
        let rest = &text[at..];
        let c = rest.chars().next()?;
        match c {
            ']' if depth == 0 => return Some(at),
            '(' | '[' | '{' if depth == MAX_NESTING => return None,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += match c {
            '"' | 'r' if string::starts_literal(rest) => string::literal_length(rest)?,
            '/' if rest.starts_with("//") => line_length(rest),
            '\'' => character_length(rest),
            _ => c.len_utf8(),
        };
    }
}
