//! Naming the fields behind a desync, in a sync test or between peers.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use bevy_ggrs::{
    ConfirmedFrameCount, RollbackFrameCount, SaveWorld, SaveWorldSystems, SyncTestMismatch,
};

use timer_schema::diff::diff_views;

use super::super::app::declared::BevyComponents;
use super::super::app::saves::WorldState;
use crate::{Frame, Save, save};

/// Keeps the state of the last frames, to find out why two runs differ.
///
/// When a sync test fails, it logs the fields that differ and triggers [`Desync`]. Between peers,
/// [`RecentFrames`] has the save of the frame that GGRS reports. It copies the frame and the
/// [`WorldState`] on every step.
///
/// ```
/// # use bevy_app::App;
/// # use timer_dsl::engines::bevy::*;
/// # timer_dsl::qtn! { #pragma bevy component Bomb { GameTimer Fuse; } }
/// App::new()
///     .add_plugins(TimerPlugin::<Components>::new(60).with_rollback())
///     .add_plugins(DesyncPlugin::<Components>::default().keeping(120));
/// ```
pub struct DesyncPlugin<C> {
    frames: u32,
    components: PhantomData<fn() -> C>,
}

impl<C> DesyncPlugin<C> {
    /// Keeps this many confirmed frames, in place of 64.
    ///
    /// They must cover the time that the other peer's checksum takes to arrive.
    #[must_use]
    pub fn keeping(self, frames: u32) -> Self {
        Self { frames, ..self }
    }
}

impl<C> Default for DesyncPlugin<C> {
    fn default() -> Self {
        Self { frames: 64, components: PhantomData }
    }
}

impl<C> fmt::Debug for DesyncPlugin<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("DesyncPlugin")
    }
}

impl<C: BevyComponents> Plugin for DesyncPlugin<C> {
    fn build(&self, app: &mut App) {
        app.insert_resource(RecentFrames::<C> { runs: BTreeMap::new(), kept: self.frames })
            .add_systems(SaveWorld, record::<C>.in_set(SaveWorldSystems::Snapshot))
            .add_observer(explain::<C>);
    }
}

/// Two runs of one frame in a sync test have ended differently. See [`DesyncPlugin`].
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::engines::bevy::Desync;
/// fn stop(desync: On<Desync>) {
///     panic!("{}", *desync);
/// }
/// ```
#[derive(Event, Debug)]
#[non_exhaustive]
pub struct Desync {
    /// The first such frame, as GGRS counts them.
    pub frame: i32,
    /// From the first run to the last. It is empty if only state that is neither declared nor tracked differs.
    pub differences: save::Diff,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "frame {} ran differently after a rollback", self.frame)?;
        if self.differences.is_empty() {
            f.write_str(", in state that is neither declared nor tracked")
        } else {
            write!(f, ":\n{}", self.differences)
        }
    }
}

#[derive(Save)]
#[qtn(crate = crate)]
struct Run<C> {
    frame: Frame,
    world: WorldState<C>,
}

/// A resource with the frames that [`DesyncPlugin`] keeps.
///
/// Reading a session's events takes them, so the plugin leaves that to you. Build the session with
/// `DesyncDetection::On { interval: 1 }`, so that the first frame reported is the first bad one.
/// Each peer then writes its save of that frame, for `qtn diff`.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use bevy_ggrs::prelude::*;
/// # use timer_dsl::{engines::bevy::RecentFrames, save};
/// # timer_dsl::qtn! { #pragma bevy component Bomb { GameTimer Fuse; } }
/// fn watch(
///     mut session: ResMut<Session<GgrsConfig<u8>>>,
///     recent: Res<RecentFrames<Components>>,
///     mut has_written: Local<bool>,
/// ) -> Result {
///     let Session::P2P(session) = &mut *session else { return Ok(()) };
///     // The frames of one batch come in no order.
///     let bad = session.events().filter_map(|event| match event {
///         GgrsEvent::DesyncDetected { frame, .. } => Some(frame),
///         _ => None,
///     });
///     if let (false, Some(bytes)) = (*has_written, bad.min().and_then(|frame| recent.save(frame))) {
///         *has_written = true;
///         save::write_bytes(format!("peer-{}.save", session.local_player_handles()[0]), &bytes?)?;
///     }
///     Ok(())
/// }
/// ```
#[derive(Resource)]
pub struct RecentFrames<C: BevyComponents> {
    /// The first run of each frame, and the last if there were several.
    runs: BTreeMap<i32, (Run<C>, Option<Run<C>>)>,
    kept: u32,
}

impl<C: BevyComponents> RecentFrames<C> {
    /// The save of a frame as GGRS counts them, from its last run; `None` unless it is kept.
    ///
    /// `load_state` reads it too.
    pub fn save(&self, frame: i32) -> Option<Result<Vec<u8>, save::Error>> {
        let (first, last) = self.runs.get(&frame)?;
        let run = last.as_ref().unwrap_or(first);
        Some(save::to_vec(&run.frame, &run.world))
    }
}

impl<C: BevyComponents> fmt::Debug for RecentFrames<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.runs.keys()).finish()
    }
}

fn record<C: BevyComponents>(world: &mut World) {
    let state = WorldState::<C>::capture_quietly(world);
    let run = Run { frame: *world.resource(), world: state };
    let frame = world.resource::<RollbackFrameCount>().0;
    let confirmed = world.resource::<ConfirmedFrameCount>().0.min(frame);
    let RecentFrames { runs, kept } = world.resource_mut::<RecentFrames<C>>().into_inner();
    // Frame 0 starts a session.
    runs.retain(|old, _| frame != 0 && *old >= (confirmed - 1).saturating_sub_unsigned(*kept));
    match runs.get_mut(&frame) {
        Some((_, last)) => *last = Some(run),
        None => drop(runs.insert(frame, (run, None))),
    }
}

fn explain<C: BevyComponents>(
    mismatch: On<SyncTestMismatch>,
    mut history: ResMut<RecentFrames<C>>,
    mut commands: Commands,
) {
    // The session repeats its error on every update, and finds the history empty then.
    let mut runs = core::mem::take(&mut history.runs);
    if let Some(&frame) = mismatch.mismatched_frames.iter().min()
        && let Some((first, Some(last))) = runs.remove(&frame)
    {
        commands.queue(move |world: &mut World| {
            // As saves, the runs show the fields of tracked types too.
            let open = |run: Run<C>| save::to_vec(&run.frame, &run).and_then(save::Encoded::open);
            let runs = open(first).ok().zip(open(last).ok());
            let differences = runs.map(|(first, last)| diff_views([first.view(), last.view()]));
            let desync = Desync { frame, differences: differences.unwrap_or_default() };
            log::error!("{desync}");
            world.trigger(desync);
        });
    }
}
