//! From a state to its world.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::entity_disabling::{DefaultQueryFilters, Disabled};
use bevy_ecs::prelude::*;
use timer_schema::evolve::was_removed;
use timer_schema::{Schema, TypeTable};

use super::super::bundle::DynamicBundle;
use super::super::declared::{
    BevyComponents, Declared, DeclaredGlobals, SlotVisitor, with_defaults,
};
use super::super::ends::{self, Amount, Kind, Owed};
use super::super::entities::{ToEntity, holders};
use super::super::loading::LoadStatus;
use super::super::retune::{self, Finder};
use super::super::spawn::{self, Request};
use super::super::template::{GlobalsOrigin, Instance, SpawnSeed};
use super::super::version::bevy_ecs;
use super::inventory::{self, Inventory};
use super::own::{self, Loaded, SavedType, SavedTypes, mapped};
use super::parents::SavedParent;
use super::state::{SavedEnd, WorldState};
use crate::save::load::{Loader, Onto};
use crate::save::world::WorldLoad;
use crate::{EntityRef, Frame, Origin, Prototypes, Save, save};

/// The values of each of the game's own types.
type Own = Vec<(ComponentId, Loaded)>;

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

    fn replace_world(mut self, world: &mut World, frame: Frame, own: Own) -> X {
        let was_loading = world.get_resource().is_some_and(LoadStatus::is_loading);
        LoadStatus::set(world, true);
        let Inventory { entities: old, parents, .. } = Inventory::of::<C>(world);
        // This numbers them, so that a level which was built anew finds its root.
        SavedParent::all(&parents, world);
        for entity in old {
            // It may have gone with its parent.
            let _ = world.try_despawn(entity);
        }
        world.insert_resource(frame);

        let (entities, kept) = self.find_entities(world);
        let mut by_number: BTreeMap<u64, _> = (1..).zip(entities.iter().copied()).collect();
        let disabling: Vec<_> = world.resource::<DefaultQueryFilters>().disabling_ids().collect();
        let map = &mut |number: EntityRef| {
            (*by_number.entry(number.to_bits()).or_insert_with(|| despawned(world))).into()
        };
        let origins = core::mem::take(&mut self.origins);
        let mut state = mapped(&self, map);
        let mut origins: Vec<_> = (0..=entities.len()).map(|at| origins.get(at).cloned()).collect();
        let mut notes = EntityHashMap::new();
        for (shared, holders) in core::mem::take(&mut state.undeclared.notes) {
            let shared = Arc::new(shared);
            notes.extend(holders.iter().filter_map(|it| Some((it.to_entity()?, shared.clone()))));
        }
        // Disabling components come last, so that the queries of `Add` observers find the entity.
        let [mut first, mut last] = [(); 2].map(|()| EntityHashMap::<DynamicBundle>::new());
        let mut resources = Vec::new();
        for (id, loaded) in own {
            let bundles = if disabling.contains(&id) { &mut last } else { &mut first };
            loaded(map, &mut |holder, push| match holder.to_entity() {
                Some(entity) => push(bundles.entry(entity).or_default()),
                None => resources.push((id, push)),
            });
        }

        let is_retuned = state.retune(&mut origins, world);
        world.insert_resource(SpawnSeed(state.undeclared.seed));
        world.remove_resource::<GlobalsOrigin<C>>();
        origins[0]
            .take()
            .into_iter()
            .for_each(|origin| world.insert_resource(GlobalsOrigin(origin)));
        state.resources.visit_slots(&mut RestoreGlobals(world));
        for (id, push) in resources {
            let (mut bundle, holder) =
                (DynamicBundle::default(), world.resource_entities().get(id));
            push(&mut bundle);
            let holder = holder.unwrap_or_else(|| world.spawn_empty().id());
            bundle.insert(world, holder);
        }
        let new = || entities.iter().copied().enumerate().filter(|(_, it)| !kept.contains(it));
        let (mut finder, no_notes) = (Finder::default(), Arc::default());
        for (at, entity) in new() {
            let mut bundle = first.remove(&entity).unwrap_or_default();
            let notes = notes.get(&entity).unwrap_or(&no_notes);
            if let Some(origin) = origins[at + 1].take() {
                // Observers of the saved components see the others, as they do on a spawn.
                finder
                    .find(&origin, world)
                    .inspect(|it| retune::restore_parts(notes, it, world, entity));
                bundle.push(Instance { origin, given: Err(notes.clone()) });
            }
            state.entities[at].components.visit_slots(&mut bundle);
            bundle.insert(world, entity);
        }
        for (&parent, saved) in entities.iter().zip(&state.entities) {
            let children = saved.children.iter().filter_map(|child| child.to_entity());
            for child in children.filter(|child| !kept.contains(child) || !kept.contains(&parent)) {
                // Observers may have despawned either by now.
                if world.get_entity(parent).is_ok()
                    && let Ok(mut child) = world.get_entity_mut(child)
                {
                    child.insert(ChildOf(parent));
                }
            }
        }
        for (at, entity) in new() {
            let mut bundle = last.remove(&entity).unwrap_or_default();
            if state.entities[at].is_disabled {
                bundle.push(Disabled);
            }
            bundle.insert(world, entity);
        }
        retune::refresh::<C>(world, &entities, is_retuned);
        for (entity, notes) in notes {
            let ids = world.get_entity(entity).map(|it| it.archetype().components().to_vec());
            let mut ids = ids.unwrap_or_default();
            ids.retain(|id| {
                !notes.lacks.is_empty() && notes.lacks.contains(&retune::short_name(world, *id))
            });
            if !ids.is_empty() {
                world.entity_mut(entity).remove_by_ids(&ids);
            }
        }
        world.flush();
        ends::restart(world, state.owed_events(world));
        LoadStatus::set(world, was_loading);

        // These never had their components, so for observers they are spawns.
        for spawn in state.undeclared.spawns {
            if let Some(entity) = spawn.entity.to_entity() {
                Request { entity, id: spawn.id, replaces: spawn.replaces }.fill(world);
            }
        }
        state.extra
    }

    /// Brings `Globals` and the entities up to date with the data, and says whether any changed.
    fn retune(&mut self, origins: &mut [Option<Origin<C>>], world: &World) -> bool {
        let Some(prototypes) = world.get_resource::<Prototypes<C>>() else { return false };
        let all = [&mut self.resources]
            .into_iter()
            .chain(self.entities.iter_mut().map(|it| &mut it.components));
        let all = all.zip(origins).filter_map(|(it, origin)| Some((it, origin.as_mut()?)));
        prototypes.retune(all, world.resource()) > 0
    }

    /// An entity for each saved one, and the parents among them that the world had already.
    fn find_entities(&self, world: &mut World) -> (Vec<Entity>, EntityHashSet) {
        let (mut kept, mut parents) = (EntityHashSet::new(), BTreeMap::new());
        for parent in &self.undeclared.parents {
            let found = parent.find(world, &kept);
            kept.extend(found);
            parents.insert(parent.entity.to_bits(), (parent, found));
        }
        let numbers = 1..=self.entities.len() as u64;
        let found = |number| parents.get(&number).and_then(|(_, found)| *found);
        let missing = numbers.clone().filter(|number| found(*number).is_none());
        let mut spawned: Vec<_> = missing.map(|_| world.spawn_empty().id()).collect();
        // The next save takes entities by their index, which must keep them in this order.
        spawned.sort_by_key(|entity| entity.index_u32());
        let mut spawned = spawned.into_iter();
        let entities: Vec<_> =
            numbers.filter_map(|it| found(it).or_else(|| spawned.next())).collect();

        for (number, &entity) in (1..).zip(&entities) {
            if let Some((parent, found)) = parents.get(&number) {
                parent.remember(entity, world);
                if let (None, Some(name)) = (found, parent.name()) {
                    world.entity_mut(entity).insert(name);
                }
            }
        }
        (entities, kept)
    }

    fn owed_events(&self, world: &World) -> Vec<Owed> {
        let ends = self.unreported_ends.iter().map(|end| (end, Kind::Ended, Amount::ONCE));
        let others = self.undeclared.events.iter().map(|(end, kind, amount)| (end, *kind, *amount));
        let kinds = inventory::kinds::<C>(world);
        let names =
            core::cell::LazyCell::new(|| kinds.iter().map(|it| (it.name)()).collect::<Vec<_>>());
        let owed = ends.chain(others).filter_map(|(end, kind, amount)| {
            let SavedEnd { entity, component, path } = end;
            let of = kinds[names.iter().position(|name| name == component)?];
            let entity =
                if of.is_resource { holders(world, of.id).next() } else { entity.to_entity() };
            Some(Owed { entity: entity?, component: of.type_id, path: path.clone(), kind, amount })
        });
        owed.collect()
    }
}

fn despawned(world: &mut World) -> Entity {
    let entity = world.spawn_empty().id();
    world.despawn(entity);
    entity
}

struct RestoreGlobals<'a>(&'a mut World);

impl SlotVisitor for RestoreGlobals<'_> {
    fn component<T: Declared>(&mut self, _: &mut Option<T>) {}

    /// A save from before the game had `Globals` gets the declared defaults.
    fn globals<G: DeclaredGlobals>(&mut self, slot: &mut Option<G>) {
        let globals = slot.take().unwrap_or_else(|| with_defaults(self.0.resource()));
        self.0.insert_resource(globals);
    }
}

/// The world's rate, unless it is the frame's.
fn other_rate(world: &World, frame: &Frame) -> Option<u32> {
    world.get_resource().map(Frame::update_rate).filter(|rate| *rate != frame.update_rate())
}
