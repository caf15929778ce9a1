//! Which of a game's visibility filters hide a whole entity, and so its events.
//!
//! Replicon does not say. But it drops the priority of an entity that a client has lost sight of, so
//! each filter is tried once on an entity that does not exist.

use alloc::vec::Vec;

use bevy_ecs::prelude::*;
use bevy_replicon::prelude::PriorityMap;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::{FilterBit, FiltersMask};

#[derive(Default)]
pub(super) struct Filters {
    /// A bit for each filter.
    tried: u32,
    hiding: u32,
    /// The trials that wait for replicon, each with its client.
    open: Vec<(Entity, FilterBit)>,
}

impl Filters {
    /// Call it before replicon sends, for each mask that `hide` will be asked about.
    pub(super) fn try_out(&mut self, mask: FiltersMask, client: Entity, world: &mut World) {
        for bit in mask.iter() {
            if self.tried >> *bit & 1 == 0 {
                self.tried |= 1 << *bit;
                self.open.push((client, bit));
                let mut client = world.entity_mut(client);
                client.get_mut::<PriorityMap>().map(|mut all| all.insert(probe(bit), 1.0));
                set_visible(&mut client, bit, false);
            }
        }
    }

    /// Call it after replicon has sent.
    pub(super) fn conclude(&mut self, world: &mut World) {
        for (client, bit) in self.open.drain(..) {
            let Ok(mut client) = world.get_entity_mut(client) else { continue };
            let kept = client.get_mut::<PriorityMap>().map(|mut all| all.remove(&probe(bit)));
            self.hiding |= u32::from(kept == Some(None)) << *bit;
            set_visible(&mut client, bit, true);
        }
    }

    pub(super) fn hide(&self, mask: FiltersMask) -> bool {
        mask.iter().any(|bit| self.hiding >> *bit & 1 == 1)
    }
}

fn set_visible(client: &mut EntityWorldMut<'_>, bit: FilterBit, is_visible: bool) {
    if let Some(mut visibility) = client.get_mut::<ClientVisibility>() {
        visibility.set(probe(bit), bit, is_visible);
    }
}

fn probe(bit: FilterBit) -> Entity {
    Entity::from_raw_u32(u32::MAX - 2 - u32::from(*bit)).expect("only the last index is invalid")
}
