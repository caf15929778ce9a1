//! Charges that come back one at a time.

mod bucket;
mod prototype;
mod stored;

pub use bucket::{Charges, Refill};
pub use prototype::ChargesPrototype;
