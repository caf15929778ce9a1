//! What the impls of `#pragma bevy` are made of. It may change in any release.

use core::fmt::Debug;

use bevy_ecs::component::Immutable;
pub use bevy_ecs::component::{
    Component, ComponentCloneBehavior, ComponentId, Mutable, RequiredComponentsRegistrator,
    StorageType,
};
pub use bevy_ecs::entity::{EntityMapper, MapEntities};
pub use bevy_ecs::event::{Event, GlobalTrigger};
pub use bevy_ecs::message::Message;
use bevy_ecs::prelude::{Entity, World};
pub use bevy_ecs::resource::{IsResource, Resource};
use timer_runtime::schema::TypeTable;

pub use super::entities::{map_entities, spawn_order_len};
use super::version::bevy_ecs;
use crate::{ComponentSet, Frame, Prototype, Save};

/// The `Components` of a `qtn!` or `include_qtn!` call that has `#pragma bevy`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of Bevy components",
    note = "write `#pragma bevy` among the declarations, and use their `Components` type"
)]
pub trait BevyComponents: ComponentSet<Prototype: Send + Sync> + Send + Sync {
    /// Hands over each field, whether or not it holds a component.
    #[doc(hidden)]
    fn visit_slots(&mut self, visitor: &mut impl SlotVisitor);
}

/// A component that the plugin can save and roll back.
pub trait Declared: Component<Mutability: Modify> + Save + Clone {}

impl<T: Component<Mutability: Modify> + Save + Clone> Declared for T {}

/// How a component of either mutability is changed.
pub trait Modify: Sized {
    /// It does nothing if the entity has no such component.
    fn modify<T>(world: &mut World, entity: Entity, change: impl FnOnce(&mut T))
    where
        T: Component<Mutability = Self>;

    /// Calls the one of the two that fits.
    fn choose<T: Component<Mutability = Self>>(cases: impl ByMutability<T>);
}

/// Code that needs to know a component's mutability as a bound.
pub trait ByMutability<T> {
    /// For a mutable component.
    fn mutable(self)
    where
        T: Component<Mutability = Mutable>;

    /// For an immutable component.
    fn immutable(self)
    where
        T: Component<Mutability = Immutable>;
}

impl Modify for Mutable {
    fn modify<T>(world: &mut World, entity: Entity, change: impl FnOnce(&mut T))
    where
        T: Component<Mutability = Self>,
    {
        if let Some(mut component) = world.get_mut(entity) {
            change(&mut component);
        }
    }

    fn choose<T: Component<Mutability = Self>>(cases: impl ByMutability<T>) {
        cases.mutable();
    }
}

impl Modify for Immutable {
    fn modify<T>(world: &mut World, entity: Entity, change: impl FnOnce(&mut T))
    where
        T: Component<Mutability = Self>,
    {
        // Bevy runs the hooks of a replacement around the change.
        let _ = world.modify_component(entity, change);
    }

    fn choose<T: Component<Mutability = Self>>(cases: impl ByMutability<T>) {
        cases.immutable();
    }
}

/// A component of a `qtn!` call, which has more traits than a tracked one needs.
pub trait DeclaredComponent: Declared + PartialEq + Debug {}

impl<T: Declared + PartialEq + Debug> DeclaredComponent for T {}

/// The same for `Globals`.
pub trait DeclaredGlobals: DeclaredComponent + Resource<Mutability = Mutable> + Prototype {}

impl<G: DeclaredComponent + Resource<Mutability = Mutable> + Prototype> DeclaredGlobals for G {}

/// The bound of each method of [`SlotVisitor`], under that method's name.
pub mod slots {
    pub use super::{DeclaredComponent as component, DeclaredGlobals as globals};
}

/// Like `ComponentVisitor`, with Bevy's bounds.
pub trait SlotVisitor {
    /// Takes the place of one component.
    fn component<T: DeclaredComponent>(&mut self, slot: &mut Option<T>);

    /// Takes the place of `Globals`.
    fn globals<G: DeclaredGlobals>(&mut self, slot: &mut Option<G>);
}

/// With the declared defaults, and timers that start on `frame`.
pub(crate) fn with_defaults<T: Prototype>(frame: &Frame) -> T {
    T::materialize(&T::default_prototype(), frame)
}

/// The name that saves and checksums know a type by.
pub(crate) fn saved_name<T: Save>() -> alloc::string::String {
    let schema = TypeTable::of::<T>();
    schema.type_name(schema.root())
}
