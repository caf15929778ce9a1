//! Rollback on `bevy_ggrs`.

mod adoption;
mod checksum;
mod desync;
mod disabling;
mod observers;
mod order;
mod prototypes;
mod register;
mod respawn;

use alloc::vec::Vec;

use bevy_app::App;
use bevy_ecs::intern::Interned;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, GgrsResourceSnapshots, LoadWorld, LoadWorldSystems,
    RollbackDespawned, RollbackFrameCount, RollbackFrameRate, SaveWorld, SaveWorldSystems,
    SnapshotPlugin,
};
pub use desync::{Desync, DesyncPlugin, RecentFrames};
pub(super) use register::{register_component, register_resource};

use super::app::ends::{self, Owed};
use super::app::frame::{self, Driver, RateCheck, Steps};
use super::app::saves::DespawnMarker;
use super::app::{
    BevyComponents, FramePlugin, FrameSystems, LoadStatus, SpawnSeed, TimeScale, TimerPlugin,
};
use crate::Frame;

impl FramePlugin {
    /// Advances before each run of `GgrsSchedule`, sets `RollbackFrameRate` to match, and
    /// registers the frame for rollback and checksums. Another rate in that resource logs an error.
    #[must_use]
    pub fn with_rollback(mut self) -> Self {
        self.steps = Steps::Rollback(Driver { build, finish });
        self
    }
}

impl<C: BevyComponents> TimerPlugin<C> {
    /// Like [`FramePlugin::with_rollback`], and also registers `Globals` and every component of
    /// `C` for rollback and checksums. It does the same for `TimeScale`, `SpawnSeed` and
    /// `Disabled`, and makes all snapshots see disabled entities. Register a disabling component of
    /// your own like any other.
    ///
    /// - An entity with a declared component gets `Rollback`, and so do its prototype's children. A
    ///   plain entity that gains its first one in a step is made plain again by a rollback. If it is
    ///   despawned just after that, it cannot be brought back, which logs an error: spawn it with
    ///   `Rollback`, or use `despawn_rollback`.
    /// - When a rollback respawns an entity under a new id, each `entity_ref` stays right. The entity
    ///   gets back its observers, and its prototype's reflected components.
    /// - Checksums name an entity by its place in the order of spawning, so they agree between peers
    ///   whose ids differ. Each session numbers the entities afresh.
    /// - A new session goes on from the current `Frame`. `bevy_ggrs` resets its own frame count in an
    ///   update that has no session.
    ///
    /// ```
    /// # use bevy_app::App;
    /// # use bevy_ggrs::prelude::*;
    /// # use timer_dsl::engines::bevy::TimerPlugin;
    /// # timer_dsl::qtn! { #pragma bevy component Bomb { GameTimer Fuse; } }
    /// let mut app = App::new();
    /// app.add_plugins(GgrsPlugin::<GgrsConfig<u8>>::default())
    ///     .add_plugins(TimerPlugin::<Components>::new(60).with_rollback());
    /// assert!(app.world_mut().spawn(Bomb::default()).contains::<Rollback>());
    /// ```
    #[must_use]
    pub fn with_rollback(mut self) -> Self {
        self.frame = self.frame.with_rollback();
        self.rollback = Some(prototypes::plugin::<C>);
        self
    }
}

/// Registers the frame, and gives the schedule to advance it in.
fn build(app: &mut App, rate: u32) -> Interned<dyn ScheduleLabel> {
    // Around `GgrsSchedule`, not in it, where each of the user's systems would need an order.
    let sets = (
        FrameSystems::Advance
            .after(AdvanceWorldSystems::DespawnConfirmed)
            .before(AdvanceWorldSystems::Main),
        FrameSystems::Report.after(AdvanceWorldSystems::Main).before(AdvanceWorldSystems::Last),
    );
    let marker = DespawnMarker(app.world_mut().register_component::<RollbackDespawned>());
    let set_loading = |is_loading| move |world: &mut World| LoadStatus::set(world, is_loading);
    app.insert_resource(RollbackFrameRate(rate as usize))
        .insert_resource(marker)
        .configure_sets(AdvanceWorld, sets)
        .add_systems(AdvanceWorld, check_rate.in_set(FrameSystems::Advance).before(frame::advance))
        .add_systems(LoadWorld, set_loading(true).before(LoadWorldSystems::EntityResurrect))
        .add_systems(LoadWorld, set_loading(false).after(LoadWorldSystems::Mapping))
        .add_plugins((order::plugin, adoption::plugin, disabling::plugin, observers::plugin))
        .add_plugins(roll_back_events);
    register_resource::<Frame>(app);
    register_resource::<SpawnSeed>(app);
    register::optional_component::<TimeScale>(app);
    AdvanceWorld.intern()
}

fn finish(app: &App) {
    assert!(
        app.is_plugin_added::<SnapshotPlugin>(),
        "`with_rollback` needs `GgrsPlugin` in the app, or the frame would never advance",
    );
}

fn check_rate(steps: Res<RollbackFrameRate>, frame: Res<Frame>, mut logged: Local<RateCheck>) {
    logged.check("`RollbackFrameRate`", steps.0 as f64, &frame);
}

/// Only a disabled entity, or a change before the session, leaves events owed after a step.
fn roll_back_events(app: &mut App) {
    type Snapshots = GgrsResourceSnapshots<Frame, Vec<Owed>>;
    let save = |world: &mut World| {
        let (owed, frame) = (ends::owed(world), world.resource::<RollbackFrameCount>().0);
        world.resource_mut::<Snapshots>().push(frame, Some(owed));
    };
    let load = |mut all: ResMut<Snapshots>,
                frame: Res<RollbackFrameCount>,
                respawns: respawn::Respawns,
                mut commands: Commands| {
        let mut owed = all.rollback(frame.0).get().clone().unwrap_or_default();
        let mut new_ids = respawns.old_to_new();
        owed.iter_mut().for_each(|owed| owed.entity = new_ids.get_mapped(owed.entity));
        commands.queue(|world: &mut World| ends::restart(world, owed));
    };
    let save = (Snapshots::sync_depth, Snapshots::discard_old_snapshots, save).chain();
    app.init_resource::<Snapshots>()
        .add_systems(SaveWorld, save.in_set(SaveWorldSystems::Snapshot))
        .add_systems(LoadWorld, load.after(LoadWorldSystems::Mapping));
}
