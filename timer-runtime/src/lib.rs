//! The runtime of `timer-dsl`: exact timers on a deterministic clock, with no `std`.
//!
//! Most programs depend on `timer-dsl`, which re-exports all of this and adds the macros, data
//! files and saves. This crate alone is enough for the timers, clocks and scheduler.
//!
//! ```
//! use timer_runtime::{Frame, GameTimer};
//!
//! let mut frame = Frame::new(60);
//! let mut cooldown = GameTimer::from_seconds(&frame, 0.125);
//! frame.advance_by(3600);
//! assert_eq!(cooldown.repeat(&frame), 480);
//! ```

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[macro_use]
mod macros;

// Each module uses only those before it.
pub mod codec;

pub mod schema;

pub mod path;

pub mod view;

pub mod save;

mod number;

mod timer;

mod prototype;

mod components;

mod field;

pub mod gameplay;

mod scheduler;

mod clock;

pub mod print;

pub mod interop;

#[doc(hidden)]
pub mod __private;

pub use clock::*;
pub use components::{Component, ComponentSet, ComponentSource, ComponentVisitor};
pub use field::*;
pub use number::{FP, Factor, ParseError, Scale};
pub use prototype::Prototype;
pub use save::Save;
pub use scheduler::{
    FrameScheduler, FrameTimeline, GameScheduler, ScheduleHandle, Scheduled, Scheduler,
    SchedulerDrain, Timeline,
};
pub use timer::{
    CountsTicks, DeadlineTimer, Frame, FrameAnchor, FrameTimer, Frames, GameTimer, OnFrames,
    OnGameTicks, RateError, Rebase, Seconds, Span, Ticks, TimerKind, TimerPrototype, TimerStart,
    TimerState,
};

// For the crates that read declarations and data files. `timer-dsl` does not export these.
pub use number::Decimal;
pub use timer::{is_time_unit, span_in_unit, timer_parts};
