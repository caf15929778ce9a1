//! Declared types as messages, and messages that are malformed.

use bevy::prelude::*;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::backend::channels::ServerChannel;
use lightyear::prelude::{self as ly, AppChannelExt, AppMessageExt};

use crate::game::{self, EventHit, EventTaunt, Input, Log, find, frame, log_heroes, ticks};
use crate::link::lag;
use crate::session::{BOTH, Network, Session};

/// A hero's entity on the server and on the client.
fn shared_hero(session: &mut Session) -> [Entity; 2] {
    session.client().world_mut().spawn_batch((0..100).map(|_| ())).count();
    let entity = session.spawn_hero(1, |_, _| {});
    session.run(10);
    [entity, find(session.client(), 1).unwrap().0]
}

#[derive(Resource, Default)]
struct Got(Vec<timer_dsl::EntityRef>);

#[test]
fn replicon_maps_the_references_in_events_and_inputs() {
    let mut session = Session::joined(Network::Replicon, lag(2), |app, _| {
        app.add_mapped_client_message::<Input>(Channel::Ordered)
            .add_mapped_client_message::<EventTaunt>(Channel::Ordered)
            .add_mapped_server_message::<game::Event>(Channel::Ordered)
            .add_mapped_server_event::<EventHit>(Channel::Ordered)
            .init_resource::<Got>()
            .add_observer(|hit: On<EventHit>, mut got: ResMut<Got>| got.0.push(hit.victim));
        let read = |mut inputs: MessageReader<FromClient<Input>>,
                    mut taunts: MessageReader<FromClient<EventTaunt>>,
                    mut events: MessageReader<game::Event>,
                    mut got: ResMut<Got>| {
            got.0.extend(inputs.read().map(|it| it.aim).chain(taunts.read().map(|it| it.at)));
            got.0.extend(events.read().filter_map(|it| {
                if let game::Event::Hit(hit) = it { Some(hit.victim) } else { None }
            }));
        };
        app.add_systems(Update, read);
    });
    let [there, here] = shared_hero(&mut session);
    let (hit, targets) = (EventHit { victim: there.into(), damage: 3 }, SendTargets::CLIENTS_ONLY);
    session.server.world_mut().server_trigger(ToClients { targets, message: hit });
    session
        .server
        .world_mut()
        .write_message(ToClients { targets, message: game::Event::from(hit) });
    session.client().world_mut().write_message(Input { dash: true, aim: here.into() });
    session.client().world_mut().write_message(EventTaunt { at: here.into() });
    session.run(10);
    assert_eq!(session.server.world().resource::<Got>().0, [there.into(); 2]);
    assert_eq!(session.client().world().resource::<Got>().0, [here.into(); 2]);
}

#[test]
fn lightyear_maps_the_references_in_events_both_ways() {
    struct Reliable;
    let mut session = Session::joined(Network::Lightyear, lag(2), |app, _| {
        let mode = ly::ChannelMode::OrderedReliable(default());
        let both = ly::NetworkDirection::Bidirectional;
        app.add_channel::<Reliable>(ly::ChannelSettings { mode, ..default() }).add_direction(both);
        app.register_message::<EventHit>().add_map_entities().add_direction(both);
        let read = |links: Query<&mut ly::MessageReceiver<EventHit>>, mut got: ResMut<Got>| {
            links
                .into_iter()
                .for_each(|mut link| got.0.extend(link.receive().map(|hit| hit.victim)));
        };
        app.init_resource::<Got>().add_systems(Update, read);
    });
    let (heroes, ends) = (shared_hero(&mut session), session.clients[0].ends.unwrap());
    for (side, app) in [&mut session.server, &mut session.clients[0].app].into_iter().enumerate() {
        let mut sender =
            app.world_mut().get_mut::<ly::MessageSender<EventHit>>(ends[side]).unwrap();
        sender.send::<Reliable>(EventHit { victim: heroes[side].into(), damage: 3 });
    }
    session.run(10);
    assert_eq!(session.server.world().resource::<Got>().0, [heroes[0].into()]);
    assert_eq!(session.client().world().resource::<Got>().0, [heroes[1].into()]);
}

fn damaged(bytes: &[u8], random: &mut fastrand::Rng) -> Bytes {
    let mut bytes = bytes.to_vec();
    let at = random.usize(..bytes.len());
    match random.u8(..4) {
        0 => bytes.truncate(at),
        1 => _ = bytes.splice(at..at, vec![0xff; random.usize(1..12)]),
        _ => bytes[at] = random.u8(..),
    }
    bytes.into()
}

#[test]
fn no_request_of_a_client_moves_the_servers_clock_or_disturbs_another_client() {
    let mut session = Session::joined(Network::Replicon, lag(2), |app, _| log_heroes(app));
    session.join();
    session.run(30);
    session.spawn_hero(1, |hero, frame| hero.poison.apply(frame));
    let (before, mut random) = (frame(&session.server), fastrand::Rng::with_seed(1));
    let requests =
        session.server.world().resource::<RepliconChannels>().client_channels().len() - 1;
    for _ in 0..200 {
        let mut messages = session.clients[1].app.world_mut().resource_mut::<ClientMessages>();
        for valid in [&[0][..], &[1, 3, 63, 63, 63]].repeat(10) {
            messages.send(requests, damaged(valid, &mut random));
        }
        session.run(1);
    }
    assert_eq!(frame(&session.server), before.anchor().at(before.number() + 200));
    assert_eq!(frame(session.client()).number(), before.number() + 200);
    assert_eq!(Log::of(session.client()).len(), 31);
}

/// A server's packets with no update after them, which replicon would have to read.
fn packets() -> Vec<Bytes> {
    #[derive(Resource, Default)]
    struct Packets(Vec<Bytes>);
    let mut session = Session::new(Network::Replicon, lag(0), 1, |app, _| {
        let record = |messages: Res<ServerMessages>, mut packets: ResMut<Packets>| {
            let updates = messages.iter_sent().filter(|it| it.1 == ServerChannel::Updates as usize);
            packets.0.extend(updates.map(|it| it.2.clone()).filter(|it| it[0] == 0));
        };
        app.init_resource::<Packets>().add_systems(Last, record);
        log_heroes(app);
    });
    session.join();
    session.spawn_hero(1, |hero, frame| hero.poison.apply(frame));
    session.run(5);
    session.server.world_mut().resource_mut::<Packets>().0.clear();
    for scale in [0.5, 2.0, 1.0] {
        session.set_scale(scale);
        session.run(10);
    }
    session.server.world().resource::<Packets>().0.clone()
}

#[test]
fn a_client_survives_damaged_packets_and_recovers() {
    let (packets, mut random) = (packets(), fastrand::Rng::with_seed(1));
    assert!(packets.len() > 8);
    for network in BOTH {
        let mut session = Session::joined(network, lag(0), |app, _| log_heroes(app));
        session.spawn_hero(1, |hero, frame| hero.poison.apply(frame));
        let now = frame(session.client());
        let own = game::Hero { attack: ticks(&now, 500), ..game::hero(2, &now) };
        session.client().world_mut().spawn(own);
        session.run(5);
        let mut was_misled = false;
        for _ in 0..1500 {
            let damaged = damaged(&packets[random.usize(..packets.len())][1..], &mut random);
            let mut messages = session.client().world_mut().resource_mut::<ClientMessages>();
            messages.insert_received(ServerChannel::Updates, [&[0], &damaged[..]].concat());
            session.run(1);
            was_misled |= frame(session.client()).anchor() != frame(&session.server).anchor();
        }
        assert!(was_misled, "the packets were not read");
        session.disconnect(0);
        session.run(2);
        session.connect(0);
        session.run(if network == Network::Replicon { 30 } else { 90 });
        session.assert_frames_agree(1);
    }
}

#[test]
fn a_damaged_component_is_refused_or_is_some_valid_value() {
    let mut session = Session::joined(Network::Replicon, lag(0), |app, _| log_heroes(app));
    session.spawn_hero(1, |hero, frame| hero.poison.apply(frame));
    session.run(2);
    let (mut random, mut bytes, mut refused) = (fastrand::Rng::with_seed(1), Vec::new(), 0);
    for dashes in 1..=500 {
        session.change_hero(1, |hero, _| hero.dashes = dashes);
        session.server.update();
        timer_dsl::save::to_snapshot(&find(&mut session.server, 1).unwrap().1, &mut bytes).unwrap();
        let mut sent = session.server.world_mut().resource_mut::<ServerMessages>();
        for (_, channel, message) in Vec::from_iter(sent.drain_sent()) {
            let mut message = message.to_vec();
            if message.ends_with(&bytes) {
                let at = message.len() - random.usize(1..=bytes.len());
                message[at] ^= 1 << random.u8(..8);
            }
            session
                .client()
                .world_mut()
                .resource_mut::<ClientMessages>()
                .insert_received(channel, message);
        }
        session.client().update();
        let mut heroes = session.client().world_mut().query::<&game::Hero>();
        refused += u32::from(heroes.single(session.client().world()).unwrap().dashes != dashes);
    }
    assert!((10..490).contains(&refused), "{refused}");
}
