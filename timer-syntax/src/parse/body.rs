//! Parses the body of a declaration: its fields, parameters or variants.

use super::{Parsed, Parser};
use crate::ast::{Annotations, Expr, ExprKind, Field, Name, Type, TypeKind, Variant};
use crate::lex::Kind;

/// Quantum's modifiers for event delivery and for passing by reference. They have no effect here.
const FIELD_MODIFIERS: &[&str] = &["nothashed", "local", "remote", "ref", "in", "out"];

impl Parser<'_> {
    pub(super) fn fields(&mut self, owner: &Name) -> Vec<Field> {
        let mut fields = Vec::new();
        self.body(owner, |parser, notes| {
            if parser.field(notes, &mut fields).is_err() {
                parser.skip_to(";}");
                parser.eat(";");
            }
        });
        fields
    }

    pub(super) fn variants(&mut self, owner: &Name) -> Vec<Variant> {
        let mut variants = Vec::new();
        self.body(owner, |parser, notes| match parser.name("the name of a variant") {
            Ok(name) => variants.push(parser.variant(notes, name)),
            Err(_) => {
                parser.skip_to(",}");
                parser.eat(",");
            }
        });
        variants
    }

    /// Reads `{ … }`, calling `member` for each field or variant.
    fn body(&mut self, owner: &Name, mut member: impl FnMut(&mut Self, Annotations)) {
        if !self.eat("{") {
            let message = format!("expected `{{` after `{owner}`");
            let help = "what it holds goes between `{` and `}`";
            self.report.error(self.previous_place(), message, help);
            // If a member follows, assume that only the `{` is missing.
            if self.eat(";") || self.word(0).is_none() || self.at_item() {
                return self.skip_to("");
            }
        }
        let open = self.previous_place();
        while !self.eat("}") {
            if self.eat(";") {
                continue;
            }
            let start = self.at;
            let notes = self.annotations();
            if self.is(0, "#") && !self.is_keyword(1, &["define", "pragma"]) {
                self.misplaced_directive();
            } else if self.at_end() || self.at_item() {
                let help = match self.at_end() {
                    true => "add a `}` after its last member",
                    false => "add a `}` before the next declaration: declarations do not nest",
                };
                self.report.error(open, format!("this `{{` of `{owner}` is never closed"), help);
                self.unclosed += 1;
                self.at = start;
                return;
            } else if self.is(0, "}") {
                let help = "move it before the member that it is for";
                self.report.error(self.previous_place(), "nothing follows this attribute", help);
            } else {
                member(self, notes);
            }
            if self.at == start {
                self.bump();
            }
        }
    }

    /// Reports an unknown directive inside a body, or a `#region` in a macro call.
    fn misplaced_directive(&mut self) {
        let hash = self.bump().place;
        let word = self.word(0).unwrap_or_default();
        let help = "use a `//` comment; `#region` is for .qtn files only";
        self.report.error(hash, format!("`#{word}` cannot stand here"), help);
        let is_region = word == "region";
        self.bump();
        while !self.peek(0).starts_line && self.word(0).is_some() && (self.has_lines() || is_region)
        {
            if self.word(1).is_some() && self.is(2, ";=") || self.is(1, ",<") {
                break;
            }
            self.bump();
        }
    }

    fn field(&mut self, notes: Annotations, fields: &mut Vec<Field>) -> Parsed<()> {
        self.visibility();
        if self.at_rust_field() {
            fields.push(self.rust_field(notes)?);
            self.eat(",;");
            return Ok(());
        }
        let ty = self.member_type()?;
        // In `A B C;` the first word is a field that is still being typed.
        let next_is_field = self.word(1).is_some() && self.is(2, ";=") || self.is(1, "<?");
        if next_is_field || self.is(0, ";}") {
            let message = "expected a field's name after this type";
            self.report.error(ty.place, message, "a field is written `Type Name;`");
            return Ok(());
        }
        let mut name = self.name("a field's name")?;
        if self.is(0, "[") && self.is(2, "]") && self.is(3, ";") {
            return self.c_style_array(Field { notes, ty, name, default: None }, fields);
        }
        while self.is(0, ",") && self.word(1).is_some() && self.is(2, ",;") {
            let place = self.bump().place;
            let help = format!("end `{name}` with `;` and repeat the type");
            self.report.error(place, "each field is declared on its own", help);
            let earlier = std::mem::replace(&mut name, self.name("a field's name")?);
            fields.push(Field {
                notes: notes.clone(),
                ty: ty.clone(),
                name: earlier,
                default: None,
            });
        }
        let default = self.assigned_value(";}");
        if self.eat(",") {
            let message = format!("expected `;` after the field `{name}`, found `,`");
            self.report.error(self.previous_place(), message, "fields end with `;`");
        } else if !matches!(default, Some(Expr { kind: ExprKind::Broken, .. })) {
            self.end_field(&name);
        }
        fields.push(Field { notes, ty, name, default });
        Ok(())
    }

    fn end_field(&mut self, name: &Name) {
        let member_follows =
            self.word(0).is_some() || matches!(self.peek(0).kind, Kind::RustAttribute { .. });
        if member_follows || self.is(0, ";}[#") || self.at_end() {
            self.end_statement(&format!("the field `{name}`"));
        } else {
            let help = "a field is written `Type Name;` or `Type Name = default;`";
            self.report
                .add(self.expected(&format!("`;` after the field `{name}`")).with_help(help));
            self.skip_to(";}");
        }
    }

    /// Reports C's `Type Name[4];`, and keeps the field.
    fn c_style_array(&mut self, mut field: Field, fields: &mut Vec<Field>) -> Parsed<()> {
        let (item, length) = (self.text_of(field.ty.place), self.text_of(self.peek(1).place));
        let help = format!("write `array<{item}>[{length}] {};`", field.name);
        field.ty.kind = TypeKind::Broken;
        fields.push(field);
        self.report.refuse(self.place(), "an array's length belongs to its type", help)
    }

    fn member_type(&mut self) -> Parsed<Type> {
        while self.word(0).is_some_and(|word| FIELD_MODIFIERS.contains(&word))
            && self.word(1).is_some()
            && !self.is(2, ";=,)")
        {
            self.bump();
        }
        self.ty()
    }

    fn at_rust_field(&self) -> bool {
        self.word(0).is_some() && self.is(1, ":") && !self.is(2, ":")
    }

    /// Reports `name: Type`, and reads it as the field that was meant.
    fn rust_field(&mut self, notes: Annotations) -> Parsed<Field> {
        let name = self.name("a field's name")?;
        self.bump();
        let ty = self.ty()?;
        let message = "here the type comes before the name, with no `:`";
        let help = format!("write `{} {name}`", self.text_of(ty.place));
        self.report.error(name.place.to(ty.place), message, help);
        Ok(Field { notes, ty, name, default: self.assigned_value(",;})") })
    }

    /// Parses an optional `= value`. After an error it skips to one of the characters in `ends`.
    fn assigned_value(&mut self, ends: &str) -> Option<Expr> {
        let place = self.place();
        self.eat("=").then(|| {
            self.expr().unwrap_or_else(|_| {
                self.skip_to(ends);
                Expr { place, kind: ExprKind::Broken }
            })
        })
    }

    /// Reads a signal's `(…);`.
    pub(super) fn parameters(&mut self, signal: &Name) -> Vec<Field> {
        let mut parameters = Vec::new();
        if !self.eat("(") {
            let help = format!("write `signal {signal}(Type name, …);`");
            self.report.error(signal.place, format!("expected `(` after `signal {signal}`"), help);
            self.skip_to(";");
            return parameters;
        }
        while !self.eat(")") {
            let read = self.parameter().map(|parameter| parameters.push(parameter));
            if read.is_ok() && !self.is(0, ",)") {
                let help = "a signal is written `signal Name(Type name, …);`";
                self.report.add(self.expected("`,` or `)`").with_help(help));
            }
            self.skip_to(",);");
            if !self.eat(",") && !self.is(0, ")") {
                return parameters;
            }
        }
        self.end_statement(&format!("the signal `{signal}`"));
        parameters
    }

    fn parameter(&mut self) -> Parsed<Field> {
        let notes = self.annotations();
        if self.at_rust_field() {
            return self.rust_field(notes);
        }
        let ty = self.member_type()?;
        let name = self.name("a parameter's name")?;
        Ok(Field { notes, ty, name, default: None })
    }

    fn variant(&mut self, notes: Annotations, name: Name) -> Variant {
        if self.is(0, "({") {
            let help = format!("use a `union`, with a member such as `Type {name};`");
            self.report.error(self.place(), "a variant of an `enum` holds no data", help);
            self.skip_tree();
        }
        let value = self.assigned_value(",}");
        if !self.eat(",") && !self.is(0, "}") && !self.at_end() && !self.at_annotated_item() {
            let lacks_comma = self.word(0).is_some() || self.is(0, "[");
            let place = if lacks_comma { self.previous_place() } else { self.place() };
            let message = format!("expected `,` after the variant `{name}`");
            self.report.error(place, message, "variants are separated by `,`");
            if !lacks_comma && !self.eat(";") {
                self.skip_to(",}");
                self.eat(",");
            }
        }
        Variant { notes, name, value }
    }
}
