//! An authority and three replicas on a bad network, without faults and with them.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use timer_dsl::{
    Clock, ClockAuthority, ClockPing, ClockPong, ClockReplica, ClockUpdate, Frame, FrameDriver,
    Scale,
};

use crate::ms;

/// Half the longest round trip's imbalance, with room for drift. `ClockReplica`'s docs state it.
const BOUND: Duration = Duration::from_millis(100);
const STEP_MILLIS: u64 = 5;
/// Each replica's nanoseconds in a millisecond of the server's, and when it joins.
const MACHINES: [(u64, u64); 3] = [(1_000_500, 0), (999_500, 0), (1_000_100, 20_000)];

#[derive(Clone, Copy)]
enum Packet {
    Ping(ClockPing),
    Pong(ClockPong),
    Update(ClockUpdate),
}

struct Network {
    random: Rng,
    /// By arrival time, each with the replica at one of its ends.
    in_flight: BTreeMap<u64, Vec<(usize, Packet)>>,
}

impl Network {
    /// A fifth are lost and a fifth repeated. Unequal delays reorder the rest.
    fn send(&mut self, now: u64, replica: usize, packet: Packet) {
        for _ in 0..[0, 1, 1, 1, 2][self.random.usize(..5)] {
            let arrival = (now + self.random.u64(20..=200)).next_multiple_of(STEP_MILLIS);
            self.in_flight.entry(arrival).or_default().push((replica, packet));
        }
    }
}

fn change_something(server: &mut ClockAuthority, random: &mut Rng) {
    match random.u8(..3) {
        0 => server.set_rate(Scale::ratio(random.i64(1..=12), 3)),
        1 => server.set_paused(!server.is_paused()),
        _ => server.set_time(random.u32(..10_000)),
    }
}

fn simulate(seed: u64) {
    let mut network = Network { random: Rng::with_seed(seed), in_flight: BTreeMap::new() };
    let (mut server, mut replicas) = (ClockAuthority::new(), MACHINES.map(|_| ClockReplica::new()));
    let (mut last_change, mut checks) = (0, 0);
    for now in (STEP_MILLIS..=90_000).step_by(STEP_MILLIS as usize) {
        let before = replicas.each_ref().map(|replica| replica.time(Clock::Server));
        server.advance(ms(STEP_MILLIS), ms(STEP_MILLIS));
        let is_in_burst = now - last_change < 100 && network.random.u8(..30) == 0;
        if now < 70_000 && (network.random.u32(..600) == 0 || is_in_burst) {
            change_something(&mut server, &mut network.random);
            last_change = now;
        }
        let update = server.take_update();
        for (at, (speed, joins)) in MACHINES.into_iter().enumerate() {
            if now >= joins {
                replicas[at].advance(Duration::from_nanos(speed * STEP_MILLIS));
                let ping = (now % 1000 == 0).then(|| Packet::Ping(replicas[at].ping()));
                for packet in ping.into_iter().chain(update.map(Packet::Update)) {
                    network.send(now, at, packet);
                }
            }
        }
        for (at, packet) in network.in_flight.remove(&now).unwrap_or_default() {
            match packet {
                Packet::Ping(ping) => network.send(now, at, Packet::Pong(server.answer(ping))),
                Packet::Pong(pong) => replicas[at].receive_pong(pong),
                Packet::Update(update) => replicas[at].receive_update(update),
            }
        }
        for (replica, before) in
            replicas.iter().zip(before).filter(|(replica, _)| replica.is_synced())
        {
            let error = |clock| replica.time(clock).abs_diff(server.time(clock));
            assert!(replica.time(Clock::Server) >= before, "seed {seed} at {now}");
            assert!(error(Clock::Server) <= BOUND, "seed {seed} at {now}");
            if replica.game_clock() == server.game_clock() {
                let rate = if server.is_paused() { 0.0 } else { server.rate().to_f64() };
                assert!(error(Clock::Game) <= BOUND.mul_f64(rate), "seed {seed} at {now}");
                checks += 1;
            }
        }
    }
    assert!(checks > 30_000, "seed {seed}: {checks}");
    for replica in &mut replicas {
        assert_eq!(replica.game_clock(), server.game_clock(), "seed {seed}");
        assert!(replica.take_events().all(|event| event.clock == Clock::Game), "seed {seed}");
    }
}

#[test]
fn replicas_stay_within_the_bound_and_end_with_the_authoritys_state() {
    (0..12).for_each(simulate);
}

/// The longest time from the last fault until a replica is within the bound and has the
/// authority's state. `ClockReplica`'s docs state it.
const RECOVERY_MILLIS: u64 = 15_000;

/// A machine that may be stalled or down. Packets wait for it, and its clock keeps counting.
#[derive(Default)]
struct Host {
    runs_from: u64,
    advanced_to: u64,
    inbox: Vec<(usize, Packet)>,
}

impl Host {
    /// The time since it last ran, unless it is stalled.
    fn wake(&mut self, now: u64) -> Option<u64> {
        (now >= self.runs_from).then(|| now - std::mem::replace(&mut self.advanced_to, now))
    }
}

struct Client {
    host: Host,
    replica: ClockReplica,
    next_ping: u64,
    driver: FrameDriver,
    frame: Frame,
    last_fault: u64,
}

impl Client {
    fn new() -> Self {
        let replica = ClockReplica::new();
        let (driver, frame) = (FrameDriver::new(&replica), Frame::new(200));
        Self { host: Host::default(), replica, next_ping: 0, driver, frame, last_fault: 0 }
    }
}

struct Service {
    network: Network,
    host: Host,
    server: ClockAuthority,
    last_change: u64,
    clients: [Client; 3],
    /// What this run has sent, and what earlier runs did.
    sent: [Vec<(usize, Packet)>; 2],
}

impl Service {
    fn stall_length(&mut self) -> u64 {
        let most = [1_000, 8_000, 25_000][self.network.random.usize(..3)];
        self.network.random.u64(300..most)
    }

    /// Everyone is affected by a server that does not run until then.
    fn stop_server_until(&mut self, end: u64) {
        self.host.runs_from = self.host.runs_from.max(end);
        self.clients.iter_mut().for_each(|client| client.last_fault = client.last_fault.max(end));
    }

    /// The new run may load the old game clock, and may go on from the old server time.
    fn restart(&mut self, now: u64) {
        let end = self.host.runs_from.max(now + self.stall_length());
        let old = std::mem::take(&mut self.server);
        if self.network.random.u8(..4) == 0 {
            let time = old.time(Clock::Server) + ms(end - self.host.advanced_to);
            self.server.advance(time, time);
        }
        if self.network.random.bool() {
            self.server.load_game_clock(old.save_game_clock());
        }
        for _ in 0..self.network.random.u8(..4) {
            change_something(&mut self.server, &mut self.network.random);
        }
        self.host = Host { advanced_to: end, ..Host::default() };
        self.stop_server_until(end);
        let [this_run, earlier] = &mut self.sent;
        earlier.append(this_run);
    }

    /// A client makes a new replica and keeps its driver. Either side may stall as it joins.
    fn rejoin(&mut self, at: usize, now: u64) {
        let end = now + self.stall_length();
        let client = &mut self.clients[at];
        (client.replica, client.next_ping) = (ClockReplica::new(), 0);
        client.last_fault = client.last_fault.max(end);
        self.run_client(at, now);
        match self.network.random.u8(..3) {
            0 => self.stop_server_until(end),
            1 => self.clients[at].host.runs_from = end,
            _ => {}
        }
    }

    fn cause_fault(&mut self, now: u64) {
        let at = self.network.random.usize(..MACHINES.len());
        match self.network.random.u8(..4) {
            0 => self.restart(now),
            1 => self.rejoin(at, now),
            _ => {
                let late = self.sent[1].iter().filter(|(to, _)| *to == at).collect::<Vec<_>>();
                if let Some(packet) = self.network.random.choice(late) {
                    let client = &mut self.clients[at];
                    client.host.inbox.push(*packet);
                    client.last_fault = client.last_fault.max(now);
                }
            }
        }
    }

    fn run_server(&mut self, now: u64) {
        let Some(passed) = self.host.wake(now) else { return };
        self.server.advance(ms(passed), ms(passed));
        if self.network.random.u32(..3000) == 0 {
            change_something(&mut self.server, &mut self.network.random);
            self.last_change = now;
        }
        let mut outgoing = Vec::new();
        if let Some(update) = self.server.take_update() {
            outgoing.extend((0..MACHINES.len()).map(|at| (at, Packet::Update(update))));
        }
        for (at, packet) in self.host.inbox.drain(..) {
            let Packet::Ping(ping) = packet else { unreachable!("only pings go to the server") };
            outgoing.push((at, Packet::Pong(self.server.answer(ping))));
        }
        for (at, packet) in outgoing {
            self.network.send(now, at, packet);
            // Most pongs are left out, so that late updates are common too.
            if matches!(packet, Packet::Update(_)) || self.network.random.u8(..8) == 0 {
                self.sent[0].push((at, packet));
            }
        }
    }

    fn run_client(&mut self, at: usize, now: u64) {
        let client = &mut self.clients[at];
        let Some(passed) = client.host.wake(now) else { return };
        client.replica.advance(Duration::from_nanos(MACHINES[at].0 * passed));
        for (_, packet) in client.host.inbox.drain(..) {
            match packet {
                Packet::Pong(pong) => client.replica.receive_pong(pong),
                Packet::Update(update) => client.replica.receive_update(update),
                Packet::Ping(_) => unreachable!("pings go to the server"),
            }
        }
        client.driver.advance(&client.replica, &mut client.frame);
        if now >= client.next_ping {
            client.next_ping = now + 1000;
            self.network.send(now, at, Packet::Ping(client.replica.ping()));
        }
    }
}

/// Bursts of faults, each followed by a quiet time. It returns how many checks it made.
fn simulate_faults(seed: u64) -> u32 {
    let mut service = Service {
        network: Network { random: Rng::with_seed(seed), in_flight: BTreeMap::new() },
        host: Host::default(),
        server: ClockAuthority::new(),
        last_change: 0,
        clients: [(); 3].map(|()| Client::new()),
        sent: Default::default(),
    };
    let uptime = [0, 3600][seed as usize % 2];
    service.server.advance(uptime, uptime);
    let (mut checks, mut frames_before) = (0, [0; 3]);
    for now in (STEP_MILLIS..=240_000).step_by(STEP_MILLIS as usize) {
        if now % 80_000 < 30_000 && service.network.random.u32(..700) == 0 {
            service.cause_fault(now);
        }
        for (at, packet) in service.network.in_flight.remove(&now).unwrap_or_default() {
            match packet {
                Packet::Ping(_) => service.host.inbox.push((at, packet)),
                _ => service.clients[at].host.inbox.push((at, packet)),
            }
        }
        service.run_server(now);
        (0..MACHINES.len()).for_each(|at| service.run_client(at, now));

        let server = &service.server;
        for (client, before) in service.clients.iter().zip(&mut frames_before) {
            let error = |clock| client.replica.time(clock).abs_diff(server.time(clock));
            if now > client.last_fault + RECOVERY_MILLIS {
                assert!(client.replica.is_synced(), "seed {seed} at {now}");
                assert!(error(Clock::Server) <= BOUND, "seed {seed} at {now}");
                let shown = ms(client.frame.number() * 5);
                assert!(shown.abs_diff(server.time(Clock::Server)) <= BOUND + ms(5), "seed {seed}");
                if now > service.last_change + RECOVERY_MILLIS {
                    assert_eq!(client.replica.game_clock(), server.game_clock(), "seed {seed}");
                    checks += 1;
                }
            }
            if now % 1000 == 0 {
                let now_at = client.frame.number();
                let frames = now_at.saturating_sub(std::mem::replace(before, now_at));
                let has_recovered = now > client.last_fault + RECOVERY_MILLIS + 1000;
                assert!(!has_recovered || (179..=221).contains(&frames), "seed {seed} at {now}");
            }
        }
    }
    checks
}

#[test]
fn replicas_recover_from_restarts_stalls_and_late_messages_in_the_stated_time() {
    let checks: u32 = (0..24).map(simulate_faults).sum();
    assert!(checks > 300_000, "{checks}");
}
