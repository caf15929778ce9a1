//! Searching the world for one type of component.

use alloc::vec::Vec;
use core::any::TypeId;
use core::mem;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::event::EventKey;
use bevy_ecs::prelude::*;

use super::super::declared::Declared;
use super::super::entities::{SortKey, SpawnOrder};
use super::super::version::bevy_ecs;
use super::events::{self, Due};
use super::marks::{Amount, Look, Marks};
use super::place::Place;
use crate::Frame;

/// The marks of one component of one entity.
#[derive(Clone)]
pub(super) struct Record {
    pub(super) key: SortKey,
    pub(super) watcher: u32,
    pub(super) entity: Entity,
    pub(super) marks: Marks,
}

pub(super) struct Watcher {
    pub(super) component: TypeId,
    pub(super) events: [EventKey; 4],
    /// Which of them had an observer at the last search.
    pub(super) observed: [bool; 4],
    pub(super) finder: alloc::boxed::Box<dyn Find>,
    pub(super) trigger: fn(&mut World, Due),
}

impl Watcher {
    pub(super) fn of<T: Declared>(world: &mut World) -> Self {
        // A query that is made while no component counts as disabling sees every entity.
        let none = DefaultQueryFilters::empty();
        let filters = mem::replace(&mut *world.resource_mut::<DefaultQueryFilters>(), none);
        let all = world.query();
        *world.resource_mut() = filters;
        Self {
            component: TypeId::of::<T>(),
            events: events::keys::<T>(world),
            observed: [false; 4],
            finder: alloc::boxed::Box::new(Finder::<T> { all, enabled: None }),
            trigger: events::trigger::<T>,
        }
    }

    pub(super) fn observed_now(&self, world: &World) -> [bool; 4] {
        self.events.map(|event| {
            world.observers().try_get_observers(event).is_some_and(|observers| {
                !observers.global_observers().is_empty() || !observers.entity_observers().is_empty()
            })
        })
    }
}

/// One search for components that have no record yet.
pub(super) struct Search<'a> {
    pub(super) watcher: u32,
    pub(super) look: Look<'a>,
    /// If given, only components that changed after this are looked at.
    pub(super) since: Option<Tick>,
    pub(super) known: &'a EntityHashSet,
    pub(super) found: &'a mut Vec<Record>,
    /// The frame that is about to come, and where to put what a first look on it will find.
    pub(super) next: Option<(&'a Frame, &'a mut Vec<Record>)>,
}

pub(super) trait Find: Send + Sync {
    fn search(&mut self, world: &World, search: Search<'_>);

    /// Looks at a record's component again, which may be gone.
    fn update(&mut self, world: &World, record: &mut Record, look: Look<'_>);

    /// The record's first event that is still true, unless its entity is disabled.
    fn take_due(&mut self, world: &World, record: &mut Record, look: Look<'_>) -> Option<Due>;

    fn place(&mut self, world: &World, entity: Entity, ordinal: u32) -> Place;
}

struct Finder<T: Declared> {
    all: QueryState<(Entity, Ref<'static, T>)>,
    /// It is made at first use, when the app has registered its disabling components.
    enabled: Option<QueryState<&'static T>>,
}

impl Search<'_> {
    /// Out of line, so that the loop over all entities stays a few instructions long.
    #[inline(never)]
    fn add<T: Declared>(&mut self, entity: Entity, component: &T, key: SortKey) {
        if !self.known.is_empty() && self.known.contains(&entity) {
            return;
        }
        let (watcher, marks) = (self.watcher, Marks::of(component, self.look));
        if marks.are_needed() {
            self.found.push(Record { key, watcher, entity, marks });
        } else if let Some((frame, upcoming)) = &mut self.next {
            let marks = Marks::of(component, Look { frame, is_first: true, ..self.look });
            upcoming.push(Record { key, watcher, entity, marks });
        }
    }
}

impl<T: Declared> Find for Finder<T> {
    fn search(&mut self, world: &World, mut search: Search<'_>) {
        // Copies, which the loops can keep in registers.
        let now = *search.look.frame;
        let next = search.next.as_ref().map_or(now, |(next, _)| **next);
        let look = Look { frame: &now, ..search.look };
        let changed = search.since.map(|since| Changes::between(since, world.read_change_tick()));
        let order = world.get_resource::<SpawnOrder>();

        let Ok(tables) = self.all.contiguous_iter(world) else {
            // Resources and sparse components are in no table.
            return self.all.iter(world).for_each(|(entity, component)| {
                if changed.is_none_or(|changed| changed.has(component.last_changed()))
                    && look.may_find(&*component, &next)
                {
                    search.add(entity, &*component, SortKey::of(entity, world));
                }
            });
        };
        for (entities, components) in tables {
            let mut check = |from: usize, components: &[T]| {
                for (at, component) in components.iter().enumerate() {
                    if look.may_find(component, &next) {
                        let entity = entities[from + at];
                        search.add(entity, component, SortKey::of_entity(entity, order));
                    }
                }
            };
            let Some(changed) = changed else {
                check(0, &components);
                continue;
            };
            // A whole chunk of ticks is compared with a few vector instructions.
            const CHUNK: usize = 32;
            for (chunk, ticks) in components.changed_ticks_slice().chunks(CHUNK).enumerate() {
                if ticks.iter().fold(false, |any, tick| any | changed.has(*tick)) {
                    for (at, tick) in (chunk * CHUNK..).zip(ticks) {
                        if changed.has(*tick) {
                            check(at, &components[at..=at]);
                        }
                    }
                }
            }
        }
    }

    fn update(&mut self, world: &World, record: &mut Record, look: Look<'_>) {
        match self.all.get(world, record.entity) {
            Ok((_, component)) => record.marks.update(&*component, look),
            Err(_) => record.marks = Marks::default(),
        }
    }

    fn take_due(&mut self, world: &World, record: &mut Record, look: Look<'_>) -> Option<Due> {
        let new = || world.try_query().expect("the component was registered with its watcher");
        let component = self.enabled.get_or_insert_with(new).get(world, record.entity).ok()?;
        record.marks.update(component, look);
        let mark = record.marks.list.iter_mut().find(|mark| mark.is_due)?;
        mark.is_due = false;
        let amount = mem::replace(&mut mark.owed, Amount::NONE);
        let place = Place::of(component, mark.ordinal);
        Some(Due { entity: record.entity, kind: mark.kind, place, amount })
    }

    fn place(&mut self, world: &World, entity: Entity, ordinal: u32) -> Place {
        world.get::<T>(entity).map(|component| Place::of(component, ordinal)).unwrap_or_default()
    }
}

/// A range of change ticks, which wrap around.
#[derive(Clone, Copy)]
struct Changes {
    first: u32,
    count: u32,
}

impl Changes {
    fn between(since: Tick, now: Tick) -> Self {
        Self { first: since.get().wrapping_add(1), count: now.get().wrapping_sub(since.get()) }
    }

    #[inline]
    fn has(self, tick: Tick) -> bool {
        tick.get().wrapping_sub(self.first) < self.count
    }
}
