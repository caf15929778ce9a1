//! A `FrameTimer` or `GameTimer` in a save, in serde's formats and in `Debug` text.

use core::fmt;

use super::countdown::{Countdown, PAUSED_FROM, code};
use super::deadline_timer::DeadlineTimer;
use super::frame::{Axis, Frame};
use super::kind::{OnFrames, OnGameTicks, Steady};
use super::rebase::Rebase;
use crate::codec::{DecodeError, Decoder, Sink};
use crate::number::FP;
use crate::save::Save;
use crate::schema::{Notation, SchemaBuilder, Spelling, Type, TypeId};

const STARTED: Spelling = Spelling::new(Notation::Started, ["", ""], "", |_, _| {
    Err("a timer that is already running cannot be set by a data file".into())
});

impl<K: Steady> Save for DeadlineTimer<K> {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        let id = schema.add(Type::Scalar(K::SCALAR));
        schema.spelled(id, &STARTED)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(&self, out: &mut S) {
        if S::PINS {
            out.pair(code::PINNED, 0);
        }
        let stored = self.stored();
        out.pair(stored.meta, stored.deadline);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (meta, deadline) = input.pair()?;
        match Self::checked(Countdown { meta, deadline }) {
            Some(timer) if !input.has_rebase() => Ok(timer),
            Some(timer) => Ok(timer.rebased(input)),
            None => Self::read_pinned(meta, input),
        }
    }

    visit_as_timer!();
}

#[expect(private_bounds, reason = "none of these methods is public")]
impl<K: Steady> DeadlineTimer<K> {
    /// The state's name, the duration, and the deadline or paused time left, in ticks.
    pub(crate) fn parts(self) -> (&'static str, FP, FP) {
        let ticks = |units: i64| FP::from_raw(units * K::AXIS.raw(1) as i64);
        let duration = ticks(self.countdown.duration() as i64);
        let stored = self.stored();
        (stored.state_name(), duration, ticks(stored.deadline))
    }

    /// The reverse of [`parts`](Self::parts), if they make a timer.
    pub(crate) fn from_parts(state: &str, duration: FP, time: FP) -> Option<Self> {
        let unit = K::AXIS.raw(1) as i64;
        let units = |ticks: FP| (ticks.raw() % unit == 0).then(|| ticks.raw() / unit);
        let code = code::NAMES.iter().position(|name| *name == state)?;
        Self::from_units(code as u64, units(duration)?, units(time)?)
    }

    /// The timer whose [stored](Self::stored) form has this code, duration and time, if any.
    pub(crate) fn from_units(code: u64, duration: i64, time: i64) -> Option<Self> {
        let duration = u64::try_from(duration).ok().filter(|it| *it <= K::AXIS.longest())?;
        Self::checked(Countdown::new(time, duration, code))
    }

    /// Its countdown with no deferred stop, and with the time left in place of a paused deadline.
    #[inline]
    pub(crate) fn stored(self) -> Countdown {
        let Countdown { deadline, meta } = self.countdown.without_deferred();
        Countdown {
            deadline: deadline - if deadline > PAUSED_FROM { PAUSED_FROM } else { 0 },
            meta,
        }
    }

    /// The timer that a stored pair stands for, if any.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn checked(stored: Countdown) -> Option<Self> {
        let limits = &const { &StoredLimits::by_code(K::AXIS) }[stored.code() as usize];
        let is_valid = stored.meta <= limits.highest_meta
            && stored.deadline.wrapping_sub(limits.earliest) as u64 <= limits.spread;
        if !is_valid {
            return Self::checked_after_end(stored);
        }
        Some(Self::at_normal_pace(Countdown {
            deadline: stored.deadline + limits.offset,
            ..stored
        }))
    }

    /// The rare states: paused after the end, and a deferred stop.
    #[cold]
    fn checked_after_end(stored: Countdown) -> Option<Self> {
        let is_held = stored.is_held_end()
            && stored.deadline >= -1 - K::AXIS.last() - K::AXIS.longest() as i64;
        let countdown = if is_held { Some(stored) } else { stored.as_deferred(K::AXIS) };
        countdown.filter(|_| stored.duration() <= K::AXIS.longest()).map(Self::at_normal_pace)
    }

    #[inline(never)]
    fn rebased(self, input: &Decoder<'_>) -> Self {
        input.rebase().map_or(self, |rebase| self.moved(rebase))
    }

    /// This timer on another frame, on the other clock, or both.
    fn moved<To: Steady>(self, rebase: &Rebase) -> DeadlineTimer<To> {
        DeadlineTimer::at_normal_pace(self.countdown.moved(rebase, K::AXIS, To::AXIS))
    }

    /// Reads the timer after a pair that is none, and so must be the mark of a pinned one.
    #[cold]
    fn read_pinned(mark: u64, input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let invalid = DecodeError::invalid("timer");
        if mark != code::PINNED || !input.accepts_pinned {
            return Err(invalid);
        }
        let (meta, deadline) = input.pair()?;
        Self::checked(Countdown { meta, deadline }).ok_or(invalid)
    }
}

impl DeadlineTimer<OnFrames> {
    /// The same time left, counted in game ticks.
    ///
    /// ```
    /// # use timer_runtime::{Frame, FrameTimer, fp};
    /// let mut frame = Frame::new(60);
    /// let fuse = FrameTimer::from_frames(&frame, 60).on_game_clock(&frame);
    /// frame.set_game_time_scale(0.5);
    /// frame.advance_by(60);
    /// assert_eq!(fuse.remaining_ticks(&frame), fp!(30));
    /// ```
    pub fn on_game_clock(self, frame: &Frame) -> DeadlineTimer<OnGameTicks> {
        self.moved(&Rebase::in_place(frame))
    }
}

impl DeadlineTimer<OnGameTicks> {
    /// The same time left, counted in frames and rounded up.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer};
    /// # let frame = Frame::new(60);
    /// let fuse = GameTimer::from_seconds(&frame, 0.125).on_frame_clock(&frame);
    /// assert_eq!(fuse.remaining_frames(&frame), 8); // 7.5 ticks
    /// ```
    pub fn on_frame_clock(self, frame: &Frame) -> DeadlineTimer<OnFrames> {
        self.moved(&Rebase::in_place(frame))
    }
}

impl<K: Steady> fmt::Debug for DeadlineTimer<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, duration, time) = self.parts();
        write!(f, "{}({}", K::SCALAR.keyword(), self.countdown.state_name())?;
        if self.is_set() {
            write!(f, ", {duration} {}", if K::AXIS == Axis::Game { "ticks" } else { "frames" })?;
        }
        match self.countdown.deadline() {
            Some(end) => write!(f, ", ends at {})", FP::from_raw(end * K::AXIS.raw(1) as i64)),
            None if self.countdown.is_held_end() => f.write_str(", ended)"),
            None if self.is_paused() => write!(f, ", {time} left)"),
            None => f.write_str(")"),
        }
    }
}

/// What a stored timer in one state may hold. It is a table because the states in a list are
/// random, and a branch on them would be slow.
#[derive(Clone, Copy)]
struct StoredLimits {
    highest_meta: u64,
    earliest: i64,
    /// From the earliest time to the latest.
    spread: u64,
    /// What makes the stored time a deadline.
    offset: i64,
}

impl StoredLimits {
    const fn by_code(axis: Axis) -> [Self; 8] {
        let latest = axis.last() as u64 + axis.longest();
        // It also refuses the codes that are not used, whose `meta` is never 0.
        let unset = Self { highest_meta: 0, earliest: 0, spread: 0, offset: 0 };
        let ready = Self { highest_meta: axis.longest() << code::BITS | code::MASK, ..unset };
        let counting =
            Self { earliest: -axis.last(), spread: axis.last() as u64 + latest, ..ready };
        let paused = Self { earliest: 1, spread: latest - 1, offset: PAUSED_FROM, ..ready };
        [unset, ready, counting, counting, paused, unset, counting, unset]
    }
}
