//! Taking the events that are owed into a save or a snapshot, and out of it.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;

use bevy_ecs::prelude::*;

use super::super::entities::SortKey;
use super::super::version::bevy_ecs;
use super::agenda::Agenda;
use super::events::field_of;
use super::marks::{Amount, Kind, Kinds};
use super::reporter::{Move, Reporter};
use super::watcher::Watcher;

/// An event that is yet to come.
#[derive(Clone)]
pub(crate) struct Owed {
    pub(crate) entity: Entity,
    pub(crate) component: TypeId,
    pub(crate) path: String,
    pub(crate) kind: Kind,
    pub(crate) amount: Amount,
}

/// In the order in which they will come.
pub(super) fn owed(reporter: &mut Reporter, world: &World) -> Vec<Owed> {
    reporter.search(world);
    let mut all = Vec::new();
    for Watcher { agenda, finder, component, observed, .. } in &mut reporter.watchers {
        for entity in agenda.owing.clone() {
            // The component may have been removed.
            finder.note(world, agenda, entity, reporter.clock.look(*observed, false));
            let marks = agenda.marks(entity).and_then(|marks| marks.as_ref());
            let marks = marks.into_iter().flat_map(|marks| &marks.list);
            all.extend(marks.filter(|mark| mark.owed.count > 0).map(|mark| Owed {
                entity,
                component: *component,
                path: finder.place(world, entity, mark.ordinal).path.into(),
                kind: mark.kind,
                amount: mark.owed,
            }));
        }
    }
    all.sort_by_cached_key(|owed| SortKey::of(owed.entity, world));
    all
}

/// Starts afresh, with only `owed` still to come.
pub(super) fn restart(reporter: &mut Reporter, world: &World, owed: Vec<Owed>) {
    reporter.watchers.iter_mut().for_each(|watcher| watcher.agenda = Agenda::default());
    reporter.search_after(Move::Overwrite, world);
    let look = reporter.clock.look(Kinds::MAX, true);
    for Owed { entity, component, path, kind, amount } in owed {
        let watcher = reporter.watchers.iter_mut().find(|it| it.component == component);
        let Some(Watcher { agenda, finder, .. }) = watcher else { continue };
        let Some(marks) = agenda.marks(entity) else { continue };
        // An end that fell while its entity was disabled is too old for the search to mark.
        if !marks.as_ref().is_some_and(|marks| marks.are_owed()) {
            *marks = Some(Box::new(finder.all_marks(world, entity, look)));
        }
        // A path changes with a load if it holds an entity as a key, and then the field must do.
        let marks = marks.iter_mut().flat_map(|marks| &mut marks.list);
        let ranked = marks.filter(|it| it.kind == kind && it.owed.count == 0).filter_map(|mark| {
            let found = finder.place(world, entity, mark.ordinal).path;
            (field_of(&found) == field_of(&path)).then(|| (found != path, mark))
        });
        if let Some((_, mark)) = ranked.min_by_key(|(is_elsewhere, _)| *is_elsewhere) {
            mark.owed = amount;
            agenda.owing.insert(entity);
        }
    }
}
