//! A [`Span`] as text for a player.

use alloc::format;
use core::fmt;

use super::{Frame, NANOS_PER_SECOND, Span};

impl Span {
    /// The length as `1:05`, or from an hour on as `1:02:03`.
    ///
    /// It is rounded up, so a running timer never shows `0:00`.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer};
    /// let mut frame = Frame::new(60);
    /// let round = GameTimer::from_seconds(&frame, 65);
    /// assert_eq!(round.remaining(&frame).clock_text(&frame).to_string(), "1:05");
    /// frame.advance_by(65 * 60 - 1);
    /// assert_eq!(round.remaining(&frame).clock_text(&frame).to_string(), "0:01");
    /// ```
    pub fn clock_text(self, frame: &Frame) -> impl fmt::Display + use<> {
        let total = self.parts_of_a_second(frame, 1);
        let (minutes, seconds) = (total / 60 % 60, total % 60);
        fmt::from_fn(move |f| match total / 3600 {
            0 => f.pad(&format!("{minutes}:{seconds:02}")),
            hours => f.pad(&format!("{hours}:{minutes:02}:{seconds:02}")),
        })
    }

    /// The length in seconds with so many decimal places, up to 9, as in `4.2`.
    ///
    /// It is rounded up, so a running timer never shows `0.0`.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span};
    /// let frame = Frame::new(60);
    /// assert_eq!(Span::seconds(4.11).seconds_text(&frame, 1).to_string(), "4.2");
    /// assert_eq!(Span::ticks(1).seconds_text(&frame, 0).to_string(), "1");
    /// ```
    pub fn seconds_text(self, frame: &Frame, places: usize) -> impl fmt::Display + use<> {
        let places = places.min(9);
        let parts = 10_u128.pow(places as u32);
        let total = self.parts_of_a_second(frame, parts);
        fmt::from_fn(move |f| match places {
            0 => f.pad(&format!("{total}")),
            _ => f.pad(&format!("{}.{:0places$}", total / parts, total % parts)),
        })
    }

    /// The length in units of 1 / `parts` seconds, rounded up.
    pub(crate) fn parts_of_a_second(self, frame: &Frame, parts: u128) -> u128 {
        let second =
            if self.is_seconds() { NANOS_PER_SECOND } else { u64::from(frame.update_rate()) << 16 };
        (u128::from(self.amount()) * parts).div_ceil(second.into())
    }
}
