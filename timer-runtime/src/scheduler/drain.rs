//! Draining the entries that are due.

use alloc::collections::BTreeSet;

use super::entries::{Lane, Scheduled, Scheduler};
use super::key::Key;
use super::queue::Queue;
use super::slab::{Slab, Slot, next_order};
use super::timeline::{FrameTimeline, MOST_LANES, Timeline};
use crate::timer::{Frame, Span};

/// One drain of a [`Scheduler`], which does not borrow it. See [`Scheduler::begin_drain`].
///
/// ```
/// use timer_runtime::{Frame, FrameScheduler, SchedulerDrain};
///
/// let mut actions = FrameScheduler::new();
/// let drain: SchedulerDrain = actions.begin_drain(&Frame::new(60));
/// actions.insert_at(0, "added after it began");
/// assert_eq!(actions.next_due(&drain), None);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SchedulerDrain {
    now: [i64; MOST_LANES],
    /// Entries inserted or moved after this one wait for the next drain.
    last_order: u64,
}

impl<C: Timeline, T> Scheduler<C, T> {
    /// Takes out the entries that are due, in order. If the iterator is dropped early, the rest stay.
    ///
    /// ```
    /// use timer_runtime::{Frame, FrameScheduler};
    ///
    /// let mut actions = FrameScheduler::new();
    /// actions.insert_at(0, "first");
    /// actions.insert_at(0, "second");
    /// assert_eq!(actions.drain(&Frame::new(60)).next().unwrap().value, "first");
    /// assert_eq!(actions.len(), 1);
    /// ```
    #[inline]
    #[must_use = "entries are taken out only as the iterator gives them"]
    pub fn drain<'a>(
        &'a mut self,
        now: &C::Now,
    ) -> impl Iterator<Item = Scheduled<C::Deadline, T>> + use<'a, C, T> {
        let drain = self.begin_drain(now);
        core::iter::from_fn(move || self.next_due(&drain))
    }

    /// Like [`drain`](Self::drain), but `fire` may change the scheduler.
    ///
    /// An entry that it cancels does not fire. One that it inserts or moves fires no earlier than
    /// the next drain, so every drain ends.
    ///
    /// ```
    /// use timer_runtime::{Frame, FrameScheduler, Span};
    ///
    /// let frame = Frame::new(60);
    /// let mut echoes = FrameScheduler::new();
    /// echoes.insert(&frame, Span::ZERO, 1);
    /// echoes.drain_with(&frame, |echoes, due| {
    ///     echoes.insert(&frame, Span::ZERO, due.value + 1);
    /// });
    /// assert_eq!(echoes.iter().next().map(|entry| *entry.value), Some(2));
    /// ```
    #[inline]
    pub fn drain_with(
        &mut self,
        now: &C::Now,
        mut fire: impl FnMut(&mut Self, Scheduled<C::Deadline, T>),
    ) {
        let drain = self.begin_drain(now);
        while let Some(due) = self.next_due(&drain) {
            fire(self, due);
        }
    }

    /// Begins a drain for [`next_due`](Self::next_due), between whose calls nothing is borrowed.
    /// Use it when entries need the world that the scheduler is part of.
    ///
    /// ```
    /// use timer_runtime::{Frame, GameScheduler, Span};
    ///
    /// #[derive(Default)]
    /// struct World {
    ///     gold: u32,
    ///     later: GameScheduler<Box<dyn FnOnce(&mut World)>>,
    /// }
    ///
    /// let (mut frame, mut world) = (Frame::new(60), World::default());
    /// world.later.insert(&frame, Span::seconds(1), Box::new(|world| world.gold += 5));
    ///
    /// frame.advance_by(60);
    /// let drain = world.later.begin_drain(&frame);
    /// while let Some(due) = world.later.next_due(&drain) {
    ///     (due.value)(&mut world);
    /// }
    /// assert_eq!(world.gold, 5);
    /// ```
    #[inline]
    pub fn begin_drain(&mut self, now: &C::Now) -> SchedulerDrain {
        self.release_held();
        SchedulerDrain { now: C::read(now), last_order: self.slab.last_order }
    }

    /// Takes out the next entry that was due when the drain began, and still is.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameScheduler};
    /// # let frame = Frame::new(60);
    /// let mut actions = FrameScheduler::new();
    /// actions.insert_at(0, "defuse");
    /// let bomb = actions.insert_at(0, "explode");
    /// let drain = actions.begin_drain(&frame);
    /// assert_eq!(actions.next_due(&drain).unwrap().value, "defuse");
    /// actions.cancel(bomb);
    /// assert_eq!(actions.next_due(&drain), None);
    /// ```
    #[inline]
    pub fn next_due(&mut self, drain: &SchedulerDrain) -> Option<Scheduled<C::Deadline, T>> {
        let key = (0..C::LANES.min(self.queues.len())).find_map(|lane| {
            let (queue, entries) = self.lane(lane);
            queue.first_due(drain.now[lane], |key| key.order > drain.last_order, entries)
        });
        let Some(key) = key else {
            self.shrink_if_sparse();
            return None;
        };
        self.remove(self.slab.place(key.slot))
    }

    #[inline]
    fn release_held(&mut self) {
        for lane in 0..self.queues.len() {
            let (queue, entries) = self.lane(lane);
            queue.release(entries);
        }
    }
}

impl<C: FrameTimeline, T> Scheduler<C, T> {
    /// A drain for entries that repeat: `fire` returns the time to the entry's next turn, or `None`
    /// to end it.
    ///
    /// The entry keeps its handle, and the time counts from its old deadline, so repeats do not
    /// drift. Every turn that is due fires, so no entry falls behind after a long step.
    ///
    /// The turns of all entries fire in order of deadline, as they would over single steps, and the
    /// call takes time for each. An entry that asks for a zero interval waits for the next drain,
    /// so every drain ends.
    ///
    /// ```
    /// use timer_runtime::{Frame, GameScheduler, Span};
    ///
    /// let mut frame = Frame::new(60);
    /// let (mut guns, reload) = (GameScheduler::new(), Span::seconds(0.2));
    /// let gun = guns.insert(&frame, reload, 0);
    ///
    /// frame.set_game_time_scale(20);
    /// frame.advance_by(60);
    /// guns.repeat(&frame, |due| {
    ///     *due.value += 1;
    ///     Some(reload)
    /// });
    /// assert_eq!(guns.cancel(gun), Some(100));
    /// ```
    #[inline]
    pub fn repeat(
        &mut self,
        frame: &Frame,
        fire: impl FnMut(Scheduled<C::Deadline, &mut T>) -> Option<Span>,
    ) {
        self.release_held();
        if let Some(queue) = self.queues.first_mut() {
            repeat_due::<C, T>(&mut self.slab, queue, frame, fire);
        }
        self.shrink_if_sparse();
    }
}

/// It takes the slab and the queue apart, so that the compiler knows that they do not alias.
fn repeat_due<C: FrameTimeline, T>(
    slab: &mut Slab<C::Point, T>,
    queue: &mut Queue,
    frame: &Frame,
    mut fire: impl FnMut(Scheduled<C::Deadline, &mut T>) -> Option<Span>,
) {
    let now = C::read(frame)[0];
    // The entries that asked for a zero interval.
    let mut stalled = BTreeSet::new();
    while let Some(Key { slot, .. }) =
        queue.first_due(now, |key| stalled.contains(&key.slot), Lane::<C, T> { slab, lane: 0 })
    {
        let handle = slab.swapped(slab.place(slot));
        let Slot::Waiting { order, deadline, value, .. } = &mut slab.slots[slot as usize] else {
            unreachable!("a due entry is waiting");
        };
        let Some(span) = fire(Scheduled { handle, deadline: C::deadline(*deadline), value }) else {
            let _ended = slab.remove(slab.place(slot));
            queue.forget(slot, Lane::<C, T> { slab, lane: 0 });
            continue;
        };
        let next = C::after(C::locate(*deadline).1, span, frame);
        if next == *deadline {
            stalled.insert(slot);
        }
        (*order, *deadline) = (next_order(&mut slab.last_order), next);
        let key = Key { deadline: C::locate(next).1, order: slab.last_order, slot };
        let entries = Lane::<C, T> { slab, lane: 0 };
        queue.forget(slot, entries);
        queue.push(key, entries);
    }
}
