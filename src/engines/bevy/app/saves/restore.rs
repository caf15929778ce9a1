//! Restoring a state: its migrations, its rate and the game's own types, before the world changes.

use alloc::vec::Vec;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use timer_schema::evolve::was_removed;
use timer_schema::{Schema, TypeTable};

use super::super::declared::BevyComponents;
use super::super::spawn;
use super::super::version::bevy_ecs;
use super::inventory;
use super::own::{self, Loaded, SavedType, SavedTypes};
use super::replace::Own;
use super::state::WorldState;
use crate::save::load::{Loader, Onto};
use crate::save::world::WorldLoad;
use crate::{Frame, Prototypes, Save, save};

/// A state after its migrations and moves, on the world's rate, if any were due.
type Upgraded<S> = Result<Option<(S, Frame, Own)>, save::Error>;

impl<C: BevyComponents, X: Save> WorldState<C, X> {
    /// Despawns every entity that a save of `world` would hold, with its children. Then sets the
    /// frame and `Globals`, spawns this state's entities, and gives back the extra state.
    ///
    /// `frame` is the one that the state was captured on, or that `save::resume` or
    /// `save::catch_up` put it on. If the world runs at another rate, both are converted to that.
    /// What of your own types no longer fits is logged and left out, where
    /// [`try_restore`](Self::try_restore) would fail. If a migration fails for one, all are left out.
    pub fn restore(mut self, world: &mut World, mut frame: Frame) -> X {
        let log = |error: &save::Error| log::error!("part of a save was not loaded: {error}");
        let mut loader = self.loader();
        let upgraded = self.upgraded(&loader, world, &frame).or_else(|error| {
            log(&error);
            loader.drops_unknown = true;
            self.upgraded(&loader, world, &frame)
        });
        match upgraded {
            Ok(Some((state, frame, own))) => return state.replace_world(world, frame, own),
            Ok(None) => {}
            Err(_) => self.undeclared.types.all.clear(),
        }
        self.convert(world, &mut frame).iter().for_each(log);
        let own = self.each_own(&loader, world, &frame).collect::<Result<_, _>>();
        let own = own.unwrap_or_else(|error| {
            log(&error);
            loader.drops_unknown = true;
            self.each_own(&loader, world, &frame)
                .filter_map(|own| own.inspect_err(log).ok())
                .collect()
        });
        self.replace_world(world, frame, own)
    }

    /// Like [`restore`](Self::restore), but it fails, and changes nothing, if anything would be lost.
    ///
    /// Only now are your own types known, so the migrations run again with them. Use
    /// [`load`](Self::load) for a migration that carries values to or from those types. In two steps,
    /// a declared field that moves into one of them also needs `[Removed]`.
    ///
    /// ```
    /// # use timer_dsl::{engines::bevy::*, prelude::*};
    /// # qtn! { #pragma bevy global { Int32 Score; } }
    /// # let mut app = bevy_app::App::new();
    /// # let world = app.add_plugins(TimerPlugin::<Components>::new(60)).world_mut();
    /// # let path = tempfile::NamedTempFile::new()?.into_temp_path();
    /// save::write(&path, world.resource(), &WorldState::<Components>::capture(world))?;
    /// let (frame, state) = save::read::<WorldState<Components>>(&path)?;
    /// state.try_restore(world, frame)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn try_restore(self, world: &mut World, frame: Frame) -> Result<X, save::Error> {
        match self.upgraded(&self.loader(), world, &frame)? {
            Some((state, frame, own)) => Ok(state.replace_world(world, frame, own)),
            None => self.restore_as_it_is(world, frame),
        }
    }

    /// Like [`load_state`](super::WorldSaves::load_state), with the game's migrations and its extra
    /// state. Each migration runs once, and sees your own types beside the declared components.
    ///
    /// ```
    /// # use timer_dsl::{engines::bevy::*, prelude::*};
    /// # qtn! { #pragma bevy global { Int32 Score; } }
    /// # let mut app = bevy_app::App::new();
    /// # let world = app.add_plugins(TimerPlugin::<Components>::new(60)).world_mut();
    /// # let bytes = world.save_state::<Components>()?;
    /// let options = save::Options::new().memory_limit(64 << 20);
    /// WorldState::<Components>::load(world, &bytes, &options)?;
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn load(
        world: &mut World,
        bytes: &[u8],
        options: &save::Options,
    ) -> Result<X, save::Error> {
        let mut options = options.clone();
        // With several sets, a reference may be to another's prototype.
        if let Some(prototypes) = world.get_resource::<Prototypes<C>>()
            && options.loader.prototypes.is_none()
            && spawn::has_one_set(world)
        {
            options = options.prototypes(prototypes);
        }
        let load = WorldLoad::new(&options.loader, bytes, Schema::of::<Self>(), Onto::Saved);
        match Self::upgrade(&load, 0, &options.loader, world, &save::Opened::new(bytes)?.frame)? {
            Some((state, frame, own)) => Ok(state.replace_world(world, frame, own)),
            None => {
                let (frame, state) = options.from_slice::<Self>(bytes)?;
                state.restore_as_it_is(world, frame)
            }
        }
    }

    fn restore_as_it_is(mut self, world: &mut World, mut frame: Frame) -> Result<X, save::Error> {
        self.convert(world, &mut frame).map_or(Ok(()), Err)?;
        let own = self.each_own(&self.loader(), world, &frame).collect::<Result<_, _>>()?;
        Ok(self.replace_world(world, frame, own))
    }

    fn loader(&self) -> Loader {
        self.undeclared.types.load.as_ref().map(|it| it.0.loader.clone()).unwrap_or_default()
    }

    fn upgraded(&self, loader: &Loader, world: &World, frame: &Frame) -> Upgraded<Self> {
        let Some((load, number)) = &self.undeclared.types.load else { return Ok(None) };
        Self::upgrade(load, *number, loader, world, frame)
    }

    fn upgrade(
        load: &WorldLoad,
        number: usize,
        loader: &Loader,
        world: &World,
        frame: &Frame,
    ) -> Upgraded<Self> {
        let frame = other_rate(world, frame).map_or(*frame, |rate| frame.with_rate(rate));
        let types = inventory::undeclared_types::<C>(world);
        let slots = Vec::from_iter(types.iter().map(|own| own.slot()));
        let Some(upgraded) = load.upgrade(number, &slots, loader, &frame)? else { return Ok(None) };
        let own = types.iter().zip(&upgraded.own);
        let own = own.map(|(own, bytes)| Ok((own.id, own.read(&upgraded, bytes, world, &frame)?)));
        let own = own.collect::<Result<_, save::Error>>()?;
        Ok(Some((upgraded.read(&upgraded.world, Self::decode)?, frame, own)))
    }

    /// Takes the state and its frame to the world's rate, or says why not.
    fn convert(&mut self, world: &World, frame: &mut Frame) -> Option<save::Error> {
        let rate = other_rate(world, frame)?;
        let (load, converted) = (self.undeclared.types.load.clone(), frame.with_rate(rate));
        if let Err(cause) = crate::gameplay::rebase(self, frame, &converted) {
            let message = format_args!("the save cannot run at {rate} Hz: {cause}");
            return Some(save::Error::new(save::ErrorKind::Mismatch, message));
        }
        (self.undeclared.types.load, *frame) = (load, converted);
        None
    }

    fn each_own(
        &self,
        loader: &Loader,
        world: &World,
        frame: &Frame,
    ) -> impl Iterator<Item = Result<(ComponentId, Loaded), save::Error>> {
        let SavedTypes { all, load } = &self.undeclared.types;
        let version = load.as_ref().map_or(0, |it| it.0.schema.version());
        all.iter().filter_map(move |saved @ SavedType { name, .. }| {
            if let Some(own) = own::named(world, name) {
                return Some(own.load(saved, (loader, version), world, frame).map(|loaded| (own.id, loaded)));
            }
            let table = TypeTable::of::<C>();
            let is_removed = table[table.root()].label().is_some_and(|it| was_removed(it, name));
            let message = format_args!(
                "the save holds `{name}`, and the game saves no type as that: if it is meant to go, add \
                 `#pragma removed {name}`"
            );
            (!is_removed && !loader.drops_unknown).then(|| Err(save::Error::new(save::ErrorKind::WouldDrop, message)))
        })
    }
}

/// The world's rate, unless it is the frame's.
fn other_rate(world: &World, frame: &Frame) -> Option<u32> {
    world.get_resource().map(Frame::update_rate).filter(|rate| *rate != frame.update_rate())
}
