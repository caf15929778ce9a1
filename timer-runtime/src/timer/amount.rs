//! The amounts that methods take, so that each accepts whichever number type the caller has.

use core::time::Duration;

use crate::number::{Decimal, FP};

pub(crate) const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// A number of seconds going in: any integer, `f64`, `f32`, [`FP`] or [`Duration`].
///
/// It is kept in nanoseconds. Floats go to the nearest one (an `f32` by its shortest decimal) and
/// an `FP` rounds down. More than zero never becomes zero; negative numbers and NaN mean zero.
/// It saturates at about 292 years.
///
/// A timer then rounds it down to 1/65536 tick, and a `FrameTimer` rounds that up to whole frames.
/// So 0.1 s is 6 frames at 60 Hz, however it was written.
///
/// ```
/// # use timer_runtime::Seconds;
/// assert_eq!(Seconds::from(1.5), std::time::Duration::from_millis(1500).into());
/// assert_eq!(Seconds::from(-1), Seconds::from(0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seconds {
    // Apart, so that whole seconds become ticks with no division.
    whole: u64,
    nanos: u32,
}

impl Seconds {
    pub(crate) const MAX_NANOS: u64 = u64::MAX >> 1;

    #[inline]
    const fn new(whole: u64, nanos: u32) -> Self {
        const MOST: u64 = Seconds::MAX_NANOS / NANOS_PER_SECOND;
        if whole >= MOST { Self { whole: MOST, nanos: 0 } } else { Self { whole, nanos } }
    }

    #[inline]
    pub(crate) const fn from_nanos(nanos: u64) -> Self {
        Self::new(nanos / NANOS_PER_SECOND, (nanos % NANOS_PER_SECOND) as u32)
    }

    #[inline]
    pub(crate) const fn nanos(self) -> u64 {
        self.whole * NANOS_PER_SECOND + self.nanos as u64
    }

    /// Rounded down, but more than zero never becomes zero.
    #[inline]
    pub(crate) fn at_rate(self, rate: u32) -> Ticks {
        let per_second = u64::from(rate) * FP::UNIT as u64;
        let part = u64::from(self.nanos) * per_second / NANOS_PER_SECOND;
        Ticks::from_raw((self.whole * per_second + part).max(u64::from(self.nanos > 0)))
    }

    fn from_float(float: impl core::fmt::LowerExp + Into<f64> + Copy) -> Self {
        let nanos = Decimal::float_times(float, NANOS_PER_SECOND).max((float.into() > 0.0).into());
        Self::from_nanos(u64::try_from(nanos).unwrap_or(u64::MAX))
    }
}

from_integers!(Seconds, |whole| Seconds::new(whole, 0));

impl From<f32> for Seconds {
    fn from(float: f32) -> Self {
        Self::from_float(float)
    }
}

impl From<f64> for Seconds {
    #[inline]
    fn from(float: f64) -> Self {
        // Under a day, and not near a half, the product is close enough to round directly.
        let shifted = float * NANOS_PER_SECOND as f64 + 0.5;
        let nanos = shifted as u64;
        if (1e-9..86_400.0).contains(&float) && (0.1..0.9).contains(&(shifted - nanos as f64)) {
            return Self::from_nanos(nanos);
        }
        Self::from_float(float)
    }
}

impl From<FP> for Seconds {
    #[inline]
    fn from(number: FP) -> Self {
        let raw = number.raw().max(0) as u64;
        Self::new(raw >> 16, (((raw & 0xffff) * NANOS_PER_SECOND) >> 16) as u32)
    }
}

impl From<Duration> for Seconds {
    #[inline]
    fn from(duration: Duration) -> Self {
        Self::new(duration.as_secs(), duration.subsec_nanos())
    }
}

/// The seconds since 1970, or zero for an earlier time.
#[cfg(feature = "std")]
impl From<std::time::SystemTime> for Seconds {
    fn from(time: std::time::SystemTime) -> Self {
        time.duration_since(std::time::UNIX_EPOCH).unwrap_or_default().into()
    }
}

impl From<Seconds> for Duration {
    #[inline]
    fn from(seconds: Seconds) -> Self {
        Self::new(seconds.whole, seconds.nanos)
    }
}

/// A number of ticks going in: any integer, or an [`FP`].
///
/// Negative numbers mean zero. It saturates at 2^44 ticks, the longest duration of a timer.
///
/// ```
/// # use timer_runtime::{Ticks, fp};
/// assert_eq!(Ticks::from(fp!(2)), Ticks::from(2));
/// assert_eq!(Ticks::from(u64::MAX), Ticks::from(1_u64 << 44));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticks(u64);

impl Ticks {
    /// The longest duration, in 1/65536 ticks.
    pub(crate) const MAX_RAW: u64 = 1 << 60;

    #[inline]
    pub(crate) const fn from_raw(raw: u64) -> Self {
        Self(if raw > Self::MAX_RAW { Self::MAX_RAW } else { raw })
    }

    #[inline]
    pub(crate) const fn raw(self) -> u64 {
        self.0
    }
}

from_integers!(Ticks, |whole| Ticks(whole.min(Ticks::MAX_RAW >> 16) << 16));

impl From<FP> for Ticks {
    #[inline]
    fn from(number: FP) -> Self {
        Self::from_raw(number.raw().max(0) as u64)
    }
}

/// A whole number of frames going in: any integer.
///
/// Negative numbers mean zero. It saturates at 2^44 frames, the longest duration of a timer.
///
/// ```
/// # use timer_runtime::Frames;
/// assert_eq!(Frames::from(-5), Frames::from(0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Frames(Ticks);

from_integers!(Frames, |whole| Frames(whole.into()));

impl From<Frames> for Ticks {
    #[inline]
    fn from(frames: Frames) -> Self {
        frames.0
    }
}
