//! Finding the name that was meant, for the messages about declarations and data files.

use alloc::vec::Vec;

/// A name's letters in lower case, without underscores, hyphens and spaces.
pub fn letters(name: &str) -> impl Iterator<Item = char> {
    let counts = |letter: &char| !matches!(letter, '_' | '-') && !letter.is_whitespace();
    name.chars().filter(counts).flat_map(char::to_lowercase)
}

/// The known name with the least edit distance from `written`. Of two as near, the earlier wins.
/// `max_distance` gives the limit for a name of so many letters.
pub fn nearest<'k>(
    written: &str,
    known: impl IntoIterator<Item = &'k str>,
    max_distance: fn(usize) -> usize,
) -> Option<&'k str> {
    /// Letters past these are not compared, since the comparison is quadratic.
    const LONGEST: usize = 64;

    let written: Vec<char> = letters(written).take(LONGEST).collect();
    let (allowed, mut other) = (max_distance(written.len()), Vec::new());
    let scored = known.into_iter().filter_map(|name| {
        other.clear();
        other.extend(letters(name).take(LONGEST));
        (other.len().abs_diff(written.len()) <= allowed)
            .then(|| (edit_distance(&written, &other), name))
    });
    let (distance, name) = scored.min_by_key(|(distance, _)| *distance)?;
    (distance <= allowed && distance < written.len()).then_some(name)
}

/// Letters added, dropped, changed, or swapped with a neighbour.
fn edit_distance(left: &[char], right: &[char]) -> usize {
    let first: Vec<usize> = (0..=right.len()).collect();
    let [mut older, mut above, mut row] = [first.clone(), first.clone(), first];
    for (i, letter) in left.iter().enumerate() {
        row[0] = i + 1;
        for (j, other) in right.iter().enumerate() {
            row[j + 1] =
                (above[j] + usize::from(letter != other)).min(above[j + 1].min(row[j]) + 1);
            if i > 0 && j > 0 && *letter == right[j - 1] && left[i - 1] == *other {
                row[j + 1] = row[j + 1].min(older[j - 1] + 1);
            }
        }
        [older, above, row] = [above, row, older];
    }
    above[right.len()]
}
