//! Spawning prototypes by id.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::borrow::BorrowMut;
use core::error::Error;
use core::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::relationship::{RelatedSpawnerCommands, Relationship};
use smallvec::SmallVec;

use super::bundle::DynamicBundle;
use super::declared::BevyComponents;
use super::give::Spawn;
use super::template::{Cause, Instance, Template};
use super::version::bevy_ecs;
use crate::Prototypes;

/// Adds `spawn_prototype` to `Commands` and to the spawner of `with_children`, and
/// `insert_prototype` to `EntityCommands`.
///
/// A prototype's declared components are inserted as one bundle, after its reflected ones and
/// before its children's. Timers start on the current frame.
///
/// If it has `Globals`, they replace the whole resource, the fields that the data leaves out too.
/// Until the data files have first loaded, the entity waits for its components. An unknown id adds none, and is a [`PrototypeError`].
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::engines::bevy::*;
/// fn setup(egg: Entity, mut commands: Commands) {
///     commands.spawn_prototype("tank").with_children(|tank| {
///         tank.spawn_prototype("turret");
///     });
///     commands.entity(egg).insert_prototype("dragon");
/// }
/// ```
pub trait SpawnPrototype {
    /// Spawns an entity with the prototype's components. Any that you insert while it waits for
    /// the data files are kept. A child has its parent before its components.
    fn spawn_prototype(&mut self, id: impl AsRef<str>) -> EntityCommands<'_>
    where
        Self: Spawner,
    {
        let mut entity = self.spawn_entity();
        queue(&mut entity, id.as_ref(), false);
        entity
    }

    /// Gives an entity the prototype's components. They replace those of the same types, and the
    /// entity keeps its others.
    ///
    /// Only an entity's commands have it:
    ///
    /// ```compile_fail,E0277
    /// # use timer_dsl::engines::bevy::*;
    /// fn hatch(mut commands: bevy_ecs::system::Commands) {
    ///     commands.insert_prototype("dragon");
    /// }
    /// ```
    fn insert_prototype<'a>(&mut self, id: impl AsRef<str>) -> &mut Self
    where
        Self: BorrowMut<EntityCommands<'a>>,
    {
        queue(self.borrow_mut(), id.as_ref(), true);
        self
    }
}

impl SpawnPrototype for Commands<'_, '_> {}
impl SpawnPrototype for EntityCommands<'_> {}
impl<R: Relationship> SpawnPrototype for RelatedSpawnerCommands<'_, R> {}

/// Commands that can spawn an entity.
pub trait Spawner {
    fn spawn_entity(&mut self) -> EntityCommands<'_>;
}

impl Spawner for Commands<'_, '_> {
    fn spawn_entity(&mut self) -> EntityCommands<'_> {
        self.spawn_empty()
    }
}

impl<R: Relationship> Spawner for RelatedSpawnerCommands<'_, R> {
    fn spawn_entity(&mut self) -> EntityCommands<'_> {
        self.spawn_empty()
    }
}

fn queue(entity: &mut EntityCommands, id: &str, replaces: bool) {
    let request = Request { entity: entity.id(), id: id.to_string(), replaces };
    entity.commands().queue(move |world: &mut World| request.fill(world));
}

/// Data files did not load, or `spawn_prototype` was given an unknown id. It is logged as an
/// error, and triggered so that a game can show it.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::engines::bevy::PrototypeError;
/// fn clean_up(error: On<PrototypeError>, mut commands: Commands) {
///     if let Some(empty) = error.entity() {
///         commands.entity(empty).despawn();
///     }
/// }
/// ```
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

    /// The error itself. It is a [`DataError`](crate::DataError) for errors in the files.
    pub fn cause(&self) -> &(dyn Error + Send + Sync + 'static) {
        &*self.cause
    }

    pub(crate) fn report(world: &mut World, entity: Option<Entity>, cause: Cause) {
        log::error!("{cause}");
        world.trigger(Self { entity, cause: cause.into() });
        world.flush();
    }
}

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

/// A prototype that an entity is to get.
pub(super) struct Request {
    pub(super) entity: Entity,
    pub(super) id: String,
    /// Whether its components replace those that the entity has.
    pub(super) replaces: bool,
}

#[derive(Resource, Default)]
struct Spawning {
    sets: SmallVec<[Set; 1]>,
    waiting: Vec<Request>,
}

/// One `TimerPlugin`'s prototypes.
#[derive(Clone, Copy)]
struct Set {
    has_files: bool,
    is_loaded: fn(&World) -> bool,
    prepare: fn(&mut World, &Request, &mut DynamicBundle) -> Result<Finish, Cause>,
}

pub(super) fn register<C: BevyComponents>(world: &mut World, has_files: bool) {
    let is_loaded = World::contains_resource::<Prototypes<C>>;
    let set = Set { has_files, is_loaded, prepare: prepare::<C> };
    world.get_resource_or_init::<Spawning>().sets.push(set);
}

/// What is left to do once the entity has its components.
type Finish = Box<dyn FnOnce(&mut World)>;

fn prepare<C: BevyComponents>(
    world: &mut World,
    request: &Request,
    bundle: &mut DynamicBundle,
) -> Result<Finish, Cause> {
    let template = Template::<C>::get(world, &[&request.id])?;
    let earlier = world.get::<Instance<C>>(request.entity).map(|it| it.origin.clone());
    // One that only sets `Globals` leaves its entity out of saves.
    if template.has_components || !template.parts.is_empty() || !template.children.is_empty() {
        let ids = earlier.as_ref().map(|it| Vec::from_iter(it.ids().chain([&*request.id])));
        let all = ids.and_then(|ids| Template::get(world, &ids).ok());
        bundle.push(Instance::of(all.as_ref().unwrap_or(&template)));
    }
    let spawn = Spawn::new(template, world, request.entity);
    spawn.prepare(world, request.replaces, bundle);
    Ok(Box::new(|world| spawn.finish(world)))
}

impl Request {
    /// Gives the entity its components, now or when the data files have loaded.
    pub(super) fn fill(mut self, world: &mut World) {
        let sets = world.get_resource::<Spawning>().map(|spawning| spawning.sets.clone());
        let sets = sets.unwrap_or_default();
        let loaded: SmallVec<[_; 1]> = sets.iter().map(|set| (set.is_loaded)(world)).collect();
        if sets.iter().zip(&loaded).any(|(set, is_loaded)| set.has_files && !is_loaded) {
            return world.resource_mut::<Spawning>().waiting.push(self);
        }
        let Ok(entity) = world.get_entity(self.entity) else { return };
        // A new entity has nothing to keep, which saves a lookup for each component.
        self.replaces |= entity.archetype().component_count() == 0;
        let (mut bundle, mut rest, mut error) =
            (DynamicBundle::default(), SmallVec::<[_; 1]>::new(), None);
        for (set, is_loaded) in sets.into_iter().zip(loaded) {
            match is_loaded.then(|| (set.prepare)(world, &self, &mut bundle)) {
                Some(Ok(finish)) => rest.push(finish),
                Some(Err(cause)) => error = error.or(Some(cause)),
                None => {}
            }
        }
        if rest.is_empty() {
            let cause = error.unwrap_or_else(|| no_prototypes(&self.id));
            return PrototypeError::report(world, Some(self.entity), cause);
        }
        bundle.insert(world, self.entity);
        rest.into_iter().for_each(|finish| finish(world));
    }
}

fn no_prototypes(id: &str) -> Cause {
    let help = "call `with_prototypes` on a `TimerPlugin`, or insert `Prototypes` as a resource";
    alloc::format!("cannot spawn {id:?}, as the app has no prototypes: {help}").into()
}

pub(crate) fn has_one_set(world: &World) -> bool {
    world.get_resource::<Spawning>().is_some_and(|spawning| spawning.sets.len() == 1)
}

/// The requests that wait for the data files.
pub(super) fn waiting(world: &World) -> impl Iterator<Item = &Request> {
    let all = world.get_resource::<Spawning>().into_iter().flat_map(|spawning| &spawning.waiting);
    all.filter(|request| world.get_entity(request.entity).is_ok())
}

/// Gives their components to the entities that were spawned while files were loading.
pub(super) fn fill_waiting(world: &mut World) {
    for request in core::mem::take(&mut world.resource_mut::<Spawning>().waiting) {
        request.fill(world);
    }
}
