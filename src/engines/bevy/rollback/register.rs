//! Registering a type for snapshots, for checksums, and to have its references kept.

use core::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_ecs::component::{Immutable, Mutable, RequiredComponentsError};
use bevy_ecs::prelude::*;
use bevy_ggrs::{
    CloneStrategy, ComponentSnapshotPlugin, ImmutableComponentSnapshotPlugin,
    ResourceSnapshotPlugin, Rollback,
};

use super::super::shared::declared::{
    BevyComponents, ByMutability, Declared, DeclaredGlobals, Modify, RollbackSupport, SlotVisitor,
    saved_name,
};
use super::{adoption, checksum, respawn};
use crate::__private::schema::{Scalar, Schema, Type};
use crate::Save;

/// Registers types of your own as `with_rollback` does the
/// declared ones: for snapshots, for checksums, and to have each `EntityRef` in them follow an
/// entity that a rollback respawns. `track_component` and `track_resource` do this and more.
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
        Ggrs::component::<T>(self);
        self
    }

    fn rollback_resource_with_save<R>(&mut self) -> &mut Self
    where
        R: Resource<Mutability = Mutable> + Save + Clone,
    {
        Ggrs::resource::<R>(self);
        self
    }
}

pub(crate) struct Ggrs;

impl RollbackSupport for Ggrs {
    fn component<T: Declared>(app: &mut App) {
        let required = app.world_mut().try_register_required_components::<T, Rollback>();
        assert!(
            !matches!(required, Err(RequiredComponentsError::ArchetypeExists(_))),
            "register {} for rollback before spawning one",
            core::any::type_name::<T>(),
        );
        adoption::register::<T>(app.world_mut());
        optional_component::<T>(app);
    }

    fn resource<R: Declared + Resource<Mutability = Mutable>>(app: &mut App) {
        add_once(app, ResourceSnapshotPlugin::<CloneStrategy<R>>::default());
        add_once(app, Tracking::<R>(PhantomData));
    }
}

/// Rolls `T` back on the entities that have `Rollback` for another reason.
pub(super) fn optional_component<T: Declared>(app: &mut App) {
    T::Mutability::choose::<T>(Snapshots(app));
    add_once(app, Tracking::<T>(PhantomData));
}

struct Snapshots<'a>(&'a mut App);

impl ByMutability for Snapshots<'_> {
    fn mutable<T: Component<Mutability = Mutable> + Clone>(self) {
        add_once(self.0, ComponentSnapshotPlugin::<CloneStrategy<T>>::default());
    }

    fn immutable<T: Component<Mutability = Immutable> + Clone>(self) {
        add_once(self.0, ImmutableComponentSnapshotPlugin::<CloneStrategy<T>>::default());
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
        checksum::include::<T>(app, &saved_name::<T>(), has_references);
        if has_references {
            respawn::follow::<T>(app);
        }
    }
}

pub(super) fn set<C: BevyComponents>(app: &mut App) {
    C::default().visit_slots(&mut Register(app));
}

struct Register<'a>(&'a mut App);

impl SlotVisitor for Register<'_> {
    fn component<T: Declared>(&mut self, _: &mut Option<T>) {
        Ggrs::component::<T>(self.0);
    }

    fn globals<G: DeclaredGlobals>(&mut self, _: &mut Option<G>) {
        Ggrs::resource::<G>(self.0);
    }
}
