//! The plugin for a set of declared components.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;

use super::declared::{BevyComponents, Declared, SlotVisitor, with_defaults};
use super::{assets, ends, frame::FramePlugin, spawn};
use crate::{Frame, Prototype};

/// Runs the components `C` of one `qtn!` call in an app.
///
/// It adds a [`FramePlugin`], inserts `Globals` with its declared defaults, triggers
/// [`TimerEnded`](super::TimerEnded), and serves
/// [`spawn_prototype`](super::SpawnPrototype::spawn_prototype). An app may have one for each call,
/// all with the same rate and schedule.
///
/// ```
/// # use bevy_app::{App, TaskPoolPlugin};
/// # use bevy_asset::AssetPlugin;
/// use timer_dsl::engines::bevy::TimerPlugin;
///
/// timer_dsl::qtn! {
///     #pragma bevy
///     global { Int32 Lives = 3; }
/// }
///
/// let mut app = App::new();
/// # app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()));
/// app.add_plugins(TimerPlugin::<Components>::new(60).with_prototypes("data"));
/// assert_eq!(app.world().resource::<Globals>().lives, 3);
/// ```
pub struct TimerPlugin<C> {
    frame: FramePlugin,
    prototypes: Vec<AssetPath<'static>>,
    components: PhantomData<fn() -> C>,
}

impl<C: BevyComponents> TimerPlugin<C> {
    /// See [`FramePlugin::new`].
    ///
    /// # Panics
    /// If `rate` is not from 1 to 10,000.
    #[track_caller]
    pub fn new(rate: u32) -> Self {
        Self { frame: FramePlugin::new(rate), prototypes: Vec::new(), components: PhantomData }
    }

    /// Loads a data file, or every one under a folder, into the resource `Prototypes<C>`, and
    /// again whenever the asset server sees a change.
    ///
    /// Call it once for each path; together they are one set of prototypes. The web has no folder
    /// listings, so name each file there. The plugin must then come after `AssetPlugin`.
    #[must_use]
    pub fn with_prototypes(mut self, path: impl Into<AssetPath<'static>>) -> Self {
        self.prototypes.push(path.into());
        self
    }

    /// See [`FramePlugin::in_schedule`].
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { frame: self.frame.in_schedule(schedule), ..self }
    }

    /// Like [`FramePlugin::with_rollback`], and also registers `Globals` and every component of
    /// `C` for rollback and checksums. An entity with one of them gets `Rollback` by itself.
    #[cfg(feature = "bevy_ggrs")]
    #[must_use]
    pub fn with_rollback(self) -> Self {
        Self { frame: self.frame.with_rollback(), ..self }
    }
}

impl<C: BevyComponents> Plugin for TimerPlugin<C> {
    fn build(&self, app: &mut App) {
        if let Some(&earlier) = app.get_added_plugins::<FramePlugin>().first() {
            assert!(
                *earlier == self.frame,
                "an app has one `Frame`: give each `TimerPlugin` and `FramePlugin` the same rate \
                 and the same schedule or rollback",
            );
        } else {
            app.add_plugins(self.frame.clone());
        }
        C::default().visit_slots(&mut Register(app.world_mut()));
        spawn::register::<C>(app.world_mut(), !self.prototypes.is_empty());
        if !self.prototypes.is_empty() {
            assets::load::<C>(app, &self.prototypes);
        }
        #[cfg(feature = "bevy_ggrs")]
        if self.frame.steps == super::frame::Steps::Rollback {
            super::rollback::register::<C>(app);
        }
    }
}

impl<C> fmt::Debug for TimerPlugin<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TimerPlugin")
            .field("frame", &self.frame)
            .field("prototypes", &self.prototypes)
            .finish()
    }
}

struct Register<'a>(&'a mut World);

impl SlotVisitor for Register<'_> {
    fn component<T: Declared>(&mut self, _: &mut Option<T>) {
        ends::watch::<T>(self.0);
    }

    fn globals<G: Declared + Resource + Prototype>(&mut self, slot: &mut Option<G>) {
        let frame = *self.0.resource::<Frame>();
        self.0.get_resource_or_insert_with(|| with_defaults::<G>(&frame));
        self.component(slot);
    }
}
