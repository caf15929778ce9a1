//! The bytes of a value. `docs/save-format.md` describes them. A game does not need this module.
//!
//! Every value takes at least one byte, so a length can be checked against the input that is left.
//!
//! Optimized builds always inline the small steps: the cursor then stays in registers through a
//! whole struct, where each call would pass it through memory.
//!
//! # The fixed layout
//! SpacetimeDB's rows and serde's compact formats carry no schema, so a built-in type can never gain a
//! field there. One that has gained a field is written to them in its first layout. So in
//! `ChargesPrototype`, a start above the max stands for the field `refill`.
//!
//! For the same reason, some states are stored as values that are otherwise invalid:
//!
//! | State | Stored as |
//! |---|---|
//! | a timer that is paused after its end | paused, with a time of zero or less |
//! | a timer that ended while its clock stood still | ready, with a negative time |
//! | paused charges, effects, pools and stopwatches | bit 30 of the own time's `fraction` |
//! | an overdue `FrameTimer` or `GameTimer` | counting, with the duration complemented |
//! | an overdue `LocalTimer`; charges that refill all at once | bit 29 of the own time's `fraction` |
//! | an effect's pulse speed | the high bits of its period and carry-over, complemented |
//! | a scheduler that has shrunk | further numbers in its free list, after 2^32 − 1 |

mod checksum;
mod decoder;
mod encoder;
mod error;
mod limits;
mod sink;

pub use checksum::Checksum;
pub use decoder::Decoder;
pub use encoder::{Encoder, Pinned};
pub use error::DecodeError;
pub use limits::{Level, MAX_DEPTH, default_memory_limit};
pub use sink::Sink;
