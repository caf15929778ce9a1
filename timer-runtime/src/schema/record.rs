//! The parts of declared types: fields, variants and flags.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::cmp::Ordering;

use super::{Name, Type, TypeId};
use crate::number::Scale;
use crate::save::value::Value;

/// The name, docs and attributes of a type, field, variant or flag.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// The name in Rust, with no `r#`, module path or generic arguments. A prototype has the name
    /// of the type that it makes.
    pub name: Name,
    /// Names that old saves may use, the latest first. Case and underscores do not count.
    pub formerly: Vec<Name>,
    /// Doc comments and tooltips.
    pub docs: Name,
    /// Inspector attributes as written, such as `Header("Combat")`.
    pub attributes: Vec<Name>,
}

impl Label {
    pub fn new(name: impl Into<Name>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl From<&'static str> for Label {
    fn from(name: &'static str) -> Self {
        Self::new(name)
    }
}

/// A field of a struct or of a variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub label: Label,
    pub ty: TypeId,
    /// The declared default. A timer's is a [`Value::TimerPrototype`], in state types too.
    pub default: Option<Value>,
    /// The lowest and highest value that data files may give it.
    pub range: Option<(Value, Value)>,
    /// An encoded default. It is decoded when the schema is finished, since its type may be recursive.
    pub(super) encoded_default: Option<(TypeId, Vec<u8>)>,
}

impl Field {
    /// A field with no default and no range.
    pub fn new(label: impl Into<Label>, ty: TypeId) -> Self {
        Self { label: label.into(), ty, default: None, range: None, encoded_default: None }
    }

    #[must_use]
    pub fn with_default(self, default: impl Into<Value>) -> Self {
        Self { default: Some(default.into()), ..self }
    }

    /// Whether the range allows `value`, or each item of it.
    pub fn allows(&self, value: &Value) -> bool {
        self.range.as_ref().is_none_or(|(min, max)| is_within(value, min, max))
    }
}

/// Whether a number or a length of time, or each one in a collection, lies from `min` to `max`.
pub fn is_within(value: &Value, min: &Value, max: &Value) -> bool {
    let is_allowed = |item| is_within(item, min, max);
    match value {
        Value::Option(Some(item)) => is_allowed(item),
        Value::Map(entries) => entries.iter().all(|(_, item)| is_allowed(item)),
        Value::Array(items) | Value::List(items) | Value::Set(items) => {
            items.iter().all(is_allowed)
        }
        // Only a built-in type has such a name.
        Value::Struct(parts) if parts.name().contains("::") => {
            parts.fields().all(|(_, part)| is_allowed(part))
        }
        Value::F32(float) => allows_float((*float).into(), min, max, |bound| bound as f32 as f64),
        Value::F64(float) => allows_float(*float, min, max, |bound| bound),
        _ => {
            compare(value, min) != Some(Ordering::Less)
                && compare(value, max) != Some(Ordering::Greater)
        }
    }
}

/// A bound stands for the decimal that it prints as, in the precision of the field.
fn allows_float(float: f64, min: &Value, max: &Value, narrow: fn(f64) -> f64) -> bool {
    let bound = |bound: &Value, otherwise| bound.to_string().parse().map_or(otherwise, narrow);
    (bound(min, f64::NEG_INFINITY)..=bound(max, f64::INFINITY)).contains(&float)
}

/// The order of two numbers, or of two spans in one unit.
fn compare(left: &Value, right: &Value) -> Option<Ordering> {
    if let (Value::Int(left), Value::Int(right)) = (left, right) {
        return Some(left.cmp(right));
    }
    let measure = |value: &Value| match value {
        Value::Int(whole) => Some(("number", whole.saturating_mul(Scale::UNIT.into()))),
        Value::BigInt(_) => Some(("number", i128::MAX)),
        Value::FP(number) => {
            Some(("number", i128::from(number.raw()) * i128::from(Scale::PER_RAW)))
        }
        Value::Scale(scale) => Some(("number", scale.units().into())),
        _ => {
            let span = value.as_span()?;
            let ticks = span.as_ticks().map(|ticks| ("ticks", ticks.raw().into()));
            ticks.or(span.as_duration().map(|time| ("seconds", time.as_nanos() as i128)))
        }
    };
    let (left, right) = (measure(left)?, measure(right)?);
    (left.0 == right.0).then(|| left.1.cmp(&right.1))
}

/// A struct or tuple.
#[derive(Clone, Debug, PartialEq)]
pub struct StructType {
    pub label: Label,
    /// In the order of their bytes.
    pub fields: Vec<Field>,
}

/// An enum or union.
#[derive(Clone, Debug, PartialEq)]
pub struct EnumType {
    pub label: Label,
    /// A value stores its variant's index in this list.
    pub variants: Vec<VariantType>,
    /// The index of the default variant.
    pub default: usize,
}

/// One variant of an enum or union.
#[derive(Clone, Debug, PartialEq)]
pub struct VariantType {
    pub label: Label,
    /// Other names for the same value.
    pub aliases: Vec<Name>,
    /// What it holds; fields with no names are called `0`, `1`, …
    pub fields: Vec<Field>,
}

impl VariantType {
    /// A variant with no alias.
    pub fn new(label: impl Into<Label>, fields: impl Into<Vec<Field>>) -> Self {
        Self { label: label.into(), aliases: Vec::new(), fields: fields.into() }
    }
}

/// A set of named bits. A value stores them as one unsigned number, never sign-extended.
#[derive(Clone, Debug, PartialEq)]
pub struct FlagsType {
    pub label: Label,
    pub width: u8,
    /// The names, in the order declared.
    pub flags: Vec<Flag>,
}

/// A named mask of zero or more bits.
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    pub label: Label,
    pub bits: u64,
}

impl Flag {
    pub fn new(label: impl Into<Label>, bits: u64) -> Self {
        Self { label: label.into(), bits }
    }
}

impl FlagsType {
    /// Every bit that its width allows.
    pub fn mask(&self) -> u64 {
        u64::MAX >> (64 - u32::from(self.width).clamp(1, 64))
    }
}

impl Type {
    /// A struct; with an empty name, a tuple.
    pub fn record(label: impl Into<Label>, fields: impl Into<Vec<Field>>) -> Self {
        Self::Struct(StructType { label: label.into(), fields: fields.into() })
    }

    /// An enum or union, whose default is the variant at `default`.
    pub fn choice(
        label: impl Into<Label>,
        default: usize,
        variants: impl Into<Vec<VariantType>>,
    ) -> Self {
        Self::Enum(EnumType { label: label.into(), variants: variants.into(), default })
    }

    /// A flags type of this bit width.
    pub fn flags(label: impl Into<Label>, width: u8, flags: impl Into<Vec<Flag>>) -> Self {
        Self::Flags(FlagsType { label: label.into(), width, flags: flags.into() })
    }
}
