//! The timer, and the methods that every kind of it has.

use super::amount::Seconds;
use super::countdown::{Countdown, code, rarely};
use super::exact::{Exact, RAW, mul_div};
use super::frame::{Frame, Reading};
use super::kind::TimerKind;
use super::span::Span;
use super::state::TimerState;
use super::timer_prototype::{TimerPrototype, TimerStart};
use crate::number::FP;

/// The type behind [`FrameTimer`](crate::FrameTimer), [`GameTimer`](crate::GameTimer) and
/// [`LocalTimer`](crate::gameplay::LocalTimer). Name it only in code that takes any of them.
///
/// It stores when it ends: nothing ticks it, and it costs nothing while it waits. The default is
/// unset. A duration saturates at 2^44 ticks, which is 9,000 years at 60 Hz. `Debug` has no frame,
/// so it says `counting` for both a running and an ended timer.
///
/// [`TimerKind`] has an example.
///
/// # Rounding
/// For lengths in whole milliseconds or ticks, counts and end frames are those of exact arithmetic,
/// at any rate and under any mix of speeds. A length is stored in 1/65536 ticks, from which the
/// exact one is recovered. What rounding remains makes an end early, never late:
///
/// - Any end may be early by less than 2/65536 game tick, since the game clock is compared in whole
///   units.
/// - A `GameTimer` or a scheduler's entry that repeats, or starts a next phase, gains less than
///   1/65536 tick for each interval. A `LocalTimer` gains nothing.
/// - A `GameTimer` whose time left is no whole thousandth of a tick, as at a scale of 1/3, gains
///   less than 2/65536 tick for each pause, move of its deadline or load.
///
/// A `FrameTimer` counts whole frames, and rounds every span up.
/// [`set_duration`](Self::set_duration) and a load at another rate round its time to the nearest
/// frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DeadlineTimer<K> {
    pub(crate) countdown: Countdown,
    pub(crate) pace: K,
}

impl<K: TimerKind> Default for DeadlineTimer<K> {
    #[inline]
    fn default() -> Self {
        Self::UNSET
    }
}

impl<K: TimerKind> DeadlineTimer<K> {
    /// A timer with no duration. This is the default.
    pub const UNSET: Self = Self::at_normal_pace(Countdown::new(0, 0, code::UNSET));

    /// Starts a timer now. One with no length has ended. It reports its stop on this frame or, if
    /// its clock stood still in the last step, when the clock next moves.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let frame = Frame::new(60);
    /// let instant = GameTimer::new(&frame, Span::ZERO);
    /// assert!(instant.has_stopped_this_tick(&frame) && !instant.is_running(&frame));
    /// ```
    #[inline]
    pub fn new(frame: &Frame, span: Span) -> Self {
        Self::started(frame, Self::units(frame, span))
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
        Self::started(frame, K::AXIS.units(seconds.into().at_rate(frame.update_rate())))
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
        Self::at_normal_pace(Countdown::new(0, Self::units(frame, span), code::READY))
    }

    /// Where the timer is in its life.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span, TimerState};
    /// let mut frame = Frame::new(60);
    /// let mut dash = GameTimer::ready(&frame, Span::ticks(10));
    /// assert_eq!(dash.state(&frame), TimerState::Ready);
    /// dash.try_use(&frame);
    /// frame.advance_by(10);
    /// assert_eq!(dash.state(&frame), TimerState::Ended);
    /// ```
    #[inline]
    pub fn state(&self, frame: &Frame) -> TimerState {
        match self.countdown.code() {
            code::UNSET => TimerState::Unset,
            code::READY => TimerState::Ready,
            _ if !self.is_running(frame) => TimerState::Ended,
            code::PAUSED => TimerState::Paused,
            _ => TimerState::Running,
        }
    }

    /// Whether it has a duration.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// # let frame = Frame::new(60);
    /// let mut dash = GameTimer::UNSET; // not learned yet
    /// assert!(!dash.is_set() && !dash.try_use(&frame));
    /// dash.set_duration(&frame, Span::seconds(4));
    /// assert!(dash.is_set() && dash.try_use(&frame));
    /// ```
    #[inline]
    pub fn is_set(&self) -> bool {
        self.countdown.meta != code::UNSET
    }

    /// Whether [`pause`](Self::pause) is holding it.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer};
    /// let mut frame = Frame::new(60);
    /// let mut fuse = GameTimer::from_seconds(&frame, 3);
    /// frame.set_game_time_scale(0); // the game's pause does not count
    /// assert!(!fuse.is_paused());
    /// fuse.pause(&frame);
    /// assert!(fuse.is_paused());
    /// ```
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.countdown.is_paused()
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
        self.countdown.is_running(Self::clock(frame))
    }

    /// Whether it is a cooldown that is over: it has a duration, and no time remains.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer};
    /// let mut frame = Frame::new(60);
    /// let dash = GameTimer::from_seconds(&frame, 4);
    /// frame.advance_by(4 * 60);
    /// assert!(dash.is_ready(&frame) && !GameTimer::UNSET.is_ready(&frame));
    /// ```
    #[inline]
    pub fn is_ready(&self, frame: &Frame) -> bool {
        !self.is_running(frame) && self.is_set()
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
        Span::from_raw_ticks(K::AXIS.raw(self.countdown.duration()))
    }

    /// The time left as a [`Span`], which knows its unit.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let mut frame = Frame::new(60);
    /// let round = GameTimer::new(&frame, Span::minutes(2));
    /// frame.advance_by(55 * 60);
    /// assert_eq!(round.remaining(&frame).clock_text(&frame).to_string(), "1:05");
    /// ```
    #[inline]
    pub fn remaining(&self, frame: &Frame) -> Span {
        Span::from_raw_ticks(K::AXIS.raw(self.remaining_units(frame)))
    }

    /// The duration in seconds, rounded down.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, fp};
    /// # let frame = Frame::new(60);
    /// let reload = GameTimer::from_ticks(&frame, 30);
    /// let damage_per_second = fp!(12) / reload.duration_seconds(&frame);
    /// assert_eq!(damage_per_second, fp!(24));
    /// ```
    #[inline]
    pub fn duration_seconds(&self, frame: &Frame) -> FP {
        K::AXIS.seconds(self.countdown.duration(), frame)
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
        K::AXIS.seconds(self.remaining_units(frame), frame)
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
        K::AXIS.seconds(self.elapsed_units(frame), frame)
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
        K::AXIS.seconds(self.overshoot_units(frame), frame)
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
        if self.remaining_units(frame) == 0 {
            return FP::ONE;
        }
        let elapsed = u128::from(self.elapsed_units(frame)) << 16;
        FP::from_raw(elapsed.checked_div(self.countdown.duration().into()).unwrap_or(0) as i64)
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
        let alpha = if alpha > 0.0 && !self.is_paused() { f64::from(alpha.min(1.0)) } else { 0.0 };
        let ahead = alpha * K::AXIS.next_step(frame) * self.pace.speed();
        match self.remaining_units(frame) as f64 - ahead {
            ..=0.0 => 1.0,
            left => (1.0 - left / self.countdown.duration() as f64).max(0.0) as f32,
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
        if self.is_set() {
            self.count(frame, K::length(self.countdown.duration().max(1)));
        }
        self.is_set()
    }

    /// Restarts it if it [is ready](Self::is_ready), and says whether it was.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let frame = Frame::new(60);
    /// let mut dash = GameTimer::ready(&frame, Span::seconds(4));
    /// assert!(dash.try_use(&frame) && !dash.try_use(&frame));
    /// ```
    #[inline]
    pub fn try_use(&mut self, frame: &Frame) -> bool {
        !self.is_running(frame) && self.restart(frame)
    }

    /// Starts afresh with another duration. Unlike a new timer, a `LocalTimer` keeps its speed and
    /// time scale.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::LocalTimer};
    /// let (frame, mut cast) = (Frame::new(60), LocalTimer::UNSET);
    /// cast.set_speed(&frame, 2);
    /// cast.restart_with(&frame, Span::ticks(60));
    /// assert_eq!(cast.ends_in(&frame), Some(Span::ticks(30)));
    /// ```
    pub fn restart_with(&mut self, frame: &Frame, span: Span) {
        let duration = Self::units(frame, span);
        self.countdown = Countdown::new(0, duration, code::READY);
        self.count(frame, K::length(duration));
    }

    /// Like [`restart`](Self::restart), but an ended timer counts from its old deadline,
    /// so that repeats do not drift.
    ///
    /// Each call handles one interval. If the next is already over too, the timer reports that stop
    /// until it is restarted or taken. So `while` catches up at once, and `if` by one in each frame.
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
        let duration = self.countdown.duration();
        (duration > 0 && self.follow(frame, duration, code::OVERDUE)) || self.restart(frame)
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
        self.follow(frame, Self::units(frame, span), code::COUNTING)
    }

    /// Says how many intervals have ended, and restarts without drift, in constant time.
    ///
    /// The count saturates at `u64::MAX`. A timer with no length counts one interval, and the next
    /// only when its clock has moved.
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
        if self.is_running(frame) {
            return 0;
        }
        rarely();
        if self.has_ended(frame) { self.skip_intervals(frame) } else { 0 }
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
        let has_ended = self.has_ended(frame);
        if has_ended {
            self.make_ready();
        }
        has_ended
    }

    /// Holds this timer alone. False if it is unset, ready or paused already.
    ///
    /// An ended timer still reads as ended, and its overshoot stands still. So one that repeats
    /// gains no intervals while it is paused.
    ///
    /// If it is paused on the frame of its stop, it still reports that stop, up to an overshoot of
    /// 8,191 ticks. [`take_expired`](Self::take_expired) and [`repeat`](Self::repeat) have no such
    /// limit.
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
        let is_counting = self.countdown.is_counting();
        if self.has_ended(frame) && is_counting {
            self.hold_end(frame);
        } else if is_counting {
            self.hold(K::rounded(self.exact_left(frame)).max(1));
        }
        is_counting
    }

    /// Lets a paused timer count again. False unless it was paused.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, fp};
    /// let mut frame = Frame::new(60);
    /// let mut capture = GameTimer::from_seconds(&frame, 5);
    /// capture.pause(&frame); // the point is contested
    /// frame.advance_by(600);
    /// assert!(capture.resume(&frame) && !capture.resume(&frame));
    /// frame.advance_by(60);
    /// assert_eq!(capture.remaining_seconds(&frame), fp!(4));
    /// ```
    #[inline]
    pub fn resume(&mut self, frame: &Frame) -> bool {
        let was_paused = self.is_paused();
        if self.countdown.is_held_end() {
            self.release_end(frame);
        } else if was_paused {
            self.count(frame, self.left(frame));
        }
        was_paused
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
        self.add_time(frame, K::exact_length(Self::units(frame, span)))
    }

    /// Takes from the time left; the duration stays. False unless running or paused.
    ///
    /// Shortened to nothing, it ends at once, unpaused, and reports its stop as a [new](Self::new)
    /// timer with no length does. On a `FrameTimer` the span is rounded up to whole frames, like
    /// every length.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Span};
    /// let frame = Frame::new(60);
    /// let mut cooldown = GameTimer::from_seconds(&frame, 1);
    /// cooldown.shorten(&frame, Span::seconds(5));
    /// assert!(cooldown.has_stopped_this_tick(&frame));
    /// ```
    pub fn shorten(&mut self, frame: &Frame, span: Span) -> bool {
        self.add_time(frame, -K::exact_length(Self::units(frame, span)))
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
        if self.remaining_units(frame) <= Self::units(frame, span) {
            self.restart_with(frame, span);
        }
    }

    /// Changes the duration and keeps the fraction done. An unset timer becomes ready.
    ///
    /// A `FrameTimer` rounds the time left to the nearest frame.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameTimer, Span};
    /// let mut frame = Frame::new(60);
    /// let mut cooldown = FrameTimer::from_frames(&frame, 10);
    /// frame.advance();
    /// cooldown.set_duration(&frame, Span::ticks(5));
    /// assert_eq!(cooldown.remaining_frames(&frame), 5); // 4.5, to the nearest
    /// ```
    pub fn set_duration(&mut self, frame: &Frame, span: Span) {
        let (old, new) = (self.countdown.duration(), Self::units(frame, span));
        if old != new && self.is_running(frame) {
            let [old, new] = [old, new].map(K::exact_length);
            let left =
                if old == 0 { new } else { mul_div(self.exact_left(frame).max(0), new, old).0 };
            self.set_left(frame, K::rounded(left).max((new > 0).into()));
        }
        let code = self.countdown.code().max(code::READY);
        self.countdown = Countdown::new(self.countdown.deadline, new, code);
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
        if self.is_set() {
            self.pace.clear();
            self.set_deadline(0, code::READY);
        }
    }

    #[inline]
    fn units(frame: &Frame, span: Span) -> u64 {
        K::AXIS.units(span.at_rate(frame.update_rate()))
    }

    #[inline]
    pub(crate) fn from_prototype(prototype: TimerPrototype, frame: &Frame) -> Self {
        match prototype.span().zip(prototype.start()) {
            None => Self::UNSET,
            Some((span, TimerStart::Running)) => Self::new(frame, span),
            Some((span, TimerStart::Ready)) => Self::ready(frame, span),
        }
    }

    #[inline]
    pub(crate) const fn at_normal_pace(countdown: Countdown) -> Self {
        Self { countdown, pace: K::NORMAL }
    }

    #[inline]
    fn started(frame: &Frame, duration: u64) -> Self {
        let mut timer = Self::at_normal_pace(Countdown::new(0, duration, code::READY));
        timer.count(frame, K::length(duration));
        timer
    }

    #[inline]
    pub(crate) const fn clock(frame: &Frame) -> Reading {
        frame.reading(K::AXIS)
    }

    #[inline]
    fn has_ended(&self, frame: &Frame) -> bool {
        self.countdown.has_ended(Self::clock(frame))
    }

    #[inline]
    pub(crate) fn has_just_stopped(&self, frame: &Frame) -> bool {
        self.countdown.has_just_stopped(Self::clock(frame), K::AXIS)
    }

    #[inline]
    fn left(&self, frame: &Frame) -> i128 {
        self.pace.left(self.countdown, Self::clock(frame))
    }

    fn exact_left(&self, frame: &Frame) -> Exact {
        self.pace.exact_left(self.countdown, Self::clock(frame))
    }

    fn add_time(&mut self, frame: &Frame, time: Exact) -> bool {
        let left = match time % RAW {
            0 => self.left(frame) + time / RAW * K::PARTS,
            _ => K::rounded(self.exact_left(frame) + time).max((time > 0).into()),
        };
        self.set_left(frame, left)
    }

    /// Rounded up.
    #[inline]
    pub(super) fn remaining_units(&self, frame: &Frame) -> u64 {
        K::units_up(self.left(frame))
    }

    #[inline]
    pub(super) fn elapsed_units(&self, frame: &Frame) -> u64 {
        self.countdown.duration().saturating_sub(self.remaining_units(frame))
    }

    #[inline]
    pub(super) fn overshoot_units(&self, frame: &Frame) -> u64 {
        if !self.has_ended(frame) {
            return 0;
        }
        K::whole_units(self.pace.past(self.countdown, Self::clock(frame)))
    }

    #[inline]
    fn set_deadline(&mut self, deadline: i64, code: u64) {
        self.countdown = Countdown::new(deadline, self.countdown.duration(), code);
    }

    /// Counts `left` from now, unpaused.
    #[inline]
    fn count(&mut self, frame: &Frame, left: i128) {
        let deadline = self.pace.count(Self::clock(frame), left);
        self.set_deadline(deadline, Countdown::counting_code(left > 0, Self::clock(frame)));
    }

    #[inline]
    pub(crate) fn hold(&mut self, left: i128) {
        let deadline = self.pace.hold(left);
        self.set_deadline(deadline, code::PAUSED);
    }

    #[cold]
    fn hold_end(&mut self, frame: &Frame) {
        let clock = Self::clock(frame);
        let stop = self.has_just_stopped(frame).then_some(clock.now);
        let overshoot = self.pace.hold_overshoot(self.pace.past(self.countdown, clock));
        self.countdown = self.countdown.held(overshoot, stop, K::AXIS);
    }

    #[cold]
    fn release_end(&mut self, frame: &Frame) {
        let clock = Self::clock(frame);
        let code = self.code_after_end(frame);
        let deadline = self.pace.count(clock, -self.pace.past(self.countdown, clock));
        self.set_deadline(deadline, code);
    }

    /// The state in which an ended timer reports what it does now, though its deadline moves.
    pub(crate) fn code_after_end(&self, frame: &Frame) -> u64 {
        match self.has_just_stopped(frame) {
            _ if self.countdown.is_overdue(K::AXIS) => code::OVERDUE,
            true => code::COUNTING,
            false => code::REPORTED,
        }
    }

    /// Makes a change that counts from the old deadline, and pauses the timer again.
    #[cold]
    fn change_while_paused<R>(&mut self, frame: &Frame, change: impl FnOnce(&mut Self) -> R) -> R {
        self.release_end(frame);
        let answer = change(self);
        self.pause(frame);
        answer
    }

    /// Sets the time left of a running or paused timer, and says whether it was one.
    fn set_left(&mut self, frame: &Frame, left: i128) -> bool {
        let is_running = self.is_running(frame);
        match left.clamp(0, K::length(K::AXIS.longest())) {
            _ if !is_running => {}
            left @ 1.. if self.is_paused() => self.hold(left),
            left => self.count(frame, left),
        }
        is_running
    }

    /// Counts `duration` from the deadline of an ended timer, and says whether it was one. `if_over`
    /// is the state for an end that has passed already.
    #[inline]
    fn follow(&mut self, frame: &Frame, duration: u64, if_over: u64) -> bool {
        let follow = |timer: &mut Self| {
            let (deadline, is_new) =
                timer.pace.follow(timer.countdown, Self::clock(frame), duration);
            let code = match timer.countdown.code() {
                _ if deadline > Self::clock(frame).now => code::COUNTING,
                _ if is_new || if_over == code::OVERDUE => if_over,
                code::OVERDUE if duration > 0 => code::REPORTED,
                code => code,
            };
            timer.countdown = Countdown::new(deadline, duration, code);
        };
        let has_ended = self.has_ended(frame);
        match has_ended {
            true if self.is_paused() => self.change_while_paused(frame, follow),
            true => follow(self),
            false => {}
        }
        has_ended
    }

    /// It is out of line so that a polling loop is only a comparison and a step.
    #[inline(never)]
    fn skip_intervals(&mut self, frame: &Frame) -> u64 {
        if self.is_paused() {
            return self.change_while_paused(frame, |timer| timer.skip_intervals(frame));
        }
        let past = self.pace.past(self.countdown, Self::clock(frame));
        let duration = K::length(self.countdown.duration());
        if duration == 0 {
            return self.restart(frame).into();
        }
        let due = past + self.pace.slack(self.countdown, Self::clock(frame));
        let intervals = if due < duration { 1 } else { due / duration + 1 };
        self.count(frame, intervals * duration - past);
        u64::try_from(intervals).unwrap_or(u64::MAX)
    }
}
