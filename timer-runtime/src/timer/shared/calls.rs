//! The calls that all timers have. Each timer mounts this file as a module, and is its `Timer`.

use super::{AXIS, Inner, Timer};
use crate::{FP, Frame, Seconds, Span, TimerPrototype, TimerStart, TimerState};

impl Timer {
    /// A timer with no duration. This is the default.
    pub const UNSET: Self = Self(Inner::UNSET);

    /// Starts a timer now. One with no length has stopped on this frame or, if its clock
    /// stood still in the last step, stops when the clock next moves.
    #[inline]
    pub fn new(frame: &Frame, span: Span) -> Self {
        Self(Inner::started(frame.reading(AXIS), Self::units(frame, span)))
    }

    /// Starts a timer of so many seconds now. See [`Seconds`] for the rounding.
    #[inline]
    pub fn from_seconds(frame: &Frame, seconds: impl Into<Seconds>) -> Self {
        let ticks = seconds.into().at_rate(frame.update_rate());
        Self(Inner::started(frame.reading(AXIS), AXIS.units(ticks)))
    }

    /// A cooldown that is available: it has its duration, and [`restart`](Self::restart) starts it.
    #[inline]
    pub fn ready(frame: &Frame, span: Span) -> Self {
        Self(Inner::ready(Self::units(frame, span)))
    }

    /// Where the timer is in its life.
    #[inline]
    pub fn state(&self, frame: &Frame) -> TimerState {
        self.0.state(frame.reading(AXIS))
    }

    /// Whether it has a duration.
    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.is_set()
    }

    /// Whether [`pause`](Self::pause) is holding it.
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.0.is_paused()
    }

    /// Whether time remains, paused or not.
    #[inline]
    pub fn is_running(&self, frame: &Frame) -> bool {
        self.0.is_running(frame.reading(AXIS))
    }

    /// The duration as a [`Span`], which knows its unit.
    #[inline]
    pub fn span(&self) -> Span {
        Span::from_raw_ticks(AXIS.raw(self.0.duration()))
    }

    /// The time left as a [`Span`], which knows its unit.
    #[inline]
    pub fn remaining(&self, frame: &Frame) -> Span {
        Span::from_raw_ticks(AXIS.raw(self.0.remaining(frame.reading(AXIS))))
    }

    /// The duration in seconds, rounded down.
    #[inline]
    pub fn duration_seconds(&self, frame: &Frame) -> FP {
        AXIS.seconds(self.0.duration(), frame)
    }

    /// The seconds left, rounded down.
    #[inline]
    pub fn remaining_seconds(&self, frame: &Frame) -> FP {
        AXIS.seconds(self.0.remaining(frame.reading(AXIS)), frame)
    }

    /// The duration less the time left, in seconds, rounded down.
    #[inline]
    pub fn elapsed_seconds(&self, frame: &Frame) -> FP {
        AXIS.seconds(self.0.elapsed(frame.reading(AXIS)), frame)
    }

    /// The seconds since the deadline, rounded down; zero unless ended.
    #[inline]
    pub fn overshoot_seconds(&self, frame: &Frame) -> FP {
        AXIS.seconds(self.0.overshoot(frame.reading(AXIS)), frame)
    }

    /// The fraction done: 0 when just started, 1 when nothing remains (unset too).
    #[inline]
    pub fn duration_normalized(&self, frame: &Frame) -> FP {
        FP::from_raw(self.0.progress(frame.reading(AXIS)))
    }

    /// The fraction done for drawing a bar, `alpha` of the way to the next frame.
    ///
    /// Pass [`Time::fixed_alpha`](crate::Time::fixed_alpha). The bar follows the time scale and the
    /// timer's speed, and stands still while the timer is paused. Keep it out of the simulation.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer};
    /// let mut frame = Frame::new(60);
    /// let cast = GameTimer::from_ticks(&frame, 4);
    /// frame.advance();
    /// assert_eq!(cast.smooth_fraction(&frame, 0.5), 0.375);
    /// frame.set_game_time_scale(0);
    /// assert_eq!(cast.smooth_fraction(&frame, 0.5), 0.25);
    /// ```
    pub fn smooth_fraction(&self, frame: &Frame, alpha: f32) -> f32 {
        let alpha = if alpha > 0.0 { f64::from(alpha.min(1.0)) } else { 0.0 };
        let ahead = alpha * AXIS.next_step(frame) * self.0.pace();
        match self.0.remaining(frame.reading(AXIS)) as f64 - ahead {
            ..=0.0 => 1.0,
            left => (1.0 - left / self.0.duration() as f64).max(0.0) as f32,
        }
    }

    /// Counts the same duration from now, unpaused. False, and no change, if unset.
    ///
    /// A timer with no length ends when its clock next moves.
    #[inline]
    pub fn restart(&mut self, frame: &Frame) -> bool {
        self.0.restart(frame.reading(AXIS))
    }

    /// Like [`restart`](Self::restart), but an ended timer counts from its old deadline,
    /// so that repeats do not drift.
    #[inline]
    pub fn restart_keeping_overshoot(&mut self, frame: &Frame) -> bool {
        self.0.restart_keeping_overshoot(frame.reading(AXIS))
    }

    /// Starts a next phase of another length from the old deadline, so that phases do not drift.
    ///
    /// False, and no change, unless the timer has ended. If the call is late enough, the new phase
    /// has already ended too.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let mut frame = Frame::new(100);
    /// let mut spell = GameTimer::from_seconds(&frame, 0.51);
    /// frame.advance_by(70);
    /// assert!(spell.start_next(&frame, Span::seconds(2)));
    /// assert_eq!(spell.remaining(&frame), Span::ticks(251 - 70));
    /// ```
    #[inline]
    pub fn start_next(&mut self, frame: &Frame, span: Span) -> bool {
        self.0.start_next(frame.reading(AXIS), Self::units(frame, span))
    }

    /// Says how many intervals have ended, and restarts without drift, in constant time.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer};
    /// let mut frame = Frame::new(60);
    /// let mut waves = GameTimer::from_seconds(&frame, 1);
    /// frame.advance_by(150);
    /// assert_eq!(waves.repeat(&frame), 2);
    /// assert_eq!(waves.remaining_seconds(&frame).to_string(), "0.5");
    /// ```
    #[inline]
    pub fn repeat(&mut self, frame: &Frame) -> u64 {
        self.0.repeat(frame.reading(AXIS))
    }

    /// True once after the end, however late it is asked. The timer is then ready.
    #[inline]
    pub fn take_expired(&mut self, frame: &Frame) -> bool {
        self.0.take_expired(frame.reading(AXIS))
    }

    /// Holds this timer alone. False unless it was running.
    ///
    /// It does nothing to an ended timer, so first call `repeat` on one that repeats.
    #[inline]
    pub fn pause(&mut self, frame: &Frame) -> bool {
        self.0.pause(frame.reading(AXIS))
    }

    /// Lets a paused timer count again. False unless it was paused.
    #[inline]
    pub fn resume(&mut self, frame: &Frame) -> bool {
        self.0.resume(frame.reading(AXIS))
    }

    /// Adds to the time left; the duration stays. False unless running or paused.
    pub fn extend(&mut self, frame: &Frame, span: Span) -> bool {
        self.0.add_remaining(frame.reading(AXIS), AXIS, Self::units(frame, span) as i64)
    }

    /// Takes from the time left; the duration stays. False unless running or paused.
    ///
    /// Shortened to nothing, it ends, unpaused. On a `FrameTimer` the span is rounded up
    /// to whole frames, like every length.
    pub fn shorten(&mut self, frame: &Frame, span: Span) -> bool {
        self.0.add_remaining(frame.reading(AXIS), AXIS, -(Self::units(frame, span) as i64))
    }

    /// Starts afresh with this duration unless more time is left: the longer stun wins.
    pub fn run_at_least(&mut self, frame: &Frame, span: Span) {
        self.0.run_at_least(frame.reading(AXIS), Self::units(frame, span));
    }

    /// Changes the duration and keeps the fraction done: haste in mid-cooldown.
    ///
    /// The time left is rounded up. An unset timer becomes ready.
    pub fn set_duration(&mut self, frame: &Frame, span: Span) {
        self.0.set_duration(frame.reading(AXIS), AXIS, Self::units(frame, span));
    }

    /// Stops counting and keeps the duration. An unset timer stays unset.
    #[inline]
    pub fn make_ready(&mut self) {
        self.0.make_ready();
    }

    #[inline]
    fn units(frame: &Frame, span: Span) -> u64 {
        AXIS.units(span.at_rate(frame.update_rate()))
    }

    #[inline]
    pub(crate) fn from_prototype(prototype: TimerPrototype, frame: &Frame) -> Self {
        match prototype.span().zip(prototype.start()) {
            None => Self::UNSET,
            Some((span, TimerStart::Running)) => Self::new(frame, span),
            Some((span, TimerStart::Ready)) => Self::ready(frame, span),
        }
    }
}
