//! The plugin that owns the `Frame`.

use core::time::Duration;

use bevy_app::{App, FixedFirst, FixedLast, Plugin};
use bevy_ecs::intern::Interned;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Fixed, Time};

use super::loading::LoadStatus;
use super::sets::FrameSystems;
use super::template::SpawnSeed;
use super::version::{bevy_app, bevy_ecs, bevy_time};
use super::{ends, saves, time_scale};
use crate::{Frame, FrameAnchor};

/// Inserts the [`Frame`] as a resource, and advances it at the start of each fixed step.
///
/// [`TimerPlugin`](super::plugin::TimerPlugin) adds this itself. Use it alone for timers in components of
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
    pub(crate) steps: Steps,
    pub(crate) network: Option<Network>,
}

/// While this resource exists, each step takes the [`Frame`] to `anchor.at(tick)`, and not one further.
///
/// Set it before [`FrameSystems::Advance`], from a tick that a server or another library counts.
///
/// | The tick is | The step |
/// |---|---|
/// | later than the frame | covers all the time up to it, with its events |
/// | the frame's own | is empty, and has no events |
/// | earlier, or the anchor is another | starts from the tick before it, and has only its own events |
///
/// So after a rollback of a single tick, put the `Frame` back with the rest of the state.
///
/// ```
/// # use bevy_app::{App, Update};
/// # use timer_dsl::{Frame, engines::bevy::*};
/// let mut app = App::new();
/// app.add_plugins(FramePlugin::new(60).in_schedule(Update));
/// app.insert_resource(OutsideTick { anchor: Frame::new(60).anchor(), tick: 500 }).update();
/// assert_eq!(app.world().resource::<Frame>().number(), 500);
/// ```
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutsideTick {
    /// The anchor of the frame to follow, which brings its time scale.
    pub anchor: FrameAnchor,
    /// The number of the frame that the step ends on.
    pub tick: u64,
}

/// What a network crate adds to the plugin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Network {
    pub(crate) name: &'static str,
    /// Takes the schedule that the frame advances in, too.
    pub(crate) build: fn(&mut App, Steps, Interned<dyn ScheduleLabel>),
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Steps {
    Fixed,
    In(Interned<dyn ScheduleLabel>),
    #[allow(dead_code, reason = "not every version of Bevy has rollback")]
    Rollback(Driver),
}

/// What a rollback library adds to the plugin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Driver {
    /// Takes the rate, and gives the schedule to advance the frame in.
    pub(crate) build: fn(&mut App, u32) -> Interned<dyn ScheduleLabel>,
    pub(crate) finish: fn(&App),
}

/// There is only one.
impl PartialEq for Driver {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl FramePlugin {
    /// Runs `rate` frames a second, and sets Bevy's fixed timestep to match. Setting `Time<Fixed>` to
    /// another rate logs an error.
    ///
    /// ```
    /// # use bevy_time::{Fixed, Time};
    /// # use timer_dsl::engines::bevy::FramePlugin;
    /// let mut app = bevy_app::App::new();
    /// app.add_plugins(FramePlugin::new(50));
    /// assert_eq!(app.world().resource::<Time<Fixed>>().timestep().as_millis(), 20);
    /// ```
    ///
    /// # Panics
    /// If `rate` is not from 1 to 10,000.
    #[track_caller]
    pub fn new(rate: u32) -> Self {
        Self { start: Frame::new(rate), steps: Steps::Fixed, network: None }
    }

    /// Advances once each time `schedule` runs, and leaves Bevy's fixed timestep alone.
    ///
    /// Put your systems of that schedule in [`FrameSystems::Simulate`].
    ///
    /// ```
    /// # use bevy_ecs::schedule::ScheduleLabel;
    /// # use timer_dsl::{Frame, engines::bevy::FramePlugin};
    /// #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    /// struct Turn;
    ///
    /// let mut app = bevy_app::App::new();
    /// app.add_plugins(FramePlugin::new(1).in_schedule(Turn)).world_mut().run_schedule(Turn);
    /// assert_eq!(app.world().resource::<Frame>().number(), 1);
    /// ```
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { steps: Steps::In(schedule.intern()), ..self }
    }
}

impl Plugin for FramePlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.start).init_resource::<LoadStatus>().init_resource::<SpawnSeed>();
        app.register_type::<time_scale::TimeScale>();
        ends::prepare(app.world_mut());
        saves::prepare(app.world_mut());
        time_scale::prepare(app.world_mut());
        let rate = self.start.update_rate();
        let (first, last) = match self.steps {
            Steps::Fixed => {
                // Rounded down, so that a second holds every one of its steps.
                app.insert_resource(Time::<Fixed>::from_duration(Duration::from_secs(1) / rate))
                    .add_systems(
                        FixedFirst,
                        check_timestep.in_set(FrameSystems::Advance).before(advance),
                    );
                (FixedFirst.intern(), FixedLast.intern())
            }
            Steps::In(schedule) => (schedule, schedule),
            Steps::Rollback(driver) => {
                let schedule = (driver.build)(app, rate);
                (schedule, schedule)
            }
        };
        let order =
            || (FrameSystems::Advance, FrameSystems::Simulate, FrameSystems::Report).chain();
        app.configure_sets(first, order())
            .configure_sets(last, order())
            .add_systems(first, advance.in_set(FrameSystems::Advance))
            .add_systems(last, report.in_set(FrameSystems::Report));
        if let Some(network) = self.network {
            (network.build)(app, self.steps, first);
        }
    }

    fn finish(&self, app: &mut App) {
        if let Steps::Rollback(driver) = self.steps {
            (driver.finish)(app);
        }
    }
}

pub(crate) fn advance(world: &mut World) {
    if let Some(&OutsideTick { anchor, tick }) = world.get_resource() {
        let frame = *world.resource::<Frame>();
        match tick.checked_sub(frame.number()).filter(|_| frame.anchor() == anchor) {
            Some(1) => {}
            Some(frames) => return leap(world, frames),
            None => {
                *world.resource_mut() = anchor.at(tick.saturating_sub(1));
                if tick == 0 {
                    return;
                }
            }
        }
    }
    time_scale::delay_schedulers(world, 1);
    ends::advance(world, time_scale::apply_to_all);
}

/// One step of any length but 1.
fn leap(world: &mut World, frames: u64) {
    report(world);
    time_scale::delay_schedulers(world, frames);
    world.resource_mut::<Frame>().advance_by(frames);
    ends::report(world);
}

pub(crate) fn report(world: &mut World) {
    ends::report(world);
    time_scale::apply_to_all(world);
}

fn check_timestep(time: Res<Time<Fixed>>, frame: Res<Frame>, mut logged: Local<RateCheck>) {
    logged.check("`Time<Fixed>`", time.timestep().as_secs_f64().recip(), &frame);
}

/// Logs each disagreement between the steps' rate and the frame's once.
#[derive(Default)]
pub(crate) struct RateCheck(Option<(f64, u32)>);

impl RateCheck {
    pub(crate) fn check(&mut self, setting: &str, steps: f64, frame: &Frame) {
        let rate = frame.update_rate();
        // A timestep is rounded to nanoseconds, or by the user to microseconds.
        let differs = (steps / f64::from(rate) - 1.0).abs() > 1e-3;
        let found = differs.then_some((steps, rate));
        if core::mem::replace(&mut self.0, found) != found && differs {
            log::error!(
                "{setting} runs {steps:.2} steps a second, but the `Frame` counts {rate}, so every \
                 timer runs at the wrong speed: give the rate only to `TimerPlugin::new` or \
                 `FramePlugin::new`"
            );
        }
    }
}
