//! Handing back what is due.

use super::timeline::MOST_LANES;
use super::{FrameTimeline, ScheduleHandle, Scheduled, Scheduler, Timeline};
use crate::timer::{Frame, Span};

/// One drain of a [`Scheduler`], which does not borrow it. See [`Scheduler::begin_drain`].
#[derive(Clone, Copy, Debug)]
pub struct SchedulerDrain {
    now: [i64; MOST_LANES],
    /// Entries inserted or moved after this one wait for the next drain.
    last_order: u64,
}

impl<C: Timeline, T> Scheduler<C, T> {
    /// Takes out the entries that are due, in order. Those that are not asked for stay.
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
        for lane in 0..self.queues.len() {
            let (queue, keys) = self.lane(lane);
            queue.release(&keys);
        }
        SchedulerDrain { now: C::read(now), last_order: self.slab.last_order }
    }

    /// Takes out the next entry that was due when the drain began, and still is.
    #[inline]
    pub fn next_due(&mut self, drain: &SchedulerDrain) -> Option<Scheduled<C::Deadline, T>> {
        let handle = self.first_due(drain)?;
        self.remove(handle)
    }

    #[inline]
    fn first_due(&mut self, drain: &SchedulerDrain) -> Option<ScheduleHandle> {
        let key = (0..C::LANES.min(self.queues.len())).find_map(|lane| {
            let (queue, keys) = self.lane(lane);
            queue.first_due(drain.now[lane], drain.last_order, &keys)
        })?;
        Some(self.slab.handle(key.slot))
    }
}

impl<C: FrameTimeline, T> Scheduler<C, T> {
    /// A drain for entries that repeat: `fire` returns the time to the entry's next turn, or `None`
    /// to end it.
    ///
    /// The entry keeps its handle, and the time counts from its old deadline, so repeats do not
    /// drift. It fires once in a drain: if it is several turns behind, each drain makes up one.
    ///
    /// ```
    /// use timer_runtime::{Frame, GameScheduler, Span};
    ///
    /// let mut frame = Frame::new(60);
    /// let (mut guns, reload) = (GameScheduler::new(), Span::seconds(0.125));
    /// let gun = guns.insert(&frame, reload, 0);
    /// for _ in 0..3600 {
    ///     frame.advance();
    ///     guns.repeat(&frame, |due| {
    ///         *due.value += 1;
    ///         Some(reload)
    ///     });
    /// }
    /// assert_eq!(guns.cancel(gun), Some(480));
    /// ```
    #[inline]
    pub fn repeat(
        &mut self,
        frame: &Frame,
        mut fire: impl FnMut(Scheduled<C::Deadline, &mut T>) -> Option<Span>,
    ) {
        let drain = self.begin_drain(frame);
        while let Some(handle) = self.first_due(&drain)
            && let Some((point, value)) = self.slab.get_mut(handle)
        {
            match fire(Scheduled { handle, deadline: C::deadline(point), value }) {
                Some(span) => {
                    self.move_to_point(handle, C::after(C::locate(point).1, span, frame));
                }
                None => drop(self.remove(handle)),
            }
        }
    }
}
