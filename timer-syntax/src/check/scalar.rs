//! The values of constant expressions.

use crate::ast::Expr;

/// A value with no type yet. Decimals stay text until their type says how to round them.
#[derive(Clone)]
pub(super) enum Scalar {
    Bool(bool),
    Int(i128),
    Decimal(String),
    /// A division that leaves a remainder.
    Ratio(i128, i128),
    /// A number and what follows it, which should be a length of time.
    Phrase(String),
    Text(String),
}

impl Scalar {
    /// Describes the value for an error message.
    pub(super) fn describe(&self) -> String {
        match self {
            Scalar::Bool(value) => format!("`{value}`"),
            Scalar::Int(value) => format!("`{value}`"),
            Scalar::Decimal(text) | Scalar::Phrase(text) => format!("`{text}`"),
            Scalar::Ratio(above, below) => format!("`{above}/{below}`"),
            Scalar::Text(_) => "a string".to_owned(),
        }
    }

    /// A number or a length of time as text.
    pub(super) fn text(&self) -> Option<String> {
        if let Scalar::Phrase(text) = self { Some(text.clone()) } else { self.number_text() }
    }

    pub(super) fn number_text(&self) -> Option<String> {
        match self {
            Scalar::Int(value) => Some(value.to_string()),
            Scalar::Decimal(text) => Some(text.clone()),
            _ => None,
        }
    }
}

/// A constant, which is evaluated on first use.
#[derive(Clone)]
pub(super) enum Definition<'a> {
    Waiting(&'a Expr),
    InProgress,
    Done(Scalar),
    Failed,
}
