//! Parses and prints decimals. All code shares this, so that `1.1` means the same everywhere.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

/// Why text is not a number, a scale or a length of time.
///
/// ```
/// # use timer_runtime::Scale;
/// let error = "fast".parse::<Scale>().unwrap_err();
/// assert!(error.to_string().starts_with("expected a scale"));
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ParseError(pub(crate) &'static str);

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

debug_as_display!(ParseError);

impl core::error::Error for ParseError {}

#[derive(Clone, Copy)]
pub(crate) enum Rounding {
    Down,
    Nearest,
    Up,
}

/// A decimal such as `-1_000.25e-3`, kept as its digits so that scaling it is exact.
#[derive(Clone, Copy, Debug)]
pub struct Decimal<'a> {
    negative: bool,
    /// Digits, underscores and at most one point.
    digits: &'a [u8],
    /// How many digits lie before the point once the exponent is applied.
    point: i64,
}

impl<'a> Decimal<'a> {
    /// Reads a sign, digits with an optional point, and an optional exponent.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn parse(text: &'a str) -> Option<Self> {
        let (negative, body) = split_sign(text.as_bytes());
        let (mut at, mut count, mut point) = (0, 0, None);
        while at < body.len() {
            match body[at] {
                b'0'..=b'9' => count += 1,
                b'_' if count > 0 => {}
                b'.' if point.is_none() => point = Some(count),
                b'e' | b'E' => break,
                _ => return None,
            }
            at += 1;
        }
        let (digits, tail) = body.split_at(at);
        let exponent = match tail {
            [] => Some(0),
            [_, exponent @ ..] => parse_exponent(exponent),
        };
        let (Some(exponent), true) = (exponent, count > 0) else {
            return None;
        };
        let point = match point {
            Some(point) => point,
            None => count,
        };
        Some(Self { negative, digits, point: point + exponent })
    }

    /// The integer that this is, or `None` if it has a fraction. Saturates.
    pub fn to_integer(self) -> Option<i128> {
        let whole = self.times(1, Rounding::Down);
        let magnitude = i128::try_from(whole).unwrap_or(i128::MAX);
        (whole == self.times(1, Rounding::Up)).then_some(if self.negative {
            -magnitude
        } else {
            magnitude
        })
    }

    /// Whether this is below zero; `-0` is not.
    #[inline]
    pub const fn is_negative(self) -> bool {
        let mut digits = if self.negative { self.digits } else { &[] };
        while let [b'0' | b'_' | b'.', rest @ ..] = digits {
            digits = rest;
        }
        !digits.is_empty()
    }

    /// The magnitude multiplied by `unit`, which is below 2^59. Saturates.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn times(self, unit: u64, rounding: Rounding) -> u128 {
        // The fraction is multiplied by twice the unit, so that its last bit is the half.
        let double = unit * 2;
        let (mut whole, mut seen, mut at) = (0u128, 0i64, 0);
        while at < self.digits.len() && seen < self.point {
            if let digit @ b'0'..=b'9' = self.digits[at] {
                // Nineteen digits fit in a word, where the arithmetic is far cheaper.
                whole = match seen {
                    ..19 => (whole as u64 * 10 + (digit - b'0') as u64) as u128,
                    _ => whole.saturating_mul(10).saturating_add((digit - b'0') as u128),
                };
                seen += 1;
            }
            at += 1;
        }
        while seen < self.point && whole != 0 && whole != u128::MAX {
            whole = whole.saturating_mul(10);
            seen += 1;
        }

        // Long multiplication from the last digit up: exact for any number of digits.
        let (mut halves, mut inexact, mut back) = (0u64, false, self.digits.len());
        while back > at {
            back -= 1;
            if let digit @ b'0'..=b'9' = self.digits[back] {
                let product = (digit - b'0') as u64 * double + halves;
                inexact |= !product.is_multiple_of(10);
                halves = product / 10;
            }
        }
        let mut zeros = -self.point;
        while zeros > 0 && halves != 0 {
            inexact |= !halves.is_multiple_of(10);
            halves /= 10;
            zeros -= 1;
        }

        let round_up = match rounding {
            Rounding::Down => false,
            Rounding::Nearest => halves % 2 == 1,
            Rounding::Up => halves % 2 == 1 || inexact,
        };
        whole.saturating_mul(unit as u128).saturating_add((halves / 2 + round_up as u64) as u128)
    }

    /// A float, read as the shortest decimal that prints it, in the nearest whole `1 / unit`.
    /// Negative numbers and NaN give 0, and infinity saturates.
    pub(crate) fn float_times(float: impl fmt::LowerExp + Into<f64> + Copy, unit: u64) -> u128 {
        let wide: f64 = float.into();
        if wide.is_nan() || wide <= 0.0 {
            return 0;
        }
        Decimal::parse(&format!("{float:e}"))
            .map_or(u128::MAX, |decimal| decimal.times(unit, Rounding::Nearest))
    }
}

const fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

const fn parse_exponent(text: &[u8]) -> Option<i64> {
    let (negative, mut rest) = split_sign(text);
    if rest.is_empty() {
        return None;
    }
    let mut exponent = 0i64;
    while let [digit, tail @ ..] = rest {
        if !digit.is_ascii_digit() {
            return None;
        }
        if exponent < 1 << 40 {
            exponent = exponent * 10 + (*digit - b'0') as i64;
        }
        rest = tail;
    }
    Some(if negative { -exponent } else { exponent })
}

/// `amount / unit` as the shortest decimal that reads back as `amount` under `reading`.
pub(crate) fn shortest_decimal(amount: u64, unit: u64, reading: Rounding) -> String {
    let (whole, part, unit) = (amount / unit, u128::from(amount % unit), u128::from(unit));
    if part == 0 {
        return whole.to_string();
    }
    let (mut width, mut power) = (1, 10u128);
    loop {
        let digits = match reading {
            Rounding::Up => part * power / unit,
            Rounding::Down | Rounding::Nearest => (part * power).div_ceil(unit),
        };
        let read_back = match reading {
            Rounding::Up => (digits * unit).div_ceil(power),
            Rounding::Down | Rounding::Nearest => digits * unit / power,
        };
        if read_back == part {
            return format!("{whole}.{digits:0width$}");
        }
        width += 1;
        power *= 10;
    }
}
