//! What a save of a world holds. The names here are stored, and must stay.

use alloc::string::String;
use alloc::vec::Vec;

use super::super::ends::{Amount, Kind};
use super::super::template::Notes;
use super::own::SavedTypes;
use super::parents::SavedParent;
use crate::{EntityRef, Origins, RNGSession, Save};

/// `Globals` and every entity that has a prototype, a component of `C` or a tracked one, as plain data for the
/// calls of [`save`](crate::save): files, versions, migrations, checksums and diffs.
///
/// Entities are numbered afresh, so equal worlds give equal states whatever their entity ids.
/// References between them are kept, as are their parents and `Disabled`. A reference to any other
/// entity comes back as one to a despawned entity. `X` is state of your own that is saved along
/// and has its references kept too.
///
/// A parent with no saved component, such as a level's root, is left as it is by a load, and gets
/// its children back. Give it a `Name`, by which a later run finds it. If it is gone, a new entity
/// takes its place.
///
/// `qtn inspect` and `qtn diff` show your own types under `undeclared.types`. To migrations and
/// `[MovedFrom]` they are further fields of each `Components`, so values can pass between them and
/// the declared ones. To drop a type, name it in `#pragma removed`.
///
/// ```
/// # use bevy_app::App;
/// # use timer_dsl::{engines::bevy::*, prelude::*};
/// # qtn! { #pragma bevy global { Int32 Score; } }
/// let mut app = App::new();
/// let world = app.add_plugins(TimerPlugin::<Components>::new(60)).world_mut();
/// let before = WorldState::<Components>::capture(world);
/// world.resource_mut::<Globals>().score = 7;
/// let changes = save::diff(&before, &WorldState::capture(world));
/// assert_eq!(changes.iter().next().unwrap().path(), "resources.globals.score");
/// ```
#[derive(Save, Clone, Debug, PartialEq)]
#[qtn(crate = crate)]
pub struct WorldState<C, X = ()> {
    /// Holds only `Globals`.
    pub(super) resources: C,
    /// A reference to one is its place, counted from 1.
    pub(super) entities: Vec<SavedEntity<C>>,
    pub(super) unreported_ends: Vec<SavedEnd>,
    pub(super) extra: X,
    pub(super) undeclared: Undeclared,
    /// That of `Globals`, and then those of the entities.
    pub(super) origins: Origins<C>,
}

#[derive(Save, Clone, Debug, PartialEq)]
#[qtn(crate = crate)]
pub(super) struct SavedEntity<C> {
    pub(super) components: C,
    pub(super) children: Vec<EntityRef>,
    pub(super) is_disabled: bool,
}

/// A timer that has stopped, and whose `TimerEnded` is yet to come.
#[derive(Save, Clone, Debug, PartialEq)]
#[qtn(crate = crate)]
pub(super) struct SavedEnd {
    /// None for a resource.
    pub(super) entity: EntityRef,
    pub(super) component: String,
    pub(super) path: String,
}

/// What a world has besides declared components.
#[derive(Save, Clone, Debug, Default, PartialEq)]
#[qtn(crate = crate)]
pub(super) struct Undeclared {
    pub(super) types: SavedTypes,
    pub(super) parents: Vec<SavedParent>,
    pub(super) spawns: Vec<SavedSpawn>,
    /// The events of charges and effects that are yet to come.
    pub(super) events: Vec<(SavedEnd, Kind, Amount)>,
    /// Notes, and the entities that have them.
    pub(super) notes: Vec<(Notes, Vec<EntityRef>)>,
    pub(super) seed: RNGSession,
}

/// A prototype that an entity is waiting for.
#[derive(Save, Clone, Debug, PartialEq)]
#[qtn(crate = crate)]
pub(super) struct SavedSpawn {
    pub(super) entity: EntityRef,
    pub(super) id: String,
    pub(super) replaces: bool,
}
