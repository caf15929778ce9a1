//! Times in nanoseconds.

use crate::timer::Seconds;

/// Every time in nanoseconds saturates here, after about 292 years.
pub(super) const LAST_NANO: u64 = Seconds::MAX_NANOS;

/// `time + more` in nanoseconds, saturating.
#[inline]
pub(super) fn later(time: u64, more: u64) -> u64 {
    time.saturating_add(more).min(LAST_NANO)
}
