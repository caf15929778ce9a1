//! The system sets of a step.

use bevy_ecs::prelude::*;

use super::version::bevy_ecs;

/// The parts of a step, in order. They matter in a schedule that you gave to `in_schedule`.
///
/// ```
/// # use bevy_app::{App, Update};
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::engines::bevy::*;
/// # fn take_turn() {}
/// App::new()
///     .add_plugins(FramePlugin::new(1).in_schedule(Update))
///     .add_systems(Update, take_turn.in_set(FrameSystems::Simulate));
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FrameSystems {
    /// Advances the frame, and reports the timers that end with it.
    Advance,
    /// For your systems.
    Simulate,
    /// Reports the timers that your systems have ended.
    Report,
}
