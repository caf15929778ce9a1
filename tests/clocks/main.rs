//! Render time, the three clocks, the scheduler and the ticker.

mod authority;
mod console;
mod driver;
mod network;
mod render_time;
mod replica;
mod restarts;
mod scheduler;
mod scheduler_model;
mod server_example;
mod stored;
mod ticker;

use std::time::Duration;

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}
