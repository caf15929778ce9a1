//! Evaluates `#define`s and constant expressions, before they are checked against a type.

use std::collections::HashMap;

use timer_runtime::{FP, timer_parts};
use timer_schema::{IntType, TextType};
use timer_source::Place;

use super::collect::Members;
use super::scalar::{Definition, Scalar};
use super::{Checker, Reported};
use crate::MAX_NESTING;
use crate::ast::{Document, Expr, ExprKind, ItemKind, Name, Operator, Path};
use crate::model::{Constant, Type};
use crate::names::rust_name;

/// The earlier variants of the enum that is being numbered, which a value may name.
pub(super) type Siblings<'a> = HashMap<&'a str, i128>;

impl<'a> Checker<'a> {
    pub(super) fn constants(&mut self, document: &'a Document) {
        let mut names = Members::default();
        let mut defines = Vec::new();
        for item in &document.items {
            let ItemKind::Define(value) = &item.kind else { continue };
            if names.claim("constant", &item.name, &rust_name(&item.name.text), &mut self.report) {
                self.definitions.insert(&item.name.text, Definition::Waiting(value));
                defines.push((item, value));
            }
        }
        for (item, value) in defines {
            let scalar = self.constant(&item.name);
            let ty = scalar.as_ref().map_or(Type::Unknown, natural_type);
            let value = scalar.and_then(|scalar| self.coerce(&ty, &scalar, value.place)).ok();
            if value.is_none() {
                self.definitions.insert(&item.name.text, Definition::Failed);
            }
            let name = Name { text: rust_name(&item.name.text), place: item.name.place };
            let notes = self.notes(&item.notes, &[]);
            self.model.constants.push(Constant { name, notes, ty, value });
        }
    }

    pub(super) fn is_constant(&self, name: &Name) -> bool {
        self.definitions.contains_key(name.text.as_str())
    }

    pub(super) fn constant(&mut self, name: &Name) -> Result<Scalar, Reported> {
        let Some((&key, definition)) = self.definitions.get_key_value(name.text.as_str()) else {
            let mut known: Vec<&str> =
                self.definitions.keys().copied().filter(|_| !self.report.is_full()).collect();
            known.sort_unstable();
            let help = self.did_you_mean(name, known.into_iter().chain(["true", "false"]));
            let help = help.unwrap_or_else(|| format!("declare it with `#define {name} …`"));
            return self.report.refuse(name.place, format!("unknown constant `{name}`"), help);
        };
        match definition.clone() {
            Definition::Done(value) => Ok(value),
            Definition::Failed => Err(Reported),
            Definition::InProgress => {
                let message = format!("the constant `{name}` depends on itself");
                self.report.refuse(name.place, message, "give it a number")
            }
            Definition::Waiting(expr) => {
                self.definitions.insert(key, Definition::InProgress);
                let value = self.scalar(expr, &Siblings::new());
                let done = value.as_ref().cloned().map_or(Definition::Failed, Definition::Done);
                self.definitions.insert(key, done);
                value
            }
        }
    }

    pub(super) fn scalar(
        &mut self,
        expr: &Expr,
        siblings: &Siblings<'_>,
    ) -> Result<Scalar, Reported> {
        if self.depth > MAX_NESTING {
            let message = format!("this value is nested more than {MAX_NESTING} deep");
            let help = "let fewer constants stand for one another";
            return self.report.refuse(expr.place, message, help);
        }
        self.depth += 1;
        let value = self.evaluate(expr, siblings);
        self.depth -= 1;
        value
    }

    fn evaluate(&mut self, expr: &Expr, siblings: &Siblings<'_>) -> Result<Scalar, Reported> {
        match &expr.kind {
            ExprKind::Number(text) => Ok(number(text)),
            ExprKind::Text(text) => Ok(Scalar::Text(text.clone())),
            ExprKind::Phrase(None, text) => Ok(Scalar::Phrase(text.clone())),
            ExprKind::Phrase(Some(name), tail) => match self.constant(name)? {
                Scalar::Phrase(head) => Ok(Scalar::Phrase(head + tail)),
                head => Ok(Scalar::Phrase(
                    head.number_text().unwrap_or_else(|| name.text.clone()) + tail,
                )),
            },
            ExprKind::Path(path) => self.named_value(path, siblings),
            ExprKind::Negative(inner) => match self.scalar(inner, siblings)? {
                Scalar::Decimal(text) => Ok(Scalar::Decimal(
                    text.strip_prefix('-').map_or(format!("-{text}"), str::to_owned),
                )),
                Scalar::Phrase(text) => Ok(Scalar::Phrase(format!("-{text}"))),
                Scalar::Ratio(above, below) => Ok(Scalar::Ratio(above.saturating_neg(), below)),
                other => self.apply(Scalar::Int(0), Operator::Subtract, other, expr.place),
            },
            ExprKind::Chain(first, rest) => {
                let mut value = self.scalar(first, siblings)?;
                for (operator, operand) in rest {
                    let operand = self.scalar(operand, siblings)?;
                    value = self.apply(value, *operator, operand, expr.place)?;
                }
                Ok(value)
            }
            ExprKind::List(_) => {
                let message = "expected one value, found a list";
                self.report.refuse(expr.place, message, "remove the brackets")
            }
            ExprKind::Record(_) => {
                let help = "only the default of a struct field is written in braces";
                self.report.refuse(expr.place, "expected one value, found `{ … }`", help)
            }
            ExprKind::Broken => Err(Reported),
        }
    }

    fn named_value(&mut self, path: &Path, siblings: &Siblings<'_>) -> Result<Scalar, Reported> {
        let name = path.name.text.as_str();
        let owner = path.qualifiers.last().and_then(|owner| Type::named(&owner.text));
        match (owner, name) {
            (Some(Type::Int(int)), "MinValue" | "MIN") => Ok(Scalar::Int(int.min())),
            (Some(Type::Int(int)), "MaxValue" | "MAX") => {
                Ok(Scalar::Int(int.max().try_into().unwrap_or(i128::MAX)))
            }
            _ if siblings.contains_key(name) => Ok(Scalar::Int(siblings[name])),
            (_, "true" | "false") => Ok(Scalar::Bool(name == "true")),
            _ => self.constant(&path.name),
        }
    }

    fn apply(
        &mut self,
        left: Scalar,
        operator: Operator,
        right: Scalar,
        place: Place,
    ) -> Result<Scalar, Reported> {
        if let (Operator::Word(word), Some(left), Some(right)) =
            (operator, left.text(), right.text())
        {
            return Ok(Scalar::Phrase(format!("{left} {word} {right}")));
        }
        let (&Scalar::Int(a), &Scalar::Int(b)) = (&left, &right) else {
            let other = if matches!(left, Scalar::Int(_)) { right } else { left };
            let message =
                format!("only whole numbers can be calculated with, not {}", other.describe());
            return self.report.refuse(place, message, "write the result");
        };
        let result = match operator {
            Operator::Word(_) => None,
            Operator::Or => Some(a | b),
            Operator::ShiftLeft => {
                u32::try_from(b).ok().and_then(|b| a.checked_mul(2_i128.checked_pow(b)?))
            }
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::Divide if b == 0 => {
                let help = "divide by another number";
                return self.report.refuse(place, "this divides by zero", help);
            }
            Operator::Divide if a.checked_rem(b).is_some_and(|rest| rest != 0) => {
                return Ok(Scalar::Ratio(a, b));
            }
            Operator::Divide => a.checked_div(b),
        };
        match result {
            Some(result) => Ok(Scalar::Int(result)),
            None => {
                let message = "the result does not fit any integer type";
                self.report.refuse(place, message, "use smaller numbers")
            }
        }
    }

    pub(super) fn integer(
        &mut self,
        expr: &Expr,
        siblings: &Siblings<'_>,
    ) -> Result<i128, Reported> {
        match self.scalar(expr, siblings)? {
            Scalar::Int(value) => Ok(value),
            other => {
                let message = format!("expected a whole number, found {}", other.describe());
                let help = "write one, such as `4`, or the name of a `#define`";
                self.report.refuse(expr.place, message, help)
            }
        }
    }
}

/// Reads a C# or Rust number: `0xFF`, `1_000`, `0.5f`, `10u8`, and `30%`.
fn number(written: &str) -> Scalar {
    const SUFFIXES: &[&str] =
        &["ul", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "u", "l"];

    let text = written.replace('_', "").to_ascii_lowercase();
    if let Some(percent) = text.strip_suffix('%').filter(|percent| percent.parse::<f64>().is_ok()) {
        return Scalar::Decimal(format!("{percent}e-2"));
    }
    let whole = SUFFIXES.iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(&text);
    let (digits, radix) = match whole.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (whole, 10),
    };
    if let Ok(value) = i128::from_str_radix(digits, radix) {
        return Scalar::Int(value);
    }
    let decimal = text.strip_suffix('f').unwrap_or(&text);
    match (decimal.parse::<i128>(), decimal.parse::<f64>()) {
        (Ok(value), _) => Scalar::Int(value),
        (_, Ok(_)) => Scalar::Decimal(decimal.to_owned()),
        _ => Scalar::Phrase(written.to_owned()),
    }
}

/// The type of a constant in Rust.
fn natural_type(value: &Scalar) -> Type {
    let named = |name| Type::named(name).unwrap_or(Type::Unknown);
    match value {
        Scalar::Bool(_) => Type::Bool,
        Scalar::Int(value) => {
            let fitting = [IntType::I32, IntType::I64, IntType::U64]
                .into_iter()
                .find(|int| int.holds(*value));
            Type::Int(fitting.unwrap_or(IntType::I128))
        }
        Scalar::Decimal(_) | Scalar::Ratio(..) => named("FP"),
        Scalar::Phrase(text) if matches!(timer_parts(text), Ok((_, Some(_)))) => named("GameTimer"),
        Scalar::Phrase(_) => named("Span"),
        Scalar::Text(_) => Type::Text(TextType::Unbounded),
    }
}

/// `above / below`, rounded toward zero as every `FP` is.
pub(super) fn ratio_as_fp(above: i128, below: i128) -> Option<FP> {
    let raw = above.checked_mul(FP::ONE.raw().into())?.checked_div(below)?;
    raw.try_into().ok().map(FP::from_raw)
}
