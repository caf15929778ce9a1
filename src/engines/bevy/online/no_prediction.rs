//! Takes the place of `prediction` in a build that has no `lightyear`.

use bevy_ecs::prelude::*;

pub(super) fn tick(_: &World) -> Option<u64> {
    None
}

pub(super) fn is_synced(_: &World) -> bool {
    false
}

pub(super) fn is_replay(_: &World) -> bool {
    false
}

#[allow(clippy::extra_unused_type_parameters, reason = "it stands in for one that uses it")]
pub(super) fn is_predicted<T>(_: EntityRef<'_>) -> bool {
    false
}
