//! A server and its clients in one process, on the real network crates and a simulated link.

mod clock;
mod events;
mod game;
mod link;
#[path = "../../../bevy/tests/app/suite/logs.rs"]
mod logs;
mod messages;
mod prediction;
mod prototypes;
mod session;
mod state;
