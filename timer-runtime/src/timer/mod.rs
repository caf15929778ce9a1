//! `Frame`, spans, and the timers that count on a frame.

mod amount;
mod anchor;
mod countdown;
mod deadline_timer;
mod exact;
mod frame;
mod frame_timer;
mod game_timer;
mod kind;
mod rebase;
mod save;
mod span;
mod span_display;
mod span_text;
mod state;
mod stored;
mod timer_prototype;

pub use amount::{Frames, Seconds, Ticks};
pub use anchor::FrameAnchor;
pub use deadline_timer::DeadlineTimer;
pub use frame::{Frame, RateError};
pub use frame_timer::FrameTimer;
pub use game_timer::GameTimer;
pub use kind::{CountsTicks, OnFrames, OnGameTicks, TimerKind};
pub use rebase::Rebase;
pub use span::Span;
pub use span_text::{is_time_unit, span_in_unit};
pub use state::TimerState;
pub use timer_prototype::{TimerPrototype, TimerStart, timer_parts};

pub(crate) use amount::NANOS_PER_SECOND;
pub(crate) use countdown::{Countdown, code, rarely};
pub(crate) use exact::{Exact, LONGEST, RAW, WIDEST, ceil_raw, exact, floor_raw, mul_div};
pub(crate) use frame::{Axis, Moment, Reading};
pub(crate) use kind::Pace;
pub(crate) use span_text::NOT_A_SPAN;
