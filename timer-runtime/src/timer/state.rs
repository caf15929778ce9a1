//! The states of a timer.

use core::fmt;

/// Where a timer is in its life.
///
/// ```
/// # use timer_runtime::{Frame, GameTimer, TimerState};
/// let mut frame = Frame::new(60);
/// let fuse = GameTimer::from_ticks(&frame, 1);
/// assert_eq!(fuse.state(&frame), TimerState::Running);
/// frame.advance();
/// assert_eq!(fuse.state(&frame), TimerState::Ended);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TimerState {
    /// It has no duration.
    Unset,
    /// It has a duration and is not counting.
    Ready,
    /// It is counting, and time remains.
    Running,
    /// Time remains, and it is not counting.
    Paused,
    /// Its deadline has come. It may have been paused since.
    Ended,
}

impl fmt::Display for TimerState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unset => "unset",
            Self::Ready => "ready",
            Self::Running => "running",
            Self::Paused => "paused",
            Self::Ended => "ended",
        })
    }
}
