//! A replica's estimate of the server time, from round trips.

use crate::clock::later;

/// Two machines' clocks are taken to drift apart by at most one part in this many.
const DRIFT: u64 = 1_000;

/// The server's time lies between these two, in nanoseconds.
///
/// An answer left the server at some moment of its round trip, which bounds the time on both
/// sides. Intersecting these intervals lets the quickest trip in each direction decide, and makes
/// a slow one harmless.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    earliest: u64,
    latest: u64,
}

impl Estimate {
    pub(super) fn from_answer(server: u64, round_trip: u64) -> Self {
        Self { earliest: server, latest: later(server, round_trip) }
    }

    pub(super) fn best(self) -> u64 {
        self.earliest.midpoint(self.latest)
    }

    /// The most by which [`best`](Self::best) can be wrong.
    pub(super) fn error(self) -> u64 {
        self.latest - self.best()
    }

    pub(super) fn advance(&mut self, real: u64) {
        self.earliest = later(self.earliest, real - real / DRIFT);
        self.latest = later(self.latest, real + real / DRIFT);
    }

    /// The intersection. If it is empty, a clock has stalled, and the newer one wins.
    pub(super) fn refined_by(self, newer: Self) -> Self {
        let (earliest, latest) = (self.earliest.max(newer.earliest), self.latest.min(newer.latest));
        if earliest <= latest { Self { earliest, latest } } else { newer }
    }
}
