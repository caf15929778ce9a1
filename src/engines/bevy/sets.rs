//! The system sets of a step.

use bevy_ecs::prelude::*;

/// The parts of a step, in order. They matter in a schedule that you gave to `in_schedule`.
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
