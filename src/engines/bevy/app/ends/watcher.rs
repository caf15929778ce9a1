//! Looking at the components of one type.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::TypeId;
use core::hint::black_box;
use core::mem;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::StorageType;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::event::EventKey;
use bevy_ecs::prelude::*;

use super::super::declared::Declared;
use super::super::version::bevy_ecs;
use super::agenda::Agenda;
use super::events::{self, Due, Place, Trigger};
use super::marks::{Amount, Kind, Look, Marks};
use crate::gameplay::alarm::Alarm;
use crate::{Frame, gameplay};

pub(super) struct Watcher {
    pub(super) component: TypeId,
    /// Only such a type can be a resource.
    pub(super) is_sparse: bool,
    pub(super) events: [EventKey; Kind::COUNT],
    /// Which of them had an observer at the last search.
    pub(super) observed: [bool; Kind::COUNT],
    pub(super) agenda: Agenda,
    pub(super) finder: Box<dyn Find>,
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
            is_sparse: T::STORAGE_TYPE == StorageType::SparseSet,
            events: events::keys::<T>(world),
            observed: [false; Kind::COUNT],
            agenda: Agenda::default(),
            finder: Box::new(Finder::<T> { all, enabled: None }),
            trigger: events::trigger_due::<T>,
        }
    }
}

/// One search of all the components of a type.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub(super) changes: Changes,
    pub(super) if_changed: Look<'a>,
    /// Without this, only change ticks are read of the others.
    pub(super) if_unchanged: Option<Look<'a>>,
}

/// The turn of one component in a round of events.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub(super) entity: Entity,
    pub(super) look: Look<'a>,
    /// Whether none of its events has gone out yet.
    pub(super) is_new: bool,
    /// Whether its events have waited since the last step.
    pub(super) is_late: bool,
}

pub(super) trait Find: Send + Sync {
    fn search(&mut self, world: &World, agenda: &mut Agenda, search: Search<'_>);

    /// Looks at one component, which may be gone.
    fn note(&mut self, world: &World, agenda: &mut Agenda, entity: Entity, look: Look<'_>);

    /// Reads components ahead of their turns, when the processor can wait for several at once.
    fn preload(&mut self, world: &World, entities: &[Entity], frame: &Frame);

    fn is_disabled(&mut self, world: &World, entity: Entity) -> bool;

    /// The component's first event that is still true, and whether more are due after it.
    fn take(&mut self, world: &World, agenda: &mut Agenda, turn: Turn<'_>) -> Option<(Due, bool)>;

    /// A mark for all that the component shows.
    fn all_marks(&self, world: &World, entity: Entity, look: Look<'_>) -> Marks;

    fn place(&self, world: &World, entity: Entity, ordinal: u32) -> Place;
}

struct Finder<T: Declared> {
    all: QueryState<(Entity, Ref<'static, T>)>,
    /// It is made at first use, when the app has registered its disabling components.
    enabled: Option<QueryState<&'static T>>,
}

impl<T: Declared> Finder<T> {
    #[inline]
    fn enabled<'w>(&mut self, world: &'w World, entity: Entity) -> Option<&'w T> {
        let new = || world.try_query().expect("the component was registered with the watcher");
        self.enabled.get_or_insert_with(new).get(world, entity).ok()
    }
}

impl<T: Declared> Find for Finder<T> {
    fn search(&mut self, world: &World, agenda: &mut Agenda, search: Search<'_>) {
        let Search { changes, if_changed, if_unchanged } = search;
        let mut visit = |entity, component: &T, tick| {
            if let Some(look) = if changes.has(tick) { Some(if_changed) } else { if_unchanged } {
                agenda.note(entity, component, look);
            }
        };
        let Ok(tables) = self.all.contiguous_iter(world) else {
            // Resources and sparse components are in no table.
            return self
                .all
                .iter(world)
                .for_each(|(it, value)| visit(it, &value, value.last_changed()));
        };
        for (entities, components) in tables {
            let ticks = components.changed_ticks_slice();
            let rows = match if_unchanged {
                Some(_) => (0..ticks.len()).collect(),
                None => changes.rows(ticks),
            };
            // A pass of its own, so that the reads of the entities overlap.
            let found = Vec::from_iter(rows.into_iter().map(|at| (entities[at], at)));
            found.into_iter().for_each(|(entity, at)| visit(entity, &components[at], ticks[at]));
        }
    }

    fn note(&mut self, world: &World, agenda: &mut Agenda, entity: Entity, look: Look<'_>) {
        match self.all.get(world, entity) {
            Ok((_, component)) => agenda.note(entity, &*component, look),
            Err(_) => agenda.get(entity).into_iter().for_each(|entry| entry.marks = None),
        }
    }

    fn preload(&mut self, world: &World, entities: &[Entity], frame: &Frame) {
        let all = self.all.query(world);
        let found = Vec::from_iter(entities.iter().filter_map(|entity| all.get(*entity).ok()));
        for (_, component) in &found {
            gameplay::for_each_timer(&**component, |timer, _| {
                _ = black_box(Alarm::of(timer, frame))
            });
        }
    }

    fn is_disabled(&mut self, world: &World, entity: Entity) -> bool {
        self.enabled(world, entity).is_none() && self.all.get(world, entity).is_ok()
    }

    fn take(&mut self, world: &World, agenda: &mut Agenda, turn: Turn<'_>) -> Option<(Due, bool)> {
        let Turn { entity, look, is_new, is_late } = turn;
        let Some(component) = self.enabled(world, entity) else {
            self.note(world, agenda, entity, look);
            return None;
        };
        let entry = agenda.look(entity, component, look);
        let marks = entry.marks.as_mut()?;
        if is_new {
            if marks.has_backlog(look.step) || is_late && marks.are_owed() {
                entry.late = Some(Box::new((look.frame.number(), Marks::clone(marks))));
            }
            marks.list.iter_mut().for_each(|mark| mark.is_due = mark.owed.count > 0);
        }
        let mut due = marks.list.iter_mut().filter(|mark| mark.is_due);
        let mark = due.next()?;
        let has_more = due.next().is_some();
        mark.is_due = false;
        let amount = mem::replace(&mut mark.owed, Amount::NONE);
        let place = Place::of(component, mark.ordinal);
        Some((Due { entity, kind: mark.kind, place, amount }, has_more))
    }

    fn all_marks(&self, world: &World, entity: Entity, look: Look<'_>) -> Marks {
        let mut marks = Marks::default();
        world.get::<T>(entity).into_iter().for_each(|it| _ = marks.find(it, look, true));
        marks
    }

    fn place(&self, world: &World, entity: Entity, ordinal: u32) -> Place {
        world.get::<T>(entity).map(|component| Place::of(component, ordinal)).unwrap_or_default()
    }
}

/// How many change ticks are tested at once.
const CHUNK: usize = 64;

/// A range of change ticks, which wrap around.
#[derive(Clone, Copy)]
pub(super) struct Changes {
    first: u32,
    count: u32,
}

impl Changes {
    pub(super) fn between(since: Tick, now: Tick) -> Self {
        Self { first: since.get().wrapping_add(1), count: now.get().wrapping_sub(since.get()) }
    }

    /// The places of the ticks that are inside.
    #[inline(never)]
    fn rows(self, ticks: &[Tick]) -> Vec<usize> {
        let (mut rows, (chunks, rest)) = (Vec::new(), ticks.as_chunks::<CHUNK>());
        let mut look_into = |start: usize, ticks: &[Tick]| {
            let mut mask =
                ticks.iter().rfold(0, |mask, tick| mask << 1 | u64::from(self.has(*tick)));
            while mask != 0 {
                rows.push(start + mask.trailing_zeros() as usize);
                mask &= mask - 1;
            }
        };
        for (at, chunk) in chunks.iter().enumerate() {
            // This tests only signs, which takes two vector instructions for four ticks.
            let distances = chunk.iter().map(|tick| tick.get().wrapping_sub(self.first));
            if distances.fold(u32::MAX, |all, distance| all & distance).cast_signed() >= 0 {
                look_into(at * CHUNK, chunk);
            }
        }
        look_into(chunks.len() * CHUNK, rest);
        rows
    }

    #[inline]
    fn has(self, tick: Tick) -> bool {
        tick.get().wrapping_sub(self.first) < self.count
    }
}
