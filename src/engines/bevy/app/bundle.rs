//! Inserting components that are chosen at run time as one bundle.

use core::any::TypeId;
use core::cell::Cell;
use std::sync::Mutex;

use bevy_ecs::bundle::BundleScratch;
use bevy_ecs::prelude::*;
use bevy_ecs::template::{Template, TemplateContext};
use bevy_scene::{ResolvedScene, ResolvedSceneRoot};
use smallvec::SmallVec;

use super::version::{bevy_ecs, bevy_scene};

/// Required components are filled in, and observers run, only when all of these are in place.
///
/// A scene is Bevy's one way to do that without `unsafe`.
#[derive(Default)]
pub(super) struct DynamicBundle {
    scene: ResolvedScene,
    types: SmallVec<[TypeId; 6]>,
}

impl DynamicBundle {
    /// Of two values of one type the first stays.
    pub(super) fn push<T: Component>(&mut self, component: T) {
        if !self.types.contains(&TypeId::of::<T>()) {
            self.types.push(TypeId::of::<T>());
            self.scene.push_template(Handover(Mutex::new(Some(component))));
        }
    }

    /// It does nothing to an entity that is gone, as an observer may have despawned it.
    pub(super) fn insert(self, world: &mut World, entity: Entity) {
        std::thread_local!(static SCRATCH: Cell<BundleScratch> = Cell::default());
        if let (false, Ok(mut entity)) = (self.types.is_empty(), world.get_entity_mut(entity)) {
            let mut scratch = SCRATCH.take();
            let inserted = ResolvedSceneRoot { scene: self.scene }.apply(&mut entity, &mut scratch);
            inserted.expect("a bundle is inserted once");
            SCRATCH.set(scratch);
        }
    }
}

/// A template that gives its value away.
struct Handover<T>(Mutex<Option<T>>);

impl<T> Handover<T> {
    fn take(&self) -> Option<T> {
        self.0.lock().ok()?.take()
    }
}

impl<T> Template for Handover<T> {
    type Output = T;

    fn build_template(&self, _: &mut TemplateContext) -> Result<T> {
        self.take().ok_or_else(|| "the value is gone".into())
    }

    fn clone_template(&self) -> Self {
        Self(Mutex::new(self.take()))
    }
}
