//! Rolling back disabled entities.
//!
//! The queries of `bevy_ggrs` skip them, so a rollback would take one for despawned and spawn a
//! copy. A query takes its default filters when its system is initialized, so the snapshot
//! schedules are initialized here, while only `RollbackDespawned` counts as disabling.

use core::mem;

use bevy_app::{App, First};
use bevy_ecs::entity_disabling::{DefaultQueryFilters, Disabled};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ggrs::{
    ComponentSnapshotPlugin, LoadWorld, RollbackDespawned, RunGgrsSystems, SaveWorld, Strategy,
};

use super::checksum;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(ComponentSnapshotPlugin::<Presence>::default())
        .add_systems(First, initialize_snapshots.before(RunGgrsSystems));
    checksum::include_with::<Disabled>(app, "bevy::Disabled", |_, _| 0);
}

/// A strategy of our own, so that an app may still register `Disabled` with one of `bevy_ggrs`.
struct Presence;

impl Strategy for Presence {
    type Target = Disabled;
    type Stored = ();

    fn store(_: &Disabled) {}

    fn load((): &()) -> Disabled {
        Disabled
    }
}

fn initialize_snapshots(world: &mut World) {
    for label in [SaveWorld.intern(), LoadWorld.intern()] {
        if world.resource::<Schedules>().get(label).is_some_and(Schedule::is_changed) {
            let mut filters = DefaultQueryFilters::empty();
            filters.register_disabling_component(world.register_component::<RollbackDespawned>());
            let usual = mem::replace(&mut *world.resource_mut(), filters);
            // The schedule's first run meets the same error again, and reports it.
            let _ = world.schedule_scope(label, |world, schedule| schedule.initialize(world));
            *world.resource_mut() = usual;
        }
    }
}
