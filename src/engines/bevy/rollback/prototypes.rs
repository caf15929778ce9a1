//! What entities have from their prototypes, under rollback.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Spawned;
use bevy_ggrs::{
    CloneStrategy, ComponentSnapshotPlugin, GgrsComponentSnapshots, LoadWorld, LoadWorldSystems,
    Rollback, RollbackFrameCount, RollbackId,
};

use super::super::app::BevyComponents;
use super::super::app::give::ChildHook;
use super::super::app::retune::InSession;
use super::super::app::template::Instance;
use super::adoption;

pub(super) fn plugin<C: BevyComponents>(app: &mut App) {
    adoption::register::<Instance<C>>(app.world_mut());
    let is_in_session =
        |world: &World| world.get_resource().is_some_and(|RollbackFrameCount(it)| *it > 0);
    let before_data =
        give_back::<C>.after(LoadWorldSystems::EntityFlush).before(LoadWorldSystems::Data);
    app.insert_resource(InSession(is_in_session))
        .insert_resource(ChildHook(follow_parent))
        .add_plugins(ComponentSnapshotPlugin::<CloneStrategy<Instance<C>>>::default())
        .add_systems(LoadWorld, before_data);
}

/// A child that is only shown must come back with its parent too.
fn follow_parent(world: &mut World, child: Entity) {
    if world.get(child).is_some_and(|ChildOf(parent)| world.get::<Rollback>(*parent).is_some()) {
        world.entity_mut(child).insert(Rollback);
    }
}

type Bare<C> = (Spawned, Without<Instance<C>>);

/// A respawned entity has nothing yet. The snapshots then replace what they hold.
fn give_back<C: BevyComponents>(
    bare: Query<(Entity, &RollbackId), Bare<C>>,
    snapshots: Res<GgrsComponentSnapshots<Instance<C>>>,
    frame: Res<RollbackFrameCount>,
    mut commands: Commands,
) {
    for (entity, id) in bare {
        if let Some(Instance { given: Ok(template), .. }) =
            snapshots.peek(frame.0).and_then(|all| all.get(id)).cloned()
        {
            commands.queue(move |world: &mut World| {
                template.parts.iter().for_each(|part| template.give_again(part, world, entity));
            });
        }
    }
}
