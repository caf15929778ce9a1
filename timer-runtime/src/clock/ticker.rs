//! The server's tick.

use core::time::Duration;

use super::LAST_NANO;
use crate::timer::{Frame, NANOS_PER_SECOND, Seconds};

/// What a [`Ticker`] does about the ticks that it has missed.
///
/// Catching up is for logic that counts ticks. Under either policy, the deltas add up to the time
/// that has passed, less what a cap has [`dropped`](ServerTick::dropped).
///
/// On a 50 ms grid, when the tick at 50 ms takes 120 ms:
///
/// | Policy | The next ticks, in ms | `skipped` |
/// |---|---|---|
/// | `Skip` | 200 | 2 |
/// | `CatchUp(1)` | 170, 200 | 1 |
/// | `CatchUp(2)` | 170, 170, 200 | 0 |
///
/// ```
/// use timer_runtime::{Overrun, Ticker};
///
/// let mut ticker = Ticker::new(1).with_overrun(Overrun::CatchUp(2));
/// ticker.start(0);
/// let ticks: Vec<_> = std::iter::from_fn(|| ticker.poll(10)).collect();
/// assert_eq!((ticks.len(), ticks[0].skipped), (3, 7));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overrun {
    /// Skips them, and waits for the next tick that is on time.
    #[default]
    Skip,
    /// Runs up to this many of them back to back, and skips the rest.
    CatchUp(u32),
}

/// One tick of a [`Ticker`].
///
/// ```
/// use timer_runtime::{ServerTick, Ticker};
///
/// let mut ticker = Ticker::new(1);
/// ticker.start(0);
/// let tick: ServerTick = ticker.poll(3.5).unwrap();
/// assert_eq!((tick.number, tick.delta.as_millis(), tick.skipped), (1, 3500, 2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ServerTick {
    /// Counts the ticks that have run, from 1, through stops and starts.
    pub number: u64,
    /// The measured time since the last tick or the start, up to the cap. Move things by this.
    pub delta: Duration,
    /// The measured time that the cap cut from `delta`.
    pub dropped: Duration,
    /// The ticks that were left out since the last one.
    pub skipped: u64,
}

/// A server's fixed-rate tick, as plain data that reads no clock.
///
/// Each `now` is the time since any one moment, such as the program's start or 1970. There are
/// three ways to drive it:
///
/// - Your loop decides: [`poll`](Self::poll), do the work, then [`finish`](Self::finish).
/// - A host such as SpacetimeDB decides: [`measure`](Self::measure), with the host's timestamp.
/// - It decides, and sleeps between ticks: `run`, with the `std` feature.
///
/// The default has no period, and never starts.
///
/// It is `Copy` and [`Save`](crate::Save), so it fits in a table row. A loaded ticker that was
/// running counts the time since its last tick, unless you stop and start it.
///
/// ```
/// use std::time::Duration;
/// use timer_runtime::Ticker;
///
/// let ms = Duration::from_millis;
/// let mut ticker = Ticker::new(ms(50));
/// ticker.start(ms(0));
/// assert!(ticker.poll(ms(49)).is_none());
/// assert_eq!(ticker.poll(ms(50)).unwrap().delta, ms(50));
///
/// ticker.finish(ms(170));
/// assert_eq!(ticker.next_tick(), Some(ms(200)));
/// assert_eq!(ticker.poll(ms(200)).unwrap().skipped, 2);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ticker {
    /// The grid has `cycle_ticks` points in each `cycle_nanos`, so that 60 Hz is exact.
    cycle_nanos: u64,
    cycle_ticks: u32,
    /// 0 for no cap.
    cap_nanos: u64,
    catch_up: u32,
    is_running: bool,
    origin_nanos: u64,
    last_nanos: u64,
    /// The points of the grid after the origin that have been run or skipped.
    points_used: u64,
    /// The skipped ticks that no tick has reported yet.
    skipped: u64,
    count: u64,
}

impl Ticker {
    /// A stopped ticker with this time between ticks. With no time, it never starts.
    ///
    /// ```
    /// use timer_runtime::Ticker;
    ///
    /// assert!(Ticker::new(0.05).start(0));
    /// assert!(!Ticker::new(0).start(0));
    /// ```
    pub fn new(period: impl Into<Seconds>) -> Self {
        let cycle_nanos = period.into().nanos();
        Self { cycle_nanos, cycle_ticks: (cycle_nanos > 0).into(), ..Self::default() }
    }

    /// A stopped ticker with exactly `rate` ticks a second.
    ///
    /// ```
    /// use timer_runtime::Ticker;
    ///
    /// let mut ticker = Ticker::per_second(60);
    /// ticker.start(0);
    /// assert_eq!(ticker.period().as_nanos(), 16_666_666);
    /// assert_eq!(ticker.poll(3600).unwrap().skipped, 215_999, "the grid itself is not rounded");
    /// ```
    ///
    /// # Panics
    /// If `rate` is not from 1 to 10,000.
    #[track_caller]
    pub fn per_second(rate: u32) -> Self {
        let cycle_ticks = Frame::new(rate).update_rate();
        Self { cycle_nanos: NANOS_PER_SECOND, cycle_ticks, ..Self::default() }
    }

    /// Caps each tick's [`delta`](ServerTick::delta), so that nothing leaps after a stall. Zero,
    /// as at first, is no cap.
    ///
    /// ```
    /// use timer_runtime::Ticker;
    ///
    /// let mut ticker = Ticker::per_second(20).with_delta_cap(0.25);
    /// ticker.start(0);
    /// let tick = ticker.poll(1).unwrap();
    /// assert_eq!((tick.delta.as_millis(), tick.dropped.as_millis()), (250, 750));
    /// ```
    #[must_use]
    pub fn with_delta_cap(self, cap: impl Into<Seconds>) -> Self {
        Self { cap_nanos: cap.into().nanos(), ..self }
    }

    /// Sets what becomes of missed ticks. At first they are skipped.
    ///
    /// ```
    /// # use timer_runtime::{Overrun, Ticker};
    /// let mut ticker = Ticker::per_second(20).with_overrun(Overrun::CatchUp(5));
    /// ticker.start(0);
    /// let ticks_after_a_stall = std::iter::from_fn(|| ticker.poll(0.2)).count();
    /// assert_eq!(ticks_after_a_stall, 4);
    /// ```
    #[must_use]
    pub fn with_overrun(self, overrun: Overrun) -> Self {
        let catch_up = match overrun {
            Overrun::Skip => 0,
            Overrun::CatchUp(most) => most,
        };
        Self { catch_up, ..self }
    }

    /// Takes the period, the cap and the overrun policy of `new`, for a stored ticker whose program has
    /// changed. It runs on with its count, and a new period counts from the last tick.
    ///
    /// ```
    /// use timer_runtime::Ticker;
    ///
    /// let mut ticker = Ticker::per_second(20);
    /// ticker.start(0);
    /// ticker.poll(1);
    /// ticker.retune(&Ticker::per_second(10));
    /// assert_eq!((ticker.next_tick().unwrap().as_millis(), ticker.tick_count()), (1100, 1));
    /// ```
    pub fn retune(&mut self, new: &Self) {
        let Self { cycle_nanos, cycle_ticks, cap_nanos, catch_up, .. } = *new;
        if (cycle_nanos, cycle_ticks) != (self.cycle_nanos, self.cycle_ticks) {
            (self.origin_nanos, self.points_used) = (self.last_nanos, 0);
        }
        let is_running = self.is_running && cycle_ticks > 0;
        *self = Self { cycle_nanos, cycle_ticks, cap_nanos, catch_up, is_running, ..*self };
    }

    /// The time between ticks, rounded down to a nanosecond.
    ///
    /// ```
    /// # use timer_runtime::Ticker;
    /// let mut ticker = Ticker::per_second(20);
    /// ticker.start(0);
    /// let lateness = ticker.poll(0.08).unwrap().delta - ticker.period();
    /// assert_eq!(lateness.as_millis(), 30);
    /// ```
    pub fn period(&self) -> Duration {
        Duration::from_nanos(self.cycle_nanos.checked_div(self.cycle_ticks.into()).unwrap_or(0))
    }

    /// Whether it has been started, and not stopped since.
    ///
    /// ```
    /// # use timer_runtime::Ticker;
    /// let mut ticker = Ticker::per_second(20);
    /// assert!(!ticker.is_running() && ticker.poll(1).is_none());
    /// ticker.start(1); // the first player joins
    /// assert!(ticker.is_running() && ticker.poll(2).is_some());
    /// ```
    pub const fn is_running(&self) -> bool {
        self.is_running
    }

    /// The ticks that have run. Skipped ones do not count.
    ///
    /// ```
    /// # use timer_runtime::Ticker;
    /// let mut ticker = Ticker::new(1);
    /// ticker.start(0);
    /// [1, 2, 10].into_iter().for_each(|now| _ = ticker.poll(now));
    /// assert_eq!(ticker.tick_count(), 3);
    /// ```
    pub const fn tick_count(&self) -> u64 {
        self.count
    }

    /// Starts it, with the first tick a period from now. The time that it stood still is not
    /// counted. False, and no change, if it is running already or has no period.
    ///
    /// ```
    /// use timer_runtime::Ticker;
    ///
    /// let mut ticker = Ticker::new(1);
    /// assert_eq!([ticker.start(100), ticker.start(200)], [true, false]);
    /// assert_eq!(ticker.next_tick().unwrap().as_secs(), 101);
    /// ```
    pub fn start(&mut self, now: impl Into<Seconds>) -> bool {
        let can_start = !self.is_running && self.cycle_ticks > 0;
        if can_start {
            self.is_running = true;
            self.restart_grid(now.into().nanos());
        }
        can_start
    }

    /// Stops it. False if it was not running.
    ///
    /// ```
    /// # use timer_runtime::Ticker;
    /// let mut ticker = Ticker::new(1);
    /// ticker.start(0);
    /// assert!(ticker.stop()); // the last player leaves
    /// ticker.start(3600);
    /// assert_eq!(ticker.poll(3601).unwrap().delta.as_secs(), 1);
    /// ```
    pub fn stop(&mut self) -> bool {
        core::mem::take(&mut self.is_running)
    }

    /// When the next tick is due, unless it is stopped.
    ///
    /// ```
    /// # use timer_runtime::Ticker;
    /// let (mut ticker, now) = (Ticker::per_second(20), std::time::Duration::from_millis(62));
    /// ticker.start(0);
    /// ticker.poll(now);
    /// let sleep = ticker.next_tick().unwrap() - now;
    /// assert_eq!(sleep.as_millis(), 38);
    /// ```
    pub fn next_tick(&self) -> Option<Duration> {
        self.is_running.then(|| {
            let cycles = (u128::from(self.points_used) + 1) * u128::from(self.cycle_nanos);
            let nanos = cycles.div_ceil(self.cycle_ticks.into()) + u128::from(self.origin_nanos);
            Duration::from_nanos(u64::try_from(nanos).unwrap_or(u64::MAX))
        })
    }

    /// The tick that is due, if any. However late it is, later ticks stay on their grid.
    ///
    /// A `now` before the last tick means that the clock was set back, and the grid starts afresh.
    ///
    /// ```
    /// use timer_runtime::Ticker;
    ///
    /// let mut ticker = Ticker::new(1);
    /// ticker.start(0);
    /// assert!(ticker.poll(0.9).is_none() && ticker.poll(1.7).is_some());
    /// assert_eq!(ticker.next_tick().unwrap().as_millis(), 2000);
    /// ```
    pub fn poll(&mut self, now: impl Into<Seconds>) -> Option<ServerTick> {
        let now = self.observe(now.into())?;
        if self.skip_all_but(u64::from(self.catch_up) + 1, now) == 0 {
            return None;
        }
        self.points_used += 1;
        Some(self.tick(now))
    }

    /// Says that a tick's work is done. The [`Overrun`] policy applies to the ticks that fell due
    /// meanwhile. Without this call, the last of them runs at the next poll.
    ///
    /// ```
    /// use timer_runtime::Ticker;
    ///
    /// let mut ticker = Ticker::new(1);
    /// ticker.start(0);
    /// ticker.poll(1);
    /// ticker.finish(2.5);
    /// assert!(ticker.poll(2.5).is_none());
    /// assert_eq!(ticker.poll(3).unwrap().skipped, 1);
    /// ```
    pub fn finish(&mut self, now: impl Into<Seconds>) {
        if let Some(now) = self.observe(now.into()) {
            // A tick that is due at this very moment is on time.
            self.skip_all_but(self.catch_up.into(), now.saturating_sub(1));
        }
    }

    /// Records a tick that the host has triggered. It only measures the time since the last, and reports
    /// none skipped. `None` if it is stopped. A timestamp that went back measures zero.
    ///
    /// ```
    /// use timer_runtime::Ticker;
    ///
    /// let mut ticker = Ticker::per_second(20);
    /// ticker.start(1000);
    /// assert_eq!(ticker.measure(1002).unwrap().delta.as_secs(), 2);
    /// assert!(ticker.measure(999).unwrap().delta.is_zero());
    /// ```
    pub fn measure(&mut self, now: impl Into<Seconds>) -> Option<ServerTick> {
        let now = self.observe(now.into())?;
        self.points_used = self.points_until(now);
        Some(self.tick(now))
    }

    fn restart_grid(&mut self, now: u64) {
        (self.origin_nanos, self.last_nanos, self.points_used, self.skipped) = (now, now, 0, 0);
    }

    /// `now` in nanoseconds, if the ticker is running. It restarts the grid if the clock went back.
    fn observe(&mut self, now: Seconds) -> Option<u64> {
        let now = self.is_running.then_some(now.nanos())?;
        if now < self.last_nanos {
            self.restart_grid(now);
        }
        Some(now)
    }

    fn points_until(&self, now: u64) -> u64 {
        let time = u128::from(now.saturating_sub(self.origin_nanos));
        (time * u128::from(self.cycle_ticks) / u128::from(self.cycle_nanos)) as u64
    }

    /// Skips the oldest of the ticks due by `now`, and says how many are left.
    fn skip_all_but(&mut self, most: u64, now: u64) -> u64 {
        let due = self.points_until(now).saturating_sub(self.points_used);
        let skipped = due.saturating_sub(most);
        self.points_used += skipped;
        self.skipped = self.skipped.saturating_add(skipped);
        due - skipped
    }

    fn tick(&mut self, now: u64) -> ServerTick {
        let measured = now - core::mem::replace(&mut self.last_nanos, now);
        let delta = if self.cap_nanos == 0 { measured } else { measured.min(self.cap_nanos) };
        self.count = self.count.saturating_add(1);
        ServerTick {
            number: self.count,
            delta: Duration::from_nanos(delta),
            dropped: Duration::from_nanos(measured - delta),
            skipped: core::mem::take(&mut self.skipped),
        }
    }

    fn is_valid(&self) -> bool {
        let has_sound_period = match self.cycle_ticks {
            0 => self.cycle_nanos == 0 && !self.is_running,
            1 => self.cycle_nanos > 0,
            rate => self.cycle_nanos == NANOS_PER_SECOND && rate <= Frame::MAX_RATE,
        };
        let counts = [self.cycle_nanos, self.cap_nanos, self.last_nanos, self.points_used];
        has_sound_period
            && self.origin_nanos <= self.last_nanos
            && counts.iter().all(|count| *count <= LAST_NANO)
    }
}

save_fields!(Ticker {
    cycle_nanos: u64,
    cycle_ticks: u32,
    cap_nanos: u64,
    catch_up: u32,
    is_running: bool,
    origin_nanos: u64,
    last_nanos: u64,
    points_used: u64,
    skipped: u64,
    count: u64,
} valid "ticker" if |ticker| ticker.is_valid());
