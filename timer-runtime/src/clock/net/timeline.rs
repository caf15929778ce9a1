//! The scheduler on stamps.

use super::clocks::Clocks;
use crate::clock::stamp::{Clock, Stamp};
use crate::scheduler::{MOST_LANES, Scheduler, Sealed, Timeline};

/// A [`Scheduler`] on [`Stamp`]s. Each clock's entries keep their own order, and a drain gives
/// those of the game clock, then the server clock, then the real one.
///
/// ```
/// use timer_runtime::{Clock, ClockAuthority, StampScheduler};
///
/// let (mut clocks, mut actions) = (ClockAuthority::new(), StampScheduler::new());
/// actions.insert_at(clocks.stamp(Clock::Real, 1), "real");
/// actions.insert_at(clocks.stamp(Clock::Game, 2), "game");
/// clocks.advance(2, 2);
/// assert!(actions.drain(&clocks).map(|due| due.value).eq(["game", "real"]));
/// ```
pub type StampScheduler<T> = Scheduler<OnStamps, T>;

/// The timeline of [`Stamp`]s, each of which falls due on its own clock.
///
/// ```
/// use timer_runtime::{ClockAuthority, OnStamps, Scheduler, Stamp};
///
/// let mut actions = Scheduler::<OnStamps, _>::new();
/// actions.insert_at(Stamp::UNSET, "at once");
/// assert_eq!(actions.drain(&ClockAuthority::new()).count(), 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OnStamps {}

impl Sealed for OnStamps {}

impl Timeline for OnStamps {
    type Now = Clocks;
    type Deadline = Stamp;
    type Point = Stamp;
    const NAME: &str = "StampScheduler";
    const LANES: usize = MOST_LANES;
    /// About a millisecond.
    const BUCKET_BITS: u32 = 20;

    #[inline]
    fn point(stamp: Stamp) -> Stamp {
        stamp
    }

    #[inline]
    fn deadline(stamp: Stamp) -> Stamp {
        stamp
    }

    #[inline]
    fn locate(stamp: Stamp) -> (usize, i64) {
        stamp.clock().map_or((0, -1), |clock| (clock as usize, stamp.nanos() as i64))
    }

    #[inline]
    fn read(clocks: &Clocks) -> [i64; MOST_LANES] {
        core::array::from_fn(|lane| clocks.nanos(Clock::ALL[lane]) as i64)
    }
}

impl<T> StampScheduler<T> {
    /// The earliest stamp on one clock, in constant time. An unset one counts as on the game clock.
    ///
    /// ```
    /// use timer_runtime::{Clock, Stamp, StampScheduler};
    ///
    /// let mut actions = StampScheduler::new();
    /// actions.insert_at(Stamp::at(Clock::Real, 5), "hide the toast");
    /// assert_eq!(actions.next_deadline_on(Clock::Real), Some(Stamp::at(Clock::Real, 5)));
    /// assert_eq!(actions.next_deadline_on(Clock::Game), None);
    /// ```
    pub fn next_deadline_on(&self, clock: Clock) -> Option<Stamp> {
        self.first_in_lane(clock as usize)
    }
}
