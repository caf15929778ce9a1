//! Checksums that agree between peers, whose entity ids do not.

use alloc::string::String;
use alloc::vec::Vec;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;
use bevy_ggrs::{ChecksumPart, RollbackId, SaveWorld, SaveWorldSystems};

use super::super::app::entities::{SpawnOrder, ToEntity};
use crate::engines::recode::with_entities_mapped;
use crate::{EntityRef, Save, save};

impl SpawnOrder {
    /// The checksum of `value`, with each entity in it named as every peer would.
    pub(super) fn checksum<T: Save>(&self, value: &T) -> u64 {
        let mut others = Vec::new();
        let named = with_entities_mapped(value, |reference| {
            let order = reference.to_entity().and_then(|entity| self.0.get(&entity));
            EntityRef::from_bits(order.map_or_else(
                // Not rolled back, so all that peers share is which references are the same.
                || u64::MAX - place_in(&mut others, reference),
                |order| order + 1,
            ))
        });
        // Two keys merge only if one is a stale id of the other, which is a desync in itself.
        save::checksum(named.as_ref().unwrap_or(value))
    }
}

fn place_in(known: &mut Vec<EntityRef>, reference: EntityRef) -> u64 {
    known.iter().position(|other| *other == reference).unwrap_or_else(|| {
        known.push(reference);
        known.len() - 1
    }) as u64
}

/// Makes every `T` a part of the session's checksum.
pub(super) fn include<T: Component>(
    app: &mut App,
    name: &str,
    checksum: impl Fn(&T, &SpawnOrder) -> u64 + Send + Sync + 'static,
) {
    // The parts are combined by XOR, in which equal ones of two types would cancel out.
    let seed = save::checksum(&String::from(name));
    let part = app.world_mut().spawn(ChecksumPart::default()).id();
    let update = move |values: Query<(Entity, &T, Has<RollbackId>, Has<IsResource>)>,
                       order: Res<SpawnOrder>,
                       mut parts: Query<&mut ChecksumPart>|
          -> Result {
        let shared =
            values.iter().filter(|(.., is_rolled_back, is_resource)| is_rolled_back | is_resource);
        let each = shared.map(|(entity, value, ..)| {
            save::checksum(&(seed, order.0.get(&entity).copied(), checksum(value, &order)))
        });
        parts.get_mut(part)?.0 = each.map(u128::from).sum();
        Ok(())
    };
    app.add_systems(SaveWorld, update.in_set(SaveWorldSystems::Checksum));
}
