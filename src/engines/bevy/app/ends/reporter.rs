//! Which events are owed in the whole world, and whose turn it is.

use alloc::vec::Vec;
use core::any::TypeId;
use core::cmp::Reverse;
use core::mem;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;

use super::super::entities::{SortKey, SpawnOrder};
use super::super::version::bevy_ecs;
use super::agenda::Agenda;
use super::events::{self, Due, Trigger};
use super::marks::{Kinds, Look};
use super::scan::Changes;
use super::untracked;
use super::watcher::{Search, Turn, Watcher};
use crate::Frame;
use crate::gameplay::alarm::Alarm;

pub(super) struct Reporter {
    pub(super) watchers: Vec<Watcher>,
    pub(super) clock: Clock,
    /// The `Frame` is read before each event, and a query finds it in a third of the time.
    frame: (QueryState<&'static Frame>, Entity),
    /// Every component that has not changed since this tick was seen by the last search.
    pub(super) searched: Tick,
    /// The components whose events go out in this round, the last first.
    pub(super) round: Vec<(SortKey, u32, Entity)>,
    /// Whether the present one has had an event.
    is_in_turn: bool,
    pub(super) untracked: untracked::Check,
    pub(super) is_silent: Option<fn(&World, Entity, TypeId) -> bool>,
}

/// The frame of the last search.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    frame: Frame,
    step: u32,
}

/// What has become of the `Frame` since the last search.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Move {
    None,
    /// It has taken one step of many frames, which only the game can have done.
    Jump,
    /// It is one frame on. If a component was written too, both are a copy of a later state.
    Step,
    /// It was replaced, and what the state shows has had its events.
    Overwrite,
    /// It was replaced by one that has never advanced, so nothing has had an event.
    Start,
}

impl Clock {
    pub(super) fn look(&self, observed: Kinds, is_past: bool) -> Look<'_> {
        Look { frame: &self.frame, step: self.step, is_past, observed }
    }

    #[inline]
    fn move_to(&self, frame: &Frame) -> Move {
        let ([from, to], last) = (Alarm::last_step(frame), Alarm::last_step(&self.frame));
        match to.number - from.number {
            _ if [from, to] == last => Move::None,
            _ if from.number < 0 => Move::Start,
            _ if from != last[1] => Move::Overwrite,
            1 => Move::Step,
            _ => Move::Jump,
        }
    }

    pub(super) fn set(&mut self, frame: &Frame, has_moved: bool) {
        *self = Self { frame: *frame, step: self.step.wrapping_add(has_moved.into()) };
    }

    fn now(&self) -> Alarm {
        Alarm::last_step(&self.frame)[1]
    }
}

impl Reporter {
    pub(super) fn new(world: &mut World) -> Self {
        let holder = world.query_filtered::<Entity, With<Frame>>().iter(world).next();
        Self {
            frame: (world.query(), holder.unwrap_or(Entity::PLACEHOLDER)),
            watchers: Vec::new(),
            clock: Clock { frame: *world.resource(), step: 0 },
            searched: Tick::new(world.change_tick().get().wrapping_sub(1)),
            round: Vec::new(),
            is_in_turn: false,
            untracked: untracked::Check::default(),
            is_silent: None,
        }
    }

    /// Looks at what has changed since the last search.
    pub(super) fn search(&mut self, world: &World) {
        self.search_after(self.clock.move_to(world.resource()), world);
    }

    pub(super) fn search_after(&mut self, moved: Move, world: &World) {
        let is_replaced = matches!(moved, Move::Overwrite | Move::Start);
        if is_replaced {
            self.round.clear();
        } else {
            self.note_round(world);
        }
        self.clock.set(world.resource(), moved != Move::None);
        let changes = Changes::between(self.searched, world.read_change_tick());
        for watcher in &mut self.watchers {
            let observed = events::are_observed(watcher.events, world);
            let before = mem::replace(&mut watcher.observed, observed);
            let is_observed = observed != 0;
            if !is_observed || moved == Move::Start {
                watcher.agenda = Agenda::default();
            }
            if !is_observed {
                continue;
            }
            if is_replaced {
                watcher.agenda.rewind(self.clock.frame.number());
            }
            let look = |is_past| self.clock.look(observed, is_past);
            let if_changed = look(matches!(moved, Move::Step | Move::Overwrite));
            let if_unchanged = (is_replaced || observed != before)
                .then(|| look(matches!(moved, Move::None | Move::Overwrite)));
            let Watcher { agenda, finder, .. } = watcher;
            finder.search(world, agenda, Search { changes, if_changed, if_unchanged });
            for entity in agenda.ring(self.clock.now()) {
                finder.note(world, agenda, entity, look(false));
            }
        }
    }

    /// In the middle of a round, looks at those whose turn is yet to come.
    fn note_round(&mut self, world: &World) {
        for &(_, watcher, entity) in &self.round {
            let Watcher { agenda, finder, observed, .. } = &mut self.watchers[watcher as usize];
            finder.note(world, agenda, entity, self.clock.look(*observed, false));
        }
    }

    /// Follows the plugin's own advance. What it has ended gets its first look in its turn.
    pub(super) fn arrive(&mut self, world: &World) {
        self.clock.set(world.resource(), true);
    }

    /// Gives a turn to each component that is owed an event, or whose alarm has come.
    pub(super) fn start_round(&mut self, world: &World) {
        let (order, now) = (world.get_resource::<SpawnOrder>(), self.clock.now());
        for (place, Watcher { agenda, finder, is_sparse, .. }) in (0..).zip(&mut self.watchers) {
            let mut add = |entity| {
                let key = match is_sparse {
                    true => SortKey::of(entity, world),
                    false => SortKey::of_entity(entity, order),
                };
                self.round.push((key, place, entity));
            };
            let rung = agenda.ring(now);
            finder.preload(world, &rung, &self.clock.frame);
            rung.into_iter().rev().for_each(&mut add);
            for entity in mem::take(&mut agenda.owing) {
                match agenda.is_owed(entity) {
                    true if finder.is_disabled(world, entity) => _ = agenda.owing.insert(entity),
                    true => add(entity),
                    false => {}
                }
            }
        }
        self.round.sort_unstable_by_key(|&(key, watcher, _)| Reverse((key, watcher)));
        self.round.dedup();
        self.is_in_turn = false;
    }

    pub(super) fn next_due(&mut self, world: &World, is_late: bool) -> Option<(Trigger, Due)> {
        let frame = self.frame.0.get_manual(world, self.frame.1);
        // An observer may have moved the frame. The next search sorts that out.
        if self.clock.move_to(frame.unwrap_or_else(|_| world.resource())) != Move::None {
            return None;
        }
        loop {
            let &(_, watcher, entity) = self.round.last()?;
            let watcher = &mut self.watchers[watcher as usize];
            let look = self.clock.look(watcher.observed, false);
            let turn = Turn { entity, look, is_new: !self.is_in_turn, is_late };
            let found = watcher.finder.take(world, &mut watcher.agenda, turn);
            self.is_in_turn = found.as_ref().is_some_and(|(_, has_more)| *has_more);
            if !self.is_in_turn {
                self.round.pop();
            }
            if let Some((due, _)) = found
                && !self
                    .is_silent
                    .is_some_and(|is_silent| is_silent(world, entity, watcher.component))
            {
                return Some((watcher.trigger, due));
            }
        }
    }
}
