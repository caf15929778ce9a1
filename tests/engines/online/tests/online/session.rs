//! Apps that are stepped together, one tick at a time.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_replicon::prelude as replicon;
use lightyear::prelude::{self as ly, client, server};
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

use crate::game::{Brain, Components, Hero, Log, Storm, Torch, find, frame, hero};
use crate::link::{Conditions, Wire};

pub const TICK: Duration = Duration::from_nanos(16_666_666);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Network {
    Replicon,
    Lightyear,
}

pub const BOTH: [Network; 2] = [Network::Replicon, Network::Lightyear];

/// Adds to an app before it is finished. It is told whether that is the server.
pub type Setup = fn(&mut App, bool);

pub struct Session {
    pub network: Network,
    pub conditions: Conditions,
    pub server: App,
    pub clients: Vec<Client>,
    pub now: u64,
    seed: u64,
    setup: Setup,
    /// Lightyear's clock for tests is one for the whole process.
    turn: Option<MutexGuard<'static, ()>>,
}

pub struct Client {
    pub app: App,
    /// The ticks between its updates.
    pub pace: u32,
    pub down: Wire,
    pub up: Wire,
    /// The connection's entity on the server and, under lightyear, on the client.
    pub ends: Option<[Entity; 2]>,
}

pub fn bare_app(network: Network, is_server: bool) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, StatesPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .init_resource::<Log>();
    match (network, is_server) {
        (Network::Replicon, _) => app.add_plugins(bevy_replicon::RepliconPlugins),
        (_, true) => app.add_plugins(server::ServerPlugins { tick_duration: TICK }),
        (_, false) => app
            .add_plugins(client::ClientPlugins { tick_duration: TICK })
            .insert_resource(ly::PredictionManager::default()),
    };
    app
}

impl Session {
    pub fn new(network: Network, conditions: Conditions, seed: u64, setup: Setup) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let lock = || TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let turn = (network == Network::Lightyear).then(lock);
        println!("{network:?} with {conditions:?} and seed {seed}");
        let (server, clients) = (App::empty(), Vec::new());
        let mut session = Self { network, conditions, server, clients, now: 0, seed, setup, turn };
        session.restart_server();
        session
    }

    /// With one client, which has had time to join.
    pub fn joined(network: Network, conditions: Conditions, setup: Setup) -> Self {
        let mut session = Self::new(network, conditions, 1, setup);
        session.join();
        session.run(90);
        session
    }

    fn app(&self, is_server: bool) -> App {
        let mut app = bare_app(self.network, is_server);
        let plugin = TimerPlugin::<Components>::new(60).keep_on_server::<Brain>();
        // A test may bring a plugin of its own.
        (self.setup)(&mut app, is_server);
        if !app.is_plugin_added::<FramePlugin>() {
            app.add_plugins(match self.network {
                Network::Replicon => plugin.with_replicon(),
                Network::Lightyear => plugin.with_lightyear(),
            });
        }
        app.track_component::<Torch>().track_resource::<Storm>().finish();
        app.cleanup();
        // Threads would only slow so small an app.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        app
    }

    /// The clients are disconnected, and a new server starts from nothing.
    pub fn restart_server(&mut self) {
        (0..self.clients.len()).for_each(|client| self.disconnect(client));
        self.server = self.app(true);
        let world = self.server.world_mut();
        match self.network {
            Network::Replicon => set_state(world, replicon::ServerState::Running),
            Network::Lightyear => _ = world.spawn(server::RawServer).insert(ly::Linked),
        }
        self.run(3);
    }

    /// Adds a client that is not connected.
    pub fn add_client(&mut self) -> usize {
        let seed = self.seed * 100 + 2 * self.clients.len() as u64;
        let (down, up) = (Wire::new(seed), Wire::new(seed + 1));
        self.clients.push(Client { app: self.app(false), pace: 1, down, up, ends: None });
        self.clients.len() - 1
    }

    pub fn join(&mut self) {
        let client = self.add_client();
        self.connect(client);
    }

    pub fn connect(&mut self, index: usize) {
        let client = &mut self.clients[index];
        let (near, far) = (self.server.world_mut(), client.app.world_mut());
        client.ends = Some(if self.network == Network::Replicon {
            set_state(far, replicon::ClientState::Connected);
            [near.spawn(replicon::ConnectedClient { max_size: 1200 }).id(), Entity::PLACEHOLDER]
        } else {
            let address = address(index);
            let server = near.query_filtered::<Entity, With<ly::Server>>().single(near).unwrap();
            let link = (ly::LinkOf { server }, ly::Link::default(), ly::PeerAddr(address));
            let own = (client::RawClient, ly::LocalAddr(address), ly::ReplicationReceiver);
            [
                near.spawn((link, ly::ReplicationSender)).insert(ly::Linked).id(),
                far.spawn(own).insert(ly::Linked).id(),
            ]
        });
    }

    /// The client despawns what it had from the server, as games do.
    pub fn disconnect(&mut self, index: usize) {
        let client = &mut self.clients[index];
        let Some([near, far]) = client.ends.take() else { return };
        self.server.world_mut().despawn(near);
        let world = client.app.world_mut();
        match self.network {
            Network::Replicon => set_state(world, replicon::ClientState::Disconnected),
            Network::Lightyear => _ = world.despawn(far),
        }
        let mut remote = world.query_filtered::<Entity, With<replicon::Remote>>();
        Vec::from_iter(remote.iter(world)).into_iter().for_each(|it| _ = world.despawn(it));
        _ = (client.down.receive(u64::MAX), client.up.receive(u64::MAX));
    }

    pub fn client(&mut self) -> &mut App {
        &mut self.clients[0].app
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        let mut entity = self.server.world_mut().spawn(bundle);
        match self.network {
            Network::Replicon => entity.insert(replicon::Replicated).id(),
            Network::Lightyear => {
                entity.insert(ly::Replicate::to_clients(ly::NetworkTarget::All)).id()
            }
        }
    }

    pub fn spawn_hero(&mut self, id: i32, change: impl FnOnce(&mut Hero, &Frame)) -> Entity {
        let frame = frame(&self.server);
        let mut hero = hero(id, &frame);
        change(&mut hero, &frame);
        self.spawn(hero)
    }

    pub fn change_hero(&mut self, id: i32, change: impl FnOnce(&mut Hero, &Frame)) {
        let (frame, (entity, _)) = (frame(&self.server), find(&mut self.server, id).unwrap());
        change(&mut self.server.world_mut().get_mut(entity).unwrap(), &frame);
    }

    pub fn set_scale(&mut self, scale: f64) {
        self.server.world_mut().resource_mut::<Frame>().set_game_time_scale(scale);
    }

    pub fn run(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.now += 1;
            if self.turn.is_some() {
                mock_instant::global::MockClock::advance(TICK);
            }
            (0..self.clients.len()).for_each(|client| self.deliver(client, true));
            self.server.update();
            for index in 0..self.clients.len() {
                self.post(index, true);
                let pace = self.clients[index].pace;
                if self.now.is_multiple_of(pace.into()) {
                    self.deliver(index, false);
                    let app = &mut self.clients[index].app;
                    app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * pace)).update();
                    self.post(index, false);
                }
            }
        }
    }

    /// Puts what one end has sent on its wire.
    fn post(&mut self, index: usize, is_server: bool) {
        let Client { app, down, up, ends: Some([near, far]), .. } = &mut self.clients[index] else {
            return;
        };
        let (world, wire, end) = match is_server {
            true => (self.server.world_mut(), down, *near),
            false => (app.world_mut(), up, *far),
        };
        let channels = world.resource::<replicon::RepliconChannels>().clone();
        let channels =
            if is_server { channels.server_channels() } else { channels.client_channels() };
        let mut send = |channel: usize, bytes| {
            let is_reliable =
                self.turn.is_none() && channels[channel] != replicon::Channel::Unreliable;
            wire.send(self.now, self.conditions, is_reliable, (channel, bytes));
        };
        match (self.network, is_server) {
            (Network::Lightyear, _) => {
                world.get_mut::<ly::Link>(end).unwrap().send.drain().for_each(|it| send(0, it));
            }
            (_, true) => world.resource_mut::<replicon::ServerMessages>().retain_sent(
                |(to, channel, bytes)| {
                    (*to == end).then(|| send(*channel, bytes.clone())).is_none()
                },
            ),
            (_, false) => {
                let mut messages = world.resource_mut::<replicon::ClientMessages>();
                messages.drain_sent().for_each(|(channel, bytes)| send(channel, bytes));
            }
        }
    }

    fn deliver(&mut self, index: usize, is_server: bool) {
        let Client { app, down, up, ends: Some([near, far]), .. } = &mut self.clients[index] else {
            return;
        };
        let (world, arrived, end) = match is_server {
            true => (self.server.world_mut(), up.receive(self.now - 1), *near),
            false => (app.world_mut(), down.receive(self.now), *far),
        };
        for (channel, bytes) in arrived {
            match (self.network, is_server) {
                (Network::Lightyear, _) => {
                    world.get_mut::<ly::Link>(end).unwrap().recv.push_raw(bytes.into());
                }
                (_, true) => world
                    .resource_mut::<replicon::ServerMessages>()
                    .insert_received(end, channel, bytes),
                (_, false) => {
                    world.resource_mut::<replicon::ClientMessages>().insert_received(channel, bytes)
                }
            }
        }
    }

    /// How many ticks a client is meant to be ahead of the server: lightyear's lead for its inputs.
    pub fn lead(&self, index: usize) -> i64 {
        let tick = |app: &App| {
            app.world().get_resource::<ly::LocalTimeline>().map_or(0, |it| i64::from(it.tick().0))
        };
        tick(&self.clients[index].app) - tick(&self.server)
    }

    /// Checks that each client has the frame that the server has, or will have after the lead.
    #[track_caller]
    pub fn assert_frames_agree(&self, within: u64) {
        let server = frame(&self.server);
        for (index, client) in self.clients.iter().enumerate() {
            let (shown, lead) = (frame(&client.app), self.lead(index));
            assert!((0..25).contains(&lead), "client {index} leads by {lead}");
            let expected = server.number().strict_add_signed(lead);
            assert!(
                shown.number().abs_diff(expected) <= within,
                "{shown:?} for {expected} at {}",
                self.now
            );
            assert_eq!(shown.anchor(), server.anchor());
        }
    }
}

/// It only names the client. No socket is opened.
pub fn address(client: usize) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, 1 + client as u16).into()
}

fn set_state<S: bevy::state::state::FreelyMutableState>(world: &mut World, state: S) {
    world.resource_mut::<NextState<S>>().set(state);
}
