//! The timer that counts game ticks.

#[path = "shared/calls.rs"]
mod calls;
#[path = "shared/stored.rs"]
mod stored;
#[path = "shared/ticks.rs"]
mod ticks;

use super::{Axis, Countdown, Frame, FrameTimer, Rebase};

/// A timer that counts game ticks, so it slows down and pauses with the game.
///
/// It stores when it ends: nothing ticks it, and it costs nothing while it waits. The default is
/// unset. It is exact to 1/65536 tick, and a duration saturates at 2^44 ticks, which is 9,000 years
/// at 60 Hz.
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
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct GameTimer(pub(crate) Countdown);

use {Countdown as Inner, GameTimer as Timer};
const AXIS: Axis = Axis::Game;
const NAME: &str = "GameTimer";

impl GameTimer {
    /// The same time left, counted in frames.
    pub(crate) fn on_frame_clock(self, frame: &Frame) -> FrameTimer {
        FrameTimer(self.0.moved(&Rebase::in_place(frame), Axis::Game, Axis::Frames))
    }
}
