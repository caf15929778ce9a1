//! The calls of a timer that counts ticks. Each such timer mounts this file.

use super::{AXIS, Timer};
use crate::{FP, Frame, Span, Ticks};

impl Timer {
    /// Starts a timer of so many ticks now.
    #[inline]
    pub fn from_ticks(frame: &Frame, length: impl Into<Ticks>) -> Self {
        Self::new(frame, Span::ticks(length.into()))
    }

    /// Whether the frame's last step reached the deadline.
    ///
    /// This is true for one frame, and code that looks earlier in that frame than the call
    /// which ends the timer misses it. [`take_expired`](Self::take_expired) and
    /// [`repeat`](Self::repeat) miss nothing.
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
    #[inline]
    pub fn overshoot_ticks(&self, frame: &Frame) -> FP {
        FP::from_raw(self.0.overshoot(frame.reading(AXIS)) as i64)
    }
}
