//! A random length of time.

use alloc::format;
use alloc::string::ToString;
use core::fmt;
use core::str::FromStr;

use crate::field::RNGSession;
use crate::number::ParseError;
use crate::save::decoded;
use crate::schema::{Notation, Spelling};
use crate::timer::{NOT_A_SPAN, Span};

/// A range of lengths of time to pick from, such as the wait before an idle line.
///
/// As text it is `2s to 4s`, or one span. Both ends are in seconds, or both in ticks. The default
/// is no time at all.
///
/// Reversed ends are an error. In a declaration, `[Range]` limits both ends.
///
/// ```
/// use timer_runtime::gameplay::SpanRange;
/// use timer_runtime::{Frame, GameTimer, RNGSession};
///
/// let wait: SpanRange = "2s to 4s".parse()?;
/// let timer = GameTimer::new(&Frame::new(60), wait.pick(&mut RNGSession::new(7)));
/// assert!(timer.duration() >= 120.into() && timer.duration() <= 240.into());
/// # Ok::<(), timer_runtime::ParseError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SpanRange {
    min: Span,
    max: Span,
}

const SPELLING: Spelling = Spelling {
    notation: Notation::Lengths,
    expected: "a length of time or two",
    example: "`2s` or `2s to 4s`",
    pattern: "(<length>)( *to *(<length>))?",
    check: |bytes| match decoded(bytes).map(|(min, max)| (min, SpanRange::between(min, max))) {
        Some((Span::ZERO, Err(error))) => {
            Err(("max", format!("{error}, and `min` is 0 ticks unless it is set")))
        }
        Some((_, Err(error))) => Err(("max", error.to_string())),
        _ => Ok(()),
    },
    ..Spelling::of::<SpanRange>()
};

impl SpanRange {
    fn between(min: Span, max: Span) -> Result<Self, ParseError> {
        Self::new(min, max).ok_or(ParseError(match min.is_seconds() == max.is_seconds() {
            true => "the range is reversed: the shorter length comes first",
            false => "both ends of a range are in ticks, or neither is",
        }))
    }

    /// The range from `min` to `max`, or `None` if they are reversed or differ in their unit.
    ///
    /// ```
    /// # use timer_runtime::{Span, gameplay::SpanRange};
    /// assert!(SpanRange::new(Span::seconds(2), Span::seconds(4)).is_some());
    /// assert!(SpanRange::new(Span::seconds(4), Span::seconds(2)).is_none());
    /// assert!(SpanRange::new(Span::ticks(2), Span::seconds(4)).is_none());
    /// ```
    pub const fn new(min: Span, max: Span) -> Option<Self> {
        let is_valid = min.is_seconds() == max.is_seconds() && min.amount() <= max.amount();
        if is_valid { Some(Self { min, max }) } else { None }
    }

    /// The shortest length.
    ///
    /// ```
    /// # use timer_runtime::{RNGSession, Span, gameplay::SpanRange};
    /// let spawn: SpanRange = "2s to 4s".parse().unwrap();
    /// let on_hard = SpanRange::from(spawn.min());
    /// assert_eq!(on_hard.pick(&mut RNGSession::new(7)), Span::seconds(2));
    /// ```
    pub const fn min(self) -> Span {
        self.min
    }

    /// The longest length.
    ///
    /// ```
    /// # use timer_runtime::{Scale, gameplay::SpanRange};
    /// let spawn: SpanRange = "2s to 4s".parse().unwrap();
    /// let on_easy = SpanRange::new(spawn.min(), spawn.max() * Scale::from(2));
    /// assert_eq!(on_easy.unwrap().to_string(), "2s to 8s");
    /// ```
    pub const fn max(self) -> Span {
        self.max
    }

    /// A uniformly random length, ends included, to the nanosecond or 1/65536 tick.
    ///
    /// It always takes exactly one `next_u64`, even from a range of one length.
    ///
    /// ```
    /// # use timer_runtime::{RNGSession, Span, gameplay::SpanRange};
    /// let (mut dice, mut twin) = (RNGSession::new(7), RNGSession::new(7));
    /// assert_eq!(SpanRange::from(Span::seconds(3)).pick(&mut dice), Span::seconds(3));
    /// twin.next_u64();
    /// assert_eq!(dice, twin);
    /// ```
    pub fn pick(self, random: &mut RNGSession) -> Span {
        let choices = u128::from(self.max.amount() - self.min.amount()) + 1;
        self.min.with_amount(self.min.amount() + random.below(choices) as u64)
    }
}

impl From<Span> for SpanRange {
    fn from(span: Span) -> Self {
        Self { min: span, max: span }
    }
}

const NOT_A_RANGE: ParseError =
    ParseError("expected a range of time, such as 2s to 4s, or one length");

impl FromStr for SpanRange {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        // No unit of time has these two letters in it.
        let to = text.as_bytes().windows(2).position(|pair| pair.eq_ignore_ascii_case(b"to"));
        let (min, max) = to.map_or((text, text), |at| (&text[..at], &text[at + 2..]));
        let end = |text: &str| match text.parse::<Span>() {
            Err(NOT_A_SPAN) => Err(NOT_A_RANGE),
            // `2s-4s` and `2s..4s` read as two terms of one span.
            Err(_) if to.is_none() && (text.contains("..") || text.trim().rfind('-') > Some(0)) => {
                Err(NOT_A_RANGE)
            }
            span => span,
        };
        Self::between(end(min)?, end(max)?)
    }
}

impl fmt::Display for SpanRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { min, max } = self;
        if min == max { write!(f, "{min}") } else { write!(f, "{min} to {max}") }
    }
}

debug_as_display!(SpanRange);

save_fields!(
    SpanRange as "gameplay::SpanRange" spelled SPELLING { min: Span, max: Span }
    valid "range of spans" if |range| Self::new(range.min, range.max).is_some()
);
own_prototype!(SpanRange);
