//! Flattens Rust's token trees into the same tokens that the file lexer gives.

use std::collections::VecDeque;
use std::mem;

use proc_macro2::{Delimiter, Punct, Spacing, Span, TokenStream, TokenTree};
use timer_source::Place;

use super::{Kind, Token, doc_lines, string};
use crate::source::Sources;

pub(crate) fn lex_inline(input: TokenStream, sources: &mut Sources) -> Vec<Token> {
    let mut lexer = Lexer { sources, tokens: Vec::new(), docs: Vec::new() };
    // An explicit stack, so that deep nesting cannot overflow the call stack.
    let mut open = vec![(VecDeque::from_iter(input), None)];
    while let Some((trees, close)) = open.last_mut() {
        match trees.pop_front() {
            None => {
                if let Some((sign, span)) = *close {
                    lexer.delimiter(sign, span);
                }
                open.pop();
            }
            Some(TokenTree::Group(group)) => {
                let signs = match group.delimiter() {
                    Delimiter::Parenthesis => Some(('(', ')')),
                    Delimiter::Brace => Some(('{', '}')),
                    Delimiter::Bracket => Some(('[', ']')),
                    Delimiter::None => None,
                };
                if let Some((sign, _)) = signs {
                    lexer.delimiter(sign, group.span_open());
                }
                let close = signs.map(|(_, sign)| (sign, group.span_close()));
                open.push((group.stream().into_iter().collect(), close));
            }
            Some(TokenTree::Punct(punct)) if punct.as_char() == '#' && lexer.attribute(trees) => {}
            Some(tree) => lexer.leaf(tree),
        }
    }
    let last = lexer.tokens.last().map(|token| token.place);
    let place = last.unwrap_or(Place { file: None, start: 0, end: 0 });
    lexer.tokens.push(Token { kind: Kind::End, place, docs: Vec::new(), starts_line: false });
    lexer.tokens
}

struct Lexer<'a> {
    sources: &'a mut Sources,
    tokens: Vec<Token>,
    docs: Vec<String>,
}

impl Lexer<'_> {
    fn push(&mut self, kind: Kind, tree: TokenTree) {
        let start = self.sources.tokens.len();
        self.sources.tokens.push(tree);
        let place = Place { file: None, start, end: start + 1 };
        self.tokens.push(Token {
            kind,
            place,
            docs: mem::take(&mut self.docs),
            starts_line: false,
        });
    }

    /// Rust has no token for a delimiter, so a placeholder `Punct` carries its span.
    fn delimiter(&mut self, sign: char, span: Span) {
        let mut placeholder = Punct::new('.', Spacing::Alone);
        placeholder.set_span(span);
        self.push(Kind::Punct(sign), placeholder.into());
    }

    fn leaf(&mut self, tree: TokenTree) {
        let kind = match &tree {
            TokenTree::Punct(punct) => Kind::Punct(punct.as_char()),
            TokenTree::Ident(ident) => {
                Kind::Word(ident.to_string().trim_start_matches("r#").to_owned())
            }
            _ => {
                let text = tree.to_string();
                let unsigned = text.trim_start_matches('-');
                if unsigned.len() < text.len() {
                    self.push(Kind::Punct('-'), tree.clone());
                }
                if unsigned.starts_with(|c: char| c.is_ascii_digit()) {
                    Kind::Number(unsigned.to_owned())
                } else if string::literal_length(&text).filter(|_| string::starts_literal(&text))
                    == Some(text.len())
                {
                    Kind::Text(string::content(&text))
                } else {
                    // The language has no character or byte literals. The parser reports this one.
                    Kind::Punct('\'')
                }
            }
        };
        self.push(kind, tree);
    }

    /// Consumes the tokens after a `#` if they form an attribute.
    fn attribute(&mut self, trees: &mut VecDeque<TokenTree>) -> bool {
        let for_all =
            matches!(trees.front(), Some(TokenTree::Punct(punct)) if punct.as_char() == '!');
        let group = match trees.get(usize::from(for_all)) {
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Bracket => {
                group.clone()
            }
            _ => return false,
        };
        trees.drain(..=usize::from(for_all));
        let tokens = strip_invisible_groups(group.stream());
        match doc_text(&tokens) {
            Some(doc) => self.docs.extend(doc_lines(&doc).filter(|_| !for_all)),
            None => self.push(Kind::RustAttribute { for_all, tokens }, group.into()),
        }
        true
    }
}

/// Removes the invisible group that `macro_rules!` puts around a fragment.
fn strip_invisible_groups(tokens: TokenStream) -> TokenStream {
    let mut trees = tokens.clone().into_iter();
    match (trees.next(), trees.next()) {
        (Some(TokenTree::Group(group)), None) if group.delimiter() == Delimiter::None => {
            strip_invisible_groups(group.stream())
        }
        _ => tokens,
    }
}

/// The text of `doc = "…"`, the attribute that Rust turns a doc comment into.
pub(super) fn doc_text(attribute: &TokenStream) -> Option<String> {
    let mut trees = attribute.clone().into_iter();
    match (trees.next()?, trees.next()?) {
        (TokenTree::Ident(name), TokenTree::Punct(sign))
            if name == "doc" && sign.as_char() == '=' =>
        {
            let literal = strip_invisible_groups(trees.collect()).to_string();
            string::starts_literal(&literal).then(|| string::content(&literal))
        }
        _ => None,
    }
}
