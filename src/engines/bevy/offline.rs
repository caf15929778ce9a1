//! Takes the place of `online` in a build that has no `bevy_replicon`.

use super::version::bevy_app::App;

pub(super) fn register_component<T>(_: &mut App) {}

pub(super) fn register_resource<R>(_: &mut App) {}
