//! An entry's position in the firing order, in full and as the wheel stores it.

use alloc::vec::Vec;
use core::mem;

/// Below this many keys, a comparison sort is faster than a radix sort.
const FEWEST_FOR_RADIX: usize = 128;

/// An entry's position in the firing order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) deadline: i64,
    /// Counts insertions and moves from 1.
    pub(super) order: u64,
    pub(super) slot: u32,
}

/// A deadline as an unsigned number with the same order.
#[inline]
pub(super) const fn unsigned(deadline: i64) -> u64 {
    deadline as u64 ^ 1 << 63
}

/// Enough of a [`Key`] to sort it within a bucket without reading its entry, which is rarely in
/// the cache.
#[derive(Clone, Copy, Default)]
#[repr(C)] // Its rank is then one load.
pub(super) struct ShortKey {
    /// The order less the queue's base. Orders below the base are all 0.
    pub(super) order: u32,
    /// The deadline's low bits. The bucket implies the rest, on all but the highest levels.
    pub(super) time: u32,
    pub(super) slot: u32,
}

impl ShortKey {
    #[inline]
    fn rank(&self) -> u64 {
        u64::from(self.time) << 32 | u64::from(self.order)
    }
}

/// The entries that a queue orders.
pub(super) trait Entries: Copy {
    /// A bucket on the wheel's lowest level covers 2^this units of the clock. At most 20.
    const BUCKET_BITS: u32;

    fn slot_count(&self) -> usize;

    fn entry_count(&self) -> usize;

    fn last_order(&self) -> u64;

    /// Whether a slot holds any entry, which is known without reading the slot.
    fn is_occupied(&self, slot: u32) -> bool;

    /// The present key of a slot's entry, if it is one of these.
    fn key(&self, slot: u32) -> Option<Key>;

    /// Reads these keys' slots, to bring them into the cache.
    fn prefetch(&self, keys: &[ShortKey]);

    #[inline]
    fn is_current(&self, key: &Key) -> bool {
        self.key(key.slot).is_some_and(|current| current.order == key.order)
    }

    /// The whole key, unless the entry has been moved or removed since.
    #[inline]
    fn expand(&self, short: &ShortKey, base: u64) -> Option<Key> {
        self.key(short.slot).filter(|key| key.order.saturating_sub(base) == u64::from(short.order))
    }
}

/// Sorts keys whose deadlines differ only in their low 32 bits.
///
/// Keys reach a bucket in insertion order, except after a rebuild. So a stable sort by time is
/// usually enough, and on whole frames there is nothing to do.
pub(super) fn sort<E: Entries>(keys: &mut Vec<ShortKey>, scratch: &mut Vec<ShortKey>, entries: E) {
    if keys.len() >= FEWEST_FOR_RADIX {
        (0..E::BUCKET_BITS).step_by(8).for_each(|shift| sort_by_byte(keys, scratch, shift));
    }
    let is_sorted = |keys: &[ShortKey]| keys.is_sorted_by(|a, b| a.rank() < b.rank());
    if !is_sorted(keys) {
        keys.sort_unstable_by_key(ShortKey::rank);
        for below_base in keys.chunk_by_mut(|a, b| a.rank() == b.rank()).filter(|run| run.len() > 1)
        {
            below_base.sort_unstable_by_key(|key| entries.key(key.slot));
        }
    }
}

/// One pass of a radix sort.
fn sort_by_byte(keys: &mut Vec<ShortKey>, scratch: &mut Vec<ShortKey>, shift: u32) {
    let byte = |key: &ShortKey| usize::from((key.time >> shift) as u8);
    let mut places = [0_usize; 256];
    keys.iter().for_each(|key| places[byte(key)] += 1);
    places.iter_mut().fold(0, |start, place| start + mem::replace(place, start));
    scratch.resize(keys.len(), ShortKey::default());
    let sorted = scratch.as_mut_slice();
    for key in keys.iter() {
        let place = &mut places[byte(key)];
        sorted[*place] = *key;
        *place += 1;
    }
    mem::swap(keys, scratch);
}
