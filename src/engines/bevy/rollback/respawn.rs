//! Keeping references to an entity that a rollback brings back under a new id.

use alloc::vec::Vec;

use bevy_app::App;
use bevy_ecs::entity::{Entities, EntityHashMap};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_ggrs::{GgrsComponentSnapshots, LoadWorld, LoadWorldSystems, RollbackEntityMap};

use super::super::app::declared::{Declared, Modify, map_entities};

#[derive(SystemParam)]
pub(super) struct Respawns<'w> {
    pairs: Res<'w, RollbackEntityMap>,
    entities: &'w Entities,
}

impl Respawns<'_> {
    /// From the ids in the snapshot that was just loaded to those that the entities have now.
    pub(super) fn old_to_new(&self) -> EntityHashMap<Entity> {
        // `bevy_ggrs` pairs the old id with the new on the rollback that respawns an entity, but the
        // new with the old on each later one. Its own mapping then leaves references dangling.
        let changed = self.pairs.iter().filter(|(from, to)| from != to);
        changed
            .map(
                |(from, to)| {
                    if self.entities.contains_spawned(to) { (from, to) } else { (to, from) }
                },
            )
            .collect()
    }
}

/// False once no rollback from around `now` can return to `frame`.
pub(super) fn is_within_reach(frame: i32, now: i32, all: &GgrsComponentSnapshots<Entity>) -> bool {
    // Twice the depth, since `now` may itself be a frame that was rolled back to.
    frame.abs_diff(now) as usize <= 2 * all.depth() + 1
}

pub(super) fn follow<T: Declared>(app: &mut App) {
    app.add_systems(LoadWorld, update_references::<T>.in_set(LoadWorldSystems::Mapping));
}

fn update_references<T: Declared>(
    respawns: Respawns,
    holders: Query<Entity, With<T>>,
    mut commands: Commands,
) {
    let mut respawned = respawns.old_to_new();
    if !respawned.is_empty() {
        let holders: Vec<_> = holders.iter().collect();
        commands.queue(move |world: &mut World| {
            for entity in holders {
                let map = |value: &mut T| map_entities(value, &mut respawned);
                T::Mutability::modify(world, entity, map);
            }
        });
    }
}
