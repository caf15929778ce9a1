//! `Pool` and its methods.

use super::rules::Rules;
use crate::gameplay::own_time::*;
use crate::number::FP;
use crate::timer::{Axis, Frame, Span};

/// An amount that regenerates, such as mana, stamina, energy or a shield.
///
/// Its rules come from a [`PoolPrototype`](super::PoolPrototype). The amount is kept exactly, so
/// three thirds make a whole, and reads as an [`FP`] that is rounded down. A negative amount going in
/// means zero. The default has a `max` of 0.
///
/// An amount saturates at [`FP::MAX`].
///
/// ```
/// use timer_runtime::gameplay::PoolPrototype;
/// use timer_runtime::{Frame, Span, fp};
///
/// let mut frame = Frame::new(60);
/// let rules = PoolPrototype::new(100).with_regen(5).with_delay(Span::seconds(2));
/// let mut mana = rules.materialize(&frame);
///
/// assert!(mana.try_spend(&frame, 60));
/// frame.advance_by(3 * 60);
/// assert_eq!(mana.value(&frame), fp!(45));
/// assert_eq!(mana.time_until(&frame, 60), Some(Span::ticks(3 * 60)));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C)] // What `value` reads of a resting pool comes first.
pub struct Pool {
    /// The game tick from which regeneration has nothing more to do, or `i64::MAX`. The other
    /// fields determine it, and `limit` too.
    pub(super) rests_at: i64,
    /// The value from then on.
    pub(super) limit: FP,
    pub(super) rules: Rules,
    /// The amount at `start`.
    pub(super) amount: Amount,
    pub(super) factors: Factors,
    /// The moment from which it regenerates.
    pub(super) start: ShortMark,
    /// The game ticks on which it last became full and empty, up to the last change.
    pub(super) filled_at: i64,
    pub(super) emptied_at: i64,
}

/// An exact amount. `rest` is the part of one raw `FP` beyond `whole`, over the exact `per`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, packed(4))]
pub(super) struct Amount {
    pub(super) whole: FP,
    pub(super) rest: Packed,
}

impl From<FP> for Amount {
    fn from(whole: FP) -> Self {
        Self { whole, rest: Packed::ZERO }
    }
}

impl Amount {
    const ZERO: Self = Self { whole: FP::ZERO, rest: Packed::ZERO };

    fn plus(self, more: FP) -> Self {
        Self { whole: self.whole + more, ..self }.clamp(Self::ZERO, FP::MAX.into())
    }
}

impl Pool {
    /// A game tick before any step.
    pub(super) const LONG_AGO: i64 = -1;

    /// The amount now, rounded down.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let mana = PoolPrototype::new(100).with_regen(5).with_start(0).materialize(&frame);
    /// frame.advance_by(30);
    /// assert_eq!(mana.value(&frame), fp!(2.5));
    /// ```
    #[inline]
    pub fn value(&self, frame: &Frame) -> FP {
        let now = now(frame);
        if now.tick >= self.rests_at {
            return self.limit;
        }
        self.narrow_value(now).unwrap_or_else(|| self.amount_at(now).whole)
    }

    /// The most that regeneration and [`add`](Self::add) bring it to.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// # let frame = Frame::new(60);
    /// let mut health = PoolPrototype::new(80).with_start(10).materialize(&frame);
    /// health.add(&frame, health.max() / 4); // a potion heals 25%
    /// assert_eq!(health.value(&frame), fp!(30));
    /// ```
    #[inline]
    pub fn max(&self) -> FP {
        self.rules.max
    }

    /// What it gains in each `per` of own time. It may be negative.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut mana = PoolPrototype::new(100).with_regen(5).with_start(0).materialize(&frame);
    /// mana.set_regen(&frame, mana.regen() + fp!(3)); // a ring
    /// frame.advance_by(60);
    /// assert_eq!(mana.value(&frame), fp!(8));
    /// ```
    #[inline]
    pub fn regen(&self) -> FP {
        self.rules.regen
    }

    /// The value over the maximum, for a bar: from 0 to 1, and 1 when overfilled.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// # let frame = Frame::new(60);
    /// let mut health = PoolPrototype::new(80).materialize(&frame);
    /// health.drain(&frame, 20);
    /// assert_eq!(health.fraction(&frame), fp!(0.75));
    /// ```
    pub fn fraction(&self, frame: &Frame) -> FP {
        fraction(self.value(frame).raw().into(), self.max().raw().into())
    }

    /// Whether it holds the maximum or more.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let ultimate = PoolPrototype::new(100).with_regen(10).with_start(0).materialize(&frame);
    /// frame.advance_by(10 * 60 - 1);
    /// assert!(!ultimate.is_full(&frame));
    /// frame.advance();
    /// assert!(ultimate.is_full(&frame));
    /// ```
    #[inline]
    pub fn is_full(&self, frame: &Frame) -> bool {
        self.value(frame) >= self.max()
    }

    /// Whether it holds nothing at all.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let breath = PoolPrototype::new(30).with_regen(-1).materialize(&frame);
    /// frame.advance_by(30 * 60);
    /// assert!(breath.is_empty(&frame));
    /// ```
    pub fn is_empty(&self, frame: &Frame) -> bool {
        self.amount_at(now(frame)) == Amount::ZERO
    }

    /// Takes `amount`, or nothing if there is too little. A loss starts the delay again.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// # let frame = Frame::new(60);
    /// let mut mana = PoolPrototype::new(100).materialize(&frame);
    /// assert!(mana.try_spend(&frame, 60) && !mana.try_spend(&frame, 60));
    /// assert_eq!(mana.value(&frame), fp!(40));
    /// ```
    #[inline]
    pub fn try_spend(&mut self, frame: &Frame, amount: impl Into<FP>) -> bool {
        let amount = amount.into();
        let has_enough = self.value(frame) >= amount;
        if has_enough {
            self.drain(frame, amount);
        }
        has_enough
    }

    /// Takes up to `amount`, and says how much it took. It starts the delay again even if the pool
    /// was empty, so a shield under fire stays down.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// # let frame = Frame::new(60);
    /// let mut shield = PoolPrototype::new(30).materialize(&frame);
    /// assert_eq!(fp!(50) - shield.drain(&frame, 50), fp!(20)); // what gets through
    /// ```
    pub fn drain(&mut self, frame: &Frame, amount: impl Into<FP>) -> FP {
        let amount = amount.into().max(FP::ZERO);
        let taken = amount.min(self.value(frame));
        if amount > FP::ZERO {
            self.change(frame, |pool, wait| {
                (pool.amount, *wait) = (pool.amount.plus(-amount), exact(pool.rules.delay));
            });
        }
        taken
    }

    /// Gives up to the maximum, and says how much it gave. A delay goes on.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// # let frame = Frame::new(60);
    /// let mut health = PoolPrototype::new(100).with_start(80).materialize(&frame);
    /// let healed = health.add(&frame, 50);
    /// assert_eq!(healed, fp!(20));
    /// ```
    pub fn add(&mut self, frame: &Frame, amount: impl Into<FP>) -> FP {
        let (amount, before) = (amount.into().max(FP::ZERO), self.value(frame));
        self.change(frame, |pool, _| {
            pool.amount = pool.amount.plus(amount).min(pool.max().into()).max(pool.amount);
        });
        self.value(frame) - before
    }

    /// Gives `amount`, even past the maximum. Up there it gains nothing, and a negative `regen`
    /// wears it down.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut armour = PoolPrototype::new(100).with_regen(-5).materialize(&frame);
    /// armour.overfill(&frame, 50);
    /// frame.advance_by(2 * 60);
    /// assert_eq!(armour.value(&frame), fp!(140));
    /// ```
    pub fn overfill(&mut self, frame: &Frame, amount: impl Into<FP>) {
        let amount = amount.into().max(FP::ZERO);
        self.change(frame, |pool, _| pool.amount = pool.amount.plus(amount));
    }

    /// Changes the maximum. What no longer fits is lost, and new room starts empty.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// # let frame = Frame::new(60);
    /// let mut health = PoolPrototype::new(100).materialize(&frame);
    /// health.set_max(&frame, 60); // a curse
    /// health.set_max(&frame, 100); // and its cure
    /// assert_eq!(health.value(&frame), fp!(60));
    /// ```
    pub fn set_max(&mut self, frame: &Frame, max: impl Into<FP>) {
        let max = max.into().max(FP::ZERO);
        if max != self.max() {
            self.change(frame, |pool, _| {
                if max < pool.max() {
                    pool.amount = pool.amount.min(max.into());
                }
                pool.rules.max = max;
            });
        }
    }

    /// Changes what it gains in each `per`, from now on. That loses nothing, so it is safe to call
    /// on every frame.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut stamina = PoolPrototype::new(100).materialize(&frame);
    /// stamina.set_regen(&frame, -20); // sprinting
    /// frame.advance_by(2 * 60);
    /// stamina.set_regen(&frame, 5); // walking
    /// frame.advance_by(2 * 60);
    /// assert_eq!(stamina.value(&frame), fp!(70));
    /// ```
    pub fn set_regen(&mut self, frame: &Frame, regen: impl Into<FP>) {
        let regen = regen.into();
        if regen != self.regen() {
            self.change(frame, |pool, _| pool.rules.regen = regen);
        }
    }

    /// The own time until it holds `amount`, delay included and rounded up.
    ///
    /// It is zero if it holds that much now, and `None` if it never will by itself.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::PoolPrototype};
    /// # let frame = Frame::new(60);
    /// let mana = PoolPrototype::new(100).with_regen(5).with_start(20).materialize(&frame);
    /// assert_eq!(mana.time_until(&frame, 30), Some(Span::ticks(2 * 60)));
    /// assert_eq!(mana.time_until(&frame, 101), None);
    /// ```
    pub fn time_until(&self, frame: &Frame, amount: impl Into<FP>) -> Option<Span> {
        let amount = amount.into();
        if self.value(frame) >= amount {
            return Some(Span::ZERO);
        }
        let time = self.time_to(amount).filter(|_| amount <= self.limit)?;
        let left = time - self.start.get().past_at(now(frame), self.factors.rate());
        Some(Span::from_raw_ticks(ceil_raw(left.max(1))))
    }

    /// The game time until it is full, or empty under a negative `regen`, at the present speed. It
    /// is `None` if it is there already or stands still.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::PoolPrototype};
    /// # let frame = Frame::new(60);
    /// let mut fuel = PoolPrototype::new(100).with_regen(-10).materialize(&frame);
    /// fuel.set_speed(&frame, 2); // the afterburner
    /// assert_eq!(fuel.ends_in(&frame), Some(Span::ticks(5 * 60)));
    /// ```
    pub fn ends_in(&self, frame: &Frame) -> Option<Span> {
        self.next_event_after(now(frame)).map(|tick| span_until(tick, frame))
    }

    /// Whether it became full during the frame's last step, by time or by a method.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let ultimate = PoolPrototype::new(10).with_regen(10).with_start(0).materialize(&frame);
    /// frame.advance_by(60);
    /// assert!(ultimate.has_filled_this_tick(&frame)); // play the chime
    /// frame.advance();
    /// assert!(!ultimate.has_filled_this_tick(&frame));
    /// ```
    #[inline]
    pub fn has_filled_this_tick(&self, frame: &Frame) -> bool {
        frame.reading(Axis::Game).just_reached(self.limits_reached(now(frame)).0)
    }

    /// Whether it became empty during the frame's last step, by time or by a method.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::PoolPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut shield = PoolPrototype::new(30).materialize(&frame);
    /// shield.drain(&frame, 50);
    /// assert!(shield.has_emptied_this_tick(&frame)); // shatter it
    /// frame.advance();
    /// shield.drain(&frame, 50);
    /// assert!(!shield.has_emptied_this_tick(&frame));
    /// ```
    #[inline]
    pub fn has_emptied_this_tick(&self, frame: &Frame) -> bool {
        frame.reading(Axis::Game).just_reached(self.limits_reached(now(frame)).1)
    }

    pub(super) fn new(rules: Rules, amount: Amount, start: Mark, factors: Factors) -> Self {
        let (rests_at, limit) = (i64::MAX, FP::ZERO);
        let (filled_at, emptied_at) = (Self::LONG_AGO, Self::LONG_AGO);
        let start = ShortMark::new(start);
        let mut pool =
            Self { rests_at, limit, rules, amount, start, factors, filled_at, emptied_at };
        pool.set_start(start.get());
        pool
    }

    pub(in crate::gameplay) fn next_event_after(&self, now: Moment) -> Option<i64> {
        let end = Mark { tick: self.rests_at, ..Mark::ZERO }.awaited_tick(self.factors);
        end.filter(|end| *end > now.tick && self.is_moving())
    }

    /// The same, or the tick that shows a limit which a method reached while the clock stood still.
    pub(in crate::gameplay) fn next_report(&self, now: Moment) -> Option<i64> {
        let deferred = Some(self.filled_at.max(self.emptied_at)).filter(|tick| *tick > now.tick);
        deferred.or_else(|| self.next_event_after(now))
    }

    /// The usual case of `amount_at`, whose numbers fit 64 bits. That takes half the time.
    #[inline]
    fn narrow_value(&self, now: Moment) -> Option<FP> {
        let time = self.start.narrow_past_at(now, self.factors.rate())?;
        let per = u64::try_from(exact(self.rules.per)).ok()?;
        let (regen, rest) = (self.regen().raw(), self.amount.rest.get() as u64);
        let change = |head_start: u64| {
            let exact =
                u128::from(time) * u128::from(regen.unsigned_abs()) + u128::from(head_start);
            i64::try_from(exact.checked_div(per.into())?).ok().map(FP::from_raw)
        };
        Some(match regen {
            0.. => (self.amount.whole + change(rest)?).min(self.limit),
            _ => (self.amount.whole - change(per - 1 - rest)?).max(FP::ZERO),
        })
    }

    /// Whether time takes the amount anywhere.
    #[inline]
    fn is_moving(&self) -> bool {
        if self.regen() < FP::ZERO {
            self.amount > Amount::ZERO
        } else {
            self.limit > { self.amount.whole }
        }
    }

    /// `filled_at` and `emptied_at`, with what time has done since the last change.
    #[inline]
    fn limits_reached(&self, now: Moment) -> (i64, i64) {
        match now.tick >= self.rests_at && self.is_moving() {
            true if self.limit > { self.amount.whole } => (self.rests_at, self.emptied_at),
            true => (self.filled_at, self.rests_at),
            false => (self.filled_at, self.emptied_at),
        }
    }

    /// The own time from `start` until the amount has risen or fallen to `goal`, if it moves.
    fn time_to(&self, goal: FP) -> Option<Exact> {
        self.is_moving().then_some(())?;
        let (Amount { whole, rest }, regen) = (self.amount, i128::from(self.regen().raw()));
        let distance = i128::from(goal.raw().abs_diff(whole.raw()));
        let (time, left_over) = mul_div(distance, exact(self.rules.per), regen.abs());
        let left_over = left_over - rest.get() * regen.signum();
        Some(time - (-left_over).div_euclid(regen.abs()))
    }

    pub(super) fn amount_at(&self, now: Moment) -> Amount {
        if now.tick >= self.rests_at {
            return self.limit.into();
        }
        let time = self.start.get().past_at(now, self.factors.rate());
        if time <= 0 || !self.is_moving() {
            return self.amount;
        }
        let (regen, per) = (i128::from(self.regen().raw()), exact(self.rules.per));
        let (whole, rest) = mul_div(time, regen.abs(), per);
        let whole = i128::from(self.amount.whole.raw()) + whole * regen.signum();
        let (whole, rest) = match self.amount.rest.get() + rest * regen.signum() {
            rest if rest < 0 => (whole - 1, rest + per),
            rest if rest >= per => (whole + 1, rest - per),
            rest => (whole, rest),
        };
        let amount = Amount { whole: FP::saturating(whole), rest: Packed::new(rest) };
        if regen > 0 { amount.min(self.limit.into()) } else { amount.max(Amount::ZERO) }
    }

    /// The own time for which regeneration still waits.
    pub(super) fn wait_at(&self, now: Moment) -> Exact {
        (-self.start.get().past_at(now, self.factors.rate())).clamp(0, LONGEST)
    }

    /// Brings the amount up to now, and lets `change` alter the pool and its wait.
    pub(super) fn change(&mut self, frame: &Frame, change: impl FnOnce(&mut Self, &mut Exact)) {
        let (now, clock) = (now(frame), frame.reading(Axis::Game));
        let mut wait = self.wait_at(now);
        (self.filled_at, self.emptied_at) = self.limits_reached(now);
        self.amount = self.amount_at(now);
        let limits =
            |pool: &Self| ({ pool.amount.whole } >= pool.max(), pool.amount == Amount::ZERO);
        let before = limits(self);
        change(self, &mut wait);
        // A clock that stood still cannot show the event, so it waits for the next move.
        let tick = now.tick + i64::from(clock.stood_still());
        if limits(self).0 && !before.0 {
            self.filled_at = tick;
        }
        if limits(self).1 && !before.1 {
            self.emptied_at = tick;
        }
        self.set_start(Mark::after(now, wait, self.factors.rate()));
    }

    fn set_start(&mut self, start: Mark) {
        self.start = ShortMark::new(start);
        self.limit = match self.regen().raw() {
            ..0 => FP::ZERO,
            0 => self.amount.whole,
            _ => self.max().max(self.amount.whole),
        };
        self.rests_at = match self.time_to(self.limit) {
            Some(0) => start.tick,
            Some(time) => start.later_by(time.min(WIDEST << 17), self.factors.rate()).tick,
            None if self.amount.rest == Packed::ZERO => i64::MIN,
            None => i64::MAX,
        };
    }
}
