//! Stepping a frame by the clocks.

use core::time::Duration;

use super::Clocks;
use crate::clock::Clock;
use crate::number::Scale;
use crate::timer::{Frame, NANOS_PER_SECOND};

/// Steps a [`Frame`] by the [`Clocks`], so that the server's pause and rate reach every
/// [`GameTimer`](crate::GameTimer).
///
/// The frame number follows the server clock, and the game tick follows the game clock. A jump
/// forward ends the timers that it passes, so load a saved game clock before making the driver.
///
/// A frame never runs backwards. A jump back leaves it alone: timers keep the time that they had
/// left, and go on counting. When a replica has run past a pause that it heard of late, its game
/// tick waits afterwards until the game clock has made that up.
///
/// ```
/// use timer_runtime::{ClockAuthority, FP, Frame, FrameDriver, GameTimer};
///
/// let (mut clocks, mut frame) = (ClockAuthority::new(), Frame::new(60));
/// let mut driver = FrameDriver::new(&clocks);
/// let cooldown = GameTimer::from_seconds(&frame, 2);
///
/// clocks.set_rate(0.5);
/// clocks.advance(2, 2);
/// assert_eq!(driver.advance(&clocks, &mut frame), 120);
/// assert_eq!(cooldown.remaining_seconds(&frame), FP::ONE);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameDriver {
    /// The furthest server time and onward game time seen, once the clocks are synced.
    reached: Option<(u64, u64)>,
    /// Game time short of a unit of `Scale`, in billionths of one.
    carry: u64,
}

/// The server time, and the game time as it would be with no jump back.
fn progress(clocks: &Clocks) -> Option<(u64, u64)> {
    let onward = clocks.nanos(Clock::Game) + clocks.state.rewound_nanos;
    clocks.is_synced().then_some((clocks.server, onward))
}

impl FrameDriver {
    /// A driver that counts from the clocks' present time or, on a replica that is still joining,
    /// from its first step after that.
    pub fn new(clocks: &Clocks) -> Self {
        Self { reached: progress(clocks), carry: 0 }
    }

    /// Moves the frame on by the time since the last call, as one step, and says how many frames
    /// that was. It also sets the frame's time scale to the game clock's.
    pub fn advance(&mut self, clocks: &Clocks, frame: &mut Frame) -> u64 {
        let Some(now) = progress(clocks) else {
            frame.advance_by(0);
            return 0;
        };
        let before = self.reached.unwrap_or(now);
        let (server, game) = (now.0.max(before.0), now.1.max(before.1));
        self.reached = Some((server, game));

        let per_second = u128::from(frame.update_rate()) * u128::from(Scale::UNIT);
        let billionths = u128::from(game - before.1) * per_second + u128::from(self.carry);
        self.carry = (billionths % u128::from(NANOS_PER_SECOND)) as u64;
        let frames = frame.take_whole_frames(Duration::from_nanos(server - before.0));
        frame.step(frames, billionths / u128::from(NANOS_PER_SECOND));
        frame.set_game_time_scale(clocks.game_clock().speed());
        frames
    }
}
