//! Finding the name that was meant, for the messages about declarations and data files.

use alloc::string::String;
use alloc::vec::Vec;

/// A name's letters in lower case, without underscores, hyphens and spaces.
pub fn letters(name: &str) -> impl Iterator<Item = char> {
    let counts = |letter: &char| !matches!(letter, '_' | '-') && !letter.is_whitespace();
    name.chars().filter(counts).flat_map(char::to_lowercase)
}

/// The same for an ASCII name, at a fraction of the cost.
#[inline]
fn ascii_letters(name: &str) -> impl Iterator<Item = u8> {
    let counts = |byte: &u8| !matches!(byte, b'_' | b'-' | b' ' | b'\t'..=b'\r');
    name.bytes().filter(counts).map(|byte| byte.to_ascii_lowercase())
}

/// A name's [`letters`] as a string.
pub fn folded(name: &str) -> String {
    letters(name).collect()
}

/// Whether two names have the same [`letters`].
#[inline]
pub fn is_same_name(left: &str, right: &str) -> bool {
    if left.is_ascii() && right.is_ascii() {
        left == right || ascii_letters(left).eq(ascii_letters(right))
    } else {
        letters(left).eq(letters(right))
    }
}

/// The known name with the least edit distance from `written`. Of two as near, the earlier wins.
/// `max_distance` gives the limit for a name of so many letters.
pub fn nearest<'k>(
    written: &str,
    known: impl IntoIterator<Item = &'k str>,
    max_distance: fn(usize) -> usize,
) -> Option<&'k str> {
    let mut known = known.into_iter();
    nearest_of(written, &mut || known.next(), max_distance)
}

/// This has no type parameter, so it is compiled once.
fn nearest_of<'k>(
    written: &str,
    next_known: &mut dyn FnMut() -> Option<&'k str>,
    max_distance: fn(usize) -> usize,
) -> Option<&'k str> {
    let written = Pattern::new(written);
    let length = Some(written.letters.len()).filter(|length| *length > 0)?;
    let scored = core::iter::from_fn(next_known).map(|name| match name.is_ascii() {
        true => (written.edit_distance(ascii_letters(name).map(char::from)), name),
        false => (written.edit_distance(letters(name)), name),
    });
    let (distance, name) = scored.min_by_key(|(distance, _)| *distance)?;
    (distance <= max_distance(length) && distance < length).then_some(name)
}

/// Letters past these are not compared, so that each has a bit of one word.
const LONGEST: usize = 64;

/// A name that is compared with many others. `strsim` needs `std`, which loading data must not.
struct Pattern {
    letters: Vec<char>,
    /// For each ASCII letter, the places where the name has it.
    places: [u64; 128],
}

impl Pattern {
    fn new(name: &str) -> Self {
        let (letters, mut places): (Vec<_>, _) = (letters(name).take(LONGEST).collect(), [0; 128]);
        for (at, letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_ascii()) {
            places[*letter as usize] |= 1 << at;
        }
        Self { letters, places }
    }

    /// The letters added, dropped, changed, or swapped with a neighbour.
    ///
    /// This is the bit-parallel method of Myers and Hyyrö: a column of the usual table is kept as
    /// the places where it rises and falls, so each letter takes a few word operations.
    fn edit_distance(&self, other: impl Iterator<Item = char>) -> usize {
        let (mut distance, last) = (self.letters.len(), 1 << self.letters.len().saturating_sub(1));
        let (mut rises, mut falls, mut same, mut matched) = (u64::MAX, 0, 0u64, 0);
        for letter in other.take(LONGEST) {
            let matches = self.places.get(letter as usize).copied().unwrap_or_else(|| {
                self.letters.iter().rev().fold(0, |bits, it| bits << 1 | u64::from(*it == letter))
            });
            let swaps = (!same & matches) << 1 & matched;
            same = ((matches & rises).wrapping_add(rises) ^ rises) | matches | falls | swaps;
            let (more, less) = (falls | !(same | rises), same & rises);
            distance = distance + usize::from(more & last != 0) - usize::from(less & last != 0);
            let more = more << 1 | 1;
            (rises, falls, matched) = (less << 1 | !(same | more), more & same, matches);
        }
        distance
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_kind_of_edit_counts_once() {
        let cases = [
            ("health", "health", 0),
            ("helth", "health", 1),
            ("haelth", "health", 1),
            ("wealthy", "health", 2),
            ("kitten", "sitting", 3),
            ("größe", "grßöe", 1),
            ("abc", "", 3),
        ];
        for (left, right, distance) in cases {
            assert_eq!(super::Pattern::new(left).edit_distance(right.chars()), distance, "{left}");
        }
    }
}
