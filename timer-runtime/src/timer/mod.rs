//! `Frame`, spans, and the timers that count on a frame.

mod amount;
mod countdown;
mod frame;
mod rebase;
mod span;
mod span_text;
mod timer;
mod timer_prototype;

pub use amount::{Frames, Seconds, Ticks};
pub use frame::{Frame, RateError};
pub use rebase::Rebase;
pub use span::Span;
pub use timer::{FrameTimer, GameTimer, TimerState};
pub use timer_prototype::{TimerPrototype, TimerStart};

#[cfg(feature = "bevy")]
pub(crate) use countdown::stored::pair_may_have_just_stopped;
pub(crate) use frame::{Axis, Reading};

pub(crate) const NANOS_PER_SECOND: u64 = 1_000_000_000;
