//! Buffs and damage over time.

mod progress;
mod prototype;
mod retune;
mod rules;
mod state;
mod stored;

pub use progress::Pulses;
pub use prototype::{EffectDuration, TimedEffectPrototype};
pub use rules::{Expiry, Refresh};
pub use state::{TimedEffect, Untaken};
