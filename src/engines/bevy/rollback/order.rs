//! Keeping the order of spawning, by which peers name their entities.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_ggrs::{
    GgrsComponentSnapshots, LoadWorld, LoadWorldSystems, Rollback, RollbackDespawned,
    RollbackFrameCount, RollbackId, RollbackOrdered, SaveWorld, SaveWorldSystems,
};

use super::super::app::entities::{SpawnOrder, holders};
use super::respawn::{Respawns, is_within_reach};

pub(super) fn plugin(app: &mut App) {
    let is_first_frame = |frame: Res<RollbackFrameCount>| frame.0 == 0;
    let start_session = start_session.run_if(is_first_frame).before(SaveWorldSystems::Checksum);
    app.init_resource::<SpawnOrder>()
        .add_observer(note_spawn)
        .add_systems(LoadWorld, forget_stale_ids.in_set(LoadWorldSystems::Mapping))
        .add_systems(SaveWorld, start_session);
}

/// It takes the world, as a query would miss an entity that is spawned disabled.
fn note_spawn(added: On<Add, RollbackId>, mut world: DeferredWorld) {
    if let Some(&id) = world.get::<RollbackId>(added.entity) {
        let place = world.resource::<RollbackOrdered>().order(id);
        world.resource_mut::<SpawnOrder>().0.insert(added.entity, place);
    }
}

/// Each run of a frame gives its spawns new ids. The ones from before would pile up.
fn forget_stale_ids(
    mut order: ResMut<SpawnOrder>,
    ordered: Res<RollbackOrdered>,
    frame: Res<RollbackFrameCount>,
    snapshots: Res<GgrsComponentSnapshots<Entity>>,
    respawns: Respawns,
    mut replaced: Local<BTreeMap<Entity, i32>>,
) {
    order.0.retain(|_, place| *place < ordered.len() as u64);
    // An older snapshot may still refer to a respawned entity by its old id.
    replaced.extend(respawns.old_to_new().keys().map(|old| (*old, frame.0)));
    replaced.retain(|old, since| {
        let is_needed = is_within_reach(*since, frame.0, &snapshots);
        if !is_needed {
            order.0.remove(old);
        }
        is_needed
    });
}

/// `bevy_ggrs` goes on counting spawns from one session to the next, and checksums the count. A
/// peer that has played before would never agree with one that has not.
fn start_session(world: &mut World) {
    let departed: Vec<_> = holders(world, world.component_id::<RollbackDespawned>()).collect();
    departed.into_iter().for_each(|entity| _ = world.try_despawn(entity));

    let mut living: Vec<_> = holders(world, world.component_id::<RollbackId>()).collect();
    let ordered = world.resource::<RollbackOrdered>();
    if living.len() == ordered.len() {
        return;
    }
    living.sort_by_cached_key(|entity| world.get(*entity).map(|id| ordered.order(*id)));
    for &entity in &living {
        let _ =
            world.get_entity_mut(entity).map(|mut it| _ = it.remove::<(Rollback, RollbackId)>());
    }
    world.insert_resource(RollbackOrdered::default());
    world.insert_resource(SpawnOrder::default());
    for entity in living {
        let _ = world.get_entity_mut(entity).map(|mut it| _ = it.insert(Rollback));
    }
}
