//! Moving a set of declared components out of a world, and back.

use bevy_ecs::prelude::*;
use timer_runtime::save::bytes_of;

use super::bundle::DynamicBundle;
use super::declared::{BevyComponents, Declared, DeclaredGlobals, Modify, SlotVisitor};
use super::entities::is_required;
use super::version::bevy_ecs;

/// An entity's components or, with no entity, `Globals`.
pub(super) fn gather<C: BevyComponents>(world: &World, entity: Option<Entity>) -> C {
    let mut components = C::default();
    components.visit_slots(&mut Gather { world, entity });
    components
}

/// The reverse of [`gather`]. It marks as changed only what is.
pub(super) fn apply(
    mut components: impl BevyComponents,
    world: &mut World,
    entity: Option<Entity>,
) {
    let mut apply = Apply { world, entity, gained: DynamicBundle::default() };
    components.visit_slots(&mut apply);
    if let Some(entity) = entity {
        apply.gained.insert(apply.world, entity);
    }
}

struct Gather<'a> {
    world: &'a World,
    entity: Option<Entity>,
}

impl SlotVisitor for Gather<'_> {
    fn component<T: Declared>(&mut self, slot: &mut Option<T>) {
        *slot = self.entity.and_then(|entity| self.world.get(entity)).cloned();
    }

    fn globals<G: DeclaredGlobals>(&mut self, slot: &mut Option<G>) {
        *slot = self.world.get_resource().filter(|_| self.entity.is_none()).cloned();
    }
}

struct Apply<'a> {
    world: &'a mut World,
    entity: Option<Entity>,
    gained: DynamicBundle,
}

impl SlotVisitor for Apply<'_> {
    fn component<T: Declared>(&mut self, slot: &mut Option<T>) {
        let id = self.world.component_id::<T>();
        let is_required =
            |world: &World, entity| id.is_some_and(|id| is_required(world, entity, id));
        let Some(Ok(mut entity)) = self.entity.map(|it| self.world.get_entity_mut(it)) else {
            return;
        };
        match (entity.get::<T>(), slot.take()) {
            (Some(live), Some(new)) if bytes_of(live) != bytes_of(&new) => {
                let entity = entity.id();
                T::Mutability::modify(self.world, entity, |live: &mut T| *live = new);
            }
            (Some(_), None) if !is_required(entity.world(), entity.id()) => {
                _ = entity.remove::<T>()
            }
            (None, Some(new)) => self.gained.push(new),
            _ => {}
        }
    }

    fn globals<G: DeclaredGlobals>(&mut self, slot: &mut Option<G>) {
        if let (None, Some(globals)) = (self.entity, slot.take()) {
            self.world.insert_resource(globals);
        }
    }
}

impl SlotVisitor for DynamicBundle {
    fn component<T: Declared>(&mut self, slot: &mut Option<T>) {
        slot.take().into_iter().for_each(|component| self.push(component));
    }

    fn globals<G: DeclaredGlobals>(&mut self, _: &mut Option<G>) {}
}
