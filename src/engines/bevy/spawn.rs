//! Spawning prototypes by id.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::error::Error;
use core::fmt;

use bevy_ecs::component::{ComponentId, Mutable, RequiredComponentsRegistrator, StorageType};
use bevy_ecs::prelude::*;

use super::declared::{BevyComponents, Declared, SlotVisitor};
use crate::{Frame, Prototype, Prototypes};
use timer_runtime::__private::bevy::mark_as_resource;

impl<C: BevyComponents> Component for Prototypes<C> {
    const STORAGE_TYPE: StorageType = StorageType::SparseSet;
    type Mutability = Mutable;

    fn register_required_components(id: ComponentId, required: &mut RequiredComponentsRegistrator) {
        mark_as_resource(id, required);
    }
}

impl<C: BevyComponents> Resource for Prototypes<C> {}

/// Adds `spawn_prototype` to `Commands`.
pub trait SpawnPrototype {
    /// Spawns an entity with the prototype's components, whose timers start on the current frame.
    /// If the prototype has `Globals`, they replace the resource.
    ///
    /// Until the data files have first loaded, the entity waits for its components; any that you
    /// insert meanwhile are kept. An unknown id leaves it empty, and is a [`PrototypeError`].
    ///
    /// ```
    /// # use bevy_ecs::prelude::*;
    /// # use timer_dsl::engines::bevy::*;
    /// fn setup(mut commands: Commands) {
    ///     commands.spawn_prototype("goblin").insert(Name::new("Grik"));
    /// }
    /// ```
    fn spawn_prototype(&mut self, id: impl AsRef<str>) -> EntityCommands<'_>;
}

impl SpawnPrototype for Commands<'_, '_> {
    fn spawn_prototype(&mut self, id: impl AsRef<str>) -> EntityCommands<'_> {
        let (entity, id) = (self.spawn_empty().id(), id.as_ref().to_string());
        self.queue(move |world: &mut World| fill(world, entity, id));
        self.entity(entity)
    }
}

/// Data files did not load, or `spawn_prototype` was given an unknown id. It is logged as an
/// error, and triggered so that a game can show it.
#[derive(Event, Clone)]
pub struct PrototypeError {
    entity: Option<Entity>,
    cause: Arc<dyn Error + Send + Sync>,
}

impl PrototypeError {
    /// The entity that was left empty, if this came from `spawn_prototype`.
    pub fn entity(&self) -> Option<Entity> {
        self.entity
    }

    /// The error itself. It is a [`DataError`](crate::DataError) for mistakes in the files.
    pub fn cause(&self) -> &(dyn Error + Send + Sync + 'static) {
        &*self.cause
    }

    pub(super) fn report(world: &mut World, entity: Option<Entity>, cause: Cause) {
        log::error!("{cause}");
        world.trigger(Self { entity, cause: cause.into() });
        world.flush();
    }
}

pub(super) type Cause = Box<dyn Error + Send + Sync>;

impl fmt::Display for PrototypeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.cause, f)
    }
}

impl fmt::Debug for PrototypeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for PrototypeError {}

#[derive(Resource, Default)]
struct Spawning {
    sets: Vec<Set>,
    waiting: Vec<(Entity, String)>,
}

/// One `TimerPlugin`'s prototypes.
#[derive(Clone, Copy)]
struct Set {
    has_files: bool,
    is_loaded: fn(&World) -> bool,
    insert: fn(&mut World, Entity, &str) -> Option<Result<(), Cause>>,
}

pub(super) fn register<C: BevyComponents>(world: &mut World, has_files: bool) {
    let is_loaded = World::contains_resource::<Prototypes<C>>;
    let set = Set { has_files, is_loaded, insert: insert::<C> };
    world.get_resource_or_init::<Spawning>().sets.push(set);
}

/// `None` if there are no prototypes of `C`.
fn insert<C: BevyComponents>(
    world: &mut World,
    entity: Entity,
    id: &str,
) -> Option<Result<(), Cause>> {
    let made = world.get_resource::<Prototypes<C>>()?.materialize(id, world.resource::<Frame>());
    Some(made.map(|mut made| made.visit_slots(&mut Insert { world, entity })).map_err(Cause::from))
}

fn fill(world: &mut World, entity: Entity, id: String) {
    let sets = world.get_resource::<Spawning>().map(|spawning| spawning.sets.clone());
    let sets = sets.unwrap_or_default();
    if sets.iter().any(|set| set.has_files && !(set.is_loaded)(world)) {
        return world.resource_mut::<Spawning>().waiting.push((entity, id));
    }
    let results = sets.iter().filter_map(|set| (set.insert)(world, entity, &id));
    let result = results.reduce(|first, next| first.or_else(|error| next.or(Err(error))));
    if let Err(cause) = result.unwrap_or_else(|| Err(no_prototypes(&id))) {
        PrototypeError::report(world, Some(entity), cause);
    }
}

fn no_prototypes(id: &str) -> Cause {
    let help = "call `with_prototypes` on a `TimerPlugin`, or insert `Prototypes` as a resource";
    alloc::format!("cannot spawn {id:?}, as the app has no prototypes: {help}").into()
}

/// Gives their components to the entities that were spawned while files were loading.
pub(super) fn fill_waiting(world: &mut World) {
    for (entity, id) in core::mem::take(&mut world.resource_mut::<Spawning>().waiting) {
        if world.get_entity(entity).is_ok() {
            fill(world, entity, id);
        }
    }
}

/// Moves components to an entity that lacks them, and `Globals` to the world.
pub(super) struct Insert<'a> {
    pub(super) world: &'a mut World,
    pub(super) entity: Entity,
}

impl SlotVisitor for Insert<'_> {
    fn component<T: Declared>(&mut self, slot: &mut Option<T>) {
        // An observer of an earlier component may have despawned it.
        if let Some(component) = slot.take()
            && let Ok(mut entity) = self.world.get_entity_mut(self.entity)
        {
            entity.insert_if_new(component);
        }
    }

    fn globals<G: Declared + Resource + Prototype>(&mut self, slot: &mut Option<G>) {
        if let Some(globals) = slot.take() {
            self.world.insert_resource(globals);
        }
    }
}
