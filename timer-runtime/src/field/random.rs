//! Random numbers that are part of the state, and so roll back with it.

use core::cell::Cell;
use core::ops::{Range, RangeInclusive};

use crate::codec::{DecodeError, Decoder, Sink};
use crate::number::{FP, Factor, Scale};
use crate::save::Save;
use crate::schema::{SchemaBuilder, TypeId};

/// A small generator (SplitMix64) that gives the same numbers on every machine.
///
/// Data files write its seed. Its numbers are not those of Quantum's type of this name, and they
/// are easy to predict, so never use them for secrets.
///
/// Every method takes exactly one [`next_u64`](Self::next_u64), even with nothing to choose from.
/// So tuning a chance or a range does not change the rolls that follow. An outcome's probability is
/// within 2^-64 of its share.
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
    ///
    /// ```
    /// # use timer_runtime::RNGSession;
    /// let match_seed = 2024;
    /// let (mut host, mut guest) = (RNGSession::new(match_seed), RNGSession::new(match_seed));
    /// assert_eq!(host.next_in(0..100), guest.next_in(0..100));
    /// ```
    #[inline]
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The next 64 bits.
    ///
    /// ```
    /// # use timer_runtime::RNGSession;
    /// assert_eq!(RNGSession::new(0).next_u64(), 0xE220_A839_7B1D_CDAF);
    /// ```
    #[inline]
    pub const fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// The next number from 0 up to, but not including, 1.
    ///
    /// ```
    /// # use timer_runtime::{RNGSession, FP};
    /// let fraction = RNGSession::new(7).next_fp();
    /// assert!(FP::ZERO <= fraction && fraction < FP::ONE);
    /// ```
    #[inline]
    pub const fn next_fp(&mut self) -> FP {
        FP::from_raw((self.next_u64() >> 48) as i64)
    }

    /// The next number in `range`, or its start if it is empty.
    ///
    /// ```
    /// # use timer_runtime::RNGSession;
    /// let mut dice = RNGSession::new(7);
    /// assert_eq!([(); 3].map(|()| dice.next_in(1..7)), [3, 1, 6]);
    /// assert_eq!(dice.next_in(5..5), 5);
    /// ```
    #[inline]
    pub fn next_in(&mut self, range: Range<i32>) -> i32 {
        self.between(range.start.into(), range.end.into()) as i32
    }

    /// The next number in `range`, which includes its end, or its start if it is empty.
    ///
    /// ```
    /// # use timer_runtime::RNGSession;
    /// let mut dice = RNGSession::new(7);
    /// assert_eq!([(); 3].map(|()| dice.next_in_inclusive(1..=6)), [3, 1, 6]);
    /// ```
    #[inline]
    pub fn next_in_inclusive(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.between((*range.start()).into(), i128::from(*range.end()) + 1) as i32
    }

    /// The next [`FP`] in `range`, or its start if it is empty.
    ///
    /// ```
    /// # use timer_runtime::{FP, RNGSession};
    /// let angle = RNGSession::new(7).next_fp_in(FP::ZERO..FP::TAU);
    /// assert!(FP::ZERO <= angle && angle < FP::TAU);
    /// ```
    #[inline]
    pub fn next_fp_in(&mut self, range: Range<FP>) -> FP {
        FP::from_raw(self.between(range.start.wide(), range.end.wide()) as i64)
    }

    /// The next [`FP`] in `range`, which includes its end, or its start if it is empty.
    ///
    /// ```
    /// # use timer_runtime::{RNGSession, fp};
    /// let spread = RNGSession::new(7).next_fp_in_inclusive(fp!(-0.5)..=fp!(0.5));
    /// assert!(spread.abs() <= fp!(0.5));
    /// ```
    #[inline]
    pub fn next_fp_in_inclusive(&mut self, range: RangeInclusive<FP>) -> FP {
        FP::from_raw(self.between(range.start().wide(), range.end().wide() + 1) as i64)
    }

    /// `true` with this probability: never at 0, and always from 1 up.
    ///
    /// ```
    /// # use timer_runtime::{RNGSession, Scale};
    /// let mut dice = RNGSession::new(7);
    /// let hits = (0..1000).filter(|_| dice.chance(Scale::from(0.3))).count();
    /// assert!((250..350).contains(&hits));
    /// assert!(dice.chance(Scale::ONE) && !dice.chance(Scale::ZERO));
    /// ```
    #[inline]
    pub fn chance(&mut self, probability: Scale) -> bool {
        self.below(Scale::UNIT.into()) < u128::from(probability.units())
    }

    /// One of the items, each as likely as any other, or `None` if there are none.
    ///
    /// ```
    /// # use timer_runtime::RNGSession;
    /// let mut dice = RNGSession::new(7);
    /// assert_eq!(dice.pick(&["north", "east", "south", "west"]), Some(&"east"));
    /// assert_eq!(dice.pick::<u8>(&[]), None);
    /// ```
    #[inline]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u128) as usize)
    }

    /// One of the items, with a probability in proportion to its weight, or `None` if no weight is
    /// above zero.
    ///
    /// A weight is an integer, an [`FP`] or a [`Scale`], and a negative one counts as zero. `weight`
    /// is called up to twice for each item.
    ///
    /// ```
    /// # use timer_runtime::RNGSession;
    /// let mut dice = RNGSession::new(7);
    /// let loot = [("coin", 9), ("gem", 1), ("crown", 0)];
    /// assert_eq!(dice.pick_weighted(&loot, |drop| drop.1), Some(&("coin", 9)));
    /// assert_eq!(dice.pick_weighted(&loot[2..], |drop| drop.1), None);
    /// ```
    pub fn pick_weighted<'a, T, W: Factor>(
        &mut self,
        items: &'a [T],
        weight: impl Fn(&'a T) -> W,
    ) -> Option<&'a T> {
        // All numbers of one type have the same denominator.
        let weight = |item| weight(item).fraction().0.max(0) as u128;
        let roll = self.below(items.iter().map(weight).sum());
        let mut passed = 0;
        items.iter().find(|item| {
            passed += weight(item);
            roll < passed
        })
    }

    /// A number from `start` up to, but not including, `end`; or `start` if there is none.
    #[inline]
    fn between(&mut self, start: i128, end: i128) -> i128 {
        start + self.below((end - start).max(0) as u128) as i128
    }

    /// `next_u64() × bound / 2^64`. Each result's probability is within 2^-64 of an even share.
    #[inline]
    pub(crate) fn below(&mut self, bound: u128) -> u128 {
        let bits = u128::from(self.next_u64());
        bits * (bound >> 64) + ((bits * u128::from(bound as u64)) >> 64)
    }
}

impl Save for RNGSession {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        u64::describe(schema)
    }

    #[inline]
    fn encode<S: Sink>(&self, out: &mut S) {
        self.0.encode(out);
    }

    /// A spawn's decoder carries a generator, which seeds those that have no seed.
    #[inline]
    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        match (u64::decode(input)?, input.rebase::<Cell<Self>>()) {
            (0, Some(source)) => {
                let mut seeds = source.get();
                let seeded = Self(seeds.next_u64());
                source.set(seeds);
                Ok(seeded)
            }
            (state, _) => Ok(Self(state)),
        }
    }
}

own_prototype!(RNGSession);
