//! Clocks that follow measured time: render time, the networked clocks, stamps and the server tick.
//! None of them reads the machine's clock, except the blocking tick stream.

mod net;
mod render;
mod stamp;
mod ticker;

pub use net::{
    ClockAuthority, ClockChange, ClockCommand, ClockCommandError, ClockEvent, ClockPing, ClockPong,
    ClockReplica, ClockUpdate, Clocks, FrameDriver, GameClock, Labeled, StampTimers,
};
pub use render::Time;
pub use stamp::{Clock, Stamp};
#[cfg(feature = "std")]
pub use ticker::TickStream;
pub use ticker::{Overrun, ServerTick, Ticker};

use crate::timer::Seconds;

/// Every time in nanoseconds saturates here, after about 292 years.
const LAST_NANO: u64 = Seconds::MAX_NANOS;

/// `time + more` in nanoseconds, saturating.
#[inline]
fn later(time: u64, more: u64) -> u64 {
    time.saturating_add(more).min(LAST_NANO)
}
