//! Saving and loading the declared components of a world.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::hierarchy::{ChildOf, Children};
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;

use super::declared::{BevyComponents, Declared, SlotVisitor, with_defaults};
use super::ends::{self, End};
use super::entities::{SortKey, ToEntity};
use super::spawn::Insert;
use crate::__private::schema::Schema;
use crate::{EntityRef, Frame, Prototype, Save, save};
use timer_runtime::__private::bevy::with_entities_mapped;

/// Saves and loads a world in a call each. [`WorldState`] says what that covers.
///
/// ```
/// # use bevy_app::App;
/// # use timer_dsl::{engines::bevy::*, prelude::*};
/// qtn! {
///     #pragma bevy
///     global { Int32 Score; }
/// }
///
/// let mut app = App::new();
/// let world = app.add_plugins(TimerPlugin::<Components>::new(60)).world_mut();
/// let bytes = world.save_state::<Components>()?;
/// world.resource_mut::<Globals>().score = 7;
/// world.load_state::<Components>(&bytes)?;
/// assert_eq!(world.resource::<Globals>().score, 0);
/// # Ok::<(), save::Error>(())
/// ```
pub trait WorldSaves {
    /// The [`Frame`] and the [`WorldState`], as the bytes of a save.
    ///
    /// # Panics
    /// If the world has no `Frame`.
    fn save_state<C: BevyComponents>(&self) -> Result<Vec<u8>, save::Error>;

    /// Replaces the `Frame` and the state by those of a save. After an error nothing has changed.
    ///
    /// A save from a game with another rate is converted to this world's.
    fn load_state<C: BevyComponents>(&mut self, bytes: &[u8]) -> Result<(), save::Error>;
}

impl WorldSaves for World {
    fn save_state<C: BevyComponents>(&self) -> Result<Vec<u8>, save::Error> {
        save::to_vec(self.resource(), &WorldState::<C>::capture(self))
    }

    fn load_state<C: BevyComponents>(&mut self, bytes: &[u8]) -> Result<(), save::Error> {
        let (mut frame, mut state) = save::from_slice::<WorldState<C>>(bytes)?;
        if let Some(rate) = self.get_resource().map(Frame::update_rate)
            && rate != frame.update_rate()
        {
            frame = frame.with_rate(rate);
            state = save::resume(bytes, &frame)?;
        }
        state.restore(self, frame);
        Ok(())
    }
}

/// `Globals` and every entity that has a component of `C`, as plain data for the calls of
/// [`save`]: files, versions, migrations, checksums and diffs.
///
/// Entities are numbered awith_defaults, so equal worlds give equal states whatever their entity ids.
/// References between them are kept, as are `Children` and `Disabled`. A reference to any other
/// entity comes back as one to a despawned entity. `X` is state of your own that is saved along
/// and has its references kept too.
#[derive(Save, Clone, Debug, PartialEq)]
#[qtn(crate = crate)]
pub struct WorldState<C, X = ()> {
    /// Holds only `Globals`.
    resources: C,
    /// A reference to one is its place, counted from 1.
    entities: Vec<SavedEntity<C>>,
    unreported_ends: Vec<SavedEnd>,
    extra: X,
}

#[derive(Save, Clone, Debug, PartialEq)]
#[qtn(crate = crate)]
struct SavedEntity<C> {
    components: C,
    children: Vec<EntityRef>,
    is_disabled: bool,
}

/// A timer that has stopped, and whose `TimerEnded` is yet to come.
#[derive(Save, Clone, Debug, PartialEq)]
#[qtn(crate = crate)]
struct SavedEnd {
    /// None for `Globals`.
    entity: EntityRef,
    component: String,
    path: String,
}

impl<C: BevyComponents> WorldState<C> {
    /// The state of `world`.
    pub fn capture(world: &World) -> Self {
        Self::capture_with(world, ())
    }
}

impl<C: BevyComponents, X: Save> WorldState<C, X> {
    /// The state of `world`, with `extra`.
    pub fn capture_with(world: &World, extra: X) -> Self {
        let inventory = Inventory::of::<C>(world);
        let mut entities: Vec<_> = inventory.entities.iter().copied().collect();
        entities.sort_by_cached_key(|entity| SortKey::of(*entity, world));
        let state = Self {
            resources: Gather { world, entity: None }.all(),
            entities: entities.iter().map(|entity| inventory.saved(*entity)).collect(),
            unreported_ends: inventory.saved_ends(),
            extra,
        };
        let number = |place: usize| EntityRef::from_bits(place as u64 + 1);
        let mut numbers: BTreeMap<EntityRef, _> = entities
            .iter()
            .enumerate()
            .map(|(at, entity)| ((*entity).into(), number(at)))
            .collect();
        state.mapped(|reference| {
            let next = number(numbers.len());
            *numbers.entry(reference).or_insert(next)
        })
    }

    /// Despawns every entity that has a component of `C`, with its children. Then sets the frame
    /// and `Globals`, spawns this state's entities, and gives back the extra state.
    ///
    /// `frame` is the one that the state was captured on, or that `save::resume` put it on.
    pub fn restore(self, world: &mut World, frame: Frame) -> X {
        for entity in Inventory::of::<C>(world).entities {
            // It may have gone with its parent.
            let _ = world.try_despawn(entity);
        }
        world.insert_resource(frame);

        let mut entities: Vec<_> = self.entities.iter().map(|_| world.spawn_empty().id()).collect();
        entities.sort_by_key(|entity| entity.index_u32());
        let mut by_number: BTreeMap<u64, _> = (1..).zip(entities.iter().copied()).collect();
        let mut state = self.mapped(|number| {
            (*by_number.entry(number.to_bits()).or_insert_with(|| despawned(world))).into()
        });

        state.resources.visit_slots(&mut RestoreGlobals(world));
        for (&entity, saved) in entities.iter().zip(&mut state.entities) {
            saved.components.visit_slots(&mut Insert { world, entity });
        }
        for (&entity, saved) in entities.iter().zip(&state.entities) {
            saved.relate(entity, world);
        }
        let unreported = Inventory::of::<C>(world).restored_ends(state.unreported_ends);
        ends::restart(world, unreported);
        state.extra
    }

    fn mapped(&self, one_to_one: impl FnMut(EntityRef) -> EntityRef) -> Self {
        with_entities_mapped(self, one_to_one).expect("references that differed still do")
    }
}

fn despawned(world: &mut World) -> Entity {
    let entity = world.spawn_empty().id();
    world.despawn(entity);
    entity
}

impl<C> SavedEntity<C> {
    /// Observers may have despawned any of the entities by now.
    fn relate(&self, entity: Entity, world: &mut World) {
        for child in self.children.iter().filter_map(|child| child.to_entity()) {
            if world.get_entity(entity).is_ok()
                && let Ok(mut child) = world.get_entity_mut(child)
            {
                child.insert(ChildOf(entity));
            }
        }
        if let (true, Ok(mut entity)) = (self.is_disabled, world.get_entity_mut(entity)) {
            entity.insert(Disabled);
        }
    }
}

/// What a world has of a set of components.
struct Inventory<'a> {
    world: &'a World,
    entities: EntityHashSet,
    kinds: Vec<Kind>,
}

struct Kind {
    id: TypeId,
    name: fn() -> String,
    /// The entity that holds `Globals`.
    resource: Option<Entity>,
}

impl<'a> Inventory<'a> {
    fn of<C: BevyComponents>(world: &'a World) -> Self {
        let mut inventory = Self { world, entities: EntityHashSet::new(), kinds: Vec::new() };
        C::default().visit_slots(&mut inventory);
        inventory
    }

    fn holders<T: Declared>(&self) -> Vec<Entity> {
        let query = self.world.try_query_filtered::<Entity, (With<T>, Allow<Disabled>)>();
        query.map(|mut query| query.iter(self.world).collect()).unwrap_or_default()
    }

    fn add_kind<T: Declared>(&mut self, resource: Option<Entity>) {
        let name = || {
            let schema = Schema::of::<T>();
            schema.type_name(schema.root())
        };
        self.kinds.push(Kind { id: TypeId::of::<T>(), name, resource });
    }

    fn saved<C: BevyComponents>(&self, entity: Entity) -> SavedEntity<C> {
        let children = self.world.get::<Children>(entity).into_iter().flatten();
        SavedEntity {
            components: Gather { world: self.world, entity: Some(entity) }.all(),
            children: children
                .filter(|child| self.entities.contains(*child))
                .map(|child| (*child).into())
                .collect(),
            is_disabled: self.world.get::<Disabled>(entity).is_some(),
        }
    }

    fn saved_ends(&self) -> Vec<SavedEnd> {
        let saved = ends::unreported(self.world).into_iter().filter_map(|end| {
            let kind = self.kinds.iter().find(|kind| kind.id == end.component)?;
            let entity = if kind.resource.is_some() { EntityRef::NONE } else { end.entity.into() };
            Some(SavedEnd { entity, component: (kind.name)(), path: end.path })
        });
        saved.collect()
    }

    fn restored_ends(&self, saved: Vec<SavedEnd>) -> VecDeque<End> {
        let names: Vec<_> = self.kinds.iter().map(|kind| (kind.name)()).collect();
        let restored = saved.into_iter().filter_map(|end| {
            let kind = &self.kinds[names.iter().position(|name| *name == end.component)?];
            let entity = kind.resource.or(end.entity.to_entity())?;
            Some(End { entity, component: kind.id, path: end.path })
        });
        restored.collect()
    }
}

impl SlotVisitor for Inventory<'_> {
    fn component<T: Declared>(&mut self, _: &mut Option<T>) {
        self.entities.extend(self.holders::<T>());
        self.add_kind::<T>(None);
    }

    fn globals<G: Declared + Resource + Prototype>(&mut self, _: &mut Option<G>) {
        self.add_kind::<G>(self.holders::<G>().pop());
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

    fn globals<G: Declared + Resource + Prototype>(&mut self, slot: &mut Option<G>) {
        *slot = self.world.get_resource().filter(|_| self.entity.is_none()).cloned();
    }
}

struct RestoreGlobals<'a>(&'a mut World);

impl SlotVisitor for RestoreGlobals<'_> {
    fn component<T: Declared>(&mut self, _: &mut Option<T>) {}

    /// A save from before the game had `Globals` gets the declared defaults.
    fn globals<G: Declared + Resource + Prototype>(&mut self, slot: &mut Option<G>) {
        let globals = slot.take().unwrap_or_else(|| with_defaults(self.0.resource()));
        self.0.insert_resource(globals);
    }
}
