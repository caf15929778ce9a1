//! Numbers, read from their digits and never through a float.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use core::str::FromStr;

use timer_runtime::Decimal;

use super::cell::{Wanted, plain_number};
use super::{Read, expected};
use crate::report::TextError;
use crate::tree::{Kind, Node};
use crate::unit::Unit;

/// A number's text as [`Decimal`] reads it.
#[inline]
pub(super) fn digits<'a>(node: &Node<'a>, wanted: Wanted) -> Read<Cow<'a, str>> {
    match node.kind {
        Kind::Scalar => Ok(match node.text.trim().strip_suffix('%') {
            Some(percent) if wanted != Wanted::Whole => format!("{}e-2", percent.trim_end()).into(),
            _ => node.text.trim().into(),
        }),
        Kind::Cell(style) => {
            let plain = |text| plain_number(text, style, wanted).map_err(|why| node.error(why));
            match (style.unit, node.text.strip_suffix('%'), wanted == Wanted::Whole) {
                // A whole number under `(%)` counts the percents themselves.
                (Unit::Share(2), Some(percents), true) => plain(percents.trim_end()),
                (Unit::Share(places), None, false) => {
                    Ok(shifted(&plain(node.text)?, places.into()).into())
                }
                _ => plain(node.text),
            }
        }
        _ if wanted == Wanted::Whole => Err(expected("a whole number", node)),
        _ => Err(expected("a number", node)),
    }
}

/// A decimal or a ratio with its point moved to the left.
fn shifted(number: &str, places: usize) -> String {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    match exponent.parse::<i32>() {
        _ if number.contains('/') => format!("{number}{:0<places$}", ""),
        Ok(exponent) => format!("{digits}e{}", i64::from(exponent) - places as i64),
        Err(_) => number.into(),
    }
}

#[cold]
pub(super) fn not_a_number(what: &str, node: &Node<'_>) -> TextError {
    let mut error = expected(what, node);
    if node.kind == Kind::Scalar
        && Decimal::parse(&node.text.replace(',', "")).is_some()
        && node.text.contains(',')
    {
        error.message += ": write decimals with a point, and no mark between thousands";
    }
    error
}

/// A whole number from `min` to `max`, in two's complement. `name` says whose limits those are.
#[inline]
pub(super) fn integer(node: &Node<'_>, min: i128, max: u128, name: &str) -> Read<u128> {
    let (is_negative, magnitude) = match node.text.parse::<i64>() {
        Ok(small) if node.is_scalar() => (small < 0, Some(small.unsigned_abs().into())),
        _ => unusual_integer(node)?,
    };
    match magnitude {
        Some(magnitude) if is_negative && magnitude <= min.unsigned_abs() => {
            Ok(magnitude.wrapping_neg())
        }
        Some(magnitude) if !is_negative && magnitude <= max => Ok(magnitude),
        _ => Err(expected(&format!("a whole number from {min} to {max} ({name})"), node)),
    }
}

/// The sign, and the magnitude unless it is past 128 bits.
fn unusual_integer(node: &Node<'_>) -> Read<(bool, Option<u128>)> {
    let text = digits(node, Wanted::Whole)?;
    let body = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (radix, plain) = match body.split_at_checked(2) {
        Some(("0x" | "0X", rest)) => (16, rest),
        Some(("0o", rest)) => (8, rest),
        Some(("0b", rest)) => (2, rest),
        _ => (10, body),
    };
    let is_digit = |digit: char| digit.is_digit(radix);
    let magnitude = if plain.starts_with(is_digit)
        && plain.chars().all(|digit| is_digit(digit) || digit == '_')
    {
        u128::from_str_radix(&plain.replace('_', ""), radix).ok()
    } else {
        let decimal = Decimal::parse(&text).ok_or_else(|| not_a_number("a whole number", node))?;
        let whole = decimal
            .to_integer()
            .ok_or_else(|| expected("a whole number, with no fraction", node))?;
        Some(whole.unsigned_abs()).filter(|magnitude| *magnitude < i128::MAX as u128)
    };
    Ok((text.starts_with('-'), magnitude))
}

/// Only types written in Rust have floats.
pub(super) fn float<F: FromStr + Into<f64> + Copy>(node: &Node<'_>) -> Read<F> {
    let float = digits(node, Wanted::Fraction)?.replace('_', "").parse::<F>().ok();
    if float.is_some_and(|float| float.into() == 0.0) {
        check_is_zero(node)?;
    }
    float
        .filter(|float| (*float).into().is_finite())
        .ok_or_else(|| not_a_number("a finite number", node))
}

/// For a number that its type keeps as zero.
pub(super) fn check_is_zero(node: &Node<'_>) -> Read<()> {
    let mut digits = node.text.bytes().take_while(|byte| !matches!(byte, b'e' | b'E' | b'/'));
    if digits.any(|digit| matches!(digit, b'1'..=b'9')) {
        let message = format!(
            "{} is too small for its type, and would be kept as zero: write 0, or use a smaller unit",
            node.describe()
        );
        return Err(node.error(message));
    }
    Ok(())
}
