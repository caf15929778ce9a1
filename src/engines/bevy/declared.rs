//! What the impls of `#pragma bevy` are made of. It may change in any release.

pub use bevy_ecs::component::{
    Component, ComponentCloneBehavior, ComponentId, Mutable, RequiredComponentsRegistrator,
    StorageType,
};
pub use bevy_ecs::entity::EntityMapper;
pub use bevy_ecs::resource::Resource;

pub use super::entities::map_entities;
use crate::{ComponentSet, Frame, Prototype, Save};
pub use timer_runtime::__private::bevy::mark_as_resource;

/// The `Components` of a `qtn!` or `include_qtn!` call that has `#pragma bevy`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of Bevy components",
    note = "write `#pragma bevy` among the declarations, and use their `Components` type"
)]
pub trait BevyComponents: ComponentSet + Send + Sync {
    /// Hands over each field, whether or not it holds a component.
    #[doc(hidden)]
    fn visit_slots(&mut self, visitor: &mut impl SlotVisitor);
}

/// A component that the plugin can save and roll back.
pub trait Declared: Component<Mutability = Mutable> + Save + Clone {}

impl<T: Component<Mutability = Mutable> + Save + Clone> Declared for T {}

/// Like `ComponentVisitor`, with Bevy's bounds.
pub trait SlotVisitor {
    /// Takes the place of one component.
    fn component<T: Declared>(&mut self, slot: &mut Option<T>);

    /// Takes the place of `Globals`.
    fn globals<G: Declared + Resource + Prototype>(&mut self, slot: &mut Option<G>);
}

/// With the declared defaults, and timers that start on `frame`.
pub(super) fn with_defaults<T: Prototype>(frame: &Frame) -> T {
    T::materialize(&T::default_prototype(), frame)
}
