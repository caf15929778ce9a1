//! Telling a game what its saves leave out.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::any::type_name;
use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use super::super::declared::BevyComponents;
use super::super::entities::{holders, required_by};
use super::super::retune::{is_as_given, short_name};
use super::super::version::bevy_ecs;
use super::inventory::{AllDeclared, Inventory};

/// The components that are meant to be left out, or have been reported. Saving only borrows the world.
#[derive(Resource, Default)]
pub(super) struct LeftOut(pub(super) Mutex<HashSet<ComponentId>>);

/// The starts of the paths of components that we, Bevy or rollback put back.
const RESTORED: [&str; 6] = [
    "timer_dsl::",
    "bevy_ecs::hierarchy::",
    "bevy_ecs::entity_disabling::",
    "bevy_ggrs::",
    "bevy_render::",
    "bevy_camera::primitives::",
];

impl Inventory<'_> {
    /// Logs what a load of this save would get wrong.
    pub(super) fn log_losses<C: BevyComponents>(&self) {
        let world = self.world;
        let replaced: EntityHashSet = self.entities.iter().copied().collect();
        let is_held = |id| holders(world, Some(id)).any(|entity| replaced.contains(&entity));
        let name = |id| world.components().get_name(id).map(|name| name.to_string());

        let mut declared = world.get_resource::<AllDeclared>().into_iter().flat_map(|all| &all.0);
        if let Some(&id) = declared.find(|id| !self.saves(**id) && is_held(**id)) {
            log::error!(
                "a save of `{}` leaves out `{}`, which another `TimerPlugin` has, so a load would \
                 split its entity in two: name each component of one call in the other with \
                 `import component`, and save that one",
                type_name::<C>(),
                name(id).unwrap_or_default(),
            );
        }
        for id in self.unsaved_disabling() {
            if Some(id) != world.component_id::<Disabled>() && is_held(id) {
                log::warn!(
                    "an entity that `{}` disables will load as `Disabled`: call \
                     `save_component_as` for that component to keep it",
                    name(id).unwrap_or_default(),
                );
            }
        }
        self.log_left_out::<C>();
    }

    fn log_left_out<C: BevyComponents>(&self) {
        let (world, mut lost) = (self.world, Vec::new());
        let Some(LeftOut(known)) = world.get_resource() else { return };
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        let archetypes = self.entities.iter().map(|it| world.entity(*it).location().archetype_id);
        for archetype in
            archetypes.collect::<HashSet<_>>().into_iter().map(|id| &world.archetypes()[id])
        {
            for &id in archetype.components().iter().filter(|id| !self.saves(**id)) {
                let Some(info) = world.components().get_info(id).filter(|_| !known.contains(&id))
                else {
                    continue;
                };
                let path = info.name().to_string();
                // Bevy works out most of those that its own components require.
                let is_derived = info.layout().size() == 0
                    || (path.starts_with("bevy_") && !path.ends_with("::Transform"));
                let is_restored = RESTORED.iter().any(|start| path.starts_with(start))
                    || (is_derived && required_by(world, archetype).any(|required| required == id));
                let mut saved =
                    archetype.entities().iter().filter(|it| self.all.contains(&it.id()));
                if !is_restored
                    && saved.any(|it| is_as_given::<C>(world, it.id(), id) != Some(true))
                {
                    known.insert(id);
                    lost.push(short_name(world, id));
                }
            }
        }
        if !lost.is_empty() {
            lost.sort();
            log::warn!(
                "a save leaves out `{}`, so a load loses what the game put there: call `save_component` \
                 to keep a component, or `leave_out_of_saves` if that is meant",
                lost.join("`, `"),
            );
        }
    }
}
