//! What the kinds of timer differ in.

use core::hash::Hash;

use super::countdown::{Countdown, PAUSED_FROM};
use super::frame::{Axis, Reading};

/// What a [`DeadlineTimer`](crate::DeadlineTimer) counts: [`OnFrames`], [`OnGameTicks`] or
/// [`OnOwnTime`](crate::gameplay::OnOwnTime).
///
/// ```
/// use timer_runtime::{DeadlineTimer, Frame, FrameTimer, GameTimer, Span, TimerKind};
///
/// fn try_use<K: TimerKind>(cooldown: &mut DeadlineTimer<K>, frame: &Frame) -> bool {
///     !cooldown.is_running(frame) && cooldown.restart(frame)
/// }
/// let frame = Frame::new(60);
/// assert!(try_use(&mut GameTimer::ready(&frame, Span::seconds(4)), &frame));
/// assert!(!try_use(&mut FrameTimer::from_seconds(&frame, 4), &frame));
/// ```
#[expect(private_bounds, reason = "the private supertrait seals it")]
pub trait TimerKind: Pace + Copy + Eq + Hash + Send + Sync + 'static {}

/// A [`TimerKind`] whose lengths are ticks with a fraction, and not whole frames.
pub trait CountsTicks: TimerKind {}

/// How a timer's time relates to its clock. The provided methods suit a timer that keeps pace
/// with the clock. One with a speed of its own keeps what does not fit a deadline in `self`.
///
/// Lengths are exact, in parts of the clock's unit.
pub(crate) trait Pace: Copy {
    const AXIS: Axis;
    /// The pace of a new timer.
    const NORMAL: Self;
    /// The parts in a unit of the clock.
    const PARTS: i128 = 1;

    /// The whole units in a length.
    #[inline]
    fn whole_units(length: i128) -> u64 {
        length as u64
    }

    /// The units that pass for each unit of the clock, unless the timer is paused.
    #[inline]
    fn speed(self) -> f64 {
        1.0
    }

    /// The time left; zero unless running or paused.
    #[inline]
    fn left(self, countdown: Countdown, clock: Reading) -> i128 {
        countdown.remaining(clock).into()
    }

    /// The time since the end of a timer that has ended.
    #[inline]
    fn past(self, countdown: Countdown, clock: Reading) -> i128 {
        ((clock.now - countdown.deadline) as u64).into()
    }

    /// The deadline for so much time from now.
    #[inline]
    fn count(&mut self, clock: Reading, left: i128) -> i64 {
        clock.deadline_after(left as u64)
    }

    /// The deadline of a timer that is paused with so much time left.
    #[inline]
    fn hold(&mut self, left: i128) -> i64 {
        PAUSED_FROM + left as i64
    }

    /// The deadline that lies `duration` after the old one, and whether it is a new end to report.
    #[inline]
    fn follow(&mut self, countdown: Countdown, _: Reading, duration: u64) -> (i64, bool) {
        (countdown.deadline + duration as i64, duration > 0)
    }

    /// Forgets the deadline.
    #[inline]
    fn clear(&mut self) {}
}

/// A kind with no state of its own, whose timers are stored as their two words.
pub(crate) trait Steady: TimerKind {
    const NAME: &str;
}

/// The timeline of [frame numbers](crate::Frame::number), which a
/// [`FrameTimer`](crate::FrameTimer) counts.
///
/// ```
/// use timer_runtime::{Frame, OnFrames, Scheduler, Span};
///
/// let mut actions = Scheduler::<OnFrames, _>::new();
/// actions.insert(&Frame::new(60), Span::seconds(0.125), "rounded up");
/// assert_eq!(actions.next_deadline(), Some(8));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OnFrames;

/// The timeline of [game ticks](crate::Frame::game_tick), which a
/// [`GameTimer`](crate::GameTimer) counts.
///
/// ```
/// use timer_runtime::{Frame, OnGameTicks, Scheduler, Span, fp};
///
/// let mut actions = Scheduler::<OnGameTicks, _>::new();
/// actions.insert(&Frame::new(60), Span::seconds(0.125), "exact");
/// assert_eq!(actions.next_deadline(), Some(fp!(7.5)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OnGameTicks;

impl Pace for OnFrames {
    const AXIS: Axis = Axis::Frames;
    const NORMAL: Self = Self;
}

impl Pace for OnGameTicks {
    const AXIS: Axis = Axis::Game;
    const NORMAL: Self = Self;
}

impl TimerKind for OnFrames {}
impl TimerKind for OnGameTicks {}
impl CountsTicks for OnGameTicks {}

impl Steady for OnFrames {
    const NAME: &str = "FrameTimer";
}

impl Steady for OnGameTicks {
    const NAME: &str = "GameTimer";
}
