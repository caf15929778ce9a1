//! The exact order of one clock's entries: a sorted front, refilled from the wheel.
//!
//! Deletion is lazy: the key of a cancelled or moved entry goes stale, and is dropped when it
//! reaches the front. The queue is only an index. It can be rebuilt from the entries, and it is
//! neither saved nor compared.

use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;

use super::key::{self, Entries, Key, ShortKey, unsigned};
use super::wheel::Wheel;

/// Below this many keys, no queue is worth rebuilding.
const SLACK: usize = 64;
/// How many entries are prefetched at a time. Many more would evict each other from the TLB.
const PREFETCHED: usize = 128;

/// Between calls, the first key of each part is current, and `sorted` and `early` are both empty
/// only if the wheel is. So the earliest entry is always known, whatever the time is.
#[derive(Clone, Default)]
pub(super) struct Queue {
    /// Keys up to the wheel's cursor.
    sorted: VecDeque<ShortKey>,
    /// How many at the front of `sorted` have had their entries prefetched.
    prefetched: usize,
    /// Keys up to the cursor that were added later, and do not belong at the end of `sorted`.
    early: BinaryHeap<Reverse<Key>>,
    /// Keys that fell due in the drain that added them, and wait for the next.
    held: BinaryHeap<Reverse<Key>>,
    wheel: Wheel,
    /// The order from which short keys count. A rebuild moves it up.
    base: u64,
    /// Space for sorting.
    scratch: Vec<ShortKey>,
}

impl Queue {
    /// The earliest key.
    pub(super) fn first(&self, entries: impl Entries) -> Option<Key> {
        self.front(entries).into_iter().chain(self.held.peek().map(|held| held.0)).min()
    }

    #[inline(always)]
    fn front(&self, entries: impl Entries) -> Option<Key> {
        let sorted = self.sorted.front().and_then(|short| entries.key(short.slot));
        match self.early.peek() {
            None => sorted,
            Some(Reverse(early)) => Some(sorted.map_or(*early, |sorted| sorted.min(*early))),
        }
    }

    #[inline(always)]
    fn has_front(&self) -> bool {
        !self.sorted.is_empty() || !self.early.is_empty()
    }

    /// `None` if the order is too far past the base.
    #[inline(always)]
    fn shorten(&self, key: Key) -> Option<ShortKey> {
        let order = key.order.saturating_sub(self.base).try_into().ok()?;
        Some(ShortKey { time: key.deadline as u32, order, slot: key.slot })
    }

    /// Adds the key of an entry that is already among `entries`.
    #[inline(always)]
    pub(super) fn push<E: Entries>(&mut self, key: Key, entries: E) {
        let time = unsigned(key.deadline);
        if time > self.wheel.cursor()
            && self.has_front()
            && self.wheel.len() < 2 * entries.slot_count()
            && let Some(short) = self.shorten(key)
        {
            self.wheel.push::<E>(short, time);
        } else {
            self.push_slow(key.deadline, key.order, key.slot, entries);
        }
    }

    /// It takes the key in parts, so that the fast path need not store it in memory.
    #[inline(never)]
    fn push_slow<E: Entries>(&mut self, deadline: i64, order: u64, slot: u32, entries: E) {
        let (key, time) = (Key { deadline, order, slot }, unsigned(deadline));
        let Some(short) = self.shorten(key) else { return self.rebuild(entries) };
        if !self.has_front() {
            self.wheel.start_at(time);
        }
        if time > self.wheel.cursor() {
            self.wheel.push::<E>(short, time);
        } else if time == self.wheel.cursor()
            && self.sorted.back().is_none_or(|last| last.order < short.order)
        {
            self.sorted.push_back(short);
        } else {
            self.early.push(Reverse(key));
        }
        // A rebuild reads every slot, so it waits until about as many calls have paid for it.
        let slots = entries.slot_count();
        let is_cursor_too_late = self.early.len() > slots / 16 + SLACK;
        let is_mostly_stale = self.wheel.len() + self.sorted.len() > 2 * slots + SLACK;
        if is_cursor_too_late || is_mostly_stale {
            self.rebuild(entries);
        }
    }

    #[cold]
    pub(super) fn rebuild<E: Entries>(&mut self, entries: E) {
        *self = Self { base: entries.last_order().saturating_sub(1 << 31), ..Self::default() };
        let keys = || (0..entries.slot_count() as u32).filter_map(|slot| entries.key(slot));
        self.wheel.start_at(keys().map(|key| unsigned(key.deadline)).min().unwrap_or(0));
        for key in keys() {
            let short = self.shorten(key).expect("no order is past the last");
            self.wheel.push::<E>(short, unsigned(key.deadline));
        }
        self.refill(entries);
    }

    /// Whether a key with this deadline is certainly in the wheel, where it may stay when stale.
    #[inline(always)]
    pub(super) fn is_in_wheel(&self, deadline: i64) -> bool {
        // A held key may be after the cursor of a wheel that has started afresh.
        unsigned(deadline) > self.wheel.cursor() && self.held.is_empty()
    }

    /// Must follow the removal or move of a slot's entry, unless its key is in the wheel. It drops
    /// the stale keys at the front.
    #[inline(always)]
    pub(super) fn forget(&mut self, slot: u32, entries: impl Entries) {
        if self.sorted.front().is_some_and(|short| short.slot == slot) {
            self.pop_sorted(entries);
            self.drop_stale_sorted(entries);
        }
        if self.sorted.is_empty() || !self.early.is_empty() || !self.held.is_empty() {
            self.drop_stale_slow(entries);
        }
    }

    #[inline(always)]
    fn drop_stale_sorted(&mut self, entries: impl Entries) {
        while self.sorted.front().is_some_and(|short| entries.expand(short, self.base).is_none()) {
            self.pop_sorted(entries);
        }
    }

    #[inline(always)]
    fn pop_sorted(&mut self, entries: impl Entries) {
        self.sorted.pop_front();
        self.prefetched = self.prefetched.saturating_sub(1);
        if self.prefetched == 0 {
            self.prefetch(entries);
        }
    }

    /// The entries are scattered over memory. A loop that only reads them lets the processor wait
    /// for many cache misses at once, which halves the time for a million cooldowns.
    #[inline(never)]
    fn prefetch(&mut self, entries: impl Entries) {
        let next = self.sorted.as_slices().0;
        self.prefetched = next.len().min(PREFETCHED);
        entries.prefetch(&next[..self.prefetched]);
    }

    #[inline(never)]
    fn drop_stale_slow(&mut self, entries: impl Entries) {
        for heap in [&mut self.early, &mut self.held] {
            while heap.peek().is_some_and(|key| !entries.is_current(&key.0)) {
                heap.pop();
            }
        }
        self.refill(entries);
    }

    fn refill(&mut self, entries: impl Entries) {
        while !self.has_front() && self.wheel.len() > 0 {
            let mut batch = Vec::from(mem::take(&mut self.sorted));
            self.wheel.take_earliest(&mut batch, entries, self.base);
            key::sort(&mut batch, &mut self.scratch, entries);
            self.sorted = batch.into();
            self.prefetch(entries);
            self.drop_stale_sorted(entries);
        }
    }

    /// The earliest key that is due at `now`. Keys that `must_wait` are held for the next drain.
    /// The key stays in front until its entry changes.
    #[inline(always)]
    pub(super) fn first_due(
        &mut self,
        now: i64,
        must_wait: impl Fn(&Key) -> bool,
        entries: impl Entries,
    ) -> Option<Key> {
        loop {
            let key = self.front(entries).filter(|key| key.deadline <= now)?;
            if !must_wait(&key) {
                return Some(key);
            }
            self.hold_front(entries);
        }
    }

    #[cold]
    fn hold_front(&mut self, entries: impl Entries) {
        let Some(key) = self.front(entries) else { return };
        if self.early.peek() == Some(&Reverse(key)) {
            self.early.pop();
        } else {
            self.pop_sorted(entries);
            self.drop_stale_sorted(entries);
        }
        self.held.push(Reverse(key));
        self.drop_stale_slow(entries);
    }

    /// Lets the keys that an earlier drain held back fall due.
    pub(super) fn release(&mut self, entries: impl Entries) {
        while let Some(Reverse(key)) = self.held.pop() {
            if entries.is_current(&key) {
                self.push(key, entries);
            }
        }
    }
}
