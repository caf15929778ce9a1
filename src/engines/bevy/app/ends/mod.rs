//! Triggering an event for each end, charge and pulse, once.
//!
//! Nothing tells us of a change that bypasses change detection, so each step makes one pass over
//! the observed components. It comes just before the advance, and finds both what has ended since
//! the last step and what the advance will end. Later searches of the step read only change ticks.

mod events;
mod marks;
mod place;
mod reporter;
mod saved;
mod untracked;
mod watcher;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy_ecs::prelude::*;
pub use events::{
    ChargeRegained, EffectExpired, EffectPulsed, PoolEmptied, PoolFilled, TimerEnded,
};
pub(super) use marks::{Amount, Kind};
pub(crate) use reporter::Ledger;
use reporter::{Reporter, Scope};
pub(super) use saved::Owed;
use watcher::Watcher;

use super::declared::Declared;
use super::version::bevy_ecs;
use crate::Frame;

/// Observers may end more timers, whose observers may end more. This cuts off an endless chain.
const MAX_ROUNDS: u32 = 10_000;

/// It is shared, and never locked while an observer runs, because an observer may save or load the
/// world in the middle of a round.
#[derive(Resource, Clone, Default)]
pub(crate) struct Ends(Arc<Mutex<Reporter>>);

pub(super) fn prepare(world: &mut World) {
    world.init_resource::<Ends>();
}

pub(crate) fn watch<T: Declared>(world: &mut World) {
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

/// The events that are yet to come, in order.
pub(super) fn owed(world: &World) -> Vec<Owed> {
    world.get_resource::<Ends>().map_or_else(Vec::new, |ends| saved::owed(&mut ends.lock(), world))
}

/// Counts everything that a newly loaded world shows as reported, except for `owed`.
pub(super) fn restart(world: &World, owed: Vec<Owed>) {
    if let Some(ends) = world.get_resource::<Ends>() {
        saved::restart(&mut ends.lock(), world, owed);
    }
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
