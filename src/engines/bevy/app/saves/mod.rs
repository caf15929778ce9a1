//! Saving and loading a world.

mod capture;
mod inventory;
mod losses;
mod own;
mod parents;
mod restore;
mod state;

use alloc::vec::Vec;

use bevy_ecs::prelude::*;
#[allow(unused_imports, reason = "not every version of Bevy has rollback")]
pub(crate) use inventory::DespawnMarker;
use inventory::{AllDeclared, SavedKind, Tracked};
pub use state::WorldState;

use super::declared::{BevyComponents, Declared, saved_name};
use super::time_scale::TimeScale;
use super::version::bevy_ecs;
use crate::{Frame, Save, save};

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
    /// The [`Frame`] and the [`WorldState`], as the bytes of a save.
    ///
    /// # Panics
    /// If the world has no `Frame`.
    fn save_state<C: BevyComponents>(&self) -> Result<Vec<u8>, save::Error>;

    /// Replaces the `Frame` and the state by those of a save. After an error nothing has changed.
    ///
    /// A save from a game with another rate is converted to this world's.
    fn load_state<C: BevyComponents>(&mut self, bytes: &[u8]) -> Result<(), save::Error>;
}

impl WorldSaves for World {
    fn save_state<C: BevyComponents>(&self) -> Result<Vec<u8>, save::Error> {
        save::to_vec(self.resource(), &WorldState::<C>::capture(self))
    }

    fn load_state<C: BevyComponents>(&mut self, bytes: &[u8]) -> Result<(), save::Error> {
        let (mut frame, mut state) = save::from_slice::<WorldState<C>>(bytes)?;
        if let Some(rate) = self.get_resource().map(Frame::update_rate)
            && rate != frame.update_rate()
        {
            frame = frame.with_rate(rate);
            state = save::resume(bytes, &frame)?;
        }
        let own = state.load_own(self, &frame).collect::<Result<_, _>>()?;
        state.replace_world(self, frame, own);
        Ok(())
    }
}

pub(super) fn prepare(world: &mut World) {
    world.init_resource::<parents::ParentNumbers>();
    world.init_resource::<losses::LeftOut>();
    let name = "timer_dsl::TimeScale";
    register_converted(world, name, |scale: &TimeScale| scale.0, TimeScale);
}

pub(super) fn register_set<C: BevyComponents>(world: &mut World) {
    let kinds = inventory::declared_kinds::<C>(world);
    let components = kinds.iter().filter(|kind| !kind.is_resource);
    world.get_resource_or_init::<AllDeclared>().0.extend(components.filter_map(|kind| kind.id));
}

/// An entity with a tracked component is saved.
pub(crate) fn register_tracked<T: Declared>(world: &mut World, is_resource: bool) {
    own::register(world, saved_name::<T>(), is_resource, T::clone, |value| value);
    let kind = SavedKind::of::<T>(world, is_resource);
    world.get_resource_or_init::<Tracked>().0.push(kind);
}

pub(crate) fn register_converted<T: Component, S: Save>(
    world: &mut World,
    name: &str,
    to_saved: fn(&T) -> S,
    from_saved: fn(S) -> T,
) {
    own::register(world, name.into(), false, to_saved, from_saved);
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
