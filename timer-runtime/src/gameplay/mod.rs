//! Timers for combat, time away, and a visitor of every timer inside a value.
//!
//! [`LocalTimer`], [`Charges`], [`Pool`], [`TimedEffect`] and [`Stopwatch`] each count their **own time**:
//! game time multiplied by the value's `speed` (haste) and its `time_scale` (a time bubble on its
//! owner). Like the other timers they are never ticked, and give the same answers however time is
//! cut into steps.
//!
//! ```
//! use timer_runtime::gameplay::{self, Charges, LocalTimer};
//! use timer_runtime::{Frame, Span};
//!
//! let mut frame = Frame::new(60);
//! let fireball = LocalTimer::from_seconds(&frame, 10);
//! let dash = Charges::new(&frame, 3, Span::seconds(8));
//! let mut hero = (fireball, dash);
//!
//! assert!(hero.1.try_use(&frame, 1));
//! gameplay::set_time_scale(&mut hero, &frame, 0.5);
//! frame.advance_by(16 * 60);
//! assert_eq!(hero.0.remaining_seconds(&frame).to_string(), "2");
//! assert_eq!(hero.1.available(&frame), 3);
//! ```

#[doc(hidden)]
pub mod alarm;
mod away;
mod charges;
mod effect;
mod local_timer;
mod own_time;
mod pool;
mod span_range;
mod stopwatch;
mod upcoming;
mod visit;
mod whole_value;

pub use away::{Reset, TimeAway, WallClock, advance_through};
pub use charges::{Charges, ChargesPrototype, Refill};
pub use effect::{EffectDuration, Expiry, Pulses, Refresh, TimedEffect, TimedEffectPrototype};
pub use local_timer::{LocalTimer, OnOwnTime};
pub use pool::{Pool, PoolPrototype};
pub use span_range::SpanRange;
pub use stopwatch::{Stopwatch, StopwatchPrototype};
pub use visit::{TimerMut, TimerRef, for_each_timer, for_each_timer_mut};
pub use whole_value::{ends_in, rebase, set_time_scale, with_time_scale};
