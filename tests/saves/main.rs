//! Saves: exact loads, other frames, other versions of the game, faults, and files.

mod comparing;
#[path = "../stored/release_1/every_type.rs"]
mod every_type;
mod evolution;
mod faults;
mod files;
mod migrations;
mod moves;
mod other_frames;
mod serde_formats;
mod unbroken_run;
#[path = "../stored/versioned.rs"]
mod versioned;
