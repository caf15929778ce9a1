//! Clocks that follow measured time: render time, the networked clocks, stamps and the server tick.
//! None of them reads the machine's clock, except the blocking tick stream.

mod nanos;
mod net;
mod render;
mod stamp;
#[cfg(feature = "std")]
mod tick_stream;
mod ticker;

pub use net::{
    ClockAuthority, ClockChange, ClockCommand, ClockCommandError, ClockEvent, ClockPing, ClockPong,
    ClockReplica, ClockUpdate, Clocks, FrameDriver, GameClock, Labeled, OnStamps, StampScheduler,
    StampTimers,
};
pub use render::Time;
pub use stamp::{Clock, Stamp};
#[cfg(feature = "std")]
pub use tick_stream::TickStream;
pub use ticker::{Overrun, ServerTick, Ticker};

use nanos::{LAST_NANO, later};
