//! Giving a type, declared or tracked, its events, time scale, rollback and replication.

use bevy_app::{App, Plugin};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;

use super::app::declared::{BevyComponents, Declared, DeclaredGlobals, SlotVisitor, with_defaults};
use super::app::frame::{FramePlugin, Steps};
use super::app::{TimerPlugin, ends, time_scale};
use super::version::{bevy_app, bevy_ecs};
use super::{online, rollback};
use crate::Frame;

impl<C: BevyComponents> Plugin for TimerPlugin<C> {
    fn build(&self, app: &mut App) {
        self.add_frame(app);
        C::default().visit_slots(&mut Register(app));
        self.add_set(app);
    }

    #[cfg(feature = "bevy_replicon")]
    fn finish(&self, app: &mut App) {
        struct Pair<'a>(&'a mut World);
        impl SlotVisitor for Pair<'_> {
            fn component<T: Declared>(&mut self, _: &mut Option<T>) {}

            fn globals<G: DeclaredGlobals>(&mut self, _: &mut Option<G>) {
                crate::engines::replicated_resource::pair::<G>(self.0);
            }
        }
        C::default().visit_slots(&mut Pair(app.world_mut()));
    }
}

struct Register<'a>(&'a mut App);

impl SlotVisitor for Register<'_> {
    fn component<T: Declared>(&mut self, _: &mut Option<T>) {
        component::<T>(self.0);
    }

    fn globals<G: DeclaredGlobals>(&mut self, _: &mut Option<G>) {
        let frame = *self.0.world().resource::<Frame>();
        self.0.world_mut().get_resource_or_insert_with(|| with_defaults::<G>(&frame));
        resource::<G>(self.0);
    }
}

pub(super) fn component<T: Declared>(app: &mut App) {
    if has_rollback(app) {
        rollback::register_component::<T>(app);
    }
    online::register_component::<T>(app);
    app.world_mut().register_component::<T>();
    ends::watch::<T>(app.world_mut());
    time_scale::register::<T>(app.world_mut());
}

pub(super) fn resource<R: Resource<Mutability = Mutable> + Declared>(app: &mut App) {
    if has_rollback(app) {
        rollback::register_resource::<R>(app);
    }
    online::register_resource::<R>(app);
    ends::watch::<R>(app.world_mut());
    time_scale::register::<R>(app.world_mut());
}

pub(super) fn frame_plugin(app: &App) -> &FramePlugin {
    let plugin = app.get_added_plugins::<FramePlugin>().pop();
    plugin.expect("add `TimerPlugin` or `FramePlugin` before you register a type of your own")
}

fn has_rollback(app: &App) -> bool {
    matches!(frame_plugin(app).steps, Steps::Rollback(_))
}
