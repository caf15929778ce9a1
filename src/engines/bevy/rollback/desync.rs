//! Naming the fields behind a sync test's mismatch.

use alloc::collections::BTreeMap;
use core::fmt;
use core::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use bevy_ggrs::{
    ConfirmedFrameCount, RollbackFrameCount, SaveWorld, SaveWorldSystems, SyncTestMismatch,
};

use crate::engines::bevy::{declared::BevyComponents, state::WorldState};
use crate::{Frame, Save, save};

/// When a GGRS sync test fails, logs the fields that differ and triggers [`Desync`].
///
/// It copies the frame, `Globals` and the components `C` on every step, so add it only for a sync
/// test.
pub struct DesyncPlugin<C>(PhantomData<fn() -> C>);

impl<C> Default for DesyncPlugin<C> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<C> fmt::Debug for DesyncPlugin<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("DesyncPlugin")
    }
}

impl<C: BevyComponents> Plugin for DesyncPlugin<C> {
    fn build(&self, app: &mut App) {
        app.insert_resource(History::<C>(BTreeMap::new()))
            .add_systems(SaveWorld, record::<C>.in_set(SaveWorldSystems::Snapshot))
            .add_observer(explain::<C>);
    }
}

/// Two runs of one frame in a sync test have ended differently. See [`DesyncPlugin`].
#[derive(Event, Debug)]
#[non_exhaustive]
pub struct Desync {
    /// The first such frame, as GGRS counts them.
    pub frame: i32,
    /// From the first run to the last. It is empty if only state that is not declared differs.
    pub differences: save::Diff,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "frame {} ran differently after a rollback", self.frame)?;
        if self.differences.is_empty() {
            f.write_str(", in state other than the frame, `Globals` and the declared components")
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

/// The first and the last run of each frame that may yet be compared.
#[derive(Resource)]
struct History<C: BevyComponents>(BTreeMap<i32, (Run<C>, Option<Run<C>>)>);

fn record<C: BevyComponents>(world: &mut World) {
    let run = Run { frame: *world.resource(), world: WorldState::<C>::capture(world) };
    let frame = world.resource::<RollbackFrameCount>().0;
    let confirmed = world.resource::<ConfirmedFrameCount>().0;
    let runs = &mut world.resource_mut::<History<C>>().into_inner().0;
    // Frame 0 is saved once only, so it starts a session.
    runs.retain(|kept, _| frame != 0 && *kept >= confirmed - 1);
    match runs.get_mut(&frame) {
        Some((_, last)) => *last = Some(run),
        None => drop(runs.insert(frame, (run, None))),
    }
}

fn explain<C: BevyComponents>(
    mismatch: On<SyncTestMismatch>,
    mut history: ResMut<History<C>>,
    mut commands: Commands,
) {
    // The session repeats its error on every update, and finds the history empty then.
    let mut runs = core::mem::take(&mut history.0);
    if let Some(&frame) = mismatch.mismatched_frames.iter().min()
        && let Some((first, Some(last))) = runs.remove(&frame)
    {
        let desync = Desync { frame, differences: save::diff(&first, &last) };
        log::error!("{desync}");
        commands.trigger(desync);
    }
}
