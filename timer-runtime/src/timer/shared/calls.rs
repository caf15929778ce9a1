//! The calls that all timers have. Each timer mounts this file as a module, and is its `Timer`.

use super::{AXIS, Inner, Timer};
use crate::{FP, Frame, Seconds, Span, TimerPrototype, TimerStart, TimerState};

impl Timer {
    /// A timer with no duration. This is the default.
    pub const UNSET: Self = Self(Inner::UNSET);

    /// Starts a timer now. One with no length has stopped on this frame or, if its clock
    /// stood still in the last step, stops when the clock next moves.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let frame = Frame::new(60);
    /// let instant = GameTimer::new(&frame, Span::ZERO);
    /// assert!(instant.has_stopped_this_tick(&frame) && !instant.is_running(&frame));
    /// ```
    #[inline]
    pub fn new(frame: &Frame, span: Span) -> Self {
        Self(Inner::started(frame.reading(AXIS), Self::units(frame, span)))
    }

    /// Starts a timer of so many seconds now. See [`Seconds`] for the rounding.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameTimer, GameTimer, fp};
    /// let frame = Frame::new(60);
    /// assert_eq!(GameTimer::from_seconds(&frame, 0.125).duration(), fp!(7.5));
    /// assert_eq!(FrameTimer::from_seconds(&frame, 0.125).duration(), 8);
    /// ```
    #[inline]
    pub fn from_seconds(frame: &Frame, seconds: impl Into<Seconds>) -> Self {
        let ticks = seconds.into().at_rate(frame.update_rate());
        Self(Inner::started(frame.reading(AXIS), AXIS.units(ticks)))
    }

    /// A cooldown that is available: it has its duration, and [`restart`](Self::restart) starts it.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let frame = Frame::new(60);
    /// let mut dash = GameTimer::ready(&frame, Span::seconds(4));
    /// assert!(!dash.is_running(&frame));
    /// dash.restart(&frame);
    /// assert_eq!(dash.remaining(&frame), Span::ticks(240));
    /// ```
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
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer};
    /// let mut frame = Frame::new(60);
    /// let mut fuse = GameTimer::from_ticks(&frame, 10);
    /// fuse.pause(&frame);
    /// frame.advance_by(100);
    /// assert!(fuse.is_running(&frame));
    /// ```
    #[inline]
    pub fn is_running(&self, frame: &Frame) -> bool {
        self.0.is_running(frame.reading(AXIS))
    }

    /// The duration as a [`Span`], which knows its unit.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let frame = Frame::new(60);
    /// assert_eq!(GameTimer::from_seconds(&frame, 2).span(), Span::ticks(120));
    /// ```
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
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer};
    /// let frame = Frame::new(60);
    /// // 1/60 s is 1092.27 in 65536ths.
    /// assert_eq!(GameTimer::from_ticks(&frame, 1).remaining_seconds(&frame).raw(), 1092);
    /// ```
    #[inline]
    pub fn remaining_seconds(&self, frame: &Frame) -> FP {
        AXIS.seconds(self.0.remaining(frame.reading(AXIS)), frame)
    }

    /// The duration less the time left, in seconds, rounded down.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, fp};
    /// let mut frame = Frame::new(60);
    /// let cast = GameTimer::from_seconds(&frame, 2);
    /// frame.advance_by(600);
    /// assert_eq!(cast.elapsed_seconds(&frame), fp!(2));
    /// ```
    #[inline]
    pub fn elapsed_seconds(&self, frame: &Frame) -> FP {
        AXIS.seconds(self.0.elapsed(frame.reading(AXIS)), frame)
    }

    /// The seconds since the deadline, rounded down; zero unless ended.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, fp};
    /// let mut frame = Frame::new(60);
    /// let cast = GameTimer::from_seconds(&frame, 2);
    /// frame.advance_by(150);
    /// assert_eq!(cast.overshoot_seconds(&frame), fp!(0.5));
    /// ```
    #[inline]
    pub fn overshoot_seconds(&self, frame: &Frame) -> FP {
        AXIS.seconds(self.0.overshoot(frame.reading(AXIS)), frame)
    }

    /// The fraction done: 0 when just started, 1 when nothing remains (unset too).
    ///
    /// After [`extend`](Self::extend) it stays 0 until less than the duration is left.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span, fp};
    /// let mut frame = Frame::new(60);
    /// let mut cast = GameTimer::from_ticks(&frame, 40);
    /// frame.advance_by(10);
    /// assert_eq!(cast.duration_normalized(&frame), fp!(0.25));
    /// cast.extend(&frame, Span::ticks(20));
    /// assert_eq!(cast.duration_normalized(&frame), fp!(0));
    /// ```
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
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let mut frame = Frame::new(60);
    /// let mut reload = GameTimer::from_ticks(&frame, 10);
    /// frame.advance_by(13);
    /// assert!(reload.restart(&frame));
    /// assert_eq!(reload.remaining(&frame), Span::ticks(10));
    /// ```
    #[inline]
    pub fn restart(&mut self, frame: &Frame) -> bool {
        self.0.restart(frame.reading(AXIS))
    }

    /// Like [`restart`](Self::restart), but an ended timer counts from its old deadline,
    /// so that repeats do not drift.
    ///
    /// Call it under `while`, or use [`repeat`](Self::repeat). Under `if has_stopped…`, one step
    /// that passes two intervals leaves the timer ended, and it never reports a stop again.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let mut frame = Frame::new(60);
    /// let (mut waves, mut count) = (GameTimer::from_ticks(&frame, 10), 0);
    /// frame.advance_by(23);
    /// while waves.has_stopped_this_tick(&frame) {
    ///     waves.restart_keeping_overshoot(&frame);
    ///     count += 1;
    /// }
    /// assert_eq!((count, waves.remaining(&frame)), (2, Span::ticks(7)));
    /// ```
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
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer};
    /// let mut frame = Frame::new(60);
    /// let mut fuse = GameTimer::from_seconds(&frame, 1);
    /// frame.advance_by(1000);
    /// assert!(fuse.take_expired(&frame) && !fuse.take_expired(&frame));
    /// ```
    #[inline]
    pub fn take_expired(&mut self, frame: &Frame) -> bool {
        self.0.take_expired(frame.reading(AXIS))
    }

    /// Holds this timer alone. False unless it was running.
    ///
    /// It does nothing to an ended timer, so first call `repeat` on one that repeats.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let mut frame = Frame::new(60);
    /// let mut fuse = GameTimer::from_ticks(&frame, 10);
    /// assert!(fuse.pause(&frame));
    /// frame.advance_by(100);
    /// assert!(fuse.resume(&frame));
    /// assert_eq!(fuse.remaining(&frame), Span::ticks(10));
    /// ```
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
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let frame = Frame::new(60);
    /// let mut buff = GameTimer::from_ticks(&frame, 10);
    /// buff.extend(&frame, Span::ticks(5));
    /// assert_eq!((buff.remaining(&frame), buff.span()), (Span::ticks(15), Span::ticks(10)));
    /// ```
    pub fn extend(&mut self, frame: &Frame, span: Span) -> bool {
        self.0.add_remaining(frame.reading(AXIS), AXIS, Self::units(frame, span) as i64)
    }

    /// Takes from the time left; the duration stays. False unless running or paused.
    ///
    /// Shortened to nothing, it ends, unpaused. On a `FrameTimer` the span is rounded up
    /// to whole frames, like every length.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let frame = Frame::new(60);
    /// let mut cooldown = GameTimer::from_seconds(&frame, 1);
    /// cooldown.shorten(&frame, Span::seconds(5));
    /// assert!(cooldown.has_stopped_this_tick(&frame));
    /// ```
    pub fn shorten(&mut self, frame: &Frame, span: Span) -> bool {
        self.0.add_remaining(frame.reading(AXIS), AXIS, -(Self::units(frame, span) as i64))
    }

    /// Starts afresh with this duration unless more time is left: the longer stun wins.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let frame = Frame::new(60);
    /// let mut stun = GameTimer::UNSET;
    /// stun.run_at_least(&frame, Span::ticks(30));
    /// stun.run_at_least(&frame, Span::ticks(10));
    /// assert_eq!(stun.remaining(&frame), Span::ticks(30));
    /// ```
    pub fn run_at_least(&mut self, frame: &Frame, span: Span) {
        self.0.run_at_least(frame.reading(AXIS), Self::units(frame, span));
    }

    /// Changes the duration and keeps the fraction done. An unset timer becomes ready.
    ///
    /// The time left is rounded up on each call, so calling this on every frame can keep a
    /// `FrameTimer` from ever ending. For haste, set the speed of a
    /// [`LocalTimer`](crate::gameplay::LocalTimer).
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameTimer, Span};
    /// let mut frame = Frame::new(60);
    /// let mut cooldown = FrameTimer::from_frames(&frame, 10);
    /// frame.advance();
    /// cooldown.set_duration(&frame, Span::ticks(5));
    /// assert_eq!(cooldown.remaining_frames(&frame), 5); // 4.5, rounded up
    /// ```
    pub fn set_duration(&mut self, frame: &Frame, span: Span) {
        self.0.set_duration(frame.reading(AXIS), AXIS, Self::units(frame, span));
    }

    /// Stops counting and keeps the duration. An unset timer stays unset.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let frame = Frame::new(60);
    /// let mut cooldown = GameTimer::from_ticks(&frame, 10);
    /// cooldown.make_ready();
    /// assert_eq!((cooldown.is_running(&frame), cooldown.span()), (false, Span::ticks(10)));
    /// ```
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
