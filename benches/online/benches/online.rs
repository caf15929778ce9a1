//! Cooldowns on a `bevy_replicon` server, beside a replicated `bevy_time::Timer`.
//!
//! Real clients receive and acknowledge every message. Only the server's update is timed. A number
//! as an argument multiplies the counts.

#[path = "../../peak_memory.rs"]
mod peak_memory;

use std::time::{Duration, Instant};

use bevy_app::{App, FixedUpdate, TaskPoolPlugin};
use bevy_ecs::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::ServerTestAppExt;
use bevy_state::app::StatesPlugin;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy, Timer, TimerMode};
use serde::{Deserialize, Serialize};
use timer_dsl::engines::bevy::{TimerEnded, TimerPlugin};
use timer_dsl::prelude::*;

const RATE: u32 = 60;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / RATE as u64);

qtn! {
    #pragma bevy
    component Cooldown { GameTimer Timer; }
}

#[derive(Component, Serialize, Deserialize)]
struct PeerCooldown(Timer);

#[derive(Resource, Default)]
struct Fired(u64);

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Ours,
    Peer,
    /// The peer's entities with nothing ticking them: what replicon itself takes.
    Inert,
}

fn app(side: Side) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, StatesPlugin, RepliconPlugins))
        .insert_resource(Time::<Fixed>::from_duration(TICK))
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .init_resource::<Fired>();
    match side {
        Side::Ours => app.add_plugins(TimerPlugin::<Components>::new(RATE).with_replicon()),
        _ => app.replicate::<PeerCooldown>(),
    };
    app.finish();
    app
}

struct Game {
    server: App,
    clients: Vec<App>,
    bytes: usize,
}

impl Game {
    /// Each cooldown repeats after its number of ticks. Our clients observe the ends, and the peer's
    /// can read them from their timers.
    fn new(side: Side, ticks: &[u32], clients: usize) -> Self {
        let mut server = app(side);
        let mut clients = Vec::from_iter((0..clients).map(|_| app(side)));
        clients.iter_mut().for_each(|client| server.connect_client(client));
        if side == Side::Ours {
            let frame = *server.world().resource::<Frame>();
            let new = |ticks: &u32| Cooldown {
                timer: GameTimer::new(&frame, Span::ticks(*ticks as i32)),
            };
            server.world_mut().spawn_batch(ticks.iter().map(|it| (new(it), Replicated)));
            server.add_observer(repeat);
            for client in &mut clients {
                client.add_observer(|_: On<TimerEnded<Cooldown>>, mut fired: ResMut<Fired>| {
                    fired.0 += 1
                });
            }
        } else {
            let new = |ticks: &u32| PeerCooldown(Timer::new(TICK * *ticks, TimerMode::Repeating));
            server.world_mut().spawn_batch(ticks.iter().map(|it| (new(it), Replicated)));
        }
        if side == Side::Peer {
            server.add_systems(FixedUpdate, tick);
        }
        Self { server, clients, bytes: 0 }
    }

    fn step(&mut self) -> Duration {
        let start = Instant::now();
        self.server.update();
        let time = start.elapsed();
        let sent = self.server.world().resource::<ServerMessages>().iter_sent();
        self.bytes += sent.map(|(.., message)| message.len()).sum::<usize>();
        for client in &mut self.clients {
            self.server.exchange_with_client(client);
            client.update();
            self.server.exchange_with_client(client);
        }
        time
    }
}

fn repeat(
    ended: On<TimerEnded<Cooldown>>,
    frame: Res<Frame>,
    mut all: Query<&mut Cooldown>,
    mut fired: ResMut<Fired>,
) {
    fired.0 += all.get_mut(ended.entity).unwrap().timer.repeat(&frame);
}

fn tick(all: Query<&mut PeerCooldown>, mut fired: ResMut<Fired>) {
    let counts = all.into_iter().map(|mut one| one.0.tick(TICK).times_finished_this_tick());
    fired.0 += counts.map(u64::from).sum::<u64>();
}

fn compare(work: &str, ticks: &[u32], clients: usize, steps: u32) {
    let mut games =
        [Side::Ours, Side::Peer, Side::Inert].map(|side| Game::new(side, ticks, clients));
    for game in &mut games {
        (0..RATE).for_each(|_| _ = game.step());
        game.bytes = 0;
    }
    let mut times = [(); 3].map(|()| Vec::new());
    for _ in 0..steps / 20 {
        for (game, times) in games.iter_mut().zip(&mut times) {
            times.extend((0..20).map(|_| game.step()));
        }
    }
    let fired = |app: &App| app.world().resource::<Fired>().0;
    let [ours, peer, _] = &games;
    for app in ours.clients.iter().chain([&ours.server]) {
        assert_eq!(fired(app), fired(&peer.server), "the sides did different work");
    }
    let [our_bytes, peer_bytes] =
        [ours, peer].map(|it| it.bytes * RATE as usize / steps as usize / clients);
    let [ours, peer, inert] = times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    });
    println!("{} {work}, {clients} client(s)", ticks.len());
    println!(
        "  bytes a second to each: {our_bytes} against {peer_bytes}, 1/{}",
        peer_bytes / our_bytes
    );
    let speed = peer.div_duration_f64(ours);
    println!(
        "  a server's tick: {ours:.1?} against {peer:.1?}, {speed:.1}x; replicon alone takes {inert:.1?}"
    );
    let [ours, peer, _] = games;
    peak_memory::print(|| [ours.server, peer.server], App::update);
}

fn main() {
    let times = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1);
    compare("waiting cooldowns", &vec![3600 * RATE; 1_000 * times], 1, 600);
    let mut random = fastrand::Rng::with_seed(1);
    let mixed = Vec::from_iter((0..10_000 * times).map(|_| random.u32(RATE / 2..=30 * RATE)));
    compare("cooldowns of 0.5 to 30 s that repeat", &mixed, 4, if times > 1 { 60 } else { 600 });
}
