//! The plugin that owns the `Frame`.

use core::time::Duration;

use bevy_app::{App, FixedFirst, FixedLast, Plugin};
use bevy_ecs::intern::Interned;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Fixed, Time};

use super::ends;
use super::sets::FrameSystems;
use crate::Frame;

/// Inserts the [`Frame`] as a resource, and advances it at the start of each fixed step.
///
/// [`TimerPlugin`](super::TimerPlugin) adds this itself. Use it alone for timers in components of
/// your own.
///
/// ```
/// # use bevy_app::App;
/// use timer_dsl::Frame;
/// use timer_dsl::engines::bevy::FramePlugin;
///
/// let mut app = App::new();
/// app.add_plugins(FramePlugin::new(60));
/// assert_eq!(app.world().resource::<Frame>().update_rate(), 60);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FramePlugin {
    start: Frame,
    pub(super) steps: Steps,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Steps {
    Fixed,
    In(Interned<dyn ScheduleLabel>),
    #[cfg(feature = "bevy_ggrs")]
    Rollback,
}

impl FramePlugin {
    /// Runs `rate` frames a second, and sets Bevy's fixed timestep to match.
    ///
    /// # Panics
    /// If `rate` is not from 1 to 10,000.
    #[track_caller]
    pub fn new(rate: u32) -> Self {
        Self { start: Frame::new(rate), steps: Steps::Fixed }
    }

    /// Advances once each time `schedule` runs, and leaves Bevy's fixed timestep alone.
    ///
    /// Put your systems of that schedule in [`FrameSystems::Simulate`].
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { steps: Steps::In(schedule.intern()), ..self }
    }

    /// Advances before each run of `GgrsSchedule`, sets `RollbackFrameRate` to match, and
    /// registers the frame for rollback and checksums.
    #[cfg(feature = "bevy_ggrs")]
    #[must_use]
    pub fn with_rollback(self) -> Self {
        Self { steps: Steps::Rollback, ..self }
    }
}

impl Plugin for FramePlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.start);
        ends::prepare(app.world_mut());
        let rate = self.start.update_rate();
        let (first, last) = match self.steps {
            Steps::Fixed => {
                // Rounded down, so that a second holds every one of its steps.
                app.insert_resource(Time::<Fixed>::from_duration(Duration::from_secs(1) / rate));
                (FixedFirst.intern(), FixedLast.intern())
            }
            Steps::In(schedule) => (schedule, schedule),
            #[cfg(feature = "bevy_ggrs")]
            Steps::Rollback => {
                let schedule = super::rollback::prepare(app, rate);
                (schedule, schedule)
            }
        };
        let order =
            || (FrameSystems::Advance, FrameSystems::Simulate, FrameSystems::Report).chain();
        app.configure_sets(first, order())
            .configure_sets(last, order())
            .add_systems(first, advance.in_set(FrameSystems::Advance))
            .add_systems(last, ends::report.in_set(FrameSystems::Report));
    }

    #[cfg(feature = "bevy_ggrs")]
    fn finish(&self, app: &mut App) {
        if self.steps == Steps::Rollback {
            super::rollback::expect_ggrs(app);
        }
    }
}

fn advance(world: &mut World) {
    // What ended between steps, in `Update` say, shows only until the frame moves on.
    ends::report(world);
    world.resource_mut::<Frame>().advance();
    ends::report(world);
}
