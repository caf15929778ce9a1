//! How a [`Span`] is spelled, in declarations and data files alike.

use core::fmt;
use core::str::FromStr;

use super::{NANOS_PER_SECOND, Span, Ticks};
use crate::number::{Decimal, FP, ParseError, Rounding, shortest_decimal};

pub(crate) const NOT_A_SPAN: ParseError =
    ParseError("expected a length of time, such as 1.5s, 1:30 or 90 ticks");
const UNKNOWN_UNIT: ParseError = ParseError("unknown unit: use ms, s, m, h, d, ticks or frames");
const BAD_CLOCK: ParseError =
    ParseError("expected m:ss or h:mm:ss, with two digits below 60 after a colon");

const MINUTE: u64 = 60 * NANOS_PER_SECOND;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// The longest time that a timer holds in full at every rate.
const MOST_NANOS: u64 = 20_000 * DAY;

#[derive(Clone, Copy)]
enum Unit {
    Nanos(u64),
    Ticks,
}

const UNITS: &[(Unit, &[&str])] = &[
    (Unit::Nanos(NANOS_PER_SECOND), &["s", "sec", "secs", "second", "seconds"]),
    (Unit::Ticks, &["tick", "ticks", "frame", "frames"]),
    (Unit::Nanos(1_000_000), &["ms", "msec", "millis", "millisecond", "milliseconds"]),
    (Unit::Nanos(MINUTE), &["m", "min", "mins", "minute", "minutes"]),
    (Unit::Nanos(HOUR), &["h", "hr", "hrs", "hour", "hours"]),
    (Unit::Nanos(DAY), &["d", "day", "days"]),
];

fn unit_named(name: &str) -> Option<Unit> {
    let matches = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    UNITS.iter().find(|(_, names)| matches(names)).map(|(unit, _)| *unit)
}

/// A span from a decimal and the name of a unit that were written apart.
pub fn span_in_unit(number: &str, unit: &str) -> Result<Span, ParseError> {
    let unit = unit_named(unit).ok_or(UNKNOWN_UNIT)?;
    within_limit(amount(number, unit)?, unit)
}

/// Whether a word names a unit of time.
pub fn is_time_unit(name: &str) -> bool {
    unit_named(name).is_some()
}

fn amount(number: &str, unit: Unit) -> Result<u128, ParseError> {
    let decimal = Decimal::parse(number).ok_or(NOT_A_SPAN)?;
    if decimal.is_negative() {
        return Err(ParseError("a length of time cannot be negative"));
    }
    let (size, rounding) = match unit {
        Unit::Nanos(nanos) => (nanos, Rounding::Nearest),
        Unit::Ticks => (FP::UNIT as u64, Rounding::Down),
    };
    Ok(match decimal.times(size, rounding) {
        0 => decimal.times(size, Rounding::Up),
        amount => amount,
    })
}

fn within_limit(amount: u128, unit: Unit) -> Result<Span, ParseError> {
    match unit {
        Unit::Nanos(_) if amount <= u128::from(MOST_NANOS) => Ok(Span::from_nanos(amount as u64)),
        Unit::Ticks if amount <= u128::from(Ticks::MAX_RAW) => {
            Ok(Span::from_raw_ticks(amount as u64))
        }
        _ => Err(ParseError("a length of time is at most 20,000 days, or 2^44 ticks")),
    }
}

/// `m:ss` or `h:mm:ss`; only the seconds may have a fraction.
fn parse_clock(text: &str) -> Result<Span, ParseError> {
    let mut parts = text.rsplit(':').peekable();
    let mut total = 0u128;
    for size in [NANOS_PER_SECOND, MINUTE, HOUR] {
        let Some(part) = parts.next() else { break };
        let whole = match part.split_once('.') {
            Some((whole, _)) if size == NANOS_PER_SECOND => whole,
            _ => part,
        };
        total = total.saturating_add(amount(part, Unit::Nanos(size))?);
        let is_digits = part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let is_sexagesimal = whole.len() == 2 && whole < "60";
        if !is_digits || whole.contains('.') || (parts.peek().is_some() && !is_sexagesimal) {
            return Err(BAD_CLOCK);
        }
    }
    match parts.next() {
        Some(_) => Err(BAD_CLOCK),
        None => within_limit(total, Unit::Nanos(1)),
    }
}

/// Splits the first number and its unit off `2m 30s`.
fn split_term(text: &str) -> (&str, &str, &str) {
    let is_exponent =
        |at: usize| matches!(text.as_bytes()[at..], [b'e' | b'E', b'0'..=b'9' | b'+' | b'-', ..]);
    let number_end = text
        .char_indices()
        .find(|&(at, c)| c.is_whitespace() || (c.is_alphabetic() && !is_exponent(at)))
        .map_or(text.len(), |(at, _)| at);
    let (number, rest) = text.split_at(number_end);
    let rest = rest.trim_start();
    let (unit, rest) = rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
    (number, unit, rest.trim_start())
}

/// Text is refused, not saturated, past 20,000 days or 2^44 ticks.
impl FromStr for Span {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut rest = text.trim();
        if rest.contains(':') {
            return parse_clock(rest);
        }
        let (mut total, mut larger) = (0u128, None);
        loop {
            let (number, name, tail) = split_term(rest);
            let unit = unit_named(name).ok_or(match Decimal::parse(number) {
                Some(_) if !name.is_empty() => UNKNOWN_UNIT,
                Some(_) if tail.is_empty() => {
                    ParseError("the length has no unit: seconds or ticks?")
                }
                _ => NOT_A_SPAN,
            })?;
            match (larger, unit) {
                (None, _) => {}
                (Some(Unit::Nanos(larger)), Unit::Nanos(size)) if size < larger => {}
                _ => {
                    return Err(ParseError(
                        "units go from the largest to the smallest, each once, and ticks stand alone",
                    ));
                }
            }
            total = total.saturating_add(amount(number, unit)?);
            if tail.is_empty() {
                return within_limit(total, unit);
            }
            (rest, larger) = (tail, Some(unit));
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (amount, size, unit) = match (self.as_duration(), self.as_ticks().unwrap_or_default()) {
            (Some(time), _) => (time.as_nanos() as u64, NANOS_PER_SECOND, "s"),
            (None, FP::ONE) => (1, 1, " tick"),
            (None, ticks) => (ticks.raw() as u64, FP::UNIT as u64, " ticks"),
        };
        f.pad(&(shortest_decimal(amount, size, Rounding::Down) + unit))
    }
}

debug_as_display!(Span);
