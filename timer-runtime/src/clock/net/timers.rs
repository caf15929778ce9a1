//! Timers on stamps, and the dump that lists them.

use alloc::string::String;
use core::fmt;
use core::time::Duration;

use super::{Clocks, StampScheduler};
use crate::clock::{Clock, Stamp};
use crate::codec::{DecodeError, Decoder, Level, Sink};
use crate::path::Path;
use crate::save::Save;
use crate::save::{Visit, VisitMut};
use crate::scheduler::ScheduleHandle;
use crate::schema::{SchemaBuilder, Type, TypeId};

/// One machine's timers on stamps, each with a label for [`Clocks::dump`].
///
/// It is a [`Scheduler`](crate::Scheduler), so `get` looks a timer up, `cancel` clears it, and a
/// drain each frame fires those whose stamps have passed. A jump past a timer fires it in the next
/// drain, and a paused clock reaches none.
///
/// ```
/// use timer_runtime::{Clock, ClockAuthority, StampTimers};
///
/// let (mut clocks, mut timers) = (ClockAuthority::new(), StampTimers::new());
/// timers.set(clocks.stamp(Clock::Game, 300), "regrow", 7);
///
/// clocks.set_time(1000);
/// let fired: Vec<_> = timers.drain(&clocks).map(|due| due.value.action).collect();
/// assert_eq!(fired, [7]);
/// ```
pub type StampTimers<T> = StampScheduler<Labeled<T>>;

/// What a timer of [`StampTimers`] holds.
///
/// ```
/// use timer_runtime::{Labeled, Stamp, StampTimers};
///
/// let mut timers = StampTimers::new();
/// let timer = timers.set(Stamp::UNSET, "regrow", 7);
/// let Labeled { label, action, .. } = timers.cancel(timer).unwrap();
/// assert_eq!((label.as_str(), action), ("regrow", 7));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Labeled<T> {
    /// Its name in a dump.
    pub label: String,
    /// Data or a callback.
    pub action: T,
}

impl<T> StampTimers<T> {
    /// Sets a timer that fires once its stamp has passed.
    ///
    /// ```
    /// # use timer_runtime::{Clock, ClockAuthority, StampTimers};
    /// let (mut clocks, mut timers) = (ClockAuthority::new(), StampTimers::new());
    /// timers.set(clocks.stamp(Clock::Real, 3), "toast", "hide");
    /// clocks.set_paused(true);
    /// clocks.advance(3, 3);
    /// assert!(timers.drain(&clocks).map(|due| due.value.action).eq(["hide"]));
    /// ```
    pub fn set(&mut self, stamp: Stamp, label: impl Into<String>, action: T) -> ScheduleHandle {
        self.insert_at(stamp, Labeled { label: label.into(), action })
    }
}

impl<T: Save> Save for Labeled<T> {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            Type::record("Labeled", [schema.field::<String>("label"), schema.field::<T>("action")])
        })
    }

    fn encode<S: Sink>(&self, out: &mut S) {
        if out.enter(Level::Record) {
            self.label.encode(out);
            self.action.encode(out);
            out.leave(Level::Record);
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Save::decode(input).map(|(label, action)| Self { label, action })
    }

    const __MAY_HOLD_TIMERS: bool = T::__MAY_HOLD_TIMERS;
    const __MAY_HOLD_TIMERS_SHALLOW: bool = T::__MAY_HOLD_TIMERS_SHALLOW;

    #[inline]
    fn __walk(&self, path: &Path<'_>, visit: &mut impl Visit) {
        self.action.__walk(&path.field("action"), visit);
    }

    #[inline]
    fn __walk_mut(&mut self, path: &Path<'_>, visit: &mut impl VisitMut) {
        self.action.__walk_mut(&path.field("action"), visit);
    }
}

/// To the millisecond, rounded down.
fn seconds(time: Duration) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "{}.{:03}s", time.as_secs(), time.subsec_millis()))
}

impl Clocks {
    /// The three clocks, the game clock's state and the waiting timers, as lines of text.
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockAuthority, StampTimers};
    ///
    /// let (clocks, mut timers) = (ClockAuthority::new(), StampTimers::new());
    /// timers.set(clocks.stamp(Clock::Game, 1.2349), "regrow", ());
    /// let text = clocks.dump(&timers).to_string();
    /// assert!(text.ends_with("\"regrow\" at game 1.234s, 1.234s left"));
    /// ```
    pub fn dump<'a, T>(&'a self, timers: &'a StampTimers<T>) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            write!(f, "{self}\ntimers {}", timers.len())?;
            for timer in timers.iter() {
                let (stamp, label) = (timer.deadline, &timer.value.label);
                write!(f, "\n  {label:?} ")?;
                match stamp.clock() {
                    Some(clock) => write!(f, "at {clock} {}", seconds(stamp.time()))?,
                    None => f.write_str("unset")?,
                }
                write!(f, ", {} left", seconds(self.remaining(stamp)))?;
            }
            Ok(())
        })
    }
}

/// A line for each clock, and one for the game clock's state.
impl fmt::Display for Clocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &clock in Clock::ALL {
            writeln!(f, "{clock:<6} {}", seconds(self.time(clock)))?;
        }
        if !self.is_synced() {
            return f.write_str("state  not synced");
        }
        let state = self.game_clock();
        write!(
            f,
            "state  {}, rate {}, from game {} at server {}",
            if state.is_paused() { "paused" } else { "running" },
            state.rate(),
            seconds(state.anchor_game_time()),
            seconds(state.anchor_server_time()),
        )
    }
}
