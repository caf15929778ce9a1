//! From bytes to a reflected value.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;

use bevy_asset::{AssetId, AssetPath, AssetServer, UntypedHandle};
use bevy_reflect::array::DynamicArray;
use bevy_reflect::enums::{DynamicEnum, DynamicVariant, VariantInfo};
use bevy_reflect::list::DynamicList;
use bevy_reflect::map::{DynamicMap, Map};
use bevy_reflect::set::{DynamicSet, Set};
use bevy_reflect::structs::DynamicStruct;
use bevy_reflect::tuple::DynamicTuple;
use bevy_reflect::tuple_struct::DynamicTupleStruct;
use bevy_reflect::{PartialReflect, TypeInfo};
use bevy_time::Timer;
use timer_runtime::codec::{DecodeError, Decoder};

use super::super::version::{bevy_asset, bevy_reflect, bevy_time};
use super::leaves::Boxed;
use super::shapes::{Fields, Form, Shape, Shapes, field_mut, replace};
use crate::engines::recode::decoded_with_entities_mapped;
use crate::{AssetRef, EntityRef, Frame, Save};

type Read<T = Boxed> = Result<T, DecodeError>;

const UNBUILDABLE: DecodeError = DecodeError::invalid(
    "value, which reflection cannot build: give its type `#[reflect(Default)]`",
);

pub(crate) struct Reading<'a> {
    pub(crate) shapes: &'a Shapes,
    pub(crate) frame: &'a Frame,
    pub(crate) server: Option<&'a AssetServer>,
    /// The paths of the assets that data files name.
    pub(crate) path_of: &'a dyn Fn(AssetRef) -> Option<String>,
}

impl<'a> Reading<'a> {
    pub(crate) fn of_save(
        shapes: &'a Shapes,
        frame: &'a Frame,
        server: Option<&'a AssetServer>,
    ) -> Self {
        Self { shapes, frame, server, path_of: &|_| None }
    }

    /// A copy with each entity passed through `map`.
    pub(crate) fn mapped(
        &self,
        ty: TypeId,
        value: &dyn PartialReflect,
        map: &mut dyn FnMut(EntityRef) -> EntityRef,
    ) -> Option<Boxed> {
        let bytes = self.shapes.bytes_of(ty, value);
        decoded_with_entities_mapped(&bytes, map, |input| self.read(ty, input)).ok()
    }

    pub(crate) fn read(&self, ty: TypeId, input: &mut Decoder<'_>) -> Read {
        let shape = &self.shapes.by_type[&ty];
        if let (Form::Record(_) | Form::Opaque, Some(default)) = (&shape.form, &shape.default) {
            let mut value = default.default().into_partial_reflect();
            return self.fill(ty, &mut *value, input).map(|()| value);
        }
        match (self.build(shape, input)?, &shape.convert) {
            (value, Some(convert)) if value.try_as_reflect().is_none() => {
                Ok(convert.from_reflect(&*value).ok_or(UNBUILDABLE)?.into_partial_reflect())
            }
            (value, _) => Ok(value),
        }
    }

    /// Changes a default. What data leaves alone stays exactly as it is, though data could not say it.
    fn fill(
        &self,
        ty: TypeId,
        target: &mut dyn PartialReflect,
        input: &mut Decoder<'_>,
    ) -> Read<()> {
        match &self.shapes.by_type[&ty].form {
            Form::Record(fields) if !fields.is_empty() => {
                fields.iter().enumerate().try_for_each(|(at, (_, ty))| {
                    self.fill(*ty, field_mut(target, at).ok_or(UNBUILDABLE)?, input)
                })
            }
            Form::Record(_) | Form::Opaque => input.empty(),
            form => {
                if self.shapes.is_for_data && !matches!(form, Form::Leaf(leaf) if leaf.is_personal)
                {
                    let default = self.shapes.bytes_of(ty, target);
                    if input.rest().starts_with(&default) {
                        return input.bytes(default.len()).map(drop);
                    }
                }
                let mut value = self.read(ty, input)?;
                if let Some((new, old)) =
                    value.try_downcast_mut::<Timer>().zip(target.try_downcast_ref::<Timer>())
                {
                    new.set_mode(old.mode());
                }
                replace(target, value);
                Ok(())
            }
        }
    }

    fn build(&self, shape: &Shape, input: &mut Decoder<'_>) -> Read {
        Ok(match &shape.form {
            Form::Leaf(leaf) => (leaf.read)(input, self.frame)?,
            Form::Handle(kind) => {
                let path = match self.shapes.is_for_data {
                    true => (self.path_of)(AssetRef::decode(input)?),
                    false => Some(String::decode(input)?).filter(|path| !path.is_empty()),
                };
                let type_id = kind.asset_type_id();
                let handle = match path.zip(self.server) {
                    Some((path, server)) => {
                        let path = AssetPath::try_parse(&path)
                            .map_err(|_| DecodeError::invalid("asset's path"))?;
                        server.load_builder().load_erased(type_id, path)
                    }
                    None => UntypedHandle::Uuid { type_id, uuid: AssetId::<()>::DEFAULT_UUID },
                };
                kind.typed(handle).into_partial_reflect()
            }
            Form::Rotation => {
                let halves = <[f32; 3]>::decode(input)?
                    .map(|it| (f64::from(it).to_radians() / 2.0).sin_cos());
                let [(sx, cx), (sy, cy), (sz, cz)] = halves;
                // Yaw, then pitch, then roll, as `EulerRot::YXZ` has them.
                let (x, y) = (cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz);
                let (z, w) = (cy * cx * sz - sy * sx * cz, cy * cx * cz + sy * sx * sz);
                floats(["x", "y", "z", "w"], [x, y, z, w].map(|it| it as f32))
            }
            Form::Colour => {
                let mut parts = <[u8; 4]>::decode(input)?.map(|part| f32::from(part) / 255.0);
                let linear = |it: f32| {
                    if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) }
                };
                if shape.name() == "LinearRgba" {
                    parts[..3].iter_mut().for_each(|part| *part = linear(*part));
                }
                let colour = floats(["red", "green", "blue", "alpha"], parts);
                if shape.name() == "Color" { variant("Srgba", Some(colour)) } else { colour }
            }
            Form::Record(fields) => {
                input.empty_if(fields.is_empty())?;
                match (shape.info, self.fields(fields, input)?) {
                    (Some(TypeInfo::Struct(_)), all) => Box::new(DynamicStruct::from_iter(all)),
                    (Some(TypeInfo::Tuple(_)), all) => Box::new(tuple(all)),
                    (_, all) => Box::new(DynamicTupleStruct::from(tuple(all))),
                }
            }
            Form::Enum(info, variants) => {
                let at = input.at_most(variants.len() as u64 - 1, "variant")? as usize;
                let (info, all) =
                    (info.variant_at(at).ok_or(UNBUILDABLE)?, self.fields(&variants[at], input)?);
                let fields = match info {
                    VariantInfo::Struct(_) => DynamicVariant::Struct(all.into_iter().collect()),
                    VariantInfo::Tuple(_) => tuple(all).into(),
                    VariantInfo::Unit(_) => DynamicVariant::Unit,
                };
                Box::new(DynamicEnum::new_with_index(at, info.name(), fields))
            }
            Form::Option(item) if input.flag()? => variant("Some", Some(self.read(*item, input)?)),
            Form::Option(_) => variant("None", None),
            Form::Array(item, length) => {
                input.empty_if(*length == 0)?;
                Box::new(DynamicArray::new(
                    input.items(*length, |input| self.read(*item, input))?.into(),
                ))
            }
            Form::List(item) => {
                Box::new(DynamicList::from_iter(input.list(|input| self.read(*item, input))?))
            }
            Form::Set(item) => {
                let mut set = DynamicSet::default();
                input.list(|input| Ok(set.insert_boxed(self.key(*item, input)?)))?;
                Box::new(set)
            }
            Form::Map(key, item) => {
                let mut map = DynamicMap::default();
                input.list(|input| {
                    Ok(map.insert_boxed(self.key(*key, input)?, self.read(*item, input)?))
                })?;
                Box::new(map)
            }
            Form::Opaque => return Err(UNBUILDABLE),
        })
    }

    fn fields<'f>(
        &self,
        fields: &'f Fields,
        input: &mut Decoder<'_>,
    ) -> Read<Vec<(&'f str, Boxed)>> {
        input.nested(timer_runtime::codec::Level::Record, |input| {
            fields.iter().map(|(name, ty)| Ok((&**name, self.read(*ty, input)?))).collect()
        })
    }

    /// A dynamic set or map panics on a key that it cannot hash and compare.
    fn key(&self, ty: TypeId, input: &mut Decoder<'_>) -> Read {
        let key = self.read(ty, input)?;
        let is_usable = key.reflect_hash().is_some() && key.reflect_partial_eq(&*key) == Some(true);
        is_usable
            .then_some(key)
            .ok_or(DecodeError::invalid("key, which needs `#[reflect(Hash, PartialEq)]`"))
    }
}

fn floats(names: [&'static str; 4], values: [f32; 4]) -> Boxed {
    Box::new(DynamicStruct::from_iter(
        names.into_iter().zip(values.map(|it| Box::new(it) as Boxed)),
    ))
}

fn tuple(fields: Vec<(&str, Boxed)>) -> DynamicTuple {
    fields.into_iter().map(|(_, value)| value).collect()
}

fn variant(name: &str, content: Option<Boxed>) -> Boxed {
    let content = content.map_or(DynamicVariant::Unit, |it| DynamicTuple::from_iter([it]).into());
    Box::new(DynamicEnum::new(name, content))
}
