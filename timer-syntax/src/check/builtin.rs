//! The literals of built-in types, read as each type's description says.

use timer_runtime::__private::schema::{self, Builtin, Notation, Schema, Spelling};
use timer_runtime::{Record, TimerPrototype};

use super::constant::{Scalar, ratio_as_fp};
use super::{Checker, Reported};
use crate::ast::Expr;
use crate::model::{Literal, Type};
use crate::source::Place;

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
            (Notation::Number(_), Scalar::Int(whole)) => (parse(&whole.to_string()), unfit),
            (Notation::Number(_), Scalar::Decimal(text) | Scalar::Text(text)) => {
                (parse(text), unfit)
            }
            // A type that has no ratios takes the quotient.
            (Notation::Number(_), &Scalar::Ratio(above, below)) => {
                let quotient = ratio_as_fp(above, below).map(|quotient| quotient.to_string());
                let ratio = parse(&format!("{above}/{below}"));
                (ratio.or_else(|why| parse(&quotient.ok_or(why)?)), unfit)
            }
            (Notation::Length | Notation::Timer, Scalar::Int(_) | Scalar::Decimal(_)) => {
                let number = scalar.number_text().unwrap_or_default();
                let help = format!("write `{number}s` or `{number} ticks`");
                (Err(help), format!("`{number}` has no unit: is it seconds or ticks?"))
            }
            (Notation::Length, Scalar::Phrase(text) | Scalar::Text(text))
                if matches!(TimerPrototype::parse_parts(text), Ok((None, _) | (_, Some(_)))) =>
            {
                let help = "write just the length, or make this a `GameTimer`".to_owned();
                (
                    Err(help),
                    format!("`{text}` says how a timer starts, but a `Span` is only a length"),
                )
            }
            (Notation::Length | Notation::Timer, Scalar::Phrase(text) | Scalar::Text(text)) => {
                (parse(text), format!("`{text}` is not a length of time"))
            }
            (Notation::PrototypeId, Scalar::Text(id)) => (parse(id), unfit),
            (Notation::Asset, Scalar::Text(name)) => {
                self.model.assets.push(name.clone());
                (parse(name), unfit)
            }
            (Notation::Text, Scalar::Phrase(text) | Scalar::Text(text)) => {
                (parse(text), format!("`{text}` is not a value of `{}`", builtin.name()))
            }
            _ => return self.mismatch(ty, &scalar.describe(), place),
        };
        parsed.or_else(|help| self.report.refuse(place, message, help))
    }

    pub(super) fn vector(
        &mut self,
        ty: &Type,
        builtin: &Builtin,
        items: &[Expr],
        place: Place,
    ) -> Result<Literal, Reported> {
        let schema = Schema::described_by(builtin.describe_prototype);
        self.expect_count(ty, items, fields_of(&schema).len(), place)?;
        let mut record = Ok(Record::default());
        for (field, item) in fields_of(&schema).iter().zip(items) {
            let part = match schema[field.ty] {
                schema::Type::Int(int) => Type::Int(int),
                schema::Type::Scalar(scalar) => Type::builtin(scalar.builtin()),
                _ => Type::Unknown,
            };
            let value = self.literal(&part, item).and_then(|part| part.value().ok_or(Reported));
            record = record.and_then(|record| Ok(record.with(&field.label.name, value?)));
        }
        Literal::builtin(&schema, &record?.into()).map_err(|_| Reported)
    }
}

fn fields_of(schema: &Schema) -> &[schema::Field] {
    if let schema::Type::Struct(record) = &schema[schema.root()] { &record.fields } else { &[] }
}

/// How a declaration writes a value of the type, if it can.
pub(super) fn example(builtin: &Builtin, spelling: Option<&Spelling>) -> Option<String> {
    if builtin.is_vector {
        let schema = Schema::described_by(builtin.describe_prototype);
        let names: Vec<_> = fields_of(&schema).iter().map(|field| &*field.label.name).collect();
        return Some(format!("its parts, as `({})`", names.join(", ")));
    }
    let Spelling { expected, example, .. } = spelling.filter(|text| !text.expected.is_empty())?;
    Some(format!("{expected}, such as {example}"))
}
