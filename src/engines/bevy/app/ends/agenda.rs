//! When each component of one type next needs a look, and what the last look found.

use alloc::boxed::Box;
use alloc::vec::Vec;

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
            page.alarms[clock][index % PAGE] = point;
            let first = &mut self.firsts[clock][index / PAGE];
            *first = point.min(*first);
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

    /// Clears each alarm that has come, and hands over its entity.
    pub(super) fn ring(&mut self, now: Alarm, mut take: impl FnMut(Entity)) {
        let clocks = [(&mut self.first.number, now.number), (&mut self.first.tick, now.tick)];
        for (clock, (first, now)) in clocks.into_iter().enumerate() {
            if *first > now {
                continue;
            }
            *first = renew(&mut self.firsts[clock], now, |at| {
                let Some(page) = &mut self.pages[at] else { return i64::MAX };
                renew(&mut page.alarms[clock], now, |at| {
                    take(page.entries[at].entity);
                    i64::MAX
                })
            });
        }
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

/// Replaces each point that has come, and gives the earliest that is then left.
#[inline]
fn renew(points: &mut [i64], now: i64, mut next: impl FnMut(usize) -> i64) -> i64 {
    points.iter_mut().enumerate().fold(i64::MAX, |earliest, (at, point)| {
        if *point <= now {
            *point = next(at);
        }
        earliest.min(*point)
    })
}

impl Page {
    #[cold]
    fn empty() -> Box<Self> {
        let entries = [const { Entry::new(Entity::PLACEHOLDER) }; PAGE];
        Box::new(Self { alarms: [[i64::MAX; PAGE]; 2], entries })
    }
}
