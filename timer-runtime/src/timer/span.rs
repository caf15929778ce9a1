//! A length of time that does not depend on an update rate.

use core::cmp::Ordering;
use core::ops::{Div, DivAssign, Mul, MulAssign};
use core::time::Duration;

use super::{Axis, Frame, NANOS_PER_SECOND, Seconds, Ticks};
use crate::number::{FP, Scale};

/// A length of time in ticks or in seconds, which a [`Frame`] turns into a deadline.
///
/// It multiplies and divides by a [`Scale`] exactly, down to a nanosecond or 1/65536 tick. As text
/// it is `1.5s`, `1500 ms`, `2m 30s`, `1:30`, `90 ticks` or `90 frames`. The default is no ticks.
/// Spans are equal only in the same unit, since 60 ticks are a second at just one rate.
///
/// Scaling rounds down, but more than zero never becomes zero.
///
/// ```
/// use timer_runtime::{Frame, FrameTimer, Scale, Span};
///
/// let frame = Frame::new(60);
/// let hasted = Span::seconds(10) * Scale::from(0.8);
/// assert_eq!(FrameTimer::new(&frame, hasted).duration(), 480);
/// assert_eq!("2m 30s".parse(), Ok(Span::seconds(150)));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span(
    /// The low bit is set for nanoseconds and clear for 1/65536 ticks; the rest is the amount.
    pub(super) u64,
);

impl Span {
    /// No time at all.
    pub const ZERO: Self = Self(0);

    /// So many ticks, whatever the rate. A [`FrameTimer`](crate::FrameTimer) counts them as frames.
    ///
    /// ```
    /// # use timer_runtime::Span;
    /// assert_eq!(Span::ticks(-3), Span::ZERO);
    /// assert_eq!(Span::ticks(u64::MAX), Span::ticks(1_u64 << 44));
    /// ```
    #[inline]
    pub fn ticks(ticks: impl Into<Ticks>) -> Self {
        Self::from_raw_ticks(ticks.into().raw())
    }

    /// So many seconds, whatever the rate.
    ///
    /// ```
    /// # use timer_runtime::Span;
    /// assert_eq!(Span::seconds(0.1_f32), Span::seconds(0.1));
    /// assert!(Span::seconds(f64::NAN).is_zero() && !Span::seconds(1e-30).is_zero());
    /// ```
    #[inline]
    pub fn seconds(seconds: impl Into<Seconds>) -> Self {
        Self::from_nanos(seconds.into().nanos())
    }

    /// So many minutes. The number may be of any type that [`seconds`](Self::seconds) takes.
    ///
    /// ```
    /// # use timer_runtime::Span;
    /// assert_eq!(Span::minutes(1.5), Span::seconds(90));
    /// assert_eq!((Span::hours(2), Span::days(0.5)), (Span::minutes(120), Span::hours(12)));
    /// ```
    pub fn minutes(minutes: impl Into<Seconds>) -> Self {
        Self::seconds(minutes).scaled(60, 1)
    }

    /// So many hours.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// # let frame = Frame::new(60);
    /// let crop = GameTimer::new(&frame, Span::hours(1.5));
    /// assert_eq!(crop.remaining(&frame).clock_text(&frame).to_string(), "1:30:00");
    /// ```
    pub fn hours(hours: impl Into<Seconds>) -> Self {
        Self::minutes(hours).scaled(60, 1)
    }

    /// So many days of 24 hours.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let mut frame = Frame::new(60);
    /// let season = GameTimer::new(&frame, Span::days(7));
    /// frame.advance_by(6 * 24 * 3600 * 60);
    /// assert_eq!(season.remaining(&frame).clock_text(&frame).to_string(), "24:00:00");
    /// ```
    pub fn days(days: impl Into<Seconds>) -> Self {
        Self::hours(days).scaled(24, 1)
    }

    /// Whether this is no time at all, in either unit.
    ///
    /// ```
    /// # use timer_runtime::Span;
    /// let cast_time = Span::seconds(0);
    /// assert!(cast_time.is_zero());
    /// assert_ne!(cast_time, Span::ZERO); // that one is in ticks
    /// ```
    #[inline]
    pub const fn is_zero(self) -> bool {
        self.amount() == 0
    }

    /// The ticks, if the span is in ticks.
    ///
    /// ```
    /// # use timer_runtime::{Span, fp};
    /// assert_eq!((Span::ticks(5).as_ticks(), Span::seconds(5).as_ticks()), (Some(fp!(5)), None));
    /// ```
    #[inline]
    pub const fn as_ticks(self) -> Option<FP> {
        if self.is_seconds() { None } else { Some(FP::from_raw(self.amount() as i64)) }
    }

    /// The time, if the span is in seconds.
    ///
    /// ```
    /// # use timer_runtime::Span;
    /// let timeout: Span = "1m 30s".parse().unwrap();
    /// assert_eq!(timeout.as_duration(), Some(std::time::Duration::from_secs(90)));
    /// assert_eq!(Span::ticks(90).as_duration(), None);
    /// ```
    #[inline]
    pub const fn as_duration(self) -> Option<Duration> {
        if self.is_seconds() { Some(Duration::from_nanos(self.amount())) } else { None }
    }

    /// The ticks that a [`GameTimer`](crate::GameTimer) of this length counts at the frame's rate.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, fp};
    /// assert_eq!(Span::seconds(0.125).to_ticks(&Frame::new(60)), fp!(7.5));
    /// ```
    #[inline]
    pub fn to_ticks(self, frame: &Frame) -> FP {
        FP::from_raw(self.at_rate(frame.update_rate()).raw() as i64)
    }

    /// The frames that a [`FrameTimer`](crate::FrameTimer) of this length counts: rounded up.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span};
    /// assert_eq!(Span::seconds(0.125).to_frames(&Frame::new(60)), 8);
    /// ```
    #[inline]
    pub fn to_frames(self, frame: &Frame) -> u64 {
        Axis::Frames.units(self.at_rate(frame.update_rate()))
    }

    /// The length in seconds at the frame's rate, rounded down.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, fp};
    /// assert_eq!(Span::ticks(90).to_seconds(&Frame::new(60)), fp!(1.5));
    /// ```
    pub fn to_seconds(self, frame: &Frame) -> FP {
        if self.is_seconds() {
            FP::from_raw(((u128::from(self.amount()) << 16) / u128::from(NANOS_PER_SECOND)) as i64)
        } else {
            Axis::Game.seconds(self.amount(), frame)
        }
    }

    /// The sum, which saturates. Seconds and ticks together give ticks at the frame's rate.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span};
    /// let frame = Frame::new(60);
    /// assert_eq!(Span::seconds(1).plus(&frame, Span::seconds(0.5)), Span::seconds(1.5));
    /// assert_eq!(Span::seconds(1).plus(&frame, Span::ticks(5)), Span::ticks(65));
    /// ```
    #[must_use]
    pub fn plus(self, frame: &Frame, other: Self) -> Self {
        let (this, other) = self.in_one_unit(other, frame);
        this.with_amount(this.amount() + other.amount())
    }

    /// The difference, or zero if `other` is longer. Units mix as in [`plus`](Self::plus).
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span};
    /// let frame = Frame::new(60);
    /// assert_eq!(Span::seconds(1).minus(&frame, Span::ticks(5)), Span::ticks(55));
    /// assert!(Span::seconds(1).minus(&frame, Span::seconds(2)).is_zero());
    /// ```
    #[must_use]
    pub fn minus(self, frame: &Frame, other: Self) -> Self {
        let (this, other) = self.in_one_unit(other, frame);
        this.with_amount(this.amount().saturating_sub(other.amount()))
    }

    /// Which is longer. Seconds and ticks are compared as a `GameTimer` would count them.
    ///
    /// Spans have no `<`, because 60 ticks against a second has no answer without a rate.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span};
    /// assert!(Span::ticks(60).compare(&Frame::new(60), Span::seconds(1)).is_eq());
    /// assert!(Span::ticks(60).compare(&Frame::new(30), Span::seconds(1)).is_gt());
    /// ```
    pub fn compare(self, frame: &Frame, other: Self) -> Ordering {
        let (this, other) = self.in_one_unit(other, frame);
        this.amount().cmp(&other.amount())
    }

    /// The sum with no frame at hand; `None` for seconds and ticks together, or past the limit.
    ///
    /// ```
    /// # use timer_runtime::Span;
    /// assert_eq!(Span::ZERO.checked_add(Span::seconds(2)), Some(Span::seconds(2)));
    /// assert_eq!(Span::ticks(1).checked_add(Span::seconds(2)), None);
    /// ```
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let (this, other) = self.sharing_a_unit(other)?;
        let sum = this.amount() + other.amount();
        Some(this.with_amount(sum)).filter(|span| span.amount() == sum)
    }

    /// The difference with no frame at hand; `None` for seconds and ticks together, or below zero.
    ///
    /// ```
    /// # use timer_runtime::Span;
    /// assert_eq!(Span::ticks(5).checked_sub(Span::ticks(2)), Some(Span::ticks(3)));
    /// assert_eq!(Span::ticks(2).checked_sub(Span::ticks(5)), None);
    /// ```
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        let (this, other) = self.sharing_a_unit(other)?;
        this.amount().checked_sub(other.amount()).map(|rest| this.with_amount(rest))
    }

    /// Which is longer, with no frame at hand; `None` for seconds and ticks together.
    ///
    /// ```
    /// # use timer_runtime::Span;
    /// assert!(Span::seconds(1).checked_cmp(Span::seconds(2)).is_some_and(|order| order.is_lt()));
    /// assert_eq!(Span::seconds(1).checked_cmp(Span::ticks(60)), None);
    /// ```
    pub fn checked_cmp(self, other: Self) -> Option<Ordering> {
        self.sharing_a_unit(other).map(|(this, other)| this.amount().cmp(&other.amount()))
    }

    /// So many 65,536ths of a tick, up to the longest span.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameTimer, Span};
    /// # let frame = Frame::new(60);
    /// const HIT_STOP: Span = Span::from_raw_ticks(6 << 16);
    /// assert_eq!(FrameTimer::new(&frame, HIT_STOP).duration(), 6);
    /// ```
    #[inline]
    pub const fn from_raw_ticks(raw: u64) -> Self {
        Self(Ticks::from_raw(raw).raw() << 1)
    }

    /// So many nanoseconds, up to the longest span.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameTimer, Span};
    /// # let frame = Frame::new(60);
    /// const COYOTE_TIME: Span = Span::from_nanos(100_000_000);
    /// assert_eq!(FrameTimer::new(&frame, COYOTE_TIME).duration(), 6);
    /// ```
    #[inline]
    pub const fn from_nanos(nanos: u64) -> Self {
        Self(if nanos > Seconds::MAX_NANOS { Seconds::MAX_NANOS } else { nanos } << 1 | 1)
    }

    #[inline]
    pub(crate) fn at_rate(self, rate: u32) -> Ticks {
        if self.is_seconds() {
            Seconds::from_nanos(self.amount()).at_rate(rate)
        } else {
            Ticks::from_raw(self.amount())
        }
    }

    #[inline]
    pub(crate) const fn is_seconds(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub(crate) const fn amount(self) -> u64 {
        self.0 >> 1
    }

    /// So many nanoseconds or raw ticks, in this span's unit. It saturates.
    pub(crate) const fn with_amount(self, amount: u64) -> Self {
        if self.is_seconds() { Self::from_nanos(amount) } else { Self::from_raw_ticks(amount) }
    }

    /// Both spans in one unit: their own if they share it, and otherwise ticks.
    fn in_one_unit(self, other: Self, frame: &Frame) -> (Self, Self) {
        let ticks = |span: Self| Self::from_raw_ticks(span.at_rate(frame.update_rate()).raw());
        self.sharing_a_unit(other).unwrap_or_else(|| (ticks(self), ticks(other)))
    }

    /// Both spans, if they have one unit. A zero span takes the other's.
    fn sharing_a_unit(self, other: Self) -> Option<(Self, Self)> {
        match (self.is_zero(), other.is_zero()) {
            (_, true) => Some((self, self.with_amount(0))),
            (true, _) => Some((other.with_amount(0), other)),
            _ => (self.is_seconds() == other.is_seconds()).then_some((self, other)),
        }
    }

    /// `self × times / over`, rounded down, but more than zero never becomes zero.
    fn scaled(self, times: u64, over: u64) -> Self {
        let amount = match u128::from(self.amount()) * u128::from(times) {
            0 => 0,
            product => product.checked_div(over.into()).unwrap_or(u128::MAX).max(1),
        };
        self.with_amount(u64::try_from(amount).unwrap_or(u64::MAX))
    }
}

impl From<Duration> for Span {
    fn from(duration: Duration) -> Self {
        Self::seconds(duration)
    }
}

operator!(Span, Mul::mul, MulAssign::mul_assign, |a, b: Scale| a.scaled(b.units(), Scale::UNIT));
operator!(Span, Div::div, DivAssign::div_assign, |a, b: Scale| a.scaled(Scale::UNIT, b.units()));
