//! A fixed number of bits, stored inline.

use core::fmt;

use crate::codec::{DecodeError, Decoder, Sink};
use crate::save::Save;
use crate::schema::{SchemaBuilder, Type, TypeId};

/// `BITS` bits, all clear by default. `BYTES` must be `BITS` / 8, rounded up: `bitset[20]` is
/// `BitSet<20, 3>`.
///
/// ```
/// use timer_runtime::BitSet;
///
/// let mut seen = BitSet::<20, 3>::default();
/// seen.set(17, true);
/// assert_eq!(seen.ones().collect::<Vec<_>>(), [17]);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BitSet<const BITS: usize, const BYTES: usize>([u8; BYTES]);

impl<const BITS: usize, const BYTES: usize> BitSet<BITS, BYTES> {
    /// No bit set.
    pub const EMPTY: Self = {
        assert!(BITS > 0 && BYTES == BITS.div_ceil(8), "BYTES must be BITS / 8, rounded up");
        Self([0; BYTES])
    };

    /// Whether a bit is set. It is `false` for a bit past the end.
    ///
    /// ```
    /// # use timer_runtime::BitSet;
    /// let mut seen = BitSet::<20, 3>::EMPTY;
    /// seen.set(19, true);
    /// assert!(seen.get(19) && !seen.get(20));
    /// ```
    #[inline]
    pub const fn get(&self, bit: usize) -> bool {
        bit < BITS && self.0[bit / 8] >> (bit % 8) & 1 == 1
    }

    /// Sets or clears a bit.
    ///
    /// ```
    /// # use timer_runtime::BitSet;
    /// let mut keys = BitSet::<20, 3>::EMPTY;
    /// keys.set(4, true);
    /// keys.set(7, true);
    /// keys.set(4, false); // used on its door
    /// assert!(keys.ones().eq([7]));
    /// ```
    ///
    /// # Panics
    /// If `bit` is not below `BITS`.
    #[inline]
    #[track_caller]
    pub const fn set(&mut self, bit: usize, on: bool) {
        assert!(bit < BITS, "the bit is past the end of the bitset");
        self.0[bit / 8] = self.0[bit / 8] & !(1 << (bit % 8)) | (on as u8) << (bit % 8);
    }

    /// The bits that are set, from the lowest.
    ///
    /// ```
    /// # use timer_runtime::BitSet;
    /// let mut seen = BitSet::<20, 3>::EMPTY;
    /// seen.set(9, true);
    /// seen.set(2, true);
    /// assert!(seen.ones().eq([2, 9]));
    /// ```
    pub fn ones(&self) -> impl Iterator<Item = usize> {
        (0..BITS).filter(|bit| self.get(*bit))
    }

    /// How many bits are set.
    ///
    /// ```
    /// # use timer_runtime::BitSet;
    /// let mut secrets = BitSet::<20, 3>::EMPTY;
    /// [3, 12, 3].into_iter().for_each(|found| secrets.set(found, true));
    /// assert_eq!(secrets.count_ones(), 2);
    /// ```
    pub fn count_ones(&self) -> u32 {
        self.0.iter().map(|byte| byte.count_ones()).sum()
    }
}

impl<const BITS: usize, const BYTES: usize> Default for BitSet<BITS, BYTES> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const BITS: usize, const BYTES: usize> fmt::Debug for BitSet<BITS, BYTES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.ones()).finish()
    }
}

impl<const BITS: usize, const BYTES: usize> Save for BitSet<BITS, BYTES> {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.add(Type::BitSet(BITS as u32))
    }

    #[inline]
    fn encode<S: Sink>(&self, out: &mut S) {
        out.bytes(&self.0);
    }

    #[inline]
    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let mut bits = Self::EMPTY;
        bits.0.copy_from_slice(input.bits(BITS as u32)?);
        Ok(bits)
    }
}

own_prototype!([const BITS: usize, const BYTES: usize] BitSet<BITS, BYTES>);
