//! Saving and loading a world.

mod capture;
mod inventory;
mod losses;
mod own;
mod parents;
mod replace;
mod restore;
mod state;

use alloc::vec::Vec;
use std::path::Path;

use bevy_ecs::prelude::*;
#[allow(unused_imports, reason = "not every version of Bevy has rollback")]
pub(crate) use inventory::DespawnMarker;
use inventory::{AllDeclared, SavedKind, Tracked};
pub(crate) use own::{register_converted, register_reflected};
pub use state::WorldState;

use super::declared::{BevyComponents, Declared, saved_name};
use super::template::reflected_components;
use super::time_scale::TimeScale;
use super::version::bevy_ecs;
use crate::{save, schema_file};

/// Saves and loads a world in a call each. [`WorldState`] says what that covers.
///
/// ```
/// # use bevy_app::App;
/// # use timer_dsl::{engines::bevy::*, prelude::*};
/// qtn! {
///     #pragma bevy
///     global { Int32 Score; }
/// }
///
/// let mut app = App::new();
/// let world = app.add_plugins(TimerPlugin::<Components>::new(60)).world_mut();
/// let bytes = world.save_state::<Components>()?;
/// world.resource_mut::<Globals>().score = 7;
/// world.load_state::<Components>(&bytes)?;
/// assert_eq!(world.resource::<Globals>().score, 0);
/// # Ok::<(), save::Error>(())
/// ```
pub trait WorldSaves {
    /// The [`Frame`](crate::Frame) and the [`WorldState`], as the bytes of a save.
    ///
    /// # Panics
    /// If the world has no `Frame`.
    fn save_state<C: BevyComponents>(&self) -> Result<Vec<u8>, save::Error>;

    /// Replaces the `Frame` and the state by those of a save. After an error nothing has changed.
    ///
    /// A save from a game with another rate is converted to this world's. One of an older version
    /// needs its migrations, and so [`WorldState::load`].
    fn load_state<C: BevyComponents>(&mut self, bytes: &[u8]) -> Result<(), save::Error>;

    /// Writes the [schema file](crate::schema_file) of `C` and of the reflected components that the
    /// app has registered by now.
    fn write_schema<C: BevyComponents>(&self, path: impl AsRef<Path>) -> Result<(), save::Error>;
}

impl WorldSaves for World {
    fn save_state<C: BevyComponents>(&self) -> Result<Vec<u8>, save::Error> {
        save::to_vec(self.resource(), &WorldState::<C>::capture(self))
    }

    fn load_state<C: BevyComponents>(&mut self, bytes: &[u8]) -> Result<(), save::Error> {
        WorldState::<C>::load(self, bytes, &save::Options::new())
    }

    fn write_schema<C: BevyComponents>(&self, path: impl AsRef<Path>) -> Result<(), save::Error> {
        schema_file::write_schema(&reflected_components::<C>(self).schema, path.as_ref())
    }
}

pub(super) fn prepare(world: &mut World) {
    world.init_resource::<parents::ParentNumbers>();
    world.init_resource::<losses::LeftOut>();
    let name = "timer_dsl::TimeScale";
    register_converted(world, name.into(), false, |scale: &TimeScale| scale.0, TimeScale);
}

pub(super) fn register_set<C: BevyComponents>(world: &mut World) {
    let kinds = inventory::declared_kinds::<C>(world);
    let components = kinds.iter().filter(|kind| !kind.is_resource);
    world.get_resource_or_init::<AllDeclared>().0.extend(components.filter_map(|kind| kind.id));
}

/// An entity with a tracked component is saved.
pub(crate) fn register_tracked<T: Declared>(world: &mut World, is_resource: bool) {
    register_converted(world, saved_name::<T>(), is_resource, T::clone, |value| value);
    let kind = SavedKind::of::<T>(world, is_resource);
    world.get_resource_or_init::<Tracked>().0.push(kind);
}

pub(crate) fn leave_out<T: Component>(world: &mut World) {
    let id = world.register_component::<T>();
    world
        .resource_mut::<losses::LeftOut>()
        .0
        .get_mut()
        .into_iter()
        .for_each(|known| _ = known.insert(id));
}
