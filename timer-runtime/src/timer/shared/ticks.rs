//! The calls of a timer that counts ticks. Each such timer mounts this file.

use super::{AXIS, Timer};
use crate::{FP, Frame, Span, Ticks};

impl Timer {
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
        self.0.has_just_stopped(frame.reading(AXIS))
    }

    /// The duration in ticks; zero if unset.
    #[inline]
    pub fn duration(&self) -> FP {
        FP::from_raw(self.0.duration() as i64)
    }

    /// The ticks left; zero unless running or paused.
    #[inline]
    pub fn remaining_ticks(&self, frame: &Frame) -> FP {
        FP::from_raw(self.0.remaining(frame.reading(AXIS)) as i64)
    }

    /// The duration less the ticks left; never negative.
    #[inline]
    pub fn elapsed_ticks(&self, frame: &Frame) -> FP {
        FP::from_raw(self.0.elapsed(frame.reading(AXIS)) as i64)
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
        FP::from_raw(self.0.overshoot(frame.reading(AXIS)) as i64)
    }
}
