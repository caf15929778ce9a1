//! A client's estimate of the server's tick.

use super::packet::Reading;

/// How far the rates of two machines' clocks may differ.
const DRIFT: f64 = 0.001;
/// After a join or a jump, this many pings follow each other at once.
const QUICK_PINGS: u32 = 8;
const SECONDS_BETWEEN_PINGS: f64 = 1.0;

/// The range that the server's tick must be in. Each answer narrows it, so a slow one does no harm.
///
/// Times are seconds on the client's real clock.
#[derive(Default)]
pub(super) struct Estimate {
    range: [f64; 2],
    /// When that was the range.
    time: f64,
    /// In ticks a second.
    speed: f64,
    /// The answers since the last jump, and the quickest of them.
    answers: u32,
    round_trip: f64,
    /// When the ping that is on its way left.
    ping: Option<f64>,
}

impl Estimate {
    /// Whether to send a ping now.
    pub(super) fn take_ping(&mut self, now: f64) -> bool {
        let is_due = self.ping.is_none()
            && (self.answers < QUICK_PINGS || now - self.time >= SECONDS_BETWEEN_PINGS);
        self.ping = self.ping.or(is_due.then_some(now));
        is_due
    }

    pub(super) fn read(&mut self, reading: Reading, now: f64) {
        if reading.has_jumped {
            self.answers = 0;
        }
        let [low, high] = self.range_at(now);
        let answer = self.ping.take_if(|_| reading.answers_ping).map(|sent| now - sent);
        (self.time, self.speed) = (now, f64::from(reading.speed) / Reading::PER_TICK);
        let least = reading.position as f64 / Reading::PER_TICK;
        // How long a reading that was not asked for took is a guess, which the next answer replaces.
        let most = least + answer.unwrap_or(self.round_trip) * self.speed;
        self.range = [least, most];
        let Some(round_trip) = answer else { return };
        if self.answers > 0 && least <= high && low <= most {
            self.range = [low.max(least), high.min(most)];
            self.round_trip = self.round_trip.min(round_trip);
        } else {
            (self.answers, self.round_trip) = (0, round_trip);
        }
        self.answers = self.answers.saturating_add(1);
    }

    /// The tick to show at `time`. It is `next` unless that is clearly off, so that steps stay even.
    pub(super) fn tick(&self, next: u64, time: f64) -> u64 {
        let [low, high] = self.range_at(time);
        let (middle, slack) = (low.midpoint(high), if self.speed > 0.0 { 0.25 } else { 0.0 });
        next.clamp((middle - slack) as u64, (middle + slack) as u64)
    }

    fn range_at(&self, time: f64) -> [f64; 2] {
        let passed = (time - self.time) * self.speed;
        [self.range[0] + passed * (1.0 - DRIFT), self.range[1] + passed * (1.0 + DRIFT)]
    }
}
