//! A machine that follows the authority's clocks.

use core::ops::Deref;

use super::clocks::Clocks;
use super::estimate::Estimate;
use super::event::EventQueue;
use super::revision::Revision;
use super::{ClockChange, ClockEvent, ClockPing, ClockPong, ClockUpdate};
use crate::clock::{Clock, later};
use crate::timer::Seconds;

/// An error up to this is slewed away. A larger one makes the server clock jump or wait.
const MOST_SLEWED_NANOS: u64 = 250_000_000;
/// While it slews, the server clock runs fast or slow by one part in this many.
const SLEW: u64 = 10;
/// It waits for a server that is up to this far behind it, since that may only have stalled.
const MOST_WAITED_NANOS: u64 = 10_000_000_000;

/// The [`Clocks`] of a client, which follow a [`ClockAuthority`](crate::ClockAuthority).
///
/// Send a [`ping`](Self::ping) about once a second, and pass it what comes back.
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
///
/// # Corrections
/// | When its server clock is | It |
/// |---|---|
/// | within 250 ms of its estimate | runs up to a tenth fast or slow until they meet |
/// | further behind | jumps forward |
/// | up to 10 s ahead, because the server lost time | waits for the server |
/// | over 10 s ahead | jumps back |
/// | ahead because it was set from a round trip of over 500 ms | jumps back at the first better answer |
/// | that of a server that has restarted | takes the new run's time |
///
/// Each jump gives a [`ClockChange::Jumped`] event on [`Clock::Server`]. The server clock runs
/// backwards in no other case.
///
/// # Accuracy
/// These figures hold with 20 to 200 ms of latency each way, a fifth of packets lost, a fifth
/// repeated, a ping each second and clocks that drift by 0.05%. A seeded simulation in
/// `tests/clocks/network.rs` checks them every 5 ms.
///
/// - Its server time stays within **100 ms** of the authority's. Most of that is half the
///   difference between the two directions' delays, which no round trip can reveal.
/// - Whenever it has the latest state, its game time is within **100 ms × the rate**, and equal
///   during a pause.
/// - After a server restart, a stall on either side while joining, or a late message of an earlier
///   run, it is back within that bound and has the latest state in **15 s**. Most cases take one or
///   two answered pings. The longest is time that the server lost, which the replica waits out.
#[derive(Clone, Debug, Default)]
pub struct ClockReplica {
    clocks: Clocks,
    events: EventQueue,
    estimate: Option<Estimate>,
    /// The answer to a ping sent by this real time is out of date.
    answered: Option<u64>,
    /// The server clock was set from a slow round trip, and no quick one has checked it yet.
    is_provisional: bool,
    /// The real time at which the state was applied.
    state_applied_at: u64,
    /// The last update of another run. It waits for that run's time, without which it would give a
    /// wrong game time.
    other_run: Option<ClockUpdate>,
}

impl ClockReplica {
    /// A replica that has received nothing. Its server clock stays at zero until it does.
    ///
    /// ```
    /// # use timer_runtime::{Clock, ClockAuthority, ClockReplica};
    /// let (mut server, mut client) = (ClockAuthority::new(), ClockReplica::new());
    /// server.advance(90, 90);
    /// assert!(!client.is_synced()); // show the loading screen
    /// client.receive_pong(server.answer(client.ping()));
    /// assert_eq!(client.time(Clock::Game).as_secs(), 90);
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Advances the clocks by the real time since the last call. Call it just before passing in a
    /// message, since any lag adds to the error.
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockReplica};
    ///
    /// let mut client = ClockReplica::new();
    /// client.advance(3);
    /// assert_eq!(client.time(Clock::Real).as_secs(), 3);
    /// assert!(client.time(Clock::Server).is_zero(), "it has not joined yet");
    /// ```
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

    /// A request for the time, to send to the authority at once on joining, and then about once a
    /// second.
    ///
    /// ```
    /// # use timer_runtime::{Clock, ClockAuthority, ClockReplica};
    /// let (mut server, mut client) = (ClockAuthority::new(), ClockReplica::new());
    /// let ping = client.ping();
    /// server.advance(10, 10);
    /// client.advance(0.2); // the round trip, of which the answer took half
    /// client.receive_pong(server.answer(ping));
    /// assert_eq!(client.time(Clock::Server).as_millis(), 10_100);
    /// ```
    pub const fn ping(&self) -> ClockPing {
        let revision =
            if self.clocks.has_server_time { self.clocks.state.revision } else { Revision::NONE };
        ClockPing { sent_nanos: self.clocks.real, revision }
    }

    /// Takes the answer to one of this replica's pings. A repeated or overtaken one does no harm.
    ///
    /// After the server restarts, the first answer moves the replica to the new run's time and
    /// state. Late messages of the old run are then ignored.
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockAuthority, ClockChange, ClockReplica};
    ///
    /// let (mut server, mut client) = (ClockAuthority::with_run_id(1), ClockReplica::new());
    /// server.advance(3600, 3600);
    /// client.receive_pong(server.answer(client.ping()));
    ///
    /// server = ClockAuthority::with_run_id(2);
    /// server.advance(1, 1);
    /// client.advance(1);
    /// client.receive_pong(server.answer(client.ping()));
    /// assert_eq!(client.time(Clock::Server).as_secs(), 1);
    /// assert_eq!(client.take_events().next().unwrap().change, ClockChange::Restarted);
    /// ```
    pub fn receive_pong(&mut self, pong: ClockPong) {
        let is_newest = self.answered < Some(pong.sent_nanos);
        let Some(round_trip) = self.real.checked_sub(pong.sent_nanos).filter(|_| is_newest) else {
            return pong.update.into_iter().for_each(|update| self.receive_update(update));
        };
        let answer = Estimate::from_answer(pong.server_nanos, round_trip);
        // Whoever answers a ping that was sent after the state arrived is no older than the state.
        let is_fresh = pong.sent_nanos > self.state_applied_at;
        match pong.update {
            Some(state) if self.is_of_other_run(&state) && is_fresh => {
                return self.restart(answer, state);
            }
            Some(state) if self.is_of_other_run(&state) => return,
            Some(state) if is_fresh && state != self.state => self.apply(state),
            // The state comes first, so that a joiner is not yet synced when it changes.
            update => update.into_iter().for_each(|update| self.receive_update(update)),
        }
        self.answered = Some(pong.sent_nanos);
        self.correct(answer);
    }

    /// Takes a server time that has just arrived, for a transport that measures round trips itself.
    ///
    /// The caller must drop those that arrive out of order. Without pings nothing repairs a lost
    /// update, so the transport must deliver updates reliably, and none from an earlier run. The
    /// first time that follows an update of a new run moves the replica to that run.
    ///
    /// Send [`update()`](crate::ClockAuthority::update) to each client that connects.
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockReplica};
    ///
    /// let mut client = ClockReplica::new();
    /// client.receive_server_time(10, 0.2);
    /// assert_eq!(client.time(Clock::Server).as_millis(), 10_100);
    /// ```
    pub fn receive_server_time(
        &mut self,
        time: impl Into<Seconds>,
        round_trip: impl Into<Seconds>,
    ) {
        let answer = Estimate::from_answer(time.into().nanos(), round_trip.into().nanos());
        match self.other_run {
            Some(state) => self.restart(answer, state),
            None => self.correct(answer),
        }
    }

    /// Takes the game clock's state, unless it has the same or a newer one.
    ///
    /// The game time becomes what the authority has, so a pause or a lower rate that arrives late
    /// takes it back a little. An update of another run changes nothing by itself.
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockAuthority, ClockReplica};
    ///
    /// let (mut server, mut client) = (ClockAuthority::new(), ClockReplica::new());
    /// client.receive_pong(server.answer(client.ping()));
    /// server.advance(5, 5);
    /// server.set_paused(true);
    ///
    /// client.advance(5.1);
    /// client.receive_update(server.update());
    /// assert_eq!(client.time(Clock::Game).as_millis(), 5_000);
    /// ```
    pub fn receive_update(&mut self, update: ClockUpdate) {
        if self.is_of_other_run(&update) {
            self.other_run = Some(update);
        } else if !self.state.revision.is_some() || !self.state.covers(&update) {
            self.apply(update);
        }
    }

    /// The events since the last call, oldest first. Only the latest 1,024 are kept.
    ///
    /// Joining gives none. Changes that arrive as one update give the events of their sum: a
    /// whole pause that was missed is a jump back.
    ///
    /// ```
    /// use timer_runtime::{ClockAuthority, ClockChange, ClockReplica};
    ///
    /// let (mut server, mut client) = (ClockAuthority::new(), ClockReplica::new());
    /// client.receive_pong(server.answer(client.ping()));
    /// server.set_paused(true);
    /// server.advance(2, 2);
    /// server.set_paused(false);
    ///
    /// client.advance(2);
    /// client.receive_update(server.update());
    /// let event = client.take_events().next().unwrap();
    /// assert_eq!((event.change, event.seconds_jumped()), (ClockChange::Jumped, (-2).into()));
    /// ```
    pub fn take_events(&mut self) -> impl Iterator<Item = ClockEvent> + use<> {
        self.events.take()
    }

    /// A replica that is still joining belongs to no run.
    fn is_of_other_run(&self, update: &ClockUpdate) -> bool {
        self.is_synced() && update.revision.run() != self.run_id()
    }

    /// Adds an answer to the estimate. It sets the server clock if that is too far off to slew,
    /// and should not wait.
    fn correct(&mut self, answer: Estimate) {
        let estimate = self.estimate.map_or(answer, |known| known.refined_by(answer));
        self.estimate = Some(estimate);
        let (old, best) = (self.clocks, estimate.best());
        let is_far = old.server.abs_diff(best) > MOST_SLEWED_NANOS;
        if !old.has_server_time || (is_far && (best > old.server || self.is_provisional)) {
            self.set_server_time(estimate);
            self.report(ClockChange::Jumped, &old);
        } else if old.server.saturating_sub(best) > MOST_WAITED_NANOS {
            self.set_server_time(estimate);
            self.report_jump(&old);
        }
        self.is_provisional &= estimate.error() > MOST_SLEWED_NANOS;
    }

    /// Takes a new run's time and state together.
    fn restart(&mut self, answer: Estimate, state: ClockUpdate) {
        let old = self.clocks;
        self.set_server_time(answer);
        (self.clocks.state, self.state_applied_at, self.other_run) = (state, self.real, None);
        // The old run may have answered any ping so far.
        self.answered = Some(self.real);
        self.report(ClockChange::Restarted, &old);
        self.report_jump(&old);
    }

    fn apply(&mut self, state: ClockUpdate) {
        if self.is_synced() {
            self.events.extend(self.game_clock().compare(&state.clock, self.time(Clock::Server)));
        }
        (self.clocks.state, self.state_applied_at) = (state, self.real);
    }

    fn set_server_time(&mut self, estimate: Estimate) {
        (self.clocks.server, self.clocks.has_server_time) = (estimate.best(), true);
        (self.estimate, self.is_provisional) =
            (Some(estimate), estimate.error() > MOST_SLEWED_NANOS);
    }

    /// Reports a change to the server clock.
    fn report(&mut self, change: ClockChange, old: &Clocks) {
        self.events.extend(old.is_synced().then(|| ClockEvent {
            clock: Clock::Server,
            change,
            old_time: old.time(Clock::Server),
            new_time: self.clocks.time(Clock::Server),
            rate: self.clocks.rate(),
            is_paused: self.clocks.is_paused(),
        }));
    }

    /// Reports a jump of the server clock, and what it did to the game clock. Anchors on two server
    /// times cannot be compared, so this compares what the game clock shows.
    fn report_jump(&mut self, old: &Clocks) {
        self.report(ClockChange::Jumped, old);
        if old.is_synced() {
            self.events.extend(old.save_game_clock().compare(&self.save_game_clock(), 0));
        }
    }
}

impl Deref for ClockReplica {
    type Target = Clocks;

    fn deref(&self) -> &Clocks {
        &self.clocks
    }
}
