//! A machine that follows the authority's clocks.

use core::mem;
use core::ops::Deref;

use super::estimate::Estimate;
use super::event::EventQueue;
use super::{
    ClockChange, ClockEvent, ClockPing, ClockPong, ClockUpdate, Clocks, MOST_SLEWED_NANOS,
    MOST_WAITED_NANOS,
};
use crate::clock::{Clock, later};
use crate::timer::Seconds;

/// While it slews, the server clock runs fast or slow by one part in this many.
const SLEW: u64 = 10;

/// The [`Clocks`] of a client, which follow a [`ClockAuthority`](crate::ClockAuthority).
///
/// Send a [`ping`](Self::ping) about once a second, and pass it what comes back. It removes an
/// error of up to 250 ms by running its server clock a tenth fast or slow. Further behind it jumps,
/// and further ahead it waits.
///
/// The server clock goes back only in three cases, each with a [`ClockChange::Jumped`] event: it
/// was set from a round trip of over 500 ms, the server has restarted, or it is over 10 s ahead.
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
    events: EventQueue,

    estimate: Option<Estimate>,
    /// The real time at which the newest answered ping was sent.
    answered: Option<u64>,
    /// The server time in the last answer.
    reported: u64,
    /// The server clock was set from a slow round trip, and no quick one has checked it yet.
    is_provisional: bool,
    /// While there is one, the replica asks for the state and applies no update.
    suspicion: Option<Suspicion>,
    has_seen_restart: bool,

    /// The real time at which the state was applied.
    state_applied_at: u64,
    /// A server time at which the state was current. This run made no newer state before it.
    state_confirmed_at: u64,
    /// The last update since the last trusted answer. It may be the first of a new run.
    last_update: Option<ClockUpdate>,
    /// What the next ping carries in place of the revision.
    fingerprint: Option<u64>,
}

/// Why the server clock may have to go back. It waits for the state that belongs to the new time,
/// since the old state would give a wrong game time.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Suspicion {
    FarAhead,
    Restart,
}

impl ClockReplica {
    /// A replica that has received nothing. Its server clock stays at zero until it does.
    pub fn new() -> Self {
        let state = ClockUpdate::default();
        Self {
            clocks: Clocks { real: 0, server: 0, state, has_server_time: false },
            events: EventQueue::default(),
            estimate: None,
            answered: None,
            reported: 0,
            is_provisional: false,
            suspicion: None,
            has_seen_restart: false,
            state_applied_at: 0,
            state_confirmed_at: 0,
            last_update: None,
            fingerprint: None,
        }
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

    /// A request for the time, to send to the authority.
    pub const fn ping(&self) -> ClockPing {
        let revision = match self.fingerprint {
            _ if !self.clocks.has_server_time || self.suspicion.is_some() => 0,
            Some(fingerprint) => fingerprint,
            None => self.clocks.state.revision,
        };
        ClockPing { sent_nanos: self.clocks.real, revision }
    }

    /// Takes the answer to one of this replica's pings. A repeated or overtaken one does no harm.
    ///
    /// After the server restarts, the first or second answer moves the replica to the new run:
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockAuthority, ClockChange, ClockReplica};
    ///
    /// let (mut server, mut client) = (ClockAuthority::new(), ClockReplica::new());
    /// server.advance(3600, 3600);
    /// client.receive_pong(server.answer(client.ping()));
    ///
    /// server = ClockAuthority::new();
    /// for _ in 0..2 {
    ///     server.advance(1, 1);
    ///     client.advance(1);
    ///     client.receive_pong(server.answer(client.ping()));
    /// }
    /// assert_eq!(client.time(Clock::Server).as_secs(), 2);
    /// assert_eq!(client.take_events().next().unwrap().change, ClockChange::Restarted);
    /// ```
    pub fn receive_pong(&mut self, pong: ClockPong) {
        let is_newest = self.answered < Some(pong.sent_nanos);
        let Some(round_trip) = self.real.checked_sub(pong.sent_nanos).filter(|_| is_newest) else {
            return pong.update.into_iter().for_each(|update| self.receive_update(update));
        };
        self.answered = Some(pong.sent_nanos);
        let answer = Estimate::from_answer(pong.server_nanos, round_trip);
        let update = pong.update.filter(|update| !self.has_overtaken(update, &pong, answer));
        let estimate = self.measure(answer, update);
        match (self.suspicion, pong.update) {
            (Some(_), None) => return,
            (Some(_), Some(state)) => self.resynchronize(estimate, state),
            (None, _) => {
                // The state comes first, so that a joiner is not yet synced when it changes.
                update.into_iter().for_each(|update| self.apply(update));
                self.correct(estimate);
            }
        }
        self.state_confirmed_at = pong.server_nanos;
        // Pings alternate between the two, because a release 1 authority knows only revisions.
        let was_revision = self.fingerprint.is_none() && pong.update.is_none();
        self.fingerprint = was_revision.then(|| self.state.fingerprint());
        self.last_update = None;
    }

    /// Takes a server time that has just arrived, for a transport that measures round trips itself.
    ///
    /// The caller must drop those that arrive out of order. Without pings nothing repairs a lost
    /// update, so the transport must deliver updates reliably, and none from an earlier run. The
    /// second time that arrives after a restart moves the replica to the new run.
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
        let was_suspicious = self.suspicion.is_some();
        let estimate = self.measure(answer, None);
        match self.suspicion {
            None => self.correct(estimate),
            Some(_) if !was_suspicious => return,
            Some(suspicion) => {
                let unchanged = match suspicion {
                    Suspicion::FarAhead => self.state,
                    Suspicion::Restart => ClockUpdate::initial(),
                };
                let received = self.last_update.filter(|update| !is_in_future(update, estimate));
                self.resynchronize(estimate, received.unwrap_or(unchanged));
            }
        }
        // An update that was refused may fit the new time, and no pong will repeat it.
        self.last_update.into_iter().for_each(|update| self.receive_update(update));
        self.last_update = None;
    }

    /// Takes the game clock's state, unless it has the same or a newer one.
    ///
    /// The game time becomes what the authority has, so a pause or a lower rate that arrives late
    /// takes it back a little. An update whose time shows that it is from another run is ignored.
    /// Any other update from another run applies until a pong corrects it.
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
        self.last_update = Some(update);
        // Without a known restart, an update from the future more likely means that `advance` lags.
        let is_of_earlier_run = self.has_seen_restart
            && self.estimate.is_some_and(|estimate| is_in_future(&update, estimate));
        let is_newer =
            update.revision > self.state.revision && update.made_at() >= self.state_confirmed_at;
        if is_newer && !is_of_earlier_run && self.suspicion.is_none() {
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

    /// Whether the present state was made after the one in a pong, and arrived first.
    fn has_overtaken(&self, update: &ClockUpdate, pong: &ClockPong, answer: Estimate) -> bool {
        let since_answer = answer.earliest()..=later(answer.latest(), MOST_WAITED_NANOS);
        self.state.revision > update.revision
            && self.state_applied_at >= pong.sent_nanos
            && since_answer.contains(&self.state.made_at())
    }

    /// Adds an answer, and the state that came with it, to the estimate and the suspicion.
    fn measure(&mut self, answer: Estimate, state: Option<ClockUpdate>) -> Estimate {
        let estimate = self.estimate.map_or(answer, |known| known.refined_by(answer));
        self.estimate = Some(estimate);
        let has_gone_back = answer.latest() < mem::replace(&mut self.reported, answer.earliest());
        let is_other_history = state.is_some_and(|state| !state.can_follow(&self.state));
        let lead = self.server.saturating_sub(estimate.best());
        self.suspicion = match self.suspicion {
            _ if lead <= MOST_SLEWED_NANOS => None,
            _ if has_gone_back => Some(Suspicion::Restart),
            None if self.is_provisional => None,
            _ if is_other_history => Some(Suspicion::Restart),
            None => (lead > MOST_WAITED_NANOS).then_some(Suspicion::FarAhead),
            unchanged => unchanged,
        };
        estimate
    }

    /// Sets the server clock to the estimate if it is too far off to slew, and should not wait.
    fn correct(&mut self, estimate: Estimate) {
        let (old, best) = (self.clocks, estimate.best());
        let is_far = old.server.abs_diff(best) > MOST_SLEWED_NANOS;
        if !old.has_server_time || (is_far && (best > old.server || self.is_provisional)) {
            self.set_server_time(estimate);
            self.report(ClockChange::Jumped, &old);
        }
        self.is_provisional &= estimate.error() > MOST_SLEWED_NANOS;
    }

    /// Takes the server's time and state together, whatever came before.
    fn resynchronize(&mut self, estimate: Estimate, state: ClockUpdate) {
        let old = self.clocks;
        self.set_server_time(estimate);
        self.set_state(state);
        (self.has_seen_restart, self.state_confirmed_at) = (true, 0);
        if self.suspicion.take() == Some(Suspicion::Restart) {
            self.report(ClockChange::Restarted, &old);
        }
        self.report(ClockChange::Jumped, &old);
        self.report_replaced_state(&old);
    }

    fn apply(&mut self, update: ClockUpdate) {
        let old = self.clocks;
        self.set_state(update);
        if !update.can_follow(&old.state) {
            self.report_replaced_state(&old);
        } else if old.is_synced() {
            self.events.extend(old.game_clock().compare(&update.clock, old.time(Clock::Server)));
        }
    }

    fn set_server_time(&mut self, estimate: Estimate) {
        (self.clocks.server, self.clocks.has_server_time) = (estimate.best(), true);
        self.is_provisional = estimate.error() > MOST_SLEWED_NANOS;
    }

    fn set_state(&mut self, state: ClockUpdate) {
        (self.clocks.state, self.state_applied_at, self.fingerprint) = (state, self.real, None);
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

    /// Two runs' anchors cannot be compared, so this compares what the game clock shows.
    fn report_replaced_state(&mut self, old: &Clocks) {
        if old.is_synced() {
            self.events.extend(old.save_game_clock().compare(&self.save_game_clock(), 0));
        }
    }
}

/// Whether the server clock has clearly not reached the time at which `update` was made.
fn is_in_future(update: &ClockUpdate, estimate: Estimate) -> bool {
    update.made_at() > later(estimate.latest(), MOST_SLEWED_NANOS)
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
