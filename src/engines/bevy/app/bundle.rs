//! Inserting components that are chosen at run time as one bundle.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use std::sync::Mutex;

use bevy_ecs::bundle::BundleScratch;
use bevy_ecs::prelude::*;
use bevy_ecs::template::{TemplateContext, template};
use bevy_scene::{ResolvedScene, ResolvedSceneRoot};

use super::version::{bevy_ecs, bevy_scene};

/// Required components are filled in, and observers run, only when all of these are in place.
///
/// A scene is Bevy's one way to do that without `unsafe`.
#[derive(Default)]
pub(super) struct DynamicBundle {
    scene: ResolvedScene,
    types: Vec<TypeId>,
}

impl DynamicBundle {
    /// Of two values of one type the first stays.
    pub(super) fn push<T: Component>(&mut self, component: T) {
        if self.types.contains(&TypeId::of::<T>()) {
            return;
        }
        self.types.push(TypeId::of::<T>());
        let slot = Arc::new(Mutex::new(Some(component)));
        self.scene.push_template(template(move |_: &mut TemplateContext| {
            let component = slot.lock().ok().and_then(|mut slot| slot.take());
            Ok(component.expect("a bundle is inserted once"))
        }));
    }

    /// It does nothing to an entity that is gone, as an observer may have despawned it.
    pub(super) fn insert(self, world: &mut World, entity: Entity) {
        if let (false, Ok(mut entity)) = (self.types.is_empty(), world.get_entity_mut(entity)) {
            ResolvedSceneRoot { scene: self.scene }
                .apply(&mut entity, &mut BundleScratch::default())
                .expect("the templates only hand over their values");
        }
    }
}
