//! Taking the events that are owed into a save, and out of it.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;
use core::mem;

use bevy_ecs::prelude::*;

use super::super::entities::SortKey;
use super::super::version::bevy_ecs;
use super::marks::{Amount, Kind, Look, Marks};
use super::reporter::{Ledger, Reporter, Scope};
use super::watcher::{Record, Watcher};

/// An event that is yet to come.
pub(crate) struct Owed {
    pub(crate) entity: Entity,
    pub(crate) component: TypeId,
    pub(crate) path: String,
    pub(crate) kind: Kind,
    pub(crate) amount: Amount,
}

/// It searches a copy of the ledger, and leaves `reporter` as it was.
pub(super) fn owed(reporter: &mut Reporter, world: &World) -> Vec<Owed> {
    let observed: Vec<_> = reporter.watchers.iter().map(|watcher| watcher.observed).collect();
    let watchers = mem::take(&mut reporter.watchers);
    let mut trial = Reporter { watchers, ledger: reporter.ledger.clone(), ..Reporter::default() };
    trial.search(world, Scope::All);

    let mut owed = Vec::new();
    for Record { watcher, entity, marks, .. } in trial.ledger.records {
        let watcher = &mut trial.watchers[watcher as usize];
        owed.extend(marks.list.iter().filter(|mark| mark.is_due).map(|mark| Owed {
            entity,
            component: watcher.component,
            path: watcher.finder.place(world, entity, mark.ordinal).text().into(),
            kind: mark.kind,
            amount: mark.owed,
        }));
    }
    reporter.watchers = trial.watchers;
    reporter.watchers.iter_mut().zip(observed).for_each(|(it, before)| it.observed = before);
    owed
}

/// Starts a new ledger, in which only `owed` is still to come.
pub(super) fn restart(reporter: &mut Reporter, world: &World, owed: Vec<Owed>) {
    (reporter.ledger, reporter.searched) = (Ledger::default(), None);
    reporter.search(world, Scope::All);
    let records = mem::take(&mut reporter.ledger.records).into_iter();
    let mut records: BTreeMap<_, _> = records.map(|it| ((it.entity, it.watcher), it)).collect();
    let watcher_of = |owed: &Owed, watchers: &[Watcher]| {
        (0..).zip(watchers).find(|(_, it)| it.component == owed.component).map(|(place, _)| place)
    };

    // An end that fell while its entity was disabled is too old for the search to find.
    for owed in &owed {
        let Some(watcher) = watcher_of(owed, &reporter.watchers) else { continue };
        let (key, entity) = (SortKey::of(owed.entity, world), owed.entity);
        let mut record = Record { key, watcher, entity, marks: Marks::default() };
        let look = Look { frame: world.resource(), is_first: false, observed: [true; Kind::COUNT] };
        reporter.watchers[watcher as usize].finder.update(world, &mut record, look);
        records.insert((entity, watcher), record);
    }
    for mark in records.values_mut().flat_map(|record| &mut record.marks.list) {
        mark.owed = Amount::NONE;
    }

    for owed in owed {
        let Some(watcher) = watcher_of(&owed, &reporter.watchers) else { continue };
        let Owed { entity, path, kind, amount, .. } = owed;
        let Some(record) = records.get_mut(&(entity, watcher)) else { continue };
        let watcher = &mut reporter.watchers[watcher as usize];
        // A path changes with a load if it holds an entity as a key, and then the field must do.
        let free = record.marks.list.iter_mut().filter(|it| it.kind == kind && it.owed.count == 0);
        let ranked = free.filter_map(|mark| {
            let place = watcher.finder.place(world, entity, mark.ordinal);
            let is_in_field = path.split(['.', '[']).next() == Some(place.field);
            is_in_field.then(|| (place.text() != path, mark))
        });
        if let Some((_, mark)) = ranked.min_by_key(|(is_elsewhere, _)| *is_elsewhere) {
            mark.owed = amount;
        }
    }
    reporter.ledger.records = records.into_values().collect();
    reporter.start_round();
}
