//! The clocks that a scheduler can run on.

use core::fmt::Debug;
use core::hash::Hash;

use crate::number::FP;
use crate::save::Save;
use crate::timer::{Axis, Frame, OnFrames, OnGameTicks, Span};

/// The most clocks that one timeline has. Each has a lane, with an order of its own.
pub(crate) const MOST_LANES: usize = 3;

/// What a [`Scheduler`](super::Scheduler) runs on: [`OnFrames`], [`OnGameTicks`] or
/// [`OnStamps`](crate::OnStamps).
///
/// ```
/// use timer_runtime::{Frame, FrameScheduler, Scheduler, Timeline};
///
/// fn count_due<C: Timeline, T>(scheduler: &mut Scheduler<C, T>, now: &C::Now) -> usize {
///     scheduler.drain(now).count()
/// }
/// let mut actions = FrameScheduler::new();
/// actions.insert_at(0, "start");
/// assert_eq!(count_due(&mut actions, &Frame::new(60)), 1);
/// ```
pub trait Timeline: Copy + 'static + sealed::Sealed {
    /// What tells the time: a [`Frame`] or [`Clocks`](crate::Clocks).
    type Now;
    /// A point in time: a frame number, a game tick or a [`Stamp`](crate::Stamp).
    type Deadline: Copy + Debug;

    /// A deadline as it is kept and saved.
    #[doc(hidden)]
    type Point: Copy + Eq + Hash + Save + Send + Sync;
    /// The scheduler's name in a save, so that it never opens on another timeline.
    #[doc(hidden)]
    const NAME: &str;
    #[doc(hidden)]
    const LANES: usize = 1;
    #[doc(hidden)]
    const BUCKET_BITS: u32;
    /// Which of a frame's two clocks it counts, if either.
    #[doc(hidden)]
    const IS_ON_FRAMES: Option<bool> = None;

    #[doc(hidden)]
    fn point(deadline: Self::Deadline) -> Self::Point;
    #[doc(hidden)]
    fn deadline(point: Self::Point) -> Self::Deadline;
    /// The point's lane, and its time in that lane's units.
    #[doc(hidden)]
    fn locate(point: Self::Point) -> (usize, i64);
    #[doc(hidden)]
    fn read(now: &Self::Now) -> [i64; MOST_LANES];
    /// The point at the time that `change` makes of its own, or the nearest that is within reach.
    /// One that is on neither of a frame's clocks stays.
    #[doc(hidden)]
    fn moved(point: Self::Point, _change: impl FnOnce(i64) -> i64) -> Self::Point {
        point
    }
}

/// A timeline of a [`Frame`], on which a [`Span`] has a length: [`OnFrames`] or [`OnGameTicks`].
///
/// ```
/// use timer_runtime::{Frame, FrameScheduler, FrameTimeline, GameScheduler, Scheduler, Span, fp};
///
/// fn light<C: FrameTimeline>(fuses: &mut Scheduler<C, ()>, frame: &Frame) -> Option<Span> {
///     let fuse = fuses.insert(frame, Span::seconds(0.125), ());
///     fuses.remaining(frame, fuse)
/// }
/// let frame = Frame::new(60);
/// assert_eq!(light(&mut FrameScheduler::new(), &frame), Some(Span::ticks(8)));
/// assert_eq!(light(&mut GameScheduler::new(), &frame), Some(Span::ticks(fp!(7.5))));
/// ```
pub trait FrameTimeline: Timeline<Now = Frame> {
    /// The point that lies a span after `units`.
    #[doc(hidden)]
    fn after(units: i64, span: Span, frame: &Frame) -> Self::Point;
    #[doc(hidden)]
    fn span(units: u64) -> Span;
}

pub(super) mod sealed {
    pub trait Sealed {}
}

/// Clamps a deadline to the range that timers use.
#[inline]
fn within_reach(units: i64, axis: Axis) -> i64 {
    units.clamp(-axis.last(), axis.last() + axis.longest() as i64)
}

macro_rules! frame_timeline {
    (
        $timeline:ident on $axis:expr, named $name:literal, buckets of $bits:literal bits,
        kept as $point:ty: $to_point:expr, $from_point:expr,
        shown as $deadline:ty: $to_deadline:expr, $from_deadline:expr
    ) => {
        impl sealed::Sealed for $timeline {}

        impl Timeline for $timeline {
            type Now = Frame;
            type Deadline = $deadline;
            type Point = $point;
            const NAME: &str = $name;
            const BUCKET_BITS: u32 = $bits;
            const IS_ON_FRAMES: Option<bool> = Some(matches!($axis, Axis::Frames));

            #[inline]
            fn point(deadline: $deadline) -> $point {
                $to_point(within_reach($from_deadline(deadline), $axis))
            }

            #[inline]
            fn deadline(point: $point) -> $deadline {
                $to_deadline(point)
            }

            #[inline]
            fn locate(point: $point) -> (usize, i64) {
                (0, $from_point(point))
            }

            #[inline]
            fn read(frame: &Frame) -> [i64; MOST_LANES] {
                [frame.reading($axis).now; MOST_LANES]
            }

            fn moved(point: $point, change: impl FnOnce(i64) -> i64) -> $point {
                $to_point(within_reach(change($from_point(point)), $axis))
            }
        }

        impl FrameTimeline for $timeline {
            #[inline]
            fn after(units: i64, span: Span, frame: &Frame) -> $point {
                let length = $axis.units(span.at_rate(frame.update_rate()));
                $to_point(within_reach(units + length as i64, $axis))
            }

            #[inline]
            fn span(units: u64) -> Span {
                Span::from_raw_ticks($axis.raw(units))
            }
        }
    };
}

// Signed, since a resumed entry that was overdue may lie before frame 0.
frame_timeline! {
    OnFrames on Axis::Frames, named "FrameScheduler", buckets of 0 bits,
    kept as i64: i64::from, i64::from,
    shown as u64: |frame: i64| frame.max(0) as u64, |frame: u64| frame.min(i64::MAX as u64) as i64
}

// A bucket is one tick.
frame_timeline! {
    OnGameTicks on Axis::Game, named "GameScheduler", buckets of 16 bits,
    kept as FP: FP::from_raw, FP::raw,
    shown as FP: FP::from, FP::raw
}
