//! Telling clients of the server's clock and events.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::mem;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_replicon::prelude::{AuthorizedClient, Replicated, ServerMessages};
use bevy_replicon::server::server_tick::ServerTick;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FiltersMask;
use bevy_replicon::shared::backend::channels::ServerChannel;
use bevy_time::{Fixed, Real, Time, Virtual};

use super::super::app::ToEntity;
use super::super::app::ends::{Kind, Notice};
use super::packet::{Observed, Packet, Reading, Request, Segment, TypedNotice};
use super::prediction;
use super::types::Types;
use super::visibility::Filters;

#[derive(Resource, Default)]
pub(super) struct Server {
    /// Whether ticks come with time, and not from a schedule of the game's.
    is_timed: bool,
    /// Unlike the frame's number, it goes on through a load.
    tick: u64,
    /// The one that clients have, and then those that they are yet to get.
    segments: Vec<Segment>,
    /// The last reading that every client got, and the real time of that.
    told: (Reading, f64),
    events: Vec<TypedNotice>,
    /// The observers that fill `events`, by type and kind.
    relays: BTreeMap<(u32, u8), Entity>,
    filters: Filters,
    /// Each client's packet, with the filters that object to each of its events.
    packets: Vec<(Entity, Packet, Vec<FiltersMask>)>,
}

/// What the server knows of a client.
#[derive(Component, Default)]
pub(super) struct Peer {
    has_joined: bool,
    has_pinged: bool,
    /// Until the client has said, it gets every kind, or it would miss its first events.
    observed: Option<Observed>,
}

impl Peer {
    pub(super) fn take(&mut self, request: Request) {
        match request {
            Request::Ping => self.has_pinged = true,
            Request::Observe(observed) => self.observed = Some(observed),
        }
    }

    fn wants(&self, index: u32, kind: Kind) -> bool {
        self.has_joined && self.observed.as_ref().is_none_or(|it| it.has(index, kind))
    }
}

impl Server {
    pub(super) fn new(is_timed: bool) -> Self {
        Self { is_timed, ..Self::default() }
    }

    /// Starts a segment if the game has loaded a frame or changed its time scale.
    fn note_frame(&mut self, world: &World) {
        let now = Segment::new(self.tick, world.resource());
        if self.segments.last().is_none_or(|last| Segment { since: now.since, ..*last } != now) {
            self.segments.push(now);
        }
    }

    /// It has jumped if clients would not expect it: after a stall, or a change to `Time<Virtual>`.
    fn read_tick(&mut self, world: &World) -> Reading {
        let (fixed, pace) = (world.resource::<Time<Fixed>>(), world.resource::<Time<Virtual>>());
        let (mut position, mut speed) = (self.tick as f64, 0.0);
        if self.is_timed && !pace.is_paused() && pace.relative_speed_f64() > 0.0 {
            position += fixed.overstep_fraction_f64();
            speed = pace.relative_speed_f64() / fixed.timestep().as_secs_f64();
        }
        let [position, speed] = [position, speed].map(|it| (it * Reading::PER_TICK).round());
        let ((told, then), now) = (self.told, world.resource::<Time<Real>>().elapsed_secs_f64());
        let expected = told.position as f64 + (now - then) * speed;
        let (is_off, speed) = ((position - expected).abs() > Reading::PER_TICK / 2.0, speed as u32);
        let has_jumped = is_off || speed != told.speed;
        let reading = Reading { position: position as u64, speed, answers_ping: false, has_jumped };
        if has_jumped {
            self.told = (reading, now);
        }
        reading
    }

    /// Observes the kinds of event that some client wants, and no others.
    fn relay(&mut self, peers: &[Entity], world: &mut World) {
        for (index, ty) in (0..).zip(world.resource::<Types>().sent.clone().iter()) {
            for kind in Kind::ALL {
                let (key, is_resource) = ((index, kind as u8), ty.is_resource);
                let wants = |peer: &Entity| {
                    world.get::<Peer>(*peer).is_some_and(|it| it.wants(index, kind))
                };
                let take = move |mut world: DeferredWorld<'_>, notice: Notice| {
                    let entity = notice.entity.to_entity();
                    if is_resource || entity.is_some_and(|it| world.get::<Replicated>(it).is_some())
                    {
                        world.resource_mut::<Self>().events.push((index, notice));
                    }
                };
                if peers.iter().any(wants) {
                    self.relays
                        .entry(key)
                        .or_insert_with(|| (ty.relay)(world, kind, Box::new(take)));
                } else if let Some(observer) = self.relays.remove(&key) {
                    world.despawn(observer);
                }
            }
        }
    }
}

/// Before each advance.
pub(super) fn count(world: &mut World) {
    world.resource_scope(|world, mut server: Mut<Server>| {
        server.note_frame(world);
        server.tick = prediction::tick(world).unwrap_or(server.tick + 1);
    });
}

type Peers = QueryState<Entity, (With<Peer>, With<AuthorizedClient>, With<ClientVisibility>)>;

/// Makes each client's packet. A despawned entity's visibility is known only until replicon sends.
pub(super) fn collect(world: &mut World, peers: &mut Peers) {
    // The frame and the events go with the state that they belong to.
    let replicates = world.get_resource_ref::<ServerTick>().is_some_and(|tick| tick.is_changed());
    let peers = Vec::from_iter(peers.iter(world));
    world.resource_scope(|world, server: Mut<Server>| {
        let server = server.into_inner();
        server.note_frame(world);
        let reading = server.read_tick(world);
        let (mut segments, mut events) = (Vec::new(), Vec::new());
        if replicates || peers.is_empty() {
            segments = server.segments.split_off(1);
            server.segments[0] = *segments.last().unwrap_or(&server.segments[0]);
            events = mem::take(&mut server.events);
        }
        for &client in &peers {
            let Some(mut peer) = world.get_mut::<Peer>(client) else { continue };
            let joins = !peer.has_joined;
            if joins && !replicates {
                continue;
            }
            let events = events.iter().filter(|(index, notice)| peer.wants(*index, notice.kind));
            let events = Vec::from_iter(events.cloned());
            let (answers_ping, has_jumped) =
                (mem::take(&mut peer.has_pinged), reading.has_jumped || joins);
            peer.has_joined = true;

            let mut masks = Vec::new();
            if let Some(visibility) = world.get::<ClientVisibility>(client) {
                let entities = events.iter().map(|(_, notice)| notice.entity.to_entity());
                masks.extend(entities.flatten().map(|entity| visibility.get(entity)));
            }
            masks.iter().for_each(|mask| server.filters.try_out(*mask, client, world));
            let reading = Reading { answers_ping, has_jumped, ..reading };
            let packet = Packet {
                checksum: joins.then_some(world.resource::<Types>().checksum.finish()),
                reading: (answers_ping || has_jumped).then_some(reading),
                segments: if joins { server.segments.clone() } else { segments.clone() },
                events,
            };
            server.packets.push((client, packet, masks));
        }
        if !(peers.is_empty() && server.relays.is_empty()) {
            server.relay(&peers, world);
        }
    });
}

/// Puts each packet in front of the update that replicon has just written, if there is one.
pub(super) fn pack(world: &mut World) {
    let mut packets = EntityHashMap::new();
    world.resource_scope(|world, server: Mut<Server>| {
        let Server { packets: collected, filters, .. } = server.into_inner();
        filters.conclude(world);
        for (client, mut packet, masks) in collected.drain(..) {
            let mut masks = masks.into_iter();
            packet.events.retain(|_| masks.next().is_some_and(|mask| !filters.hide(mask)));
            packets.extend((packet != Packet::default()).then_some((client, packet)));
        }
    });
    let Some(mut messages) = world.get_resource_mut::<ServerMessages>() else { return };
    if packets.is_empty() {
        return;
    }
    let (mut sent, mut alone) = (Vec::from_iter(messages.drain_sent()), Vec::new());
    let updates = usize::from(ServerChannel::Updates);
    for (client, _, message) in sent.iter_mut().rev().filter(|message| message.1 == updates) {
        match packets.remove(client) {
            Some(packet) if Packet::is_in(message) => alone.push((*client, packet)),
            Some(packet) => *message = packet.before(message),
            None => {}
        }
    }
    sent.extend(alone.into_iter().chain(packets).map(|(to, it)| (to, updates, it.before(&[]))));
    sent.into_iter().for_each(|(client, channel, message)| messages.send(client, channel, message));
}
