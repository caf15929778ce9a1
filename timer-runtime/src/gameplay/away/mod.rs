//! Time away: how long the player was gone, and playing that time.

mod advance;
mod reset;
mod wall_clock;

pub use advance::advance_through;
pub use reset::Reset;
pub use wall_clock::{TimeAway, WallClock};
