//! Which entities of a world belong to a save.

use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;

use super::super::declared::{BevyComponents, Declared, DeclaredGlobals, SlotVisitor, saved_name};
use super::super::entities::{SortKey, holders};
use super::super::spawn;
use super::super::template::Instance;
use super::super::version::bevy_ecs;
use super::own;

/// The components of every `TimerPlugin`.
#[derive(Resource, Default)]
pub(super) struct AllDeclared(pub(super) Vec<ComponentId>);

/// The disabling component that stands for a despawn which a rollback may still undo.
#[derive(Resource)]
pub(crate) struct DespawnMarker(pub(crate) ComponentId);

/// A declared or tracked type.
#[derive(Clone, Copy)]
pub(super) struct SavedKind {
    pub(super) type_id: TypeId,
    pub(super) id: Option<ComponentId>,
    /// It takes a schema to find, so it is left until it is needed.
    pub(super) name: fn() -> String,
    pub(super) is_resource: bool,
}

impl SavedKind {
    pub(super) fn of<T: Declared>(world: &World, is_resource: bool) -> Self {
        let (type_id, id) = (TypeId::of::<T>(), world.component_id::<T>());
        Self { type_id, id, name: saved_name::<T>, is_resource }
    }
}

#[derive(Resource, Default)]
pub(super) struct Tracked(pub(super) Vec<SavedKind>);

pub(super) struct Inventory<'a> {
    pub(super) world: &'a World,
    /// The declared and the tracked types.
    pub(super) kinds: Vec<SavedKind>,
    /// Each entity with one of them or waiting for a prototype, in order. A load replaces these.
    pub(super) entities: Vec<Entity>,
    /// Their ancestors that are not among them.
    pub(super) parents: Vec<Entity>,
    /// Both.
    pub(super) all: EntityHashSet,
}

impl<'a> Inventory<'a> {
    pub(super) fn of<C: BevyComponents>(world: &'a World) -> Self {
        let kinds = kinds::<C>(world);
        let components = kinds.iter().filter(|kind| !kind.is_resource);
        let mut all: EntityHashSet = components.flat_map(|kind| holders(world, kind.id)).collect();
        all.extend(holders(world, world.component_id::<Instance<C>>()));
        all.extend(spawn::waiting(world).map(|request| request.entity));
        for entity in holders(world, world.get_resource::<DespawnMarker>().map(|marker| marker.0)) {
            all.remove(&entity);
        }
        let mut entities: Vec<_> = all.iter().copied().collect();
        entities.sort_by_cached_key(|entity| SortKey::of(*entity, world));

        let mut parents = Vec::new();
        for mut entity in entities.iter().copied() {
            while let Some(&ChildOf(parent)) = world.get(entity)
                && all.insert(parent)
            {
                parents.push(parent);
                entity = parent;
            }
        }
        Self { world, kinds, entities, parents, all }
    }

    /// The entities that are to come back `Disabled`.
    pub(super) fn disabled(&self) -> EntityHashSet {
        self.unsaved_disabling().flat_map(|id| holders(self.world, Some(id))).collect()
    }

    /// `Disabled`, and each other disabling component that the save cannot hold.
    pub(super) fn unsaved_disabling(&self) -> impl Iterator<Item = ComponentId> {
        let ids = self.world.resource::<DefaultQueryFilters>().disabling_ids();
        ids.filter(|id| !self.saves(*id))
    }

    pub(super) fn saves(&self, id: ComponentId) -> bool {
        self.kinds.iter().any(|kind| kind.id == Some(id))
            || own::types(self.world).iter().any(|own| own.id == id)
    }
}

pub(super) fn kinds<C: BevyComponents>(world: &World) -> Vec<SavedKind> {
    let mut kinds = declared_kinds::<C>(world);
    kinds.extend(world.get_resource::<Tracked>().into_iter().flat_map(|tracked| &tracked.0));
    kinds
}

pub(super) fn declared_kinds<C: BevyComponents>(world: &World) -> Vec<SavedKind> {
    let mut list = List(world, Vec::new());
    C::default().visit_slots(&mut list);
    list.1
}

/// The game's own types that `C` does not hold.
pub(super) fn undeclared_types<C: BevyComponents>(world: &World) -> Vec<&own::OwnType> {
    let declared = declared_kinds::<C>(world);
    own::types(world)
        .iter()
        .filter(|own| declared.iter().all(|kind| kind.id != Some(own.id)))
        .collect()
}

struct List<'a>(&'a World, Vec<SavedKind>);

impl SlotVisitor for List<'_> {
    fn component<T: Declared>(&mut self, _: &mut Option<T>) {
        self.1.push(SavedKind::of::<T>(self.0, false));
    }

    fn globals<G: DeclaredGlobals>(&mut self, _: &mut Option<G>) {
        self.1.push(SavedKind::of::<G>(self.0, true));
    }
}
