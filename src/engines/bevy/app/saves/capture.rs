//! From a world to its state.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use bevy_ecs::prelude::*;

use super::super::declared::{BevyComponents, Declared, DeclaredGlobals, SlotVisitor};
use super::super::ends::{self, Kind};
use super::super::entities::holders;
use super::super::spawn;
use super::super::version::bevy_ecs;
use super::inventory::Inventory;
use super::own::{self, mapped};
use super::parents::SavedParent;
use super::state::{SavedEnd, SavedEntity, SavedSpawn, Undeclared, WorldState};
use crate::{EntityRef, Save};

impl<C: BevyComponents> WorldState<C> {
    /// The state of `world`.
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

    /// Takes out the game's own types, whose bytes say nothing in a diff, and gives a checksum of each.
    pub(crate) fn take_own_types(&mut self, world: &World) -> BTreeMap<String, u64> {
        let checksums = self.undeclared.types.drain(..).filter_map(|saved| {
            let checksum = own::named(world, &saved.name)?.checksum(&saved)?;
            Some((saved.name, checksum))
        });
        checksums.collect()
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
                components: Gather { world, entity: Some(entity) }.all(),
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
            resources: Gather { world, entity: None }.all(),
            entities: saved.collect(),
            unreported_ends: Vec::new(),
            extra,
            undeclared: Undeclared {
                parents: SavedParent::all(&inventory.parents, world),
                spawns: spawns.collect(),
                ..Undeclared::default()
            },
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

        let declared = super::inventory::declared_kinds::<C>(world);
        for own in own::types(world) {
            if declared.iter().all(|kind| kind.id != Some(own.id)) {
                let resource = own.is_resource.then(|| holders(world, Some(own.id)).collect());
                let holders: &Vec<_> = resource.as_ref().unwrap_or(&entities);
                state.undeclared.types.extend(own.save(world, holders, map));
            }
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

/// Takes an entity's components or, with no entity, `Globals`.
struct Gather<'a> {
    world: &'a World,
    entity: Option<Entity>,
}

impl Gather<'_> {
    fn all<C: BevyComponents>(mut self) -> C {
        let mut components = C::default();
        components.visit_slots(&mut self);
        components
    }
}

impl SlotVisitor for Gather<'_> {
    fn component<T: Declared>(&mut self, slot: &mut Option<T>) {
        *slot = self.entity.and_then(|entity| self.world.get(entity)).cloned();
    }

    fn globals<G: DeclaredGlobals>(&mut self, slot: &mut Option<G>) {
        *slot = self.world.get_resource().filter(|_| self.entity.is_none()).cloned();
    }
}
