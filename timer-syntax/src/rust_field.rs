//! The language's literals in a derive: `#[qtn(default = 2s, range = 1s..=5s)]`.
//!
//! A derive sees only how a field's type is spelled. Where that is a built-in type and the value is
//! a literal of the language, it is checked as in a declaration. All else is left to the compiler.

use proc_macro2::TokenStream;
use timer_source::Diagnostic;

use crate::ast::{Expr, ExprKind};
use crate::check::Checker;
use crate::check::ty::Site;
use crate::lex::lex_inline;
use crate::model::{Literal, Type};
use crate::parse::{parse_expr, parse_type};
use crate::source::Sources;

/// A Rust field's type, default and range, as the checker reads them.
pub struct RustField {
    /// The type, in which every name that is not built in counts as imported.
    pub ty: Type,
    /// The default, unless there is none or it is a Rust expression.
    pub default: Option<Literal>,
    /// The range, unless there is none or an end is a Rust expression.
    pub range: Option<(Literal, Literal)>,
    /// What is wrong with the literals.
    pub diagnostics: Vec<Diagnostic>,
    /// What the places of the diagnostics refer to.
    pub sources: Sources,
}

/// Checks a field's default and the two ends of its range.
pub fn check(
    ty: TokenStream,
    default: Option<TokenStream>,
    range: Option<[TokenStream; 2]>,
) -> RustField {
    let mut sources = Sources::default();
    let written = parse_type(&lex_inline(ty, &mut sources));
    let mut read = |tokens| parse_expr(&lex_inline(tokens, &mut sources));
    let default = default.and_then(&mut read);
    let ty = written.map_or(Type::Unknown, |ty| Checker::for_rust().resolve(&ty, Site::Message));
    let default = default.filter(|expr| is_literal_of(&ty, expr));
    let range = range.and_then(|[min, max]| Some([read(min)?, read(max)?]));
    let range = range.filter(|ends| ends.iter().all(|end| !names_anything(end)));

    let mut checker = Checker::for_rust();
    let range = range.and_then(|[min, max]| checker.bounds(&ty, &min, &max).ok());
    let default = default.and_then(|expr| checker.default_of(&ty, range.as_ref(), &expr));
    RustField { ty, default, range, diagnostics: sources.diagnostics(checker.report), sources }
}

fn is_literal_of(ty: &Type, expr: &Expr) -> bool {
    match ty {
        Type::Imported(_) => is_variant(expr),
        _ => !ty.is_unchecked() && !names_anything(expr),
    }
}

/// Whether this is `Idle` or `A | B`, and not a constant, which Rust writes `LIKE_THIS`.
fn is_variant(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Path(path) => {
            let name = &path.name.text;
            path.qualifiers.is_empty()
                && name.starts_with(char::is_uppercase)
                && (name.len() == 1 || name.contains(char::is_lowercase))
        }
        ExprKind::Chain(first, rest) => {
            is_variant(first) && rest.iter().all(|(_, operand)| is_variant(operand))
        }
        _ => false,
    }
}

/// Whether the value uses a name, which only the compiler can resolve.
fn names_anything(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Path(path) => {
            !path.qualifiers.is_empty()
                || !matches!(
                    path.name.text.as_str(),
                    "true" | "false" | "unset" | "running" | "stopped"
                )
        }
        ExprKind::Phrase(head, _) => head.is_some(),
        ExprKind::Negative(inner) => names_anything(inner),
        ExprKind::Chain(first, rest) => {
            names_anything(first) || rest.iter().any(|(_, operand)| names_anything(operand))
        }
        ExprKind::List(items) => items.iter().any(names_anything),
        ExprKind::Record(fields) => fields.is_empty(),
        ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Broken => false,
    }
}
