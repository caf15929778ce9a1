//! Own time: game time multiplied by a value's two factors, and kept exactly.
//!
//! A value does not store its own clock. It stores a [`Mark`]: the game tick on which its next
//! event falls at the present rate. Asking whether that has come is then one comparison, and only
//! a change of the value does wide arithmetic.

mod exact;
mod factors;
mod mark;
mod methods;
mod recent;
mod stored;

pub(super) use exact::*;
pub(super) use factors::Factors;
pub(super) use mark::{Mark, ShortMark};
pub(super) use methods::{OwnTime, own_time_methods, pause_methods};
pub(super) use recent::Recent;
pub(super) use stored::*;
