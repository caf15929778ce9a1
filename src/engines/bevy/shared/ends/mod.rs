//! Triggering an event for each end, charge and pulse, once.
//!
//! Nothing tells us of a change that bypasses change detection, so each step makes one pass over
//! the observed components. It comes just before the advance, and finds both what has ended since
//! the last step and what the advance will end. Later searches of the step read only change ticks.

mod events;
mod marks;
mod place;
mod saved;
mod untracked;
mod watcher;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
pub use events::{ChargeRegained, EffectExpired, EffectPulsed, TimerEnded};
use events::{Due, Trigger};
use marks::Look;
pub(super) use marks::{Amount, Kind};
pub(super) use saved::{Owed, owed, restart};
use watcher::{Record, Search, Watcher};

use super::declared::Declared;
use super::entities::SortKey;
use super::version::bevy_ecs;
use crate::Frame;

/// Observers may end more timers, whose observers may end more. This cuts off an endless chain.
const MAX_ROUNDS: u32 = 10_000;

/// It is shared, and never locked while an observer runs, because an observer may save or load the
/// world in the middle of a round.
#[derive(Resource, Clone, Default)]
pub(crate) struct Ends(Arc<Mutex<Reporter>>);

#[derive(Default)]
struct Reporter {
    watchers: Vec<Watcher>,
    ledger: Ledger,
    /// The records that the coming advance will add.
    upcoming: Vec<Record>,
    /// Every component that has not changed since this tick was seen by the last search.
    searched: Option<Tick>,
    /// The record whose events are going out.
    cursor: usize,
    untracked: untracked::Check,
}

/// What has been reported and what is owed. It is state of the simulation, and is rolled back.
#[derive(Clone, Default)]
pub(crate) struct Ledger {
    /// The frame of the last search.
    frame: Option<Frame>,
    records: Vec<Record>,
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Changed,
    All,
    /// All, and ahead to this frame.
    AllAndNext(Frame),
}

pub(super) fn prepare(world: &mut World) {
    world.init_resource::<Ends>();
}

pub(super) fn watch<T: Declared>(world: &mut World) {
    let ends = world.resource::<Ends>().clone();
    let mut reporter = ends.lock();
    reporter.untracked.add_tracked::<T>(world);
    let is_new = reporter.watchers.iter().all(|watcher| watcher.component != TypeId::of::<T>());
    if is_new && T::__MAY_HOLD_TIMERS {
        reporter.watchers.push(Watcher::of::<T>(world));
    }
}

/// Advances the frame, with the events from before and after that. `settle` makes the last changes
/// to timers before time passes.
pub(super) fn advance(world: &mut World, settle: fn(&mut World)) {
    let ends = world.resource::<Ends>().clone();
    ends.lock().untracked.run(world);
    // What ended between steps, in `Update` say, shows only until the frame moves on.
    let search_ahead = |world: &mut World| {
        settle(world);
        let mut next = *world.resource::<Frame>();
        next.advance();
        ends.search(world, Scope::AllAndNext(next));
    };
    search_ahead(world);
    if ends.deliver(world) {
        ends.report(world);
        search_ahead(world);
    }
    world.resource_mut::<Frame>().advance();
    ends.lock().arrive(world);
    if ends.deliver(world) {
        ends.report(world);
    }
}

/// Triggers an event for each end that a system has caused.
pub(super) fn report(world: &mut World) {
    world.resource::<Ends>().clone().report(world);
}

impl Ends {
    fn lock(&self) -> MutexGuard<'_, Reporter> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(&self, world: &mut World) {
        for _ in 0..MAX_ROUNDS {
            self.search(world, Scope::Changed);
            if !self.deliver(world) {
                return;
            }
        }
        log::error!("observers of `TimerEnded` still end more timers after {MAX_ROUNDS} rounds");
    }

    fn search(&self, world: &mut World, scope: Scope) {
        let mut reporter = self.lock();
        reporter.search(world, scope);
        reporter.searched = Some(world.increment_change_tick());
    }

    /// One round of events. False if there was none.
    fn deliver(&self, world: &mut World) -> bool {
        let mut has_triggered = false;
        loop {
            let Some((trigger, due)) = self.lock().next_due(world) else { return has_triggered };
            trigger(world, due);
            has_triggered = true;
        }
    }
}

#[allow(dead_code, reason = "not every version of Bevy has rollback")]
impl Ends {
    pub(crate) fn ledger(&self) -> Ledger {
        self.lock().ledger.clone()
    }

    pub(crate) fn set_ledger(&self, ledger: Ledger) {
        let mut reporter = self.lock();
        (reporter.ledger, reporter.searched) = (ledger, None);
    }

    pub(crate) fn map_entities(&self, mapper: &mut impl EntityMapper) {
        for record in &mut self.lock().ledger.records {
            record.entity = mapper.get_mapped(record.entity);
        }
    }
}

impl Reporter {
    /// Brings the ledger up to date, and starts a round of events.
    fn search(&mut self, world: &World, scope: Scope) {
        let is_first = self.update_records(world);
        self.upcoming.clear();
        let Self { watchers, ledger: Ledger { records, .. }, upcoming, .. } = self;
        let (frame, known_records) = (world.resource(), records.len());
        for (place, watcher) in (0..).zip(watchers) {
            let observed = watcher.observed_now(world);
            let is_as_before = core::mem::replace(&mut watcher.observed, observed) == observed;
            if observed.contains(&true) {
                let known = records[..known_records].iter().filter(|it| it.watcher == place);
                let known: EntityHashSet = known.map(|record| record.entity).collect();
                let may_skip = scope == Scope::Changed && is_as_before && !is_first;
                let search = Search {
                    watcher: place,
                    look: Look { frame, is_first, observed },
                    since: self.searched.filter(|_| may_skip),
                    known: &known,
                    found: records,
                    next: match &scope {
                        Scope::AllAndNext(next) => Some((next, upcoming)),
                        _ => None,
                    },
                };
                watcher.finder.search(world, search);
            }
        }
        self.start_round();
    }

    /// Takes over what the search before the advance found for this frame.
    fn arrive(&mut self, world: &World) {
        self.update_records(world);
        if self.ledger.records.is_empty() {
            core::mem::swap(&mut self.ledger.records, &mut self.upcoming);
        }
        self.ledger.records.append(&mut self.upcoming);
        self.start_round();
    }

    /// Looks at each component that has a record, and says whether the frame has moved.
    fn update_records(&mut self, world: &World) -> bool {
        let frame = world.resource::<Frame>();
        let clocks = |frame: &Frame| (frame.number(), frame.game_tick());
        let is_first =
            self.ledger.frame.replace(*frame).as_ref().map(clocks) != Some(clocks(frame));
        if !self.ledger.records.is_empty() {
            let observed: Vec<_> = self.watchers.iter().map(|it| it.observed_now(world)).collect();
            self.ledger.records.retain_mut(|record| {
                let look = Look { frame, is_first, observed: observed[record.watcher as usize] };
                self.watchers[record.watcher as usize].finder.update(world, record, look);
                let is_needed = record.marks.are_needed();
                if is_needed {
                    record.key = SortKey::of(record.entity, world);
                }
                is_needed
            });
        }
        is_first
    }

    fn start_round(&mut self) {
        self.ledger.records.sort_unstable_by_key(|record| (record.key, record.watcher));
        for mark in self.ledger.records.iter_mut().flat_map(|record| &mut record.marks.list) {
            mark.is_due = mark.owed.count > 0;
        }
        self.cursor = 0;
    }

    fn next_due(&mut self, world: &World) -> Option<(Trigger, Due)> {
        let frame = self.ledger.frame.as_ref()?;
        loop {
            let record = self.ledger.records.get_mut(self.cursor)?;
            if record.marks.list.iter().any(|mark| mark.is_due) {
                let watcher = &mut self.watchers[record.watcher as usize];
                let look = Look { frame, is_first: false, observed: watcher.observed };
                if let Some(due) = watcher.finder.take_due(world, record, look) {
                    return Some((watcher.trigger, due));
                }
            }
            self.cursor += 1;
        }
    }
}
