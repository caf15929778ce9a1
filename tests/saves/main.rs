//! Saves: exact loads, other frames, other versions of the game, faults, and files.

mod comparing;
mod every_type;
mod evolution;
mod faults;
mod files;
mod gameplay_types;
mod migrations;
mod other_frames;
mod serde_formats;
mod unbroken_run;
