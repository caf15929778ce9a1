//! What a value remembers of the frame's last step.

use core::hash::{Hash, Hasher};

use crate::timer::{Axis, Frame};

/// What happened in one step before a change of the value overwrote the evidence.
///
/// It means nothing once the frame moves on, so it is neither stored nor compared. It fits the six
/// bytes that its owners have to spare.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(2))]
pub(crate) struct Recent {
    step: u32,
    events: u16,
}

impl Recent {
    pub(crate) fn new(frame: &Frame, events: u16) -> Self {
        Self { step: step_of(frame), events }
    }

    /// The events, of whichever step.
    pub(crate) fn last_events(self) -> u16 {
        self.events
    }

    /// Adds to them, and wraps around.
    pub(crate) fn add(&mut self, events: u16) {
        self.events = self.events.wrapping_add(events);
    }

    /// Zero unless the frame is still on that step.
    #[inline]
    pub(crate) fn events(self, frame: &Frame) -> u16 {
        if self.step == step_of(frame) { self.events } else { 0 }
    }
}

/// The frame number's low bits. A step of no frames leaves the number, so it flips the top one.
#[inline]
fn step_of(frame: &Frame) -> u32 {
    let clock = frame.reading(Axis::Frames);
    if clock.stood_still() { clock.now as u32 ^ 1 << 31 } else { clock.now as u32 }
}

impl PartialEq for Recent {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Recent {}

impl Hash for Recent {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
