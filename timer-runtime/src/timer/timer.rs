//! The two timers: the public face of [`Countdown`] on each of a frame's clocks.

use core::fmt;

use super::countdown::Countdown;
use super::{Axis, Frame, Frames, Rebase, Seconds, Span, Ticks, TimerPrototype, TimerStart};
use crate::number::FP;
use crate::save::codec::{DecodeError, Decoder, Sink};

/// Where a timer is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TimerState {
    /// It has no duration.
    Unset,
    /// It has a duration and is not counting.
    Ready,
    /// It is counting, and time remains.
    Running,
    /// Time remains, and it is not counting.
    Paused,
    /// Its deadline has come.
    Ended,
}

impl fmt::Display for TimerState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unset => "unset",
            Self::Ready => "ready",
            Self::Running => "running",
            Self::Paused => "paused",
            Self::Ended => "ended",
        })
    }
}

/// A timer that counts frames, so it runs on through slow motion and the game's pause.
///
/// It stores when it ends: nothing ticks it, and it costs nothing while it waits. The default is
/// unset. A duration saturates at 2^44 frames, which is 9,000 years at 60 Hz.
///
/// Every length is rounded up to whole frames, so at 60 Hz a repeated 0.125 s fires 450 times a
/// minute. A [`GameTimer`] keeps the fraction, and fires 480 times.
///
/// ```
/// use timer_runtime::{Frame, FrameTimer};
///
/// let mut frame = Frame::new(60);
/// let countdown = FrameTimer::from_seconds(&frame, 2);
///
/// frame.set_game_time_scale(0);
/// frame.advance_by(120);
/// assert!(countdown.has_stopped_this_frame(&frame));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct FrameTimer(Countdown);

/// A timer that counts game ticks, so it slows down and pauses with the game.
///
/// It stores when it ends: nothing ticks it, and it costs nothing while it waits. The default is
/// unset. It is exact to 1/65536 tick, and a duration saturates at 2^44 ticks, which is 9,000 years
/// at 60 Hz.
///
/// ```
/// use timer_runtime::{FP, Frame, GameTimer};
///
/// let mut frame = Frame::new(60);
/// let cooldown = GameTimer::from_seconds(&frame, 2);
///
/// frame.set_game_time_scale(0.5);
/// frame.advance_by(120);
/// assert_eq!(cooldown.remaining_seconds(&frame), FP::ONE);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct GameTimer(Countdown);

macro_rules! timer {
    (
        $timer:ident on $axis:expr, counts $unit:literal as $amount:ty = $to_amount:expr,
        $from:ident($input:ty), $has_stopped:ident, $remaining:ident, $elapsed:ident,
        $overshoot:ident
    ) => {
        impl $timer {
            /// A timer with no duration. This is the default.
            pub const UNSET: Self = Self(Countdown::UNSET);

            /// Starts a timer now. One with no length has stopped on this frame or, if its clock
            /// stood still in the last step, stops when the clock next moves.
            #[inline]
            pub fn new(frame: &Frame, span: Span) -> Self {
                Self(Countdown::started(frame.reading($axis), Self::units(frame, span)))
            }

            #[doc = concat!("Starts a timer of so many ", $unit, " now.")]
            #[inline]
            pub fn $from(frame: &Frame, length: impl Into<$input>) -> Self {
                Self::new(frame, Span::ticks(length.into()))
            }

            /// Starts a timer of so many seconds now. See [`Seconds`] for the rounding.
            #[inline]
            pub fn from_seconds(frame: &Frame, seconds: impl Into<Seconds>) -> Self {
                let ticks = seconds.into().at_rate(frame.update_rate());
                Self(Countdown::started(frame.reading($axis), $axis.units(ticks)))
            }

            /// A cooldown that is available: it has its duration, and
            /// [`restart`](Self::restart) starts it.
            #[inline]
            pub fn ready(frame: &Frame, span: Span) -> Self {
                Self(Countdown::ready(Self::units(frame, span)))
            }

            /// Where the timer is in its life.
            #[inline]
            pub fn state(&self, frame: &Frame) -> TimerState {
                self.0.state(frame.reading($axis))
            }

            /// Whether it has a duration.
            #[inline]
            pub fn is_set(&self) -> bool {
                self.0.is_set()
            }

            /// Whether [`pause`](Self::pause) is holding it.
            #[inline]
            pub fn is_paused(&self) -> bool {
                self.0.is_paused()
            }

            /// Whether time remains, paused or not.
            #[inline]
            pub fn is_running(&self, frame: &Frame) -> bool {
                self.0.is_running(frame.reading($axis))
            }

            /// Whether the frame's last step reached the deadline.
            ///
            /// This is true for one frame, and code that looks earlier in that frame than the call
            /// which ends the timer misses it. [`take_expired`](Self::take_expired) and
            /// [`repeat`](Self::repeat) miss nothing.
            #[inline]
            pub fn $has_stopped(&self, frame: &Frame) -> bool {
                self.0.has_just_stopped(frame.reading($axis))
            }

            #[doc = concat!("The duration in ", $unit, "; zero if unset.")]
            #[inline]
            pub fn duration(&self) -> $amount {
                $to_amount(self.0.duration())
            }

            /// The duration as a [`Span`], which knows its unit.
            #[inline]
            pub fn span(&self) -> Span {
                Span::from_raw_ticks($axis.raw(self.0.duration()))
            }

            /// The time left as a [`Span`], which knows its unit.
            #[inline]
            pub fn remaining(&self, frame: &Frame) -> Span {
                Span::from_raw_ticks($axis.raw(self.0.remaining(frame.reading($axis))))
            }

            #[doc = concat!("The ", $unit, " left; zero unless running or paused.")]
            #[inline]
            pub fn $remaining(&self, frame: &Frame) -> $amount {
                $to_amount(self.0.remaining(frame.reading($axis)))
            }

            #[doc = concat!("The duration less the ", $unit, " left; never negative.")]
            #[inline]
            pub fn $elapsed(&self, frame: &Frame) -> $amount {
                $to_amount(self.0.elapsed(frame.reading($axis)))
            }

            #[doc = concat!("The ", $unit, " since the deadline; zero unless ended.")]
            #[inline]
            pub fn $overshoot(&self, frame: &Frame) -> $amount {
                $to_amount(self.0.overshoot(frame.reading($axis)))
            }

            /// The duration in seconds, rounded down.
            #[inline]
            pub fn duration_seconds(&self, frame: &Frame) -> FP {
                $axis.seconds(self.0.duration(), frame)
            }

            /// The seconds left, rounded down.
            #[inline]
            pub fn remaining_seconds(&self, frame: &Frame) -> FP {
                $axis.seconds(self.0.remaining(frame.reading($axis)), frame)
            }

            /// The duration less the time left, in seconds, rounded down.
            #[inline]
            pub fn elapsed_seconds(&self, frame: &Frame) -> FP {
                $axis.seconds(self.0.elapsed(frame.reading($axis)), frame)
            }

            /// The seconds since the deadline, rounded down; zero unless ended.
            #[inline]
            pub fn overshoot_seconds(&self, frame: &Frame) -> FP {
                $axis.seconds(self.0.overshoot(frame.reading($axis)), frame)
            }

            /// The fraction done: 0 when just started, 1 when nothing remains (unset too).
            #[inline]
            pub fn duration_normalized(&self, frame: &Frame) -> FP {
                FP::from_raw(self.0.progress(frame.reading($axis)))
            }

            /// Counts the same duration from now, unpaused. False, and no change, if unset.
            ///
            /// A timer with no length ends when its clock next moves.
            #[inline]
            pub fn restart(&mut self, frame: &Frame) -> bool {
                self.0.restart(frame.reading($axis))
            }

            /// Like [`restart`](Self::restart), but an ended timer counts from its old deadline,
            /// so that repeats do not drift.
            #[inline]
            pub fn restart_keeping_overshoot(&mut self, frame: &Frame) -> bool {
                self.0.restart_keeping_overshoot(frame.reading($axis))
            }

            /// Says how many intervals have ended, and restarts without drift, in constant time.
            ///
            /// ```
            #[doc = concat!("# use timer_runtime::{Frame, ", stringify!($timer), "};")]
            /// let mut frame = Frame::new(60);
            #[doc = concat!("let mut waves = ", stringify!($timer), "::from_seconds(&frame, 1);")]
            /// frame.advance_by(150);
            /// assert_eq!(waves.repeat(&frame), 2);
            /// assert_eq!(waves.remaining_seconds(&frame).to_string(), "0.5");
            /// ```
            #[inline]
            pub fn repeat(&mut self, frame: &Frame) -> u64 {
                self.0.repeat(frame.reading($axis))
            }

            /// True once after the end, however late it is asked. The timer is then ready.
            #[inline]
            pub fn take_expired(&mut self, frame: &Frame) -> bool {
                self.0.take_expired(frame.reading($axis))
            }

            /// Holds this timer alone. False unless it was running.
            ///
            /// It does nothing to an ended timer, so call [`repeat`](Self::repeat) first on one
            /// that repeats.
            #[inline]
            pub fn pause(&mut self, frame: &Frame) -> bool {
                self.0.pause(frame.reading($axis))
            }

            /// Lets a paused timer count again. False unless it was paused.
            #[inline]
            pub fn resume(&mut self, frame: &Frame) -> bool {
                self.0.resume(frame.reading($axis))
            }

            /// Adds to the time left; the duration stays. False unless running or paused.
            pub fn extend(&mut self, frame: &Frame, span: Span) -> bool {
                let more = Self::units(frame, span);
                self.0.change_remaining(frame.reading($axis), $axis, |left| left + more)
            }

            /// Takes from the time left; the duration stays. False unless running or paused.
            ///
            /// Shortened to nothing, it ends, unpaused. On a [`FrameTimer`] the span is rounded up
            /// to whole frames, like every length.
            pub fn shorten(&mut self, frame: &Frame, span: Span) -> bool {
                let less = Self::units(frame, span);
                self.0
                    .change_remaining(frame.reading($axis), $axis, |left| left.saturating_sub(less))
            }

            /// Starts afresh with this duration unless more time is left: the longer stun wins.
            pub fn run_at_least(&mut self, frame: &Frame, span: Span) {
                self.0.run_at_least(frame.reading($axis), Self::units(frame, span));
            }

            /// Changes the duration and keeps the fraction done: haste in mid-cooldown.
            ///
            /// The time left is rounded up. An unset timer becomes ready.
            pub fn set_duration(&mut self, frame: &Frame, span: Span) {
                self.0.set_duration(frame.reading($axis), $axis, Self::units(frame, span));
            }

            /// Stops counting and keeps the duration. An unset timer stays unset.
            #[inline]
            pub fn make_ready(&mut self) {
                self.0.make_ready();
            }

            #[inline]
            fn units(frame: &Frame, span: Span) -> u64 {
                $axis.units(span.at_rate(frame.update_rate()))
            }

            #[inline]
            pub(crate) fn from_prototype(prototype: TimerPrototype, frame: &Frame) -> Self {
                match prototype.span().zip(prototype.start()) {
                    None => Self::UNSET,
                    Some((span, TimerStart::Running)) => Self::new(frame, span),
                    Some((span, TimerStart::Ready)) => Self::ready(frame, span),
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            pub(crate) fn write(self, out: &mut impl Sink) {
                self.0.write(out);
            }

            pub(crate) fn write_pinned(self, out: &mut impl Sink) {
                self.0.write_pinned(out);
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            pub(crate) fn read(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
                Countdown::read(input, $axis).map(Self)
            }

            /// The state's name, the duration, and the deadline or paused time left, in ticks.
            pub(crate) fn parts(self) -> (&'static str, FP, FP) {
                let (state, time) = self.0.parts();
                let duration = $axis.raw(self.0.duration()) as i64;
                (state, FP::from_raw(duration), FP::from_raw(time * $axis.raw(1) as i64))
            }

            pub(crate) fn from_parts(state: &str, duration: FP, time: FP) -> Option<Self> {
                let unit = $axis.raw(1) as i64;
                let units = |ticks: FP| (ticks.raw() % unit == 0).then(|| ticks.raw() / unit);
                let duration = u64::try_from(units(duration)?).ok()?;
                Countdown::from_parts(state, duration, units(time)?, $axis).map(Self)
            }
        }

        impl fmt::Debug for $timer {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let (state, duration, time) = self.parts();
                write!(f, "{}({state}", stringify!($timer))?;
                if self.is_set() {
                    write!(f, ", {duration} {}", $unit)?;
                }
                match self.0.deadline() {
                    Some(_) => write!(f, ", ends at {time})"),
                    None if self.is_paused() => write!(f, ", {time} left)"),
                    None => f.write_str(")"),
                }
            }
        }
    };
}

timer! {
    FrameTimer on Axis::Frames, counts "frames" as u64 = core::convert::identity,
    from_frames(Frames), has_stopped_this_frame, remaining_frames, elapsed_frames, overshoot_frames
}

timer! {
    GameTimer on Axis::Game, counts "ticks" as FP = |units| FP::from_raw(units as i64),
    from_ticks(Ticks), has_stopped_this_tick, remaining_ticks, elapsed_ticks, overshoot_ticks
}

impl FrameTimer {
    /// The same time left, counted in game ticks.
    pub(crate) fn on_game_clock(self, frame: &Frame) -> GameTimer {
        GameTimer(self.0.moved(&Rebase::in_place(frame), Axis::Frames, Axis::Game))
    }
}

impl GameTimer {
    /// The same time left, counted in frames.
    pub(crate) fn on_frame_clock(self, frame: &Frame) -> FrameTimer {
        FrameTimer(self.0.moved(&Rebase::in_place(frame), Axis::Game, Axis::Frames))
    }
}
