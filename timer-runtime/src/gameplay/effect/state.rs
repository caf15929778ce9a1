//! `TimedEffect` and its methods.

use super::progress::{Progress, Pulses};
use super::rules::Rules;
use crate::gameplay::own_time::*;
use crate::number::{FP, Scale};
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
    /// [`PULSED`] and [`EXPIRED`], for the step of the last change.
    pub(super) recent: Recent,
    pub(super) factors: Factors,
    /// From the next pulse to the next end; zero unless both will come.
    pub(super) pulse_to_end: Packed,
}

const PULSED: u16 = 1;
const EXPIRED: u16 = 2;
/// The bits from here up count how often pulses were taken, in any step.
const TAKEN: u16 = 4;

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
        self.change(frame, |progress| progress.apply(&rules, exact(rules.duration)));
    }

    /// Like [`apply`](Self::apply), with another duration for this application alone. An endless
    /// effect stays endless.
    ///
    /// No application cuts the time left short: [`shorten`](Self::shorten) does that.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let frame = Frame::new(60);
    /// let mut stun = TimedEffectPrototype::new(Span::ticks(100)).materialize(&frame);
    /// stun.apply_for(&frame, Span::ticks(30));
    /// stun.apply_for(&frame, Span::ticks(10)); // a weaker stun does not free its victim
    /// assert_eq!(stun.remaining(&frame), Some(Span::ticks(30)));
    /// ```
    pub fn apply_for(&mut self, frame: &Frame, duration: Span) {
        let (rules, duration) = (self.rules, exact(raw_ticks(duration, frame)));
        self.change(frame, |progress| progress.apply(&rules, duration));
    }

    /// Adds to the time left. False, and no change, if it is inactive or endless.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// # let frame = Frame::new(60);
    /// let mut rage = TimedEffectPrototype::new(Span::ticks(100)).materialize(&frame);
    /// assert!(!rage.extend(&frame, Span::ticks(30))); // a kill extends only an active rage
    /// rage.apply(&frame);
    /// assert!(rage.extend(&frame, Span::ticks(30)));
    /// assert_eq!(rage.remaining(&frame), Some(Span::ticks(130)));
    /// ```
    pub fn extend(&mut self, frame: &Frame, span: Span) -> bool {
        self.take_time(frame, -exact(raw_ticks(span, frame)))
    }

    /// Takes from the time left. False, and no change, if it is inactive or endless.
    ///
    /// The pulses of the time taken are lost. Shortened to nothing, it runs out as if by time;
    /// under [`Expiry::OneStack`](super::Expiry::OneStack) the rest comes off the next stack.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let frame = Frame::new(60);
    /// let mut curse = TimedEffectPrototype::new(Span::seconds(2)).materialize(&frame);
    /// curse.apply(&frame);
    /// assert!(curse.shorten(&frame, Span::seconds(2)) && curse.take_expired(&frame));
    /// ```
    pub fn shorten(&mut self, frame: &Frame, span: Span) -> bool {
        self.take_time(frame, exact(raw_ticks(span, frame)))
    }

    /// Takes up to `count` stacks, and says how many it took. Taking the last is like
    /// [`clear`](Self::clear).
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::TimedEffectPrototype};
    /// # let frame = Frame::new(60);
    /// let mut combo = TimedEffectPrototype::endless().with_max_stacks(5).materialize(&frame);
    /// (0..3).for_each(|_| combo.apply(&frame));
    /// let finisher_damage = 10 * combo.remove_stacks(&frame, 5);
    /// assert_eq!((finisher_damage, combo.is_active(&frame)), (30, false));
    /// ```
    pub fn remove_stacks(&mut self, frame: &Frame, count: u32) -> u32 {
        let count = count.min(self.stacks(frame));
        self.change(frame, |progress| match progress.stacks - count {
            0 => progress.clear(),
            left => progress.stacks = left,
        });
        count
    }

    /// Makes it pulse `speed` times in each period: haste that adds pulses and leaves the duration.
    ///
    /// The share of a period that is done stays. At any speed but 1, the period and the carry-over
    /// saturate at 2^24 ticks, which is three days at 60 Hz.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let rules = TimedEffectPrototype::new(Span::seconds(4)).with_period(Span::seconds(1));
    /// let mut poison = rules.with_active(true).materialize(&frame);
    /// poison.set_pulse_speed(&frame, 1.5);
    /// frame.advance_by(4 * 60);
    /// assert_eq!((poison.take_pulses(&frame).count, poison.is_active(&frame)), (6, false));
    /// ```
    pub fn set_pulse_speed(&mut self, frame: &Frame, speed: impl Into<Scale>) {
        self.change_rules(frame, self.rules.at_pulse_speed(speed.into()));
    }

    /// The pulses in each period. It starts at 1, and every other method keeps it.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Scale, Span, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let rules = TimedEffectPrototype::endless().with_period(Span::seconds(1));
    /// let mut regrowth = rules.with_active(true).materialize(&frame);
    /// regrowth.set_pulse_speed(&frame, regrowth.pulse_speed() + Scale::from(0.5));
    /// frame.advance_by(2 * 60);
    /// assert_eq!(regrowth.take_pulses(&frame).count, 3);
    /// ```
    pub fn pulse_speed(&self) -> Scale {
        self.rules.timing().pulse_speed
    }

    /// The stacks now; 0 if inactive.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::TimedEffectPrototype};
    /// # let frame = Frame::new(60);
    /// let mut sunder = TimedEffectPrototype::endless().with_max_stacks(5).materialize(&frame);
    /// sunder.apply(&frame);
    /// sunder.apply(&frame);
    /// let armour = 100 - 15 * sunder.stacks(&frame);
    /// assert_eq!(armour, 70);
    /// ```
    #[inline]
    pub fn stacks(&self, frame: &Frame) -> u32 {
        self.stacks_at(now(frame))
    }

    /// The most stacks that it can have.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::TimedEffectPrototype};
    /// # let frame = Frame::new(60);
    /// let mut chill = TimedEffectPrototype::endless().with_max_stacks(3).materialize(&frame);
    /// (0..4).for_each(|_| chill.apply(&frame));
    /// let is_frozen = chill.stacks(&frame) == chill.max_stacks();
    /// assert!(is_frozen);
    /// ```
    #[inline]
    pub fn max_stacks(&self) -> u32 {
        self.rules.max_stacks
    }

    /// Whether it has any stack.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut stun = TimedEffectPrototype::new(Span::ticks(10)).materialize(&frame);
    /// stun.apply(&frame);
    /// frame.advance_by(9);
    /// assert!(stun.is_active(&frame));
    /// frame.advance();
    /// assert!(!stun.is_active(&frame));
    /// ```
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

    /// The game time until stacks are next lost at the present speed. It is `None` if the effect is
    /// inactive, endless or standing still.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// # let frame = Frame::new(60);
    /// let mut curse = TimedEffectPrototype::new(Span::ticks(100)).materialize(&frame);
    /// curse.apply(&frame);
    /// curse.set_time_scale(&frame, 0.5); // its victim walks into a time bubble
    /// assert_eq!(curse.ends_in(&frame), Some(Span::ticks(200)));
    /// ```
    pub fn ends_in(&self, frame: &Frame) -> Option<Span> {
        let left = self.progress_at(now(frame)).end_in?;
        let end = Mark::after(now(frame), left, self.factors.rate()).awaited_tick(self.factors)?;
        Some(span_until(end, frame))
    }

    /// The fraction of the duration that is done, as a timer's: 0 when just applied or endless, and
    /// 1 when inactive. It stays 0 while more than the duration is left.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, fp, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut shield = TimedEffectPrototype::new(Span::seconds(4)).materialize(&frame);
    /// shield.apply(&frame);
    /// frame.advance_by(60);
    /// assert_eq!(shield.fraction(&frame), fp!(0.25));
    /// ```
    pub fn fraction(&self, frame: &Frame) -> FP {
        let duration = exact(self.rules.duration);
        match self.progress_at(now(frame)) {
            Progress { stacks: 0, .. } => FP::ONE,
            Progress { end_in, .. } => {
                end_in.map_or(FP::ZERO, |left| fraction(duration - left, duration))
            }
        }
    }

    /// The length of one application in ticks, or `None` if it is endless.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Scale, Span, gameplay::TimedEffectPrototype};
    /// # let frame = Frame::new(60);
    /// let mut stun = TimedEffectPrototype::new(Span::seconds(2)).materialize(&frame);
    /// let resisted = stun.duration().unwrap() * Scale::from(0.7);
    /// stun.apply_for(&frame, resisted);
    /// assert_eq!(stun.remaining(&frame), Some(Span::ticks(84)));
    /// ```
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
        self.settle(frame);
        // With nothing to take it writes nothing, which keeps the cache line clean.
        if self.pulses.count == 0 {
            return Pulses::default();
        }
        self.recent.add(TAKEN);
        core::mem::take(&mut self.pulses)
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
        self.settle(frame);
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
        self.change(frame, Progress::clear);
    }

    /// Whether a pulse fell during the frame's last step. It takes nothing.
    ///
    /// The answer holds all through the frame, whatever changes the value. A pulse on applying counts.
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
        // From a count of zero, so that a saturated one hides nothing.
        let count_at =
            |moment| Self { pulses: Pulses::default(), ..*self }.progress_at(moment).pulses.count;
        let is_next_a_pulse = || self.rules.timing().period > 0 && self.pulse_to_end.get() >= 0;
        let has_pulsed_since = || {
            (is_next_a_pulse() && previous(frame).tick < self.next.tick)
                || count_at(now(frame)) > count_at(previous(frame))
        };
        self.recent.events(frame) & PULSED != 0
            || now(frame).tick >= self.next.tick && has_pulsed_since()
    }

    /// Whether it ran out during the frame's last step. It takes nothing.
    ///
    /// The answer holds all through the frame, even if the effect is applied again.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut shield = TimedEffectPrototype::new(Span::ticks(10)).materialize(&frame);
    /// shield.apply(&frame);
    /// frame.advance_by(10);
    /// assert!(shield.has_expired_this_tick(&frame)); // play the sound
    /// frame.advance();
    /// assert!(!shield.has_expired_this_tick(&frame));
    /// ```
    #[inline]
    pub fn has_expired_this_tick(&self, frame: &Frame) -> bool {
        self.has_run_out(frame, || self.stacks(frame))
    }

    /// Whether it ran out in the last step. The stacks are asked for only if they may have changed.
    #[inline]
    fn has_run_out(&self, frame: &Frame, stacks: impl FnOnce() -> u32) -> bool {
        self.recent.events(frame) & EXPIRED != 0
            || now(frame).tick >= self.next.tick
                && stacks() == 0
                && self.stacks_at(previous(frame)) > 0
    }

    pub(in crate::gameplay) fn next_event_after(&self, now: Moment) -> Option<i64> {
        let mut settled = *self;
        if now.tick >= self.next.tick {
            settled.set_progress(now, self.progress_at(now));
        }
        settled.next.awaited_tick(self.factors)
    }

    fn takes(&self) -> u16 {
        self.recent.last_events() / TAKEN
    }

    fn take_time(&mut self, frame: &Frame, time: Exact) -> bool {
        let (rules, will_end) = (self.rules, self.is_active(frame) && !self.rules.is_endless);
        if will_end {
            self.change(frame, |progress| progress.shorten(&rules, time));
        }
        will_end
    }

    pub(super) fn change_rules(&mut self, frame: &Frame, rules: Rules) {
        if rules != self.rules {
            let old = self.rules;
            self.change(frame, |progress| progress.change_rules(&old, &rules));
            self.rules = rules;
        }
    }

    #[inline]
    fn stacks_at(&self, now: Moment) -> u32 {
        if now.tick < self.next.tick { self.stacks } else { self.stacks_after_next(now) }
    }

    /// It is out of line so that a polling loop stays short.
    #[cold]
    #[inline(never)]
    fn stacks_after_next(&self, now: Moment) -> u32 {
        self.progress_at(now).stacks
    }

    /// Brings the stored stacks, pulses and expiry up to this tick.
    #[inline]
    fn settle(&mut self, frame: &Frame) {
        if now(frame).tick >= self.next.tick {
            crate::timer::rarely();
            self.change(frame, |_| {});
        }
    }

    #[inline(never)]
    fn change(&mut self, frame: &Frame, change: impl FnOnce(&mut Progress)) {
        self.change_with_factors(frame, self.factors, change);
    }

    pub(super) fn change_with_factors(
        &mut self,
        frame: &Frame,
        factors: Factors,
        change: impl FnOnce(&mut Progress),
    ) {
        let before = self.progress_at(now(frame));
        let mut after = Progress { has_expired: false, ..before };
        change(&mut after);
        let has_pulsed = after.pulses != before.pulses || self.has_pulsed_this_tick(frame);
        let has_expired = after.has_expired || self.has_run_out(frame, || before.stacks);
        let events = u16::from(has_pulsed) * PULSED + u16::from(has_expired) * EXPIRED;
        self.recent = Recent::new(frame, self.takes() * TAKEN + events);
        after.has_expired |= before.has_expired;
        self.factors = factors;
        self.set_progress(now(frame), after);
    }

    pub(super) fn progress_at(&self, now: Moment) -> Progress {
        let Self { stacks, pulses, has_expired, rules, .. } = *self;
        let mut progress = Progress { stacks, pulses, has_expired, end_in: None, pulse_in: None };
        if self.next != Mark::IDLE {
            let next_in = (-self.next.past_at(now, self.factors.rate())).min(LONGEST);
            let gap = self.pulse_to_end.get();
            progress.end_in = rules.duration().map(|_| next_in + gap.max(0));
            progress.pulse_in = rules.period().map(|_| next_in - gap.min(0));
            progress.catch_up(&rules, self.next.slack_at(now, self.factors.rate()));
        }
        progress
    }

    pub(super) fn set_progress(&mut self, now: Moment, progress: Progress) {
        let [end_in, pulse_in] =
            [progress.end_in, progress.pulse_in].map(|left| left.map(|left| left.min(LONGEST)));
        let next_in = end_in.into_iter().chain(pulse_in).min();
        self.next = next_in.map_or(Mark::IDLE, |left| Mark::after(now, left, self.factors.rate()));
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
            recent: Recent::default(),
            factors: Factors::ONE,
            pulse_to_end: Packed::ZERO,
        }
    }
}

/// The pulses that an effect has waiting.
#[derive(Clone, Copy, Debug)]
pub struct Untaken {
    /// What `take_pulses` would give.
    pub all: Pulses,
    /// Those that may have fallen in the frame's last step.
    pub recent: Pulses,
    /// Changes each time that pulses are taken.
    pub takes: u16,
}

impl Untaken {
    /// `None` if it has none.
    #[inline]
    pub fn of(effect: &TimedEffect, frame: &Frame) -> Option<Self> {
        let at = |moment: Moment| match moment.tick < effect.next.tick {
            true => effect.pulses,
            false => effect.progress_at(moment).pulses,
        };
        let all = Some(at(now(frame))).filter(|all| all.count > 0)?;
        // A change in this step has added its pulses to the older ones.
        let is_mixed = effect.recent.events(frame) & PULSED != 0;
        let older = if is_mixed { Pulses::default() } else { at(previous(frame)) };
        let recent = Pulses { count: all.count - older.count, weight: all.weight - older.weight };
        Some(Self { all, recent, takes: effect.takes() })
    }
}
