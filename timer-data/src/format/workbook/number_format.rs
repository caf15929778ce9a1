//! What the codes of an Excel number format show of a number.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// One of the parts between a format's semicolons, each of which is for some of the numbers.
#[derive(Default)]
pub(super) struct Section {
    /// The codes in small letters, such as `0.0%` or `h:mm`.
    codes: String,
    /// The text before the first digit, and that after the last.
    texts: [String; 2],
    /// Whether its condition, such as `[<60]`, holds.
    holds: Option<bool>,
}

impl Section {
    /// The part of `format` that shows `number`.
    pub(super) fn of(format: &str, number: f64) -> Self {
        let mut sections: Vec<_> = [Self::default()].into();
        let mut letters = format.chars();
        while let (Some(letter), Some(last)) = (letters.next(), sections.last_mut()) {
            let text = &mut last.texts[usize::from(last.codes.contains(['0', '#', '?']))];
            match letter.to_ascii_lowercase() {
                ';' => sections.push(Self::default()),
                '"' => text.extend(letters.by_ref().take_while(|it| *it != '"')),
                '\\' => text.extend(letters.next()),
                // The next letter fills the cell, or lends only its width.
                '*' | '_' => drop(letters.next()),
                // Brackets hold a colour, a condition or a locale, unless it is `[h]` or `[s]`.
                '[' if !letters.as_str().starts_with(['h', 'H', 's', 'S']) => {
                    let inside: String = letters.by_ref().take_while(|it| *it != ']').collect();
                    last.holds = holds(&inside, number).or(last.holds);
                }
                'g' if letters.as_str().starts_with("eneral") => {
                    letters.nth(5);
                    last.codes.push('#');
                }
                digit @ ('0' | '#' | '?') => {
                    last.texts[1].clear();
                    last.codes.push(digit);
                }
                code @ ('.' | ',' | '%' | '/' | '@' | 'd' | 'e' | 'h' | 'm' | 's' | 'y') => {
                    last.codes.push(code);
                }
                _ => text.push(letter),
            }
            // A spreadsheet allows 255 letters, and each cell reads its format.
            if format.len() - letters.as_str().len() > 1024 {
                break;
            }
        }
        let place = match sections.iter().position(|it| it.holds != Some(false)) {
            Some(place) if sections[0].holds.is_some() => place,
            _ if number < 0.0 => 1,
            _ if number == 0.0 => 2,
            _ => 0,
        };
        sections.swap_remove(if place < sections.len() { place } else { 0 })
    }

    /// Whether it has one of these codes, and not as mere text.
    pub(super) fn has(&self, codes: &str) -> bool {
        self.codes.contains(|code| codes.contains(code))
    }

    /// A number's digits with the zeros and the text that are shown around them. None is rounded off.
    pub(super) fn around(&self, digits: &str) -> String {
        let [before, after] = &self.texts;
        if !self.has("0#") {
            return digits.into();
        } else if self.has("e/%") {
            return format!("{before}{digits}{after}");
        }
        let zeros = |codes: &str| codes.matches('0').count();
        let (left, right) = self.codes.split_once('.').unwrap_or((&self.codes, ""));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let (width, places) = (zeros(left), zeros(right));
        let point = if places + fraction.len() > 0 { "." } else { "" };
        format!("{before}{whole:0>width$}{point}{fraction:0<places$}{after}")
    }
}

/// `None` unless the text is a comparison such as `>=1000`.
fn holds(condition: &str, number: f64) -> Option<bool> {
    let limit = condition.trim_start_matches(['<', '=', '>']);
    let signs = condition.strip_suffix(limit).filter(|signs| !signs.is_empty())?;
    let order = number.partial_cmp(&limit.trim().parse().ok()?)?;
    Some(signs.contains(['<', '=', '>'][(order as i8 + 1) as usize]))
}
