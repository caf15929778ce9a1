//! Giving a game's own types what the declared ones get.

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_reflect::{FromReflect, ReflectFromReflect, Reflectable};

use super::app::declared::Declared;
use super::app::saves;
use super::register::{self, frame_plugin};
use super::version::{bevy_app, bevy_ecs, bevy_reflect};
use crate::Save;

/// Registers types that are not declared. Each call panics unless the app has a
/// [`TimerPlugin`](super::app::TimerPlugin) or [`FramePlugin`](super::app::FramePlugin) already.
///
/// ```
/// # use bevy_app::App;
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::{engines::bevy::*, prelude::*};
/// #[derive(Component, Save, Clone)]
/// struct Torch {
///     fuel: GameTimer,
/// }
///
/// App::new()
///     .add_plugins(FramePlugin::new(60))
///     .track_component::<Torch>()
///     .save_component::<Name>()
///     .add_observer(|_: On<TimerEnded<Torch>>| println!("darkness"));
/// ```
pub trait TrackTypes: sealed::Sealed {
    /// Treats `T` like a declared component: its timers have events and follow a `TimeScale`, an
    /// entity with one is saved, under `with_rollback` it is rolled back and checksummed, and online
    /// it is replicated.
    ///
    /// `T` is any `Component + Save + Clone`. Saves know it by its name, without its module or
    /// parameters. To track two types of one name, such as two `GameScheduler`s, wrap one in a struct.
    ///
    /// Observing the timers of a type that is neither declared nor tracked logs an error. To find
    /// that, the Bevy features turn on `debug` in `bevy_utils`, which keeps type names in the binary.
    ///
    /// # Panics
    /// If another type is saved under that name or, under rollback, an entity has had a `T`.
    fn track_component<T: Declared>(&mut self) -> &mut Self;

    /// The same for a resource. A load leaves it alone if the save has none.
    fn track_resource<R: Resource<Mutability = Mutable> + Save + Clone>(&mut self) -> &mut Self;

    /// Saves a reflected component by its fields' names, on the entities that are saved anyway. It
    /// suits Bevy's own, such as `Transform`, which also cameras and menus have.
    ///
    /// A handle is saved as its path. Saves know `T` by its name, without the module.
    ///
    /// # Panics
    /// If another type is saved under that name.
    fn save_component<T: Component + Reflectable + FromReflect>(&mut self) -> &mut Self;

    /// Like [`save_component`](Self::save_component), but saves `T` as an `S`.
    ///
    /// Saves know it by `name`. `S` may change between updates as any saved type may.
    ///
    /// An entity under a disabling component of your own loads as `Disabled`, with a warning, unless
    /// that component is saved:
    ///
    /// ```
    /// # use timer_dsl::engines::bevy::*;
    /// #[derive(bevy_ecs::component::Component)]
    /// struct Asleep;
    ///
    /// let mut app = bevy_app::App::new();
    /// app.world_mut().register_disabling_component::<Asleep>();
    /// app.add_plugins(FramePlugin::new(60)).save_component_as("Asleep", |_: &Asleep| (), |()| Asleep);
    /// ```
    ///
    /// # Panics
    /// If another type is saved under that name.
    fn save_component_as<T: Component, S: Save>(
        &mut self,
        name: &str,
        to_saved: fn(&T) -> S,
        from_saved: fn(S) -> T,
    ) -> &mut Self;

    /// Says that saves are meant to leave `T` out, so that none warns of it. The warning also comes
    /// for a component from a prototype that play has changed.
    fn leave_out_of_saves<T: Component>(&mut self) -> &mut Self;
}

impl TrackTypes for App {
    fn track_component<T: Declared>(&mut self) -> &mut Self {
        register::component::<T>(self);
        saves::register_tracked::<T>(self.world_mut(), false);
        self
    }

    fn track_resource<R: Resource<Mutability = Mutable> + Save + Clone>(&mut self) -> &mut Self {
        register::resource::<R>(self);
        saves::register_tracked::<R>(self.world_mut(), true);
        self
    }

    fn save_component_as<T: Component, S: Save>(
        &mut self,
        name: &str,
        to_saved: fn(&T) -> S,
        from_saved: fn(S) -> T,
    ) -> &mut Self {
        frame_plugin(self);
        saves::register_converted(self.world_mut(), name.into(), false, to_saved, from_saved);
        self
    }

    fn save_component<T: Component + Reflectable + FromReflect>(&mut self) -> &mut Self {
        frame_plugin(self);
        self.register_type::<T>().register_type_data::<T, ReflectFromReflect>();
        saves::register_reflected::<T>(self.world_mut(), T::short_type_path().into());
        self
    }

    fn leave_out_of_saves<T: Component>(&mut self) -> &mut Self {
        frame_plugin(self);
        saves::leave_out::<T>(self.world_mut());
        self
    }
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::App {}
}
