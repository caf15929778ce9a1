//! The names that most files of a game need.

pub use crate::gameplay::{Charges, LocalTimer, Pool, SpanRange, Stopwatch, TimedEffect};
pub use crate::{
    FP, Frame, FrameTimer, GameTimer, Prototype, Prototypes, Save, Scale, Span, fp, include_qtn,
    qtn, save,
};
