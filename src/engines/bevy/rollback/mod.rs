//! Rollback on `bevy_ggrs`.

mod checksum;
mod desync;
mod respawn;

use core::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_ecs::component::{Mutable, RequiredComponentsError};
use bevy_ecs::intern::Interned;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, CloneStrategy, ComponentSnapshotPlugin,
    ResourceSnapshotPlugin, Rollback, RollbackApp, RollbackFrameRate, SnapshotPlugin,
};
pub use desync::{Desync, DesyncPlugin};

use super::declared::{BevyComponents, Declared, SlotVisitor};
use super::ends::Ends;
use super::sets::FrameSystems;
use crate::__private::schema::{Scalar, Schema, Type};
use crate::{Frame, Prototype, Save};

/// Registers types of your own as [`with_rollback`](super::TimerPlugin::with_rollback) does the
/// declared ones: for snapshots, for checksums, and to have each `EntityRef` in them follow an
/// entity that a rollback respawns.
///
/// ```
/// # use bevy_app::App;
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::{engines::bevy::*, prelude::*};
/// #[derive(Resource, Save, Clone)]
/// struct Round {
///     countdown: FrameTimer,
/// }
///
/// App::new()
///     .add_plugins(FramePlugin::new(60).with_rollback())
///     .rollback_resource_with_save::<Round>();
/// ```
pub trait RollbackWithSave {
    /// An entity with a `T` gets `Rollback` by itself.
    ///
    /// # Panics
    /// If an entity has had a `T` already.
    fn rollback_component_with_save<T>(&mut self) -> &mut Self
    where
        T: Component<Mutability = Mutable> + Save + Clone;

    /// The resource need not exist at all times.
    fn rollback_resource_with_save<R>(&mut self) -> &mut Self
    where
        R: Resource<Mutability = Mutable> + Save + Clone;
}

impl RollbackWithSave for App {
    fn rollback_component_with_save<T>(&mut self) -> &mut Self
    where
        T: Component<Mutability = Mutable> + Save + Clone,
    {
        let required = self.world_mut().try_register_required_components::<T, Rollback>();
        assert!(
            !matches!(required, Err(RequiredComponentsError::ArchetypeExists(_))),
            "register {} for rollback before spawning one",
            core::any::type_name::<T>(),
        );
        add_once(self, ComponentSnapshotPlugin::<CloneStrategy<T>>::default());
        add_once(self, Tracking::<T>(PhantomData));
        self
    }

    fn rollback_resource_with_save<R>(&mut self) -> &mut Self
    where
        R: Resource<Mutability = Mutable> + Save + Clone,
    {
        add_once(self, ResourceSnapshotPlugin::<CloneStrategy<R>>::default());
        add_once(self, Tracking::<R>(PhantomData));
        self
    }
}

fn add_once<P: Plugin>(app: &mut App, plugin: P) {
    if !app.is_plugin_added::<P>() {
        app.add_plugins(plugin);
    }
}

/// The checksum and the references of a component, or of a resource, which is one too.
struct Tracking<T>(PhantomData<fn() -> T>);

impl<T: Declared> Plugin for Tracking<T> {
    fn build(&self, app: &mut App) {
        let schema = Schema::of::<T>();
        let has_references =
            schema.types().any(|(_, ty)| matches!(ty, Type::Scalar(Scalar::EntityRef)));
        checksum::include::<T>(app, &schema.type_name(schema.root()), has_references);
        if has_references {
            respawn::follow::<T>(app);
        }
    }
}

/// Registers the frame, and gives the schedule to advance it in.
pub(super) fn prepare(app: &mut App, rate: u32) -> Interned<dyn ScheduleLabel> {
    // Around `GgrsSchedule`, not in it, where each of the user's systems would need an order.
    let sets = (
        FrameSystems::Advance
            .after(AdvanceWorldSystems::DespawnConfirmed)
            .before(AdvanceWorldSystems::Main),
        FrameSystems::Report.after(AdvanceWorldSystems::Main).before(AdvanceWorldSystems::Last),
    );
    app.insert_resource(RollbackFrameRate(rate as usize))
        .configure_sets(AdvanceWorld, sets)
        .rollback_resource_with_save::<Frame>()
        .rollback_resource_with_clone::<Ends>();
    AdvanceWorld.intern()
}

pub(super) fn expect_ggrs(app: &App) {
    assert!(
        app.is_plugin_added::<SnapshotPlugin>(),
        "`with_rollback` needs `GgrsPlugin` in the app, or the frame would never advance",
    );
}

pub(super) fn register<C: BevyComponents>(app: &mut App) {
    C::default().visit_slots(&mut Register(app));
}

struct Register<'a>(&'a mut App);

impl SlotVisitor for Register<'_> {
    fn component<T: Declared>(&mut self, _: &mut Option<T>) {
        self.0.rollback_component_with_save::<T>();
    }

    fn globals<G: Declared + Resource + Prototype>(&mut self, _: &mut Option<G>) {
        self.0.rollback_resource_with_save::<G>();
    }
}
