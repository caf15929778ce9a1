//! The device's time, as far as a game can trust it.

use core::time::Duration;

use crate::prototype::Prototype;
use crate::timer::{Frame, NANOS_PER_SECOND, Seconds, Span};

/// Saved state that turns the device's time into time away. It reads no clock itself.
///
/// It keeps the latest time that it has seen, so setting the device's clock back and forth gains
/// nothing. In a declaration or a data file, its value is the cap: `8h`. The default has no cap.
///
/// ```
/// use timer_runtime::gameplay::WallClock;
///
/// let mut clock = WallClock::default();
/// let away = [1000, 1060, 900, 1060, 1100].map(|now| clock.observe(now).duration().as_secs());
/// assert_eq!(away, [0, 60, 0, 0, 40]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WallClock {
    latest_nanos: Option<u64>,
    /// Zero for no cap.
    cap_nanos: u64,
}

impl WallClock {
    /// Takes the time since 1970, such as `SystemTime::now()`, and gives what has passed since the
    /// latest time that it has seen. The first call gives none.
    ///
    /// Call it after a load, and before each save so that the time played is not time away.
    ///
    /// ```
    /// # use timer_runtime::gameplay::WallClock;
    /// let mut clock = WallClock::default();
    /// clock.observe(1_800_000_000); // before the save
    /// let away = clock.observe(1_800_000_600); // after the load
    /// assert_eq!(away.duration().as_secs(), 600);
    /// ```
    pub fn observe(&mut self, now: impl Into<Seconds>) -> TimeAway {
        let now = now.into().nanos();
        let from = self.latest_nanos.unwrap_or(now);
        let to = *self.latest_nanos.insert(from.max(now));
        let counted = self.cap().map_or(to - from, |_| self.cap_nanos.min(to - from));
        TimeAway { from, to, counted }
    }

    /// The latest time since 1970 that it has seen, if any.
    ///
    /// A device whose clock was set ahead pays early, and then nothing until that time. To forgive
    /// that, assign a new clock, and set its cap again.
    ///
    /// ```
    /// # use timer_runtime::gameplay::WallClock;
    /// let (mut clock, now) = (WallClock::default(), 1_800_000_000);
    /// clock.observe(now + 365 * 24 * 3600);
    /// if clock.latest().is_some_and(|latest| latest.as_secs() > now + 24 * 3600) {
    ///     clock = WallClock::default();
    /// }
    /// assert_eq!([now, now + 60].map(|now| clock.observe(now).duration().as_secs()), [0, 60]);
    /// ```
    pub fn latest(&self) -> Option<Duration> {
        self.latest_nanos.map(Duration::from_nanos)
    }

    /// The most that one absence counts for, if there is a limit.
    ///
    /// ```
    /// # use timer_runtime::gameplay::WallClock;
    /// let mut clock = WallClock::default();
    /// clock.set_cap(8 * 3600);
    /// clock.set_cap(clock.cap().unwrap() * 2); // a larger warehouse
    /// clock.observe(0);
    /// assert_eq!(clock.observe(48 * 3600).duration().as_secs(), 16 * 3600);
    /// ```
    pub fn cap(&self) -> Option<Duration> {
        (self.cap_nanos > 0).then(|| Duration::from_nanos(self.cap_nanos))
    }

    /// Sets the most that one absence counts for. The rest of it is lost. Zero means no limit.
    ///
    /// ```
    /// # use timer_runtime::gameplay::WallClock;
    /// let mut clock = WallClock::default();
    /// clock.set_cap(60);
    /// assert_eq!([0, 500, 510].map(|now| clock.observe(now).duration().as_secs()), [0, 60, 10]);
    /// ```
    pub fn set_cap(&mut self, cap: impl Into<Seconds>) {
        self.cap_nanos = cap.into().nanos();
    }
}

save_fields!(WallClock as "gameplay::WallClock" { latest_nanos: Option<u64>, cap_nanos: u64 });

impl Prototype for WallClock {
    type Prototype = Span;

    fn default_prototype() -> Span {
        Span::ZERO
    }

    fn materialize(cap: &Span, frame: &Frame) -> Self {
        let nanos = cap.parts_of_a_second(frame, NANOS_PER_SECOND.into());
        Self { latest_nanos: None, cap_nanos: nanos.min(Seconds::MAX_NANOS.into()) as u64 }
    }
}

/// The time between two calls of [`WallClock::observe`], for
/// [`advance_through`](super::advance_through) and [`Reset::count`](super::Reset::count).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeAway {
    /// Both are nanoseconds since 1970.
    pub(super) from: u64,
    pub(super) to: u64,
    counted: u64,
}

impl TimeAway {
    /// How long it was, up to the clock's cap.
    ///
    /// ```
    /// # use timer_runtime::gameplay::WallClock;
    /// let mut clock = WallClock::default();
    /// clock.set_cap(8 * 3600);
    /// clock.observe(0);
    /// let ore = clock.observe(48 * 3600).duration().as_secs() / 600;
    /// assert_eq!(ore, 8 * 6);
    /// ```
    pub const fn duration(self) -> Duration {
        Duration::from_nanos(self.counted)
    }

    /// What the cap took from it.
    ///
    /// ```
    /// # use timer_runtime::gameplay::WallClock;
    /// let mut clock = WallClock::default();
    /// clock.set_cap(8 * 3600);
    /// clock.observe(0);
    /// let idle_hours = clock.observe(11 * 3600).dropped().as_secs() / 3600;
    /// assert_eq!(idle_hours, 3);
    /// ```
    pub const fn dropped(self) -> Duration {
        Duration::from_nanos(self.to - self.from - self.counted)
    }
}

impl From<TimeAway> for Span {
    fn from(away: TimeAway) -> Self {
        away.duration().into()
    }
}
