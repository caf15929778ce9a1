//! What each reflected type is made of.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::any::TypeId;
use core::sync::atomic::AtomicBool;
use std::collections::{HashMap, HashSet};

use bevy_asset::ReflectHandle;
use bevy_reflect::enums::{EnumInfo, VariantInfo};
use bevy_reflect::prelude::ReflectDefault;
use bevy_reflect::{
    NamedField, PartialReflect, ReflectFromReflect, ReflectMut, ReflectRef, TypeInfo, TypeRegistry,
    UnnamedField,
};
use timer_runtime::schema::Name;

use super::super::version::{bevy_asset, bevy_reflect};
use super::leaves::{self, Leaf};

pub(super) type Fields = Vec<(Name, TypeId)>;

pub(super) enum Form {
    Leaf(Leaf),
    /// In data an asset's name, and in a save its path.
    Handle(ReflectHandle),
    /// A `Quat` in data.
    Rotation,
    /// In data a `Color`, or else an `Srgba` or a `LinearRgba`.
    Colour,
    /// A struct or a tuple. In data, one with a lone unnamed field stands for that.
    Record(Fields),
    Enum(&'static EnumInfo, Vec<Fields>),
    Option(TypeId),
    Array(TypeId, usize),
    List(TypeId),
    Set(TypeId),
    Map(TypeId, TypeId),
    /// It has no parts to see, and keeps its default.
    Opaque,
}

pub(super) struct Shape {
    pub(super) info: Option<&'static TypeInfo>,
    pub(super) form: Form,
    pub(super) default: Option<ReflectDefault>,
    pub(super) convert: Option<ReflectFromReflect>,
}

/// Some types and all that they hold, as data files write them or as saves do.
pub(crate) struct Shapes {
    pub(super) by_type: HashMap<TypeId, Shape>,
    pub(super) is_for_data: bool,
    /// Whether a value that cannot be saved has been reported.
    pub(super) has_warned: AtomicBool,
}

impl Shapes {
    pub(crate) fn new(registry: &TypeRegistry, mut types: Vec<TypeId>, is_for_data: bool) -> Self {
        let mut leaves: HashMap<_, _> =
            leaves::all(is_for_data).into_iter().map(|it| (it.id, it)).collect();
        let mut by_type = HashMap::new();
        while let Some(id) = types.pop() {
            by_type.entry(id).or_insert_with(|| {
                let info = registry.get_type_info(id);
                let form = (leaves.remove(&id).map(Form::Leaf))
                    .or_else(|| registry.get_type_data(id).cloned().map(Form::Handle))
                    .or_else(|| form_of(info?, is_for_data))
                    .unwrap_or(Form::Opaque);
                types.extend(form.parts());
                let default = registry.get_type_data(id).cloned();
                Shape { info, form, default, convert: registry.get_type_data(id).cloned() }
            });
        }
        Self { by_type, is_for_data, has_warned: false.into() }
    }

    /// Whether each spawn needs a value of its own.
    pub(crate) fn is_personal(&self, ty: TypeId) -> bool {
        self.holds(ty, |_, form| matches!(form, Form::Leaf(leaf) if leaf.is_personal))
    }

    /// Whether a type is or holds one that passes `test`.
    pub(super) fn holds(&self, id: TypeId, test: impl Fn(TypeId, &Form) -> bool) -> bool {
        let (mut open, mut seen) = (Vec::from([id]), HashSet::new());
        while let Some(id) = open.pop() {
            match &self.by_type[&id].form {
                form if test(id, form) => return true,
                form => open.extend(form.parts().into_iter().filter(|part| seen.insert(*part))),
            }
        }
        false
    }
}

impl Form {
    fn parts(&self) -> Vec<TypeId> {
        match self {
            Self::Record(fields) => fields.iter().map(|field| field.1).collect(),
            Self::Enum(_, variants) => variants.iter().flatten().map(|field| field.1).collect(),
            Self::Option(it) | Self::Array(it, _) | Self::List(it) | Self::Set(it) => [*it].into(),
            Self::Map(key, value) => [*key, *value].into(),
            _ => Vec::new(),
        }
    }
}

impl Shape {
    /// Without its module, as generic arguments are.
    pub(super) fn name(&self) -> &'static str {
        self.info.map_or("unregistered type", |info| info.type_path_table().short_path())
    }
}

fn form_of(info: &'static TypeInfo, is_for_data: bool) -> Option<Form> {
    let named = |field: &NamedField| (field.name().into(), field.type_id());
    let unnamed = |(at, field): (usize, &UnnamedField)| (at.to_string().into(), field.type_id());
    let (table, path) = (info.type_path_table(), info.type_path());
    let is_colour = table.crate_name() == Some("bevy_color")
        && ["Color", "Srgba", "LinearRgba"].contains(&table.short_path());
    Some(match info {
        _ if is_for_data && path == "glam::Quat" => Form::Rotation,
        _ if is_for_data && is_colour => Form::Colour,
        TypeInfo::Struct(it) => Form::Record(it.iter().map(named).collect()),
        TypeInfo::TupleStruct(it) => Form::Record(it.iter().enumerate().map(unnamed).collect()),
        TypeInfo::Tuple(it) => Form::Record(it.iter().enumerate().map(unnamed).collect()),
        TypeInfo::List(it) => Form::List(it.item_ty().id()),
        TypeInfo::Array(it) => Form::Array(it.item_ty().id(), it.capacity()),
        TypeInfo::Set(it) => Form::Set(it.value_ty().id()),
        TypeInfo::Map(it) => Form::Map(it.key_ty().id(), it.value_ty().id()),
        TypeInfo::Enum(it) if it.variant_len() > 0 => {
            let variants = it.iter().map(|variant| match variant {
                VariantInfo::Struct(it) => it.iter().map(named).collect(),
                VariantInfo::Tuple(it) => it.iter().enumerate().map(unnamed).collect(),
                VariantInfo::Unit(_) => Vec::new(),
            });
            let variants: Vec<Fields> = variants.collect();
            match path.starts_with("core::option::Option<") {
                true => Form::Option(variants.iter().flatten().next()?.1),
                false => Form::Enum(it, variants),
            }
        }
        _ => return None,
    })
}

/// The field at a place in a struct, a tuple or a variant.
pub(super) fn field(value: &dyn PartialReflect, at: usize) -> Option<&dyn PartialReflect> {
    match value.reflect_ref() {
        ReflectRef::Struct(it) => it.field_at(at),
        ReflectRef::TupleStruct(it) => it.field(at),
        ReflectRef::Tuple(it) => it.field(at),
        ReflectRef::Enum(it) => it.field_at(at),
        _ => None,
    }
}

pub(super) fn field_mut(
    value: &mut dyn PartialReflect,
    at: usize,
) -> Option<&mut dyn PartialReflect> {
    match value.reflect_mut() {
        ReflectMut::Struct(it) => it.field_at_mut(at),
        ReflectMut::TupleStruct(it) => it.field_mut(at),
        ReflectMut::Tuple(it) => it.field_mut(at),
        ReflectMut::Enum(it) => it.field_at_mut(at),
        _ => None,
    }
}

/// Unlike `apply`, it leaves no items of the old value.
pub(super) fn replace(target: &mut dyn PartialReflect, value: leaves::Boxed) {
    match (value.try_into_reflect(), target.try_as_reflect_mut()) {
        (Ok(value), Some(target)) => _ = target.set(value),
        (Ok(value), None) => _ = target.try_apply(value.as_partial_reflect()),
        (Err(dynamic), _) => _ = target.try_apply(&*dynamic),
    }
}
