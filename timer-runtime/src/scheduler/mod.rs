//! A priority queue of deadlines, in which waiting entries cost no time.
//!
//! The `slab` holds the entries and is the whole state. A `queue` for each clock orders their `key`s,
//! with a timing `wheel` for those that are not near the front. Each clock of a timeline is a lane.

mod drain;
mod entries;
mod key;
mod queue;
mod slab;
mod stored;
mod timeline;
mod wheel;

pub use drain::SchedulerDrain;
pub use entries::{FrameScheduler, GameScheduler, Scheduled, Scheduler};
pub use slab::ScheduleHandle;
pub use timeline::{FrameTimeline, Timeline};

pub(crate) use timeline::{MOST_LANES, sealed::Sealed};
