//! The spellings that count as one name.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::schema::Label;

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| *letter != '_').flat_map(char::to_lowercase)
}

/// Whether two names are the same but for case and underscores: a declaration's `MaxHP` is Rust's
/// `max_hp`.
pub fn is_same_word(left: &str, right: &str) -> bool {
    left == right || letters(left).eq(letters(right))
}

/// Whether the label has or had this name, in any spelling.
pub(crate) fn is_name_of(label: &Label, name: &str) -> bool {
    is_same_word(&label.name, name) || label.formerly.iter().any(|it| is_same_word(it, name))
}

/// Positions in a list, by names in which case and underscores do not count.
#[derive(Debug, Default)]
pub struct NameIndex(BTreeMap<String, Vec<usize>>);

impl NameIndex {
    /// Lists a position under a name.
    pub fn add(&mut self, name: &str, at: usize) {
        self.0.entry(letters(name).collect()).or_default().push(at);
    }

    /// The positions under a name, in the order added.
    pub fn get(&self, name: &str) -> &[usize] {
        self.0.get(&String::from_iter(letters(name))).map_or(&[], |found| found)
    }
}

/// Whether `given` is the `.qtn` spelling of the Rust field `field`.
pub(crate) fn is_declared_spelling(given: &str, field: &str) -> bool {
    given.contains(char::is_uppercase)
        && !field.contains(char::is_uppercase)
        && is_same_word(given, field)
}
