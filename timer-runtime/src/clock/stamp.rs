//! A saveable point on one clock.

use core::fmt;
use core::time::Duration;

use super::{LAST_NANO, later};
use crate::codec::{DecodeError, Decoder, Sink};
use crate::save::Save;
use crate::schema::{SchemaBuilder, Type, TypeId};
use crate::timer::Seconds;

/// One of the three clocks.
///
/// ```
/// use timer_runtime::{Clock, ClockAuthority};
///
/// let mut clocks = ClockAuthority::new();
/// clocks.set_rate(0.5);
/// clocks.advance(10, 8);
/// let times = [Clock::Game, Clock::Server, Clock::Real].map(|clock| clocks.time(clock));
/// assert_eq!(times.map(|time| time.as_secs()), [4, 8, 10]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Clock {
    /// Gameplay time, which the authority can pause, slow down and set.
    Game,
    /// The authority's running time, the same on every machine.
    Server,
    /// This machine's running time.
    Real,
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Game => "game",
            Self::Server => "server",
            Self::Real => "real",
        })
    }
}

/// A point on one clock, such as the moment at which a bush regrows. The default is unset, and an
/// unset stamp has always passed.
///
/// A load never moves a stamp. One on the game clock stays right as long as the
/// [`GameClock`](crate::GameClock) is saved with it. Server and real time start at zero with each
/// run, so a save refuses a stamp on them: save its [`Clocks::remaining`](crate::Clocks::remaining).
///
/// Serde and snapshots take a stamp on any clock.
///
/// ```
/// use timer_runtime::{Clock, ClockAuthority, Stamp};
///
/// let mut clocks = ClockAuthority::new();
/// let regrows = clocks.stamp(Clock::Game, 300);
/// clocks.advance(120, 120);
/// assert_eq!(clocks.remaining(regrows).as_secs(), 180);
/// assert!(clocks.has_passed(Stamp::UNSET));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Stamp {
    clock: Option<Clock>,
    nanos: u64,
}

impl Stamp {
    /// A stamp on no clock. This is the default.
    pub const UNSET: Self = Self { clock: None, nanos: 0 };

    /// The moment at which a clock shows `time`. [`Clocks::stamp`](crate::Clocks::stamp) counts
    /// from now instead.
    ///
    /// ```
    /// use timer_runtime::{Clock, Stamp};
    ///
    /// assert_eq!(Stamp::at(Clock::Game, 12.5).to_string(), "game 12.5s");
    /// assert!(Stamp::at(Clock::Game, -1).time().is_zero());
    /// ```
    #[inline]
    pub fn at(clock: Clock, time: impl Into<Seconds>) -> Self {
        Self::from_nanos(clock, time.into().nanos())
    }

    /// Whether it has a clock, unlike [`UNSET`](Self::UNSET).
    ///
    /// ```
    /// use timer_runtime::{Clock, Stamp};
    ///
    /// assert!(Stamp::at(Clock::Real, 0).is_set());
    /// assert!(!Stamp::default().is_set());
    /// ```
    #[inline]
    pub const fn is_set(self) -> bool {
        self.clock.is_some()
    }

    /// Its clock, unless it is unset.
    ///
    /// ```
    /// # use timer_runtime::{Clock, Stamp};
    /// let mut stamps = vec![Stamp::at(Clock::Server, 90), Stamp::at(Clock::Game, 300)];
    /// stamps.retain(|stamp| stamp.clock() != Some(Clock::Server)); // the server has restarted
    /// assert_eq!(stamps, [Stamp::at(Clock::Game, 300)]);
    /// ```
    #[inline]
    pub const fn clock(self) -> Option<Clock> {
        self.clock
    }

    /// Its time on its clock; zero if unset.
    ///
    /// ```
    /// # use timer_runtime::{Clock, ClockAuthority};
    /// let mut clocks = ClockAuthority::new();
    /// clocks.set_time(22 * 3600);
    /// let bread_is_done = clocks.stamp(Clock::Game, 5 * 3600);
    /// let hour_of_day = bread_is_done.time().as_secs() / 3600 % 24;
    /// assert_eq!(hour_of_day, 3);
    /// ```
    #[inline]
    pub const fn time(self) -> Duration {
        Duration::from_nanos(self.nanos)
    }

    /// A later stamp on the same clock, for repeats that do not drift. An unset one stays unset.
    ///
    /// ```
    /// use timer_runtime::{Clock, Stamp};
    ///
    /// assert_eq!(Stamp::at(Clock::Game, 10).later_by(5), Stamp::at(Clock::Game, 15));
    /// assert_eq!(Stamp::UNSET.later_by(5), Stamp::UNSET);
    /// ```
    #[inline]
    #[must_use]
    pub fn later_by(self, seconds: impl Into<Seconds>) -> Self {
        let nanos = later(self.nanos, seconds.into().nanos());
        self.clock.map_or(self, |clock| Self::from_nanos(clock, nanos))
    }

    #[inline]
    pub(crate) const fn from_nanos(clock: Clock, nanos: u64) -> Self {
        Self { clock: Some(clock), nanos }
    }

    #[inline]
    pub(crate) const fn nanos(self) -> u64 {
        self.nanos
    }
}

/// `game 12.5s`, or `unset`.
impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.clock {
            Some(clock) => write!(f, "{clock} {}", crate::Span::from_nanos(self.nanos)),
            None => f.write_str("unset"),
        }
    }
}

impl fmt::Debug for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stamp({self})")
    }
}

save_choice!(Clock as "Clock" { Game, Server, Real });

impl Save for Stamp {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            let fields = [schema.field::<Option<Clock>>("clock"), schema.field::<u64>("nanos")];
            Type::record("Stamp", fields)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(&self, out: &mut S) {
        if self.clock > Some(Clock::Game) {
            out.only_for_this_run(
                "a `Stamp` on the server or real clock would be wrong in the next run, where both \
                 start at zero: save `clocks.remaining(stamp)`, or use `Clock::Game`",
            );
        }
        (self.clock, self.nanos).encode(out);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        match Save::decode(input)? {
            (None, 0) => Ok(Self::UNSET),
            (Some(clock), nanos @ ..=LAST_NANO) => Ok(Self::from_nanos(clock, nanos)),
            _ => Err(DecodeError::invalid("stamp")),
        }
    }
}

starts_as_default!([] Stamp);
