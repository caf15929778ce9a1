//! Defaults and ranges: values checked against the type of their field.

use timer_schema::{self as schema, IntType, Notation};
use timer_source::Place;

use super::constant::Siblings;
use super::scalar::Scalar;
use super::{Checker, Reported, builtin};
use crate::ast::{Expr, ExprKind, Name, Operator};
use crate::model::{Literal, Role, Shape, Type, Variant};
use crate::names::{listed, rust_name};

impl Checker<'_> {
    pub(super) fn literal(&mut self, ty: &Type, expr: &Expr) -> Result<Literal, Reported> {
        let word = self.word(expr);
        match (ty, &expr.kind) {
            (Type::Unknown, _) | (_, ExprKind::Broken) => Err(Reported),
            _ if ty.is_timer() && (word == "null" || word.eq_ignore_ascii_case("unset")) => {
                self.coerce(ty, &Scalar::Phrase("unset".into()), expr.place)
            }
            (Type::Option(item), _)
                if word == "null" || (word == "None" && !self.has_variant(item, word)) =>
            {
                Ok(Literal::Option(None))
            }
            (Type::Option(item), _) => {
                Ok(Literal::Option(Some(Box::new(self.literal(item, expr)?))))
            }
            (Type::Array(item, length), ExprKind::List(items)) if lists_each(item, items) => {
                self.items(ty, item, items, Some(*length as usize), expr.place)
            }
            (Type::Array(item, _), _) => Ok(Literal::Repeat(Box::new(self.literal(item, expr)?))),
            (Type::List(item), ExprKind::List(items)) => {
                self.items(ty, item, items, None, expr.place)
            }
            (Type::Builtin(builtin, _), _) if builtin::is_by_schema(builtin, expr) => {
                self.by_schema(ty, builtin, expr)
            }
            (Type::Declared(id), ExprKind::Record(fields)) if self.is_struct(*id) => {
                self.struct_default(*id, fields)
            }
            (Type::Declared(id), _) if self.model.types[*id].role == Role::Enum => {
                self.variant(*id, expr)
            }
            (Type::Imported(_), _) => match names_in(expr) {
                Some(names) => Ok(Literal::Imported(names.into_iter().cloned().collect())),
                None => self.mismatch(ty, "this", expr.place),
            },
            (_, ExprKind::List(_)) => self.mismatch(ty, "a list", expr.place),
            (_, ExprKind::Record(_)) => self.mismatch(ty, "`{ … }`", expr.place),
            _ if !word.is_empty()
                && (matches!(ty, Type::Declared(_)) || self.example(ty).is_none()) =>
            {
                self.mismatch(ty, "this", expr.place)
            }
            _ => {
                let scalar = self.scalar(expr, &Siblings::new())?;
                self.coerce(ty, &scalar, expr.place)
            }
        }
    }

    /// The bare word that the expression is. Empty for a constant's name, and for anything else.
    pub(super) fn word<'e>(&self, expr: &'e Expr) -> &'e str {
        match &expr.kind {
            ExprKind::Path(path) if path.qualifiers.is_empty() && !self.is_constant(&path.name) => {
                &path.name.text
            }
            _ => "",
        }
    }

    fn items(
        &mut self,
        ty: &Type,
        item: &Type,
        items: &[Expr],
        count: Option<usize>,
        place: Place,
    ) -> Result<Literal, Reported> {
        self.expect_count(ty, items, count.unwrap_or(items.len()), place)?;
        let checked: Vec<_> = items.iter().map(|expr| self.literal(item, expr)).collect();
        checked.into_iter().collect::<Result<_, _>>().map(Literal::Items)
    }

    pub(super) fn expect_count(
        &mut self,
        ty: &Type,
        items: &[Expr],
        count: usize,
        place: Place,
    ) -> Result<(), Reported> {
        if items.len() == count {
            return Ok(());
        }
        let message = format!(
            "`{}` takes {count} values, but this has {}",
            self.model.spell(ty),
            items.len()
        );
        self.report.refuse(place, message, format!("give exactly {count}"))
    }

    pub(super) fn coerce(
        &mut self,
        ty: &Type,
        scalar: &Scalar,
        place: Place,
    ) -> Result<Literal, Reported> {
        // A whole number that no integer type holds stays text.
        let is_whole = match scalar {
            Scalar::Decimal(text) => !text.contains(['.', 'e']),
            other => matches!(other, Scalar::Int(_)),
        };
        match (ty, scalar) {
            (Type::Bool, Scalar::Bool(value)) => Ok(Literal::Bool(*value)),
            (Type::Int(int), Scalar::Int(value)) if int.holds(*value) => Ok(Literal::Int(*value)),
            (Type::Int(int), _) if is_whole => {
                let message = format!("{} does not fit `{}`", scalar.describe(), int.name());
                self.report.refuse(place, message, integer_limits(*int))
            }
            (Type::Text(kind), Scalar::Text(text)) if kind.holds(text) => {
                Ok(Literal::Text(text.clone()))
            }
            (Type::Text(kind), Scalar::Text(_)) => {
                let unit =
                    if matches!(kind, schema::TextType::Utf16(_)) { "characters" } else { "bytes" };
                let most = kind.capacity().unwrap_or(0);
                let help = format!("it holds {most} {unit}; shorten the text or raise the size");
                self.report.refuse(place, format!("this string does not fit `{kind}`"), help)
            }
            (Type::Builtin(builtin, Some(spelling)), _) => {
                self.spelled(ty, builtin, spelling, scalar, place)
            }
            _ => self.mismatch(ty, &scalar.describe(), place),
        }
    }

    pub(super) fn mismatch<T>(
        &mut self,
        ty: &Type,
        found: &str,
        place: Place,
    ) -> Result<T, Reported> {
        let name = self.model.spell(ty);
        if let Some(example) = self.example(ty) {
            let message = format!("{found} is not a value of `{name}`");
            return self.report.refuse(place, message, format!("write {example}"));
        }
        let help = match ty {
            Type::Declared(_) => {
                format!("give defaults to the fields of `{name}`, or set this in a data file")
            }
            _ => "remove it, and set the field in a data file or in code".to_owned(),
        };
        self.report.refuse(place, format!("a field of type `{name}` takes no default"), help)
    }

    /// How a value of the type is written, if one can be.
    fn example(&self, ty: &Type) -> Option<String> {
        let example = match ty {
            Type::Bool => "`true` or `false`",
            Type::Int(_) => "a whole number, or make the field an `FP` or a timer",
            Type::Text(_) => "a string, such as `\"text\"`",
            Type::List(_) => "a list in brackets, such as `[a, b]`",
            Type::Imported(_) => {
                "the name of a variant: only imported enums and flags take a default"
            }
            Type::Declared(id) if self.is_struct(*id) => {
                "some of its fields, as `{ name = value, … }`"
            }
            Type::Builtin(builtin, spelling) => return builtin::example(builtin, *spelling),
            _ => return None,
        };
        Some(example.to_owned())
    }

    fn find_variant(&self, id: usize, name: &str) -> Option<usize> {
        let name = rust_name(name);
        self.model.types[id].variants().iter().position(|it| it.names().any(|known| known == name))
    }

    fn has_variant(&self, ty: &Type, name: &str) -> bool {
        matches!(ty, Type::Declared(id) if self.find_variant(*id, name).is_some())
    }

    fn variant(&mut self, id: usize, expr: &Expr) -> Result<Literal, Reported> {
        let declared = &self.model.types[id];
        let (owner, is_flags) =
            (&*declared.name.text, matches!(declared.shape, Shape::Flags { .. }));
        let kind = if is_flags { "flag" } else { "variant" };
        let known = || declared.variants().iter().flat_map(Variant::names);
        let choices = format!("the {kind}s are {}", listed(known()));
        if is_flags && matches!(&expr.kind, ExprKind::Number(number) if number == "0") {
            return Ok(Literal::Flags(0));
        }
        let Some(names) = names_in(expr).filter(|names| is_flags || names.len() == 1) else {
            let message = format!("expected the name of a {kind} of `{owner}`");
            return self.report.refuse(expr.place, message, choices);
        };
        if let ExprKind::Path(path) = &expr.kind
            && path.qualifiers.last().is_some_and(|written| rust_name(&written.text) != owner)
        {
            let message = format!("this is not a {kind} of `{owner}`");
            return self.report.refuse(expr.place, message, choices);
        }
        let mut bits = 0;
        for name in names {
            let Some(at) = self.find_variant(id, &name.text) else {
                let help = self.did_you_mean(name, known()).unwrap_or(choices);
                let message = format!("`{owner}` has no {kind} `{name}`");
                return self.report.refuse(name.place, message, help);
            };
            if !is_flags {
                return Ok(Literal::Variant(at));
            }
            bits |= declared.variants()[at].value as u64;
        }
        Ok(Literal::Flags(bits))
    }

    /// One end of a range on a field of type `ty`.
    pub(super) fn bound(&mut self, ty: &Type, expr: &Expr) -> Result<Literal, Reported> {
        let scalar = self.scalar(expr, &Siblings::new())?;
        let as_type = |name| Type::named(name).unwrap_or(Type::Unknown);
        match (ty.element().notation(), &scalar) {
            (Some(Notation::Length | Notation::Timer | Notation::Lengths), _)
            | (None, Scalar::Phrase(_))
                if !matches!(ty.element(), Type::Int(_) | Type::Builtin(_, None)) =>
            {
                self.coerce(&as_type("Span"), &scalar, expr.place)
            }
            (_, Scalar::Int(value)) => Ok(Literal::Int(*value)),
            (Some(Notation::Number), _) => self.coerce(ty.element(), &scalar, expr.place),
            _ => self.coerce(&as_type("FP"), &scalar, expr.place),
        }
    }
}

/// Whether `(1, 2)` on an array is its items, and not one vector or list to repeat.
fn lists_each(item: &Type, items: &[Expr]) -> bool {
    let item_is_list = matches!(item, Type::Array(..) | Type::List(_))
        || item.is_builtin(|builtin| builtin.is_vector);
    !item_is_list || items.iter().any(|item| matches!(item.kind, ExprKind::List(_)))
}

/// The names in `A` or `A | B`.
fn names_in(expr: &Expr) -> Option<Vec<&Name>> {
    match &expr.kind {
        ExprKind::Path(path) => Some(vec![&path.name]),
        ExprKind::Chain(first, rest)
            if rest.iter().all(|(operator, _)| *operator == Operator::Or) =>
        {
            let operands = std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand));
            Some(operands.map(names_in).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}

pub(super) fn integer_limits(int: IntType) -> String {
    let (name, min, max) = (int.name(), int.min(), int.max());
    format!("`{name}` goes from {min} to {max}; change the number or the type")
}

impl Literal {
    /// Whether each number or length of time in this value lies in the range, as the loader of
    /// data files judges it.
    pub(crate) fn is_within(&self, range: &(Literal, Literal)) -> bool {
        match self {
            Literal::Items(items) => items.iter().all(|item| item.is_within(range)),
            Literal::Option(Some(item)) | Literal::Repeat(item) => item.is_within(range),
            _ => match (self.value(), range.0.value(), range.1.value()) {
                (Some(value), Some(min), Some(max)) => schema::is_within(&value, &min, &max),
                _ => true,
            },
        }
    }
}
