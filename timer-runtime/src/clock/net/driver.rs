//! `FrameDriver`, which advances a `Frame` by the clocks.

use core::time::Duration;

use super::clocks::{Clocks, MOST_SLEWED_NANOS};
use crate::number::Scale;
use crate::timer::{Frame, NANOS_PER_SECOND};

/// Steps a [`Frame`] by the [`Clocks`], so that the server's pause and rate reach every
/// [`GameTimer`](crate::GameTimer).
///
/// The frame number follows the server clock, and the game tick follows the game clock. A jump
/// forward ends the timers that it passes, so load a saved game clock before making the driver.
///
/// A frame never runs backwards. A jump back leaves it alone: timers keep the time that they had
/// left, and go on counting. When a pause reaches a replica late, its game tick has run ahead, and
/// afterwards waits until the game clock has caught up.
///
/// Keep the driver when the server restarts, with the same replica or a new one.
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
    /// How far the frame has been driven, once the clocks are synced.
    reached: Option<Progress>,
    /// The remainder of game time below one unit of `Scale`, in billionths of a unit.
    carry: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Progress {
    server: u64,
    /// The game time as it would be with no jump back.
    game: u64,
    run_id: u32,
}

impl Progress {
    fn of(clocks: &Clocks) -> Option<Self> {
        let (server, run_id) = (clocks.server, clocks.run_id());
        let game = clocks.state.monotonic_nanos_at(server);
        clocks.is_synced().then_some(Self { server, game, run_id })
    }
}

impl FrameDriver {
    /// A driver that counts from the clocks' present time or, on a replica that is still joining,
    /// from its first step after that.
    ///
    /// ```
    /// use timer_runtime::{ClockAuthority, Frame, FrameDriver};
    ///
    /// let mut clocks = ClockAuthority::new();
    /// clocks.advance(500, 500);
    /// assert_eq!(FrameDriver::new(&clocks).advance(&clocks, &mut Frame::new(60)), 0);
    /// ```
    pub fn new(clocks: &Clocks) -> Self {
        Self { reached: Progress::of(clocks), carry: 0 }
    }

    /// Advances the frame by the time since the last call, as one step, and returns the number of
    /// frames. It also sets the frame's time scale to the game clock's.
    ///
    /// When the server has restarted, or its clock has gone back by over 250 ms, the step is empty
    /// and counting goes on from the new time.
    ///
    /// ```
    /// use timer_runtime::{ClockAuthority, Frame, FrameDriver};
    ///
    /// let (mut clocks, mut frame) = (ClockAuthority::new(), Frame::new(60));
    /// let mut driver = FrameDriver::new(&clocks);
    /// clocks.advance(3600, 3600);
    /// assert_eq!(driver.advance(&clocks, &mut frame), 216_000);
    ///
    /// let mut restarted = ClockAuthority::new();
    /// assert_eq!(driver.advance(&restarted, &mut frame), 0);
    /// restarted.advance(1, 1);
    /// assert_eq!(driver.advance(&restarted, &mut frame), 60);
    /// ```
    pub fn advance(&mut self, clocks: &Clocks, frame: &mut Frame) -> u64 {
        let Some(now) = Progress::of(clocks) else {
            frame.advance_by(0);
            return 0;
        };
        let is_same_time = |before: &Progress| {
            before.run_id == now.run_id && before.server <= now.server + MOST_SLEWED_NANOS
        };
        let before = self.reached.filter(is_same_time).unwrap_or(now);
        let (server, game) = (now.server.max(before.server), now.game.max(before.game));
        self.reached = Some(Progress { server, game, ..now });

        let per_second = u128::from(frame.update_rate()) * u128::from(Scale::UNIT);
        let billionths = u128::from(game - before.game) * per_second + u128::from(self.carry);
        self.carry = (billionths % u128::from(NANOS_PER_SECOND)) as u64;
        let frames = frame.take_whole_frames(Duration::from_nanos(server - before.server));
        frame.step(frames, billionths / u128::from(NANOS_PER_SECOND));
        frame.set_game_time_scale(clocks.game_clock().speed());
        frames
    }
}
