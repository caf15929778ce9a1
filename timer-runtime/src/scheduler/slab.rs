//! The slab of entries, which is a scheduler's whole state.

use alloc::collections::BTreeMap;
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
    /// The highest generation of any slot, so that shrinking need not read the free ones.
    top_generation: u32,
    /// For each entry that shrinking has moved, its handle and its place, each under the other.
    pub(super) moved: BTreeMap<ScheduleHandle, ScheduleHandle>,
    /// A bit for each slot that holds an entry. Unlike the slots, these stay in the cache.
    waiting: Vec<u64>,
}

/// A slab of up to this many slots is not worth shrinking.
const FEW_SLOTS: usize = 1024;

/// New slots count from a generation below this, so that they have generations left.
pub(super) const FIRST_GENERATION_LIMIT: u32 = u32::MAX / 2;

/// Counts an insertion or a move.
#[inline]
pub(super) fn next_order(last_order: &mut u64) -> NonZeroU64 {
    let order = NonZeroU64::MIN.saturating_add(*last_order);
    *last_order = order.get();
    order
}

#[cold]
fn swapped(
    moved: &BTreeMap<ScheduleHandle, ScheduleHandle>,
    handle: ScheduleHandle,
) -> ScheduleHandle {
    moved.get(&handle).copied().unwrap_or(handle)
}

/// Forgets that the entry in `place` was moved, and gives its handle.
#[cold]
fn forget_move(
    moved: &mut BTreeMap<ScheduleHandle, ScheduleHandle>,
    place: ScheduleHandle,
) -> ScheduleHandle {
    moved.remove(&place).inspect(|handle| _ = moved.remove(handle)).unwrap_or(place)
}

/// Its methods take and give places. A place is an entry's handle, until shrinking moves the entry.
impl<P: Copy, T> Slab<P, T> {
    pub(super) const fn new() -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            last_order: 0,
            len: 0,
            first_generation: 0,
            top_generation: 0,
            moved: BTreeMap::new(),
            waiting: Vec::new(),
        }
    }

    pub(super) fn from_parts(slots: Vec<Slot<P, T>>, free: Vec<u32>, last_order: u64) -> Self {
        let bit = |slot: &Slot<P, T>| u64::from(matches!(slot, Slot::Waiting { .. }));
        let word = |run: &[_]| run.iter().rev().fold(0, |word, slot| word << 1 | bit(slot));
        let waiting: Vec<u64> = slots.chunks(64).map(word).collect();
        let len = waiting.iter().map(|word| word.count_ones() as usize).sum();
        let top_generation = slots.iter().map(Slot::generation).max().unwrap_or(0);
        Self { slots, free, last_order, len, top_generation, waiting, ..Self::new() }
    }

    /// Whether it is worth calling [`shrink`](Self::shrink).
    #[inline]
    pub(super) fn is_sparse(&self) -> bool {
        self.slots.len() > 32 * self.len && self.can_shrink()
    }

    /// It is out of line so that `cancel` stays short, and more of its cache misses overlap.
    #[cold]
    #[inline(never)]
    fn can_shrink(&self) -> bool {
        self.slots.len() > FEW_SLOTS
            && self.top_generation.max(self.first_generation) < FIRST_GENERATION_LIMIT
    }

    /// Moves the entries to the first slots, and gives back the others.
    #[cold]
    pub(super) fn shrink(&mut self) {
        // No handle that was given so far names a slot of a later generation.
        let latest = self.top_generation.max(self.first_generation);
        let (mut slots, mut moved) = (Vec::with_capacity(self.len), Vec::new());
        let words = (0_u32..).zip(&self.waiting).filter(|(_, word)| **word != 0);
        for slot in words.flat_map(|(at, _)| (0..64).map(move |bit| at * 64 + bit)) {
            if let Some(entry) = self.slots.get_mut(slot as usize)
                && let Slot::Waiting { generation, .. } = entry
            {
                let old = ScheduleHandle { slot, generation: mem::replace(generation, latest + 1) };
                let place = ScheduleHandle { slot: slots.len() as u32, generation: latest + 1 };
                let handle = swapped(&self.moved, old);
                moved.extend([(handle, place), (place, handle)]);
                slots.push(mem::replace(entry, Slot::Free { generation: 0 }));
            }
        }
        *self = Self {
            first_generation: latest,
            moved: BTreeMap::from_iter(moved),
            ..Self::from_parts(slots, Vec::new(), self.last_order)
        };
    }

    /// An entry's place for its handle, or the reverse. They are equal unless it was moved.
    #[inline]
    pub(super) fn swapped(&self, handle: ScheduleHandle) -> ScheduleHandle {
        if self.moved.is_empty() { handle } else { swapped(&self.moved, handle) }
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
        let order = next_order(&mut self.last_order);
        let (slot, generation);
        if let Some(free) = self.free.pop() {
            let place = &mut self.slots[free as usize];
            (slot, generation) = (free, place.generation() + 1);
            *place = Slot::Waiting { generation, order, deadline, value };
        } else {
            let count = u32::try_from(self.slots.len() + 1);
            slot = count.expect("a scheduler holds fewer than 2^32 entries") - 1;
            generation = self.first_generation + 1;
            if slot.is_multiple_of(64) {
                self.waiting.push(0);
            }
            self.slots.push(Slot::Waiting { generation, order, deadline, value });
        }
        // Inserting is limited by its stores, and `max` would add one.
        if generation > self.top_generation {
            self.top_generation = generation;
        }
        self.len += 1;
        self.flip_waiting(slot);
        ScheduleHandle { slot, generation }
    }

    /// The place of what a slot holds, or held last.
    #[inline]
    pub(super) fn place(&self, slot: u32) -> ScheduleHandle {
        ScheduleHandle { slot, generation: self.slots[slot as usize].generation() }
    }

    #[inline]
    pub(super) fn get(&self, place: ScheduleHandle) -> Option<(P, &T)> {
        match self.slots.get(place.slot as usize)? {
            Slot::Waiting { generation, deadline, value, .. }
                if *generation == place.generation =>
            {
                Some((*deadline, value))
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn get_mut(&mut self, place: ScheduleHandle) -> Option<(P, &mut T)> {
        match self.slots.get_mut(place.slot as usize)? {
            Slot::Waiting { generation, deadline, value, .. }
                if *generation == place.generation =>
            {
                Some((*deadline, value))
            }
            _ => None,
        }
    }

    /// Gives an entry a new deadline and the latest order, and returns the old deadline.
    #[inline]
    pub(super) fn move_to(&mut self, place: ScheduleHandle, to: P) -> Option<P> {
        let (old, _) = self.get(place)?;
        let latest = next_order(&mut self.last_order);
        if let Slot::Waiting { order, deadline, .. } = &mut self.slots[place.slot as usize] {
            (*order, *deadline) = (latest, to);
        }
        Some(old)
    }

    /// Gives the entry with its handle.
    #[inline]
    pub(super) fn remove(&mut self, place: ScheduleHandle) -> Option<(ScheduleHandle, P, T)> {
        self.get(place)?;
        let slot = &mut self.slots[place.slot as usize];
        let entry = mem::replace(slot, Slot::Free { generation: place.generation });
        let Slot::Waiting { deadline, value, .. } = entry else { return None };
        if slot.is_reusable() {
            self.free.push(place.slot);
        }
        self.len -= 1;
        self.flip_waiting(place.slot);
        let handle =
            if self.moved.is_empty() { place } else { forget_move(&mut self.moved, place) };
        Some((handle, deadline, value))
    }
}
