//! A value on one line.

use core::fmt::{self, Display, Formatter};

use timer_runtime::print::display_flags;

use super::{Record, Value};

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Int(whole) => write!(f, "{whole}"),
            Self::BigInt(whole) => write!(f, "{whole}"),
            Self::F32(float) => write!(f, "{float:?}"),
            Self::F64(float) => write!(f, "{float:?}"),
            Self::FP(number) => write!(f, "{number}"),
            Self::Scale(scale) => write!(f, "{scale}"),
            Self::Span(span) => write!(f, "{span}"),
            Self::FrameTimer(timer) => write!(f, "{timer:?}"),
            Self::GameTimer(timer) => write!(f, "{timer:?}"),
            Self::TimerPrototype(timer) => write!(f, "{timer}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::EntityRef(entity) => write!(f, "{entity:?}"),
            Self::AssetRef(asset) => write!(f, "{asset:?}"),
            Self::PrototypeRef(prototype) => write!(f, "{prototype:?}"),
            Self::BitSet(bits) => write!(f, "{bits:?}"),
            Self::Option(None) => f.write_str("none"),
            Self::Option(Some(item)) if matches!(**item, Self::Option(_)) => {
                write!(f, "some({item})")
            }
            Self::Option(Some(item)) => write!(f, "{item}"),
            Self::Array(items) | Self::List(items) | Self::Set(items) => {
                joined(f, ["[", ", ", "]"], items, |item, f| write!(f, "{item}"))
            }
            Self::Map(entries) => {
                joined(f, ["{", ", ", "}"], entries, |(key, value), f| write!(f, "{key}: {value}"))
            }
            Self::Struct(record) => write_fields(record, "", f),
            Self::Variant(variant) => {
                write!(f, "{}", variant.record.name)?;
                if variant.record.fields.is_empty() {
                    Ok(())
                } else {
                    write_fields(&variant.record, " ", f)
                }
            }
            Self::Flags(flags) => write!(f, "{}", display_flags(&flags.names, flags.unnamed)),
        }
    }
}

fn write_fields(record: &Record, space: &str, f: &mut Formatter<'_>) -> fmt::Result {
    if record.is_positional() {
        return joined(f, ["(", ", ", ")"], &record.fields, |(_, value), f| write!(f, "{value}"));
    }
    f.write_str(space)?;
    joined(f, ["{ ", ", ", " }"], &record.fields, |(name, value), f| write!(f, "{name}: {value}"))
}

fn joined<T>(
    f: &mut Formatter<'_>,
    [open, between, close]: [&str; 3],
    items: &[T],
    write: impl Fn(&T, &mut Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    f.write_str(open)?;
    for (at, item) in items.iter().enumerate() {
        f.write_str(if at == 0 { "" } else { between })?;
        write(item, f)?;
    }
    f.write_str(close)
}
