//! Giving an entity what a template has.

use alloc::sync::Arc;
use alloc::vec::Vec;

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::bundle::DynamicBundle;
use super::declared::{BevyComponents, Declared, DeclaredGlobals, SlotVisitor};
use super::template::{GlobalsOrigin, Instance, Template, child};
use super::version::bevy_ecs;

/// What rollback does to a child that a prototype has spawned.
#[derive(Resource)]
pub(crate) struct ChildHook(pub(crate) fn(&mut World, Entity));

/// A spawn that is under way. Children have their entities from the start, so that references find them.
pub(super) struct Spawn<C: BevyComponents> {
    template: Arc<Template<C>>,
    entity: Entity,
    children: Vec<Self>,
}

impl<C: BevyComponents> Spawn<C> {
    /// A child of the same name that the entity has is replaced.
    pub(super) fn new(template: Arc<Template<C>>, world: &mut World, entity: Entity) -> Self {
        let children = template.children.iter().map(|(name, template)| {
            child::<C>(world, entity, name).map(|earlier| world.try_despawn(earlier));
            Self::child(template, world, entity)
        });
        Self { children: children.collect(), template, entity }
    }

    pub(super) fn child(template: &Arc<Template<C>>, world: &mut World, parent: Entity) -> Self {
        let entity = world.spawn((ChildOf(parent), Instance::of(template))).id();
        Self::new(template.clone(), world, entity)
    }

    /// Inserts the reflected components, and adds the declared ones to `bundle`. So an observer of
    /// one of those sees all. Unless it `replaces`, the entity keeps the components that it has.
    pub(super) fn prepare(&self, world: &mut World, replaces: bool, bundle: &mut DynamicBundle) {
        let Self { template, entity, .. } = self;
        let Ok(found) = world.get_entity(*entity) else { return };
        let parts = template.parts.iter().filter(|part| replaces || !found.contains_id(part.id));
        let parts: SmallVec<[_; 8]> = parts.collect();
        if let Some(declared) = &template.declared {
            let components = C::materialize(declared, world.resource());
            let mut components = template.personalize(components, world, *entity);
            components.visit_slots(&mut Collect { world, entity: *entity, replaces, bundle });
        }
        if template.has_globals {
            world.insert_resource(GlobalsOrigin(template.origin.clone()));
        }
        parts.into_iter().for_each(|part| template.give(part, world, *entity));
    }

    /// Gives each descendant its components, once the entity has its own.
    pub(super) fn finish(self, world: &mut World) {
        self.children.into_iter().for_each(|child| child.fill_child(world));
    }

    pub(super) fn fill_child(self, world: &mut World) {
        if let Some(&ChildHook(hook)) = world.get_resource() {
            hook(world, self.entity);
        }
        let mut bundle = DynamicBundle::default();
        self.prepare(world, true, &mut bundle);
        bundle.insert(world, self.entity);
        self.finish(world);
    }
}

/// Moves a prototype's components to a bundle, and its `Globals` to the world.
struct Collect<'a> {
    world: &'a mut World,
    entity: Entity,
    replaces: bool,
    bundle: &'a mut DynamicBundle,
}

impl SlotVisitor for Collect<'_> {
    fn component<T: Declared>(&mut self, slot: &mut Option<T>) {
        if let Some(component) = slot.take()
            && (self.replaces || self.world.get::<T>(self.entity).is_none())
        {
            self.bundle.push(component);
        }
    }

    fn globals<G: DeclaredGlobals>(&mut self, slot: &mut Option<G>) {
        if let Some(globals) = slot.take() {
            self.world.insert_resource(globals);
        }
    }
}
