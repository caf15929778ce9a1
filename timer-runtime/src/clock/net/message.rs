//! The messages between the authority and its replicas. The caller transports them.
//!
//! Their fields never change, because snapshots and compact serde formats store no field names. So
//! there is no run id: a replica tells runs apart by times and revisions that contradict each other.

use super::GameClock;
use crate::clock::LAST_NANO;
use crate::save::checksum;

/// The game clock's state, from the authority to its replicas.
///
/// Like the other two messages it is `Copy`, [`Save`](crate::Save) and has serde's traits, and may
/// be lost, late, repeated or out of order.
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
    /// Counts the states of one run of the authority, from 1.
    pub(super) revision: u64,
    pub(super) clock: GameClock,
    /// The sum of all jumps back, which a [`FrameDriver`](super::FrameDriver) ignores.
    pub(super) rewound_nanos: u64,
}

impl ClockUpdate {
    /// The state in which every run starts.
    pub(super) fn initial() -> Self {
        Self { revision: 1, ..Self::default() }
    }

    /// The server time at which the authority made this state.
    pub(super) const fn made_at(&self) -> u64 {
        self.clock.anchor_nanos()
    }

    /// The game time at a server time, as it would be with no jump back.
    pub(super) fn monotonic_nanos_at(&self, server_nanos: u64) -> u64 {
        self.clock.nanos_at(server_nanos) + self.rewound_nanos
    }

    /// Whether this is `earlier`, or a state that the same run could have reached after it.
    pub(super) fn can_follow(&self, earlier: &Self) -> bool {
        let progress = |state: &Self| state.monotonic_nanos_at(state.made_at());
        self == earlier
            || (self.revision > earlier.revision
                && self.made_at() >= earlier.made_at()
                && progress(self) >= progress(earlier))
    }

    /// Tells apart two runs' states that have the same revision. It is larger than any revision,
    /// and has 53 bits so that every JSON reader keeps it exact.
    pub(super) fn fingerprint(&self) -> u64 {
        checksum(self) >> 12 | 1 << 52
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
    /// The revision or the fingerprint of the replica's state, or 0 to ask for the state.
    pub(super) revision: u64,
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
    /// The game clock's state. A pong carries it only if the replica had a different one, is
    /// joining, or suspects that the server has restarted.
    pub const fn update(&self) -> Option<ClockUpdate> {
        self.update
    }
}

save_fields!(
    ClockUpdate { revision: u64, clock: GameClock, rewound_nanos: u64 }
    valid "clock update" if |update| update.rewound_nanos <= LAST_NANO
);
save_fields!(ClockPing { sent_nanos: u64, revision: u64 });
save_fields!(
    ClockPong { sent_nanos: u64, server_nanos: u64, update: Option<ClockUpdate> }
    valid "clock pong" if |pong| pong.server_nanos <= LAST_NANO
);
serde_by_save!(ClockUpdate, ClockPing, ClockPong);
