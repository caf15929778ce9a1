//! `Charges` in declarations and data files.

use alloc::format;
use alloc::string::ToString;
use core::fmt;
use core::str::FromStr;

use super::{Charges, Refill};
use crate::number::ParseError;
use crate::save::{decoded, parse};
use crate::schema::{Notation, Spelling};
use crate::timer::{Frame, Span};

/// [`Charges`] in a prototype. As text it is the most charges and the recharge: `3 x 8s`.
///
/// Data may also be a table, such as `{ max = 3, recharge = "8s", start = 1, refill = "all" }`,
/// which is inherited key by key. A `start` above `max` is an error there. Inside `qtn!`, the `x`
/// needs its spaces.
///
/// ```
/// use timer_runtime::gameplay::ChargesPrototype;
/// use timer_runtime::{Frame, Span};
///
/// let dash: ChargesPrototype = "3 x 8s".parse()?;
/// assert_eq!(dash, ChargesPrototype::new(3, Span::seconds(8)));
///
/// let frame = Frame::new(60);
/// assert_eq!(dash.with_start(1).materialize(&frame).available(&frame), 1);
/// # Ok::<(), timer_runtime::ParseError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ChargesPrototype {
    max: u32,
    recharge: Span,
    start: Option<u32>,
    refill: Refill,
}

impl ChargesPrototype {
    /// Charges that start full.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::ChargesPrototype};
    /// # let frame = Frame::new(60);
    /// let mut dash = ChargesPrototype::new(3, Span::seconds(8)).materialize(&frame);
    /// assert!(dash.try_use(&frame, 3) && !dash.try_use(&frame, 1));
    /// ```
    pub const fn new(max: u32, recharge: Span) -> Self {
        Self { max, recharge, start: None, refill: Refill::One }
    }

    /// Starts with so many charges, or with `max` if that is fewer.
    ///
    /// ```
    /// # use timer_runtime::{Span, gameplay::ChargesPrototype};
    /// assert_eq!(ChargesPrototype::new(3, Span::seconds(8)).with_start(9).start(), Some(3));
    /// ```
    #[must_use]
    pub const fn with_start(self, start: u32) -> Self {
        Self { start: Some(if start < self.max { start } else { self.max }), ..self }
    }

    /// Sets how many charges one recharge brings back.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::{ChargesPrototype, Refill}};
    /// let mut frame = Frame::new(60);
    /// let rules = ChargesPrototype::new(6, Span::seconds(2)).with_refill(Refill::All);
    /// let mut magazine = rules.with_start(1).materialize(&frame);
    /// frame.advance_by(120);
    /// assert_eq!(magazine.regained_this_tick(&frame), 5);
    /// ```
    #[must_use]
    pub const fn with_refill(self, refill: Refill) -> Self {
        Self { refill, ..self }
    }

    /// The most charges.
    ///
    /// ```
    /// # use timer_runtime::gameplay::ChargesPrototype;
    /// let dash: ChargesPrototype = "3 x 8s".parse().unwrap();
    /// let upgraded = ChargesPrototype::new(dash.max() + 1, dash.recharge());
    /// assert_eq!(upgraded.to_string(), "4 x 8s");
    /// ```
    pub const fn max(self) -> u32 {
        self.max
    }

    /// The time that one charge takes.
    ///
    /// ```
    /// # use timer_runtime::{Frame, gameplay::ChargesPrototype};
    /// # let frame = Frame::new(60);
    /// let dash: ChargesPrototype = "3 x 1m 30s".parse().unwrap();
    /// assert_eq!(format!("One every {}", dash.recharge().clock_text(&frame)), "One every 1:30");
    /// ```
    pub const fn recharge(self) -> Span {
        self.recharge
    }

    /// The charges at the start, or `None` for all of them.
    ///
    /// ```
    /// # use timer_runtime::{Span, gameplay::ChargesPrototype};
    /// let bombs = ChargesPrototype::new(3, Span::seconds(8));
    /// let at_spawn = |rules: ChargesPrototype| rules.start().unwrap_or(rules.max());
    /// assert_eq!((at_spawn(bombs), at_spawn(bombs.with_start(1))), (3, 1));
    /// ```
    pub const fn start(self) -> Option<u32> {
        self.start
    }

    /// The charges, starting on this frame with both factors 1.
    ///
    /// ```
    /// # use timer_runtime::{Frame, Span, gameplay::ChargesPrototype};
    /// let mut frame = Frame::new(60);
    /// frame.advance_by(1000);
    /// let bombs = ChargesPrototype::new(3, Span::ticks(100)).with_start(0).materialize(&frame);
    /// assert_eq!(bombs.full_in(&frame), Span::ticks(300));
    /// ```
    pub fn materialize(&self, frame: &Frame) -> Charges {
        Charges::holding(
            frame,
            self.start.unwrap_or(self.max),
            self.max,
            self.recharge,
            self.refill,
        )
    }
}

const SPELLING: Spelling = Spelling {
    notation: Notation::Fields(2),
    expected: "a count and a recharge time",
    example: "`3 x 8s` or `{ max = 3, recharge = 8s, start = 1 }`",
    pattern: "[0-9]+ *(x|×) *(<length>)",
    parse: parse::<ChargesPrototype>,
    print: |bytes| {
        decoded::<ChargesPrototype>(bytes)
            .filter(|all| *all == ChargesPrototype::new(all.max, all.recharge))
            .map(|all| all.to_string())
    },
    check: |bytes| match decoded::<(u32, Span, Option<u32>)>(bytes) {
        Some((max, _, Some(start))) if start > max => {
            Err(("start", format!("`start` is {start}, which is above the `max` of {max}")))
        }
        _ => Ok(()),
    },
};

impl FromStr for ChargesPrototype {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (max, recharge) = text
            .split_once(['x', 'X', '×'])
            .ok_or(ParseError("expected the most charges and their recharge, such as 3 x 8s"))?;
        let max = max.trim().parse().map_err(|_| {
            ParseError(
                "the number of charges comes before the x, and is a whole number, as in 3 x 8s",
            )
        })?;
        Ok(Self::new(max, recharge.parse()?))
    }
}

/// `3 x 8s`, or a table if that would leave something out.
impl fmt::Display for ChargesPrototype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { max, recharge, start, refill } = *self;
        if *self == Self::new(max, recharge) {
            return write!(f, "{max} x {recharge}");
        }
        write!(f, "{{ max = {max}, recharge = {recharge}")?;
        start.iter().try_for_each(|start| write!(f, ", start = {start}"))?;
        f.write_str(if refill == Refill::All { ", refill = all }" } else { " }" })
    }
}

debug_as_display!(ChargesPrototype);

save_fields!(ChargesPrototype as "gameplay::ChargesPrototype" spelled SPELLING fixed as Fixed {
    /// The most charges.
    max: u32,
    /// The time that one charge takes.
    recharge: Span,
    /// The charges at first, if not all.
    start: Option<u32>,
    /// Whether one recharge brings back one charge or all.
    refill: Option<Refill> = Some(Refill::One),
} valid "charges, whose start is above their max" if |all| all.start <= Some(all.max));
/// The fixed layout has no `refill`. A start above the max was never valid, so for `Refill::All` it
/// holds the max plus 1, or plus 2 if `max` holds the start.
#[derive(Clone, Copy)]
struct Fixed {
    max: u32,
    recharge: Span,
    start: Option<u32>,
}

save_fields!(Fixed as "gameplay::ChargesPrototype" { max: u32, recharge: Span, start: Option<u32> });

impl From<ChargesPrototype> for Fixed {
    fn from(ChargesPrototype { max, recharge, start, refill }: ChargesPrototype) -> Self {
        if refill == Refill::One {
            return Self { max, recharge, start };
        }
        let max = max.min(u32::MAX - 2);
        let above = max + 1 + u32::from(start.is_some());
        Self { max: start.map_or(max, |start| start.min(max)), recharge, start: Some(above) }
    }
}

impl From<Fixed> for ChargesPrototype {
    fn from(Fixed { max, recharge, start }: Fixed) -> Self {
        match start.filter(|start| *start > max) {
            None => Self { max, recharge, start, refill: Refill::One },
            Some(above) if above - 1 == max => Self::new(max, recharge).with_refill(Refill::All),
            Some(above) => Self { max: above - 2, recharge, start: Some(max), refill: Refill::All },
        }
    }
}

starts_from!(Charges, ChargesPrototype);
