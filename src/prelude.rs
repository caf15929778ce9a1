//! The names that most files of a game need.

pub use crate::gameplay::{
    Charges, LocalTimer, Pool, Reset, SpanRange, Stopwatch, TimedEffect, WallClock,
};
pub use crate::{
    FP, Frame, FrameTimer, GameTimer, Prototype, Prototypes, Save, Scale, Span, fp, include_qtn,
    qtn, save,
};
