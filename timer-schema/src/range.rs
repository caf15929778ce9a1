//! The ranges that data files must keep to.

use alloc::string::ToString;
use core::cmp::Ordering;

use timer_runtime::Scale;

use crate::value::Value;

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
    let unit = i128::from(Scale::ONE.units());
    let measure = |value: &Value| match value {
        Value::Int(whole) => Some(("number", whole.saturating_mul(unit))),
        Value::BigInt(_) => Some(("number", i128::MAX)),
        Value::FP(number) => Some(("number", i128::from(number.raw()) * (unit >> 16))),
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
