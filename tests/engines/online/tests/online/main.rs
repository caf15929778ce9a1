//! A server and its clients in one process, on the real network crates and a simulated link.

mod clock;
mod events;
mod game;
mod link;
mod messages;
mod prediction;
mod session;
mod state;
