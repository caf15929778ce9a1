//! How a timer starts.

use core::fmt;
use core::str::FromStr;

use super::Span;
use crate::number::ParseError;

/// What a timer does when its component is materialized.
///
/// ```
/// # use timer_runtime::{TimerPrototype, TimerStart};
/// assert_eq!("2s ready".parse::<TimerPrototype>().unwrap().start(), Some(TimerStart::Ready));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TimerStart {
    /// It starts counting.
    #[default]
    Running,
    /// It has its duration, and waits for `restart`.
    Ready,
}

/// A timer in a prototype: a length and a way to start, with no frame numbers.
///
/// As text it is a [`Span`] with an optional start (`2s`, `90 ticks ready`), or `unset`.
///
/// ```
/// use timer_runtime::{Span, TimerPrototype};
///
/// assert_eq!("1.5s ready".parse(), Ok(TimerPrototype::ready(Span::seconds(1.5))));
/// assert_eq!(TimerPrototype::default().span(), None);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct TimerPrototype(pub(super) Option<(Span, TimerStart)>);

impl TimerPrototype {
    /// A timer that stays unset. This is the default.
    pub const UNSET: Self = Self(None);

    /// A timer of this length that starts in the given way.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Prototype, Span, TimerPrototype, TimerStart};
    /// # let frame = Frame::new(60);
    /// let trap = |start| TimerPrototype::new(Span::seconds(2), start);
    /// assert!(GameTimer::materialize(&trap(TimerStart::Running), &frame).is_running(&frame));
    /// assert!(GameTimer::materialize(&trap(TimerStart::Ready), &frame).is_ready(&frame));
    /// ```
    pub const fn new(span: Span, start: TimerStart) -> Self {
        Self(Some((span, start)))
    }

    /// A timer that starts counting at once.
    ///
    /// ```
    /// # use timer_runtime::{Span, TimerPrototype};
    /// assert_eq!(TimerPrototype::running(Span::seconds(2)).to_string(), "2s");
    /// ```
    pub const fn running(span: Span) -> Self {
        Self::new(span, TimerStart::Running)
    }

    /// A cooldown that starts available.
    ///
    /// ```
    /// # use timer_runtime::{Frame, GameTimer, Prototype, Span, TimerPrototype};
    /// let frame = Frame::new(60);
    /// let dash = GameTimer::materialize(&TimerPrototype::ready(Span::seconds(4)), &frame);
    /// assert!(dash.is_set() && !dash.is_running(&frame));
    /// ```
    pub const fn ready(span: Span) -> Self {
        Self::new(span, TimerStart::Ready)
    }

    /// The length, or `None` if unset.
    ///
    /// ```
    /// # use timer_runtime::TimerPrototype;
    /// let dash: TimerPrototype = "1500ms ready".parse().unwrap();
    /// let tooltip = dash.span().map(|cooldown| format!("Cooldown: {cooldown}"));
    /// assert_eq!(tooltip.unwrap(), "Cooldown: 1.5s");
    /// ```
    pub fn span(self) -> Option<Span> {
        self.0.map(|(span, _)| span)
    }

    /// How it starts, or `None` if unset.
    ///
    /// ```
    /// # use timer_runtime::{TimerPrototype, TimerStart};
    /// let starts = ["2s", "2s ready", "unset"].map(|text| text.parse::<TimerPrototype>().unwrap());
    /// let starts = starts.map(TimerPrototype::start);
    /// assert_eq!(starts, [Some(TimerStart::Running), Some(TimerStart::Ready), None]);
    /// ```
    pub fn start(self) -> Option<TimerStart> {
        self.0.map(|(_, start)| start)
    }
}

impl From<Span> for TimerPrototype {
    fn from(span: Span) -> Self {
        Self::running(span)
    }
}

/// Reads a timer's text in parts: no span for `unset`, and no start unless one is written.
pub fn timer_parts(text: &str) -> Result<(Option<Span>, Option<TimerStart>), ParseError> {
    let text = text.trim();
    if text.eq_ignore_ascii_case("unset") {
        return Ok((None, None));
    }
    let (length, word) = text.rsplit_once(char::is_whitespace).unwrap_or_default();
    let starts = [("ready", TimerStart::Ready), ("running", TimerStart::Running)];
    let start = starts.iter().find(|(name, _)| word.eq_ignore_ascii_case(name));
    Ok((Some(start.map_or(text, |_| length).parse()?), start.map(|(_, start)| *start)))
}

impl FromStr for TimerPrototype {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (span, start) = timer_parts(text)?;
        Ok(Self(span.map(|span| (span, start.unwrap_or_default()))))
    }
}

impl fmt::Display for TimerPrototype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            None => f.write_str("unset"),
            Some((span, TimerStart::Running)) => write!(f, "{span}"),
            Some((span, TimerStart::Ready)) => write!(f, "{span} ready"),
        }
    }
}

debug_as_display!(TimerPrototype);
