//! Paths to values as keys and headers have them, such as `Unit.levels[0].damage`.

use alloc::vec::Vec;
use core::iter;

/// One part of a written path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Segment<'a> {
    Field(&'a str),
    /// What stands between square brackets.
    Item(&'a str),
}

/// The parts of a path, which starts with a field. `None` if its brackets do not match.
pub(crate) fn segments(path: &str) -> Option<Vec<Segment<'_>>> {
    let mut segments = Vec::new();
    for part in split_at_dots(path) {
        let (name, mut rest) = part.split_at(part.find('[').unwrap_or(part.len()));
        segments.push(Segment::Field(name.trim()));
        while !rest.is_empty() {
            let (item, after) = rest.split_at(bracketed_length(rest)?);
            segments.push(Segment::Item(item[1..item.len() - 1].trim()));
            rest = after.trim_start();
        }
    }
    Some(segments)
}

/// Whether a key ends like `drops[+]` or `drops[-]` or, if its value `has_items`, like `drops[2]`.
pub(crate) fn ends_in_item(key: &str, has_items: bool) -> bool {
    let item = key.strip_suffix(']').and_then(|key| key.rsplit_once('['));
    item.is_some_and(|(_, it)| matches!(it, "+" | "-") || (has_items && it.parse::<u32>().is_ok()))
}

/// Splits at the dots that are outside square brackets, and trims each part.
pub(crate) fn split_at_dots(path: &str) -> impl Iterator<Item = &str> {
    let mut left = Some(path);
    iter::from_fn(move || {
        let (rest, mut at) = (left.take()?, 0);
        loop {
            at += match rest.as_bytes().get(at) {
                None => return Some(rest.trim()),
                Some(b'.') => break,
                Some(b'[') => bracketed_length(&rest[at..]).unwrap_or(rest.len()),
                Some(_) => 1,
            };
        }
        left = Some(&rest[at + 1..]);
        Some(rest[..at].trim())
    })
}

/// The length from the `[` that `text` starts with to its `]`. Quoted text may hold brackets.
fn bracketed_length(text: &str) -> Option<usize> {
    let (mut depth, mut is_quoted) = (1, false);
    let mut bytes = text.strip_prefix('[')?.bytes().enumerate();
    loop {
        match (bytes.next()?, is_quoted) {
            ((_, b'"'), _) => is_quoted = !is_quoted,
            ((_, b'\\'), true) => drop(bytes.next()),
            ((_, b'['), false) => depth += 1,
            ((at, b']'), false) if depth == 1 => return Some(at + 2),
            ((_, b']'), false) => depth -= 1,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Segment::{Field, Item};
    use super::segments;

    #[test]
    fn dots_and_brackets_inside_an_item_belong_to_it() {
        let expected = [Field("a"), Item(r#""x.\"]""#), Item("[1.5]"), Field("b")];
        assert_eq!(segments(r#"a ["x.\"]"][[1.5]] . b"#).unwrap(), expected);
    }

    #[test]
    fn unmatched_brackets_are_no_path() {
        assert_eq!(["a[1", "a[1]b", "a[\"]"].map(segments), [None, None, None]);
    }
}
