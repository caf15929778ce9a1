//! Two apps that talk over UDP on the loopback interface.

use std::collections::{BTreeMap, VecDeque};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::Path;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_ggrs::ggrs::{DesyncDetection, Message, NonBlockingSocket};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{ConfirmedFrameCount, LoadWorld, RollbackFrameCount, SaveWorld};
use timer_dsl::GameScheduler;
use timer_dsl::engines::bevy::RecentFrames;
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

use crate::game::{self, Components, Config, EventStrike, Globals, Rules};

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

fn connect(apps: &mut [App; 2], interval: u32) {
    let sockets = [LateSocket::new(6), LateSocket::new(10)];
    let addresses = sockets.each_ref().map(|late| late.socket.local_addr().unwrap());
    for (player, socket) in sockets.into_iter().enumerate() {
        let session = SessionBuilder::<Config>::new()
            .with_desync_detection_mode(DesyncDetection::On { interval })
            .with_disconnect_timeout(Duration::from_secs(120))
            .add_player(PlayerType::Local, player)
            .and_then(|session| {
                session.add_player(PlayerType::Remote(addresses[1 - player]), 1 - player)
            })
            .and_then(|session| session.start_p2p_session(socket));
        apps[player].insert_resource(Session::P2P(session.unwrap()));
    }
}

/// Plays until both have confirmed `frames`, and gives the frames that each found to differ.
fn play(peers: &mut [App; 2], frames: i32) -> [Vec<i32>; 2] {
    let (start, mut desyncs) = (Instant::now(), [Vec::new(), Vec::new()]);
    while peers.iter().any(|app| app.world().resource::<ConfirmedFrameCount>().0 <= frames) {
        assert!(start.elapsed().as_secs() < 300, "the peers have stalled");
        for (app, desyncs) in peers.iter_mut().zip(&mut desyncs) {
            app.update();
            let mut session = app.world_mut().resource_mut::<Session<Config>>();
            let Session::P2P(session) = &mut *session else { unreachable!() };
            for event in session.events() {
                if let GgrsEvent::DesyncDetected { frame, .. } = event {
                    desyncs.push(frame);
                }
            }
        }
    }
    desyncs
}

fn peer(player: usize) -> App {
    let mut app = game::app();
    // As a menu or a particle would, these give one peer's entities other ids.
    app.world_mut().spawn_batch(vec![Name::new("decoration"); 13 * player]);
    app.init_resource::<Record>()
        .add_systems(LoadWorld, |mut record: ResMut<Record>| record.rollbacks += 1)
        .add_systems(SaveWorld, record.in_set(SaveWorldSystems::Snapshot));
    app
}

#[test]
fn peers_with_late_inputs_end_with_equal_checksums() {
    let mut peers = [peer(0), peer(1)];
    connect(&mut peers, 10);
    assert_eq!(play(&mut peers, FRAMES), [[0; 0]; 2]);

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

#[test]
fn a_peer_that_has_played_before_agrees_with_a_fresh_one() {
    let mut first_match = [peer(0), peer(1)];
    connect(&mut first_match, 1);
    play(&mut first_match, 100);
    let [mut veteran, _] = first_match;
    let bytes = veteran.world().save_state::<Components>().unwrap();
    veteran.world_mut().remove_resource::<Session<Config>>();
    veteran.insert_resource(GameScheduler::<EventStrike>::default()).update();

    let mut peers = [veteran, peer(1)];
    for app in &mut peers {
        app.world_mut().load_state::<Components>(&bytes).unwrap();
    }
    connect(&mut peers, 1);
    assert_eq!(play(&mut peers, 100), [[0; 0]; 2]);
    let [first, second] = peers.each_ref().map(|app| app.world().resource::<Record>());
    assert!((0..=100).all(|frame| first.frames[&frame].0 == second.frames[&frame].0));
}

/// `.ci/engines` runs `qtn diff` on the files that this leaves.
#[test]
fn after_a_desync_each_peer_has_the_save_of_the_first_bad_frame() {
    let mut peers = [peer(0), peer(1)];
    let bug = |frame: Res<Frame>, mut globals: ResMut<Globals>| {
        globals.pauses += u32::from(frame.number() == 40);
    };
    peers[1].add_systems(GgrsSchedule, bug.after(Rules));
    for app in &mut peers {
        app.add_plugins(DesyncPlugin::<Components>::default());
    }
    connect(&mut peers, 1);
    let desyncs = play(&mut peers, 80);

    let [first, second] = [0, 1].map(|player| {
        let frame = *desyncs[player].iter().min().unwrap();
        assert_eq!(frame, 40);
        let recent = peers[player].world().resource::<RecentFrames<Components>>();
        assert!(recent.save(1).is_none());
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("peer-{player}.save"));
        save::write_bytes(&path, &recent.save(frame).unwrap().unwrap()).unwrap();
        save::read::<WorldState<Components>>(&path).unwrap().1
    });
    let differences = save::diff(&first, &second);
    let paths: Vec<_> = differences.iter().map(|difference| difference.path()).collect();
    assert_eq!(paths, ["resources.globals.pauses"]);
}
