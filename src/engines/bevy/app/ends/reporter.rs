//! Which events are owed in the whole world, and whose turn it is.

use alloc::vec::Vec;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;

use super::super::entities::SortKey;
use super::super::version::bevy_ecs;
use super::events::{Due, Trigger};
use super::marks::Look;
use super::untracked;
use super::watcher::{Record, Search, Watcher};
use crate::Frame;

#[derive(Default)]
pub(super) struct Reporter {
    pub(super) watchers: Vec<Watcher>,
    pub(super) ledger: Ledger,
    /// The records that the coming advance will add.
    pub(super) upcoming: Vec<Record>,
    /// Every component that has not changed since this tick was seen by the last search.
    pub(super) searched: Option<Tick>,
    /// The record whose events are going out.
    pub(super) cursor: usize,
    pub(super) untracked: untracked::Check,
}

/// What has been reported and what is owed. It is state of the simulation, and is rolled back.
#[derive(Clone, Default)]
pub(crate) struct Ledger {
    /// The frame of the last search.
    frame: Option<Frame>,
    pub(super) records: Vec<Record>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Changed,
    All,
    /// All, and ahead to this frame.
    AllAndNext(Frame),
}

impl Reporter {
    /// Brings the ledger up to date, and starts a round of events.
    pub(super) fn search(&mut self, world: &World, scope: Scope) {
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
    pub(super) fn arrive(&mut self, world: &World) {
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

    pub(super) fn start_round(&mut self) {
        self.ledger.records.sort_unstable_by_key(|record| (record.key, record.watcher));
        for mark in self.ledger.records.iter_mut().flat_map(|record| &mut record.marks.list) {
            mark.is_due = mark.owed.count > 0;
        }
        self.cursor = 0;
    }

    pub(super) fn next_due(&mut self, world: &World) -> Option<(Trigger, Due)> {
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
