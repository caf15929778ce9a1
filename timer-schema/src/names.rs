//! The spellings that count as one name.

/// Whether two names are the same but for case and underscores: a declaration's `MaxHP` is Rust's
/// `max_hp`.
pub(crate) fn is_same_word(left: &str, right: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|letter| *letter != '_').flat_map(char::to_lowercase)
    }
    letters(left).eq(letters(right))
}

/// Whether `given` is the `.qtn` spelling of the Rust field `field`.
pub(crate) fn is_declared_spelling(given: &str, field: &str) -> bool {
    given.contains(char::is_uppercase)
        && !field.contains(char::is_uppercase)
        && is_same_word(given, field)
}
