//! The error for a stored value that does not fit, with its path.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::codec::{DecodeError, Decoder};
use crate::save::value::Value;
use crate::schema::{Name, Schema, TypeId};

/// Why a value could not be rewritten.
#[derive(Debug)]
pub enum EvolveError {
    /// The stored bytes are not what their schema says.
    Decode(DecodeError),
    /// The stored value is not what the program can hold.
    Mismatch(Box<Mismatch>),
}

/// One step from a value into a part of it, by the stored names.
#[derive(Debug)]
pub(super) enum Step {
    Field(Name),
    Variant(Name),
    Index(usize),
    Key,
    Entry(String),
}

/// A stored value that the program's type cannot hold.
#[derive(Debug)]
pub struct Mismatch {
    /// From the value up to the root.
    steps: Vec<Step>,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    /// The stored and the declared type, and why this value does not convert if others do.
    Types { stored: String, wanted: String, detail: Option<String> },
    /// A sentence without its subject.
    Other(String),
}

/// The memory that a value may take if it is read only to convert it or to name it in a message.
pub(super) const SMALL_VALUE: u64 = 1 << 20;

/// A value for a message, cut short if it is long.
pub(super) fn brief(value: &Value) -> String {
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
pub(super) fn brief_at(schema: &Schema, ty: TypeId, input: Decoder<'_>) -> String {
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
        Self::between(kind_name(stored), wanted, detail)
    }

    pub(super) fn between(stored: String, wanted: String, detail: Option<String>) -> Self {
        let cause = Cause::Types { stored, wanted, detail };
        Self::Mismatch(Box::new(Mismatch { steps: Vec::new(), cause }))
    }

    pub(super) fn unfit(reason: String) -> Self {
        Self::Mismatch(Box::new(Mismatch { steps: Vec::new(), cause: Cause::Other(reason) }))
    }

    #[cold]
    pub(super) fn within(mut self, step: Step) -> Self {
        if let Self::Mismatch(mismatch) = &mut self {
            mismatch.steps.push(step);
        }
        self
    }

    /// Names the exact stored type of the value itself, which a dynamic value does not keep.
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

fn kind_name(value: &Value) -> String {
    let named = |name: &Name, otherwise: &str| {
        if name.is_empty() { otherwise.into() } else { name.to_string() }
    };
    let kind = match value {
        Value::Struct(record) => return named(&record.name, "a tuple"),
        Value::Variant(variant) => return named(&variant.type_name, "a variant"),
        Value::Flags(flags) => return named(&flags.type_name, "flags"),
        Value::Bool(_) => "Boolean",
        Value::Int(_) | Value::BigInt(_) => "an integer",
        Value::F32(_) => "f32",
        Value::F64(_) => "f64",
        Value::FP(_) => "FP",
        Value::Scale(_) => "Scale",
        Value::Span(_) => "Span",
        Value::FrameTimer(_) => "FrameTimer",
        Value::GameTimer(_) => "GameTimer",
        Value::TimerPrototype(_) => "a timer's prototype",
        Value::Text(_) => "text",
        Value::EntityRef(_) => "entity_ref",
        Value::AssetRef(_) => "asset_ref",
        Value::PrototypeRef(_) => "prototype_ref",
        Value::BitSet(_) => "a bitset",
        Value::Option(_) => "an optional value",
        Value::Array(_) => "an array",
        Value::List(_) => "a list",
        Value::Set(_) => "a hash_set",
        Value::Map(_) => "a dictionary",
    };
    kind.into()
}

impl Mismatch {
    /// The path of the value, such as `monsters[2].health`; empty for the root.
    pub fn path(&self) -> String {
        let (mut path, mut is_in_variant) = (String::new(), false);
        for step in self.steps.iter().rev() {
            path += &match step {
                Step::Field(name) if is_in_variant && **name == *"0" => String::new(),
                Step::Field(name) | Step::Variant(name) => format!(".{name}"),
                Step::Index(at) => format!("[{at}]"),
                Step::Key => "[key]".into(),
                Step::Entry(key) => format!("[{key}]"),
            };
            is_in_variant = matches!(step, Step::Variant(_));
        }
        path.strip_prefix('.').unwrap_or(&path).into()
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
        };
        match mismatch.path() {
            path if path.is_empty() => write!(f, "the state {}", mismatch.reason()),
            path => write!(f, "`{path}` {}", mismatch.reason()),
        }
    }
}
