//! Telling observers that the world is being put back to an earlier state.

use bevy_ecs::prelude::*;

use super::version::bevy_ecs;

/// A resource that says whether a save is being loaded or a rollback restored.
///
/// Both add and remove components, which runs `Add` and `Remove` observers. Those that are rules of
/// the game should skip such changes.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::engines::bevy::LoadStatus;
/// # #[derive(Component)] struct Monster;
/// # #[derive(Component)] struct Coin;
/// fn drop_coin(_: On<Remove, Monster>, status: Res<LoadStatus>, mut commands: Commands) {
///     if !status.is_loading() {
///         commands.spawn(Coin);
///     }
/// }
/// ```
#[derive(Resource, Debug, Default)]
pub struct LoadStatus {
    is_loading: bool,
}

impl LoadStatus {
    /// True from the first despawn of a load until its last observer has run.
    pub fn is_loading(&self) -> bool {
        self.is_loading
    }

    /// Commands that are still queued run first, under the status that they were queued in.
    pub(crate) fn set(world: &mut World, is_loading: bool) {
        world.flush();
        world.get_resource_or_init::<Self>().is_loading = is_loading;
    }
}
