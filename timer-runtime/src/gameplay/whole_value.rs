//! Functions that reach every timer inside a value.

use super::own_time::span_until;
use super::upcoming::Upcoming;
use super::{TimerMut, for_each_timer_mut};
use crate::codec::{DecodeError, Decoder};
use crate::number::Scale;
use crate::save::{Save, bytes_of};
use crate::timer::{Frame, Rebase, Span};

/// Sets the time scale of everything inside a value that counts its own time, however nested.
///
/// Each keeps its speed. `FrameTimer`s, `GameTimer`s and a scheduler's deadlines have no own time
/// and are passed over, and so are sets and the keys of dictionaries. For a value that is made
/// later, see [`with_time_scale`].
///
/// ```
/// use timer_runtime::gameplay::{self, LocalTimer};
/// use timer_runtime::{Frame, GameTimer};
///
/// let mut frame = Frame::new(60);
/// let mut unit = (LocalTimer::from_ticks(&frame, 60), GameTimer::from_ticks(&frame, 60));
/// gameplay::set_time_scale(&mut unit, &frame, 0.25);
/// frame.advance_by(60);
/// assert_eq!((unit.0.is_running(&frame), unit.1.is_running(&frame)), (true, false));
/// ```
pub fn set_time_scale<T: Save>(value: &mut T, frame: &Frame, scale: impl Into<Scale>) {
    let scale = scale.into();
    for_each_timer_mut(value, |timer, _| match timer {
        TimerMut::FrameTimer(_) | TimerMut::GameTimer(_) => {}
        TimerMut::LocalTimer(timer) => timer.set_time_scale(frame, scale),
        TimerMut::Charges(charges) => charges.set_time_scale(frame, scale),
        TimerMut::TimedEffect(effect) => effect.set_time_scale(frame, scale),
        TimerMut::Pool(pool) => pool.set_time_scale(frame, scale),
        TimerMut::Stopwatch(stopwatch) => stopwatch.set_time_scale(frame, scale),
    });
}

/// A new value, started at its owner's time scale.
///
/// ```
/// use timer_runtime::gameplay::{self, LocalTimer};
/// use timer_runtime::{Frame, Span};
///
/// let frame = Frame::new(60);
/// let stun = gameplay::with_time_scale(LocalTimer::from_ticks(&frame, 60), &frame, 0.25);
/// assert_eq!(stun.ends_in(&frame), Some(Span::ticks(240)));
/// ```
#[must_use]
pub fn with_time_scale<T: Save>(mut value: T, frame: &Frame, scale: impl Into<Scale>) -> T {
    set_time_scale(&mut value, frame, scale);
    value
}

/// Takes live state from one frame to another, which may have another rate, with its time left.
///
/// The result is that of a save and `save::resume`, so it reaches schedulers too, and a field that
/// saves skip becomes its default.
///
/// # Errors
/// If a type of yours refuses to be read back. The value is then unchanged.
///
/// ```
/// use timer_runtime::{Frame, GameTimer, Span, gameplay};
///
/// let (mut lobby, arena) = (Frame::new(30), Frame::new(60));
/// let mut buffs = vec![GameTimer::from_seconds(&lobby, 10)];
/// lobby.advance_by(4 * 30);
/// gameplay::rebase(&mut buffs, &lobby, &arena).unwrap();
/// assert_eq!(buffs[0].remaining(&arena), Span::ticks(6 * 60));
/// ```
pub fn rebase<T: Save>(value: &mut T, from: &Frame, to: &Frame) -> Result<(), DecodeError> {
    let (bytes, rebase) = (bytes_of(value), Rebase::resume(from, to));
    *value = T::decode(&mut Decoder::without_depth_limit(&bytes).with_rebase(Some(&rebase)))?;
    Ok(())
}

/// The game time until the next end, charge, lost stack, pulse, full or empty pool, or entry of a
/// `GameScheduler` inside a value.
///
/// It ignores `FrameTimer`s, whatever is paused or stands still, and whatever is already due. At
/// a time scale of 1, a server that has nothing on the frame clock can sleep for this long.
///
/// ```
/// use timer_runtime::gameplay::{self, LocalTimer};
/// use timer_runtime::{Frame, GameTimer, Span};
///
/// let mut frame = Frame::new(60);
/// let mut unit = (LocalTimer::from_ticks(&frame, 60), GameTimer::from_ticks(&frame, 40));
/// unit.0.set_speed(&frame, 2);
/// assert_eq!(gameplay::ends_in(&unit, &frame), Some(Span::ticks(30)));
/// frame.advance_by(30);
/// assert_eq!(gameplay::ends_in(&unit, &frame), Some(Span::ticks(10)));
/// ```
pub fn ends_in<T: Save>(value: &T, frame: &Frame) -> Option<Span> {
    Upcoming::of(value, frame, false).game_tick.map(|tick| span_until(tick, frame))
}
