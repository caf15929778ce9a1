//! Looking at the components of one type.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::TypeId;
use core::hint::black_box;
use core::mem;

use bevy_ecs::component::StorageType;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::event::EventKey;
use bevy_ecs::prelude::*;

use super::super::declared::Declared;
use super::super::version::bevy_ecs;
use super::agenda::Agenda;
use super::events::{self, Due, Place, Trigger};
use super::marks::{Amount, Kind, Kinds, Look, Marks};
use super::scan::Changes;
use crate::gameplay::alarm::Alarm;
use crate::{Frame, gameplay};

pub(super) struct Watcher {
    pub(super) component: TypeId,
    /// Only such a type can be a resource.
    pub(super) is_sparse: bool,
    pub(super) events: [EventKey; Kind::COUNT],
    /// Which of them had an observer at the last search.
    pub(super) observed: Kinds,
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
            observed: 0,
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
        let enabled = self.enabled.get_or_insert_with(new);
        // Looking for new archetypes first would take half as long again.
        enabled.get_manual(world, entity).or_else(|_| enabled.get(world, entity)).ok()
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
            for (entity, at) in found {
                visit(entity, &components[at], ticks[at]);
            }
        }
    }

    fn note(&mut self, world: &World, agenda: &mut Agenda, entity: Entity, look: Look<'_>) {
        match self.all.get(world, entity) {
            Ok((_, component)) => agenda.note(entity, &*component, look),
            Err(_) => _ = agenda.marks(entity).map(Option::take),
        }
    }

    fn preload(&mut self, world: &World, entities: &[Entity], frame: &Frame) {
        let all = self.all.query(world);
        // More would not stay in the cache.
        let found = entities.iter().take(4096).filter_map(|entity| all.get(*entity).ok());
        for component in Vec::from_iter(found.map(|(_, component)| component.into_inner())) {
            gameplay::for_each_timer(component, |timer, _| _ = black_box(Alarm::of(timer, frame)));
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
        let marks = agenda.look(entity, component, look).as_mut()?;
        let has_waited = is_new && (marks.has_backlog(look.step) || is_late && marks.are_owed());
        let late = has_waited.then(|| marks.clone());
        if is_new {
            marks.list.iter_mut().for_each(|mark| mark.is_due = mark.owed.count > 0);
        }
        let mut due = marks.list.iter_mut().filter(|mark| mark.is_due);
        let mark = due.next()?;
        let has_more = due.next().is_some();
        mark.is_due = false;
        let amount = mem::replace(&mut mark.owed, Amount::NONE);
        let (kind, ordinal) = (mark.kind, mark.ordinal);
        if let Some(marks) = late {
            agenda.remember_late(entity, look.frame.number(), marks);
        }
        Some((Due { entity, kind, place: Place::of(component, ordinal), amount }, has_more))
    }

    fn all_marks(&self, world: &World, entity: Entity, look: Look<'_>) -> Marks {
        let mut marks = Marks::default();
        world.get::<T>(entity).into_iter().for_each(|it| marks.find_all(it, look));
        marks
    }

    fn place(&self, world: &World, entity: Entity, ordinal: u32) -> Place {
        world.get::<T>(entity).map(|component| Place::of(component, ordinal)).unwrap_or_default()
    }
}
