//! One direction of a connection, with seeded lag, jitter and loss.

use bevy_replicon::bytes::Bytes;

/// Lag is one way, in ticks.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    pub lag: u64,
    pub jitter: u64,
    pub loss: f32,
}

pub const fn lag(lag: u64) -> Conditions {
    Conditions { lag, jitter: 0, loss: 0.0 }
}

pub const ROUGH: Conditions = Conditions { lag: 4, jitter: 3, loss: 0.15 };

pub struct Wire {
    random: fastrand::Rng,
    /// Each message with its channel, after the tick that it arrives on.
    on_the_way: Vec<(u64, usize, Bytes)>,
    /// Nothing arrives before this tick.
    pub blocked_until: u64,
    pub bytes: usize,
}

impl Wire {
    pub fn new(seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            on_the_way: Vec::new(),
            blocked_until: 0,
            bytes: 0,
        }
    }

    /// A reliable message that is lost is sent again a round trip later, and keeps its place.
    pub fn send(&mut self, now: u64, link: Conditions, is_reliable: bool, message: (usize, Bytes)) {
        let (channel, bytes) = message;
        self.bytes += bytes.len();
        let mut due = now + link.lag + self.random.u64(..=link.jitter);
        while self.random.f32() < link.loss {
            if !is_reliable {
                return;
            }
            due += 2 * link.lag + 1;
        }
        let ahead = self.on_the_way.iter().filter(|other| is_reliable && other.1 == channel);
        due = ahead.map(|other| other.0).fold(due, u64::max);
        self.on_the_way.push((due, channel, bytes));
    }

    pub fn receive(&mut self, now: u64) -> Vec<(usize, Bytes)> {
        let due = self.on_the_way.extract_if(.., |it| it.0.max(self.blocked_until) <= now);
        due.map(|(_, channel, bytes)| (channel, bytes)).collect()
    }
}
