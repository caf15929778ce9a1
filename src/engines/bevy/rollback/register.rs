//! Registering a type for snapshots, for checksums, and to have its references kept.

use core::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_ecs::component::{Immutable, Mutable, RequiredComponentsError};
use bevy_ecs::prelude::*;
use bevy_ggrs::{
    CloneStrategy, ComponentSnapshotPlugin, GgrsComponentSnapshots,
    ImmutableComponentSnapshotPlugin, LoadWorld, LoadWorldSystems, ResourceSnapshotPlugin,
    Rollback, RollbackFrameCount, RollbackId,
};
use timer_runtime::schema::{Scalar, Type, TypeTable};

use super::super::app::declared::{ByMutability, Declared, Modify, saved_name};
use super::{adoption, checksum, respawn};
use crate::save;

/// An entity with a `T` gets `Rollback` by itself.
pub(crate) fn register_component<T: Declared>(app: &mut App) {
    let required = app.world_mut().try_register_required_components::<T, Rollback>();
    assert!(
        !matches!(required, Err(RequiredComponentsError::ArchetypeExists(_))),
        "register {} for rollback before spawning one",
        core::any::type_name::<T>(),
    );
    adoption::register::<T>(app.world_mut());
    optional_component::<T>(app);
}

/// The resource need not exist at all times.
pub(crate) fn register_resource<R: Declared + Resource<Mutability = Mutable>>(app: &mut App) {
    add_once(app, ResourceSnapshotPlugin::<CloneStrategy<R>>::default());
    add_once(app, Tracking::<R>(PhantomData));
}

/// Rolls `T` back on the entities that have `Rollback` for another reason.
pub(super) fn optional_component<T: Declared>(app: &mut App) {
    T::Mutability::choose::<T>(Snapshots(app));
    add_once(app, Tracking::<T>(PhantomData));
    app.add_systems(LoadWorld, remove_if_only_required::<T>.in_set(LoadWorldSystems::Mapping));
}

/// Bringing back one component adds those that it requires, even if the game had removed them.
fn remove_if_only_required<T: Declared>(
    added: Query<(Entity, &RollbackId), Added<T>>,
    snapshots: Res<GgrsComponentSnapshots<T>>,
    frame: Res<RollbackFrameCount>,
    mut commands: Commands,
) {
    let Some(snapshot) = snapshots.peek(frame.0) else { return };
    for (entity, _) in added.iter().filter(|(_, id)| snapshot.get(id).is_none()) {
        commands.entity(entity).remove::<T>();
    }
}

struct Snapshots<'a>(&'a mut App);

impl<T: Clone> ByMutability<T> for Snapshots<'_> {
    fn mutable(self)
    where
        T: Component<Mutability = Mutable>,
    {
        add_once(self.0, ComponentSnapshotPlugin::<CloneStrategy<T>>::default());
    }

    fn immutable(self)
    where
        T: Component<Mutability = Immutable>,
    {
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
        let schema = TypeTable::of::<T>();
        let has_references =
            schema.types().any(|(_, ty)| matches!(ty, Type::Scalar(Scalar::EntityRef)));
        checksum::include::<T>(app, &saved_name::<T>(), move |value, order| {
            if has_references { order.checksum(value) } else { save::checksum(value) }
        });
        if has_references {
            respawn::follow::<T>(app);
        }
    }
}
