//! Numbers and times as spreadsheets write them. What could mean two things is refused.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::{Span, is_time_unit};
use timer_source::spelling::folded;

use crate::decimal_mark::{DecimalMark, Evidence, Marks, SPACERS, marks};
use crate::remark::length_of;
use crate::report::quoted;

const REWRITTEN: &str = "is ambiguous, because spreadsheets save 1:30 as 01:30:00";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Whole,
    /// Milliseconds or ticks, which run into thousands and seldom have a fraction.
    Count,
    Fraction,
}

impl Wanted {
    pub(super) fn for_unit(unit: &str) -> Self {
        let unit = unit.as_bytes();
        let starts =
            |name: &[u8]| unit.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
        let is_count = [&b"ms"[..], b"milli", b"tick", b"frame"].into_iter().any(starts);
        if is_count { Self::Count } else { Self::Fraction }
    }
}

#[inline]
pub(super) fn has_exponent(text: &str) -> bool {
    text.bytes().any(|byte| byte == b'+')
}

/// Whether a spreadsheet shortened a long number to fit its column, as in `1.23457E+08`. A number
/// that was meant to be round has few digits, as in `2.50E+04`.
fn is_shortened(mantissa: &str, exponent: &str, wanted: Wanted) -> bool {
    let Some(Ok(power)) =
        exponent.get(1..).and_then(|it| it.strip_prefix('+')).map(str::parse::<usize>)
    else {
        return false;
    };
    let count = |digits: &str| digits.bytes().filter(u8::is_ascii_digit).count();
    let (is_padded, significant) =
        (count(mantissa) <= power, count(mantissa.trim_end_matches('0')));
    match wanted {
        Wanted::Whole => {
            (power > 10 && exponent.starts_with('E')) || (is_padded && significant >= 3)
        }
        _ => is_padded && (5..=6).contains(&significant) && power < 15,
    }
}

/// A cell's number with a decimal point and nothing between thousands. Other text is left as it is.
#[inline]
pub(super) fn plain_number(
    text: &str,
    file: DecimalMark,
    wanted: Wanted,
) -> Result<Cow<'_, str>, String> {
    let needed = if wanted == Wanted::Fraction { Evidence::Delimiter } else { Evidence::Numbers };
    let is_known = file.evidence >= needed;
    let is_plain = |byte: u8| {
        byte.is_ascii_digit() || byte == b'-' || (byte == b'.' && file.mark == '.' && is_known)
    };
    if wanted != Wanted::Whole && text.bytes().all(is_plain) {
        return Ok(text.into());
    }
    let is_currency = |letter: char| "$€£¥₽₩ \u{a0}".contains(letter);
    let signed = text.strip_prefix('\'').unwrap_or(text).trim_matches(is_currency);
    let (sign, body) = match signed.strip_prefix(['-', '−']) {
        Some(body) => ("-", body.trim_start_matches(is_currency)),
        None => ("", signed.strip_prefix('+').unwrap_or(signed)),
    };
    let (body, exponent) = match body.strip_suffix('%') {
        Some(_) if wanted == Wanted::Whole => return Ok(text.into()),
        Some(body) => (body.trim_end(), "e-2"),
        None => body.split_at(body.find(['e', 'E']).unwrap_or(body.len())),
    };
    if is_shortened(body, exponent, wanted) {
        let text = quoted(text);
        return Err(format!(
            "the spreadsheet has cut digits off {text}: format the column as text, and type it again"
        ));
    }
    let decimal_mark = match marks(body).filter(|_| !body.is_empty()) {
        None => return Ok(text.into()),
        Some(Marks::Clear(mark)) => mark,
        Some(Marks::Either(mark)) if !exponent.is_empty() && !text.ends_with('%') => Some(mark),
        Some(Marks::Either(mark)) => match (mark == file.mark, wanted) {
            (true, Wanted::Fraction | Wanted::Count) if is_known => Some(mark),
            (false, Wanted::Whole) if mark == ',' => None,
            (false, Wanted::Whole | Wanted::Count) if is_known => None,
            (true, Wanted::Whole) if mark == '.' && is_known => Some(mark),
            _ => {
                let (grouped, decimal) = (body.replace(mark, ""), body.replace(mark, ".") + "0");
                return Err(format!("{} is ambiguous: write {grouped} or {decimal}", quoted(text)));
            }
        },
    };
    let kept = body.chars().filter_map(|letter| match letter {
        '0'..='9' => Some(letter),
        _ => (Some(letter) == decimal_mark).then_some('.'),
    });
    Ok(sign.chars().chain(kept).chain(exponent.chars()).collect())
}

/// Whether a time has hours, and zero seconds. A spreadsheet takes a typed `1:30` for hours and
/// minutes, and saves it as `1:30:00`.
fn is_round_clock(text: &str) -> bool {
    let is_zero = |text: &str| text.trim_matches(['0', '.', ',', ':']).is_empty();
    let clock = text.split(' ').next().unwrap_or_default();
    clock.splitn(3, ':').nth(2).is_some_and(|seconds| seconds.starts_with("00") && is_zero(seconds))
        && !is_zero(clock)
}

/// A cell's length of time, with each number in it made plain. `unit` is that of its column.
pub(super) fn plain_time<'t>(
    text: &'t str,
    file: DecimalMark,
    unit: &str,
) -> Result<Cow<'t, str>, String> {
    if text.contains(':') {
        // A workbook's time is a length whatever the unit of its column.
        let is_typed = file.evidence == Evidence::CellType && !unit.contains(':');
        return plain_clock(text, if is_typed { "" } else { unit }).map(Cow::Owned);
    }
    if text.contains(SPACERS) && marks(text).is_some() {
        return plain_number(text, file, Wanted::for_unit(unit));
    }
    if !text.contains(['.', ',', '+']) {
        return Ok(text.into());
    }
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|letter: char| letter.is_ascii_digit()) {
        let (before, from) = rest.split_at(start);
        let is_exponent = |at: usize| from[at..].starts_with("E+") || from[..=at].ends_with("E+");
        let is_part = |&(at, letter): &(usize, char)| {
            matches!(letter, '0'..='9' | '.' | ',') || (letter.is_ascii() && is_exponent(at))
        };
        let (number, after) = from.split_at(from.char_indices().take_while(is_part).count());
        let own_unit =
            Some(after.trim_start()).filter(|it| !it.is_empty() && !it.starts_with(['r', 'R']));
        plain += before;
        plain += &plain_number(number, file, Wanted::for_unit(own_unit.unwrap_or(unit)))?;
        rest = after;
    }
    Ok((plain + rest).into())
}

/// `1 to 2` or `3 x 8`, with its column's unit after each length that has none.
pub(super) fn plain_lengths(text: &str, file: DecimalMark, unit: &str) -> Result<String, String> {
    // In `1 to 3 min`, the first end may be in minutes too.
    let is_open = is_time_unit(unit) && !text.ends_with(char::is_alphabetic);
    let ends = text.split(" to ").map(|end| {
        let end = plain_time(end, file, unit)?;
        let is_bare = end.ends_with(|it: char| it.is_ascii_digit()) && !end.contains(':');
        Ok(if is_open && is_bare { format!("{end} {unit}") } else { end.into() })
    });
    Ok(ends.collect::<Result<Vec<_>, String>>()?.join(" to "))
}

/// A time with colons. Under a header such as `(h:mm)` it starts with hours, and else it is refused
/// if a spreadsheet may have rewritten it, or if its column's unit is not seconds or minutes.
fn plain_clock(text: &str, unit: &str) -> Result<String, String> {
    let (letters, colons) = (folded(text).replace('.', ""), text.matches(':').count());
    let has_hours = unit.contains(':') && unit.starts_with(['h', 'H']);
    let is_short = |length| [1, 60].map(Span::seconds).contains(&length);
    let fits = unit.is_empty()
        || length_of(unit).is_some_and(is_short)
        || (unit.contains(':') && unit.starts_with(['m', 'M']))
        || (colons > 1 && Wanted::for_unit(unit) != Wanted::Count);
    // No mark between thousands can stand in the seconds of a clock.
    let plain = text.replace(',', ".");
    let problem = match () {
        _ if letters.ends_with("am") || letters.ends_with("pm") => REWRITTEN,
        _ if has_hours && colons > 1 => return Ok(plain),
        _ if has_hours && unit.matches(':').count() == 1 && !text.contains(' ') => {
            return Ok(plain + ":00");
        }
        _ if is_round_clock(text) => REWRITTEN,
        _ if fits => return Ok(plain),
        _ => &format!("may be minutes and seconds, but its column is in `({unit})`"),
    };
    Err(format!("{} {problem}: write units, as in `1m 30s` or `1h 30m`", quoted(text)))
}
