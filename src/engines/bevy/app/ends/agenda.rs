//! When each component of one type next needs a look, and what the last look found.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::hint::{black_box, select_unpredictable};

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;

use super::super::version::bevy_ecs;
use super::marks::{Look, Marks, Spare};
use super::scan::scan;
use crate::Save;
use crate::gameplay::alarm::Alarm;

/// A usual step is 4% slower with 32.
const PAGE: usize = 16;

/// A table by entity index, in pages that each know their first alarm. Unlike a queue it has no
/// cost for moving an alarm, and gives those that are due in the order of their entities.
pub(super) struct Agenda {
    /// No alarm is before this one.
    first: Alarm,
    /// The same for each page. The clocks are kept apart, since most components use only one.
    firsts: [Vec<i64>; 2],
    pages: Vec<Option<Box<Page>>>,
    /// Marks that are in no use, which saves an allocation for each event.
    spare: Spare,
    /// Those that were owed an event when they were last looked at.
    pub(super) owing: EntityHashSet,
    /// By entity index, the last events that had waited from one step into another, and the frame
    /// number on which they went out. A copy of the state from that wait cannot show that it still
    /// lacks them.
    late: BTreeMap<u32, (Entity, u64, Box<Marks>)>,
}

#[repr(C, align(64))]
struct Page {
    alarms: [[i64; PAGE]; 2],
    entries: [Entry; PAGE],
}

struct Entry {
    entity: Entity,
    marks: Option<Box<Marks>>,
}

impl Default for Agenda {
    fn default() -> Self {
        let (firsts, pages, spare, owing, late) = Default::default();
        Self { first: Alarm::NEVER, firsts, pages, spare, owing, late }
    }
}

impl Agenda {
    /// `None` if the entity has had no look.
    pub(super) fn marks(&mut self, entity: Entity) -> Option<&mut Option<Box<Marks>>> {
        let index = entity.index_u32() as usize;
        let entry = &mut self.pages.get_mut(index / PAGE)?.as_mut()?.entries[index % PAGE];
        (entry.entity == entity).then_some(&mut entry.marks)
    }

    pub(super) fn is_owed(&mut self, entity: Entity) -> bool {
        matches!(self.marks(entity), Some(Some(marks)) if marks.are_owed())
    }

    /// Updates an entity's marks and its alarm.
    #[inline(never)]
    pub(super) fn look<T: Save>(
        &mut self,
        entity: Entity,
        value: &T,
        look: Look<'_>,
    ) -> &mut Option<Box<Marks>> {
        let index = entity.index_u32() as usize;
        if index / PAGE >= self.pages.len() {
            self.pages.resize_with(index / PAGE + 1, || None);
            self.firsts.iter_mut().for_each(|firsts| firsts.resize(self.pages.len(), i64::MAX));
        }
        let page = self.pages[index / PAGE].get_or_insert_with(Page::empty);
        let entry = &mut page.entries[index % PAGE];
        if entry.entity != entity {
            *entry = Entry { entity, marks: None };
        }
        let alarm = look.at(value, &mut entry.marks, &mut self.spare);
        for (clock, point) in [alarm.number, alarm.tick].into_iter().enumerate() {
            let first = &mut self.firsts[clock][index / PAGE];
            // A clock that the page does not use stays out of the cache.
            if point.min(*first) != i64::MAX {
                (page.alarms[clock][index % PAGE], *first) = (point, point.min(*first));
            }
        }
        self.first = self.first.or(alarm);
        &mut entry.marks
    }

    /// The same, for a look that does not give out the events that it finds.
    #[inline]
    pub(super) fn note<T: Save>(&mut self, entity: Entity, value: &T, look: Look<'_>) {
        if self.look(entity, value, look).as_ref().is_some_and(|marks| marks.are_owed()) {
            self.owing.insert(entity);
        }
    }

    pub(super) fn remember_late(&mut self, entity: Entity, number: u64, marks: Box<Marks>) {
        self.late.insert(entity.index_u32(), (entity, number, marks));
    }

    /// Clears each alarm that has come, and gives its entity.
    ///
    /// The pages lie all over memory. Each pass is short and has no branch on what it reads, so that
    /// the processor waits for several pages at once. With `preload`, that halves a usual step.
    pub(super) fn ring(&mut self, now: Alarm) -> Vec<Entity> {
        let mut due = Vec::new();
        let clocks = [(&mut self.first.number, now.number), (&mut self.first.tick, now.tick)];
        for (clock, (first, now)) in clocks.into_iter().enumerate() {
            if *first > now {
                continue;
            }
            let (firsts, start) = (&mut self.firsts[clock], due.len());
            scan(firsts, |first| *first <= now, |at, _| due.push((at, 0)));
            // Where some are due, more soon will be, so the exact earliest is not worth a pass.
            *first = match due.len() > start {
                true => now + 1,
                false => firsts.iter().copied().min().unwrap_or(i64::MAX),
            };
            let pages = due[start..].iter().filter_map(|(at, _)| self.pages[*at].as_ref());
            black_box(
                pages.flat_map(|page| page.alarms[clock].iter().step_by(8)).fold(0, |a, b| a ^ b),
            );
            for (at, mask) in &mut due[start..] {
                if let Some(page) = &mut self.pages[*at] {
                    (*mask, firsts[*at]) = clear(&mut page.alarms[clock], now);
                }
            }
        }
        let mut entities = Vec::with_capacity(due.len());
        for (at, mut mask) in due {
            while let (1.., Some(page)) = (mask, &self.pages[at]) {
                entities.push(page.entries[mask.trailing_zeros() as usize].entity);
                mask &= mask - 1;
            }
        }
        entities
    }

    /// Leaves owed only the events that were waiting on the frame with this number.
    pub(super) fn rewind(&mut self, number: u64) {
        self.owing.clear();
        for entry in self.pages.iter_mut().flatten().flat_map(|page| &mut page.entries) {
            entry.marks.take_if(|marks| number < marks.since);
        }
        let waiting =
            self.late.values().filter(|(_, until, it)| (it.since..=*until).contains(&number));
        for (entity, _, late) in Vec::from_iter(waiting.cloned()) {
            self.marks(entity).map(|marks| marks.replace(late));
        }
    }
}

/// Clears the points that have come. Gives a bit for each, and the earliest of the others.
#[inline]
fn clear(points: &mut [i64; PAGE], now: i64) -> (u32, i64) {
    points.iter_mut().rev().fold((0, i64::MAX), |(mask, earliest), point| {
        let has_come = *point <= now;
        *point = select_unpredictable(has_come, i64::MAX, *point);
        (mask << 1 | u32::from(has_come), earliest.min(*point))
    })
}

impl Page {
    #[cold]
    fn empty() -> Box<Self> {
        let entries = [const { Entry { entity: Entity::PLACEHOLDER, marks: None } }; PAGE];
        Box::new(Self { alarms: [[i64::MAX; PAGE]; 2], entries })
    }
}
