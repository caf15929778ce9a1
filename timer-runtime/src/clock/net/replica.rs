//! A machine that follows the authority's clocks.

use core::ops::Deref;

use super::estimate::Estimate;
use super::event::Unread;
use super::{ClockChange, ClockEvent, ClockPing, ClockPong, ClockUpdate, Clocks};
use crate::clock::{Clock, later};
use crate::timer::Seconds;

/// An error up to this is slewed away.
const MOST_SLEWED_NANOS: u64 = 250_000_000;
/// While it slews, the server clock runs fast or slow by one part in this many.
const SLEW: u64 = 10;

/// The [`Clocks`] of a client, which follow a [`ClockAuthority`](crate::ClockAuthority).
///
/// Send a [`ping`](Self::ping) about once a second, and hand over what comes back. The server clock
/// never runs backwards. It loses an error of up to 250 ms by running a tenth fast or slow; further
/// behind it jumps, and further ahead it waits. Use a new replica for each run of the server.
///
/// ```
/// use timer_runtime::{Clock, ClockAuthority, ClockReplica};
///
/// let (mut server, mut client) = (ClockAuthority::new(), ClockReplica::new());
/// server.advance(10, 10);
///
/// let pong = server.answer(client.ping());
/// client.advance(0.1);
/// client.receive_pong(pong);
/// assert_eq!(client.time(Clock::Server).as_millis(), 10_050);
/// ```
///
/// A replica cannot set the time, the rate or the pause:
///
/// ```compile_fail,E0599
/// timer_runtime::ClockReplica::new().set_time(5);
/// ```
/// ```compile_fail,E0599
/// timer_runtime::ClockReplica::new().set_rate(2);
/// ```
/// ```compile_fail,E0599
/// timer_runtime::ClockReplica::new().set_paused(true);
/// ```
#[derive(Clone, Debug)]
pub struct ClockReplica {
    clocks: Clocks,
    estimate: Option<Estimate>,
    /// When the newest ping that has been answered was sent.
    answered: Option<u64>,
    events: Unread,
}

impl ClockReplica {
    /// A replica that has heard nothing. Its server clock stays at zero until it does.
    pub fn new() -> Self {
        let state = ClockUpdate::default();
        Self {
            clocks: Clocks { real: 0, server: 0, state, has_server_time: false },
            estimate: None,
            answered: None,
            events: Unread::default(),
        }
    }

    /// Moves the clocks on by the real time since the last call.
    pub fn advance(&mut self, real: impl Into<Seconds>) {
        let real = real.into().nanos();
        self.clocks.real = later(self.real, real);
        if let Some(estimate) = &mut self.estimate {
            estimate.advance(real);
            let (best, now) = (estimate.best(), self.clocks.server);
            let slowest = later(now, real - real / SLEW);
            let slewed = best.clamp(slowest, later(now, real + real / SLEW));
            self.clocks.server = slewed.min(later(best, MOST_SLEWED_NANOS)).max(now);
        }
    }

    /// A question to send to the authority.
    pub const fn ping(&self) -> ClockPing {
        ClockPing { sent_nanos: self.clocks.real, revision: self.clocks.state.revision }
    }

    /// Takes the answer to one of this replica's pings. A repeated or overtaken one does no harm.
    pub fn receive_pong(&mut self, pong: ClockPong) {
        // The state comes first, so that a joiner is not yet synced when it changes.
        if let Some(update) = pong.update {
            self.receive_update(update);
        }
        if self.answered < Some(pong.sent_nanos)
            && let Some(round_trip) = self.real.checked_sub(pong.sent_nanos)
        {
            self.answered = Some(pong.sent_nanos);
            self.learn(Estimate::from_answer(pong.server_nanos, round_trip));
        }
    }

    /// Takes a server time that has just arrived, for a transport that measures round trips itself.
    /// The caller must leave out those that come out of order.
    pub fn receive_server_time(
        &mut self,
        time: impl Into<Seconds>,
        round_trip: impl Into<Seconds>,
    ) {
        self.learn(Estimate::from_answer(time.into().nanos(), round_trip.into().nanos()));
    }

    /// Takes the game clock's state, unless it has the same or a newer one.
    ///
    /// The game time becomes what the authority has, so a pause or a lower rate that was heard of
    /// late takes it back a little.
    pub fn receive_update(&mut self, update: ClockUpdate) {
        if update.revision > self.state.revision {
            if self.is_synced() {
                let now = self.time(Clock::Server);
                self.events.extend(self.game_clock().compare(&update.clock, now));
            }
            self.clocks.state = update;
        }
    }

    /// The events since the last call, oldest first. Only the latest 1,024 are kept.
    ///
    /// Joining gives none. Changes that arrive as one update give the events of their sum: a
    /// whole pause that was missed is a jump back.
    pub fn take_events(&mut self) -> impl Iterator<Item = ClockEvent> + use<> {
        self.events.take()
    }

    fn learn(&mut self, answer: Estimate) {
        let estimate = self.estimate.map_or(answer, |known| known.refined_by(answer));
        self.estimate = Some(estimate);
        if self.has_server_time && estimate.best() <= later(self.server, MOST_SLEWED_NANOS) {
            return;
        }
        let old = self.clocks;
        (self.clocks.server, self.clocks.has_server_time) = (estimate.best(), true);
        self.events.extend(old.is_synced().then(|| ClockEvent {
            clock: Clock::Server,
            change: ClockChange::Jumped,
            old_time: old.time(Clock::Server),
            new_time: self.clocks.time(Clock::Server),
            rate: old.rate(),
            is_paused: old.is_paused(),
        }));
    }
}

impl Default for ClockReplica {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for ClockReplica {
    type Target = Clocks;

    fn deref(&self) -> &Clocks {
        &self.clocks
    }
}
