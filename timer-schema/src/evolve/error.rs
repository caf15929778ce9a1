//! The error for a stored value that does not fit, with its path.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::fmt;

use crate::value::Value;
use timer_runtime::codec::{DecodeError, Decoder};
use timer_runtime::path::PathStep;
use timer_runtime::schema::{TypeId, TypeTable, VariantType};

/// Why a value could not be rewritten.
#[derive(Clone, Debug)]
pub enum EvolveError {
    /// The stored bytes are not what their schema says.
    Decode(DecodeError),
    /// The stored value is not what the program can hold.
    Mismatch(Box<Mismatch>),
    /// A migration named a struct that neither the save nor the program has.
    UnknownType(String),
}

/// A stored value that the program's type cannot hold.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// The steps that are known so far, which are the last ones.
    path: String,
    cause: Cause,
}

#[derive(Clone, Debug)]
enum Cause {
    /// The stored and the declared type, and why this value does not convert if others do.
    Types { stored: String, wanted: String, detail: Option<String> },
    /// A sentence without its subject.
    Other(String),
}

/// The memory that a value may take if it is read only to convert it or to name it in a message.
pub(super) const SMALL_VALUE: u64 = 1 << 20;

/// A value for a message, cut short if it is long.
fn brief(value: &Value) -> String {
    struct Bounded(String);

    impl fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let kept = text.floor_char_boundary(500 - self.0.len());
            self.0.push_str(&text[..kept]);
            if kept == text.len() { Ok(()) } else { Err(fmt::Error) }
        }
    }

    let mut text = Bounded(String::new());
    match fmt::write(&mut text, format_args!("{value}")) {
        Ok(()) => text.0,
        Err(_) => text.0 + "…",
    }
}

/// Like [`brief`], for the value that `input` starts with.
pub(super) fn brief_at(schema: &TypeTable, ty: TypeId, input: Decoder<'_>) -> String {
    let value = Value::read(schema, ty, &mut input.with_memory_limit(SMALL_VALUE));
    value.map_or("…".into(), |value| brief(&value))
}

impl From<DecodeError> for EvolveError {
    fn from(error: DecodeError) -> Self {
        Self::Decode(error)
    }
}

impl EvolveError {
    pub(super) fn mismatch(stored: &Value, wanted: String, detail: Option<String>) -> Self {
        Self::between(brief(stored), wanted, detail)
    }

    pub(super) fn between(stored: String, wanted: String, detail: Option<String>) -> Self {
        let cause = Cause::Types { stored, wanted, detail };
        Self::Mismatch(Box::new(Mismatch { path: String::new(), cause }))
    }

    pub(super) fn unfit(reason: String) -> Self {
        Self::Mismatch(Box::new(Mismatch { path: String::new(), cause: Cause::Other(reason) }))
    }

    #[cold]
    pub(super) fn within(mut self, step: PathStep<'_>) -> Self {
        if let Self::Mismatch(mismatch) = &mut self {
            let dot = if matches!(step, PathStep::Name(_)) { "." } else { "" };
            mismatch.path.insert_str(0, &format!("{dot}{step}"));
        }
        self
    }

    /// What a union holds has no name of its own.
    #[cold]
    pub(super) fn within_variant(mut self, variant: &VariantType) -> Self {
        if let Self::Mismatch(mismatch) = &mut self
            && variant.payload().is_some()
            && let Some(rest) = mismatch.path.strip_prefix(".0")
        {
            mismatch.path = rest.into();
        }
        self.within(PathStep::Name(&variant.label.name))
    }

    /// Names the stored type in place of the value.
    #[cold]
    pub(super) fn stored_as(mut self, name: String) -> Self {
        if let Self::Mismatch(mismatch) = &mut self
            && let Cause::Types { stored, .. } = &mut mismatch.cause
        {
            *stored = name;
        }
        self
    }
}

impl Mismatch {
    /// The path of the value, such as `monsters[2].health`; empty for the root.
    pub fn path(&self) -> String {
        self.path.strip_prefix('.').unwrap_or(&self.path).into()
    }

    /// The message without its subject, such as "is stored as FP and cannot be read as Int32".
    pub fn reason(&self) -> String {
        let (stored, wanted, detail) = match &self.cause {
            Cause::Types { stored, wanted, detail } => (stored, wanted, detail),
            Cause::Other(reason) => return reason.clone(),
        };
        let detail = detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
        if stored == wanted {
            format!("is not a value of the new {wanted}{detail}")
        } else {
            format!("is stored as {stored} and cannot be read as {wanted}{detail}")
        }
    }
}

impl fmt::Display for EvolveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mismatch = match self {
            Self::Decode(error) => return write!(f, "{error}"),
            Self::Mismatch(mismatch) => mismatch,
            Self::UnknownType(name) => {
                return write!(f, "neither the save nor the game has a struct called `{name}`");
            }
        };
        match mismatch.path() {
            path if path.is_empty() => write!(f, "the state {}", mismatch.reason()),
            path => write!(f, "`{path}` {}", mismatch.reason()),
        }
    }
}

impl core::error::Error for EvolveError {}
