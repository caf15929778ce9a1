//! The timer that counts frames.

use super::amount::Frames;
use super::deadline_timer::DeadlineTimer;
use super::frame::Frame;
use super::kind::OnFrames;
use super::span::Span;

/// A timer that counts frames, so it runs on through slow motion and the game's pause.
///
/// Every length is rounded up to whole frames, so at 60 Hz a repeated 0.125 s fires 450 times a
/// minute. A [`GameTimer`](crate::GameTimer) keeps the fraction, and fires 480 times. The methods
/// are those of [`DeadlineTimer`].
///
/// ```
/// use timer_runtime::{Frame, FrameTimer};
///
/// let mut frame = Frame::new(60);
/// let countdown = FrameTimer::from_seconds(&frame, 2);
///
/// frame.set_game_time_scale(0);
/// frame.advance_by(120);
/// assert!(countdown.has_stopped_this_frame(&frame));
/// ```
pub type FrameTimer = DeadlineTimer<OnFrames>;

impl FrameTimer {
    /// Starts a timer of so many frames now.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameTimer};
    /// let frame = Frame::new(60);
    /// assert_eq!(FrameTimer::from_frames(&frame, u64::MAX).duration(), 1 << 44);
    /// ```
    #[inline]
    pub fn from_frames(frame: &Frame, length: impl Into<Frames>) -> Self {
        Self::new(frame, Span::ticks(length.into()))
    }

    /// Whether the frame's last step reached the deadline.
    ///
    /// This is true for one frame, and code that looks earlier in that frame than the call
    /// which ends the timer misses it. [`take_expired`](Self::take_expired) and
    /// [`repeat`](Self::repeat) miss nothing.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameTimer};
    /// let mut frame = Frame::new(60);
    /// let fuse = FrameTimer::from_frames(&frame, 10);
    /// frame.advance_by(25);
    /// assert!(fuse.has_stopped_this_frame(&frame));
    /// frame.advance();
    /// assert!(!fuse.has_stopped_this_frame(&frame));
    /// ```
    #[inline]
    pub fn has_stopped_this_frame(&self, frame: &Frame) -> bool {
        self.has_just_stopped(frame)
    }

    /// The duration in frames; zero if unset.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameTimer};
    /// # let frame = Frame::new(60);
    /// let input_buffer = FrameTimer::from_seconds(&frame, 0.11);
    /// assert_eq!(input_buffer.duration(), 7); // 6.6, rounded up
    /// ```
    #[inline]
    pub fn duration(&self) -> u64 {
        self.countdown.duration()
    }

    /// The frames left; zero unless running or paused.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameTimer};
    /// let mut frame = Frame::new(60);
    /// let invincible = FrameTimer::from_frames(&frame, 40);
    /// frame.advance_by(32);
    /// let is_flashing = (1..=10).contains(&invincible.remaining_frames(&frame));
    /// assert!(is_flashing);
    /// ```
    #[inline]
    pub fn remaining_frames(&self, frame: &Frame) -> u64 {
        self.remaining_units(frame)
    }

    /// The duration less the frames left; never negative.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameTimer};
    /// let mut frame = Frame::new(60);
    /// let punch = FrameTimer::from_frames(&frame, 20);
    /// frame.advance_by(9);
    /// let sprite = punch.elapsed_frames(&frame) / 4;
    /// assert_eq!(sprite, 2);
    /// ```
    #[inline]
    pub fn elapsed_frames(&self, frame: &Frame) -> u64 {
        self.elapsed_units(frame)
    }

    /// The frames since the deadline; zero unless ended.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameTimer};
    /// let mut frame = Frame::new(60);
    /// let fuse = FrameTimer::from_frames(&frame, 10);
    /// frame.advance_by(25);
    /// assert_eq!((fuse.elapsed_frames(&frame), fuse.overshoot_frames(&frame)), (10, 15));
    /// ```
    #[inline]
    pub fn overshoot_frames(&self, frame: &Frame) -> u64 {
        self.overshoot_units(frame)
    }
}
