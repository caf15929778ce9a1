//! `Time`, which turns real frame times into fixed steps.

use core::time::Duration;

use crate::number::Scale;
use crate::timer::{Frame, NANOS_PER_SECOND, RateError, Seconds};

/// A step in the accumulator's units, in which nanoseconds × scale × rate is a whole number.
const STEP: u128 = NANOS_PER_SECOND as u128 * Scale::UNIT as u128;

/// The render frame's clock, which turns real frame times into fixed steps.
///
/// It reads no clock itself, and loses nothing to rounding: an hour at 60 Hz is 216,000 steps
/// however it is sliced. It differs from machine to machine, so keep it out of simulation state.
///
/// Its [scale](Self::set_scale) changes how many steps run: use it for a pause menu or to
/// fast-forward a replay. [`Frame::set_game_time_scale`] changes what a step is worth: use that
/// for slow motion that is part of the game.
///
/// ```
/// use std::time::Duration;
/// use timer_runtime::{Frame, Time};
///
/// let (mut time, mut frame) = (Time::new(60), Frame::new(60));
/// time.begin_frame(Duration::from_millis(25));
/// while time.step() {
///     frame.advance();
/// }
/// assert_eq!((frame.number(), time.fixed_alpha()), (1, 0.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time {
    rate: u32,
    scale: Scale,
    /// The scale as it was when this frame began.
    frame_scale: Scale,
    stall_cap: Option<Duration>,
    delta: Duration,
    unscaled_delta: Duration,
    elapsed: Duration,
    scaled_elapsed: Duration,
    dropped: Duration,
    total_dropped: Duration,
    frame_count: u64,
    fixed_tick: u64,
    /// The steps owed, in units of which [`STEP`] make one.
    accumulator: u128,
    /// The remainder of scaled time below a nanosecond, in the units of `Scale`.
    delta_carry: u64,
}

impl Time {
    /// The most that one frame counts for, unless [`set_stall_cap`](Self::set_stall_cap) says
    /// otherwise.
    pub const DEFAULT_STALL_CAP: Duration = Duration::from_millis(250);

    /// A clock that runs `rate` fixed steps a second.
    ///
    /// ```
    /// # use timer_runtime::Time;
    /// let mut time = Time::new(20);
    /// time.begin_frame(0.1);
    /// assert_eq!([time.step(), time.step(), time.step()], [true, true, false]);
    /// ```
    ///
    /// # Panics
    /// If `rate` is not from 1 to 10,000. Use [`try_new`](Self::try_new) for a rate from outside.
    #[track_caller]
    pub const fn new(rate: u32) -> Self {
        Self {
            rate: Frame::new(rate).update_rate(),
            scale: Scale::ONE,
            frame_scale: Scale::ONE,
            stall_cap: Some(Self::DEFAULT_STALL_CAP),
            delta: Duration::ZERO,
            unscaled_delta: Duration::ZERO,
            elapsed: Duration::ZERO,
            scaled_elapsed: Duration::ZERO,
            dropped: Duration::ZERO,
            total_dropped: Duration::ZERO,
            frame_count: 0,
            fixed_tick: 0,
            accumulator: 0,
            delta_carry: 0,
        }
    }

    /// Like [`new`](Self::new), but a rate outside 1 to 10,000 is an error.
    ///
    /// ```
    /// use timer_runtime::Time;
    ///
    /// assert!(Time::try_new(10_000).is_ok());
    /// assert!(Time::try_new(0).is_err());
    /// ```
    pub fn try_new(rate: u32) -> Result<Self, RateError> {
        Frame::try_new(rate).map(|_| Self::new(rate))
    }

    /// Begins a render frame, given the real time since the last one began.
    ///
    /// ```
    /// use timer_runtime::Time;
    ///
    /// let mut time = Time::new(60);
    /// time.begin_frame(2);
    /// assert_eq!(time.steps_owed(), 15, "the stall cap counts only 250 ms");
    /// ```
    pub fn begin_frame(&mut self, real: impl Into<Seconds>) {
        let real = Duration::from(real.into());
        let counted = self.stall_cap.map_or(real, |cap| real.min(cap));
        self.frame_count += 1;
        self.frame_scale = self.scale;
        self.unscaled_delta = real;
        self.elapsed = self.elapsed.saturating_add(real);
        self.dropped = real - counted;
        self.total_dropped = self.total_dropped.saturating_add(self.dropped);

        let scaled = counted.as_nanos() * u128::from(self.scale.units());
        self.accumulator = self.accumulator.saturating_add(scaled * u128::from(self.rate));
        let (scaled, unit) = (scaled + u128::from(self.delta_carry), u128::from(Scale::UNIT));
        self.delta = Duration::from_nanos_u128(scaled / unit);
        self.delta_carry = (scaled % unit) as u64;
        self.scaled_elapsed = self.scaled_elapsed.saturating_add(self.delta);
    }

    /// Takes one fixed step, if one is owed and this frame's scale is not 0.
    ///
    /// Steps that are not taken stay owed, so a lockstep game can stop asking while it waits for
    /// input.
    ///
    /// ```
    /// use timer_runtime::Time;
    ///
    /// let mut time = Time::new(60);
    /// time.begin_frame(0.04);
    /// assert_eq!([time.step(), time.step(), time.step()], [true, true, false]);
    /// ```
    pub fn step(&mut self) -> bool {
        let can_step = self.accumulator >= STEP && self.frame_scale != Scale::ZERO;
        if can_step {
            self.accumulator -= STEP;
            self.fixed_tick += 1;
        }
        can_step
    }

    /// The whole steps that have not been taken yet.
    ///
    /// ```
    /// # use timer_runtime::Time;
    /// let mut time = Time::new(60);
    /// (0..5).for_each(|_| time.begin_frame(0.1)); // a lockstep game waits for input
    /// assert_eq!(time.steps_owed(), 30);
    /// ```
    pub fn steps_owed(&self) -> u64 {
        u64::try_from(self.accumulator / STEP).unwrap_or(u64::MAX)
    }

    /// Drops the whole steps that are owed, and returns their number.
    ///
    /// ```
    /// use timer_runtime::Time;
    ///
    /// let mut time = Time::new(10);
    /// time.begin_frame(0.25);
    /// assert_eq!(time.discard_steps(), 2);
    /// assert_eq!((time.fixed_tick(), time.fixed_alpha()), (0, 0.5));
    /// ```
    pub fn discard_steps(&mut self) -> u64 {
        let owed = self.steps_owed();
        self.accumulator %= STEP;
        owed
    }

    /// This frame's time, capped and then scaled. Move most things by this.
    ///
    /// ```
    /// use timer_runtime::Time;
    ///
    /// let mut time = Time::new(60);
    /// time.set_scale(2);
    /// time.begin_frame(1);
    /// assert_eq!((time.delta().as_millis(), time.unscaled_delta().as_millis()), (500, 1000));
    /// ```
    pub const fn delta(&self) -> Duration {
        self.delta
    }

    /// This frame's real time, whatever the scale and the stall cap.
    ///
    /// ```
    /// # use timer_runtime::Time;
    /// let mut time = Time::new(60);
    /// time.set_scale(0);
    /// time.begin_frame(0.25);
    /// let menu_slide = 400.0 * time.unscaled_delta().as_secs_f32();
    /// assert_eq!(menu_slide, 100.0);
    /// ```
    pub const fn unscaled_delta(&self) -> Duration {
        self.unscaled_delta
    }

    /// The real time since the start: the sum of every [`unscaled_delta`](Self::unscaled_delta).
    ///
    /// ```
    /// # use timer_runtime::Time;
    /// let mut time = Time::new(60);
    /// time.begin_frame(0.2);
    /// time.set_scale(0);
    /// time.begin_frame(5); // a stall in the pause menu counts too
    /// assert_eq!(time.elapsed().as_millis(), 5200);
    /// ```
    pub const fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The sum of every [`delta`](Self::delta).
    ///
    /// ```
    /// use timer_runtime::{Scale, Time};
    ///
    /// let mut time = Time::new(60);
    /// time.set_scale(Scale::ratio(1, 3));
    /// (0..3).for_each(|_| time.begin_frame(0.1));
    /// assert_eq!(time.scaled_elapsed().as_nanos(), 100_000_000, "no rounding adds up");
    /// ```
    pub const fn scaled_elapsed(&self) -> Duration {
        self.scaled_elapsed
    }

    /// The render frames so far, this one included.
    ///
    /// ```
    /// # use timer_runtime::Time;
    /// let mut time = Time::new(60);
    /// (0..250).for_each(|_| time.begin_frame(0.008));
    /// let frames_per_second = time.frame_count() / time.elapsed().as_secs();
    /// assert_eq!(frames_per_second, 125);
    /// ```
    pub const fn frame_count(&self) -> u64 {
        self.frame_count
    }

    /// Fixed steps a second.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, Time};
    /// let time = Time::new(30);
    /// let frame = Frame::new(time.update_rate()); // the two must agree
    /// assert_eq!(Span::seconds(2).to_frames(&frame), 60);
    /// ```
    pub const fn update_rate(&self) -> u32 {
        self.rate
    }

    /// The length of a fixed step, rounded down to a nanosecond. The scale does not change it.
    ///
    /// ```
    /// use timer_runtime::Time;
    ///
    /// assert_eq!(Time::new(60).fixed_delta().as_nanos(), 16_666_666);
    /// ```
    pub const fn fixed_delta(&self) -> Duration {
        Duration::from_nanos(NANOS_PER_SECOND / self.rate as u64)
    }

    /// The fixed steps taken so far.
    ///
    /// ```
    /// # use timer_runtime::Time;
    /// let mut time = Time::new(60);
    /// time.set_scale(4); // fast-forward a replay
    /// time.begin_frame(0.1);
    /// while time.step() {}
    /// assert_eq!(time.fixed_tick(), 24);
    /// ```
    pub const fn fixed_tick(&self) -> u64 {
        self.fixed_tick
    }

    /// How far into the next step the frame is, from 0 to just under 1: draw this much of the way
    /// from the previous state to the current one.
    ///
    /// While whole steps are owed it stays just under 1, so a stalled game stands still.
    ///
    /// ```
    /// use timer_runtime::Time;
    ///
    /// let mut time = Time::new(10);
    /// time.begin_frame(0.125);
    /// assert!(time.fixed_alpha() > 0.999);
    /// time.step();
    /// assert_eq!(time.fixed_alpha(), 0.25);
    /// ```
    pub fn fixed_alpha(&self) -> f32 {
        ((self.accumulator as f64 / STEP as f64) as f32).min(1f32.next_down())
    }

    /// The scale that was set last.
    ///
    /// ```
    /// # use timer_runtime::{Scale, Time};
    /// let mut time = Time::new(60);
    /// time.set_scale(time.scale() * Scale::from(2)); // the fast-forward key
    /// time.begin_frame(0.1);
    /// assert_eq!(time.steps_owed(), 12);
    /// ```
    pub const fn scale(&self) -> Scale {
        self.scale
    }

    /// Sets how fast time passes, from the next frame on. At 0, frames still count and no step
    /// runs. Negative numbers mean 0.
    ///
    /// ```
    /// use timer_runtime::Time;
    ///
    /// let mut time = Time::new(60);
    /// time.set_scale(0);
    /// time.begin_frame(0.1);
    /// assert_eq!((time.frame_count(), time.step()), (1, false));
    /// ```
    pub fn set_scale(&mut self, scale: impl Into<Scale>) {
        self.scale = scale.into();
    }

    /// The most real time that one frame counts for, if there is a limit.
    ///
    /// ```
    /// # use timer_runtime::Time;
    /// let mut time = Time::new(60);
    /// time.set_stall_cap(time.stall_cap().map(|cap| cap * 2));
    /// time.begin_frame(10);
    /// assert_eq!(time.steps_owed(), 30); // half a second
    /// ```
    pub const fn stall_cap(&self) -> Option<Duration> {
        self.stall_cap
    }

    /// Sets the most real time that one frame counts for, so that a stall is not followed by a
    /// flood of steps. With `None`, all of it counts.
    ///
    /// ```
    /// use timer_runtime::Time;
    ///
    /// let mut time = Time::new(60);
    /// time.set_stall_cap(None);
    /// time.begin_frame(2);
    /// assert_eq!(time.steps_owed(), 120);
    /// ```
    pub fn set_stall_cap(&mut self, cap: impl Into<Option<Duration>>) {
        self.stall_cap = cap.into();
    }

    /// The real time that the stall cap cut from this frame.
    ///
    /// ```
    /// use timer_runtime::Time;
    ///
    /// let mut time = Time::new(60);
    /// time.begin_frame(1);
    /// assert_eq!(time.dropped().as_millis(), 750);
    /// time.begin_frame(0.1);
    /// assert_eq!((time.dropped().as_millis(), time.total_dropped().as_millis()), (0, 750));
    /// ```
    pub const fn dropped(&self) -> Duration {
        self.dropped
    }

    /// The real time that the stall cap has cut from all frames.
    ///
    /// ```
    /// # use timer_runtime::Time;
    /// let mut time = Time::new(60);
    /// [1.0, 0.1, 0.5].into_iter().for_each(|real| time.begin_frame(real));
    /// assert_eq!(time.total_dropped().as_millis(), 750 + 250);
    /// ```
    pub const fn total_dropped(&self) -> Duration {
        self.total_dropped
    }
}
