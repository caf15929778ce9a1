//! What the codes of an Excel number format show of a cell.
//!
//! A library that prints them would round the number, as a spreadsheet does.

use alloc::string::String;
use alloc::vec::Vec;

/// A spreadsheet allows 255 letters, and each cell reads its format.
const MAX_LETTERS: usize = 512;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// In small letters, such as the `0` of a digit or the `h` of hours.
    Code(char),
    Text(char),
}

/// One of the parts between a format's semicolons, each of which is for some of the values.
#[derive(Default)]
pub(super) struct Section {
    parts: Vec<Part>,
    /// Whether its condition, such as `[<60]`, holds.
    holds: Option<bool>,
}

impl Section {
    fn all(format: &str, number: f64) -> Vec<Self> {
        let mut sections: Vec<_> = [Self::default()].into();
        let mut letters = format.chars().take(MAX_LETTERS);
        while let (Some(letter), Some(Self { parts, holds })) =
            (letters.next(), sections.last_mut())
        {
            let follows = |text: &str| {
                letters.clone().take(text.len()).map(|it| it.to_ascii_lowercase()).eq(text.chars())
            };
            match letter.to_ascii_lowercase() {
                ';' => sections.push(Self::default()),
                '"' => parts.extend(letters.by_ref().take_while(|it| *it != '"').map(Part::Text)),
                '\\' => parts.extend(letters.next().map(Part::Text)),
                // The next letter fills the cell, or lends only its width.
                '*' | '_' => drop(letters.next()),
                // Brackets hold a colour, a condition or a locale, unless it is `[h]` or `[s]`.
                '[' if !follows("h") && !follows("s") => {
                    let inside: String = letters.by_ref().take_while(|it| *it != ']').collect();
                    *holds = condition(&inside, number).or(*holds);
                    // A colour by itself leaves the number as it is.
                    let is_alone = parts.is_empty()
                        && holds.is_none()
                        && matches!(letters.clone().next(), None | Some(';'));
                    parts.extend(is_alone.then_some(Part::Code('0')));
                }
                'g' if follows("eneral") => parts.extend(letters.nth(5).map(|_| Part::Code('0'))),
                code if "0#?.,%/@dehmsy".contains(code) => parts.push(Part::Code(code)),
                _ => parts.push(Part::Text(letter)),
            }
        }
        sections
    }

    /// The part of `format` that shows `number`.
    pub(super) fn of(format: &str, number: f64) -> Self {
        let mut sections = Self::all(format, number);
        let place = match sections.iter().position(|it| it.holds != Some(false)) {
            Some(place) if sections[0].holds.is_some() => place,
            _ if number < 0.0 => 1,
            _ if number == 0.0 => 2,
            _ => 0,
        };
        let is_there = sections.get(place).is_some_and(|it| !it.has("@"));
        sections.swap_remove(if is_there { place } else { 0 })
    }

    /// A text as `format` shows it.
    pub(super) fn around_text(format: &str, text: &str) -> Option<String> {
        let section = Self::all(format, 0.0).pop().filter(|it| it.has("@"))?;
        let at = section.parts.iter().position(|part| *part == Part::Code('@'))?;
        let (before, after) = section.parts.split_at(at);
        Some(texts(before).chain(text.chars()).chain(texts(after)).collect())
    }

    /// Whether it has one of these codes, and not as mere text.
    pub(super) fn has(&self, codes: &str) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Code(code) if codes.contains(*code)))
    }

    /// How often commas after the last digit divide the number by 1,000.
    pub(super) fn thousands(&self) -> i32 {
        let last = self.parts.rsplit(is_digit).next().unwrap_or_default();
        last.iter().take_while(|part| **part == Part::Code(',')).count() as i32
    }

    /// A number's digits among the zeros and the text of the format. None is rounded off.
    pub(super) fn show(&self, digits: &str) -> String {
        let parts = &self.parts[..];
        let (Some(first), Some(last)) =
            (parts.iter().position(is_digit), parts.iter().rposition(is_digit))
        else {
            return if self.has("@") { digits.into() } else { texts(parts).collect() };
        };
        let mut inner = Vec::new();
        if digits == "0" && !self.has("0/") {
            return texts(parts).collect();
        } else if self.has("e/%") {
            inner.extend(digits.chars());
        } else {
            let places = &parts[first..=last];
            let point =
                parts.iter().position(|part| *part == Part::Code('.')).filter(|at| *at < last);
            let (left, right) =
                places.split_at(point.map_or(places.len(), |at| at.saturating_sub(first)));
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
            inner = filled(left.iter().rev(), whole.chars().rev());
            inner.reverse();
            let fraction = filled(right.iter(), fraction.chars());
            inner.extend((!fraction.is_empty()).then_some('.').into_iter().chain(fraction));
        }
        texts(&parts[..first]).chain(inner).chain(texts(&parts[last..])).collect()
    }
}

fn is_digit(part: &Part) -> bool {
    matches!(part, Part::Code('0' | '#' | '?'))
}

fn texts(parts: &[Part]) -> impl Iterator<Item = char> {
    parts.iter().filter_map(|part| if let Part::Text(letter) = part { Some(*letter) } else { None })
}

/// The digits in their places, from the decimal point outwards.
fn filled<'p>(
    places: impl Iterator<Item = &'p Part>,
    mut digits: impl Iterator<Item = char>,
) -> Vec<char> {
    let mut letters = Vec::from_iter(places.filter_map(|part| match part {
        Part::Code('0') => digits.next().or(Some('0')),
        Part::Code('#' | '?') => digits.next(),
        Part::Code(_) => None,
        Part::Text(letter) => Some(*letter),
    }));
    letters.extend(digits);
    letters
}

/// Whether a comparison such as `>=1000` holds. `None` for other text.
fn condition(text: &str, number: f64) -> Option<bool> {
    let limit = text.trim_start_matches(['<', '=', '>']);
    let signs = text.strip_suffix(limit).filter(|signs| !signs.is_empty())?;
    let order = number.partial_cmp(&limit.trim().parse().ok()?)?;
    Some(signs.contains(['<', '=', '>'][(order as i8 + 1) as usize]))
}
