//! Giving a respawned entity its observers again.
//!
//! Bevy despawns an observer with the last entity that it watches. So each rollback entity that has
//! observers gets an empty twin that they watch too, which lives until no snapshot has the entity.

use alloc::vec::Vec;
use std::collections::HashMap;

use bevy_app::App;
use bevy_ecs::entity::EntityCloner;
use bevy_ecs::observer::ObservedBy;
use bevy_ecs::prelude::*;
use bevy_ggrs::{
    LoadWorld, LoadWorldSystems, RollbackFrameCount, RollbackId, SaveWorld, SaveWorldSystems,
};

use super::respawn::is_within_reach;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Twins>()
        .add_systems(SaveWorld, keep.in_set(SaveWorldSystems::Snapshot))
        .add_systems(LoadWorld, give_back.in_set(LoadWorldSystems::Mapping));
}

#[derive(Resource, Default)]
struct Twins(HashMap<RollbackId, Twin>);

struct Twin {
    entity: Entity,
    /// The id of the entity that it belongs to, in the last snapshot that has it.
    original: Entity,
    last_saved: i32,
}

fn share_observers(world: &mut World, from: Entity, to: Entity) {
    if world.get::<ObservedBy>(from).is_some() {
        let mut cloner = EntityCloner::build_opt_in(world);
        cloner.allow::<ObservedBy>().add_observers(true).clone_entity(from, to);
    }
}

type Observed<'a> = (Entity, &'a RollbackId, &'a ObservedBy);

fn keep(world: &mut World, observed: &mut QueryState<Observed>) {
    let now = world.resource::<RollbackFrameCount>().0;
    world.resource_scope(|world, mut twins: Mut<Twins>| {
        let mut outdated = Vec::new();
        for (entity, id, observers) in observed.iter(world) {
            match twins.0.get_mut(id) {
                Some(twin)
                    if world.get(twin.entity).map(ObservedBy::get) == Some(observers.get()) =>
                {
                    (twin.original, twin.last_saved) = (entity, now);
                }
                _ => outdated.push((entity, *id)),
            }
        }
        for (original, id) in outdated {
            let entity = world.spawn_empty().id();
            share_observers(world, original, entity);
            if let Some(old) = twins.0.insert(id, Twin { entity, original, last_saved: now }) {
                let _ = world.try_despawn(old.entity);
            }
        }
        twins.0.retain(|_, twin| {
            let is_needed = is_within_reach(twin.last_saved, now, world.resource());
            if !is_needed {
                let _ = world.try_despawn(twin.entity);
            }
            is_needed
        });
    });
}

/// An entity that has observers already got them from an `Add` observer, and needs no more.
fn give_back(
    world: &mut World,
    unobserved: &mut QueryState<(Entity, &RollbackId), Without<ObservedBy>>,
) {
    let twins = &world.resource::<Twins>().0;
    if twins.is_empty() {
        return;
    }
    let respawned = unobserved.iter(world).filter_map(|(entity, id)| {
        twins.get(id).filter(|twin| twin.original != entity).map(|twin| (twin.entity, entity))
    });
    for (twin, entity) in respawned.collect::<Vec<_>>() {
        share_observers(world, twin, entity);
    }
}
