//! A timer in a save or in serde's formats, and the check of what comes back.

use super::{Countdown, PAUSED_FROM, code};
use crate::codec::{DecodeError, Decoder, Sink};
use crate::timer::Axis;

impl Countdown {
    /// The state's name and the deadline or, while paused, the time left.
    pub(crate) fn parts(self) -> (&'static str, i64) {
        (STATE_NAMES[self.code() as usize], self.stored_deadline())
    }

    /// The reverse of [`parts`](Self::parts), if they make a timer.
    pub(crate) fn from_parts(state: &str, duration: u64, time: i64, axis: Axis) -> Option<Self> {
        let code = STATE_NAMES.iter().position(|name| *name == state)?;
        (duration <= axis.longest()).then_some(())?;
        Self::checked(Self::new(time, duration, code as u64), axis)
    }

    #[inline]
    fn stored_deadline(self) -> i64 {
        if self.is_paused() { self.deadline - PAUSED_FROM } else { self.deadline }
    }

    /// The timer that a stored pair stands for, if any.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn checked(stored: Self, axis: Axis) -> Option<Self> {
        let limits = match axis {
            Axis::Frames => const { &StoredLimits::by_code(Axis::Frames) },
            Axis::Game => const { &StoredLimits::by_code(Axis::Game) },
        };
        let limits = &limits[stored.code() as usize];
        let is_valid = stored.meta <= limits.highest_meta
            && stored.deadline.wrapping_sub(limits.earliest) as u64 <= limits.spread;
        is_valid.then(|| Self { deadline: stored.deadline + limits.offset, ..stored })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write(self, out: &mut impl Sink) {
        out.pair(self.meta, self.stored_deadline());
    }

    /// Writes a timer that [`read`](Self::read) leaves where it is, whatever else it moves.
    pub(crate) fn write_pinned(self, out: &mut impl Sink) {
        out.pair(code::PINNED, 0);
        self.write(out);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read(input: &mut Decoder<'_>, axis: Axis) -> Result<Self, DecodeError> {
        let mut rebase = input.rebase();
        loop {
            let stored = Self { meta: input.unsigned()?, deadline: input.signed()? };
            match (Self::checked(stored, axis), rebase) {
                (Some(timer), None) => return Ok(timer),
                (Some(timer), Some(rebase)) => return Ok(timer.moved(rebase, axis, axis)),
                (None, _) if stored.meta == code::PINNED && input.accepts_pinned() => rebase = None,
                (None, _) => return Err(DecodeError::invalid("timer")),
            }
        }
    }
}

/// What a stored timer in one state may hold. It is a table because the states in a list are
/// random, and a branch on them would be slow.
#[derive(Clone, Copy)]
struct StoredLimits {
    highest_meta: u64,
    earliest: i64,
    /// From the earliest time to the latest.
    spread: u64,
    /// What makes the stored time a deadline.
    offset: i64,
}

impl StoredLimits {
    const fn by_code(axis: Axis) -> [Self; 8] {
        let latest = axis.last() as u64 + axis.longest();
        // It also refuses the codes that are not used, whose `meta` is never 0.
        let unset = Self { highest_meta: 0, earliest: 0, spread: 0, offset: 0 };
        let ready = Self { highest_meta: axis.longest() << code::BITS | code::MASK, ..unset };
        let counting =
            Self { earliest: -axis.last(), spread: axis.last() as u64 + latest, ..ready };
        let paused = Self { earliest: 1, spread: latest - 1, offset: PAUSED_FROM, ..ready };
        [unset, ready, counting, counting, paused, unset, unset, unset]
    }
}

/// By code.
const STATE_NAMES: [&str; 5] = ["unset", "ready", "counting", "reported", "paused"];
