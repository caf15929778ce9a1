//! `Scheduler`: adding, moving, finding and removing entries.

use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::hint::black_box;
use core::num::NonZeroU64;

use super::key::{Entries, Key, ShortKey};
use super::queue::Queue;
use super::slab::{ScheduleHandle, Slab, Slot};
use super::timeline::{FrameTimeline, Timeline};
use crate::timer::{Frame, OnFrames, OnGameTicks, Span};

/// A [`Scheduler`] on frames, which runs on through slow motion and the game's pause.
///
/// ```
/// use timer_runtime::{Frame, FrameScheduler, Span};
///
/// let (mut frame, mut actions) = (Frame::new(60), FrameScheduler::new());
/// actions.insert(&frame, Span::seconds(1), "end the pause");
/// frame.set_game_time_scale(0);
/// frame.advance_by(60);
/// assert_eq!(actions.drain(&frame).count(), 1);
/// ```
pub type FrameScheduler<T> = Scheduler<OnFrames, T>;
/// A [`Scheduler`] on game ticks, which slows down and pauses with the game.
///
/// ```
/// use timer_runtime::{Frame, GameScheduler, Span};
///
/// let (mut frame, mut actions) = (Frame::new(60), GameScheduler::new());
/// actions.insert(&frame, Span::seconds(1), "explode");
/// frame.set_game_time_scale(0.5);
/// frame.advance_by(119);
/// assert_eq!(actions.drain(&frame).count(), 0);
/// ```
pub type GameScheduler<T> = Scheduler<OnGameTicks, T>;

/// Holds many deadlines and hands back those that are due, by deadline and then by insertion.
///
/// An entry may be data or a boxed callback. With data the scheduler is `Clone` and
/// [`Save`](crate::Save), and a copy goes on exactly like the original, down to the handles that it
/// gives. `save::resume` and `save::catch_up` keep the order, even where a lower rate merges two
/// deadlines.
///
/// ```
/// use timer_runtime::{Frame, GameScheduler, Span};
///
/// let mut frame = Frame::new(60);
/// let mut actions = GameScheduler::new();
/// actions.insert(&frame, Span::seconds(2), "explode");
/// actions.insert(&frame, Span::seconds(1), "beep");
/// let dud = actions.insert(&frame, Span::seconds(1), "fizzle");
/// actions.cancel(dud);
///
/// frame.advance_by(120);
/// let due: Vec<_> = actions.drain(&frame).map(|due| due.value).collect();
/// assert_eq!(due, ["beep", "explode"]);
/// ```
///
/// # Cost
/// It is a hierarchical timing wheel over a slab. On average, each method takes a time that does
/// not depend on how many entries wait or on how far the clock has jumped, either way. The work is
/// uneven: once in 64 frames it sorts the next 64 frames' entries into finer buckets, and once in
/// 4,096 frames those of the next 4,096.
///
/// A clone, a save and a checksum cover every slot of the slab. When fewer than one in 32 of more
/// than 1,024 slots is in use, the entries move together and the other slots are given back.
/// Handles stay valid.
#[derive(Clone)]
pub struct Scheduler<C: Timeline, T> {
    pub(super) slab: Slab<C::Point, T>,
    /// One for each lane, from the first insertion on.
    pub(super) queues: Vec<Queue>,
}

/// An entry of a [`Scheduler`], with its value or a reference to it.
///
/// ```
/// use timer_runtime::{Frame, FrameScheduler, Scheduled};
///
/// let (mut frame, mut actions) = (Frame::new(60), FrameScheduler::new());
/// actions.insert_at(10, "late");
/// frame.advance_by(25);
/// let Scheduled { deadline, value, .. } = actions.drain(&frame).next().unwrap();
/// assert_eq!((frame.number() - deadline, value), (15, "late"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Scheduled<D, T> {
    /// What its insertion returned.
    pub handle: ScheduleHandle,
    /// When it is due. One that a load put before frame 0 gives frame 0.
    pub deadline: D,
    /// What was inserted.
    pub value: T,
}

/// The entries on one clock.
pub(super) struct Lane<'a, C: Timeline, T> {
    pub(super) slab: &'a Slab<C::Point, T>,
    pub(super) lane: usize,
}

// It is passed by value, so that a fast path need not store it for the slow one.
impl<C: Timeline, T> Copy for Lane<'_, C, T> {}

impl<C: Timeline, T> Clone for Lane<'_, C, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: Timeline, T> Entries for Lane<'_, C, T> {
    const BUCKET_BITS: u32 = C::BUCKET_BITS;

    #[inline]
    fn slot_count(&self) -> usize {
        self.slab.slots.len()
    }

    #[inline]
    fn key(&self, slot: u32) -> Option<Key> {
        match self.slab.slots[slot as usize] {
            Slot::Waiting { order, deadline, .. }
                if C::LANES == 1 || C::locate(deadline).0 == self.lane =>
            {
                Some(Key { deadline: C::locate(deadline).1, order: order.get(), slot })
            }
            _ => None,
        }
    }

    /// Half of all 32-byte slots span two cache lines, so this reads a field at each end.
    #[inline]
    fn prefetch(&self, keys: &[ShortKey]) {
        let slots = self.slab.slots.as_slice();
        black_box(keys.iter().fold(0, |sum, key| match slots[key.slot as usize] {
            Slot::Waiting { generation, order, .. } => sum ^ u64::from(generation) ^ order.get(),
            Slot::Free { .. } => sum,
        }));
    }

    #[inline]
    fn last_order(&self) -> u64 {
        self.slab.last_order
    }

    #[inline]
    fn entry_count(&self) -> usize {
        self.slab.len
    }

    #[inline]
    fn is_occupied(&self, slot: u32) -> bool {
        self.slab.is_waiting(slot)
    }
}

impl<C: Timeline, T> Scheduler<C, T> {
    /// An empty scheduler. It allocates nothing yet.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameScheduler, Span};
    /// let mut frame = Frame::new(60);
    /// let mut actions = GameScheduler::new();
    /// actions.insert(&frame, Span::seconds(3), "respawn");
    /// frame.advance_by(3 * 60);
    /// assert!(actions.drain(&frame).map(|due| due.value).eq(["respawn"]));
    /// ```
    pub const fn new() -> Self {
        Self { slab: Slab::new(), queues: Vec::new() }
    }

    /// An empty scheduler with capacity for this many entries.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameScheduler};
    /// let mut frame = Frame::new(60);
    /// let mut regrowth = FrameScheduler::with_capacity(1000);
    /// (1..=1000).for_each(|bush| _ = regrowth.insert_at(bush * 10, bush));
    /// frame.advance_by(60);
    /// assert_eq!(regrowth.drain(&frame).count(), 6);
    /// ```
    pub fn with_capacity(entries: usize) -> Self {
        let mut scheduler = Self::new();
        scheduler.slab.slots.reserve(entries);
        scheduler
    }

    /// How many entries wait. One that is due counts until it is drained.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameScheduler};
    /// let mut frame = Frame::new(60);
    /// let mut spawns = FrameScheduler::new();
    /// (1..=3).for_each(|wave| _ = spawns.insert_at(wave * 60, wave));
    /// frame.advance_by(60);
    /// assert_eq!(spawns.len(), 3);
    /// assert_eq!((spawns.drain(&frame).count(), spawns.len()), (1, 2));
    /// ```
    #[inline]
    pub fn len(&self) -> usize {
        self.slab.len
    }

    /// Whether no entry waits.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameScheduler};
    /// let mut frame = Frame::new(60);
    /// let mut spawns = FrameScheduler::new();
    /// spawns.insert_at(90, "boss");
    /// while !spawns.is_empty() {
    ///     frame.advance();
    ///     spawns.drain(&frame).for_each(drop);
    /// }
    /// assert_eq!(frame.number(), 90);
    /// ```
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds an entry. If its deadline has passed, the next drain gives it.
    ///
    /// ```
    /// use timer_runtime::{Frame, FrameScheduler};
    ///
    /// let (mut frame, mut actions) = (Frame::new(60), FrameScheduler::new());
    /// frame.advance_by(100);
    /// actions.insert_at(40, "overdue");
    /// assert_eq!(actions.drain(&frame).count(), 1);
    /// ```
    ///
    /// # Panics
    /// If 2^32 − 1 entries wait already.
    #[inline]
    pub fn insert_at(&mut self, deadline: C::Deadline, value: T) -> ScheduleHandle {
        self.insert_point(C::point(deadline), value)
    }

    /// Gives an entry another deadline, behind those that have it already. It keeps its handle.
    /// False if the entry has fired or been cancelled.
    ///
    /// ```
    /// use timer_runtime::FrameScheduler;
    ///
    /// let mut actions = FrameScheduler::new();
    /// let moved = actions.insert_at(1, "moved");
    /// actions.insert_at(9, "there first");
    /// assert!(actions.move_to(moved, 9));
    /// assert!(actions.iter().map(|entry| *entry.value).eq(["there first", "moved"]));
    /// ```
    #[inline]
    pub fn move_to(&mut self, handle: ScheduleHandle, deadline: C::Deadline) -> bool {
        self.move_to_point(handle, C::point(deadline))
    }

    /// Takes an entry out. `None` if it has fired or been cancelled.
    ///
    /// ```
    /// use timer_runtime::FrameScheduler;
    ///
    /// let mut actions = FrameScheduler::new();
    /// let fuse = actions.insert_at(60, "explode");
    /// assert_eq!([actions.cancel(fuse), actions.cancel(fuse)], [Some("explode"), None]);
    /// ```
    #[inline]
    pub fn cancel(&mut self, handle: ScheduleHandle) -> Option<T> {
        let entry = self.remove(self.slab.swapped(handle))?;
        self.shrink_if_sparse();
        Some(entry.value)
    }

    /// Cancels every entry. Their handles stay stale.
    ///
    /// ```
    /// use timer_runtime::FrameScheduler;
    ///
    /// let mut actions = FrameScheduler::new();
    /// actions.insert_at(60, "explode");
    /// actions.clear();
    /// assert!(actions.is_empty());
    /// assert_ne!(actions, FrameScheduler::new(), "it knows which handles are stale");
    /// ```
    pub fn clear(&mut self) {
        self.retain(|_| false);
    }

    /// Cancels the entries for which `keep` is false. It sees them all, not in firing order.
    ///
    /// ```
    /// use timer_runtime::FrameScheduler;
    ///
    /// let mut actions = FrameScheduler::new();
    /// (1..=4).for_each(|unit| _ = actions.insert_at(60, unit));
    /// actions.retain(|entry| *entry.value != 3);
    /// assert_eq!(actions.len(), 3);
    /// ```
    pub fn retain(&mut self, mut keep: impl FnMut(Scheduled<C::Deadline, &T>) -> bool) {
        for slot in 0..self.slab.slots.len() as u32 {
            if self.in_slot(slot).is_some_and(|entry| !keep(entry)) {
                self.remove(self.slab.place(slot));
            }
        }
        self.shrink_if_sparse();
    }

    /// Whether the entry still waits.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameScheduler};
    /// let mut frame = Frame::new(60);
    /// let mut actions = FrameScheduler::new();
    /// let fuse = actions.insert_at(60, "explode");
    /// assert!(actions.contains(fuse)); // it can still be defused
    /// frame.advance_by(60);
    /// actions.drain(&frame).for_each(drop);
    /// assert!(!actions.contains(fuse));
    /// ```
    #[inline]
    pub fn contains(&self, handle: ScheduleHandle) -> bool {
        self.get(handle).is_some()
    }

    /// A waiting entry's deadline and value.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameScheduler, Span};
    /// # let frame = Frame::new(60);
    /// let mut builds = FrameScheduler::new();
    /// let job = builds.insert(&frame, Span::seconds(2), "tower");
    /// let entry = builds.get(job).unwrap();
    /// assert_eq!((*entry.value, entry.deadline), ("tower", 120));
    /// ```
    #[inline]
    pub fn get(&self, handle: ScheduleHandle) -> Option<Scheduled<C::Deadline, &T>> {
        let (point, value) = self.slab.get(self.slab.swapped(handle))?;
        Some(Scheduled { handle, deadline: C::deadline(point), value })
    }

    /// A waiting entry's value, to change.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameScheduler};
    /// let mut frame = Frame::new(60);
    /// let mut delayed_damage = FrameScheduler::new();
    /// let doom = delayed_damage.insert_at(60, 10);
    /// *delayed_damage.get_mut(doom).unwrap() += 5; // a second hit adds to it
    /// frame.advance_by(60);
    /// assert!(delayed_damage.drain(&frame).map(|due| due.value).eq([15]));
    /// ```
    #[inline]
    pub fn get_mut(&mut self, handle: ScheduleHandle) -> Option<&mut T> {
        self.slab.get_mut(self.slab.swapped(handle)).map(|(_, value)| value)
    }

    /// Every waiting entry in firing order. This sorts them, so it is for tools, not each frame.
    ///
    /// ```
    /// use timer_runtime::FrameScheduler;
    ///
    /// let mut actions = FrameScheduler::new();
    /// actions.insert_at(9, "later");
    /// actions.insert_at(2, "sooner");
    /// assert!(actions.iter().map(|entry| entry.deadline).eq([2, 9]));
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = Scheduled<C::Deadline, &T>> {
        let places = firing_order::<C, T>(&self.slab.slots);
        places.into_iter().filter_map(|(_, _, slot)| self.in_slot(slot))
    }

    fn in_slot(&self, slot: u32) -> Option<Scheduled<C::Deadline, &T>> {
        self.get(self.slab.swapped(self.slab.place(slot)))
    }

    #[inline]
    pub(super) fn lane(&mut self, lane: usize) -> (&mut Queue, Lane<'_, C, T>) {
        (&mut self.queues[lane], Lane { slab: &self.slab, lane })
    }

    pub(crate) fn first_in_lane(&self, lane: usize) -> Option<C::Deadline> {
        let key = self.queues.get(lane)?.first(Lane::<C, T> { slab: &self.slab, lane })?;
        self.in_slot(key.slot).map(|entry| entry.deadline)
    }

    #[inline]
    fn insert_point(&mut self, point: C::Point, value: T) -> ScheduleHandle {
        if self.queues.is_empty() {
            self.make_queues();
        }
        let handle = self.slab.insert(point, value);
        self.enqueue_latest(handle.slot, point);
        handle
    }

    #[inline]
    pub(super) fn shrink_if_sparse(&mut self) {
        if self.slab.is_sparse() {
            self.slab.shrink();
            self.rebuild_queues();
        }
    }

    /// Makes the queues afresh from the entries.
    #[cold]
    pub(super) fn rebuild_queues(&mut self) {
        self.queues = Vec::new();
        if !self.is_empty() {
            self.make_queues();
            for lane in 0..C::LANES {
                let (queue, entries) = self.lane(lane);
                queue.rebuild(entries);
            }
        }
    }

    #[cold]
    fn make_queues(&mut self) {
        self.queues = alloc::vec![Queue::default(); C::LANES];
    }

    #[inline(always)]
    fn move_to_point(&mut self, handle: ScheduleHandle, point: C::Point) -> bool {
        let place = self.slab.swapped(handle);
        let Some(old) = self.slab.move_to(place, point) else { return false };
        self.forget(place.slot, old);
        self.enqueue_latest(place.slot, point);
        true
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, place: ScheduleHandle) -> Option<Scheduled<C::Deadline, T>> {
        let (handle, point, value) = self.slab.remove(place)?;
        self.forget(place.slot, point);
        Some(Scheduled { handle, deadline: C::deadline(point), value })
    }

    #[inline(always)]
    fn enqueue_latest(&mut self, slot: u32, point: C::Point) {
        let (lane, deadline) = C::locate(point);
        let key = Key { deadline, order: self.slab.last_order, slot };
        let (queue, entries) = self.lane(lane);
        queue.push(key, entries);
    }

    /// Tells the queue that an entry no longer has this deadline.
    #[inline(always)]
    fn forget(&mut self, slot: u32, old: C::Point) {
        let (lane, deadline) = C::locate(old);
        let (queue, entries) = self.lane(lane);
        if !queue.is_in_wheel(deadline) {
            queue.forget(slot, entries);
        }
    }
}

impl<C: FrameTimeline, T> Scheduler<C, T> {
    /// Adds an entry that is due after `delay`, rounded as a timer on the same clock rounds it.
    ///
    /// ```
    /// use timer_runtime::{Frame, FrameScheduler, Span};
    ///
    /// let (frame, mut actions) = (Frame::new(60), FrameScheduler::new());
    /// let beep = actions.insert(&frame, Span::seconds(0.01), "beep");
    /// assert_eq!(actions.get(beep).unwrap().deadline, 1, "0.6 frames round up");
    /// ```
    ///
    /// # Panics
    /// If 2^32 − 1 entries wait already.
    #[inline]
    pub fn insert(&mut self, frame: &Frame, delay: Span, value: T) -> ScheduleHandle {
        self.insert_point(C::after(C::read(frame)[0], delay, frame), value)
    }

    /// Like [`move_to`](Self::move_to), to `delay` from now.
    ///
    /// ```
    /// use timer_runtime::{Frame, FrameScheduler, Span};
    ///
    /// let (mut frame, mut actions) = (Frame::new(60), FrameScheduler::new());
    /// let idle = actions.insert(&frame, Span::seconds(5), "go idle");
    /// frame.advance_by(100);
    /// assert!(actions.reschedule(&frame, idle, Span::seconds(5)));
    /// assert_eq!(actions.next_deadline(), Some(400));
    /// ```
    #[inline]
    pub fn reschedule(&mut self, frame: &Frame, handle: ScheduleHandle, delay: Span) -> bool {
        self.move_to_point(handle, C::after(C::read(frame)[0], delay, frame))
    }

    /// The time until a waiting entry is due; zero if it is overdue.
    ///
    /// ```
    /// use timer_runtime::{Frame, FrameScheduler, Span};
    ///
    /// let (mut frame, mut actions) = (Frame::new(60), FrameScheduler::new());
    /// let fuse = actions.insert_at(10, "explode");
    /// frame.advance_by(25);
    /// assert_eq!(actions.remaining(&frame, fuse), Some(Span::ticks(0)));
    /// actions.cancel(fuse);
    /// assert_eq!(actions.remaining(&frame, fuse), None);
    /// ```
    pub fn remaining(&self, frame: &Frame, handle: ScheduleHandle) -> Option<Span> {
        let (point, _) = self.slab.get(self.slab.swapped(handle))?;
        Some(C::span((C::locate(point).1 - C::read(frame)[0]).max(0) as u64))
    }

    /// The earliest deadline, in constant time.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameScheduler};
    /// let mut frame = Frame::new(60);
    /// let mut actions = FrameScheduler::new();
    /// actions.insert_at(900, "dawn");
    /// actions.insert_at(300, "raid");
    /// frame.advance_by(actions.next_deadline().unwrap() - frame.number()); // skip the wait
    /// assert!(actions.drain(&frame).map(|due| due.value).eq(["raid"]));
    /// ```
    pub fn next_deadline(&self) -> Option<C::Deadline> {
        self.first_in_lane(0)
    }
}

impl<C: Timeline, T> Default for Scheduler<C, T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Equal schedulers have the same entries and will give the same handles.
impl<C: Timeline, T: PartialEq> PartialEq for Scheduler<C, T> {
    fn eq(&self, other: &Self) -> bool {
        self.slab == other.slab
    }
}

impl<C: Timeline, T: Eq> Eq for Scheduler<C, T> {}

impl<C: Timeline, T: Hash> Hash for Scheduler<C, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.slab.hash(state);
    }
}

impl<C: Timeline, T: fmt::Debug> fmt::Debug for Scheduler<C, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", C::NAME)?;
        f.debug_list().entries(self.iter()).finish()
    }
}

/// Each entry's lane and time, order and slot, sorted.
pub(super) fn firing_order<C: Timeline, T>(
    slots: &[Slot<C::Point, T>],
) -> Vec<((usize, i64), NonZeroU64, u32)> {
    let places = slots.iter().zip(0..).filter_map(|(slot, at)| match slot {
        Slot::Waiting { order, deadline, .. } => Some((C::locate(*deadline), *order, at)),
        Slot::Free { .. } => None,
    });
    let mut places: Vec<_> = places.collect();
    places.sort_unstable();
    places
}
