//! Doc comments, Quantum's `[Attributes]` and Rust's `#[attributes]`.

use timer_source::Place;

use super::{Parsed, Parser, parse_expr};
use crate::ast::{Annotations, Argument, Attribute, RustAttribute};
use crate::lex::{Kind, Token};

impl Parser<'_> {
    /// Whether a declaration starts here, with or without attributes before it.
    pub(super) fn at_annotated_item(&mut self) -> bool {
        let start = self.at;
        while self.is(0, "[")
            || matches!(self.peek(0).kind, Kind::RustAttribute { for_all: false, .. })
        {
            self.skip_tree();
        }
        let found = self.at_item();
        self.at = start;
        found
    }

    pub(super) fn annotations(&mut self) -> Annotations {
        let mut notes = Annotations::default();
        loop {
            let token = self.peek(0);
            notes.docs.extend_from_slice(&token.docs);
            if let Kind::RustAttribute { for_all: false, tokens } = &token.kind {
                notes.rust.push(RustAttribute { place: self.bump().place, tokens: tokens.clone() });
            } else if self.is(0, "[") && !self.is(2, ";") {
                let start = self.at;
                if self.attribute_list(&mut notes.attributes).is_err() {
                    self.recover_from_attribute(start);
                }
            } else {
                return notes;
            }
        }
    }

    /// Skips past the attribute list's `]`. If there is none, parsing resumes at the error.
    fn recover_from_attribute(&mut self, start: usize) {
        let failed = std::mem::replace(&mut self.at, start + 1);
        while !self.at_end() && !self.is(0, "[];{}") {
            self.bump();
        }
        if !self.eat("]") {
            self.at = failed;
        }
    }

    fn attribute_list(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<()> {
        self.bump();
        loop {
            // C# lets an attribute name its target, as in `[field: Name]`.
            if self.is(1, ":") && !self.is(2, ":") {
                self.at += 2;
            }
            let name = self.path("the name of an attribute")?.name;
            let arguments = if self.eat("(") { self.arguments()? } else { Vec::new() };
            attributes.push(Attribute { name, arguments });
            if !self.eat(",") || self.is(0, "]") {
                return self.expect("]");
            }
        }
    }

    fn arguments(&mut self) -> Parsed<Vec<Argument>> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            let start = self.at;
            self.skip_to(",)];}");
            if self.at == start {
                return self.report.fail(self.expected(if self.is(0, ",") {
                    "an argument"
                } else {
                    "`)`"
                }));
            }
            let mut tokens = self.tokens[start..=self.at].to_vec();
            tokens[self.at - start].kind = Kind::End;
            arguments.push(Argument { text: print_tokens(&tokens), value: parse_expr(&tokens) });
            self.eat(",");
        }
        Ok(arguments)
    }

    /// The tokens at a place, as text for a message.
    pub(super) fn text_of(&self, place: Place) -> String {
        let first = self.tokens.partition_point(|token| token.place.start < place.start);
        let count =
            self.tokens[first..].iter().take_while(|token| token.place.end <= place.end).count();
        print_tokens(&self.tokens[first..first + count])
    }
}

/// Prints tokens with a space only where one is needed. The original spacing is not kept.
fn print_tokens(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        match &token.kind {
            Kind::Word(word) | Kind::Number(word) => {
                if text.ends_with(|c: char| c.is_alphanumeric() || "_,;".contains(c)) {
                    text.push(' ');
                }
                text.push_str(word);
            }
            Kind::Text(content) => text.push_str(&format!("{content:?}")),
            Kind::Punct(sign) => text.push(*sign),
            Kind::RustAttribute { .. } | Kind::End => {}
        }
    }
    text
}
