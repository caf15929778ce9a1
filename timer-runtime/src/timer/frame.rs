//! The simulation's clock.

use core::fmt;
use core::time::Duration;

use super::exact::{Exact, RAW, recovered};
use super::{NANOS_PER_SECOND, Seconds, Ticks};
use crate::codec::{DecodeError, Decoder, Sink};
use crate::number::{FP, Scale};

/// One of the two clocks of a [`Frame`]. A unit is a frame on one and 1/65536 tick on the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Frames,
    Game,
}

impl Axis {
    /// A unit is 2^shift 65536ths of a tick.
    #[inline]
    const fn shift(self) -> u32 {
        match self {
            Self::Frames => 16,
            Self::Game => 0,
        }
    }

    /// The longest duration in units.
    #[inline]
    pub(crate) const fn longest(self) -> u64 {
        Ticks::MAX_RAW >> self.shift()
    }

    /// Where the clock saturates. The longest duration still fits after it.
    #[inline]
    pub(crate) const fn last(self) -> i64 {
        self.longest() as i64 * 2
    }

    /// Whole units, rounded up.
    #[inline]
    pub(crate) const fn units(self, ticks: Ticks) -> u64 {
        (ticks.raw() + ((1 << self.shift()) - 1)) >> self.shift()
    }

    /// Units in 1/65536 ticks. Exact for any distance between two points of the clock.
    #[inline]
    pub(crate) const fn raw(self, units: u64) -> u64 {
        units << self.shift()
    }

    /// About how many units the frame's next step will add.
    pub(crate) fn next_step(self, frame: &Frame) -> f64 {
        match self {
            Self::Frames => 1.0,
            Self::Game => frame.scale.to_f64() * FP::UNIT as f64,
        }
    }

    /// Units in seconds, rounded down.
    #[inline]
    pub(crate) fn seconds(self, units: u64, frame: &Frame) -> FP {
        FP::from_raw((self.raw(units) / u64::from(frame.rate)) as i64)
    }
}

/// A clock now, and before its last step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reading {
    /// −1 until the first step, so that a timer can stop on frame 0.
    pub(crate) previous: i64,
    pub(crate) now: i64,
    /// Time short of a whole unit: billionths of a frame, or game time in the units of `Scale`.
    carry: u32,
}

/// A point on the game clock, with the part of a raw tick that the frame carries.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub(crate) tick: i64,
    carry: u32,
}

impl Moment {
    /// The start of a raw tick.
    #[inline]
    pub(crate) const fn at(tick: i64) -> Self {
        Self { tick, carry: 0 }
    }

    /// The time since the start of its raw tick, if a whole one is worth `rate`.
    #[inline]
    pub(crate) fn offset(self, rate: Exact) -> Exact {
        (u64::from(self.carry) * rate as u64 / Scale::PER_RAW).into()
    }

    /// The exact time to a deadline that was rounded down.
    pub(super) fn until(self, deadline: i64) -> Exact {
        recovered(Exact::from(deadline - self.tick) * RAW - self.offset(RAW))
    }
}

impl Reading {
    const START: Self = Self { previous: -1, now: 0, carry: 0 };

    /// The present on the game clock.
    #[inline]
    pub(crate) const fn moment(self) -> Moment {
        Moment { tick: self.now, carry: self.carry }
    }

    /// Whether the last step reached `point`.
    #[inline]
    pub(crate) const fn just_reached(self, point: i64) -> bool {
        point <= self.now && self.previous < point
    }

    /// Whether the last step left it where it was. It then cannot show that anything has happened.
    #[inline]
    pub(crate) const fn stood_still(self) -> bool {
        self.previous == self.now
    }

    #[inline]
    fn step(&mut self, units: u128, axis: Axis) {
        self.previous = self.now;
        self.now += units.min((axis.last() - self.now) as u128) as i64;
    }

    /// The same moment and last step at another rate. A unit has so many `parts` of carry.
    fn at_rate(self, axis: Axis, parts: u64, from: u32, to: u32) -> Self {
        let parts = u128::from(parts);
        let total = self.now as u128 * parts + u128::from(self.carry);
        let total = total * u128::from(to) / u128::from(from);
        let now = (total / parts).min(axis.last() as u128) as i64;
        let step = ((self.now - self.previous) as u128 * u128::from(to)).div_ceil(from.into());
        let previous = if self.previous < 0 { -1 } else { now - step.min(now as u128) as i64 };
        Self { previous, now, carry: (total % parts) as u32 }
    }
}

/// The simulation's clock: a small `Copy` value that timers read.
///
/// It has two clocks. The frame [`number`](Self::number) rises by one each step, and a
/// [`FrameTimer`](crate::FrameTimer) counts it. The [`game_tick`](Self::game_tick) rises by the
/// time scale, and a [`GameTimer`](crate::GameTimer) counts that. Both stop at 2^45, which is
/// 18,000 years at 60 Hz.
///
/// ```
/// use timer_runtime::{Frame, fp};
///
/// let mut frame = Frame::new(60);
/// frame.set_game_time_scale(0.5);
/// frame.advance_by(3);
/// assert_eq!((frame.number(), frame.game_tick()), (3, fp!(1.5)));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Frame {
    frames: Reading,
    game: Reading,
    scale: Scale,
    rate: u32,
    scales_delta_time: bool,
}

impl Frame {
    /// The highest update rate.
    pub const MAX_RATE: u32 = 10_000;

    /// Frame 0 of a simulation that runs `rate` frames a second, at normal speed.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span};
    /// let (server, client) = (Frame::new(20), Frame::new(60));
    /// assert_eq!(Span::seconds(2).to_frames(&server), 40);
    /// assert_eq!(Span::seconds(2).to_frames(&client), 120);
    /// ```
    ///
    /// # Panics
    /// If `rate` is not from 1 to 10,000. Use [`try_new`](Self::try_new) for a rate from outside.
    #[track_caller]
    pub const fn new(rate: u32) -> Self {
        match Self::try_new(rate) {
            Ok(frame) => frame,
            Err(_) => panic!("an update rate must be from 1 to 10,000 frames a second"),
        }
    }

    /// Like [`new`](Self::new), but a rate outside 1 to 10,000 is an error.
    ///
    /// ```
    /// # use timer_runtime::Frame;
    /// assert!(Frame::try_new(10_000).is_ok() && Frame::try_new(0).is_err());
    /// ```
    pub const fn try_new(rate: u32) -> Result<Self, RateError> {
        if rate == 0 || rate > Self::MAX_RATE {
            return Err(RateError(rate));
        }
        Ok(Self {
            frames: Reading::START,
            game: Reading::START,
            scale: Scale::ONE,
            rate,
            scales_delta_time: true,
        })
    }

    /// Steps to the next frame.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer};
    /// let mut frame = Frame::new(60);
    /// let fuse = GameTimer::from_seconds(&frame, 0.5);
    /// while fuse.is_running(&frame) {
    ///     frame.advance();
    /// }
    /// assert_eq!(frame.number(), 30);
    /// ```
    #[inline]
    pub fn advance(&mut self) {
        self.advance_by(1);
    }

    /// Advances any number of frames as one step, in constant time.
    ///
    /// The clocks end where so many single steps would leave them. 0 is a step in which they stand
    /// still.
    ///
    /// ```
    /// # use timer_runtime::Frame;
    /// let mut frame = Frame::new(60);
    /// let mut stepped = frame;
    /// frame.advance_by(3600);
    /// (0..3600).for_each(|_| stepped.advance());
    /// assert_eq!(frame.game_tick(), stepped.game_tick());
    /// ```
    #[inline]
    pub fn advance_by(&mut self, frames: u64) {
        let game = u128::from(frames) * u128::from(self.scale.units());
        let game = game + u128::from(self.game.carry);
        // The narrow division is a multiplication; the wide one is a call.
        let (raw, carry) = match u64::try_from(game) {
            Ok(game) => ((game / Scale::PER_RAW).into(), game % Scale::PER_RAW),
            Err(_) => (game / Scale::PER_RAW as u128, (game % Scale::PER_RAW as u128) as u64),
        };
        self.frames.step(frames.into(), Axis::Frames);
        self.game.step(raw, Axis::Game);
        self.game.carry = carry as u32;
    }

    /// Advances by the whole frames in a measured time, as one step, and says how many.
    ///
    /// The rest carries exactly to the next call.
    ///
    /// ```
    /// # use timer_runtime::Frame;
    /// let mut frame = Frame::new(60);
    /// let step = std::time::Duration::from_millis(25); // a frame and a half
    /// assert_eq!([frame.advance_time(step), frame.advance_time(step)], [1, 2]);
    /// ```
    pub fn advance_time(&mut self, time: Duration) -> u64 {
        let frames = self.take_whole_frames(time);
        self.advance_by(frames);
        frames
    }

    /// The whole frames in `time` and the carry, keeping the rest as the new carry.
    pub(crate) fn take_whole_frames(&mut self, time: Duration) -> u64 {
        let billionths = time.as_nanos() * u128::from(self.rate) + u128::from(self.frames.carry);
        self.frames.carry = (billionths % u128::from(NANOS_PER_SECOND)) as u32;
        u64::try_from(billionths / u128::from(NANOS_PER_SECOND)).unwrap_or(u64::MAX)
    }

    /// The frame number, and the game time in the units of `Scale`.
    pub(crate) fn position(&self) -> [i128; 2] {
        let game = i128::from(self.game.now) * i128::from(Scale::PER_RAW);
        [self.frames.now.into(), game + i128::from(self.game.carry)]
    }

    /// Puts the clocks at a position, as if a step had come from another. A step back is empty.
    pub(crate) fn place(&mut self, from: Option<[i128; 2]>, to: [i128; 2]) {
        let per_raw = i128::from(Scale::PER_RAW);
        let whole = |[number, game]: [i128; 2]| {
            [(number, Axis::Frames), (game / per_raw, Axis::Game)]
                .map(|(units, axis)| units.clamp(0, axis.last().into()) as i64)
        };
        let (now, previous) = (whole(to), from.map_or([-1; 2], whole));
        for (at, clock) in [&mut self.frames, &mut self.game].into_iter().enumerate() {
            (clock.previous, clock.now) = (previous[at].min(now[at]), now[at]);
        }
        self.game.carry = (to[1].max(0) % per_raw) as u32;
    }

    /// The frames until the game clock reaches a later raw tick, unless it stands still.
    pub(crate) fn frames_until(&self, tick: i64) -> Option<u64> {
        let units = (tick - self.game.now) as u128 * u128::from(Scale::PER_RAW);
        let scale = Some(u128::from(self.scale.units())).filter(|scale| *scale > 0)?;
        (units - u128::from(self.game.carry)).div_ceil(scale).try_into().ok()
    }

    /// The same moment, in seconds, at another rate.
    ///
    /// Timers hold frame numbers, so take them across with [`rebase`](crate::gameplay::rebase).
    ///
    /// # Panics
    /// If `rate` is not from 1 to 10,000.
    ///
    /// ```
    /// # use timer_runtime::Frame;
    /// let mut frame = Frame::new(60);
    /// frame.advance_by(90);
    /// assert_eq!(frame.with_rate(20).number(), 30);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn with_rate(&self, rate: u32) -> Self {
        let rate = Self::new(rate).rate;
        Self {
            frames: self.frames.at_rate(Axis::Frames, NANOS_PER_SECOND, self.rate, rate),
            game: self.game.at_rate(Axis::Game, Scale::PER_RAW, self.rate, rate),
            rate,
            ..*self
        }
    }

    /// The frames since the start.
    ///
    /// ```
    /// # use timer_runtime::Frame;
    /// let mut frame = Frame::new(60);
    /// frame.set_game_time_scale(0);
    /// frame.advance_by(90);
    /// let is_cursor_shown = frame.number() / 30 % 2 == 1; // it blinks in a pause too
    /// assert!(is_cursor_shown);
    /// ```
    #[inline]
    pub const fn number(&self) -> u64 {
        self.frames.now as u64
    }

    /// The game ticks since the start: the sum of every frame's time scale.
    ///
    /// What a frame cannot add in whole 65536ths of a tick carries to the next.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp};
    /// let mut frame = Frame::new(60);
    /// frame.set_game_time_scale(0.1);
    /// frame.advance_by(600);
    /// assert_eq!(frame.game_tick(), fp!(60));
    /// ```
    #[inline]
    pub const fn game_tick(&self) -> FP {
        FP::from_raw(self.game.now)
    }

    /// Frames a second.
    ///
    /// ```
    /// # use timer_runtime::Frame;
    /// let mut frame = Frame::new(20);
    /// frame.advance_by(1200);
    /// let seconds_played = frame.number() / u64::from(frame.update_rate());
    /// assert_eq!(seconds_played, 60);
    /// ```
    #[inline]
    pub const fn update_rate(&self) -> u32 {
        self.rate
    }

    /// The game ticks that each frame is worth.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Scale, fp};
    /// let mut frame = Frame::new(60);
    /// frame.set_game_time_scale(0.5);
    /// frame.set_game_time_scale(frame.game_time_scale() * Scale::from(0.5)); // slower still
    /// frame.advance_by(60);
    /// assert_eq!(frame.game_tick(), fp!(15));
    /// ```
    #[inline]
    pub const fn game_time_scale(&self) -> Scale {
        self.scale
    }

    /// Sets the game ticks that each frame is worth, from the next step on: 0 pauses the game.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp};
    /// let mut frame = Frame::new(60);
    /// frame.set_game_time_scale(0);
    /// frame.advance_by(5);
    /// assert_eq!((frame.number(), frame.game_tick()), (5, fp!(0)));
    /// ```
    #[inline]
    pub fn set_game_time_scale(&mut self, scale: impl Into<Scale>) {
        self.scale = scale.into();
    }

    /// The game time that the last step took, in seconds; 1 / rate before the first step.
    ///
    /// Each is the difference of two running totals, so they add up to the time that has passed, and
    /// one can differ from the next by 1/65536.
    ///
    /// ```
    /// # use timer_runtime::{FP, Frame};
    /// let (mut frame, mut sum) = (Frame::new(60), FP::ZERO);
    /// frame.set_game_time_scale(0.01);
    /// for _ in 0..6000 {
    ///     frame.advance();
    ///     sum += frame.delta_time();
    /// }
    /// assert_eq!(sum, FP::ONE);
    /// ```
    #[inline]
    pub fn delta_time(&self) -> FP {
        self.last_step(if self.scales_delta_time { Axis::Game } else { Axis::Frames })
    }

    /// Like [`delta_time`](Self::delta_time), whatever the time scale.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp};
    /// let mut frame = Frame::new(60);
    /// frame.set_game_time_scale(0.1);
    /// frame.advance_by(30);
    /// let camera_turn = frame.unscaled_delta_time() * 90; // degrees, at full speed
    /// assert_eq!(camera_turn, fp!(45));
    /// ```
    #[inline]
    pub fn unscaled_delta_time(&self) -> FP {
        self.last_step(Axis::Frames)
    }

    /// The last step's share of an amount per game second, such as regeneration.
    ///
    /// The shares add up exactly, at any time scale and however time is cut into steps. Each is the
    /// difference of two running totals, so it can differ from the next by 1/65536. It is zero
    /// before the first step.
    ///
    /// ```
    /// # use timer_runtime::{FP, Frame, fp};
    /// let mut frame = Frame::new(60);
    /// frame.set_game_time_scale(0.1);
    /// let mut mana = FP::ZERO;
    /// for _ in 0..6000 {
    ///     frame.advance();
    ///     mana += frame.per_second(6);
    /// }
    /// assert_eq!(mana, fp!(60));
    /// ```
    pub fn per_second(&self, amount: impl Into<FP>) -> FP {
        let (amount, second) = (i128::from(amount.into().raw()), i128::from(self.rate) << 16);
        let total = |tick: i64| amount * i128::from(tick.max(0)) / second;
        FP::saturating(total(self.game.now) - total(self.game.previous))
    }

    fn last_step(&self, axis: Axis) -> FP {
        match self.reading(axis) {
            Reading { previous: ..0, .. } => Axis::Frames.seconds(1, self),
            Reading { previous, now, .. } => {
                axis.seconds(now as u64, self) - axis.seconds(previous as u64, self)
            }
        }
    }

    /// Sets the time scale so that a frame is worth `delta` seconds.
    ///
    /// 1 / rate rounded either way, as [`unscaled_delta_time`](Self::unscaled_delta_time) gives it, sets
    /// a scale of exactly 1.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Scale};
    /// let mut frame = Frame::new(50);
    /// frame.set_delta_time(0.01);
    /// assert_eq!(frame.game_time_scale(), Scale::ratio(1, 2));
    /// ```
    pub fn set_delta_time(&mut self, delta: impl Into<Seconds>) {
        let delta = delta.into();
        let (nanos, rate) = (u128::from(delta.nanos()), u128::from(self.rate));
        let second = u128::from(NANOS_PER_SECOND);
        // An `FP` lost under a nanosecond on its way in; find it again, so that it stays exact.
        let fixed = FP::from_raw((nanos << 16).div_ceil(second) as i64);
        let is_fixed = Seconds::from(fixed) == delta;
        let is_one_frame = (is_fixed && (fixed.raw() as u128 * rate).abs_diff(1 << 16) < rate)
            || (nanos * rate).abs_diff(second) < rate;
        self.scale = match (is_one_frame, is_fixed) {
            (true, _) => Scale::ONE,
            (false, true) => Scale::from(fixed * self.rate),
            (false, false) => {
                Scale::from_units((nanos * rate * u128::from(Scale::UNIT)).div_ceil(second))
            }
        };
    }

    /// Whether [`delta_time`](Self::delta_time) follows the time scale. It does at first.
    ///
    /// ```
    /// # use timer_runtime::{Frame, fp};
    /// let mut frame = Frame::new(60);
    /// frame.set_game_time_scale(0.5);
    /// frame.advance_by(60);
    /// assert!(frame.game_time_scale_affects_delta_time());
    /// assert_eq!(frame.delta_time(), fp!(0.5));
    /// ```
    #[inline]
    pub const fn game_time_scale_affects_delta_time(&self) -> bool {
        self.scales_delta_time
    }

    /// With `false`, the time scale reaches only the game tick and its timers.
    ///
    /// ```
    /// # use timer_runtime::Frame;
    /// let mut frame = Frame::new(60);
    /// frame.set_game_time_scale_affects_delta_time(false);
    /// frame.set_game_time_scale(0);
    /// frame.advance();
    /// assert_eq!(frame.delta_time(), frame.unscaled_delta_time());
    /// ```
    #[inline]
    pub fn set_game_time_scale_affects_delta_time(&mut self, affects: bool) {
        self.scales_delta_time = affects;
    }

    #[inline]
    pub(crate) const fn reading(&self, axis: Axis) -> Reading {
        match axis {
            Axis::Frames => self.frames,
            Axis::Game => self.game,
        }
    }

    pub(crate) fn write(&self, out: &mut impl Sink) {
        out.unsigned(self.rate.into());
        for clock in [self.frames, self.game] {
            out.unsigned(clock.now as u64);
            out.unsigned((clock.now - clock.previous) as u64);
        }
        out.unsigned(self.scale.units());
        out.unsigned(self.game.carry.into());
        out.unsigned(self.frames.carry.into());
        out.byte(self.scales_delta_time.into());
    }

    pub(crate) fn read(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let mut at_most = |most: u64| input.at_most(most, "frame");
        let rate = at_most(Self::MAX_RATE.into())? as u32;
        let mut frame = Self::try_new(rate).map_err(|_| DecodeError::invalid("frame"))?;
        for (clock, axis) in [(&mut frame.frames, Axis::Frames), (&mut frame.game, Axis::Game)] {
            let now = at_most(axis.last() as u64)?;
            (clock.previous, clock.now) = (now as i64 - at_most(now + 1)? as i64, now as i64);
        }
        frame.scale = Scale::from_units(at_most(Scale::MAX.units())?.into());
        frame.game.carry = at_most(Scale::PER_RAW - 1)? as u32;
        frame.frames.carry = at_most(NANOS_PER_SECOND - 1)? as u32;
        frame.scales_delta_time = input.flag()?;
        Ok(frame)
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame")
            .field("number", &self.number())
            .field("game_tick", &self.game_tick())
            .field("update_rate", &self.rate)
            .field("game_time_scale", &self.scale)
            .field("previous_number", &self.frames.previous)
            .field("previous_game_tick", &FP::from_raw(self.game.previous))
            .field("tick_carry", &self.game.carry)
            .field("time_carry", &self.frames.carry)
            .field("scales_delta_time", &self.scales_delta_time)
            .finish()
    }
}

/// An update rate outside 1 to 10,000 frames a second.
///
/// ```
/// # use timer_runtime::Frame;
/// assert!(Frame::try_new(0).unwrap_err().to_string().ends_with("not 0"));
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RateError(u32);

impl fmt::Display for RateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an update rate must be from 1 to 10,000 frames a second, not {}", self.0)
    }
}

debug_as_display!(RateError);

impl core::error::Error for RateError {}
