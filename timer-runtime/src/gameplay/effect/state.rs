//! `TimedEffect` and its methods.

use super::progress::{Progress, Pulses};
use super::rules::Rules;
use crate::gameplay::own_time::*;
use crate::timer::{Frame, Span};

/// A buff or damage over time: a duration, stacks, and optional pulses.
///
/// Its rules come from a [`TimedEffectPrototype`](super::TimedEffectPrototype). Nothing is lost
/// by asking late: pulses and the expiry wait until they are taken, and each pulse has
/// the stacks of its own moment.
///
/// A pulse that falls exactly on an end counts, with the stacks from before that end. Time that has
/// passed comes first, so an application on the very tick of the end finds the effect over, and a
/// pulse on the tick of an application has the stacks from before it. The default never applies.
///
/// ```
/// use timer_runtime::gameplay::TimedEffectPrototype;
/// use timer_runtime::{Frame, Span, fp};
///
/// let mut frame = Frame::new(60);
/// let mut poison = TimedEffectPrototype::new(Span::seconds(12))
///     .with_period(Span::seconds(3))
///     .with_max_stacks(5)
///     .materialize(&frame);
///
/// poison.apply(&frame);
/// poison.apply(&frame);
/// frame.advance_by(3600);
/// let pulses = poison.take_pulses(&frame);
/// assert_eq!((pulses.count, pulses.weight), (4, fp!(8)));
/// assert!(poison.take_expired(&frame));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C)] // What the polling calls read comes first, so that it usually shares a cache line.
pub struct TimedEffect {
    /// The pulses before `next` that were not taken yet.
    pub(super) pulses: Pulses,
    /// The next pulse or end, whichever comes first. It is idle if neither will come.
    pub(super) next: Mark,
    /// The stacks before `next`.
    pub(super) stacks: u32,
    pub(super) has_expired: bool,
    pub(super) rules: Rules,
    pub(super) factors: Factors,
    /// From the next pulse to the next end; zero unless both will come.
    pub(super) pulse_to_end: Packed,
}

impl TimedEffect {
    /// Applies the effect once.
    ///
    /// An inactive effect gets one stack, and its first pulse comes a period from now. An active
    /// one gains a stack up to the limit and is refreshed, at the limit too; its pulses keep their
    /// rhythm. With a zero duration or zero `max_stacks` this does nothing.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut slow = TimedEffectPrototype::new(Span::ticks(100)).materialize(&frame);
    /// slow.apply(&frame);
    /// frame.advance_by(40);
    /// slow.apply(&frame);
    /// assert_eq!((slow.stacks(&frame), slow.remaining(&frame)), (1, Some(Span::ticks(100))));
    /// ```
    pub fn apply(&mut self, frame: &Frame) {
        let rules = self.rules;
        self.change(now(frame), |progress| progress.apply(&rules));
    }

    /// The stacks now; 0 if inactive.
    #[inline]
    pub fn stacks(&self, frame: &Frame) -> u32 {
        self.stacks_at(now(frame))
    }

    /// The most stacks that it can have.
    #[inline]
    pub fn max_stacks(&self) -> u32 {
        self.rules.max_stacks
    }

    /// Whether it has any stack.
    #[inline]
    pub fn is_active(&self, frame: &Frame) -> bool {
        self.stacks(frame) > 0
    }

    /// The own time until stacks are next lost, rounded up.
    ///
    /// It is zero if the effect is inactive, and `None` if it is active and endless.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let frame = Frame::new(60);
    /// let mut aura = TimedEffectPrototype::endless().materialize(&frame);
    /// assert_eq!(aura.remaining(&frame), Some(Span::ZERO));
    /// aura.apply(&frame);
    /// assert_eq!(aura.remaining(&frame), None);
    /// ```
    pub fn remaining(&self, frame: &Frame) -> Option<Span> {
        match self.progress_at(now(frame)) {
            Progress { stacks: 0, .. } => Some(Span::ZERO),
            Progress { end_in, .. } => end_in.map(|left| Span::from_raw_ticks(ceil_raw(left))),
        }
    }

    /// The length of one application in ticks, or `None` if it is endless.
    pub fn duration(&self) -> Option<Span> {
        self.rules.duration().map(Span::from_raw_ticks)
    }

    /// All the pulses since the last call, however late it is.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, fp, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut burn = TimedEffectPrototype::new(Span::seconds(5))
    ///     .with_period(Span::seconds(2))
    ///     .with_partial_last_pulse(true)
    ///     .with_active(true)
    ///     .materialize(&frame);
    /// frame.advance_by(600);
    /// assert_eq!(burn.take_pulses(&frame).weight, fp!(2.5));
    /// assert_eq!(burn.take_pulses(&frame).count, 0);
    /// ```
    #[inline]
    pub fn take_pulses(&mut self, frame: &Frame) -> Pulses {
        self.settle(now(frame));
        // With nothing to take it writes nothing, which keeps the cache line clean.
        if self.pulses.count == 0 { Pulses::default() } else { core::mem::take(&mut self.pulses) }
    }

    /// Whether it has run out since the last call, even if it was applied again.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut stun = TimedEffectPrototype::new(Span::ticks(10)).materialize(&frame);
    /// stun.apply(&frame);
    /// frame.advance_by(10);
    /// stun.apply(&frame);
    /// assert!(stun.take_expired(&frame) && stun.is_active(&frame));
    /// assert!(!stun.take_expired(&frame));
    /// ```
    #[inline]
    pub fn take_expired(&mut self, frame: &Frame) -> bool {
        self.settle(now(frame));
        self.has_expired && core::mem::take(&mut self.has_expired)
    }

    /// Ends it now, with no partial pulse and no expiry. What was already due can still be taken.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let rules = TimedEffectPrototype::endless().with_period(Span::ticks(10));
    /// let mut curse = rules.with_active(true).materialize(&frame);
    /// frame.advance_by(25);
    /// curse.clear(&frame);
    /// assert_eq!((curse.take_pulses(&frame).count, curse.take_expired(&frame)), (2, false));
    /// ```
    pub fn clear(&mut self, frame: &Frame) {
        self.change(now(frame), Progress::clear);
    }

    /// Whether a pulse fell during the frame's last step. It takes nothing.
    ///
    /// Ask before any `&mut` call on this frame, after which the answer is false.
    /// [`take_pulses`](Self::take_pulses) misses nothing.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let rules = TimedEffectPrototype::new(Span::ticks(20)).with_period(Span::ticks(10));
    /// let burn = rules.with_active(true).materialize(&frame);
    /// frame.advance_by(10);
    /// assert!(burn.has_pulsed_this_tick(&frame) && !burn.has_expired_this_tick(&frame));
    /// frame.advance_by(10);
    /// assert!(burn.has_pulsed_this_tick(&frame) && burn.has_expired_this_tick(&frame));
    /// ```
    #[inline]
    pub fn has_pulsed_this_tick(&self, frame: &Frame) -> bool {
        let count_at = |tick| self.progress_at(tick).pulses.count;
        now(frame) >= self.next.tick && count_at(now(frame)) > count_at(previous(frame))
    }

    /// Whether it ran out during the frame's last step. It takes nothing.
    ///
    /// Ask before any `&mut` call on this frame, after which the answer is false.
    /// [`take_expired`](Self::take_expired) misses nothing.
    #[inline]
    pub fn has_expired_this_tick(&self, frame: &Frame) -> bool {
        !self.is_active(frame) && self.stacks_at(previous(frame)) > 0
    }

    pub(in crate::gameplay) fn next_event_after(&self, tick: i64) -> Option<i64> {
        let mut settled = *self;
        settled.settle(tick);
        settled.next.awaited_tick(self.factors)
    }

    #[inline]
    fn stacks_at(&self, tick: i64) -> u32 {
        if tick < self.next.tick { self.stacks } else { self.stacks_after_next(tick) }
    }

    /// It is out of line so that a polling loop stays short.
    #[cold]
    #[inline(never)]
    fn stacks_after_next(&self, tick: i64) -> u32 {
        self.progress_at(tick).stacks
    }

    /// Brings the stored stacks, pulses and expiry up to this tick.
    #[inline]
    fn settle(&mut self, tick: i64) {
        if tick >= self.next.tick {
            crate::timer::rarely();
            self.change(tick, |_| {});
        }
    }

    #[inline(never)]
    fn change(&mut self, tick: i64, change: impl FnOnce(&mut Progress)) {
        let mut progress = self.progress_at(tick);
        change(&mut progress);
        self.set_progress(tick, progress);
    }

    pub(super) fn progress_at(&self, tick: i64) -> Progress {
        let Self { stacks, pulses, has_expired, rules, .. } = *self;
        let mut progress = Progress { stacks, pulses, has_expired, end_in: None, pulse_in: None };
        if self.next != Mark::IDLE {
            let next_in = (-self.next.past_at(tick, self.factors.rate())).min(LONGEST);
            let gap = self.pulse_to_end.get();
            progress.end_in = rules.duration().map(|_| next_in + gap.max(0));
            progress.pulse_in = rules.period().map(|_| next_in - gap.min(0));
            progress.catch_up(&rules);
        }
        progress
    }

    pub(super) fn set_progress(&mut self, tick: i64, progress: Progress) {
        let [end_in, pulse_in] =
            [progress.end_in, progress.pulse_in].map(|left| left.map(|left| left.min(LONGEST)));
        let next_in = end_in.into_iter().chain(pulse_in).min();
        self.next = next_in.map_or(Mark::IDLE, |left| Mark::after(tick, left, self.factors.rate()));
        self.pulse_to_end = Packed::new(end_in.zip(pulse_in).map_or(0, |(end, pulse)| end - pulse));
        Progress { stacks: self.stacks, pulses: self.pulses, has_expired: self.has_expired, .. } =
            progress;
    }

    pub(super) fn inactive(rules: Rules) -> Self {
        Self {
            pulses: Pulses::default(),
            next: Mark::IDLE,
            stacks: 0,
            has_expired: false,
            rules,
            factors: Factors::ONE,
            pulse_to_end: Packed::ZERO,
        }
    }
}
