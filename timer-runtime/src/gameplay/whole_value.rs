//! Calls that reach every timer inside a value.

use super::own_time::now;
use super::{TimerMut, TimerRef, for_each_timer, for_each_timer_mut};
use crate::number::Scale;
use crate::save::Save;
use crate::timer::{Frame, Span};

/// Sets the time scale of everything inside a value that counts its own time, however nested.
///
/// Each keeps its speed. `FrameTimer`s and `GameTimer`s have no own time and are passed over, and
/// so are sets and the keys of dictionaries. A value that is made later starts at a scale of 1.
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
        TimerMut::Stopwatch(stopwatch) => stopwatch.set_time_scale(frame, scale),
    });
}

/// The game time until the next end, charge, lost stack or pulse inside a value, rounded up.
///
/// It ignores `FrameTimer`s, whatever is paused or stands still, and whatever is already due. A
/// server can sleep for this long.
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
    let (now, mut first) = (now(frame), None);
    for_each_timer(value, |timer, _| {
        let next = match timer {
            TimerRef::FrameTimer(_) | TimerRef::Stopwatch(_) => None,
            TimerRef::GameTimer(timer) => timer.countdown.deadline().filter(|end| *end > now),
            TimerRef::LocalTimer(timer) => timer.next_event_after(now),
            TimerRef::Charges(charges) => charges.next_event_after(now),
            TimerRef::TimedEffect(effect) => effect.next_event_after(now),
        };
        first = next.into_iter().chain(first).min();
    });
    first.map(|tick| Span::from_raw_ticks((tick - now) as u64))
}
