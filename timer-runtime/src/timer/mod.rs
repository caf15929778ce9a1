//! `Frame`, spans, and the timers that count on a frame.

#![allow(clippy::duplicate_mod, reason = "each timer mounts the files in `shared`")]

mod amount;
mod countdown;
mod frame;
mod frame_timer;
mod game_timer;
mod rebase;
mod span;
mod span_display;
mod span_text;
mod state;
mod timer_prototype;

pub use amount::{Frames, Seconds, Ticks};
pub use frame::{Frame, RateError};
pub use frame_timer::FrameTimer;
pub use game_timer::GameTimer;
pub use rebase::Rebase;
pub use span::Span;
pub use state::TimerState;
pub use timer_prototype::{TimerPrototype, TimerStart};

pub(crate) use countdown::{Countdown, code, fraction_done, rarely};
pub(crate) use frame::{Axis, Reading};

pub(crate) const NANOS_PER_SECOND: u64 = 1_000_000_000;
