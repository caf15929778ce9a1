//! The number that names a state of the game clock.

use core::cmp::Ordering;

/// With the run id's 32 that makes 53 bits, which every JSON reader keeps exact.
const COUNT_BITS: u32 = 21;
const LAST_COUNT: u64 = (1 << COUNT_BITS) - 1;

/// The id of a run of the authority, above a count of that run's states. The default names none.
///
/// The two share one stored number because snapshots, compact serde formats and SpacetimeDB rows
/// cannot gain a field. A message from before there were run ids reads as run 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Revision(u64);

impl Revision {
    pub(super) const NONE: Self = Self(0);

    pub(super) const fn first(run: u32) -> Self {
        Self((run as u64) << COUNT_BITS | 1)
    }

    pub(super) const fn run(self) -> u32 {
        (self.0 >> COUNT_BITS) as u32
    }

    pub(super) const fn is_some(self) -> bool {
        self.0 != 0
    }

    /// The count wraps around to 1.
    pub(super) const fn next(self) -> Self {
        if self.0 & LAST_COUNT == LAST_COUNT { Self::first(self.run()) } else { Self(self.0 + 1) }
    }

    /// Serial number arithmetic, which orders counts that are under a million apart.
    pub(super) fn compare_counts(self, other: Self) -> Ordering {
        ((self.0.wrapping_sub(other.0) << (64 - COUNT_BITS)) as i64).cmp(&0)
    }
}

save_as_inner!(Revision(u64));
