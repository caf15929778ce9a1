//! Plain entities that get `Rollback` in a step, with their first rolled-back component.
//!
//! No earlier snapshot has such an entity, so `bevy_ggrs` would despawn it on a rollback, and
//! nothing would spawn it again. It is made plain again instead.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use bevy_app::App;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, LoadWorld, LoadWorldSystems, Rollback, RollbackFrameCount,
    RollbackId,
};

use super::super::app::entities::SpawnOrder;
use super::respawn::is_within_reach;

pub(super) fn plugin(app: &mut App) {
    let before_despawns =
        undo.after(LoadWorldSystems::EntityResurrect).before(LoadWorldSystems::Entity);
    app.init_resource::<Adoptions>()
        .add_observer(note)
        .add_systems(AdvanceWorld, start_step.before(AdvanceWorldSystems::First))
        .add_systems(AdvanceWorld, end_step.after(AdvanceWorldSystems::Last))
        .add_systems(LoadWorld, before_despawns);
}

#[derive(Resource, Default)]
struct Adoptions {
    /// The components that bring `Rollback` with them.
    components: Vec<ComponentId>,
    /// The change ticks around each recent step. The one under way has no end.
    steps: BTreeMap<i32, (Tick, Option<Tick>)>,
    recent: Vec<Adoption>,
}

struct Adoption {
    entity: Entity,
    frame: i32,
    /// The frame whose step spawned it, if that was a recent one.
    spawned_on: Option<i32>,
}

pub(super) fn register<T: Component>(world: &mut World) {
    let id = world.register_component::<T>();
    world.get_resource_or_init::<Adoptions>().components.push(id);
}

fn start_step(world: &mut World) {
    let (now, tick) = (world.resource::<RollbackFrameCount>().0, world.increment_change_tick());
    world.resource_scope(|world, mut adoptions: Mut<Adoptions>| {
        let is_recent = |frame| frame < now && is_within_reach(frame, now, world.resource());
        adoptions.recent.retain(|adoption| is_recent(adoption.frame));
        adoptions.steps.retain(|frame, _| is_recent(*frame));
        adoptions.steps.insert(now, (tick, None));
    });
}

fn end_step(world: &mut World) {
    let tick = world.increment_change_tick();
    if let Some(mut step) = world.resource_mut::<Adoptions>().steps.last_entry() {
        step.get_mut().1 = Some(tick);
    }
}

fn note(added: On<Add, RollbackId>, mut world: DeferredWorld) {
    let (spawned, now) = (world.entity(added.entity).spawn_tick(), world.read_change_tick());
    let adoptions = world.resource_mut::<Adoptions>().into_inner();
    let Some((&frame, (_, None))) = adoptions.steps.last_key_value() else { return };
    let spawned_on = adoptions.steps.iter().rev().find_map(|(frame, (start, end))| {
        let is_after = |tick: &Tick| spawned.is_newer_than(*tick, now);
        (is_after(start) && !end.as_ref().is_some_and(is_after)).then_some(*frame)
    });
    if spawned_on != Some(frame) {
        adoptions.recent.push(Adoption { entity: added.entity, frame, spawned_on });
    }
}

fn undo(world: &mut World) {
    let target = world.resource::<RollbackFrameCount>().0;
    let adoptions = world.resource_mut::<Adoptions>().into_inner();
    let undone: Vec<_> = adoptions.recent.extract_if(.., |it| it.frame > target).collect();
    // One that a later step spawned will be spawned again, so it may go.
    for Adoption { entity, .. } in undone.iter().filter(|it| it.spawned_on <= Some(target)) {
        let components = world.resource::<Adoptions>().components.clone();
        world.resource_mut::<SpawnOrder>().0.remove(entity);
        match world.get_entity_mut(*entity) {
            Ok(mut entity) => {
                _ = entity.remove::<(Rollback, RollbackId)>().remove_by_ids(&components)
            }
            Err(_) => log::error!(
                "a rollback cannot bring back {entity}, which was despawned soon after it got its \
                 first rolled-back component: spawn it with `Rollback`, or use `despawn_rollback`"
            ),
        }
    }
}
