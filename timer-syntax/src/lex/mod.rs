//! Two lexers that give the same tokens: one for files, and one for a macro's token stream.

mod blocks;
mod inline;
mod string;
mod text;

use proc_macro2::TokenStream;
use timer_source::Place;

pub(crate) use blocks::qtn_blocks;
pub(crate) use inline::lex_inline;
pub(crate) use text::{Dialect, lex_text};

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Word(String),
    /// As written, with any suffix: `1.5`, `0xFF`, `2s`.
    Number(String),
    /// A string's content, with its escapes resolved.
    Text(String),
    Punct(char),
    /// The content of `#[…]`, or of `#![…]`, which applies to all types.
    RustAttribute {
        for_all: bool,
        tokens: TokenStream,
    },
    /// The end of the input. Every token list ends with one.
    End,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) place: Place,
    /// The lines of the doc comments just before it. The parser ignores misplaced ones.
    pub(crate) docs: Vec<String>,
    /// Whether it is first on its line. Always false in Rust input, where line ends are ignored.
    pub(crate) starts_line: bool,
}

/// Splits a doc comment into lines, without the stars that decorate a block comment.
fn doc_lines(comment: &str) -> impl Iterator<Item = String> {
    let is_block = comment.contains('\n');
    comment.split('\n').map(move |line| {
        let line = line.trim_start().strip_prefix('*').filter(|_| is_block).unwrap_or(line);
        line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned()
    })
}
