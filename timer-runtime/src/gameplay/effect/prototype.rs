//! A `TimedEffect` in declarations and data files.

use alloc::format;
use core::fmt;
use core::str::FromStr;

use super::rules::{Expiry, Refresh, Rules};
use super::state::TimedEffect;
use crate::codec::{DecodeError, Decoder, Sink};
use crate::gameplay::own_time::{LONGEST, RAW, exact, floor_raw, mul_div, raw_ticks};
use crate::number::{FP, ParseError, Scale};
use crate::save::{Save, decoded};
use crate::schema::{Notation, SchemaBuilder, Spelling, TypeId};
use crate::timer::{Frame, NOT_A_SPAN, Span};

/// How long one application of an effect lasts. As text it is a [`Span`], or `endless`.
///
/// ```
/// use timer_runtime::Span;
/// use timer_runtime::gameplay::EffectDuration;
///
/// assert_eq!("12s".parse(), Ok(EffectDuration::Timed(Span::seconds(12))));
/// assert_eq!("endless".parse(), Ok(EffectDuration::Endless));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EffectDuration {
    /// It runs out after so long.
    Timed(Span),
    /// It lasts until it is cleared.
    Endless,
}

/// No time at all.
impl Default for EffectDuration {
    fn default() -> Self {
        Self::Timed(Span::ZERO)
    }
}

impl FromStr for EffectDuration {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.parse() {
            _ if text.trim().eq_ignore_ascii_case("endless") => Ok(Self::Endless),
            Err(NOT_A_SPAN) => {
                Err(ParseError("expected a length of time, such as 12s, or endless"))
            }
            span => span.map(Self::Timed),
        }
    }
}

impl fmt::Display for EffectDuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Timed(span) => fmt::Display::fmt(span, f),
            Self::Endless => f.pad("endless"),
        }
    }
}

/// It is stored as an optional span, so that data files can write it like any other length.
impl Save for EffectDuration {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        const SPELLING: Spelling = Spelling {
            notation: Notation::LengthOr("endless"),
            expected: "a length of time",
            example: "`12s` or `endless`",
            pattern: "endless|<length>",
            check: |_| Ok(()),
            ..Spelling::of::<EffectDuration>()
        };
        let id = schema.copy::<Self, Option<Span>>();
        schema.spelled(id, &SPELLING)
    }

    fn encode<S: Sink>(&self, out: &mut S) {
        let span = if let Self::Timed(span) = *self { Some(span) } else { None };
        span.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(Option::decode(input)?.map_or(Self::Endless, Self::Timed))
    }
}

/// The rules of a [`TimedEffect`], with the keys that data files use.
///
/// Data is inherited key by key, and a zero `duration`, `period` or `max_stacks` is an error there.
///
/// ```
/// use timer_runtime::gameplay::TimedEffectPrototype;
/// use timer_runtime::{Frame, Span};
///
/// let rules = TimedEffectPrototype::new(Span::seconds(12)).with_period(Span::seconds(3));
/// let frame = Frame::new(60);
/// assert!(!rules.materialize(&frame).is_active(&frame));
/// assert!(rules.with_active(true).materialize(&frame).is_active(&frame));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct TimedEffectPrototype {
    duration: EffectDuration,
    period: Option<Span>,
    max_stacks: u32,
    refresh: Refresh,
    carry_over: Scale,
    expiry: Expiry,
    pulse_on_apply: bool,
    partial_last_pulse: bool,
    active: bool,
}

impl TimedEffectPrototype {
    /// An effect of this duration with one stack and no pulses, which starts inactive.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut stun = TimedEffectPrototype::new(Span::seconds(2)).materialize(&frame);
    /// stun.apply(&frame);
    /// frame.advance_by(2 * 60);
    /// assert!(stun.take_expired(&frame));
    /// ```
    pub const fn new(duration: Span) -> Self {
        Self {
            duration: EffectDuration::Timed(duration),
            period: None,
            max_stacks: 1,
            refresh: Refresh::Restart,
            carry_over: Scale::ZERO,
            expiry: Expiry::All,
            pulse_on_apply: false,
            partial_last_pulse: false,
            active: false,
        }
    }

    /// Like [`new`](Self::new), but the effect lasts until it is cleared.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let mut curse = TimedEffectPrototype::endless().materialize(&frame);
    /// curse.apply(&frame);
    /// frame.advance_by(24 * 3600 * 60);
    /// assert!(curse.is_active(&frame));
    /// ```
    pub const fn endless() -> Self {
        Self { duration: EffectDuration::Endless, ..Self::new(Span::ZERO) }
    }

    /// How long one application lasts.
    ///
    /// ```
    /// # use timer_runtime::{Span, gameplay::TimedEffectPrototype};
    /// let tooltip = |rules: TimedEffectPrototype| format!("Duration: {}", rules.duration());
    /// assert_eq!(tooltip(TimedEffectPrototype::new(Span::seconds(12))), "Duration: 12s");
    /// assert_eq!(tooltip(TimedEffectPrototype::endless()), "Duration: endless");
    /// ```
    pub const fn duration(self) -> EffectDuration {
        self.duration
    }

    /// The time between pulses, if it has any.
    ///
    /// ```
    /// # use timer_runtime::{Span, gameplay::TimedEffectPrototype};
    /// let poison = TimedEffectPrototype::endless().with_period(Span::seconds(3));
    /// let tooltip = poison.period().map(|period| format!("5 damage every {period}"));
    /// assert_eq!(tooltip.unwrap(), "5 damage every 3s");
    /// ```
    pub const fn period(self) -> Option<Span> {
        self.period
    }

    /// The most stacks.
    ///
    /// ```
    /// # use timer_runtime::{Span, gameplay::TimedEffectPrototype};
    /// let rage = TimedEffectPrototype::new(Span::seconds(5));
    /// let with_talent = rage.with_max_stacks(rage.max_stacks() + 2);
    /// assert_eq!(with_talent.max_stacks(), 3);
    /// ```
    pub const fn max_stacks(self) -> u32 {
        self.max_stacks
    }

    /// Sets the time between pulses. Zero means no pulses.
    ///
    /// ```
    /// # use timer_runtime::{Span, gameplay::TimedEffectPrototype};
    /// assert_eq!(TimedEffectPrototype::endless().with_period(Span::ZERO).period(), None);
    /// ```
    pub const fn with_period(self, period: Span) -> Self {
        Self { period: if period.is_zero() { None } else { Some(period) }, ..self }
    }

    /// Sets the most stacks. With zero, applying the effect does nothing.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::TimedEffectPrototype};
    /// # let frame = Frame::new(60);
    /// let mut bleed = TimedEffectPrototype::endless().with_max_stacks(3).materialize(&frame);
    /// (0..5).for_each(|_| bleed.apply(&frame));
    /// assert_eq!(bleed.stacks(&frame), 3);
    /// ```
    pub const fn with_max_stacks(self, max_stacks: u32) -> Self {
        Self { max_stacks, ..self }
    }

    /// Sets what a new application does to the time left.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::{Refresh, TimedEffectPrototype}};
    /// let mut frame = Frame::new(60);
    /// let rules = TimedEffectPrototype::new(Span::ticks(100)).with_refresh(Refresh::Keep);
    /// let mut doom = rules.with_active(true).materialize(&frame);
    /// frame.advance_by(40);
    /// doom.apply(&frame);
    /// assert_eq!(doom.remaining(&frame), Some(Span::ticks(60)));
    /// ```
    pub const fn with_refresh(self, refresh: Refresh) -> Self {
        Self { refresh, ..self }
    }

    /// Sets how much of the time left survives a [`Refresh::Restart`], as a share of the duration.
    ///
    /// The length is rounded down to 1/65536 tick.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let frame = Frame::new(60);
    /// let rules = TimedEffectPrototype::new(Span::ticks(100)).with_carry_over(0.3);
    /// let mut curse = rules.with_active(true).materialize(&frame);
    /// curse.apply(&frame);
    /// assert_eq!(curse.remaining(&frame), Some(Span::ticks(130)));
    /// ```
    pub fn with_carry_over(self, carry_over: impl Into<Scale>) -> Self {
        Self { carry_over: carry_over.into(), ..self }
    }

    /// Sets what the effect loses when its time is up.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::{Expiry, TimedEffectPrototype}};
    /// let mut frame = Frame::new(60);
    /// let rules = TimedEffectPrototype::new(Span::ticks(100)).with_max_stacks(3);
    /// let mut combo = rules.with_expiry(Expiry::OneStack).materialize(&frame);
    /// (0..3).for_each(|_| combo.apply(&frame));
    /// frame.advance_by(100);
    /// assert_eq!((combo.stacks(&frame), combo.take_expired(&frame)), (2, false));
    /// ```
    pub const fn with_expiry(self, expiry: Expiry) -> Self {
        Self { expiry, ..self }
    }

    /// Gives a pulse when the effect becomes active, even with no period. A refresh gives none.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::TimedEffectPrototype};
    /// let frame = Frame::new(60);
    /// let mut mark = TimedEffectPrototype::endless().with_pulse_on_apply(true).materialize(&frame);
    /// mark.apply(&frame);
    /// mark.apply(&frame);
    /// assert_eq!(mark.take_pulses(&frame).count, 1);
    /// ```
    pub const fn with_pulse_on_apply(self, pulse_on_apply: bool) -> Self {
        Self { pulse_on_apply, ..self }
    }

    /// Gives a last pulse when the effect runs out between two pulses.
    ///
    /// It weighs the share of the period that had passed, and is dropped if that rounds to nothing.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, fp, gameplay::TimedEffectPrototype};
    /// let mut frame = Frame::new(60);
    /// let rules = TimedEffectPrototype::new(Span::seconds(5)).with_period(Span::seconds(4));
    /// let mut burn = rules.with_partial_last_pulse(true).with_active(true).materialize(&frame);
    /// frame.advance_by(5 * 60);
    /// let pulses = burn.take_pulses(&frame);
    /// assert_eq!((pulses.count, pulses.weight), (2, fp!(1.25)));
    /// ```
    pub const fn with_partial_last_pulse(self, partial_last_pulse: bool) -> Self {
        Self { partial_last_pulse, ..self }
    }

    /// Makes the effect start applied once.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// # let frame = Frame::new(60);
    /// let rules = TimedEffectPrototype::new(Span::seconds(3)).with_active(true);
    /// let spawn_shield = rules.materialize(&frame);
    /// assert_eq!(spawn_shield.remaining(&frame), Some(Span::ticks(3 * 60)));
    /// ```
    pub const fn with_active(self, active: bool) -> Self {
        Self { active, ..self }
    }

    /// The effect on this frame, with both factors 1.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let rules = TimedEffectPrototype::new(Span::seconds(2));
    /// let (at_60_hz, at_20_hz) = (Frame::new(60), Frame::new(20));
    /// assert_eq!(rules.materialize(&at_60_hz).duration(), Some(Span::ticks(120)));
    /// assert_eq!(rules.materialize(&at_20_hz).duration(), Some(Span::ticks(40)));
    /// ```
    pub fn materialize(&self, frame: &Frame) -> TimedEffect {
        let mut effect = TimedEffect::inactive(self.rules(frame));
        if self.active {
            effect.apply(frame);
        }
        effect
    }

    fn rules(&self, frame: &Frame) -> Rules {
        let (duration, is_endless) = match self.duration {
            EffectDuration::Timed(span) => (raw_ticks(span, frame), false),
            EffectDuration::Endless => (0, true),
        };
        let carry_over = mul_div(exact(duration), self.carry_over.units().into(), RAW).0;
        Rules {
            duration,
            period: self.period.map_or(FP::ZERO, |period| period.to_ticks(frame)),
            carry_over: FP::from_raw(floor_raw(carry_over.min(LONGEST)) as i64),
            max_stacks: self.max_stacks,
            is_endless,
            refresh: self.refresh,
            expiry: self.expiry,
            pulse_on_apply: self.pulse_on_apply,
            partial_last_pulse: self.partial_last_pulse,
        }
    }
}

impl TimedEffect {
    /// Takes other rules, as after an upgrade or a reload of the data. `active` is ignored.
    ///
    /// An active effect keeps its time left, the share of a period that is done, and its stacks up
    /// to the new limit. One that was endless gets the new duration.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::TimedEffectPrototype};
    /// let frame = Frame::new(60);
    /// let rules = TimedEffectPrototype::new(Span::ticks(100));
    /// let mut rage = rules.with_active(true).materialize(&frame);
    /// rage.set_rules(&frame, rules.with_max_stacks(3));
    /// rage.apply(&frame);
    /// assert_eq!(rage.stacks(&frame), 2);
    /// ```
    pub fn set_rules(&mut self, frame: &Frame, rules: TimedEffectPrototype) {
        self.change_rules(frame, rules.rules(frame).at_pulse_speed(self.pulse_speed()));
    }
}

/// A zero duration, so that applying the effect does nothing.
impl Default for TimedEffectPrototype {
    fn default() -> Self {
        Self::new(Span::ZERO)
    }
}

/// Inactive, with a zero duration, so that [`apply`](Self::apply) does nothing.
impl Default for TimedEffect {
    fn default() -> Self {
        TimedEffectPrototype::default().materialize(&Frame::new(1))
    }
}

const SPELLING: Spelling = Spelling {
    notation: Notation::Fields(0),
    expected: "its rules in braces",
    example: "`{ duration = 12s, period = 3s }`",
    pattern: "",
    parse: |_, _| {
        Err("expected a table of an effect's rules: `duration`, `period` and so on".into())
    },
    print: |_| None,
    check: |bytes| {
        let Some(rules) = decoded::<TimedEffectPrototype>(bytes) else { return Ok(()) };
        let (key, advice) = match rules.duration {
            EffectDuration::Timed(span) if span.is_zero() => {
                ("duration", "give it a length, or `endless`")
            }
            _ if rules.period.is_some_and(Span::is_zero) => {
                ("period", "for no pulses, write `none`")
            }
            _ if rules.max_stacks == 0 => ("max_stacks", "make it at least 1"),
            _ => return Ok(()),
        };
        Err((key, format!("an effect's `{key}` cannot be zero: {advice}")))
    },
};

save_fields!(TimedEffectPrototype as "gameplay::TimedEffectPrototype" spelled SPELLING {
    /// How long one application lasts.
    duration: EffectDuration = EffectDuration::default(),
    /// The time between pulses.
    period: Option<Span>,
    /// The most stacks.
    max_stacks: u32 = 1,
    /// What a new application does to the time left.
    refresh: Refresh = Refresh::Restart,
    /// The share of the duration that a restart can keep.
    carry_over: Scale = Scale::ZERO,
    /// What is lost when the time is up.
    expiry: Expiry = Expiry::All,
    /// Whether becoming active gives a pulse.
    pulse_on_apply: bool = false,
    /// Whether running out between pulses gives part of one.
    partial_last_pulse: bool = false,
    /// Whether it starts applied once.
    active: bool = false,
});
starts_from!(TimedEffect, TimedEffectPrototype);
own_prototype!(EffectDuration);
