//! The calls of every type that counts its own time. Each mounts this file, and is its `Timer`.
//!
//! The type supplies `factors`, `change_rate`, `to_stored`, `from_stored` and `moved`. Its
//! `Stored` is a tuple of the stored fields, which starts with a `StoredTime`.

use super::{Stored, Timer, WHAT};
use crate::codec::{DecodeError, Decoder, Sink};
use crate::gameplay::own_time::Factors;
use crate::number::Scale;
use crate::save::Save;
use crate::save::value::Record;
use crate::timer::Frame;

impl Timer {
    /// This value's own speed, such as haste. It starts at 1.
    #[inline]
    pub fn speed(&self) -> Scale {
        self.factors().speed()
    }

    /// The time scale of its owner, such as a time bubble or a hit-stop. It starts at 1.
    #[inline]
    pub fn time_scale(&self) -> Scale {
        self.factors().time_scale()
    }

    /// Sets the speed from the present game tick on. At 0 time stands still.
    ///
    /// A change loses nothing, so it is safe to call this on every frame. Every other call keeps
    /// the speed.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::LocalTimer};
    /// let mut frame = Frame::new(60);
    /// let mut cooldown = LocalTimer::from_seconds(&frame, 10);
    /// cooldown.set_speed(&frame, 1.1);
    /// frame.advance_by(100);
    /// cooldown.set_speed(&frame, 1);
    /// assert_eq!(cooldown.ends_in(&frame), Some(Span::ticks(490)));
    /// ```
    #[inline]
    pub fn set_speed(&mut self, frame: &Frame, speed: impl Into<Scale>) {
        self.set_factors(frame, Factors::new(speed.into(), self.time_scale()));
    }

    /// Sets the time scale from the present game tick on. It multiplies the speed, and the product
    /// is rounded up to a unit of [`Scale`].
    ///
    /// [`gameplay::set_time_scale`](crate::gameplay::set_time_scale) does this for a whole unit.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::LocalTimer};
    /// let frame = Frame::new(60);
    /// let mut cooldown = LocalTimer::from_ticks(&frame, 60);
    /// cooldown.set_speed(&frame, 2);
    /// cooldown.set_time_scale(&frame, 0.25);
    /// assert_eq!(cooldown.ends_in(&frame), Some(Span::ticks(120)));
    /// ```
    #[inline]
    pub fn set_time_scale(&mut self, frame: &Frame, time_scale: impl Into<Scale>) {
        self.set_factors(frame, Factors::new(self.speed(), time_scale.into()));
    }

    #[inline]
    fn set_factors(&mut self, frame: &Frame, factors: Factors) {
        if factors != self.factors() {
            self.change_rate(frame, factors);
        }
    }

    /// The end of every status: the factors that are not 1.
    pub(super) fn with_factors(&self, status: Record) -> Record {
        let factors = [("speed", self.speed()), ("time_scale", self.time_scale())];
        let changed = factors.into_iter().filter(|(_, factor)| *factor != Scale::ONE);
        changed.fold(status, |status, (name, factor)| status.with(name, factor))
    }

    /// Writes a value that [`read`](Self::read) leaves where it is, whatever else it moves.
    pub(crate) fn write_pinned(self, out: &mut impl Sink) {
        let mut stored = self.to_stored();
        stored.0.is_pinned = true;
        stored.encode(out);
    }

    #[inline]
    pub(super) fn read(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let stored = Stored::decode(input)?;
        let rebase = input.rebase().filter(|_| !stored.0.is_pinned);
        let value = Self::from_stored(stored).ok_or_else(|| DecodeError::invalid(WHAT))?;
        Ok(rebase.map_or(value, |rebase| value.moved(rebase)))
    }
}

serde_by_save!(Timer);
