//! Registering a type for replication, and what the rest needs to know of each.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::cell::RefCell;

use bevy_app::App;
use bevy_ecs::component::{Immutable, Mutable};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_replicon::bytes::{Buf, Bytes};
use bevy_replicon::prelude::{AppRuleExt, ClientState, Remote, RuleFns};
use bevy_replicon::shared::replication::registry::ctx::{SerializeCtx, WriteCtx};
use bevy_state::prelude::State;
use timer_runtime::codec::{Checksum, Decoder, Encoder, Sink};
use timer_runtime::save::bytes_of;
use timer_schema::Schema;

use super::super::app::declared::{ByMutability, Declared, Modify};
use super::super::app::ends::{self, Kind, Notice, Relay};
use super::super::app::entities::holders;
use super::super::app::plugin::KeptOnServer;
use super::prediction;
use super::resources::{self, Proxy};
use crate::gameplay::{self, TimerMut};
use crate::save::stored_schema::write_schema;
use crate::{Frame, Save};

/// The declared and tracked types. Only an app that is online has it.
#[derive(Resource, Default, Clone)]
pub(super) struct Types {
    /// In the same order on the server and its clients.
    pub(super) sent: Arc<Vec<Type>>,
    kept: Arc<Vec<Type>>,
    /// Of the layouts of those that are sent. A peer with another would misread them.
    pub(super) checksum: Checksum,
}

#[derive(Clone, Copy)]
pub(super) struct Type {
    id: TypeId,
    pub(super) is_resource: bool,
    is_predicted: fn(EntityRef<'_>) -> bool,
    pub(super) observed: fn(&mut World) -> u8,
    pub(super) relay: fn(&mut World, Kind, Relay) -> Entity,
    pub(super) trigger: fn(&mut World, Notice),
    rebase: fn(&mut World, Entity, [&Frame; 2]),
}

impl Type {
    pub(super) fn holders(&self, world: &World) -> impl Iterator<Item = Entity> {
        holders(world, world.components().get_id(self.id))
    }

    pub(super) fn is_on(&self, entity: EntityRef<'_>) -> bool {
        entity.contains_type_id(self.id)
    }

    /// Whether a value of a type that is sent is the server's alone, which also gives its events.
    pub(super) fn is_mirrored(&self, world: &World, entity: EntityRef<'_>) -> bool {
        match self.is_resource {
            true => *world.resource::<State<ClientState>>() == ClientState::Connected,
            false => entity.contains::<Remote>() && !(self.is_predicted)(entity),
        }
    }
}

impl Types {
    /// Each type, and whether it is sent.
    fn all(&self) -> impl Iterator<Item = (&Type, bool)> {
        self.sent.iter().map(|ty| (ty, true)).chain(self.kept.iter().map(|ty| (ty, false)))
    }

    /// Keeps the time that is left on the client's own timers when the frame is replaced.
    pub(super) fn rebase_local(world: &mut World, frames: [&Frame; 2]) {
        for (ty, is_sent) in world.resource::<Self>().clone().all() {
            let local = ty.holders(world).filter(|entity| {
                let entity = world.entity(*entity);
                !((ty.is_predicted)(entity) || is_sent && ty.is_mirrored(world, entity))
            });
            Vec::from_iter(local).into_iter().for_each(|it| (ty.rebase)(world, it, frames));
        }
    }

    /// A mirrored timer has the server's events. One that is not rolled back has had those of a replay.
    pub(super) fn is_silent(world: &World, entity: Entity, id: TypeId) -> bool {
        let entity = world.entity(entity);
        world.resource::<Self>().all().find(|(ty, _)| ty.id == id).is_some_and(|(ty, is_sent)| {
            is_sent && ty.is_mirrored(world, entity)
                || prediction::is_replay(world) && !(ty.is_predicted)(entity)
        })
    }
}

pub(crate) fn register_component<T: Declared>(app: &mut App) {
    if add::<T>(app, false) {
        T::Mutability::choose::<T>(Replicate(app));
    }
}

pub(crate) fn register_resource<R: Resource<Mutability = Mutable> + Save + Clone>(app: &mut App) {
    if add::<R>(app, true) {
        app.replicate_with(rule::<Proxy<R>>());
        resources::mirror::<R>(app);
    }
}

/// Whether `T` is new, and is to be sent.
fn add<T: Declared>(app: &mut App, is_resource: bool) -> bool {
    let (world, id) = (app.world_mut(), TypeId::of::<T>());
    let is_kept = world.get_resource::<KeptOnServer>().is_some_and(|kept| kept.0.contains(&id));
    let Some(mut types) = world.get_resource_mut::<Types>() else { return false };
    if types.all().any(|(ty, _)| ty.id == id) {
        return false;
    }
    if !is_kept {
        write_schema(&Schema::of::<T>(), &mut types.checksum);
    }
    Arc::make_mut(if is_kept { &mut types.kept } else { &mut types.sent }).push(Type {
        id,
        is_resource,
        is_predicted: prediction::is_predicted::<T>,
        observed: ends::observed::<T>,
        relay: ends::relay::<T>,
        trigger: ends::trigger::<T>,
        rebase: rebase::<T>,
    });
    !is_kept
}

/// Timer by timer, since a whole value would lose the fields that saves skip.
fn rebase<T: Declared>(world: &mut World, entity: Entity, [from, to]: [&Frame; 2]) {
    let rebase = |value: &mut T| {
        gameplay::for_each_timer_mut(value, |timer, _| {
            // A timer is always read back.
            let _ = match timer {
                TimerMut::FrameTimer(timer) => gameplay::rebase(timer, from, to),
                TimerMut::GameTimer(timer) => gameplay::rebase(timer, from, to),
                TimerMut::LocalTimer(timer) => gameplay::rebase(timer, from, to),
                TimerMut::Charges(timer) => gameplay::rebase(timer, from, to),
                TimerMut::TimedEffect(timer) => gameplay::rebase(timer, from, to),
                TimerMut::Stopwatch(timer) => gameplay::rebase(timer, from, to),
                TimerMut::Pool(timer) => gameplay::rebase(timer, from, to),
                _ => Ok(()),
            };
        });
    };
    if T::__MAY_HOLD_TIMERS {
        T::Mutability::modify(world, entity, rebase);
    }
}

struct Replicate<'a>(&'a mut App);

impl<T: Save> ByMutability<T> for Replicate<'_> {
    fn mutable(self)
    where
        T: Component<Mutability = Mutable>,
    {
        self.0.replicate_with(rule::<T>());
    }

    fn immutable(self)
    where
        T: Component<Mutability = Immutable>,
    {
        self.0.replicate_with(rule::<T>());
    }
}

/// A value travels as it is saved, so a tracked type needs no serde.
pub(super) fn rule<T: Component + Save>() -> RuleFns<T> {
    RuleFns::new(serialize, deserialize)
}

/// The length comes first. Replicon would panic on the rest of a damaged value that ends early.
fn serialize<T: Save>(_: &mut SerializeCtx<'_>, value: &T, message: &mut Vec<u8>) -> Result {
    let (mut out, bytes) = (Encoder::new(core::mem::take(message)), bytes_of(value));
    out.unsigned(bytes.len() as u64);
    out.bytes(&bytes);
    *message = out.into_bytes();
    Ok(())
}

fn deserialize<T: Save>(context: &mut WriteCtx<'_>, message: &mut Bytes) -> Result<T> {
    let context = RefCell::new(context);
    let map = |bits| {
        let mut reference = crate::EntityRef::from_bits(bits);
        reference.map_entities(&mut **context.borrow_mut());
        reference.to_bits()
    };
    let mut outer = Decoder::new(message);
    let length = outer.length()?;
    let value = Decoder::new(outer.bytes(length)?).with_entity_map(&map).whole(T::decode)?;
    message.advance(message.len() - outer.rest().len());
    Ok(value)
}
