//! Following the server's clock, and triggering its events.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;

use bevy_ecs::prelude::*;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::ClientMessages;
use bevy_replicon::shared::backend::channels::ServerChannel;
use bevy_replicon::shared::server_entity_map::ServerEntityMap;
use bevy_time::{Fixed, Real, Time};

use super::super::app::{OutsideTick, ToEntity, ends};
use super::estimate::Estimate;
use super::packet::{Observed, Packet, Request, Segment, TypedNotice};
use super::prediction;
use super::types::Types;
use crate::{Frame, Scale};

/// A rollback may go back through this many changes of the time scale.
const MAX_SEGMENTS: usize = 1024;
/// If the inbox has not shrunk in this many of the app's updates, nothing in it waits any longer.
const MAX_WAITS: u8 = 30;

/// It exists while the app is connected to a server.
#[derive(Resource, Default)]
pub(super) struct Client {
    /// Whether the server's types are not ours.
    is_refused: bool,
    /// The time scale from before the connection.
    own_scale: Scale,
    /// The tick of the last step.
    tick: u64,
    estimate: Estimate,
    segments: VecDeque<Segment>,
    /// Each packet that is yet to be used, with its update.
    inbox: VecDeque<(Packet, Bytes)>,
    /// The shortest that it has been since it was empty, and the app's updates since then.
    backlog: Option<(usize, u8)>,
    /// The events whose components come with the updates that replicon is about to apply.
    early: Vec<TypedNotice>,
    /// It only grows, or an observer of one short-lived entity would miss events each time.
    observed: Observed,
}

impl Client {
    /// The segment that holds at the end of a tick.
    fn segment(&self, tick: u64) -> Option<Segment> {
        self.segments.iter().rfind(|it| it.since <= tick).or(self.segments.front()).copied()
    }

    fn set_clock(&mut self, packet: &Packet, now: f64) {
        packet.reading.into_iter().for_each(|reading| self.estimate.read(reading, now));
        if self.segments.is_empty() {
            self.tick = self.estimate.tick(0, now);
        }
        self.segments.extend(&packet.segments);
        self.segments.drain(..self.segments.len().saturating_sub(MAX_SEGMENTS));
        self.tick = self.tick.max(packet.segments.last().map_or(0, |last| last.since));
    }
}

pub(super) fn connect(world: &mut World) {
    let own_scale = world.resource::<Frame>().game_time_scale();
    world.insert_resource(Client { own_scale, ..Client::default() });
}

/// A client that leaves during a pause must not stay paused.
pub(super) fn disconnect(world: &mut World) {
    world.remove_resource::<OutsideTick>();
    if let Some(client) = world.remove_resource::<Client>() {
        world.resource_mut::<Frame>().set_game_time_scale(client.own_scale);
    }
}

/// Takes what has arrived from replicon, as packets and updates.
fn arrived(world: &mut World) -> Vec<(Packet, Bytes)> {
    let own = world.resource::<Types>().checksum.finish();
    let mut is_refused = world.resource::<Client>().is_refused;
    let mut messages = world.resource_mut::<ClientMessages>();
    let read = messages.drain_received(ServerChannel::Updates).filter_map(|mut message| {
        let log =
            |error: &_| log::error!("a malformed message from the server was dropped: {error}");
        let packet = Packet::take(&mut message).inspect_err(log).ok()?;
        if packet.checksum.is_some_and(|theirs| theirs != own) {
            is_refused = true;
            log::error!(
                "the server replicates other types than this client, so nothing is taken from it: \
                 build both from the same declarations, and track and keep the same types in order"
            );
        }
        (!is_refused).then_some((packet, message))
    });
    let read = read.collect();
    world.resource_mut::<Client>().is_refused = is_refused;
    read
}

/// Triggers each packet's events before the update of the same tick can despawn their entities, and
/// gives replicon that update.
pub(super) fn unpack(world: &mut World) {
    let mut inbox = mem::take(&mut world.resource_mut::<Client>().inbox);
    inbox.extend(arrived(world));
    let backlog = world.resource::<Client>().backlog;
    let may_wait = backlog.is_none_or(|(_, waits)| waits < MAX_WAITS);
    let (mut early, mut has_updates) = (Vec::new(), false);
    while let Some((packet, update)) = inbox.front() {
        // After a loss, the spawn of an entity, its event and its despawn may arrive together.
        let lacks_entity =
            || !early.is_empty() || packet.events.iter().any(|it| target(world, it).is_none());
        if has_updates && !update.is_empty() && may_wait && lacks_entity() {
            break;
        }
        let Some((packet, update)) = inbox.pop_front() else { break };
        let now = world.resource::<Time<Real>>().elapsed_secs_f64();
        world.resource_mut::<Client>().set_clock(&packet, now);
        if !packet.segments.is_empty() {
            let tick = synced_tick(world).unwrap_or(world.resource::<Client>().tick);
            place(world, tick, tick);
        }
        early.extend(packet.events.into_iter().filter_map(|event| trigger(world, event).err()));
        if !update.is_empty() {
            has_updates = true;
            world.resource_mut::<ClientMessages>().insert_received(ServerChannel::Updates, update);
        }
    }
    let mut client = world.resource_mut::<Client>();
    client.backlog = match backlog {
        Some((least, waits)) if inbox.len() >= least => Some((least, waits + 1)),
        _ => (!inbox.is_empty()).then_some((inbox.len(), 0)),
    };
    (client.inbox, client.early) = (inbox, early);
}

/// An event that still has no component is about one that this client does not get.
pub(super) fn trigger_early(world: &mut World) {
    for event in mem::take(&mut world.resource_mut::<Client>().early) {
        let _ = trigger(world, event);
    }
}

fn target(world: &World, (index, notice): &TypedNotice) -> Option<Entity> {
    let ty = world.resource::<Types>().sent.get(*index as usize)?;
    if ty.is_resource {
        return ty.holders(world).next();
    }
    let entity =
        *world.resource::<ServerEntityMap>().to_client().get(&notice.entity.to_entity()?)?;
    ty.is_on(world.get_entity(entity).ok()?).then_some(entity)
}

/// Gives the event back if its component is not here.
fn trigger(world: &mut World, event: TypedNotice) -> Result<(), TypedNotice> {
    let Some(entity) = target(world, &event) else { return Err(event) };
    let (ty, mut notice) = (world.resource::<Types>().sent[event.0 as usize], event.1);
    if ty.is_mirrored(world, world.entity(entity)) {
        notice.entity = entity.into();
        (ty.trigger)(world, notice);
    }
    Ok(())
}

fn synced_tick(world: &World) -> Option<u64> {
    prediction::tick(world).filter(|_| prediction::is_synced(world))
}

/// Before each advance: chooses the tick to step to.
pub(super) fn steer(world: &mut World) {
    let client = world.resource::<Client>();
    let (from, to) = synced_tick(world).map(|to| (to.saturating_sub(1), to)).unwrap_or_else(|| {
        let now = world.resource::<Time<Real>>().elapsed_secs_f64();
        let time = now - world.resource::<Time<Fixed>>().overstep().as_secs_f64();
        let to = client.estimate.tick(client.tick.saturating_add(1), time);
        (client.tick.min(to), to)
    });
    if let Some(segment) = place(world, from, from.max(to.saturating_sub(1))) {
        world.resource_mut::<Client>().tick = to;
        world.insert_resource(OutsideTick { anchor: segment.anchor, tick: segment.number(to) });
    }
}

/// Puts the frame on `tick`, by the segment that holds at `by`.
fn place(world: &mut World, tick: u64, by: u64) -> Option<Segment> {
    let segment = world.resource::<Client>().segment(by)?;
    let (old, new) = (*world.resource::<Frame>(), segment.anchor.at(segment.number(tick)));
    if (old.number(), old.anchor()) != (new.number(), new.anchor()) {
        if !prediction::is_replay(world) {
            ends::report(world);
            Types::rebase_local(world, [&old, &new]);
        }
        *world.resource_mut() = new;
    }
    Some(segment)
}

/// What to send to the server now.
pub(super) fn requests(world: &mut World) -> Vec<Request> {
    let types = world.resource::<Types>().sent.clone();
    let mut observed = Observed(types.iter().map(|ty| (ty.observed)(world)).collect());
    let now = world.resource::<Time<Real>>().elapsed_secs_f64();
    let needs_pings = prediction::tick(world).is_none();
    let Some(mut client) = world.get_resource_mut::<Client>() else { return Vec::new() };
    observed.0.iter_mut().zip(&client.observed.0).for_each(|(kinds, before)| *kinds |= before);
    let is_new = mem::replace(&mut client.observed, observed.clone()) != observed;
    let pings = needs_pings && client.estimate.take_ping(now);
    let requests = [is_new.then_some(Request::Observe(observed)), pings.then_some(Request::Ping)];
    requests.into_iter().flatten().collect()
}
