//! Numbers and times as spreadsheets write them. What could mean two things is refused.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

use timer_source::spelling::{folded, is_same_name};

use crate::decimal_mark::{Marks, SPACERS, marks};
use crate::report::quoted;
use crate::style::{Evidence, Style};
use crate::unit::Unit;

const REWRITTEN: &str = "is ambiguous, because spreadsheets save 1:30 as 01:30:00";
const OTHER_UNIT: &str = "may be minutes and seconds, but its header has another unit";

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
    style: Style,
    wanted: Wanted,
) -> Result<Cow<'_, str>, String> {
    let needed = if wanted == Wanted::Fraction { Evidence::Delimiter } else { Evidence::Numbers };
    let is_known = style.evidence >= needed;
    let is_plain = |byte: u8| {
        byte.is_ascii_digit() || byte == b'-' || (byte == b'.' && style.mark == '.' && is_known)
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
        Some(Marks::Either(mark)) => match (mark == style.mark, wanted) {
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

/// A cell's lengths of time as any other file has them: `1,5 to 2` under `(s)` is `1.5 s to 2 s`.
pub(super) fn plain_time(text: &str, style: Style) -> Result<Cow<'_, str>, String> {
    if let Some((first, last)) = text.split_once(" to ") {
        // In `1 to 3 min`, the first end may be in minutes too.
        let is_open = !last.ends_with(char::is_alphabetic) || style.unit.time().is_none();
        let first =
            plain_length(first, if is_open { style } else { Style { unit: Unit::None, ..style } })?;
        return Ok(format!("{first} to {}", plain_length(last, style)?).into());
    }
    plain_length(text, style)
}

/// The unit of the column follows the last number, unless the length has a unit of its own.
fn plain_length(text: &str, style: Style) -> Result<Cow<'_, str>, String> {
    if text.contains(':') {
        return plain_clock(text, style).map(Cow::Owned);
    }
    let is_no_unit =
        |word: &str| ["", "x", "e", "ready", "running"].iter().any(|it| is_same_name(it, word));
    let mut plain = plain_numbers(text, style)?;
    if let Some(unit) = style.unit.time()
        && let Some(last) = plain.rfind(|letter: char| letter.is_ascii_digit() || letter == '.')
        && plain.split(|letter: char| !letter.is_alphabetic()).all(is_no_unit)
    {
        plain = format!("{} {unit}{}", &plain[..=last], &plain[last + 1..]).into();
    }
    Ok(plain)
}

/// Makes each number in a length plain.
fn plain_numbers(text: &str, style: Style) -> Result<Cow<'_, str>, String> {
    let unit = style.unit.time().unwrap_or_default();
    if text.contains(SPACERS) && marks(text).is_some() {
        return plain_number(text, style, Wanted::for_unit(unit));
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
        plain += &plain_number(number, style, Wanted::for_unit(own_unit.unwrap_or(unit)))?;
        rest = after;
    }
    Ok((plain + rest).into())
}

/// A time with colons. Under a header such as `(h:mm)` it starts with hours, and else it is refused
/// if a spreadsheet may have rewritten it, or if its column's unit is not seconds or minutes.
fn plain_clock(text: &str, style: Style) -> Result<String, String> {
    let (letters, has_hours) = (folded(text).replace('.', ""), text.matches(':').count() > 1);
    // No mark between thousands can stand in the seconds of a clock.
    let plain = text.replace(',', ".");
    let problem = match (style.unit, style.unit.time()) {
        _ if letters.ends_with("am") || letters.ends_with("pm") => REWRITTEN,
        (Unit::HoursMinutes | Unit::HoursMinutesSeconds, _) if has_hours => return Ok(plain),
        (Unit::HoursMinutes, _) if !text.contains(' ') => return Ok(plain + ":00"),
        _ if is_round_clock(text) => REWRITTEN,
        (Unit::None | Unit::MinutesSeconds, _) | (_, Some("s" | "min")) => return Ok(plain),
        (Unit::HoursMinutes | Unit::HoursMinutesSeconds, _) => OTHER_UNIT,
        // A workbook's time is a length whatever the unit of its column.
        _ if style.evidence == Evidence::CellType => return Ok(plain),
        (_, Some("ms" | "ticks")) => OTHER_UNIT,
        _ if has_hours => return Ok(plain),
        _ => OTHER_UNIT,
    };
    Err(format!("{} {problem}: write units, as in `1m 30s` or `1h 30m`", quoted(text)))
}
