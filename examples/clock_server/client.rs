//! A replica: it follows the server's clock and keeps a copy of its entities.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use timer_dsl::{Clock, ClockReplica, Stamp};

use crate::Outcome;
use crate::wire::{Entity, Link, ToClient, ToServer, loopback};

const PING_EVERY: Duration = Duration::from_millis(250);

pub(crate) struct Client {
    name: &'static str,
    link: Link,
    server: SocketAddr,
    began: Instant,
    next_ping: Stamp,
    pub(crate) clocks: ClockReplica,
    /// Each with the number of times that it has been sent.
    entities: BTreeMap<u32, (Entity, u32)>,
    /// The run of the server that the entities come from.
    run: u32,
    /// Every change up to this tick has arrived.
    pub(crate) tick: u64,
}

impl Client {
    pub(crate) fn join(name: &'static str, port: u16) -> Outcome<Self> {
        Ok(Self {
            name,
            link: Link::bind(0)?,
            server: loopback(port),
            began: Instant::now(),
            next_ping: Stamp::UNSET,
            clocks: ClockReplica::new(),
            entities: BTreeMap::new(),
            run: 0,
            tick: 0,
        })
    }

    /// Takes the packets that have come, waiting a moment for more, and pings if it is time.
    pub(crate) fn update(&mut self) -> Outcome {
        while let Some((from, message)) = self.link.receive(Duration::from_millis(2))? {
            self.read_real_clock();
            match message {
                Some(message) if from == self.server => self.take(message),
                _ => println!("{}: dropped a packet from {from}", self.name),
            }
        }
        self.read_real_clock();
        if self.clocks.has_passed(self.next_ping) {
            self.next_ping = self.clocks.stamp(Clock::Real, PING_EVERY);
            let message = ToServer { ping: self.clocks.ping(), run: self.run, tick: self.tick };
            self.link.send(&message, self.server)?;
        }
        Ok(())
    }

    fn read_real_clock(&mut self) {
        self.clocks.advance(self.began.elapsed() - self.clocks.time(Clock::Real));
    }

    fn take(&mut self, message: ToClient) {
        let was_synced = self.clocks.is_synced();
        match message {
            ToClient::Pong(pong) => self.clocks.receive_pong(pong),
            ToClient::Clock(update) => self.clocks.receive_update(update),
            ToClient::Changes { run, since, tick, entities } => {
                if run != self.run {
                    self.entities.clear();
                    (self.run, self.tick) = (run, 0);
                }
                for entity in entities {
                    let (known, times_sent) = self.entities.entry(entity.id).or_insert((entity, 0));
                    *times_sent += 1;
                    if entity.tick > known.tick {
                        *known = entity;
                    }
                }
                // After a gap the tick stays, and the next ping asks for what is missing.
                if since <= self.tick {
                    self.tick = self.tick.max(tick);
                }
            }
        }
        if !was_synced && self.clocks.is_synced() {
            println!("{}: joined", self.name);
        }
        for event in self.clocks.take_events() {
            println!("{}: {event}", self.name);
        }
    }

    pub(crate) fn console(&self, line: &str) {
        match (line, self.clocks.console(line)) {
            ("entities", _) => {
                for (Entity { id, x, .. }, times_sent) in self.entities.values() {
                    println!("{}: entity {id} at {x:.3}, updates: {times_sent}", self.name);
                }
            }
            (_, Ok(reply)) => println!("{}> info\n{reply}", self.name),
            (_, Err(error)) => println!("{}: {error}", self.name),
        }
    }
}
