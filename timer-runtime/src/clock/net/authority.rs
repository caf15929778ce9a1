//! `ClockAuthority`, the clocks that can be set.

use core::ops::Deref;

use super::event::EventQueue;
use super::revision::Revision;
use super::{ClockEvent, ClockPing, ClockPong, ClockUpdate, Clocks, GameClock};
use crate::clock::{Clock, later};
use crate::number::Scale;
use crate::timer::Seconds;

/// The [`Clocks`] of a server, or of a game with no network: the only ones that can be set.
///
/// ```
/// use timer_runtime::{Clock, ClockAuthority, ClockChange};
///
/// let mut clocks = ClockAuthority::new();
/// clocks.advance(2, 2);
/// clocks.set_paused(true);
/// clocks.advance(3, 3);
///
/// assert_eq!(clocks.time(Clock::Game).as_secs(), 2);
/// assert_eq!(clocks.time(Clock::Server).as_secs(), 5);
/// assert_eq!(clocks.take_events().next().unwrap().change, ClockChange::Paused);
/// ```
#[derive(Clone, Debug)]
pub struct ClockAuthority {
    clocks: Clocks,
    sent_revision: Revision,
    events: EventQueue,
}

impl ClockAuthority {
    /// All three clocks at zero, with the game clock running at normal speed.
    ///
    /// It draws a random run id, by which replicas know that the server has restarted. The
    /// randomness is the standard library's, so without `std` or on `wasm32-unknown-unknown`, a
    /// server calls [`with_run_id`](Self::with_run_id).
    ///
    /// ```
    /// # use timer_runtime::{Clock, ClockAuthority};
    /// let mut clocks = ClockAuthority::new();
    /// clocks.advance(90, 90);
    /// assert_eq!(clocks.time(Clock::Game).as_secs(), 90);
    /// ```
    pub fn new() -> Self {
        #[cfg(feature = "std")]
        let run_id = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) as u32;
        #[cfg(not(feature = "std"))]
        let run_id = 0;
        Self::with_run_id(run_id)
    }

    /// Like [`new`](Self::new), with an id that differs from the last run's, such as the start time
    /// in seconds or a count of starts.
    ///
    /// ```
    /// use timer_runtime::ClockAuthority;
    ///
    /// assert_eq!(ClockAuthority::with_run_id(7).update(), ClockAuthority::with_run_id(7).update());
    /// assert_ne!(ClockAuthority::with_run_id(7).update(), ClockAuthority::with_run_id(8).update());
    /// ```
    pub fn with_run_id(run_id: u32) -> Self {
        let state = ClockUpdate { revision: Revision::first(run_id), ..ClockUpdate::default() };
        Self {
            clocks: Clocks { real: 0, server: 0, state, has_server_time: true, is_authority: true },
            sent_revision: state.revision,
            events: EventQueue::default(),
        }
    }

    /// Moves the real clock on by `real`, and the server clock, which the game clock follows, by
    /// `world`.
    ///
    /// Offline, give the engine's scaled frame time as `world`, so that its pause and slow motion
    /// reach both. With replicas give the real time twice, and pause the game clock instead.
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockAuthority};
    ///
    /// let mut clocks = ClockAuthority::new();
    /// clocks.advance(3, 0);
    /// assert_eq!((clocks.time(Clock::Real).as_secs(), clocks.time(Clock::Game).as_secs()), (3, 0));
    /// ```
    pub fn advance(&mut self, real: impl Into<Seconds>, world: impl Into<Seconds>) {
        self.clocks.real = later(self.real, real.into().nanos());
        self.clocks.server = later(self.server, world.into().nanos());
    }

    /// Makes the game clock jump to a time.
    ///
    /// ```
    /// # use timer_runtime::{Clock, ClockAuthority};
    /// let mut clocks = ClockAuthority::new();
    /// let crop = clocks.stamp(Clock::Game, 5 * 3600);
    /// clocks.set_time(6 * 3600); // everyone sleeps until dawn
    /// assert!(clocks.has_passed(crop));
    /// ```
    pub fn set_time(&mut self, game_time: impl Into<Seconds>) {
        self.change(|clock| clock.with_time(game_time));
    }

    /// Sets the game seconds for each server second: 0.5 is slow motion.
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockAuthority};
    ///
    /// let mut clocks = ClockAuthority::new();
    /// clocks.advance(10, 10);
    /// clocks.set_rate(0.5);
    /// clocks.advance(10, 10);
    /// assert_eq!(clocks.time(Clock::Game).as_secs(), 15);
    /// ```
    pub fn set_rate(&mut self, rate: impl Into<Scale>) {
        self.change(|clock| clock.with_rate(rate));
    }

    /// Stops the game clock, or lets it run again at the rate that it has.
    ///
    /// ```
    /// # use timer_runtime::{Clock, ClockAuthority};
    /// let mut clocks = ClockAuthority::new();
    /// let round = clocks.stamp(Clock::Game, 120);
    /// clocks.set_paused(true);
    /// clocks.advance(600, 600);
    /// assert_eq!(clocks.remaining(round).as_secs(), 120);
    /// ```
    pub fn set_paused(&mut self, is_paused: bool) {
        self.change(|clock| clock.with_paused(is_paused));
    }

    /// Restores what [`Clocks::save_game_clock`] gave. The other two clocks stay as they are.
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockAuthority};
    ///
    /// let (mut old, mut new) = (ClockAuthority::new(), ClockAuthority::new());
    /// old.advance(500, 500);
    /// new.load_game_clock(old.save_game_clock());
    /// assert_eq!((new.time(Clock::Game).as_secs(), new.time(Clock::Server).as_secs()), (500, 0));
    /// ```
    pub fn load_game_clock(&mut self, saved: GameClock) {
        let now = self.server;
        self.change(|_| saved.anchored(now, saved.nanos_at(0)));
    }

    /// The state to send to every replica, if it has changed since the last call.
    ///
    /// ```
    /// use timer_runtime::ClockAuthority;
    ///
    /// let mut clocks = ClockAuthority::new();
    /// clocks.set_rate(2);
    /// clocks.set_paused(true);
    /// assert_eq!(clocks.take_update(), Some(clocks.update()));
    /// assert_eq!(clocks.take_update(), None);
    /// ```
    pub fn take_update(&mut self) -> Option<ClockUpdate> {
        let sent = core::mem::replace(&mut self.sent_revision, self.clocks.state.revision);
        (sent != self.state.revision).then_some(self.state)
    }

    /// The state as it is, to send to a replica that joins or reconnects.
    ///
    /// ```
    /// # use timer_runtime::{ClockAuthority, ClockReplica};
    /// let (mut server, mut joiner) = (ClockAuthority::new(), ClockReplica::new());
    /// server.set_paused(true);
    /// server.take_update(); // sent before the joiner came
    /// joiner.receive_update(server.update());
    /// assert!(joiner.is_paused());
    /// ```
    pub const fn update(&self) -> ClockUpdate {
        self.clocks.state
    }

    /// The answer to a replica's ping. If that replica missed an update, the answer carries it.
    ///
    /// ```
    /// use timer_runtime::{ClockAuthority, ClockReplica};
    ///
    /// let (mut server, mut client) = (ClockAuthority::new(), ClockReplica::new());
    /// client.receive_pong(server.answer(client.ping()));
    /// server.set_paused(true); // The update is lost.
    /// client.receive_pong(server.answer(client.ping()));
    /// assert!(client.is_paused());
    /// ```
    pub fn answer(&self, ping: ClockPing) -> ClockPong {
        let update = (ping.revision != self.state.revision).then_some(self.state);
        ClockPong { sent_nanos: ping.sent_nanos, server_nanos: self.server, update }
    }

    /// The events since the last call, oldest first. Only the latest 1,024 are kept.
    ///
    /// ```
    /// use timer_runtime::ClockAuthority;
    ///
    /// let mut clocks = ClockAuthority::new();
    /// (1..=2000).for_each(|time| clocks.set_time(time));
    /// assert_eq!(clocks.take_events().count(), 1024);
    /// ```
    pub fn take_events(&mut self) -> impl Iterator<Item = ClockEvent> + use<> {
        self.events.take()
    }

    fn change(&mut self, change: impl FnOnce(GameClock) -> GameClock) {
        let old = self.game_clock().reanchored(self.server);
        let new = change(old);
        if new != old {
            self.events.extend(old.compare(&new, self.time(Clock::Server)));
            let rewound = old.nanos_at(self.server).saturating_sub(new.nanos_at(self.server));
            self.clocks.state = ClockUpdate {
                revision: self.state.revision.next(),
                clock: new,
                rewound_nanos: later(self.state.rewound_nanos, rewound),
            };
        }
    }
}

impl Default for ClockAuthority {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for ClockAuthority {
    type Target = Clocks;

    fn deref(&self) -> &Clocks {
        &self.clocks
    }
}
