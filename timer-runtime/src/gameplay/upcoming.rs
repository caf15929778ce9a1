//! The next event inside a value.

use core::any::Any;

use super::own_time::{Moment, now};
use super::visit::{TimerRef, Visitor};
use crate::path::Path;
use crate::save::{Save, Visit, checksum};
use crate::timer::{Axis, Frame};

/// The first events after a frame, on each of its clocks.
pub(super) struct Upcoming {
    number: i64,
    now: Moment,
    frame_number: Option<i64>,
    pub(super) game_tick: Option<i64>,
    /// A checksum of the timers, if one is wanted.
    pub(super) timers: Option<u64>,
}

impl Upcoming {
    pub(super) fn of<T: Save>(value: &T, frame: &Frame, wants_checksum: bool) -> Self {
        let (number, timers) = (frame.reading(Axis::Frames).now, wants_checksum.then_some(0));
        let mut found =
            Self { number, now: now(frame), frame_number: None, game_tick: None, timers };
        value.__walk(&Path::ROOT, &mut found);
        found
    }

    /// The frames until the first event at the present time scale; `u64::MAX` if none is coming.
    pub(super) fn frames(&self, frame: &Frame) -> u64 {
        let on_frames = self.frame_number.map(|number| (number - self.number) as u64);
        let on_ticks = self.game_tick.and_then(|tick| frame.frames_until(tick));
        on_frames.into_iter().chain(on_ticks).min().unwrap_or(u64::MAX)
    }

    fn add(&mut self, timer: &impl Save, axis: Axis, point: Option<i64>) {
        self.timers = self.timers.map(|sum| checksum(&(sum, checksum(timer))));
        let (now, first) = match axis {
            Axis::Frames => (self.number, &mut self.frame_number),
            Axis::Game => (self.now.tick, &mut self.game_tick),
        };
        *first = point.filter(|point| *point > now).into_iter().chain(*first).min();
    }
}

impl Visit for Upcoming {
    #[inline]
    fn timer<T: Any>(&mut self, timer: &T, path: &Path<'_>) {
        let now = self.now;
        Visitor(|timer: TimerRef<'_>, _: &Path<'_>| match timer {
            TimerRef::FrameTimer(it) => self.add(it, Axis::Frames, it.countdown.deadline()),
            TimerRef::GameTimer(it) => self.add(it, Axis::Game, it.countdown.deadline()),
            TimerRef::LocalTimer(it) => self.add(it, Axis::Game, it.next_event_after(now)),
            TimerRef::Charges(it) => self.add(it, Axis::Game, it.next_event_after(now)),
            TimerRef::Pool(it) => self.add(it, Axis::Game, it.next_event_after(now)),
            TimerRef::TimedEffect(it) => self.add(it, Axis::Game, it.next_event_after(now)),
            TimerRef::Stopwatch(it) => self.add(it, Axis::Game, None),
        })
        .timer(timer, path);
    }

    fn deadline(&mut self, point: i64, is_on_frames: bool) {
        self.add(&point, if is_on_frames { Axis::Frames } else { Axis::Game }, Some(point));
    }
}
