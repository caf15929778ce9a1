//! The literals of built-in types, read as each type's description says.

use timer_runtime::timer_parts;
use timer_schema::{
    self as schema, Builtin, Notation, Record, Schema, Spelling, TypeId, Value, Variant,
};
use timer_source::Place;
use timer_source::spelling::is_same_name;

use super::constant::ratio_as_fp;
use super::scalar::Scalar;
use super::{Checker, Reported};
use crate::ast::{Expr, ExprKind};
use crate::model::{Literal, Type};
use crate::names::listed;

impl Checker<'_> {
    pub(super) fn spelled(
        &mut self,
        ty: &Type,
        builtin: &Builtin,
        spelling: &Spelling,
        scalar: &Scalar,
        place: Place,
    ) -> Result<Literal, Reported> {
        let schema = Schema::described_by(builtin.describe_prototype);
        let parse = |text: &str| Literal::builtin(&schema, &schema.parse(schema.root(), text)?);
        let unfit = format!("{} does not fit `{}`", scalar.describe(), builtin.name());
        let (parsed, message) = match (spelling.notation, scalar) {
            (Notation::Number, Scalar::Int(whole)) => (parse(&whole.to_string()), unfit),
            (Notation::Number, Scalar::Decimal(text) | Scalar::Text(text)) => (parse(text), unfit),
            // A type that has no ratios takes the quotient.
            (Notation::Number, &Scalar::Ratio(above, below)) => {
                let quotient = ratio_as_fp(above, below).map(|quotient| quotient.to_string());
                let ratio = parse(&format!("{above}/{below}"));
                (ratio.or_else(|why| parse(&quotient.ok_or(why)?)), unfit)
            }
            (
                Notation::Length | Notation::Timer | Notation::Lengths,
                Scalar::Int(_) | Scalar::Decimal(_),
            ) => {
                let number = scalar.number_text().unwrap_or_default();
                let help = format!("write `{number}s` or `{number} ticks`");
                (Err(help), format!("`{number}` has no unit: is it seconds or ticks?"))
            }
            (Notation::Length, Scalar::Phrase(text) | Scalar::Text(text))
                if matches!(timer_parts(text), Ok((None, _) | (_, Some(_)))) =>
            {
                let help = "write just the length, or make this a `GameTimer`".to_owned();
                let why =
                    format!("`{text}` says how a timer starts, but a `Span` is only a length");
                (Err(help), why)
            }
            (Notation::Length | Notation::Timer, Scalar::Phrase(text) | Scalar::Text(text)) => {
                (parse(text), format!("`{text}` is not a length of time"))
            }
            (Notation::PrototypeId, Scalar::Text(id)) => (parse(id), unfit),
            (Notation::Asset, Scalar::Text(name)) => {
                self.model.assets.push(name.clone());
                (parse(name), unfit)
            }
            (
                Notation::Text | Notation::Lengths | Notation::Fields(1..),
                Scalar::Phrase(text) | Scalar::Text(text),
            ) => (parse(text), format!("`{text}` is not a value of `{}`", builtin.name())),
            _ => return self.mismatch(ty, &scalar.describe(), place),
        };
        parsed.or_else(|help| self.report.refuse(place, message, help))
    }

    /// `(1, 2)`, `{ max = 3, recharge = 8s }` or `running`: a literal that follows the prototype's schema.
    pub(super) fn by_schema(
        &mut self,
        ty: &Type,
        builtin: &Builtin,
        expr: &Expr,
    ) -> Result<Literal, Reported> {
        let schema = Schema::described_by(builtin.describe_prototype);
        let fields = schema[schema.root()].fields();
        let value = match &expr.kind {
            ExprKind::List(items) if builtin.is_vector => {
                self.expect_count(ty, items, fields.len(), expr.place)?;
                self.parts(&schema, (0..).map(Ok).zip(items).collect())?
            }
            ExprKind::Record(written) => {
                let given = self.field_places(builtin.name(), &field_names(&schema), written);
                self.parts(
                    &schema,
                    given.into_iter().zip(written.iter().map(|it| &it.1)).collect(),
                )?
            }
            _ => self.part(&schema, schema.root(), expr)?,
        };
        let literal = Literal::builtin(&schema, &value).map_err(|_| Reported)?;
        if let (ExprKind::Record(written), Literal::Builtin(_, bytes)) = (&expr.kind, &literal)
            && let Some(spelling) = schema.spelling(schema.root())
            && let Err((field, why)) = (spelling.check)(bytes)
        {
            let culprit = written.iter().find(|(name, _)| is_same_name(&name.text, field));
            let place = culprit.map_or(expr.place, |(_, value)| value.place);
            let message = format!("this is not a value of `{}`", builtin.name());
            return self.report.refuse(place, message, why);
        }
        Ok(literal)
    }

    /// A value of the schema's root, from the index and the value of each given field.
    fn parts(
        &mut self,
        schema: &Schema,
        given: Vec<(Result<usize, Reported>, &Expr)>,
    ) -> Result<Value, Reported> {
        let mut record = Ok(Record::default());
        for (at, expr) in given {
            let field = at.map(|at| &schema[schema.root()].fields()[at]);
            let part = field.and_then(|field| Ok((field, self.part(schema, field.ty, expr)?)));
            record = record
                .and_then(|record| part.map(|(field, part)| record.with(&field.label.name, part)));
        }
        record.map(Value::Struct)
    }

    fn part(&mut self, schema: &Schema, ty: TypeId, expr: &Expr) -> Result<Value, Reported> {
        let word = if let ExprKind::Text(text) = &expr.kind { text } else { self.word(expr) };
        let is_word = |known: &str| is_same_name(known, word);
        let plain = match (&schema[ty], schema.spelling(ty).map(|spelling| spelling.notation)) {
            (schema::Type::Option(_), Some(Notation::LengthOr(none))) if is_word(none) => {
                return Ok(Value::Option(None));
            }
            (schema::Type::Option(_), None) if is_word("none") || is_word("null") => {
                return Ok(Value::Option(None));
            }
            (schema::Type::Option(item), _) => return self.part(schema, *item, expr),
            (schema::Type::Enum(choice), _) => {
                let mut names = choice.variants.iter().map(|variant| &*variant.label.name);
                let help = format!("write one of {}", listed(names.clone()));
                return match names.find(|name| is_word(name)) {
                    Some(name) => Ok(Variant::new(Record::new(name)).into()),
                    None => {
                        let message = format!("this is not a value of `{}`", schema.type_name(ty));
                        self.report.refuse(expr.place, message, help)
                    }
                };
            }
            (schema::Type::Bool, _) => Type::Bool,
            (schema::Type::Int(int), _) => Type::Int(*int),
            (ty @ schema::Type::Scalar(_), _) => {
                Builtin::of(ty).map_or(Type::Unknown, Type::builtin)
            }
            _ => {
                let message = format!("a `{}` takes no default", schema.type_name(ty));
                return self.report.refuse(expr.place, message, "set it in a data file or in code");
            }
        };
        self.literal(&plain, expr)?.value().ok_or(Reported)
    }
}

/// Whether [`Checker::by_schema`] reads this literal of the type.
pub(super) fn is_by_schema(builtin: &Builtin, expr: &Expr) -> bool {
    let schema = Schema::described_by(builtin.describe_prototype);
    match schema[schema.root()] {
        schema::Type::Enum(_) => true,
        schema::Type::Struct(_) if builtin.is_vector => {
            matches!(expr.kind, ExprKind::List(_) | ExprKind::Record(_))
        }
        schema::Type::Struct(_) => matches!(expr.kind, ExprKind::Record(_)),
        _ => false,
    }
}

/// How a declaration writes a value of the type, if it can.
pub(super) fn example(builtin: &Builtin, spelling: Option<&Spelling>) -> Option<String> {
    if builtin.is_vector {
        let schema = Schema::described_by(builtin.describe_prototype);
        return Some(format!("its parts, as `({})`", field_names(&schema).join(", ")));
    }
    let Spelling { expected, example, .. } = spelling.filter(|text| !text.expected.is_empty())?;
    Some(format!("{expected}, such as {example}"))
}

fn field_names(schema: &Schema) -> Vec<&str> {
    schema[schema.root()].fields().iter().map(|field| &*field.label.name).collect()
}
