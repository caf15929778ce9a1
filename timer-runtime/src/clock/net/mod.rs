//! The game, server and real clocks, set by one machine and replicated to the others.

mod authority;
mod clocks;
mod console;
mod driver;
mod estimate;
mod event;
mod game_clock;
mod message;
mod replica;
mod revision;
mod timeline;
mod timers;

pub use authority::ClockAuthority;
pub use clocks::Clocks;
pub use console::{ClockCommand, ClockCommandError};
pub use driver::FrameDriver;
pub use event::{ClockChange, ClockEvent};
pub use game_clock::GameClock;
pub use message::{ClockPing, ClockPong, ClockUpdate};
pub use replica::ClockReplica;
pub use timeline::{OnStamps, StampScheduler};
pub use timers::{Labeled, StampTimers};
