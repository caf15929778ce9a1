//! `FrameDriver`, which advances a `Frame` by the clocks.

use super::clocks::Clocks;
use crate::number::Scale;
use crate::timer::{Frame, NANOS_PER_SECOND};

/// Steps a [`Frame`] by the [`Clocks`], so that the server's pause and rate reach every
/// [`GameTimer`](crate::GameTimer).
///
/// The frame number follows the server clock, and the game tick follows the game clock. A jump
/// forward ends the timers that it passes, so load a saved game clock before making the driver.
/// After a jump back, timers keep the time that they had left, and go on counting.
///
/// On the authority, the frame goes on from where it is. On a replica it becomes the server's frame,
/// however late the replica joined, so the server's timers show the server's times. It goes back when
/// the replica learns that it ran ahead, and when the server has restarted.
///
/// A replica takes it that the server's frame began with its clocks, at zero. A server that has loaded
/// a frame or a game clock sends its driver to each client, which uses that in place of its own. It
/// is `Save`, and has serde's traits.
///
/// A client may keep its driver when the server restarts. When a replica joins or the server
/// restarts, [`rebase`](crate::gameplay::rebase) the timers that the client started itself.
///
/// ```
/// use timer_runtime::{ClockAuthority, ClockReplica, FP, Frame, FrameDriver, GameTimer};
///
/// let (mut clocks, mut frame) = (ClockAuthority::new(), Frame::new(60));
/// let mut driver = FrameDriver::new(&clocks);
/// let cooldown = GameTimer::from_seconds(&frame, 2);
///
/// clocks.set_rate(0.5);
/// clocks.advance(2, 2);
/// assert_eq!(driver.advance(&clocks, &mut frame), 120);
/// assert_eq!(cooldown.remaining_seconds(&frame), FP::ONE);
///
/// let (mut joiner, mut shown) = (ClockReplica::new(), Frame::new(60));
/// joiner.receive_pong(clocks.answer(joiner.ping()));
/// FrameDriver::new(&joiner).advance(&joiner, &mut shown);
/// assert_eq!(cooldown.remaining_seconds(&shown), FP::ONE);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameDriver {
    /// The authority's run and times at its last step. The game time is as it would be with no jump back.
    run_id: u32,
    server_nanos: u64,
    game_nanos: u64,
    /// The authority's frame after that step.
    frame: Option<Frame>,
}

impl FrameDriver {
    /// A driver that, on the authority, counts from the clocks' present time.
    ///
    /// ```
    /// use timer_runtime::{ClockAuthority, Frame, FrameDriver};
    ///
    /// let mut clocks = ClockAuthority::new();
    /// clocks.advance(500, 500);
    /// assert_eq!(FrameDriver::new(&clocks).advance(&clocks, &mut Frame::new(60)), 0);
    /// ```
    pub fn new(clocks: &Clocks) -> Self {
        let game_nanos = clocks.state.monotonic_nanos_at(clocks.server);
        Self { run_id: clocks.run_id(), server_nanos: clocks.server, game_nanos, frame: None }
    }

    /// Moves the frame to the clocks' time as one step, and returns the number of frames that it
    /// gained. It also sets the frame's time scale to the game clock's.
    ///
    /// The step is empty on a replica that is still joining, and the first on a new authority.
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
        if !clocks.is_synced() {
            frame.advance_by(0);
            return 0;
        }
        let (now, before, rate) = (Self::new(clocks), *frame, frame.update_rate());
        let is_same_run = self.run_id == now.run_id;
        // A position of the frame, and the clocks' at the same moment.
        let (known, then) = match (clocks.is_authority, self.frame) {
            (true, _) if is_same_run && self.server_nanos <= now.server_nanos => {
                (before.position(), self.position(rate))
            }
            (true, _) => (before.position(), now.position(rate)),
            (false, Some(server)) if is_same_run => (server.position(), self.position(rate)),
            (false, _) => ([0; 2], [0; 2]),
        };
        let position = [0, 1].map(|at| known[at] + now.position(rate)[at] - then[at]);
        frame.place(Some(before.position()), position);
        frame.set_game_time_scale(clocks.game_clock().speed());
        if clocks.is_authority {
            *self = Self { frame: Some(*frame), ..now };
        }
        frame.number().saturating_sub(before.number())
    }

    /// The position of a frame that began with the clocks.
    fn position(&self, rate: u32) -> [i128; 2] {
        let ticks = |nanos: u64, unit: u64| {
            i128::from(nanos) * i128::from(rate) * i128::from(unit) / i128::from(NANOS_PER_SECOND)
        };
        [ticks(self.server_nanos, 1), ticks(self.game_nanos, Scale::UNIT)]
    }
}

save_fields!(FrameDriver { run_id: u32, server_nanos: u64, game_nanos: u64, frame: Option<Frame> });
