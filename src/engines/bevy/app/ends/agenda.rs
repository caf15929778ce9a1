//! When each component of one type next needs a look, and what the last look found.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::hint::{black_box, select_unpredictable};

use bevy_ecs::prelude::*;

use super::super::version::bevy_ecs;
use super::marks::{Look, Marks, Spare};
use crate::Save;
use crate::gameplay::alarm::Alarm;

const PAGE: usize = 32;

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
    pub(super) owing: Vec<Entity>,
}

#[repr(C, align(64))]
struct Page {
    alarms: [[i64; PAGE]; 2],
    entries: [Entry; PAGE],
}

pub(super) struct Entry {
    entity: Entity,
    pub(super) marks: Option<Box<Marks>>,
    /// The last events that had waited from one step into another, and the frame number on which
    /// they went out. A copy of the state from that wait cannot show that it still lacks them.
    pub(super) late: Option<Box<(u64, Marks)>>,
    pub(super) is_listed: bool,
}

impl Entry {
    const fn new(entity: Entity) -> Self {
        Self { entity, marks: None, late: None, is_listed: false }
    }

    #[inline]
    pub(super) fn is_owed(&self) -> bool {
        self.marks.as_ref().is_some_and(|marks| marks.are_owed())
    }
}

impl Default for Agenda {
    fn default() -> Self {
        let (firsts, pages, spare, owing) = Default::default();
        Self { first: Alarm::NEVER, firsts, pages, spare, owing }
    }
}

impl Agenda {
    #[inline]
    pub(super) fn get(&mut self, entity: Entity) -> Option<&mut Entry> {
        let index = entity.index_u32() as usize;
        let page = self.pages.get_mut(index / PAGE)?.as_mut()?;
        Some(&mut page.entries[index % PAGE]).filter(|entry| entry.entity == entity)
    }

    /// Updates an entity's marks and its alarm.
    #[inline]
    pub(super) fn look<T: Save>(
        &mut self,
        entity: Entity,
        value: &T,
        look: Look<'_>,
    ) -> &mut Entry {
        let index = entity.index_u32() as usize;
        if index / PAGE >= self.pages.len() {
            self.pages.resize_with(index / PAGE + 1, || None);
            self.firsts.iter_mut().for_each(|firsts| firsts.resize(self.pages.len(), i64::MAX));
        }
        let page = self.pages[index / PAGE].get_or_insert_with(Page::empty);
        let entry = &mut page.entries[index % PAGE];
        if entry.entity != entity {
            *entry = Entry::new(entity);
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
        entry
    }

    /// The same, for a look that does not give out the events that it finds.
    #[inline]
    pub(super) fn note<T: Save>(&mut self, entity: Entity, value: &T, look: Look<'_>) {
        if self.look(entity, value, look).is_owed() {
            self.list(entity);
        }
    }

    pub(super) fn list(&mut self, entity: Entity) {
        if self.get(entity).is_some_and(|entry| !core::mem::replace(&mut entry.is_listed, true)) {
            self.owing.push(entity);
        }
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
            due.extend((0..firsts.len()).filter(|at| firsts[*at] <= now).map(|at| (at, 0)));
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
            entry.is_listed = false;
            entry.marks.take_if(|marks| number < marks.since);
            if let Some((until, marks)) = entry.late.as_deref()
                && (marks.since..=*until).contains(&number)
            {
                entry.marks = Some(Box::new(marks.clone()));
            }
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
        let entries = [const { Entry::new(Entity::PLACEHOLDER) }; PAGE];
        Box::new(Self { alarms: [[i64::MAX; PAGE]; 2], entries })
    }
}
