//! The messages between the authority and its replicas. The caller transports them.

use super::game_clock::GameClock;
use super::revision::Revision;
use crate::clock::LAST_NANO;

/// The game clock's state, from the authority to its replicas.
///
/// Like the other two messages it is `Copy`, [`Save`](crate::Save) and has serde's traits, and may
/// be lost, late, repeated or out of order.
///
/// The messages are not authenticated, so accept updates and pongs only from your server.
///
/// ```
/// use timer_runtime::{ClockAuthority, ClockReplica};
///
/// let (mut server, mut client) = (ClockAuthority::new(), ClockReplica::new());
/// server.set_rate(2);
/// let older = server.update();
/// server.set_rate(3);
///
/// client.receive_update(server.update());
/// client.receive_update(older);
/// assert_eq!(client.rate(), 3.into());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClockUpdate {
    pub(super) revision: Revision,
    pub(super) clock: GameClock,
    /// The sum of all jumps back, which a [`FrameDriver`](super::FrameDriver) ignores.
    pub(super) rewound_nanos: u64,
}

impl ClockUpdate {
    /// The game time at a server time, as it would be with no jump back.
    pub(super) fn monotonic_nanos_at(&self, server_nanos: u64) -> u64 {
        self.clock.nanos_at(server_nanos) + self.rewound_nanos
    }

    /// Whether this is `other`, or a later state of the same run.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let by_count = self.revision.compare_counts(other.revision);
        // A state is anchored at the server time at which it was made.
        let by_time = self.clock.anchor_server_time().cmp(&other.clock.anchor_server_time());
        self.revision.run() == other.revision.run() && by_time.then(by_count).is_ge()
    }
}

/// A replica's request for the time. The authority answers it with a [`ClockPong`].
///
/// ```
/// use timer_runtime::{ClockAuthority, ClockPing, ClockReplica};
///
/// let (server, mut client) = (ClockAuthority::new(), ClockReplica::new());
/// let ping: ClockPing = client.ping();
/// client.receive_pong(server.answer(ping));
/// assert!(client.is_synced());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClockPing {
    /// On the replica's real clock.
    pub(super) sent_nanos: u64,
    /// That of the replica's state. The default asks for the state.
    pub(super) revision: Revision,
}

/// The authority's answer to one replica's [`ClockPing`].
///
/// ```
/// use timer_runtime::{ClockAuthority, ClockReplica};
///
/// let (server, mut client) = (ClockAuthority::new(), ClockReplica::new());
/// let pong = server.answer(client.ping());
/// assert_eq!(pong.update(), Some(server.update()));
///
/// client.receive_pong(pong);
/// assert_eq!(server.answer(client.ping()).update(), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClockPong {
    pub(super) sent_nanos: u64,
    pub(super) server_nanos: u64,
    pub(super) update: Option<ClockUpdate>,
}

impl ClockPong {
    /// The game clock's state. A pong carries it only if the replica had a different one,
    /// as it does when it joins or the server has restarted.
    ///
    /// ```
    /// # use timer_runtime::{ClockAuthority, ClockReplica};
    /// let (mut server, mut client) = (ClockAuthority::new(), ClockReplica::new());
    /// client.receive_pong(server.answer(client.ping()));
    /// assert!(server.answer(client.ping()).update().is_none());
    /// server.set_paused(true); // The update is lost.
    /// assert!(server.answer(client.ping()).update().is_some());
    /// ```
    pub const fn update(&self) -> Option<ClockUpdate> {
        self.update
    }
}

save_fields!(
    ClockUpdate { revision: Revision, clock: GameClock, rewound_nanos: u64 }
    valid "clock update" if |update| update.rewound_nanos <= LAST_NANO
);
save_fields!(ClockPing { sent_nanos: u64, revision: Revision });
save_fields!(
    ClockPong { sent_nanos: u64, server_nanos: u64, update: Option<ClockUpdate> }
    valid "clock pong" if |pong| pong.server_nanos <= LAST_NANO
);
