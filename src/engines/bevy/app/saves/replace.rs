//! Replacing the entities and resources of a world by those of a state. Nothing here can fail.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::entity_disabling::{DefaultQueryFilters, Disabled};
use bevy_ecs::prelude::*;

use super::super::bundle::DynamicBundle;
use super::super::declared::{
    BevyComponents, Declared, DeclaredGlobals, SlotVisitor, with_defaults,
};
use super::super::ends::{self, Amount, Kind, Owed};
use super::super::entities::{ToEntity, holders};
use super::super::loading::LoadStatus;
use super::super::retune::{self, Finder};
use super::super::spawn::Request;
use super::super::template::{GlobalsOrigin, Instance, Notes, SpawnSeed};
use super::super::version::bevy_ecs;
use super::inventory::{self, Inventory};
use super::own::{Loaded, mapped};
use super::parents::SavedParent;
use super::state::{SavedEnd, WorldState};
use crate::{EntityRef, Frame, Origin, Prototypes, Save};

/// The values of each of the game's own types.
pub(super) type Own = Vec<(ComponentId, Loaded)>;

impl<C: BevyComponents, X: Save> WorldState<C, X> {
    pub(super) fn replace_world(mut self, world: &mut World, frame: Frame, own: Own) -> X {
        let was_loading = world.get_resource().is_some_and(LoadStatus::is_loading);
        LoadStatus::set(world, true);
        let Inventory { entities: old, parents, .. } = Inventory::of::<C>(world);
        // This numbers them, so that a level which was built anew finds its root.
        SavedParent::all(&parents, world);
        for entity in old {
            // It may have gone with its parent.
            let _ = world.try_despawn(entity);
        }
        world.insert_resource(frame);

        let (entities, kept) = self.find_entities(world);
        let mut by_number: BTreeMap<u64, _> = (1..).zip(entities.iter().copied()).collect();
        let disabling: Vec<_> = world.resource::<DefaultQueryFilters>().disabling_ids().collect();
        let map = &mut |number: EntityRef| {
            (*by_number.entry(number.to_bits()).or_insert_with(|| despawned(world))).into()
        };
        let origins = core::mem::take(&mut self.origins);
        let mut state = mapped(&self, map);
        let mut origins: Vec<_> = (0..=entities.len()).map(|at| origins.get(at).cloned()).collect();
        let mut notes = EntityHashMap::new();
        for (shared, holders) in core::mem::take(&mut state.undeclared.notes) {
            let shared = Arc::new(shared);
            notes.extend(holders.iter().filter_map(|it| Some((it.to_entity()?, shared.clone()))));
        }
        // Disabling components come last, so that the queries of `Add` observers find the entity.
        let [mut first, mut last] = [(); 2].map(|()| EntityHashMap::<DynamicBundle>::new());
        let mut resources = Vec::new();
        for (id, loaded) in own {
            let bundles = if disabling.contains(&id) { &mut last } else { &mut first };
            loaded(map, &mut |holder, push| match holder.to_entity() {
                Some(entity) => push(bundles.entry(entity).or_default()),
                None => resources.push((id, push)),
            });
        }

        let is_retuned = state.retune(&mut origins, world);
        world.insert_resource(SpawnSeed(state.undeclared.seed));
        world.remove_resource::<GlobalsOrigin<C>>();
        origins[0]
            .take()
            .into_iter()
            .for_each(|origin| world.insert_resource(GlobalsOrigin(origin)));
        state.resources.visit_slots(&mut RestoreGlobals(world));
        for (id, push) in resources {
            let (mut bundle, holder) =
                (DynamicBundle::default(), world.resource_entities().get(id));
            push(&mut bundle);
            let holder = holder.unwrap_or_else(|| world.spawn_empty().id());
            bundle.insert(world, holder);
        }
        let new = || entities.iter().copied().enumerate().filter(|(_, it)| !kept.contains(it));
        let (mut finder, no_notes) = (Finder::default(), Arc::default());
        for (at, entity) in new() {
            let mut bundle = first.remove(&entity).unwrap_or_default();
            let notes = notes.get(&entity).unwrap_or(&no_notes);
            if let Some(origin) = origins[at + 1].take() {
                // Observers of the saved components see the others, as they do on a spawn.
                finder
                    .find(&origin, world)
                    .inspect(|it| retune::restore_parts(notes, it, world, entity));
                bundle.push(Instance { origin, given: Err(notes.clone()) });
            }
            state.entities[at].components.visit_slots(&mut bundle);
            bundle.insert(world, entity);
        }
        state.link_children(world, &entities, &kept);
        for (at, entity) in new() {
            let mut bundle = last.remove(&entity).unwrap_or_default();
            if state.entities[at].is_disabled {
                bundle.push(Disabled);
            }
            bundle.insert(world, entity);
        }
        retune::refresh::<C>(world, &entities, is_retuned);
        notes.iter().for_each(|(entity, notes)| remove_lacking(world, *entity, notes));
        world.flush();
        ends::restart(world, state.owed_events(world));
        LoadStatus::set(world, was_loading);

        // These never had their components, so for observers they are spawns.
        for spawn in state.undeclared.spawns {
            if let Some(entity) = spawn.entity.to_entity() {
                Request { entity, id: spawn.id, replaces: spawn.replaces }.fill(world);
            }
        }
        state.extra
    }

    /// Brings `Globals` and the entities up to date with the data, and says whether any changed.
    fn retune(&mut self, origins: &mut [Option<Origin<C>>], world: &World) -> bool {
        let Some(prototypes) = world.get_resource::<Prototypes<C>>() else { return false };
        let all = [&mut self.resources]
            .into_iter()
            .chain(self.entities.iter_mut().map(|it| &mut it.components));
        let all = all.zip(origins).filter_map(|(it, origin)| Some((it, origin.as_mut()?)));
        prototypes.retune(all, world.resource()) > 0
    }

    /// An entity for each saved one, and the parents among them that the world had already.
    fn find_entities(&self, world: &mut World) -> (Vec<Entity>, EntityHashSet) {
        let (mut kept, mut parents) = (EntityHashSet::new(), BTreeMap::new());
        for parent in &self.undeclared.parents {
            let found = parent.find(world, &kept);
            kept.extend(found);
            parents.insert(parent.entity.to_bits(), (parent, found));
        }
        let numbers = 1..=self.entities.len() as u64;
        let found = |number| parents.get(&number).and_then(|(_, found)| *found);
        let missing = numbers.clone().filter(|number| found(*number).is_none());
        let mut spawned: Vec<_> = missing.map(|_| world.spawn_empty().id()).collect();
        // The next save takes entities by their index, which must keep them in this order.
        spawned.sort_by_key(|entity| entity.index_u32());
        let mut spawned = spawned.into_iter();
        let entities: Vec<_> =
            numbers.filter_map(|it| found(it).or_else(|| spawned.next())).collect();

        for (number, &entity) in (1..).zip(&entities) {
            if let Some((parent, found)) = parents.get(&number) {
                parent.remember(entity, world);
                if let (None, Some(name)) = (found, parent.name()) {
                    world.entity_mut(entity).insert(name);
                }
            }
        }
        (entities, kept)
    }

    /// Gives each child its parent, unless the world has kept both.
    fn link_children(&self, world: &mut World, entities: &[Entity], kept: &EntityHashSet) {
        for (&parent, saved) in entities.iter().zip(&self.entities) {
            let children = saved.children.iter().filter_map(|child| child.to_entity());
            for child in children.filter(|child| !kept.contains(child) || !kept.contains(&parent)) {
                // Observers may have despawned either by now.
                if world.get_entity(parent).is_ok()
                    && let Ok(mut child) = world.get_entity_mut(child)
                {
                    child.insert(ChildOf(parent));
                }
            }
        }
    }

    fn owed_events(&self, world: &World) -> Vec<Owed> {
        let ends = self.unreported_ends.iter().map(|end| (end, Kind::Ended, Amount::ONCE));
        let others = self.undeclared.events.iter().map(|(end, kind, amount)| (end, *kind, *amount));
        let kinds = inventory::kinds::<C>(world);
        let names =
            core::cell::LazyCell::new(|| kinds.iter().map(|it| (it.name)()).collect::<Vec<_>>());
        let owed = ends.chain(others).filter_map(|(end, kind, amount)| {
            let SavedEnd { entity, component, path } = end;
            let of = kinds[names.iter().position(|name| name == component)?];
            let entity =
                if of.is_resource { holders(world, of.id).next() } else { entity.to_entity() };
            Some(Owed { entity: entity?, component: of.type_id, path: path.clone(), kind, amount })
        });
        owed.collect()
    }
}

/// Takes away what the game had removed, and Bevy has added again as a required component.
fn remove_lacking(world: &mut World, entity: Entity, notes: &Notes) {
    let found = world.get_entity(entity).ok().filter(|_| !notes.lacks.is_empty());
    let mut ids = found.map(|it| it.archetype().components().to_vec()).unwrap_or_default();
    ids.retain(|id| notes.lacks.contains(&retune::short_name(world, *id)));
    if !ids.is_empty() {
        world.entity_mut(entity).remove_by_ids(&ids);
    }
}

fn despawned(world: &mut World) -> Entity {
    let entity = world.spawn_empty().id();
    world.despawn(entity);
    entity
}

struct RestoreGlobals<'a>(&'a mut World);

impl SlotVisitor for RestoreGlobals<'_> {
    fn component<T: Declared>(&mut self, _: &mut Option<T>) {}

    /// A save from before the game had `Globals` gets the declared defaults.
    fn globals<G: DeclaredGlobals>(&mut self, slot: &mut Option<G>) {
        let globals = slot.take().unwrap_or_else(|| with_defaults(self.0.resource()));
        self.0.insert_resource(globals);
    }
}
