//! The plugin for a set of declared components.

use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;
use core::marker::PhantomData;

use bevy_app::{App, PreUpdate};
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;

use super::assets::{self, Layers};
use super::declared::{BevyComponents, Declared};
use super::frame::FramePlugin;
use super::version::{bevy_app, bevy_asset, bevy_ecs};
use super::{retune, saves, spawn};

/// Runs the components `C` of one `qtn!` call in an app.
///
/// It adds a [`FramePlugin`], inserts `Globals` with its declared defaults, triggers
/// [`TimerEnded`](super::TimerEnded), and serves
/// [`spawn_prototype`](spawn::SpawnPrototype::spawn_prototype). An app may have one for each call,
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
    pub(crate) frame: FramePlugin,
    /// What rollback and a network need besides the types.
    pub(crate) rollback: Option<fn(&mut App)>,
    pub(crate) online: Option<fn(&mut App)>,
    kept: Vec<TypeId>,
    prototypes: Layers,
    components: PhantomData<fn() -> C>,
}

impl<C: BevyComponents> TimerPlugin<C> {
    /// See [`FramePlugin::new`].
    ///
    /// ```
    /// # use timer_dsl::{engines::bevy::*, prelude::*};
    /// # qtn! { #pragma bevy component Unit { Int32 Hp; } }
    /// let mut app = bevy_app::App::new();
    /// app.add_plugins(TimerPlugin::<Components>::new(30));
    /// assert_eq!(app.world().resource::<Frame>().update_rate(), 30);
    /// ```
    ///
    /// # Panics
    /// If `rate` is not from 1 to 10,000.
    #[track_caller]
    pub fn new(rate: u32) -> Self {
        let (frame, prototypes) = (FramePlugin::new(rate), Layers::default());
        Self {
            frame,
            rollback: None,
            online: None,
            kept: Vec::new(),
            prototypes,
            components: PhantomData,
        }
    }

    /// Loads a data file, or every one under a folder, into the resource `Prototypes<C>`, and
    /// again whenever the asset server sees a change.
    ///
    /// Call it once for each path; together they are one layer. The web has no folder listings, and
    /// Android lists no subfolders, so name each file there. The plugin must come after
    /// `AssetPlugin`. To do without an asset server, insert `Prototypes` as a resource yourself.
    ///
    /// The files can hold the reflected components that the app has registered by its first update.
    /// There is no `Prototypes` resource until they have loaded, with the assets that they name. An
    /// asset that fails is a [`PrototypeError`](spawn::PrototypeError) with its file and line.
    ///
    /// Under `AssetMode::Processed` the plugin claims each data extension that no other loader has.
    /// If one of yours claims `.json`, say, keep the prototypes in another format.
    ///
    /// ```
    /// # use timer_dsl::engines::bevy::TimerPlugin;
    /// # timer_dsl::qtn! { #pragma bevy component Unit { Int32 Hp; } }
    /// TimerPlugin::<Components>::new(60).with_prototypes("units.toml").with_prototypes("items.csv");
    /// ```
    #[must_use]
    pub fn with_prototypes(mut self, path: impl Into<AssetPath<'static>>) -> Self {
        self.prototypes.add_to_last(path.into());
        self
    }

    /// Lays a data file or folder over those given so far, as a difficulty or a mod does.
    ///
    /// A later [`with_prototypes`](Self::with_prototypes) adds to this layer. The folder of a layer
    /// above the first may be empty or missing, and is watched like the rest. One outside the asset
    /// folder needs an asset source of its own.
    ///
    /// ```
    /// # use timer_dsl::engines::bevy::TimerPlugin;
    /// # timer_dsl::qtn! { #pragma bevy component Unit { Int32 Hp; } }
    /// TimerPlugin::<Components>::new(60).with_prototypes("data").with_layer("mods/hard");
    /// ```
    #[must_use]
    pub fn with_layer(mut self, path: impl Into<AssetPath<'static>>) -> Self {
        self.prototypes.add_layer(path.into());
        self
    }

    /// Passes over the files and folders of this name in the data folders, such as a mod's manifest.
    ///
    /// ```
    /// # use timer_dsl::engines::bevy::TimerPlugin;
    /// # timer_dsl::qtn! { #pragma bevy component Unit { Int32 Hp; } }
    /// TimerPlugin::<Components>::new(60).with_prototypes("data").with_layer("mod").skipping("mod.toml");
    /// ```
    #[must_use]
    pub fn skipping(mut self, name: impl Into<std::path::PathBuf>) -> Self {
        self.prototypes.skipped.push(name.into());
        self
    }

    /// Leaves `T` out of what `with_replicon` or `with_lightyear` sends, and its events too.
    ///
    /// `T` is a declared or tracked type, `Globals` or `TimeScale`. Clients must say the same.
    ///
    /// ```
    /// # use timer_dsl::engines::bevy::TimerPlugin;
    /// # timer_dsl::qtn! { #pragma bevy component Brain { GameTimer Rethink; } }
    /// TimerPlugin::<Components>::new(60).keep_on_server::<Brain>();
    /// ```
    #[must_use]
    pub fn keep_on_server<T: Declared>(mut self) -> Self {
        self.kept.push(TypeId::of::<T>());
        self
    }

    /// See [`FramePlugin::in_schedule`].
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { frame: self.frame.in_schedule(schedule), rollback: None, ..self }
    }
}

/// The types that are not replicated.
#[derive(Resource, Default)]
pub(crate) struct KeptOnServer(pub(crate) Vec<TypeId>);

impl<C: BevyComponents> TimerPlugin<C> {
    /// The first part of `build`, before the types are registered.
    pub(crate) fn add_frame(&self, app: &mut App) {
        app.world_mut().get_resource_or_init::<KeptOnServer>().0.extend(&self.kept);
        if let Some(&earlier) = app.get_added_plugins::<FramePlugin>().first() {
            assert!(
                *earlier == self.frame,
                "an app has one `Frame`: give each `TimerPlugin` and `FramePlugin` the same rate \
                 and the same schedule, rollback or network",
            );
        } else {
            app.add_plugins(self.frame.clone());
        }
    }

    /// The rest of it.
    pub(crate) fn add_set(&self, app: &mut App) {
        saves::register_set::<C>(app.world_mut());
        spawn::register::<C>(app.world_mut(), !self.prototypes.is_empty());
        if !self.prototypes.is_empty() {
            assets::load::<C>(app, &self.prototypes);
        }
        app.add_systems(
            PreUpdate,
            retune::retune_unless_in_session::<C>.after(assets::update::<C>),
        );
        self.rollback.into_iter().chain(self.online).for_each(|register| register(app));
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
