//! Traits that move a set of components into and out of any ECS, without naming each type.

use crate::prototype::Prototype;
use crate::save::Save;

/// The bounds that every declared component meets, and that an ECS needs. It is implemented for you.
///
/// ```
/// fn count<C: timer_runtime::Component>(components: &[C]) -> usize {
///     components.len()
/// }
/// assert_eq!(count(&[timer_runtime::GameTimer::UNSET]), 1);
/// ```
pub trait Component: Save + Clone + Send + Sync {}

impl<T: Save + Clone + Send + Sync> Component for T {}

/// The generated `Components`: one optional field for each declared component.
///
/// Code that is generic over it works for any game's declarations:
///
/// ```
/// use timer_runtime::{ComponentSet, ComponentVisitor, Frame};
///
/// fn spawn<C: ComponentSet>(prototype: &C::Prototype, frame: &Frame, world: &mut impl ComponentVisitor) {
///     C::materialize(prototype, frame).visit(world);
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of components",
    note = "use the `Components` type that `qtn!` or `include_qtn!` generates"
)]
pub trait ComponentSet: Prototype + Save + Default {
    /// Hands each component that is there to `visitor`, in the order of the fields.
    fn visit(self, visitor: &mut impl ComponentVisitor);

    /// Asks `source` for every declared component.
    fn gather(source: &mut impl ComponentSource) -> Self;
}

/// Takes components of any type, so that spawning is written once and misses no new component.
///
/// ```
/// use std::any::Any;
/// use timer_runtime::{Component, ComponentVisitor, FP};
///
/// struct Entity(Vec<Box<dyn Any>>);
///
/// impl ComponentVisitor for Entity {
///     fn component<C: Component>(&mut self, component: C) {
///         self.0.push(Box::new(component));
///     }
/// }
///
/// let mut entity = Entity(Vec::new());
/// entity.globals(FP::ONE);
/// assert!(entity.0[0].is::<FP>());
/// ```
pub trait ComponentVisitor {
    /// Takes one component.
    fn component<C: Component>(&mut self, component: C);

    /// Takes `Globals`. By default it is treated as a component.
    fn globals<G: Component>(&mut self, globals: G) {
        self.component(globals);
    }
}

/// Gives components of any type, so that saving an entity is written once.
///
/// ```
/// use std::any::Any;
/// use timer_runtime::{Component, ComponentSource, FP, Span};
///
/// struct Entity(Vec<Box<dyn Any>>);
///
/// impl ComponentSource for Entity {
///     fn component<C: Component>(&mut self) -> Option<C> {
///         self.0.iter().find_map(|any| any.downcast_ref()).cloned()
///     }
/// }
///
/// let mut entity = Entity(vec![Box::new(FP::ONE)]);
/// assert_eq!((entity.component::<FP>(), entity.component::<Span>()), (Some(FP::ONE), None));
/// ```
pub trait ComponentSource {
    /// The component of this type, if there is one.
    fn component<C: Component>(&mut self) -> Option<C>;

    /// Gives `Globals`. By default it is looked up as a component.
    fn globals<G: Component>(&mut self) -> Option<G> {
        self.component()
    }
}
