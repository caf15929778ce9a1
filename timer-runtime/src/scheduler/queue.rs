//! The exact order of one clock's entries: a sorted front, fed by the wheel.
//!
//! Nothing is taken out when an entry is cancelled or moved. Its key goes stale, and is dropped
//! when it reaches the front. The queue is only an index: it can be rebuilt from the entries, and
//! it is neither saved nor compared.

use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::hint::black_box;
use core::mem;

use super::wheel::{Mark, Marked, Wheel};

/// Under this many keys, no queue is worth rebuilding.
const SLACK: usize = 64;
/// How many entries are fetched into the processor's cache at a time.
const FETCHED: usize = 64;

/// An entry's place in the order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) deadline: i64,
    /// Counts insertions and moves from 1.
    pub(super) order: u64,
    pub(super) slot: u32,
}

/// The entries that a queue orders.
pub(super) trait Keys {
    /// A notch of the wheel is 2^this units of the clock.
    const NOTCH_BITS: u32;

    fn slot_count(&self) -> usize;

    fn entry_count(&self) -> usize;

    /// Whether a slot holds any entry, which is known without reading the slot.
    fn is_occupied(&self, slot: u32) -> bool;

    /// The present key of a slot's entry, if it is one of these.
    fn key(&self, slot: u32) -> Option<Key>;

    /// All that is before zero is in the first notch.
    #[inline]
    fn notch(deadline: i64) -> u64 {
        deadline.max(0) as u64 >> Self::NOTCH_BITS
    }

    #[inline]
    fn is_current(&self, key: &Key) -> bool {
        self.key(key.slot).is_some_and(|current| current.order == key.order)
    }
}

/// Between calls, the first key of each part is current, and `sorted` and `early` are both empty
/// only if the wheel is. So the earliest entry is always at hand, wherever the clock stands.
#[derive(Clone, Default)]
pub(super) struct Queue {
    /// Keys up to the wheel's cursor.
    sorted: VecDeque<Key>,
    /// How many at the front of `sorted` have had their entries fetched lately.
    fetched: usize,
    /// Keys up to the cursor that came too late to join `sorted` at its end.
    early: BinaryHeap<Reverse<Key>>,
    /// Keys that fell due in the drain that added them, and wait for the next.
    held: BinaryHeap<Reverse<Key>>,
    wheel: Wheel,
    /// Empty between calls, and kept for its room.
    marks: Vec<Mark>,
}

impl Queue {
    /// The earliest key.
    pub(super) fn first(&self) -> Option<Key> {
        self.front().into_iter().chain(self.held.peek().map(|held| held.0)).min()
    }

    #[inline]
    fn front(&self) -> Option<Key> {
        match (self.sorted.front(), self.early.peek()) {
            (Some(sorted), Some(Reverse(early))) => Some(*sorted.min(early)),
            (Some(key), None) | (None, Some(Reverse(key))) => Some(*key),
            (None, None) => None,
        }
    }

    /// Adds the key of an entry that is already among `keys`.
    #[inline(always)]
    pub(super) fn push<K: Keys>(&mut self, key: Key, keys: &K) {
        let notch = K::notch(key.deadline);
        let has_front = !self.sorted.is_empty() || !self.early.is_empty();
        if notch > self.wheel.cursor() && has_front && self.wheel.len() < 2 * keys.slot_count() {
            self.wheel.push(key.slot, notch);
        } else {
            self.push_with_care(key.deadline, key.order, key.slot, keys);
        }
    }

    /// The key comes in parts, or the quick way would have to build it in memory too.
    #[inline(never)]
    fn push_with_care<K: Keys>(&mut self, deadline: i64, order: u64, slot: u32, keys: &K) {
        let key = Key { deadline, order, slot };
        let notch = K::notch(key.deadline);
        if self.front().is_none() {
            self.wheel.start_at(notch);
        }
        if notch > self.wheel.cursor() {
            self.wheel.push(key.slot, notch);
        } else if self.sorted.back().is_none_or(|last| *last < key) {
            self.sorted.push_back(key);
        } else {
            self.early.push(Reverse(key));
        }
        // A rebuild reads every slot, so it waits until a like number of calls has paid for it.
        let slots = keys.slot_count();
        let is_cursor_too_late = self.early.len() > slots / 16 + SLACK;
        let is_mostly_stale = self.wheel.len() + self.sorted.len() > 2 * slots + SLACK;
        if is_cursor_too_late || is_mostly_stale {
            self.rebuild(keys);
        }
    }

    #[cold]
    pub(super) fn rebuild<K: Keys>(&mut self, keys: &K) {
        *self = Self::default();
        let slots = 0..keys.slot_count() as u32;
        for key in slots.filter_map(|slot| keys.key(slot)) {
            self.wheel.push(key.slot, K::notch(key.deadline));
        }
        self.refill(keys);
    }

    /// Must follow the removal or move of an entry that had this deadline.
    #[inline(always)]
    pub(super) fn forget<K: Keys>(&mut self, deadline: i64, keys: &K) {
        // A held key may be after the cursor of a wheel that has started afresh.
        if K::notch(deadline) <= self.wheel.cursor() || !self.held.is_empty() {
            self.settle(keys);
        }
    }

    /// Drops the stale keys in front.
    #[inline(always)]
    fn settle(&mut self, keys: &impl Keys) {
        self.settle_sorted(keys);
        if self.sorted.is_empty() || !self.early.is_empty() || !self.held.is_empty() {
            self.settle_the_rest(keys);
        }
    }

    #[inline(always)]
    fn settle_sorted(&mut self, keys: &impl Keys) {
        while self.sorted.front().is_some_and(|key| !keys.is_current(key)) {
            self.sorted.pop_front();
            self.fetched = self.fetched.saturating_sub(1);
            if self.fetched == 0 {
                self.fetch(keys);
            }
        }
    }

    /// A long batch has pushed its own first pages out of the TLB by the time they are needed.
    #[inline(never)]
    fn fetch(&mut self, keys: &impl Keys) {
        let next = self.sorted.as_slices().0;
        self.fetched = next.len().min(FETCHED);
        black_box(next[..self.fetched].iter().filter(|key| keys.is_current(key)).count());
    }

    #[inline(never)]
    fn settle_the_rest(&mut self, keys: &impl Keys) {
        for heap in [&mut self.early, &mut self.held] {
            while heap.peek().is_some_and(|key| !keys.is_current(&key.0)) {
                heap.pop();
            }
        }
        self.refill(keys);
    }

    fn refill<K: Keys>(&mut self, keys: &K) {
        while self.front().is_none() && self.wheel.len() > 0 {
            self.wheel.take_earliest(&mut self.marks, &Stale { keys, marks: self.wheel.len() });
            let mut batch = Vec::from(mem::take(&mut self.sorted));
            // The entries lie all over memory. A loop that does nothing but read them lets the
            // processor wait for many at once.
            let none = Key { deadline: 0, order: 0, slot: 0 };
            batch.extend(self.marks.drain(..).map(|mark| keys.key(mark.slot).unwrap_or(none)));
            // A stale mark may give a key twice, and the second is then stale in its turn.
            batch.retain(|key| {
                key.order != none.order && K::notch(key.deadline) <= self.wheel.cursor()
            });
            batch
                .sort_unstable_by_key(|key| i128::from(key.deadline) << 64 | i128::from(key.order));
            self.fetched = if batch.len() <= 4 * FETCHED { usize::MAX } else { 1 };
            self.sorted = batch.into();
        }
    }

    /// The earliest key that is due at `now` and no younger than `last_order`. It stays in front
    /// until its entry changes.
    #[inline(always)]
    pub(super) fn first_due(&mut self, now: i64, last_order: u64, keys: &impl Keys) -> Option<Key> {
        loop {
            let key = self.front().filter(|key| key.deadline <= now)?;
            if key.order <= last_order {
                return Some(key);
            }
            self.hold(key, keys);
        }
    }

    #[cold]
    fn hold(&mut self, key: Key, keys: &impl Keys) {
        if self.sorted.front() == Some(&key) {
            self.sorted.pop_front();
        } else {
            self.early.pop();
        }
        self.held.push(Reverse(key));
        self.settle(keys);
    }

    /// Lets the keys that an earlier drain held back fall due.
    pub(super) fn release(&mut self, keys: &impl Keys) {
        while let Some(Reverse(key)) = self.held.pop() {
            if keys.is_current(&key) {
                self.push(key, keys);
            }
        }
    }
}

/// Tells a wheel of so many marks which of them are stale.
struct Stale<'a, K> {
    keys: &'a K,
    marks: usize,
}

impl<K: Keys> Marked for Stale<'_, K> {
    fn notch_of(&self, slot: u32) -> Option<u64> {
        self.keys.key(slot).map(|key| K::notch(key.deadline))
    }

    fn thin(&self, bucket: &mut Vec<Mark>) {
        if self.marks - self.marks / 8 <= self.keys.entry_count() {
            return;
        }
        // `Vec::retain` would branch on each mark, and which were cancelled cannot be predicted.
        let mut kept = 0;
        for at in 0..bucket.len() {
            let mark = bucket[at];
            bucket[kept] = mark;
            kept += usize::from(self.keys.is_occupied(mark.slot));
        }
        bucket.truncate(kept);
    }
}
