//! What the authority and its replicas send each other. The caller carries it.

use super::GameClock;
use crate::clock::LAST_NANO;

/// The game clock's state, from the authority to its replicas.
///
/// Like the other two messages it is `Copy`, [`Save`](crate::Save) and has serde's traits, and may
/// be lost, late, repeated or out of order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClockUpdate {
    /// Counts the authority's states from 1.
    pub(super) revision: u64,
    pub(super) clock: GameClock,
    /// The sum of all jumps back, which a [`FrameDriver`](super::FrameDriver) leaves out.
    pub(super) rewound_nanos: u64,
}

/// A replica's question for the time. The authority answers it with a [`ClockPong`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClockPing {
    /// On the replica's real clock.
    pub(super) sent_nanos: u64,
    /// The state that the replica has.
    pub(super) revision: u64,
}

/// The authority's answer to one replica's [`ClockPing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClockPong {
    pub(super) sent_nanos: u64,
    pub(super) server_nanos: u64,
    pub(super) update: Option<ClockUpdate>,
}

impl ClockPong {
    /// The game clock's state, which it carries only if the replica had an older one.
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
