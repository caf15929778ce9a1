//! What round trips tell a replica about the server's time.

use crate::clock::later;

/// Two machines' clocks are taken to drift apart by at most one part in this many.
const DRIFT: u64 = 1_000;

/// The server's time lies between these two, in nanoseconds.
///
/// An answer left the server at some moment of its round trip, which bounds the time on both
/// sides. Keeping what all answers agree on lets the quickest trip in each direction decide, and
/// makes a slow one harmless.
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

    pub(super) fn advance(&mut self, real: u64) {
        self.earliest = later(self.earliest, real - real / DRIFT);
        self.latest = later(self.latest, real + real / DRIFT);
    }

    /// What both allow. If that is nothing, one of the clocks has stalled, and the newer is right.
    pub(super) fn refined_by(self, newer: Self) -> Self {
        let (earliest, latest) = (self.earliest.max(newer.earliest), self.latest.min(newer.latest));
        if earliest <= latest { Self { earliest, latest } } else { newer }
    }
}
