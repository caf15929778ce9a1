//! Parses tokens into a syntax tree.
//!
//! The parser recovers from every error. It guesses what was meant, or skips to the next field or
//! declaration, so that one mistake gives one message and everything else is still declared.

mod annotation;
mod body;
mod expr;
pub(crate) mod item;
mod ty;

use timer_source::{Diagnostic, Place, Reported};

use crate::MAX_NESTING;
use crate::ast::{Document, Expr, Name, Path, Type};
use crate::lex::{Kind, Token};
use crate::source::Report;

pub(crate) fn parse_items(tokens: &[Token], document: &mut Document, report: &mut Report) {
    let mut parser = Parser::new(tokens, report);
    while !parser.at_end() {
        let start = parser.at;
        parser.item(document);
        if parser.at == start {
            parser.bump();
        }
    }
}

/// Parses the tokens as one type. `None` on an error, or if tokens are left over.
pub(crate) fn parse_type(tokens: &[Token]) -> Option<Type> {
    Parser::parse_all(tokens, |parser| parser.ty())
}

/// Parses the tokens as one expression. `None` on an error, or if tokens are left over.
pub(crate) fn parse_expr(tokens: &[Token]) -> Option<Expr> {
    Parser::parse_all(tokens, |parser| parser.expr())
}

type Parsed<T> = Result<T, Reported>;

struct Parser<'a> {
    /// Never empty: the last one is [`Kind::End`].
    tokens: &'a [Token],
    at: usize,
    report: &'a mut Report,
    depth: usize,
    /// How many bodies were reported as unclosed. That many stray `}` are skipped without an error.
    unclosed: usize,
}

impl<'a> Parser<'a> {
    fn new(tokens: &'a [Token], report: &'a mut Report) -> Self {
        Parser { tokens, at: 0, report, depth: 0, unclosed: 0 }
    }

    /// Runs `read`, which must consume all the tokens. Errors are discarded.
    fn parse_all<T>(
        tokens: &[Token],
        read: impl FnOnce(&mut Parser<'_>) -> Parsed<T>,
    ) -> Option<T> {
        let mut discarded = Report::default();
        let mut parser = Parser::new(tokens, &mut discarded);
        read(&mut parser).ok().filter(|_| parser.at_end())
    }

    fn peek(&self, ahead: usize) -> &'a Token {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    fn place(&self) -> Place {
        self.peek(0).place
    }

    fn previous_place(&self) -> Place {
        self.tokens[self.at.saturating_sub(1)].place
    }

    fn bump(&mut self) -> &'a Token {
        let token = self.peek(0);
        self.at += usize::from(!self.at_end());
        token
    }

    /// Whether line ends are known, as they are in a `.qtn` file.
    fn has_lines(&self) -> bool {
        self.tokens[0].starts_line
    }

    fn at_end(&self) -> bool {
        self.at + 1 >= self.tokens.len()
    }

    fn word(&self, ahead: usize) -> Option<&'a str> {
        match &self.peek(ahead).kind {
            Kind::Word(word) => Some(word),
            _ => None,
        }
    }

    /// Whether the token is one of these keywords, in any case.
    fn is_keyword(&self, ahead: usize, keywords: &[&str]) -> bool {
        self.word(ahead)
            .is_some_and(|word| keywords.iter().any(|known| known.eq_ignore_ascii_case(word)))
    }

    /// Whether the token is one of the characters in `signs`.
    fn is(&self, ahead: usize, signs: &str) -> bool {
        matches!(self.peek(ahead).kind, Kind::Punct(sign) if signs.contains(sign))
    }

    fn eat(&mut self, signs: &str) -> bool {
        let found = self.is(0, signs);
        self.at += usize::from(found);
        found
    }

    /// "expected …, found …" at the next token.
    fn expected(&self, what: &str) -> Diagnostic {
        let found = match &self.peek(0).kind {
            Kind::Word(text) | Kind::Number(text) => format!("`{text}`"),
            Kind::Text(_) => "a string".to_owned(),
            Kind::Punct(sign) => format!("`{sign}`"),
            Kind::RustAttribute { .. } => "an attribute".to_owned(),
            Kind::End => {
                let message = format!("expected {what} after this");
                return Diagnostic::error(self.previous_place(), message);
            }
        };
        Diagnostic::error(self.place(), format!("expected {what}, found {found}"))
    }

    fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.eat(sign) {
            Ok(())
        } else {
            self.report.fail(
                self.expected(&format!("`{sign}`")).with_help(format!("add the missing `{sign}`")),
            )
        }
    }

    fn name(&mut self, what: &str) -> Parsed<Name> {
        // After an unfinished declaration, the next one's keyword must not be read as a name.
        match self.word(0).filter(|_| !self.at_item() || self.is(1, "{")) {
            Some(text) => Ok(Name { text: text.to_owned(), place: self.bump().place }),
            None => self.report.fail(self.expected(what)),
        }
    }

    fn path(&mut self, what: &str) -> Parsed<Path> {
        let mut path = Path::from(self.name(what)?);
        loop {
            if self.is(0, ":") && self.is(1, ":") {
                path.is_rust = true;
                self.at += 2;
            } else if !self.eat(".") {
                return Ok(path);
            }
            let next = self.name("a name")?;
            path.qualifiers.push(std::mem::replace(&mut path.name, next));
        }
    }

    /// Runs a recursive rule one level deeper, or fails at the nesting limit.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth > MAX_NESTING {
            let message = format!("this is nested more than {MAX_NESTING} deep");
            return self.report.refuse(self.place(), message, "make it flatter");
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Moves past the next token, or past the whole group that it opens.
    fn skip_tree(&mut self) {
        let mut open = Vec::new();
        loop {
            // A missing `)` or `]` must not make this skip the rest of the file.
            if open.last().is_some_and(|&sign| sign != '{') && (self.is(0, ";}") || self.at_item())
            {
                open.pop();
            } else {
                match self.bump().kind {
                    Kind::Punct(sign @ ('(' | '[' | '{')) => open.push(sign),
                    Kind::Punct(')' | ']') if open.last() == Some(&'{') => {}
                    Kind::Punct(')' | ']' | '}') => drop(open.pop()),
                    _ => {}
                }
            }
            if open.is_empty() || self.at_end() {
                return;
            }
        }
    }

    /// Skips to one of the characters in `signs`, or to the next declaration.
    fn skip_to(&mut self, signs: &str) {
        while !self.at_end() && !self.is(0, signs) && !self.at_item() {
            self.skip_tree();
        }
    }
}
