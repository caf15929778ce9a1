//! Finding observers that could never run, as their component is not tracked.

use alloc::collections::BTreeSet;
use alloc::string::ToString;
use core::any::type_name;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;

use super::super::version::{bevy_ecs, registered};
use super::events::{self, TimerEnded};

/// Bevy registers a component for each type of event that is observed, and only that component's
/// name tells the type.
#[derive(Default)]
pub(super) struct Check {
    /// The events that are tracked, or have been complained of.
    accounted_for: BTreeSet<ComponentId>,
    /// How many components there were at the last check.
    checked: usize,
}

impl Check {
    pub(super) fn add_tracked<T: 'static>(&mut self, world: &mut World) {
        self.accounted_for.extend(events::keys::<T>(world).map(|key| key.component_id()));
    }

    pub(super) fn run(&mut self, world: &World) {
        let count = world.components().num_registered();
        if core::mem::replace(&mut self.checked, count) == count {
            return;
        }
        let module = type_name::<TimerEnded<()>>().trim_end_matches("TimerEnded<()>");
        for (id, info) in registered(world.components()) {
            if let Some((wrapper, event)) = info.name().to_string().split_once(module)
                && wrapper.ends_with("EventWrapperComponent<")
                && self.accounted_for.insert(id)
            {
                log::error!(
                    "`{}` is observed, but will never be triggered: add the `TimerPlugin` of the \
                     call that declares that type, or call `track_component` or `track_resource`",
                    event.strip_suffix('>').unwrap_or(event),
                );
            }
        }
    }
}
