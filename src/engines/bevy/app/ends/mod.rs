//! Triggering an event for each end, charge and pulse, once.
//!
//! A component is looked at when it has changed, and when its alarm comes. All that is kept between
//! looks can be made again from the state, and is whenever somebody else has replaced the `Frame`.
//! That shows in its last step not starting where the one before ended.
//!
//! A look marks what the frame's last step has brought, and pairs the marks with those of the last
//! look, so that nothing is reported twice.

mod agenda;
mod events;
mod marks;
mod reporter;
mod saved;
mod scan;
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
#[allow(unused_imports, reason = "not every build is online")]
pub(crate) use events::{Notice, Relay, observed, relay, trigger};
pub(crate) use marks::{Amount, Kind};
use reporter::Reporter;
pub(crate) use saved::Owed;
use watcher::Watcher;

use super::declared::Declared;
use super::version::bevy_ecs;
use crate::Frame;

/// Observers may end more timers, whose observers may end more. This cuts off an endless chain.
const MAX_ROUNDS: u32 = 10_000;

/// It is shared, and never locked while an observer runs, because an observer may save or load the
/// world in the middle of a round.
#[derive(Resource, Clone)]
struct Ends(Arc<Mutex<Reporter>>);

pub(super) fn prepare(world: &mut World) {
    let reporter = Reporter::new(world);
    world.insert_resource(Ends(Arc::new(Mutex::new(reporter))));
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
    ends.report(world, settle, true);
    world.resource_mut::<Frame>().advance();
    ends.lock().arrive(world);
    if ends.deliver(world, false) {
        ends.report(world, |_| {}, false);
    }
}

/// Triggers an event for each end that a system has caused.
pub(crate) fn report(world: &mut World) {
    world.resource::<Ends>().clone().report(world, |_| {}, false);
}

/// Drops the events of each component for which `is_silent` holds, as they come from elsewhere.
#[allow(dead_code, reason = "not every build is online")]
pub(crate) fn silence(world: &mut World, is_silent: fn(&World, Entity, TypeId) -> bool) {
    world.resource::<Ends>().lock().is_silent = Some(is_silent);
}

/// The events that are yet to come, in order.
pub(crate) fn owed(world: &World) -> Vec<Owed> {
    world.get_resource::<Ends>().map_or_else(Vec::new, |ends| saved::owed(&mut ends.lock(), world))
}

/// Counts everything that a newly loaded world shows as reported, except for `owed`.
pub(crate) fn restart(world: &mut World, owed: Vec<Owed>) {
    if let Some(ends) = world.get_resource::<Ends>().cloned() {
        let mut reporter = ends.lock();
        saved::restart(&mut reporter, world, owed);
        reporter.searched = world.increment_change_tick();
    }
}

impl Ends {
    fn lock(&self) -> MutexGuard<'_, Reporter> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(&self, world: &mut World, settle: fn(&mut World), is_late: bool) {
        for _ in 0..MAX_ROUNDS {
            settle(world);
            let mut reporter = self.lock();
            reporter.search(world);
            reporter.searched = world.increment_change_tick();
            drop(reporter);
            if !self.deliver(world, is_late) {
                return;
            }
        }
        log::error!("observers of `TimerEnded` still end more timers after {MAX_ROUNDS} rounds");
    }

    /// One round of events. False if there was none.
    fn deliver(&self, world: &mut World, is_late: bool) -> bool {
        self.lock().start_round(world);
        let mut has_triggered = false;
        loop {
            let due = self.lock().next_due(world, is_late);
            let Some((trigger, due)) = due else { return has_triggered };
            trigger(world, due);
            has_triggered = true;
        }
    }
}
