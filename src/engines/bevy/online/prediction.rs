//! What `lightyear` knows of the present step. An app without its plugins has none of this.

use bevy_ecs::prelude::*;
use lightyear::prelude::{
    DeterministicPredicted, LocalTimeline, LocalTimelineSync, PreSpawned, Predicted,
    PredictionHistory, Rollback,
};

pub(super) fn tick(world: &World) -> Option<u64> {
    world.get_resource::<LocalTimeline>().map(|timeline| timeline.tick().0.into())
}

/// Whether a client's tick is on the server's count yet.
pub(super) fn is_synced(world: &World) -> bool {
    world.get_resource().is_some_and(LocalTimelineSync::is_synced)
}

pub(super) fn is_replay(world: &World) -> bool {
    world.contains_resource::<Rollback>()
}

/// Whether the entity's `T` is simulated here, and rolled back.
pub(super) fn is_predicted<T: Component>(entity: EntityRef<'_>) -> bool {
    entity.contains::<PredictionHistory<T>>()
        && (entity.contains::<Predicted>()
            || entity.contains::<PreSpawned>()
            || entity.contains::<DeterministicPredicted>())
}
