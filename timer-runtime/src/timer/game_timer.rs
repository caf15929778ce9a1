//! The timer that counts game ticks.

use super::amount::Ticks;
use super::deadline_timer::DeadlineTimer;
use super::frame::Frame;
use super::kind::{CountsTicks, OnGameTicks};
use super::span::Span;
use crate::number::FP;

/// A timer that counts game ticks, so it slows down and pauses with the game.
///
/// It is exact to 1/65536 tick. The methods are those of [`DeadlineTimer`].
///
/// ```
/// use timer_runtime::{FP, Frame, GameTimer};
///
/// let mut frame = Frame::new(60);
/// let cooldown = GameTimer::from_seconds(&frame, 2);
///
/// frame.set_game_time_scale(0.5);
/// frame.advance_by(120);
/// assert_eq!(cooldown.remaining_seconds(&frame), FP::ONE);
/// ```
pub type GameTimer = DeadlineTimer<OnGameTicks>;

impl<K: CountsTicks> DeadlineTimer<K> {
    /// Starts a timer of so many ticks now.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, fp};
    /// let frame = Frame::new(60);
    /// assert_eq!(GameTimer::from_ticks(&frame, u64::MAX).duration(), fp!(17592186044416));
    /// ```
    #[inline]
    pub fn from_ticks(frame: &Frame, length: impl Into<Ticks>) -> Self {
        Self::new(frame, Span::ticks(length.into()))
    }

    /// Whether the frame's last step reached the deadline.
    ///
    /// This is true for one frame, and code that looks earlier in that frame than the call
    /// which ends the timer misses it. [`take_expired`](Self::take_expired) and
    /// [`repeat`](Self::repeat) miss nothing.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer};
    /// let mut frame = Frame::new(60);
    /// let fuse = GameTimer::from_ticks(&frame, 10);
    /// frame.advance_by(25);
    /// assert!(fuse.has_stopped_this_tick(&frame));
    /// frame.advance();
    /// assert!(!fuse.has_stopped_this_tick(&frame));
    /// ```
    #[inline]
    pub fn has_stopped_this_tick(&self, frame: &Frame) -> bool {
        self.has_just_stopped(frame)
    }

    /// The duration in ticks; zero if unset.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, fp};
    /// # let frame = Frame::new(60);
    /// let reload = GameTimer::from_seconds(&frame, 0.125);
    /// let shots_per_minute = fp!(3600) / reload.duration();
    /// assert_eq!(shots_per_minute, fp!(480));
    /// ```
    #[inline]
    pub fn duration(&self) -> FP {
        FP::from_raw(self.countdown.duration() as i64)
    }

    /// The ticks left; zero unless running or paused.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, fp};
    /// let mut frame = Frame::new(60);
    /// let fuse = GameTimer::from_ticks(&frame, 10);
    /// frame.set_game_time_scale(0.5);
    /// frame.advance_by(5);
    /// assert_eq!(fuse.remaining_ticks(&frame), fp!(7.5));
    /// ```
    #[inline]
    pub fn remaining_ticks(&self, frame: &Frame) -> FP {
        FP::from_raw(self.remaining_units(frame) as i64)
    }

    /// The duration less the ticks left; never negative.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, fp};
    /// let mut frame = Frame::new(60);
    /// let drawing_bow = GameTimer::from_ticks(&frame, 40);
    /// frame.advance_by(100);
    /// let damage = drawing_bow.elapsed_ticks(&frame) / 2; // no more than a full draw
    /// assert_eq!(damage, fp!(20));
    /// ```
    #[inline]
    pub fn elapsed_ticks(&self, frame: &Frame) -> FP {
        FP::from_raw(self.elapsed_units(frame) as i64)
    }

    /// The ticks since the deadline; zero unless ended.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, fp};
    /// let mut frame = Frame::new(60);
    /// let fuse = GameTimer::from_ticks(&frame, 10);
    /// frame.advance_by(25);
    /// assert_eq!((fuse.elapsed_ticks(&frame), fuse.overshoot_ticks(&frame)), (fp!(10), fp!(15)));
    /// ```
    #[inline]
    pub fn overshoot_ticks(&self, frame: &Frame) -> FP {
        FP::from_raw(self.overshoot_units(frame) as i64)
    }
}
