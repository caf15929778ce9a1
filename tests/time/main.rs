//! Numbers, the frame and the two timers.

mod for_players;
mod frame;
mod interruptions;
mod numbers;
mod spans;
mod table;
mod timers;
