//! The part that points and commas play in the numbers of a sheet.

/// What stands between thousands, besides a point or a comma.
pub(crate) const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// The part that a point or a comma plays in a number.
pub(crate) enum Marks {
    /// The decimal mark, if it has one; any others stand between thousands.
    Clear(Option<char>),
    /// One mark before three digits, as in `1,500`.
    Either(char),
}

/// `None` unless the text is digits with marks in places that make sense.
pub(crate) fn marks(number: &str) -> Option<Marks> {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = |whole: &str, mark: char| {
        let mut groups = whole.split(|letter| letter == mark || SPACERS.contains(&letter));
        let first = groups.next().unwrap_or_default();
        let leads = (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
        is_digits(whole) || (leads && groups.all(|group| group.len() == 3 && is_digits(group)))
    };
    let Some(at) = number.rfind(['.', ',']) else {
        return is_grouped(number, ' ').then_some(Marks::Clear(None));
    };
    let (whole, fraction) = (&number[..at], &number[at + 1..]);
    let (last, other) = if number.as_bytes()[at] == b'.' { ('.', ',') } else { (',', '.') };
    let as_decimal = is_grouped(whole, other) && is_digits(fraction);
    match (as_decimal, is_grouped(number, last)) {
        (true, true) if is_digits(whole) => Some(Marks::Either(last)),
        (true, _) => Some(Marks::Clear(Some(last))),
        (false, true) => Some(Marks::Clear(None)),
        (false, false) => None,
    }
}
