//! `Charges`, as a bucket of own time.

use core::hint::select_unpredictable;

use crate::gameplay::own_time::*;
use crate::number::FP;
use crate::timer::{Frame, Span};

/// Charges that come back one at a time, such as three dashes with a recharge of 8 s each.
///
/// It is a bucket of own time that holds up to `max × recharge`, and each whole `recharge` in it is
/// a charge. A full bucket banks nothing, and a zero `recharge` is always full. With
/// [`Refill::All`], the next charge fills it. The default has a `max` of 0.
///
/// The bucket holds at most 2^44 ticks. If `max × recharge` is more, it is full with fewer than
/// `max` charges.
///
/// ```
/// use timer_runtime::gameplay::Charges;
/// use timer_runtime::{Frame, Span};
///
/// let mut frame = Frame::new(60);
/// let mut dash = Charges::new(&frame, 3, Span::seconds(8));
/// assert!(dash.try_use(&frame, 2));
/// frame.advance_by(10 * 60);
/// assert_eq!(dash.available(&frame), 2);
/// assert_eq!(dash.next_in(&frame), Span::ticks(6 * 60));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C)] // What `available` reads comes first, so that it usually shares a cache line.
pub struct Charges {
    /// The game tick on which `count` reaches `max`, or `i64::MAX` if it does not rise to it. The
    /// other fields determine it.
    pub(super) full_at: i64,
    /// The charges before `next`.
    pub(super) count: u32,
    pub(super) max: u32,
    /// The next charge. It is idle if the bucket was full at the last change.
    pub(super) next: ShortMark,
    /// The charges regained in the step of the last change.
    pub(super) recent: Recent,
    pub(super) factors: Factors,
    pub(super) recharge: Recharge,
}

/// A length in raw ticks, above a bit for [`Refill::All`]. A field for that would make `Charges` larger.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Recharge(u64);

impl Recharge {
    pub(super) const fn new(raw: u64, is_for_all: bool) -> Self {
        Self(raw << 1 | is_for_all as u64)
    }

    #[inline]
    pub(super) const fn raw(self) -> u64 {
        self.0 >> 1
    }

    pub(super) const fn with_raw(self, raw: u64) -> Self {
        Self::new(raw, self.is_for_all())
    }

    #[inline]
    pub(super) const fn is_for_all(self) -> bool {
        self.0 & 1 == 1
    }
}

/// How many [`Charges`] one recharge brings back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refill {
    /// One charge.
    #[default]
    One,
    /// All that are missing, as in a magazine. The recharge starts with the first use.
    All,
}

save_choice!(Refill as "gameplay::Refill" { One, All });
own_prototype!(Refill);

/// None is the default. A prototype stores an option, since serde's earlier output has no such field.
impl From<Option<Self>> for Refill {
    fn from(refill: Option<Self>) -> Self {
        refill.unwrap_or_default()
    }
}

impl Charges {
    /// A full bucket of `max` charges, each of which takes `recharge` to come back.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// let frame = Frame::new(60);
    /// let mut free = Charges::new(&frame, 2, Span::ZERO);
    /// assert!(free.try_use(&frame, 2) && free.is_full(&frame));
    /// ```
    pub fn new(frame: &Frame, max: u32, recharge: Span) -> Self {
        Self::holding(frame, max, max, recharge, Refill::One)
    }

    /// The charges that can be used now.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// let mut frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 3, Span::seconds(8));
    /// dash.try_use(&frame, 3);
    /// frame.advance_by(20 * 60);
    /// assert_eq!(dash.available(&frame), 2); // the third is half done
    /// ```
    #[inline]
    pub fn available(&self, frame: &Frame) -> u32 {
        self.available_at(now(frame))
    }

    /// The most charges that recharging and [`add`](Self::add) bring it to.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// # let frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 3, Span::seconds(8));
    /// dash.try_use(&frame, 1);
    /// assert_eq!(format!("{}/{}", dash.available(&frame), dash.max()), "2/3");
    /// ```
    #[inline]
    pub fn max(&self) -> u32 {
        self.max
    }

    /// The own time that one charge takes, in ticks.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Scale, Span, gameplay::Charges};
    /// # let frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 3, Span::seconds(8));
    /// dash.set_recharge(&frame, dash.recharge() * Scale::from(0.75)); // an upgrade
    /// assert_eq!(dash.recharge(), Span::ticks(6 * 60));
    /// ```
    #[inline]
    pub fn recharge(&self) -> Span {
        Span::from_raw_ticks(self.recharge.raw())
    }

    /// How many charges one recharge brings back.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::{Charges, Refill}};
    /// # let frame = Frame::new(60);
    /// let gun = Charges::new(&frame, 6, Span::seconds(2));
    /// let label = if gun.refill() == Refill::All { "magazine" } else { "shell by shell" };
    /// assert_eq!(label, "shell by shell");
    /// ```
    #[inline]
    pub fn refill(&self) -> Refill {
        if self.recharge.is_for_all() { Refill::All } else { Refill::One }
    }

    /// Changes how many charges one recharge brings back. The recharge goes on.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::{Charges, Refill}};
    /// let mut frame = Frame::new(60);
    /// let mut gun = Charges::new(&frame, 6, Span::seconds(2));
    /// gun.try_use(&frame, 6);
    /// frame.advance_by(60);
    /// gun.set_refill(&frame, Refill::All); // a speed loader
    /// frame.advance_by(60);
    /// assert_eq!(gun.available(&frame), 6);
    /// ```
    pub fn set_refill(&mut self, frame: &Frame, refill: Refill) {
        self.change(frame, |charges, level| {
            charges.recharge = Recharge::new(charges.recharge.raw(), refill == Refill::All);
            level
        });
    }

    /// Whether nothing is recharging.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// let mut frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 2, Span::ticks(100));
    /// dash.try_use(&frame, 2);
    /// frame.advance_by(199);
    /// assert!(!dash.is_full(&frame));
    /// frame.advance();
    /// assert!(dash.is_full(&frame));
    /// ```
    #[inline]
    pub fn is_full(&self, frame: &Frame) -> bool {
        match self.full_at {
            _ if self.next.tick == Mark::IDLE.tick => true,
            i64::MAX => self.level(now(frame)) >= self.capacity(),
            full_at => now(frame).tick >= full_at,
        }
    }

    /// Takes `count` charges, or none if there are too few. The part-made charge stays.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// let mut frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 2, Span::ticks(100));
    /// assert!(dash.try_use(&frame, 1));
    /// frame.advance_by(30);
    /// assert!(!dash.try_use(&frame, 2));
    /// assert!(dash.try_use(&frame, 1));
    /// assert_eq!(dash.next_in(&frame), Span::ticks(70));
    /// ```
    #[inline]
    pub fn try_use(&mut self, frame: &Frame, count: u32) -> bool {
        let has_enough = self.available(frame) >= count;
        if has_enough {
            self.change(frame, |charges, level| level - charges.time_of(count));
        }
        has_enough
    }

    /// Gives `count` charges. The part-made charge stays, unless the bucket is then full.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// # let frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 3, Span::seconds(8));
    /// dash.try_use(&frame, 1);
    /// dash.add(&frame, 5);
    /// assert_eq!(dash.available(&frame), 3);
    /// ```
    pub fn add(&mut self, frame: &Frame, count: u32) {
        self.change(frame, |charges, level| {
            (level + charges.time_of(count)).min(charges.capacity()).max(level)
        });
    }

    /// Gives `count` charges, even past the maximum. Nothing recharges until fewer than that are left.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// # let frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 3, Span::seconds(8));
    /// dash.overfill(&frame, 2);
    /// assert!(dash.try_use(&frame, 1) && dash.is_full(&frame));
    /// assert_eq!(dash.available(&frame), 4);
    /// ```
    pub fn overfill(&mut self, frame: &Frame, count: u32) {
        self.change(frame, |charges, level| level + charges.time_of(count));
    }

    /// Changes the time that a charge takes. The charges stay, and so does the fraction of the next.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// let mut frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 3, Span::ticks(100));
    /// dash.try_use(&frame, 2);
    /// frame.advance_by(25);
    /// dash.set_recharge(&frame, Span::ticks(40));
    /// assert_eq!((dash.available(&frame), dash.next_in(&frame)), (1, Span::ticks(30)));
    /// ```
    pub fn set_recharge(&mut self, frame: &Frame, recharge: Span) {
        let (old, recharge) = (*self, self.recharge.with_raw(raw_ticks(recharge, frame)));
        if recharge != old.recharge {
            self.change(frame, |charges, level| {
                charges.recharge = recharge;
                match old.recharge.raw() {
                    0 => charges.capacity(),
                    _ => mul_div(level, charges.time_of(1), old.time_of(1)).0,
                }
            });
        }
    }

    /// Takes so much off the recharge. What the next charge does not need goes to later ones.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// # let frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 3, Span::ticks(100));
    /// dash.try_use(&frame, 3);
    /// dash.shorten(&frame, Span::ticks(130));
    /// assert_eq!((dash.available(&frame), dash.next_in(&frame)), (1, Span::ticks(70)));
    /// ```
    pub fn shorten(&mut self, frame: &Frame, span: Span) {
        let (count, time) = (self.available(frame), exact(raw_ticks(span, frame)));
        self.change(frame, |charges, level| match level + time {
            due if due >= charges.full_from(count) => charges.capacity().max(level),
            due => due,
        });
    }

    /// Changes the most charges. What no longer fits is lost, and new room starts empty.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// # let frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 2, Span::ticks(100));
    /// dash.set_max(&frame, 3);
    /// assert_eq!((dash.available(&frame), dash.next_in(&frame)), (2, Span::ticks(100)));
    /// ```
    pub fn set_max(&mut self, frame: &Frame, max: u32) {
        self.change(frame, |charges, level| {
            // An overfill is lost only to a lower maximum.
            let is_lower = core::mem::replace(&mut charges.max, max) > max;
            if is_lower { level.min(charges.capacity()) } else { level }
        });
    }

    /// The own time until the next charge, rounded up; zero when full.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// let mut frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 3, Span::ticks(100));
    /// dash.try_use(&frame, 3);
    /// frame.advance_by(130);
    /// assert_eq!(dash.next_in(&frame), Span::ticks(70));
    /// ```
    pub fn next_in(&self, frame: &Frame) -> Span {
        let (count, level) = (self.available(frame), self.level(now(frame)));
        Span::from_raw_ticks(ceil_raw(self.level_after(count) - level))
    }

    /// The own time until the bucket is full, rounded up; zero when full.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// let mut frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 3, Span::ticks(100));
    /// dash.try_use(&frame, 2);
    /// frame.advance_by(30);
    /// assert_eq!(dash.full_in(&frame), Span::ticks(170));
    /// ```
    pub fn full_in(&self, frame: &Frame) -> Span {
        let (count, level) = (self.available(frame), self.level(now(frame)));
        Span::from_raw_ticks(ceil_raw(self.full_from(count) - level))
    }

    /// The game time until the next charge at the present speed; `None` if full or standing still.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// # let frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 3, Span::ticks(100));
    /// assert_eq!(dash.ends_in(&frame), None);
    /// dash.try_use(&frame, 1);
    /// dash.set_speed(&frame, 2);
    /// assert_eq!(dash.ends_in(&frame), Some(Span::ticks(50)));
    /// ```
    pub fn ends_in(&self, frame: &Frame) -> Option<Span> {
        self.next_event_after(now(frame)).map(|tick| span_until(tick, frame))
    }

    /// How much of the next charge is done, from 0 to 1; 1 when full.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, fp, gameplay::Charges};
    /// let mut frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 3, Span::ticks(100));
    /// dash.try_use(&frame, 3);
    /// frame.advance_by(125);
    /// assert_eq!(dash.fraction(&frame), fp!(0.25));
    /// ```
    pub fn fraction(&self, frame: &Frame) -> FP {
        match self.level(now(frame)) {
            level if level >= self.capacity() => FP::ONE,
            level => fraction(level % self.time_of(1), self.time_of(1)),
        }
    }

    /// How many charges came back during the frame's last step.
    ///
    /// The answer holds all through the frame, whatever changes the value. A change caps it at 65,535.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Charges};
    /// let mut frame = Frame::new(60);
    /// let mut dash = Charges::new(&frame, 3, Span::ticks(100));
    /// dash.try_use(&frame, 3);
    /// frame.advance_by(250);
    /// assert_eq!(dash.regained_this_tick(&frame), 2);
    /// frame.advance();
    /// assert_eq!(dash.regained_this_tick(&frame), 0);
    /// ```
    #[inline]
    pub fn regained_this_tick(&self, frame: &Frame) -> u32 {
        let since_change = self.available(frame).saturating_sub(self.available_at(previous(frame)));
        since_change.saturating_add(self.recent.events(frame).into())
    }

    pub(super) fn holding(
        frame: &Frame,
        count: u32,
        max: u32,
        recharge: Span,
        refill: Refill,
    ) -> Self {
        let recharge = Recharge::new(raw_ticks(recharge, frame), refill == Refill::All);
        let mut charges = Self { max, recharge, ..Self::default() };
        charges.set_level(now(frame), charges.time_of(count));
        charges
    }

    pub(in crate::gameplay) fn next_event_after(&self, now: Moment) -> Option<i64> {
        let mut settled = *self;
        if now.tick >= self.next.tick {
            settled.set_level(now, self.level(now));
        }
        settled.next.get().awaited_tick(self.factors)
    }

    #[inline]
    pub(super) fn available_at(&self, now: Moment) -> u32 {
        // Full and recharging buckets lie mixed in a list, so a branch between them mispredicts and
        // takes over twice as long. One comparison finds the ticks from `next` up to `full_at`.
        let since_next = now.tick.wrapping_sub(self.next.tick) as u64;
        if since_next < (self.full_at - self.next.tick) as u64 {
            return self.count_at(now);
        }
        select_unpredictable(now.tick >= self.full_at, self.max, self.count)
    }

    /// It is out of line so that a polling loop stays short.
    #[cold]
    #[inline(never)]
    fn count_at(&self, now: Moment) -> u32 {
        if self.full_at == i64::MAX {
            return self.count_in(self.level(now));
        }
        // Between `next` and `full_at` no limit applies, which makes this the short way.
        let due = self.next.due_past(now, self.factors.rate());
        self.count + 1 + if due < self.time_of(1) { 0 } else { self.count_in(due) }
    }

    pub(super) fn count_in(&self, level: Exact) -> u32 {
        // The narrow division is an instruction; the wide one is a call.
        match (u64::try_from(level), u64::try_from(self.time_of(1))) {
            (_, Ok(0)) => self.max,
            (Ok(level), Ok(recharge)) => (level / recharge) as u32,
            _ => (level / self.time_of(1)) as u32,
        }
    }

    pub(super) fn time_of(&self, count: u32) -> Exact {
        exact(self.recharge.raw()) * Exact::from(count)
    }

    pub(super) fn capacity(&self) -> Exact {
        self.time_of(self.max).min(LONGEST)
    }

    /// The level at which the charge after `count` comes, or the bucket is full.
    pub(super) fn level_after(&self, count: u32) -> Exact {
        (self.time_of(count) + self.time_of(1)).min(self.capacity())
    }

    /// The level at which time fills a bucket that holds `count`.
    fn full_from(&self, count: u32) -> Exact {
        if self.recharge.is_for_all() { self.level_after(count) } else { self.capacity() }
    }

    /// The own time in the bucket. It is above the capacity only after `overfill`.
    pub(super) fn level(&self, now: Moment) -> Exact {
        let (next, rate, least) = (self.next.get(), self.factors.rate(), self.time_of(self.count));
        if next == Mark::IDLE {
            return self.capacity().max(least);
        }
        let level = self.level_after(self.count) + next.past_at(now, rate);
        match (level + next.slack_at(now, rate)).max(least) {
            due if due >= self.full_from(self.count) => self.capacity(),
            due => level.max(self.time_of(self.count_in(due))),
        }
    }

    /// Lets `change` alter the bucket, and turn its level into the new one.
    pub(super) fn change(&mut self, frame: &Frame, change: impl FnOnce(&mut Self, Exact) -> Exact) {
        self.recent =
            Recent::new(frame, self.regained_this_tick(frame).try_into().unwrap_or(u16::MAX));
        let level = change(self, self.level(now(frame)));
        self.set_level(now(frame), level);
    }

    pub(super) fn set_level(&mut self, now: Moment, level: Exact) {
        let level = level.min(self.time_of(u32::MAX)).min(LONGEST);
        self.count = self.count_in(level);
        self.set_next(match self.level_after(self.count) - level {
            ..=0 => Mark::IDLE,
            left => Mark::after(now, left, self.factors.rate()),
        });
    }

    pub(super) fn set_next(&mut self, next: Mark) {
        let rest = self.full_from(self.count) - self.level_after(self.count);
        self.next = ShortMark::new(next);
        self.full_at = match next {
            // A bucket at the limit of 2^44 ticks never has all its charges.
            _ if self.time_of(self.max) > LONGEST => i64::MAX,
            Mark { tick: Mark::NEVER.., .. } => i64::MAX,
            _ => next.later_by(rest, self.factors.rate()).tick,
        };
    }
}

/// No charges and no room for any, with both factors 1.
impl Default for Charges {
    fn default() -> Self {
        let (next, recent, factors) = (ShortMark::new(Mark::IDLE), Recent::default(), Factors::ONE);
        Self {
            full_at: i64::MAX,
            count: 0,
            max: 0,
            next,
            recent,
            factors,
            recharge: Recharge::default(),
        }
    }
}
