//! The authority: it ticks the world, answers pings and obeys its own console.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use timer_dsl::prelude::*;
use timer_dsl::{Clock, ClockAuthority, ServerTick, Stamp, StampTimers, Ticker};

use crate::Outcome;
use crate::wire::{Entity, Link, ToClient, ToServer};

const MOST_CLIENTS: usize = 64;
/// The real seconds of silence after which a client is forgotten.
const PATIENCE: u32 = 10;

pub(crate) struct Server {
    link: Link,
    /// Differs between runs.
    began: Instant,
    clocks: ClockAuthority,
    timers: StampTimers<()>,
    ticker: Ticker,
    /// Each with its speed.
    entities: Vec<(Entity, FP)>,
    last_change: u64,
    /// Each with the moment at which it is forgotten.
    clients: BTreeMap<SocketAddr, Stamp>,
}

impl Server {
    pub(crate) fn bind(port: u16) -> Outcome<Self> {
        let (clocks, mut timers) = (ClockAuthority::new(), StampTimers::new());
        timers.set(clocks.stamp(Clock::Game, 3600), "regrow", ());
        timers.set(clocks.stamp(Clock::Server, 86_400), "restart notice", ());
        let entity = |(id, speed)| (Entity { id, x: FP::ZERO, tick: 1 }, speed);
        Ok(Self {
            link: Link::bind(port)?,
            began: Instant::now(),
            clocks,
            timers,
            ticker: Ticker::per_second(20).with_delta_cap(0.25),
            entities: [(1, fp!(2)), (2, fp!(-0.5)), (3, FP::ZERO)].map(entity).into(),
            last_change: 1,
            clients: BTreeMap::new(),
        })
    }

    pub(crate) fn port(&self) -> Outcome<u16> {
        Ok(self.link.port()?)
    }

    /// Serves until the console closes or says `quit`.
    pub(crate) fn run(mut self, console: &Receiver<String>) -> Outcome {
        println!("server: listening on port {}", self.port()?);
        self.ticker.start(self.began.elapsed());
        while let Some(next_tick) = self.ticker.next_tick() {
            // Answering between ticks keeps the wait for a tick out of the round trip.
            let packet = self.link.receive(next_tick.saturating_sub(self.began.elapsed()))?;
            let now = self.began.elapsed();
            let passed = now - self.clocks.time(Clock::Real);
            self.clocks.advance(passed, passed);
            match packet {
                Some((from, Some(message))) => self.answer(from, &message)?,
                Some((from, None)) => println!("server: dropped a malformed packet from {from}"),
                None => {}
            }
            if let Some(tick) = self.ticker.poll(now) {
                self.move_entities(tick)?;
                self.read_console(console);
                self.publish_clock()?;
                self.ticker.finish(self.began.elapsed());
            }
        }
        println!("server: stopped after {} ticks", self.ticker.tick_count());
        Ok(())
    }

    fn answer(&mut self, client: SocketAddr, message: &ToServer) -> Outcome {
        self.clients.retain(|_, forgotten| !self.clocks.has_passed(*forgotten));
        if !self.clients.contains_key(&client) {
            if self.clients.len() == MOST_CLIENTS {
                return Ok(());
            }
            println!("server: {client} joined");
        }
        self.clients.insert(client, self.clocks.stamp(Clock::Real, PATIENCE));
        self.link.send(&ToClient::Pong(self.clocks.answer(message.ping)), client)?;
        let known = if message.run == self.clocks.run_id() { message.tick } else { 0 };
        if known < self.last_change {
            self.link.send(&self.changes_since(known), client)?;
        }
        Ok(())
    }

    fn move_entities(&mut self, tick: ServerTick) -> Outcome {
        let speed = if self.clocks.is_paused() { Scale::ZERO } else { self.clocks.rate() };
        let (seconds, since) = (scale_of(tick.delta) * speed, self.last_change);
        for (entity, velocity) in &mut self.entities {
            let step = *velocity * seconds;
            if step != FP::ZERO {
                // Tick 1 stands for the world as it began.
                self.last_change = tick.number + 1;
                *entity = Entity { x: entity.x + step, tick: self.last_change, ..*entity };
            }
        }
        if since < self.last_change { self.broadcast(&self.changes_since(since)) } else { Ok(()) }
    }

    fn changes_since(&self, since: u64) -> ToClient {
        let entities = self.entities.iter().map(|(entity, _)| *entity);
        let entities = entities.filter(|entity| entity.tick > since).collect();
        ToClient::Changes { run: self.clocks.run_id(), since, tick: self.last_change, entities }
    }

    fn read_console(&mut self, console: &Receiver<String>) {
        match console.try_recv().as_deref().map(str::trim) {
            Err(TryRecvError::Empty) | Ok("") => {}
            Err(TryRecvError::Disconnected) | Ok("quit") => _ = self.ticker.stop(),
            Ok("dump") => println!("server> dump\n{}", self.clocks.dump(&self.timers)),
            Ok(line) => match self.clocks.console(line) {
                Ok(reply) => println!("server> {}\n{reply}", line.escape_debug()),
                Err(error) => println!("server: {error}"),
            },
        }
    }

    fn publish_clock(&mut self) -> Outcome {
        for event in self.clocks.take_events() {
            println!("server: {event}");
        }
        for due in self.timers.drain(&self.clocks) {
            println!("server: timer {:?} fired", due.value.label);
        }
        self.clocks.take_update().map_or(Ok(()), |update| self.broadcast(&ToClient::Clock(update)))
    }

    fn broadcast(&self, message: &ToClient) -> Outcome {
        self.clients.keys().try_for_each(|client| self.link.send(message, *client))
    }
}

/// Seconds as a `Scale`, which is finer than an `FP`.
fn scale_of(time: Duration) -> Scale {
    Scale::ratio(time.as_micros() as i64, 1_000_000)
}
