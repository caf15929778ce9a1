//! Two apps that talk over UDP on the loopback interface.

use std::collections::{BTreeMap, VecDeque};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_ggrs::ggrs::{DesyncDetection, Message, NonBlockingSocket};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{ConfirmedFrameCount, LoadWorld, RollbackFrameCount, SaveWorld};
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

use crate::game::{self, Components, Config, Globals};

const FRAMES: i32 = 1_000;

/// Holds each packet back for some polls, so that inputs arrive late.
///
/// GGRS's own socket would listen on every interface.
struct LateSocket {
    socket: UdpSocket,
    polls: u64,
    delay: u64,
    held: VecDeque<(u64, SocketAddr, Message)>,
}

impl LateSocket {
    fn new(delay: u64) -> Self {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        socket.set_nonblocking(true).unwrap();
        Self { socket, polls: 0, delay, held: VecDeque::new() }
    }
}

impl NonBlockingSocket<SocketAddr> for LateSocket {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        self.socket.send_to(&serde_json::to_vec(message).unwrap(), to).unwrap();
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        self.polls += 1;
        let mut packet = [0; 8192];
        while let Ok((length, from)) = self.socket.recv_from(&mut packet) {
            let message = serde_json::from_slice(&packet[..length]).unwrap();
            self.held.push_back((self.polls + self.delay, from, message));
        }
        let due = self.held.partition_point(|(due, ..)| *due <= self.polls);
        self.held.drain(..due).map(|(_, from, message)| (from, message)).collect()
    }
}

#[derive(Resource, Default)]
struct Record {
    rollbacks: u32,
    /// GGRS's checksum and the state, from the last run of each frame.
    frames: BTreeMap<i32, (u128, Frame, WorldState<Components>)>,
}

fn record(world: &mut World) {
    let state = (world.resource::<Checksum>().0, *world.resource(), WorldState::capture(world));
    let frame = world.resource::<RollbackFrameCount>().0;
    world.resource_mut::<Record>().frames.insert(frame, state);
}

fn peer(player: usize, socket: LateSocket, other: SocketAddr) -> App {
    let session = SessionBuilder::<Config>::new()
        .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
        .with_disconnect_timeout(Duration::from_secs(120))
        .add_player(PlayerType::Local, player)
        .and_then(|session| session.add_player(PlayerType::Remote(other), 1 - player))
        .and_then(|session| session.start_p2p_session(socket));
    let mut app = game::app();
    // As a menu or a particle would, these give one peer's entities other ids.
    app.world_mut().spawn_batch(vec![Name::new("decoration"); 13 * player]);
    app.insert_resource(Session::P2P(session.unwrap()))
        .init_resource::<Record>()
        .add_systems(LoadWorld, |mut record: ResMut<Record>| record.rollbacks += 1)
        .add_systems(SaveWorld, record.in_set(SaveWorldSystems::Snapshot));
    app
}

#[test]
fn peers_with_late_inputs_end_with_equal_checksums() {
    let sockets = [LateSocket::new(6), LateSocket::new(10)];
    let addresses = sockets.each_ref().map(|late| late.socket.local_addr().unwrap());
    let [first, second] = sockets;
    let mut peers = [peer(0, first, addresses[1]), peer(1, second, addresses[0])];

    let start = Instant::now();
    while peers.iter().any(|app| app.world().resource::<ConfirmedFrameCount>().0 <= FRAMES) {
        assert!(start.elapsed().as_secs() < 300, "the peers have stalled");
        for app in &mut peers {
            app.update();
            let mut session = app.world_mut().resource_mut::<Session<Config>>();
            let Session::P2P(session) = &mut *session else { unreachable!() };
            for event in session.events() {
                assert!(!matches!(event, GgrsEvent::DesyncDetected { .. }), "{event:?}");
            }
        }
    }

    let [first, second] = peers.each_ref().map(|app| app.world().resource::<Record>());
    for frame in 0..=FRAMES {
        let (ours, theirs) = (&first.frames[&frame], &second.frames[&frame]);
        assert_eq!(ours.0, theirs.0, "frame {frame}:\n{}", save::diff(&ours.2, &theirs.2));
        assert_eq!(ours.1, theirs.1);
    }
    println!("rollbacks: {} and {}", first.rollbacks, second.rollbacks);
    assert!(first.rollbacks > 100 && second.rollbacks > 100);
    assert!(peers[0].world().resource::<Globals>().deaths > 50);
}
