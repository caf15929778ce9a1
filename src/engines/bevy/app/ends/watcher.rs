//! Searching the world for one type of component.

use alloc::vec::Vec;
use core::any::TypeId;
use core::mem;
use core::ops::Range;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::event::EventKey;
use bevy_ecs::prelude::*;

use super::super::declared::Declared;
use super::super::entities::{SortKey, SpawnOrder};
use super::super::version::bevy_ecs;
use super::events::{self, Due, Trigger};
use super::marks::{Amount, Kind, Look, Marks};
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
    pub(super) events: [EventKey; Kind::COUNT],
    /// Which of them had an observer at the last search.
    pub(super) observed: [bool; Kind::COUNT],
    pub(super) finder: alloc::boxed::Box<dyn Find>,
    pub(super) trigger: Trigger,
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
            observed: [false; Kind::COUNT],
            finder: alloc::boxed::Box::new(Finder::<T> { all, enabled: None }),
            trigger: events::trigger::<T>,
        }
    }

    pub(super) fn observed_now(&self, world: &World) -> [bool; Kind::COUNT] {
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
        let look = search.look;
        let next = search.next.as_ref().map_or(*look.frame, |(next, _)| **next);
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
            let mut check = |Range { mut start, end }| {
                while let Some(skipped) = next_candidate(&components[start..end], look, &next) {
                    let at = start + skipped;
                    let key = SortKey::of_entity(entities[at], order);
                    search.add(entities[at], &components[at], key);
                    start = at + 1;
                }
            };
            let Some(changed) = changed else {
                check(0..entities.len());
                continue;
            };
            const CHUNK: usize = 64;
            for (chunk, ticks) in components.changed_ticks_slice().chunks(CHUNK).enumerate() {
                if changed.may_have_any(ticks) {
                    let ticks = (chunk * CHUNK..).zip(ticks);
                    ticks
                        .filter(|(_, tick)| changed.has(**tick))
                        .for_each(|(at, _)| check(at..at + 1));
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

/// The loop over all entities. As a function of its own it keeps the frames in registers.
#[inline(never)]
fn next_candidate<T: Declared>(components: &[T], look: Look<'_>, next: &Frame) -> Option<usize> {
    components.iter().position(|component| look.may_find(component, next))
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

    /// Tests only signs, which takes two vector instructions for four ticks. It errs towards true.
    #[inline]
    fn may_have_any(self, ticks: &[Tick]) -> bool {
        let signs =
            ticks.iter().fold(u32::MAX, |all, tick| all & tick.get().wrapping_sub(self.first));
        signs.cast_signed() >= 0
    }

    #[inline]
    fn has(self, tick: Tick) -> bool {
        tick.get().wrapping_sub(self.first) < self.count
    }
}
