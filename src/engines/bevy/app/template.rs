//! A prototype made ready to spawn, and the component by which an entity remembers it.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::cell::Cell;
use core::error::Error;
use std::collections::HashMap;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_reflect::PartialReflect;
use timer_runtime::codec::{DecodeError, Decoder};
use timer_runtime::save::bytes_of;

use super::declared::{BevyComponents, Declared, DeclaredGlobals, SlotVisitor};
use super::reflect::{Reading, Reflected, ReflectedComponents};
use super::version::{bevy_ecs, bevy_reflect};
use crate::data::foreign::CHILD;
use crate::{EntityRef, Frame, Origin, Prototypes, RNGSession, Save};

pub(crate) type Cause = Box<dyn Error + Send + Sync>;

/// The generator that seeds each spawned `RNGSession` which the data leaves at zero.
///
/// It is saved and rolled back. Set it at the start of a run, equally on all peers, to make runs differ.
///
/// ```
/// # use timer_dsl::{RNGSession, engines::bevy::SpawnSeed};
/// bevy_app::App::new().insert_resource(SpawnSeed(RNGSession::new(42)));
/// ```
#[derive(Resource, Save, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[qtn(crate = crate)]
pub struct SpawnSeed(pub RNGSession);

/// On each entity that came from a prototype.
#[derive(Component)]
pub(crate) struct Instance<C: BevyComponents> {
    pub(crate) origin: Origin<C>,
    /// What it was last given. One from a save has only its notes until the data is there.
    pub(crate) given: Result<Arc<Template<C>>, Arc<Notes>>,
}

/// On an entity whose declared components, and children that have any, are a server's to give.
#[derive(Component)]
pub(crate) struct Mirror;

impl<C: BevyComponents> Clone for Instance<C> {
    fn clone(&self) -> Self {
        Self { origin: self.origin.clone(), given: self.given.clone() }
    }
}

impl<C: BevyComponents> Instance<C> {
    pub(super) fn of(template: &Arc<Template<C>>) -> Self {
        Self { origin: template.origin.clone(), given: Ok(template.clone()) }
    }
}

/// How an entity stands to what its prototype gave it, besides declared components. Saves store it.
#[derive(Save, Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[qtn(crate = crate)]
pub(crate) struct Notes {
    /// The components and children that the game has taken away.
    pub(super) lacks: Vec<String>,
    /// The fields of saved, reflected components that are still as they were given.
    pub(super) unchanged: Vec<String>,
}

/// The origin of `Globals`.
#[derive(Resource)]
pub(super) struct GlobalsOrigin<C: BevyComponents>(pub(super) Origin<C>);

pub(crate) struct Template<C: BevyComponents> {
    pub(super) prototypes: Prototypes<C>,
    pub(crate) origin: Origin<C>,
    /// That of the first id's declared components, if it has any. It is decoded only once.
    pub(super) declared: Option<C::Prototype>,
    /// Its reflected components, each after those that it requires.
    pub(crate) parts: Vec<Part>,
    /// Each is named as in `children.turret`.
    pub(crate) children: Vec<(String, Arc<Self>)>,
    /// Whether its declared components have references or generators to fill in.
    pub(super) is_personal: bool,
    pub(super) has_components: bool,
    pub(super) has_globals: bool,
}

pub(crate) struct Part {
    pub(super) kind: Reflected,
    pub(super) id: ComponentId,
    all: Arc<ReflectedComponents>,
    bytes: Vec<u8>,
    /// Unless each spawn needs its own.
    pub(super) shared: Option<Arc<dyn PartialReflect>>,
}

/// The templates that have been needed since the prototypes last changed.
#[derive(Resource)]
pub(super) struct Templates<C: BevyComponents> {
    pub(super) reflected: Option<Arc<ReflectedComponents>>,
    /// By their ids, joined by a zero.
    by_ids: HashMap<String, Arc<Template<C>>>,
}

impl<C: BevyComponents> Default for Templates<C> {
    fn default() -> Self {
        Self { reflected: None, by_ids: HashMap::new() }
    }
}

pub(super) fn reflected_components<C: BevyComponents>(world: &World) -> ReflectedComponents {
    let mut declared = Survey::default();
    C::default().visit_slots(&mut declared);
    ReflectedComponents::new::<C>(world, &declared.types)
}

impl<C: BevyComponents> Template<C> {
    /// For a prototype, or for several of which each lies over those before it.
    pub(crate) fn get(world: &mut World, ids: &[&str]) -> Result<Arc<Self>, Cause> {
        let prototypes =
            world.get_resource::<Prototypes<C>>().ok_or("the app has no prototypes")?;
        let key =
            if let [id] = ids { alloc::borrow::Cow::from(*id) } else { ids.join("\0").into() };
        let known = world.get_resource::<Templates<C>>().and_then(|all| all.by_ids.get(&*key));
        if let Some(known) = known.filter(|known| known.prototypes.is_same(prototypes)) {
            return Ok(known.clone());
        }
        let template = Arc::new(Self::new(prototypes.clone(), world, ids)?);
        let mut all = world.get_resource_or_init::<Templates<C>>();
        if all.by_ids.values().next().is_some_and(|it| !it.prototypes.is_same(&template.prototypes))
        {
            all.by_ids.clear();
        }
        all.by_ids.insert(key.into(), template.clone());
        Ok(template)
    }

    fn new(prototypes: Prototypes<C>, world: &mut World, ids: &[&str]) -> Result<Self, Cause> {
        let frame = *world.resource::<Frame>();
        let origin = prototypes.origin(ids, &frame)?;
        let reflected = world.get_resource::<Templates<C>>().and_then(|all| all.reflected.clone());
        let (mut parts, mut children) = (Vec::<Part>::new(), Vec::<(String, _)>::new());
        let (mut survey, mut is_personal) = (Survey::default(), false);
        for id in origin.ids() {
            let mut components = prototypes.materialize(id, &frame)?;
            let (bytes, seed) = (bytes_of(&components), Cell::new(RNGSession::default()));
            let map = |bits| {
                if prototypes.relative(EntityRef::from_bits(bits)).is_some() { 0 } else { bits }
            };
            is_personal |= C::decode(&mut personal(&bytes, &map, &seed))
                .is_ok_and(|it| bytes_of(&it) != bytes);
            components.visit_slots(&mut survey);

            for ((at, bytes), all) in prototypes.foreign(id).zip(reflected.iter().cycle()) {
                let (kind, all, bytes) = (all.all[at].clone(), all.clone(), bytes.into());
                let mut part = Part {
                    id: kind.component.register_component(world),
                    kind,
                    all,
                    bytes,
                    shared: None,
                };
                let value = part.read(&prototypes, world, &mut Decoder::new(&part.bytes));
                let value = value
                    .map_err(|error| format!("cannot spawn `{id}.{}`: {error}", part.kind.name))?;
                part.shared = (!part.all.shapes.is_personal(part.kind.ty)).then(|| value.into());
                parts.retain(|earlier| earlier.id != part.id);
                parts.push(part);
            }
            for (name, child) in prototypes.children(id) {
                let name = format!("children.{name}");
                children.retain(|(earlier, _)| *earlier != name);
                children.push((name, Self::get(world, &[child])?));
            }
        }
        let required = |id| {
            world.components().get_info(id).map(|it| it.required_components().iter_ids().count())
        };
        parts.sort_by_key(|part| required(part.id));
        let Survey { has_components, has_globals, .. } = survey;
        let first = origin.ids().next().filter(|_| has_components || has_globals);
        let declared = first.map(|id| prototypes.prototype(id)).transpose()?;
        Ok(Self {
            prototypes,
            origin,
            declared,
            parts,
            children,
            is_personal,
            has_components,
            has_globals,
        })
    }

    /// Whether it or a descendant has a declared component.
    pub(crate) fn has_state(&self) -> bool {
        self.has_components || self.children.iter().any(|(_, child)| child.has_state())
    }

    /// Reads `bytes` for one entity: with its relatives found, and its generators seeded from `seed`.
    fn read_for<T>(
        &self,
        (world, entity, seed): (&World, Entity, &Cell<RNGSession>),
        bytes: &[u8],
        read: impl FnOnce(&mut Decoder<'_>) -> Result<T, DecodeError>,
    ) -> Option<T> {
        let step = |from: Entity, step: &str| match step {
            "parent" => world.get(from).map(ChildOf::parent),
            name => child::<C>(world, from, name),
        };
        let map = |bits| match self.prototypes.relative(EntityRef::from_bits(bits)) {
            Some(way) => way.split('.').try_fold(entity, step).map_or(0, Entity::to_bits),
            None => bits,
        };
        read(&mut personal(bytes, &map, seed)).ok()
    }

    /// Fills in the references and generators of an entity's declared components.
    pub(super) fn personalize(&self, components: C, world: &mut World, entity: Entity) -> C {
        if !self.is_personal {
            return components;
        }
        let read = |world: &World, seed: &_| {
            self.read_for((world, entity, seed), &bytes_of(&components), C::decode)
        };
        seeded(world, read).unwrap_or(components)
    }

    /// A part's value for an entity, to compare with. It uses up no seed.
    pub(super) fn value(
        &self,
        part: &Part,
        world: &World,
        entity: Entity,
    ) -> Option<Arc<dyn PartialReflect>> {
        self.seeded_value(part, world, entity, &Cell::default())
    }

    /// Inserts a part for the first time.
    pub(super) fn give(&self, part: &Part, world: &mut World, entity: Entity) {
        if let Some(shared) = &part.shared {
            return part.insert(&**shared, world, entity);
        }
        let value = seeded(world, |world, seed| self.seeded_value(part, world, entity, seed));
        value.into_iter().for_each(|value| part.insert(&*value, world, entity));
    }

    /// Inserts a part that the entity once had. A load or a rollback must not use up seeds.
    pub(crate) fn give_again(&self, part: &Part, world: &mut World, entity: Entity) {
        self.value(part, world, entity).into_iter().for_each(|it| part.insert(&*it, world, entity));
    }

    fn seeded_value(
        &self,
        part: &Part,
        world: &World,
        entity: Entity,
        seed: &Cell<RNGSession>,
    ) -> Option<Arc<dyn PartialReflect>> {
        let read = |input: &mut Decoder<'_>| part.read(&self.prototypes, world, input);
        part.shared
            .clone()
            .or_else(|| self.read_for((world, entity, seed), &part.bytes, read).map(Arc::from))
    }
}

fn personal<'a>(
    bytes: &'a [u8],
    map: &'a dyn Fn(u64) -> u64,
    seed: &'a Cell<RNGSession>,
) -> Decoder<'a> {
    Decoder::without_depth_limit(bytes).with_entity_map(map).with_rebase(Some(seed))
}

fn seeded<T>(world: &mut World, read: impl FnOnce(&World, &Cell<RNGSession>) -> T) -> T {
    let seed = Cell::new(world.get_resource_or_init::<SpawnSeed>().0);
    let value = read(world, &seed);
    world.resource_mut::<SpawnSeed>().set_if_neq(SpawnSeed(seed.get()));
    value
}

impl Part {
    pub(super) fn insert(&self, value: &dyn PartialReflect, world: &mut World, entity: Entity) {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            self.kind.component.insert(&mut entity, value, &self.all.registry.read());
        }
    }

    fn read<C>(
        &self,
        prototypes: &Prototypes<C>,
        world: &World,
        input: &mut Decoder<'_>,
    ) -> Result<Box<dyn PartialReflect>, DecodeError> {
        let path_of = &|asset| prototypes.asset_name(asset).map(String::from);
        let (shapes, frame, server) = (&self.all.shapes, world.resource(), world.get_resource());
        Reading { shapes, frame, server, path_of }.read(self.kind.ty, input)
    }
}

/// The child that an entity has from its prototype under a name, with or without `children.`.
pub(crate) fn child<C: BevyComponents>(
    world: &World,
    parent: Entity,
    name: &str,
) -> Option<Entity> {
    let (children, name) = (world.get::<Children>(parent)?, name.rsplit('.').next());
    children.iter().find(|child| {
        let id = world.get::<Instance<C>>(*child).and_then(|it| it.origin.ids().next());
        id.and_then(|id| id.rsplit_once(CHILD)).map(|(_, name)| name) == name
    })
}

#[derive(Default)]
struct Survey {
    types: Vec<TypeId>,
    has_components: bool,
    has_globals: bool,
}

impl SlotVisitor for Survey {
    fn component<T: Declared>(&mut self, slot: &mut Option<T>) {
        self.types.push(TypeId::of::<T>());
        self.has_components |= slot.is_some();
    }

    fn globals<G: DeclaredGlobals>(&mut self, slot: &mut Option<G>) {
        self.has_globals |= slot.is_some();
    }
}
