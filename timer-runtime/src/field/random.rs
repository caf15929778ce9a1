//! Random numbers that are part of the state, and so roll back with it.

use core::ops::Range;

use crate::number::FP;

/// A small generator (SplitMix64) that gives the same numbers on every machine.
///
/// Data files write its seed. Its numbers are not those of Quantum's type of this name, and they
/// are easy to predict, so keep no secret with them.
///
/// ```
/// use timer_runtime::RNGSession;
///
/// let mut dice = RNGSession::new(7);
/// let mut replay = dice;
/// let roll = dice.next_in(1..7);
/// assert!((1..7).contains(&roll));
/// assert_eq!(replay.next_in(1..7), roll);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RNGSession(u64);

impl RNGSession {
    /// A generator with this seed. The default has seed 0, which is as good as any.
    #[inline]
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The next 64 bits.
    #[inline]
    pub const fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// The next number from 0 up to, but not including, 1.
    #[inline]
    pub const fn next_fp(&mut self) -> FP {
        FP::from_raw((self.next_u64() >> 48) as i64)
    }

    /// The next number in `range`, or its start if it is empty.
    #[inline]
    pub fn next_in(&mut self, range: Range<i32>) -> i32 {
        let width = range.end.max(range.start).abs_diff(range.start);
        let offset = (u128::from(self.next_u64()) * u128::from(width)) >> 64;
        range.start.wrapping_add_unsigned(offset as u32)
    }
}

save_as_inner!(RNGSession(u64));
