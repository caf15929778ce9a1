//! The reflected components of an app, which data files can name.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::ReflectDefault;
use bevy_reflect::{ReflectFromReflect, TypeRegistration};
use timer_runtime::save::decoded;
use timer_schema::{Schema, View};

use super::super::version::{bevy_ecs, bevy_reflect};
use super::describe::Describer;
use super::leaves::Boxed;
use super::shapes::Shapes;
use crate::data::foreign::{Foreign, schema_with};
use crate::{AssetRef, ComponentSet, Prototypes};

#[derive(Clone)]
pub(crate) struct Reflected {
    pub(crate) ty: TypeId,
    pub(crate) name: &'static str,
    pub(crate) component: ReflectComponent,
    default: Option<ReflectDefault>,
    described: timer_schema::TypeId,
}

impl Reflected {
    pub(crate) fn default(&self) -> Option<Boxed> {
        Some(self.default.as_ref()?.default().into_partial_reflect())
    }
}

pub(crate) struct ReflectedComponents {
    pub(crate) shapes: Shapes,
    /// That of the prototypes, which has `all` after the declared components.
    pub(crate) schema: Arc<Schema>,
    pub(crate) all: Vec<Reflected>,
    pub(crate) registry: AppTypeRegistry,
    handles: HashMap<timer_schema::TypeId, TypeId>,
}

impl ReflectedComponents {
    /// Those that the app has registered by now, but for the types of `C`, which are `declared`.
    pub(crate) fn new<C: ComponentSet>(world: &World, declared: &[TypeId]) -> Self {
        let shared = world.get_resource::<AppTypeRegistry>().cloned().unwrap_or_default();
        let registry = shared.read();
        let hierarchy = [TypeId::of::<ChildOf>(), TypeId::of::<Children>()];
        let is_usable = |(it, _): &(&TypeRegistration, _)| {
            (it.contains::<ReflectFromReflect>() || it.contains::<ReflectDefault>())
                && !it.contains::<ReflectResource>()
                && !hierarchy.iter().chain(declared).any(|id| *id == it.type_id())
        };
        let mut found: Vec<_> =
            registry.iter_with_data::<ReflectComponent>().filter(is_usable).collect();
        found.sort_by_key(|(it, _)| it.type_info().type_path());

        let shapes = Shapes::new(&registry, found.iter().map(|it| it.0.type_id()).collect(), true);
        let (mut describer, mut foreign) = (Describer::new(&shapes), Vec::new());
        let all = found.into_iter().map(|(it, component)| {
            let (ty, paths) = (it.type_id(), it.type_info().type_path_table());
            let (name, described) = (paths.short_path(), describer.describe(ty));
            foreign.push(Foreign { name, path: paths.path(), ty: described });
            Reflected {
                ty,
                name,
                component: component.clone(),
                default: it.data().cloned(),
                described,
            }
        });
        let all = all.collect();
        let Describer { schema, handles, .. } = describer;
        let schema = schema_with::<C>(schema, &foreign).into();
        Self { schema, shapes, all, registry: shared.clone(), handles }
    }

    /// Each asset that a handle in the data names, with the type that it must have.
    pub(crate) fn assets<C>(&self, prototypes: &Prototypes<C>) -> Vec<(AssetRef, TypeId)> {
        let (mut ids, mut values, mut assets) =
            (Vec::from_iter(prototypes.ids()), Vec::new(), Vec::new());
        while let Some(id) = ids.pop() {
            ids.extend(prototypes.children(id).map(|(_, child)| child));
            let view = |(at, bytes): (usize, _)| {
                View::of_type(&self.schema, self.all[at].described, bytes)
            };
            values.extend(prototypes.foreign(id).map(view));
            while let Some(value) = values.pop() {
                assets.extend(
                    self.handles
                        .get(&value.id())
                        .and_then(|ty| Some((decoded(value.bytes())?, *ty))),
                );
                values.extend(
                    value
                        .parts()
                        .flat_map(|it| it.key.into_iter().chain([it.value]))
                        .chain(value.some()),
                );
            }
        }
        assets.retain(|(asset, _): &(AssetRef, _)| !asset.is_none());
        assets.sort();
        assets.dedup();
        assets
    }
}
