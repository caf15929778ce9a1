//! A viewed value on one line. It comes late among the modules, because it prints every type.

use alloc::vec::Vec;
use core::fmt::{self, Debug, Display, Formatter};

use crate::field::{AssetRef, EntityRef, PrototypeRef};
use crate::number::{FP, Scale};
use crate::save::{Save, decoded};
use crate::schema::{Field, IntType, Name, Scalar, Type};
use crate::timer::{FrameTimer, GameTimer, Span, TimerPrototype};
use crate::view::{VALID, View};

impl View<'_> {
    /// The value, whose Rust type is `T`.
    pub(crate) fn get<T: Save>(self) -> T {
        decoded(self.bytes()).expect(VALID)
    }
}

impl Display for View<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(variant) = self.variant() {
            write!(f, "{}", variant.label.name)?;
        }
        let [open, close] = match (self.ty(), self.some()) {
            (_, Some(item)) if matches!(item.ty(), Type::Option(_)) => {
                return write!(f, "some({item})");
            }
            (_, Some(item)) => return write!(f, "{item}"),
            (Type::Array(..) | Type::List(_) | Type::Set(_), _) => ["[", "]"],
            (Type::Map(..), _) => ["{", "}"],
            (Type::Enum(_), _) if self.fields().is_empty() => return Ok(()),
            (Type::Struct(_) | Type::Enum(_), _) if Field::are_positional(self.fields()) => {
                ["(", ")"]
            }
            (Type::Struct(_), _) => ["{ ", " }"],
            (Type::Enum(_), _) => [" { ", " }"],
            _ => return leaf(*self, f),
        };
        f.write_str(open)?;
        for part in self.parts() {
            f.write_str(if part.index == 0 { "" } else { ", " })?;
            match (part.field, part.key) {
                (Some(field), _) if open != "(" => write!(f, "{}: ", field.label.name)?,
                (_, Some(key)) => write!(f, "{key}: ")?,
                _ => {}
            }
            write!(f, "{}", part.value)?;
        }
        f.write_str(close)
    }
}

fn leaf(view: View<'_>, f: &mut Formatter<'_>) -> fmt::Result {
    let debug = |value: &dyn Debug, f: &mut Formatter<'_>| write!(f, "{value:?}");
    match view.ty() {
        Type::Bool => debug(&view.get::<bool>(), f),
        Type::Int(IntType::U128) => debug(&view.get::<u128>(), f),
        Type::Int(int) => debug(&int.read(&mut view.input()).expect(VALID), f),
        Type::F32 => debug(&view.get::<f32>(), f),
        Type::F64 => debug(&view.get::<f64>(), f),
        Type::Scalar(Scalar::FP) => write!(f, "{}", view.get::<FP>()),
        Type::Scalar(Scalar::Scale) => write!(f, "{}", view.get::<Scale>()),
        Type::Scalar(Scalar::Span) => write!(f, "{}", view.get::<Span>()),
        Type::Scalar(Scalar::TimerPrototype) => write!(f, "{}", view.get::<TimerPrototype>()),
        Type::Scalar(Scalar::FrameTimer) => debug(&view.get::<FrameTimer>(), f),
        Type::Scalar(Scalar::GameTimer) => debug(&view.get::<GameTimer>(), f),
        Type::Scalar(Scalar::EntityRef) => debug(&view.get::<EntityRef>(), f),
        Type::Scalar(Scalar::AssetRef) => debug(&view.get::<AssetRef>(), f),
        Type::Scalar(Scalar::PrototypeRef) => debug(&view.get::<PrototypeRef>(), f),
        Type::Text(_) => debug(&view.input().text().expect(VALID), f),
        Type::BitSet(_) => debug(&Vec::from_iter(view.ones()), f),
        Type::Flags(flags) => {
            let (names, unnamed) = flags.split(view.get());
            write!(f, "{}", display_flags(&names, unnamed))
        }
        _ => f.write_str("none"),
    }
}

/// Prints flags as `Wet | Hot | 0x8`.
pub fn display_flags(names: &[Name], unnamed: u64) -> impl Display {
    fmt::from_fn(move |f| {
        for (at, name) in names.iter().enumerate() {
            write!(f, "{}{name}", if at == 0 { "" } else { " | " })?;
        }
        match (names.is_empty(), unnamed) {
            (true, 0) => f.write_str("no flags"),
            (false, 0) => Ok(()),
            (true, bits) => write!(f, "{bits:#x}"),
            (false, bits) => write!(f, " | {bits:#x}"),
        }
    })
}
