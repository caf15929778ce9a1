//! Playing a long time from one event to the next.

use crate::gameplay::upcoming::Upcoming;
use crate::number::Scale;
use crate::save::Save;
use crate::timer::{Frame, Span};

/// Plays a long time, such as a night away, at a cost that follows the number of events in it.
///
/// It sets the frame's time scale to `scale`, so a save from the pause menu earns too. It then
/// advances the frame by `time`, and calls `step` as a game loop would. But it skips the frames
/// between events: an end, a charge, a pulse, a full or empty pool, or a scheduler's entry in `state`.
///
/// The result is that of single steps, if the game acts only on such events and takes its income by
/// [`Frame::per_second`]. For that, `step` also runs on the frame before each event, and after it
/// until a call changes no timer.
///
/// The frame keeps `scale` afterwards. Income must use the rate that held during the step, as
/// below. To act when a pool holds a price, start a timer of
/// [`time_until(price)`](crate::gameplay::Pool::time_until).
///
/// ```
/// use timer_runtime::{FP, Frame, GameTimer, Span, fp, gameplay};
///
/// let mut frame = Frame::new(60);
/// let mut mine = (GameTimer::new(&frame, Span::hours(1)), FP::ZERO);
///
/// gameplay::advance_through(&mut mine, &mut frame, Span::hours(8), 1, |(boost, gold), frame| {
///     let is_boosted = boost.is_running(frame) || boost.has_stopped_this_tick(frame);
///     *gold += frame.per_second(if is_boosted { 2 } else { 1 });
/// });
/// assert_eq!(mine.1, fp!(32400));
/// ```
pub fn advance_through<T: Save>(
    state: &mut T,
    frame: &mut Frame,
    time: impl Into<Span>,
    scale: impl Into<Scale>,
    mut step: impl FnMut(&mut T, &mut Frame),
) {
    frame.set_game_time_scale(scale);
    let time = time.into();
    let mut left = match time.as_duration() {
        Some(time) => frame.take_whole_frames(time),
        None => time.to_frames(frame),
    };
    let (mut timers_before, mut is_event) = (None, true);
    while left > 0 {
        let upcoming = Upcoming::of(state, frame, true);
        let (timers, wait) = (upcoming.timers, upcoming.frames(frame));
        let is_quiet = !is_event && timers == timers_before;
        let frames = if is_quiet { (wait.min(left) - 1).max(1) } else { 1 };
        (timers_before, is_event, left) = (timers, frames == wait, left - frames);
        frame.advance_by(frames);
        step(state, frame);
    }
}
