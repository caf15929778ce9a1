//! Parses expressions: defaults, sizes, constants and the arguments of attributes.

use timer_runtime::is_time_unit;

use super::{Parsed, Parser};
use crate::ast::{Expr, ExprKind, Operator};
use crate::lex::Kind;

/// The operators, from the lowest precedence to the highest.
const PRECEDENCE: &[&[(&str, Operator)]] = &[
    &[("x", Operator::Word("x")), ("to", Operator::Word("to"))],
    &[("|", Operator::Or)],
    &[("<", Operator::ShiftLeft)],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide)],
];

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        self.chain(0)
    }

    fn chain(&mut self, level: usize) -> Parsed<Expr> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.nested(Self::operand) };
        let first = self.chain(level + 1)?;
        let mut rest = Vec::new();
        while let Some(&(_, operator)) = operators.iter().find(|(sign, _)| self.is_operator(sign)) {
            self.bump();
            if operator == Operator::ShiftLeft {
                self.expect("<")?;
            }
            rest.push((operator, self.chain(level + 1)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        let place = first.place.to(self.previous_place());
        Ok(Expr { place, kind: ExprKind::Chain(Box::new(first), rest) })
    }

    /// A word that starts a line is the type of the next field, after a missing `;`.
    fn is_operator(&self, sign: &str) -> bool {
        self.is(0, sign) || (self.is_keyword(0, &[sign]) && !self.peek(0).starts_line)
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let start = self.place();
        let kind = match &self.peek(0).kind {
            Kind::Punct('-') => {
                self.bump();
                ExprKind::Negative(Box::new(self.nested(Self::operand)?))
            }
            Kind::Punct('(') => {
                let mut items = self.list(")")?;
                if items.len() == 1 { items.remove(0).kind } else { ExprKind::List(items) }
            }
            Kind::Punct('[') => ExprKind::List(self.list("]")?),
            Kind::Punct('{') => self.record()?,
            Kind::Text(text) => {
                self.bump();
                ExprKind::Text(text.clone())
            }
            _ if self.is_keyword(0, &["daily", "weekly"]) && self.is_keyword(1, &["at", "on"]) => {
                ExprKind::Text(self.reset_time())
            }
            Kind::Word(_) => {
                let path = self.path("a value")?;
                match self.phrase_tail() {
                    tail if tail.is_empty() => ExprKind::Path(path),
                    tail => ExprKind::Phrase(Some(path.name), tail),
                }
            }
            _ => self.number()?,
        };
        Ok(Expr { place: start.to(self.previous_place()), kind })
    }

    fn list(&mut self, close: &str) -> Parsed<Vec<Expr>> {
        self.bump();
        let mut items = Vec::new();
        while !self.is(0, close) {
            items.push(self.expr()?);
            if !self.eat(",") {
                break;
            }
        }
        self.expect(close)?;
        Ok(items)
    }

    /// After an error it skips to the closing `}`, which would otherwise end the declaration.
    fn record(&mut self) -> Parsed<ExprKind> {
        self.bump();
        let mut fields = Vec::new();
        let mut read = |parser: &mut Self| {
            while !parser.is(0, "}") {
                let name = parser.name("a field's name")?;
                if !parser.eat("=") {
                    let help = format!("write `{{ {name} = value, … }}`");
                    return parser.report.fail(parser.expected("`=`").with_help(help));
                }
                fields.push((name, parser.expr()?));
                if !parser.eat(",") && !parser.is(0, "}") {
                    let help = "put `,` between the fields, and `}` after the last";
                    return parser.report.fail(parser.expected("`,` or `}`").with_help(help));
                }
            }
            Ok(())
        };
        let read = read(self);
        // A `;` is inside the braces if more is assigned after it.
        self.skip_to(";}");
        while self.is(0, ";") && (self.is(2, "=") || (self.is(1, "}") && self.is(2, ";"))) {
            self.bump();
            self.skip_to(";}");
        }
        self.eat("}");
        read.map(|()| ExprKind::Record(fields))
    }

    fn number(&mut self) -> Parsed<ExprKind> {
        let point = usize::from(self.is(0, "."));
        let Kind::Number(digits) = &self.peek(point).kind else {
            let help = "such as `5`, `1.5`, `2s`, `true`, `\"text\"` or a variant's name";
            return self.report.fail(self.expected("a value").with_help(help));
        };
        self.at += point + 1;
        let number = if point == 0 { digits.clone() } else { format!("0.{digits}") };
        if self.eat("%") {
            return Ok(ExprKind::Number(number + "%"));
        }
        Ok(match self.phrase_tail() {
            tail if tail.is_empty() => ExprKind::Number(number),
            tail => ExprKind::Phrase(None, number + &tail),
        })
    }

    /// A text such as `weekly on monday at 04:00 UTC+2`, which needs no quotes.
    fn reset_time(&mut self) -> String {
        let mut text = String::new();
        loop {
            match &self.peek(0).kind {
                _ if self.peek(0).starts_line && !text.is_empty() => return text,
                Kind::Punct(sign @ (':' | '+' | '-')) => text.push(*sign),
                Kind::Word(part) | Kind::Number(part) => {
                    let is_apart = text.ends_with(char::is_alphanumeric);
                    text.extend([if is_apart { " " } else { "" }, part]);
                }
                _ => return text,
            }
            self.bump();
        }
    }

    /// The rest of a duration such as `2m 30s ready`, after its first number.
    fn phrase_tail(&mut self) -> String {
        let mut tail = String::new();
        loop {
            let (gap, text, length) = match (&self.peek(0).kind, &self.peek(1).kind) {
                _ if self.peek(0).starts_line => return tail,
                (Kind::Punct(':'), Kind::Number(number)) => (":", number, 2),
                (Kind::Number(number), _) => (" ", number, 1),
                (Kind::Word(word), _) if self.is_phrase_word(word) => (" ", word, 1),
                _ => return tail,
            };
            tail.extend([gap, text]);
            self.at += length;
        }
    }

    /// Any word that ends the statement counts, so that a misspelt unit is reported as a unit.
    fn is_phrase_word(&self, word: &str) -> bool {
        let starts = |ahead| self.is_keyword(ahead, &["ready", "running"]);
        is_time_unit(word) || starts(0) || self.is(1, ";") || (starts(1) && self.is(2, ";"))
    }
}
