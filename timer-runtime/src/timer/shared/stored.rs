//! The stored and printed forms of a `FrameTimer` or a `GameTimer`, which both mount this file.

use core::fmt;

use super::{AXIS, Axis, Countdown, NAME, Timer};
use crate::codec::{DecodeError, Decoder, Sink};
use crate::number::FP;

impl Timer {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write(self, out: &mut impl Sink) {
        self.0.write(out);
    }

    pub(crate) fn write_pinned(self, out: &mut impl Sink) {
        self.0.write_pinned(out);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Countdown::read(input, AXIS).map(Self)
    }

    /// The state's name, the duration, and the deadline or paused time left, in ticks.
    pub(crate) fn parts(self) -> (&'static str, FP, FP) {
        let (state, time) = self.0.parts();
        let duration = AXIS.raw(self.0.duration()) as i64;
        (state, FP::from_raw(duration), FP::from_raw(time * AXIS.raw(1) as i64))
    }

    pub(crate) fn from_parts(state: &str, duration: FP, time: FP) -> Option<Self> {
        let unit = AXIS.raw(1) as i64;
        let units = |ticks: FP| (ticks.raw() % unit == 0).then(|| ticks.raw() / unit);
        let duration = u64::try_from(units(duration)?).ok()?;
        Countdown::from_parts(state, duration, units(time)?, AXIS).map(Self)
    }
}

impl fmt::Debug for Timer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (state, duration, time) = self.parts();
        write!(f, "{NAME}({state}")?;
        if self.is_set() {
            write!(f, ", {duration} {}", if AXIS == Axis::Game { "ticks" } else { "frames" })?;
        }
        match self.0.deadline() {
            Some(_) => write!(f, ", ends at {time})"),
            None if self.is_paused() => write!(f, ", {time} left)"),
            None => f.write_str(")"),
        }
    }
}
