//! The frame as a function of its number.

use super::frame::{Axis, Frame};
use crate::number::Scale;

/// A small value that gives the [`Frame`] of any number, exactly, while the time scale stays as it is.
///
/// Every frame between two changes of the scale has the same anchor. So a server sends it only when
/// it changes, and a client or a rollback gets its frame from the tick alone. It is `Save`, and has
/// serde's traits.
///
/// ```
/// use timer_runtime::{Frame, fp};
///
/// let mut frame = Frame::new(60);
/// frame.advance_by(100);
/// frame.set_game_time_scale(0.1);
/// let anchor = frame.anchor();
///
/// (0..50).for_each(|_| frame.advance());
/// assert_eq!((frame.anchor(), anchor.at(150)), (anchor, frame));
/// assert_eq!(anchor.at(120).game_tick(), fp!(102));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameAnchor {
    update_rate: u32,
    game_time_scale: Scale,
    game_time_scale_affects_delta_time: bool,
    /// The game time that frame 0 would have had at this scale, in the units of `Scale`.
    game_time_at_zero: i128,
}

impl FrameAnchor {
    /// The frame whose number is `tick`, as a single step arrives at it.
    ///
    /// Before the scale was set, that is the frame which this scale would have given, with a game
    /// tick of no less than zero.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp};
    /// let mut server = Frame::new(60);
    /// server.advance_by(100);
    /// server.set_game_time_scale(0.5);
    /// let on_client = server.anchor().at(120);
    /// assert_eq!(on_client.game_tick(), fp!(110));
    /// ```
    pub fn at(&self, tick: u64) -> Frame {
        let scale = i128::from(self.game_time_scale.units());
        let position = |number: i128| [number, self.game_time_at_zero + number * scale];
        let number = i128::from(tick).min(Axis::Frames.last().into());
        let mut frame = Frame::new(self.update_rate);
        frame.set_game_time_scale(self.game_time_scale);
        frame.set_game_time_scale_affects_delta_time(self.game_time_scale_affects_delta_time);
        frame.place((number > 0).then(|| position(number - 1)), position(number));
        frame
    }
}

impl Frame {
    /// The value that gives this frame, and every other at its time scale, from its number.
    ///
    /// ```
    /// # use timer_runtime::Frame;
    /// let mut frame = Frame::new(60);
    /// let sent = frame.anchor();
    /// frame.advance_by(600);
    /// assert_eq!(frame.anchor(), sent); // nothing to send
    /// frame.set_game_time_scale(0);
    /// assert_ne!(frame.anchor(), sent);
    /// ```
    pub fn anchor(&self) -> FrameAnchor {
        let [number, game] = self.position();
        FrameAnchor {
            update_rate: self.update_rate(),
            game_time_scale: self.game_time_scale(),
            game_time_scale_affects_delta_time: self.game_time_scale_affects_delta_time(),
            game_time_at_zero: game - number * i128::from(self.game_time_scale().units()),
        }
    }
}

save_fields!(
    FrameAnchor {
        update_rate: u32,
        game_time_scale: Scale,
        game_time_scale_affects_delta_time: bool,
        game_time_at_zero: i128,
    }
    // The last frame at the highest scale is below 2^90.
    valid "frame anchor" if |anchor| Frame::try_new(anchor.update_rate).is_ok()
        && anchor.game_time_at_zero.unsigned_abs() < 1 << 90
);
