//! Adding reflected types to a schema.

use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;
use std::collections::HashMap;

use bevy_reflect::PartialReflect;
use timer_runtime::schema::{self, Field, Label, SchemaBuilder, Type, VariantType};

use super::super::version::bevy_reflect;
use super::shapes::{Fields, Form, Shapes, field};
use crate::data::foreign::{ROTATION, UNSETTABLE};
use crate::{AssetRef, ColorRGBA, Save};

pub(crate) struct Describer<'a> {
    shapes: &'a Shapes,
    pub(crate) schema: SchemaBuilder,
    known: HashMap<TypeId, schema::TypeId>,
    opaque: schema::TypeId,
    /// Each kind of handle, and the type of its asset.
    pub(super) handles: HashMap<schema::TypeId, TypeId>,
}

impl<'a> Describer<'a> {
    pub(crate) fn new(shapes: &'a Shapes) -> Self {
        let mut schema = SchemaBuilder::default();
        let opaque = schema.add(Type::record("reflect::Opaque", []));
        schema.spelled(opaque, &UNSETTABLE);
        Self { shapes, schema, known: HashMap::new(), opaque, handles: HashMap::new() }
    }

    pub(crate) fn describe(&mut self, ty: TypeId) -> schema::TypeId {
        if let Some(known) = self.known.get(&ty) {
            return *known;
        }
        let (shape, is_for_data) = (&self.shapes.by_type[&ty], self.shapes.is_for_data);
        let default = || shape.default.as_ref().map(|it| it.default().into_partial_reflect());
        let label =
            Label::new(shape.info.and_then(|it| it.type_path_table().ident()).unwrap_or(""));
        let described = match &shape.form {
            Form::Leaf(leaf) => Ok((leaf.describe)(&mut self.schema)),
            Form::Handle(handle) if is_for_data => {
                let (id, asset) = (self.schema.reserve(), schema::TypeTable::of::<AssetRef>());
                self.schema.define(id, asset[asset.root()].clone());
                asset.spelling(asset.root()).map(|spelling| self.schema.spelled(id, spelling));
                self.handles.insert(id, handle.asset_type_id());
                Ok(id)
            }
            Form::Handle(_) => Ok(String::describe(&mut self.schema)),
            Form::Colour => Ok(ColorRGBA::describe(&mut self.schema)),
            Form::Opaque => Ok(self.opaque),
            Form::Rotation => {
                Err(Type::record(ROTATION, ["x", "y", "z"].map(|it| self.schema.field::<f32>(it))))
            }
            Form::Record(fields)
                if is_for_data
                    && matches!(&fields[..], [(name, inner)] if **name == *"0" && !self.shapes.holds(*inner, |it, _| it == ty)) =>
            {
                Ok(self.describe(fields[0].1))
            }
            Form::Record(fields) => {
                let id = self.reserve(ty);
                let fields = self.fields(fields, default().as_deref());
                self.schema.define(id, Type::record(label, fields));
                Ok(id)
            }
            Form::Enum(info, variants) => {
                let id = self.reserve(ty);
                let place =
                    default().and_then(|it| Some(it.reflect_ref().as_enum().ok()?.variant_index()));
                let variants = info.iter().zip(variants);
                let variants = variants
                    .map(|(it, fields)| VariantType::new(it.name(), self.fields(fields, None)));
                let choice = Type::choice(label, place.unwrap_or(0), variants.collect::<Vec<_>>());
                self.schema.define(id, choice);
                Ok(id)
            }
            Form::Option(item) => Err(Type::Option(self.describe(*item))),
            Form::Array(item, length) => Err(Type::Array(self.describe(*item), *length as u32)),
            Form::List(item) => Err(Type::List(self.describe(*item))),
            Form::Set(item) => Err(Type::Set(self.describe(*item))),
            Form::Map(key, value) => Err(Type::Map(self.describe(*key), self.describe(*value))),
        };
        let id = described.unwrap_or_else(|unnamed| self.schema.add(unnamed));
        self.known.insert(ty, id);
        id
    }

    /// Lets the parts of `ty` refer to it.
    fn reserve(&mut self, ty: TypeId) -> schema::TypeId {
        let id = self.schema.reserve();
        self.known.insert(ty, id);
        id
    }

    fn fields(&mut self, fields: &Fields, defaults: Option<&dyn PartialReflect>) -> Vec<Field> {
        let described = fields.iter().enumerate().map(|(at, (name, ty))| {
            let id = self.describe(*ty);
            let bytes = defaults.and_then(|all| Some(self.shapes.bytes_of(*ty, field(all, at)?)));
            let default = bytes.map(|bytes| self.schema.add_constant((id, bytes)));
            Field { default, ..Field::new(Label::new(name.clone()), id) }
        });
        described.collect()
    }
}
