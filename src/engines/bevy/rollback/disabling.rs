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
use bevy_ggrs::{LoadWorld, RollbackApp, RollbackDespawned, RunGgrsSystems, SaveWorld};

use super::checksum;

pub(super) fn plugin(app: &mut App) {
    app.rollback_component_with_clone::<Disabled>()
        .add_systems(First, initialize_snapshots.before(RunGgrsSystems));
    checksum::include::<Disabled>(app, "bevy::Disabled", |_, _| 0);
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
