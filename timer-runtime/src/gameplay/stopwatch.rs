//! A count of own time.

use core::fmt;
use core::str::FromStr;

use super::own_time::*;
use crate::number::{FP, ParseError};
use crate::schema::Spelling;
use crate::timer::{Axis, Frame, Rebase, Span};

/// Counts own time up, such as the time that a unit has been alive. The default is stopped at zero.
///
/// ```
/// use timer_runtime::gameplay::Stopwatch;
/// use timer_runtime::{Frame, Span};
///
/// let mut frame = Frame::new(60);
/// let mut lap = Stopwatch::running(&frame);
/// frame.advance_by(90);
/// lap.stop(&frame);
/// frame.advance_by(1000);
/// assert_eq!(lap.elapsed(&frame), Span::ticks(90));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stopwatch {
    /// The moment at which it read zero. While it is stopped, the mark's tick is 0.
    zero: Mark,
    factors: Factors,
    is_running: bool,
}

impl Stopwatch {
    /// A stopwatch that starts from zero now.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Stopwatch};
    /// let mut frame = Frame::new(60);
    /// frame.advance_by(1000);
    /// let alive = Stopwatch::running(&frame);
    /// frame.advance_by(90);
    /// assert_eq!(alive.elapsed(&frame), Span::ticks(90));
    /// ```
    pub fn running(frame: &Frame) -> Self {
        let mut stopwatch = Self::default();
        stopwatch.start(frame);
        stopwatch
    }

    /// Counts on from its reading. It does nothing to one that is running.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Stopwatch};
    /// let mut frame = Frame::new(60);
    /// let mut in_combat = Stopwatch::default();
    /// for _ in 0..2 {
    ///     in_combat.start(&frame);
    ///     frame.advance_by(10);
    ///     in_combat.stop(&frame);
    ///     frame.advance_by(500);
    /// }
    /// assert_eq!(in_combat.elapsed(&frame), Span::ticks(20));
    /// ```
    pub fn start(&mut self, frame: &Frame) {
        if !self.is_running {
            *self =
                Self { is_running: true, ..*self }.reading(now(frame), self.read_at(now(frame)));
        }
    }

    /// Stops counting, and keeps its reading.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::Stopwatch};
    /// let mut frame = Frame::new(60);
    /// let mut race = Stopwatch::running(&frame);
    /// frame.advance_by(65 * 60);
    /// race.stop(&frame); // the finish line
    /// frame.advance_by(1000);
    /// assert_eq!(race.elapsed(&frame).clock_text(&frame).to_string(), "1:05");
    /// ```
    pub fn stop(&mut self, frame: &Frame) {
        *self = Self { is_running: false, ..*self }.reading(now(frame), self.read_at(now(frame)));
    }

    /// Sets the reading to zero. A running stopwatch goes on running.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::Stopwatch};
    /// let mut frame = Frame::new(60);
    /// let mut since_hit = Stopwatch::running(&frame);
    /// frame.advance_by(100);
    /// since_hit.reset(&frame);
    /// frame.advance_by(5);
    /// assert_eq!(since_hit.elapsed(&frame), Span::ticks(5));
    /// ```
    pub fn reset(&mut self, frame: &Frame) {
        *self = self.reading(now(frame), 0);
    }

    /// Whether it was started and not stopped since. That is true at a speed of 0 too.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::Stopwatch};
    /// # let frame = Frame::new(60);
    /// let mut race = Stopwatch::running(&frame);
    /// race.set_time_scale(&frame, 0); // a hit-stop
    /// assert!(race.is_running());
    /// race.stop(&frame);
    /// assert!(!race.is_running());
    /// ```
    #[inline]
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// The own time counted, rounded down to 1/65536 tick. It saturates at 2^44 ticks.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp, gameplay::Stopwatch};
    /// let mut frame = Frame::new(60);
    /// let drawing_bow = Stopwatch::running(&frame);
    /// frame.advance_by(90);
    /// let damage = drawing_bow.elapsed(&frame).to_seconds(&frame) * 20;
    /// assert_eq!(damage, fp!(30));
    /// ```
    #[inline]
    pub fn elapsed(&self, frame: &Frame) -> Span {
        Span::from_raw_ticks(floor_raw(self.read_at(now(frame))))
    }

    /// `None`, since it has no end. Code for any type with its own time can ask.
    pub fn ends_in(&self, _: &Frame) -> Option<Span> {
        None
    }

    #[inline]
    fn read_at(&self, now: Moment) -> Exact {
        self.zero.past_at(now, self.rate()).clamp(0, LONGEST)
    }

    #[inline]
    fn rate(&self) -> Exact {
        if self.is_running { self.factors.rate() } else { 0 }
    }

    /// The same stopwatch, but reading `elapsed` at this moment.
    fn reading(self, now: Moment, elapsed: Exact) -> Self {
        let now = if self.is_running { now } else { Moment::at(0) };
        Self { zero: Mark::after(now, -elapsed.min(LONGEST), self.rate()), ..self }
    }
}

own_time_methods!(Stopwatch, "stopwatch", { start: StoredTime, is_running: bool });
pause_methods!(Stopwatch);

impl OwnTime for Stopwatch {
    type Stored = (StoredTime, bool);

    #[inline]
    fn factors(&self) -> Factors {
        self.factors
    }

    fn change_rate(&mut self, frame: &Frame, factors: Factors) {
        *self = Self { factors, ..*self }.reading(now(frame), self.read_at(now(frame)));
    }

    fn to_stored(self) -> Self::Stored {
        (StoredTime::new(self.factors, self.zero), self.is_running)
    }

    fn from_stored((StoredTime { factors, mark, .. }, is_running): Self::Stored) -> Option<Self> {
        let last = if is_running { Axis::Game.last() } else { 0 };
        let watch = Self { zero: mark, factors, is_running };
        let is_valid = (0..=last).contains(&{ mark.tick })
            && mark.is_by_its_tick(watch.rate())
            && mark.past.get() <= LONGEST;
        is_valid.then_some(watch)
    }

    fn moved(self, rebase: &Rebase) -> Self {
        let (saved, now) = rebase.moments();
        self.reading(now, rebase.exact_length(self.read_at(saved)))
    }
}

impl Default for Stopwatch {
    fn default() -> Self {
        Self { zero: Mark::ZERO, factors: Factors::ONE, is_running: false }
    }
}

impl fmt::Debug for Stopwatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reading = Span::from_raw_ticks(floor_raw(self.zero.past.get()));
        match self.is_running {
            true => write!(f, "Stopwatch(running, {reading} at {}", FP::from_raw(self.zero.tick))?,
            false => write!(f, "Stopwatch(stopped, {reading}")?,
        }
        write!(f, "{})", self.factors)
    }
}

/// How a [`Stopwatch`] starts. As text it is `stopped` or `running`.
///
/// ```
/// use timer_runtime::Frame;
/// use timer_runtime::gameplay::StopwatchPrototype;
///
/// let alive: StopwatchPrototype = "running".parse()?;
/// assert!(alive.materialize(&Frame::new(60)).is_running());
/// # Ok::<(), timer_runtime::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopwatchPrototype {
    /// It waits for `start`.
    #[default]
    Stopped,
    /// It counts at once.
    Running,
}

impl StopwatchPrototype {
    /// The stopwatch at zero on this frame, with both factors 1.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::StopwatchPrototype};
    /// let mut frame = Frame::new(60);
    /// let starts = [StopwatchPrototype::Running, StopwatchPrototype::Stopped];
    /// let [alive, in_combat] = starts.map(|start| start.materialize(&frame));
    /// frame.advance_by(90);
    /// assert_eq!((alive.elapsed(&frame), in_combat.elapsed(&frame)), (Span::ticks(90), Span::ZERO));
    /// ```
    pub fn materialize(&self, frame: &Frame) -> Stopwatch {
        match self {
            Self::Stopped => Stopwatch::default(),
            Self::Running => Stopwatch::running(frame),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Stopped => "stopped",
            Self::Running => "running",
        }
    }
}

impl FromStr for StopwatchPrototype {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let named = Self::ALL.iter().find(|start| start.name().eq_ignore_ascii_case(text.trim()));
        named.copied().ok_or(ParseError("expected running or stopped"))
    }
}

impl fmt::Display for StopwatchPrototype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

const SPELLING: Spelling = Spelling {
    expected: "how it starts",
    example: "`running` or `stopped`",
    pattern: "running|stopped",
    ..Spelling::of::<StopwatchPrototype>()
};

save_choice!(StopwatchPrototype as "gameplay::StopwatchPrototype" { Stopped, Running }, &SPELLING);
starts_from!(Stopwatch, StopwatchPrototype);
