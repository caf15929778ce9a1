//! Parses the type of a field.

use super::{Parsed, Parser};
use crate::ast::{Type, TypeKind};
use crate::lex::Kind;

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        self.nested(|parser| {
            let start = parser.place();
            let kind = if parser.eat("[") { parser.rust_array()? } else { parser.named()? };
            let place = start.to(parser.previous_place());
            parser.suffixes(Type { place, kind })
        })
    }

    fn named(&mut self) -> Parsed<TypeKind> {
        let path = self.path("a type")?;
        let mut arguments = Vec::new();
        if self.eat("<") {
            loop {
                arguments.push(self.type_argument()?);
                if !self.eat(",") {
                    break;
                }
            }
            self.expect(">")?;
        }
        let mut length = None;
        if !self.is(1, "]") && self.eat("[") {
            length = Some(self.expr()?);
            self.expect("]")?;
        }
        Ok(TypeKind::Named { path, arguments, length })
    }

    fn type_argument(&mut self) -> Parsed<Type> {
        if matches!(self.peek(0).kind, Kind::Number(_)) || self.is(0, "-(") {
            let size = self.expr()?;
            return Ok(Type { place: size.place, kind: TypeKind::Size(size) });
        }
        self.ty()
    }

    fn rust_array(&mut self) -> Parsed<TypeKind> {
        let item = self.ty()?;
        self.expect(";")?;
        let length = self.expr()?;
        self.expect("]")?;
        Ok(TypeKind::Array(Box::new(item), length))
    }

    fn suffixes(&mut self, ty: Type) -> Parsed<Type> {
        // A pointer is passed as the value that it points to.
        while self.eat("*") {}
        let wrap = if self.eat("?") {
            TypeKind::Optional
        } else if self.is(1, "]") && self.eat("[") {
            self.bump();
            TypeKind::List
        } else {
            return Ok(ty);
        };
        let place = ty.place.to(self.previous_place());
        self.nested(|parser| parser.suffixes(Type { place, kind: wrap(Box::new(ty)) }))
    }
}
