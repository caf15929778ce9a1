//! What the kinds of timer differ in.

use core::hash::Hash;

use super::countdown::{Countdown, PAUSED_FROM};
use super::exact::{Exact, RAW, exact, floor_raw};
use super::frame::{Axis, Reading};
use crate::schema::Scalar;

/// What a [`DeadlineTimer`](crate::DeadlineTimer) counts: [`OnFrames`], [`OnGameTicks`] or
/// [`OnOwnTime`](crate::gameplay::OnOwnTime).
///
/// ```
/// use timer_runtime::{DeadlineTimer, Frame, FrameTimer, GameTimer, Span, TimerKind};
///
/// fn refund<K: TimerKind>(cooldown: &mut DeadlineTimer<K>, frame: &Frame) -> bool {
///     cooldown.shorten(frame, Span::seconds(3)) && cooldown.is_ready(frame)
/// }
/// let frame = Frame::new(60);
/// assert!(refund(&mut GameTimer::from_seconds(&frame, 2), &frame));
/// assert!(!refund(&mut FrameTimer::from_seconds(&frame, 4), &frame));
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

    /// The same, rounded up.
    #[inline]
    fn units_up(length: i128) -> u64 {
        length as u64
    }

    /// The length of so many units.
    #[inline]
    fn length(units: u64) -> i128 {
        units.into()
    }

    /// What so many units stand for. A frame counts as a raw tick here.
    #[inline]
    fn exact_length(units: u64) -> Exact {
        exact(units)
    }

    /// The time left of a running or paused timer, with what rounding took from it.
    fn exact_left(self, countdown: Countdown, clock: Reading) -> Exact {
        match countdown.deadline() {
            Some(deadline) if Self::AXIS == Axis::Game => clock.moment().until(deadline),
            _ => Self::exact_length(countdown.remaining(clock)),
        }
    }

    /// An exact length in parts. Rounding down never makes an end late.
    fn rounded(length: Exact) -> i128 {
        floor_raw(length).into()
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
        if countdown.is_paused() {
            return countdown.held_end(Self::AXIS).0.into();
        }
        ((clock.now - countdown.deadline) as u64).into()
    }

    /// How far ahead a later end may lie and still fall in the clock's present unit.
    #[inline]
    fn slack(self, _: Countdown, _: Reading) -> i128 {
        0
    }

    /// The deadline for so much time from now, or ago if it is negative.
    #[inline]
    fn count(&mut self, clock: Reading, left: i128) -> i64 {
        clock.now + left as i64
    }

    /// The deadline of a timer that is paused with so much time left.
    #[inline]
    fn hold(&mut self, left: i128) -> i64 {
        PAUSED_FROM + left as i64
    }

    /// Keeps what it can of the overshoot of a timer that is being paused, and gives the rest.
    #[inline]
    fn hold_overshoot(&mut self, past: i128) -> u64 {
        past as u64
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
    const SCALAR: Scalar;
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

    #[inline]
    fn exact_length(frames: u64) -> Exact {
        Exact::from(frames) * RAW
    }

    /// To the nearest frame, so that changes on many frames do not add up to a delay.
    fn rounded(length: Exact) -> i128 {
        floor_raw(length + RAW / 2).into()
    }
}

impl Pace for OnGameTicks {
    const AXIS: Axis = Axis::Game;
    const NORMAL: Self = Self;
}

impl TimerKind for OnFrames {}
impl TimerKind for OnGameTicks {}
impl CountsTicks for OnGameTicks {}

impl Steady for OnFrames {
    const SCALAR: Scalar = Scalar::FrameTimer;
}

impl Steady for OnGameTicks {
    const SCALAR: Scalar = Scalar::GameTimer;
}
