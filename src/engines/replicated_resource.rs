//! Making replicon's own `replicate_resource` work for `Globals`, which the plugin inserts at once.

use core::any::{Any, type_name};

use bevy_ecs::world::World;
use bevy_replicon::prelude::{Replicated, Signature};
use bevy_replicon::shared::replication::rules::ReplicationRules;

/// If the game replicates `R`, tells replicon that the server's and a client's are the same one.
///
/// `world` may be of a version of Bevy that replicon does not know.
pub(super) fn pair<R: 'static>(world: &mut dyn Any) -> Option<()> {
    let world = world.downcast_mut::<World>()?;
    let id = world.components().get_id(core::any::TypeId::of::<R>())?;
    let mut rules = world.get_resource::<ReplicationRules>()?.iter();
    rules.find(|rule| rule.components.iter().any(|component| component.id == id))?;
    let holder = world.resource_entities().get(id)?;
    world.entity_mut(holder).insert_if_new((Replicated, Signature::from(type_name::<R>())));
    Some(())
}
