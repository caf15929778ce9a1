//! An amount that regenerates.

mod prototype;
mod retune;
mod rules;
mod state;
mod stored;

pub use prototype::PoolPrototype;
pub use state::Pool;
