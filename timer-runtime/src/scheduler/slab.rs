//! The slab of entries, which is a scheduler's whole state.

use alloc::vec::Vec;
use core::mem;
use core::num::NonZeroU64;

/// Names one entry of a [`Scheduler`](super::Scheduler), through moves, clones and saves.
///
/// Once the entry has fired or been cancelled, the handle names nothing, for good. So does the
/// default. It means something only to the scheduler that gave it, and to copies of that one.
///
/// ```
/// use timer_runtime::{FrameScheduler, ScheduleHandle};
///
/// let mut actions = FrameScheduler::new();
/// let old: ScheduleHandle = actions.insert_at(5, "old");
/// actions.cancel(old);
/// actions.insert_at(5, "new");
/// assert!(!actions.contains(old) && !actions.contains(ScheduleHandle::default()));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScheduleHandle {
    pub(super) slot: u32,
    pub(super) generation: u32,
}

save_fields!(ScheduleHandle { slot: u32, generation: u32 });

/// A generation counts the entries that a slot has had. It is a field of both variants so that
/// the compiler can pack it beside a small value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Slot<P, T> {
    Free { generation: u32 },
    Waiting { generation: u32, order: NonZeroU64, deadline: P, value: T },
}

impl<P, T> Slot<P, T> {
    #[inline]
    pub(super) fn generation(&self) -> u32 {
        let (Self::Free { generation } | Self::Waiting { generation, .. }) = self;
        *generation
    }

    /// A slot whose generations have run out is never used again.
    #[inline]
    pub(super) fn is_reusable(&self) -> bool {
        matches!(self, Self::Free { generation } if *generation < u32::MAX)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Slab<P, T> {
    pub(super) slots: Vec<Slot<P, T>>,
    /// The reusable slots. The last goes first, while it is still in the cache.
    pub(super) free: Vec<u32>,
    /// The order of the latest insertion or move.
    pub(super) last_order: u64,
    pub(super) len: usize,
    /// The generation that a new slot counts from: the highest of any slot that was given back.
    pub(super) first_generation: u32,
    /// A bit for each slot that holds an entry. Unlike the slots, these stay in the cache.
    waiting: Vec<u64>,
}

/// A slab of up to this many slots is not worth shrinking.
const FEW_SLOTS: usize = 4096;

/// Counts an insertion or a move.
#[inline]
pub(super) fn next_order(last_order: &mut u64) -> NonZeroU64 {
    let order = NonZeroU64::MIN.saturating_add(*last_order);
    *last_order = order.get();
    order
}

impl<P: Copy, T> Slab<P, T> {
    pub(super) const fn new() -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            last_order: 0,
            len: 0,
            first_generation: 0,
            waiting: Vec::new(),
        }
    }

    pub(super) fn from_parts(
        slots: Vec<Slot<P, T>>,
        free: Vec<u32>,
        last_order: u64,
        first_generation: u32,
    ) -> Self {
        let bit = |slot: &Slot<P, T>| u64::from(matches!(slot, Slot::Waiting { .. }));
        let word = |run: &[_]| run.iter().rev().fold(0, |word, slot| word << 1 | bit(slot));
        let waiting: Vec<u64> = slots.chunks(64).map(word).collect();
        let len = waiting.iter().map(|word| word.count_ones() as usize).sum();
        Self { slots, free, last_order, len, first_generation, waiting }
    }

    /// Whether it may be worth calling [`shrink`](Self::shrink).
    #[inline]
    pub(super) fn is_sparse(&self) -> bool {
        self.slots.len() > FEW_SLOTS.max(4 * self.len)
    }

    /// Gives back the slots after the last entry, if that is at least half of them.
    pub(super) fn shrink(&mut self) -> bool {
        let words = self.waiting.iter().rposition(|word| *word != 0).map_or(0, |last| last + 1);
        let kept = words * 64;
        if kept > self.slots.len() / 2 {
            return false;
        }
        let generation =
            self.slots[kept..].iter().map(Slot::generation).fold(self.first_generation, u32::max);
        // New slots must have generations left.
        if generation > u32::MAX / 2 {
            return false;
        }
        self.first_generation = generation;
        self.slots.truncate(kept);
        self.slots.shrink_to_fit();
        self.waiting = self.waiting[..words].to_vec();
        self.free = self.free.iter().copied().filter(|slot| (*slot as usize) < kept).collect();
        true
    }

    #[inline]
    pub(super) fn is_waiting(&self, slot: u32) -> bool {
        self.waiting[slot as usize / 64] >> (slot % 64) & 1 == 1
    }

    #[inline]
    fn flip_waiting(&mut self, slot: u32) {
        self.waiting[slot as usize / 64] ^= 1 << (slot % 64);
    }

    #[inline]
    pub(super) fn insert(&mut self, deadline: P, value: T) -> ScheduleHandle {
        let slot = self.free.pop().unwrap_or_else(|| {
            let count = u32::try_from(self.slots.len() + 1);
            if self.slots.len().is_multiple_of(64) {
                self.waiting.push(0);
            }
            self.slots.push(Slot::Free { generation: self.first_generation });
            count.expect("a scheduler holds fewer than 2^32 entries") - 1
        });
        let order = next_order(&mut self.last_order);
        let place = &mut self.slots[slot as usize];
        let generation = place.generation() + 1;
        *place = Slot::Waiting { generation, order, deadline, value };
        self.len += 1;
        self.flip_waiting(slot);
        ScheduleHandle { slot, generation }
    }

    /// The handle of what a slot holds, or held last.
    #[inline]
    pub(super) fn handle(&self, slot: u32) -> ScheduleHandle {
        ScheduleHandle { slot, generation: self.slots[slot as usize].generation() }
    }

    #[inline]
    pub(super) fn get(&self, handle: ScheduleHandle) -> Option<(P, &T)> {
        match self.slots.get(handle.slot as usize)? {
            Slot::Waiting { generation, deadline, value, .. }
                if *generation == handle.generation =>
            {
                Some((*deadline, value))
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn get_mut(&mut self, handle: ScheduleHandle) -> Option<(P, &mut T)> {
        match self.slots.get_mut(handle.slot as usize)? {
            Slot::Waiting { generation, deadline, value, .. }
                if *generation == handle.generation =>
            {
                Some((*deadline, value))
            }
            _ => None,
        }
    }

    /// Gives an entry a new deadline and the latest order, and returns the old deadline.
    #[inline]
    pub(super) fn move_to(&mut self, handle: ScheduleHandle, to: P) -> Option<P> {
        let (old, _) = self.get(handle)?;
        let latest = next_order(&mut self.last_order);
        if let Slot::Waiting { order, deadline, .. } = &mut self.slots[handle.slot as usize] {
            (*order, *deadline) = (latest, to);
        }
        Some(old)
    }

    #[inline]
    pub(super) fn remove(&mut self, handle: ScheduleHandle) -> Option<(P, T)> {
        self.get(handle)?;
        let place = &mut self.slots[handle.slot as usize];
        let entry = mem::replace(place, Slot::Free { generation: handle.generation });
        let Slot::Waiting { deadline, value, .. } = entry else { return None };
        if place.is_reusable() {
            self.free.push(handle.slot);
        }
        self.len -= 1;
        self.flip_waiting(handle.slot);
        Some((deadline, value))
    }
}
