//! From a reflected value to its bytes.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::any::TypeId;
use core::sync::atomic::Ordering;

use bevy_reflect::{PartialReflect, ReflectRef};
use timer_runtime::codec::{Encoder, Sink};

use super::super::version::bevy_reflect;
use super::shapes::{Fields, Form, Shapes, field};
use crate::{AssetRef, Save};

impl Shapes {
    pub(super) fn bytes_of(&self, ty: TypeId, value: &dyn PartialReflect) -> Vec<u8> {
        let mut out = Encoder::default();
        self.write(ty, value, &mut out);
        out.into_bytes()
    }

    pub(crate) fn write(&self, ty: TypeId, value: &dyn PartialReflect, out: &mut Encoder) {
        let shape = &self.by_type[&ty];
        let fields = |fields: &Fields, out: &mut Encoder| {
            for (at, (_, ty)) in fields.iter().enumerate() {
                field(value, at).into_iter().for_each(|field| self.write(*ty, field, out));
            }
        };
        // A hash map has no order of its own, and equal worlds must give equal saves.
        let sorted = |mut items: Vec<Vec<u8>>, out: &mut Encoder| {
            items.sort();
            out.unsigned(items.len() as u64);
            items.iter().for_each(|item| out.bytes(item));
        };
        match (&shape.form, value.reflect_ref()) {
            (Form::Leaf(leaf), _) => (leaf.write)(value, out),
            (Form::Handle(_), _) if self.is_for_data => AssetRef::default().encode(out),
            (Form::Handle(kind), ReflectRef::Enum(variant)) => {
                let handle =
                    value.try_as_reflect().and_then(|it| kind.downcast_handle_untyped(it.as_any()));
                let path = handle.and_then(|it| it.path().map(ToString::to_string));
                if path.is_none() && variant.variant_name() == "Strong" {
                    self.warn(shape.name(), "whose asset has no path");
                }
                out.text(&path.unwrap_or_default());
            }
            (Form::Rotation, _) => {
                let [x, y, z, w] = floats(value);
                let pitch = (2.0 * (w * x - y * z)).clamp(-1.0, 1.0).asin();
                let yaw = (2.0 * (w * y + x * z)).atan2(1.0 - 2.0 * (x * x + y * y));
                let roll = (2.0 * (w * z + x * y)).atan2(1.0 - 2.0 * (x * x + z * z));
                [pitch, yaw, roll].map(f32::to_degrees).encode(out);
            }
            (Form::Colour, ReflectRef::Enum(colour)) => {
                out.bytes(&srgb(colour.variant_name(), colour.field_at(0).unwrap_or(value)));
            }
            (Form::Colour, _) => out.bytes(&srgb(shape.name(), value)),
            (Form::Record(all), _) if all.is_empty() => out.empty(),
            (Form::Record(all), _) => fields(all, out),
            (Form::Enum(_, variants), ReflectRef::Enum(it)) => {
                out.unsigned(it.variant_index() as u64);
                fields(&variants[it.variant_index()], out);
            }
            (Form::Option(item), _) => {
                out.byte(field(value, 0).is_some().into());
                field(value, 0).into_iter().for_each(|it| self.write(*item, it, out));
            }
            (Form::Array(_, 0), _) => out.empty(),
            (Form::Array(item, _), ReflectRef::Array(it)) => {
                it.iter().for_each(|it| self.write(*item, it, out))
            }
            (Form::List(item), ReflectRef::List(it)) => {
                out.unsigned(it.len() as u64);
                it.iter().for_each(|it| self.write(*item, it, out));
            }
            (Form::Set(item), ReflectRef::Set(it)) => {
                sorted(it.iter().map(|it| self.bytes_of(*item, it)).collect(), out);
            }
            (Form::Map(key, item), ReflectRef::Map(it)) => {
                let entry =
                    |(name, it)| [self.bytes_of(*key, name), self.bytes_of(*item, it)].concat();
                sorted(it.iter().map(entry).collect(), out);
            }
            _ => {
                self.warn(shape.name(), "into which reflection cannot see");
                out.empty();
            }
        }
    }

    fn warn(&self, name: &str, why: &str) {
        if !self.is_for_data && !self.has_warned.swap(true, Ordering::Relaxed) {
            log::warn!("a save leaves out a `{name}`, {why}: use `save_component_as` to keep it");
        }
    }
}

fn floats(value: &dyn PartialReflect) -> [f32; 4] {
    core::array::from_fn(|at| {
        field(value, at).and_then(|it| it.try_downcast_ref()).copied().unwrap_or(0.0)
    })
}

/// Only defaults are written so. One in another space gets a mark that no file is likely to have.
fn srgb(space: &str, colour: &dyn PartialReflect) -> [u8; 4] {
    let gamma =
        |it: f32| if it <= 0.003_130_8 { it * 12.92 } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
    let [red, green, blue, alpha] = floats(colour);
    let parts = match space {
        "Srgba" => [red, green, blue, alpha],
        "LinearRgba" => [gamma(red), gamma(green), gamma(blue), alpha],
        _ => return [254, 1, 254, 255],
    };
    parts.map(|part| (part * 255.0).round() as u8)
}
