//! Timers with their own time, charges, timed effects, and the walk over them.

mod away;
mod changes;
mod duel;
mod exact;
mod limits;
mod local_timer;
mod magazine;
mod model;
mod other_frames;
mod pool;
mod script;
mod slicing;
mod stored;
mod table;
mod text;
mod walk;
