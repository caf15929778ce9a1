//! From a world to its state.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use bevy_ecs::prelude::*;

use super::super::declared::BevyComponents;
use super::super::ends::{self, Kind};
use super::super::entities::{holders, required_by};
use super::super::template::{GlobalsOrigin, Instance, Notes, SpawnSeed};
use super::super::version::bevy_ecs;
use super::super::{retune, slots, spawn};
use super::inventory::Inventory;
use super::own::mapped;
use super::parents::SavedParent;
use super::state::{SavedEnd, SavedEntity, SavedSpawn, Undeclared, WorldState};
use crate::{EntityRef, Origins, Save};

impl<C: BevyComponents> WorldState<C> {
    /// The state of `world`.
    ///
    /// ```
    /// # use timer_dsl::{engines::bevy::*, prelude::*};
    /// # qtn! { #pragma bevy global { Int32 Score; } }
    /// # let mut app = bevy_app::App::new();
    /// # let world = app.add_plugins(TimerPlugin::<Components>::new(60)).world_mut();
    /// let before = save::checksum(&WorldState::<Components>::capture(world));
    /// world.resource_mut::<Globals>().score += 1;
    /// assert_ne!(save::checksum(&WorldState::<Components>::capture(world)), before);
    /// ```
    pub fn capture(world: &World) -> Self {
        Self::capture_with(world, ())
    }
}

#[allow(dead_code, reason = "not every version of Bevy has rollback")]
impl<C: BevyComponents> WorldState<C> {
    /// Like `capture` with nothing logged, for a caller that runs on every frame.
    pub(crate) fn capture_quietly(world: &World) -> Self {
        Self::of(world, &Inventory::of::<C>(world), ())
    }
}

impl<C: BevyComponents, X: Save> WorldState<C, X> {
    /// The state of `world`, with `extra`.
    ///
    /// ```
    /// # use bevy_app::App;
    /// # use timer_dsl::{engines::bevy::*, prelude::*};
    /// # qtn! { #pragma bevy global { Int32 Score; } }
    /// # let mut app = App::new();
    /// # let world = app.add_plugins(TimerPlugin::<Components>::new(60)).world_mut();
    /// let state = WorldState::<Components, _>::capture_with(world, String::from("Caves"));
    /// let frame = *world.resource::<Frame>();
    /// assert_eq!(state.restore(world, frame), "Caves");
    /// ```
    pub fn capture_with(world: &World, extra: X) -> Self {
        let inventory = Inventory::of::<C>(world);
        inventory.log_losses::<C>();
        Self::of(world, &inventory, extra)
    }

    fn of(world: &World, inventory: &Inventory, extra: X) -> Self {
        let entities = [&inventory.entities[..], &inventory.parents].concat();
        let disabled = inventory.disabled();
        let saved = entities.iter().map(|&entity| {
            let children = world.get::<Children>(entity).into_iter().flatten();
            let children = children.filter(|child| inventory.all.contains(*child));
            SavedEntity {
                components: slots::gather(world, Some(entity)),
                children: children.map(|child| (*child).into()).collect(),
                is_disabled: disabled.contains(&entity),
            }
        });
        let spawns = spawn::waiting(world).map(|request| SavedSpawn {
            entity: request.entity.into(),
            id: request.id.clone(),
            replaces: request.replaces,
        });
        let mut state = Self {
            resources: slots::gather(world, None),
            entities: saved.collect(),
            unreported_ends: Vec::new(),
            extra,
            undeclared: Undeclared {
                parents: SavedParent::all(&inventory.parents, world),
                spawns: spawns.collect(),
                notes: notes::<C>(world, &inventory.entities),
                seed: world.get_resource().map(|SpawnSeed(seed)| *seed).unwrap_or_default(),
                ..Undeclared::default()
            },
            origins: Origins::default(),
        };
        state.add_owed_events(world, inventory);

        let number = |place: usize| EntityRef::from_bits(place as u64 + 1);
        let numbered =
            entities.iter().enumerate().map(|(at, entity)| ((*entity).into(), number(at)));
        let mut numbers: BTreeMap<EntityRef, _> = numbered.collect();
        let map = &mut |reference| {
            let next = number(numbers.len());
            *numbers.entry(reference).or_insert(next)
        };
        let mut state = mapped(&state, map);
        let origins =
            inventory.entities.iter().map(|it| world.get::<Instance<C>>(*it).map(|it| &it.origin));
        let globals = world.get_resource::<GlobalsOrigin<C>>().map(|it| &it.0);
        state.origins = [globals].into_iter().chain(origins).collect();

        for own in super::inventory::undeclared_types::<C>(world) {
            let resource = own.is_resource.then(|| holders(world, Some(own.id)).collect());
            let holders: &Vec<_> = resource.as_ref().unwrap_or(&entities);
            state.undeclared.types.all.extend(own.save(world, holders, map));
        }
        state
    }

    fn add_owed_events(&mut self, world: &World, inventory: &Inventory) {
        let mut names = BTreeMap::new();
        for owed in ends::owed(world) {
            let kind = inventory.kinds.iter().find(|kind| kind.type_id == owed.component);
            let entity = match kind {
                Some(kind) if kind.is_resource => EntityRef::NONE,
                Some(_) if inventory.all.contains(&owed.entity) => owed.entity.into(),
                _ => continue,
            };
            let name = names.entry(owed.component).or_insert_with(|| kind.map(|it| (it.name)()));
            let end =
                SavedEnd { entity, component: name.clone().unwrap_or_default(), path: owed.path };
            match owed.kind {
                Kind::Ended => self.unreported_ends.push(end),
                kind => self.undeclared.events.push((end, kind, owed.amount)),
            }
        }
    }
}

/// Each distinct set of notes, with the entities that have it.
fn notes<C: BevyComponents>(world: &World, entities: &[Entity]) -> Vec<(Notes, Vec<EntityRef>)> {
    let (mut all, mut absent) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for &entity in entities {
        // Bevy would add a required component again.
        let archetype = &world.archetypes()[world.entity(entity).location().archetype_id];
        let lacks = absent.entry(archetype.id()).or_insert_with(|| {
            let absent = required_by(world, archetype).filter(|id| !archetype.contains(*id));
            absent.map(|id| retune::short_name(world, id)).collect::<Vec<_>>()
        });
        let mut notes = Notes { lacks: lacks.clone(), unchanged: Vec::new() };
        retune::take_notes::<C>(world, entity, &mut notes);
        if notes != Notes::default() {
            notes.lacks.sort();
            notes.lacks.dedup();
            notes.unchanged.sort();
            all.entry(notes).or_default().push(entity.into());
        }
    }
    all.into_iter().collect()
}
