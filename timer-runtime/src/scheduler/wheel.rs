//! A hierarchical timing wheel, which groups keys by deadline.
//!
//! A bucket holds short keys in vectors, not a linked list of entries, so filling and cascading one
//! reads memory in order and does not touch the entries.

use alloc::vec::Vec;
use core::mem;

use super::key::{Entries, ShortKey, unsigned};

const DIGIT_BITS: u32 = 6;
const BUCKETS: usize = 1 << DIGIT_BITS;
/// A bucket this small is cheaper to sort than to cascade to the levels below.
const FEW: usize = 48;
/// So many keys tell whether a block has stale ones.
const SAMPLE: usize = 8;
/// The keys in a block. Blocks spare a large bucket the copies and page faults of a growing
/// vector, which took 8% of the time for a million cooldowns.
const BLOCK: usize = 256;
/// The most empty blocks that a wheel keeps.
const MOST_SPARE: usize = 2 * BUCKETS;

type Block = Vec<ShortKey>;

#[derive(Clone)]
struct Bucket {
    full: Vec<Block>,
    last: Block,
}

impl Bucket {
    const EMPTY: Self = Self { full: Vec::new(), last: Vec::new() };

    fn len(&self) -> usize {
        self.full.len() * BLOCK + self.last.len()
    }

    #[inline(always)]
    fn push(&mut self, key: ShortKey, spare: &mut Vec<Block>) {
        if self.last.len() == BLOCK {
            self.start_block(spare);
        }
        self.last.push(key);
    }

    #[cold]
    fn start_block(&mut self, spare: &mut Vec<Block>) {
        let block = spare.pop().unwrap_or_else(|| Vec::with_capacity(BLOCK));
        self.full.push(mem::replace(&mut self.last, block));
    }
}

#[derive(Clone)]
struct Level {
    /// A bit for each bucket that holds something.
    occupied: u64,
    buckets: [Bucket; BUCKETS],
}

/// A key is on the level of the highest digit in which its time differs from the cursor.
#[derive(Clone, Default)]
pub(super) struct Wheel {
    /// No key is earlier than this time.
    cursor: u64,
    levels: Vec<Level>,
    len: usize,
    /// Empty blocks. The last was read most recently, so writing to it rarely misses the cache.
    spare: Vec<Block>,
}

impl Wheel {
    #[inline]
    pub(super) fn cursor(&self) -> u64 {
        self.cursor
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Sets the cursor of an empty wheel.
    pub(super) fn start_at(&mut self, time: u64) {
        debug_assert_eq!(self.len, 0);
        self.cursor = time;
    }

    /// Adds a key whose time is not before the cursor.
    #[inline(always)]
    pub(super) fn push<E: Entries>(&mut self, key: ShortKey, time: u64) {
        self.len += 1;
        let height = ((time ^ self.cursor) >> E::BUCKET_BITS | 1).ilog2() / DIGIT_BITS;
        let digit = (time >> E::BUCKET_BITS >> (height * DIGIT_BITS)) as usize % BUCKETS;
        let level = match self.levels.get_mut(height as usize) {
            Some(level) => level,
            None => grow(&mut self.levels, height as usize),
        };
        level.occupied |= 1 << digit;
        level.buckets[digit].push(key, &mut self.spare);
    }

    /// Moves the earliest keys into an empty `batch`, unsorted, and advances the cursor over them.
    /// Their times differ only in the low 32 bits.
    ///
    /// Small buckets that are near go together, so that their entries are prefetched at once.
    pub(super) fn take_earliest<E: Entries>(
        &mut self,
        batch: &mut Vec<ShortKey>,
        entries: E,
        base: u64,
    ) {
        let is_often_stale = self.len - self.len / 8 > entries.entry_count();
        while let Some(height) = self.levels.iter().position(|level| level.occupied != 0) {
            let level = &mut self.levels[height];
            let digit = level.occupied.trailing_zeros() as usize;
            let len = level.buckets[digit].len();
            if !batch.is_empty() && (height > 1 || batch.len() + len > FEW) {
                return;
            }
            level.occupied &= !(1 << digit);
            let mut bucket = mem::replace(&mut level.buckets[digit], Bucket::EMPTY);
            self.len -= len;

            let bits = E::BUCKET_BITS + height as u32 * DIGIT_BITS;
            let start = (self.cursor >> bits & !(BUCKETS as u64 - 1) | digit as u64) << bits;
            self.cursor = self.cursor.max(start);
            let mut take = |wheel: &mut Self, block: &mut Block| {
                // A sample spares the keys that were sifted on the level above.
                if is_often_stale
                    && block.iter().take(SAMPLE).any(|key| !entries.is_occupied(key.slot))
                {
                    drop_removed(block, entries);
                }
                if bits > u32::BITS {
                    wheel.cascade_far(block, entries, base);
                } else if height == 0 {
                    wheel.cursor = start | ((1 << bits) - 1);
                    batch.extend_from_slice(block);
                } else if len <= FEW {
                    let last = block.iter().map(|key| key.time).max().unwrap_or(0);
                    wheel.cursor = wheel.cursor.max(start | u64::from(last));
                    batch.extend_from_slice(block);
                } else {
                    wheel.cascade(block, height - 1, bits - DIGIT_BITS);
                }
                block.clear();
            };
            for mut block in bucket.full.drain(..) {
                take(self, &mut block);
                if self.spare.len() < MOST_SPARE {
                    self.spare.push(block);
                }
            }
            take(self, &mut bucket.last);
            self.levels[height].buckets[digit] = bucket;
        }
    }

    /// Distributes keys over the level below their bucket. Those that reach its first bucket may
    /// belong lower still, but that bucket is the next to be taken.
    fn cascade(&mut self, keys: &[ShortKey], height: usize, bits: u32) {
        let level = &mut self.levels[height];
        let mut occupied = level.occupied;
        for key in keys {
            let digit = (key.time >> bits) as usize % BUCKETS;
            occupied |= 1 << digit;
            level.buckets[digit].push(*key, &mut self.spare);
        }
        level.occupied = occupied;
        self.len += keys.len();
    }

    /// Cascades keys whose bucket is too wide for 32 bits of time, by reading their entries.
    #[cold]
    fn cascade_far<E: Entries>(&mut self, keys: &[ShortKey], entries: E, base: u64) {
        for short in keys {
            if let Some(key) = entries.expand(short, base) {
                self.push::<E>(*short, unsigned(key.deadline));
            }
        }
    }
}

#[cold]
fn grow(levels: &mut Vec<Level>, height: usize) -> &mut Level {
    levels.resize_with(height + 1, || Level { occupied: 0, buckets: [Bucket::EMPTY; BUCKETS] });
    &mut levels[height]
}

/// Drops the keys whose slots are free. `Vec::retain` would branch on each, unpredictably.
fn drop_removed(keys: &mut Vec<ShortKey>, entries: impl Entries) {
    let mut kept = 0;
    for at in 0..keys.len() {
        let key = keys[at];
        keys[kept] = key;
        kept += usize::from(entries.is_occupied(key.slot));
    }
    keys.truncate(kept);
}
