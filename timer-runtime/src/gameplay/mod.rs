//! Timers for combat, time away, and a visitor of every timer inside a value.
//!
//! [`LocalTimer`], [`Charges`], [`Pool`], [`TimedEffect`] and [`Stopwatch`] each count their **own time**:
//! game time multiplied by the value's `speed` (haste) and its `time_scale` (a time bubble on its
//! owner). Like the other timers they are never ticked.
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
//!
//! # Own time
//! Both factors are a [`Scale`](crate::Scale) and start at 1. A change applies from the present
//! game tick on, and only `set_speed` and `set_time_scale` change them. At 0 time stands still.
//! `pause` is a separate flag, so a value keeps its speed through a pause.
//!
//! `ends_in` gives game time, which is what a player waits. Every other length that a method
//! returns is in own time. Time left is rounded up to 1/65536 tick, and time elapsed or overshot is
//! rounded down. A whole thousandth of a tick reads as it would be stored.
//!
//! # Steps
//! No method costs more because more time has passed. Results do not depend on step size, except
//! for the `…_this_tick` methods and `repeat` on a zero duration.
//!
//! A `…_this_tick` method is about the frame's last step. Its answer holds all through the frame,
//! whatever changes the value. A save does not keep that answer for charges and effects that were
//! changed on the same frame.
//!
//! # Saves
//! `save::resume` keeps charges, amounts, stacks, pauses, both factors, a stopwatch's reading, and
//! the pulses and expiry that were not taken yet. `save::catch_up` then makes one jump at the saved
//! factors. To play that time by the game's rules, use [`advance_through`].
//!
//! At another update rate, counts stay and lengths are rescaled. They are rounded down, but never
//! to zero. A pulse that fell on an end stays on it. For that, the pulses and the later ends under
//! [`Expiry::OneStack`] may move by a few 65536ths of a tick.
//!
//! A field that an old save lacks starts on the load's frame, with both factors 1. A field that
//! changes from `GameTimer` or `FrameTimer` to [`LocalTimer`] keeps its time left.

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
