//! The spellings that count as one name.

use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::codec::{Checksum, Sink};
use timer_runtime::schema::{Label, TypeTable};

use crate::index::HashIndex;

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| *letter != '_').flat_map(char::to_lowercase)
}

/// Whether two names are the same but for case and underscores: a declaration's `MaxHP` is Rust's
/// `max_hp`.
#[inline]
pub(crate) fn is_same_word(left: &str, right: &str) -> bool {
    // Each field that a migration adds asks this of all others, and the first byte mostly tells.
    let [a, b] = [left, right].map(|name| name.bytes().next().filter(u8::is_ascii_alphabetic));
    a.zip(b).is_none_or(|(a, b)| a.eq_ignore_ascii_case(&b))
        && (left == right || letters(left).eq(letters(right)))
}

/// Whether the label has or had this name, in any spelling.
pub(crate) fn is_name_of(label: &Label, name: &str) -> bool {
    is_same_word(&label.name, name) || label.formerly.iter().any(|it| is_same_word(it, name))
}

/// Finds the labels in a list that have or had a name.
#[derive(Debug)]
pub struct NameIndex<'a> {
    labels: Vec<Option<&'a Label>>,
    index: HashIndex,
}

impl<'a> NameIndex<'a> {
    /// Indexes the types of a table.
    pub fn of_types(table: &'a TypeTable) -> Self {
        Self::new(table.types().map(|(_, ty)| ty.label()).collect())
    }

    pub(crate) fn new(labels: Vec<Option<&'a Label>>) -> Self {
        let mut entries = Vec::new();
        for (at, label) in labels.iter().enumerate() {
            let Some(label) = label else { continue };
            entries.push((word_hash(&label.name), at));
            label.formerly.iter().for_each(|name| entries.push((word_hash(name), at)));
        }
        Self { labels, index: HashIndex::new(entries) }
    }

    /// Each with its position. Case and underscores do not count.
    pub fn get(&self, name: &str) -> Vec<(usize, &'a Label)> {
        let mut found = Vec::new();
        for &(_, at) in self.index.get(word_hash(name)) {
            found
                .extend(self.labels[at].filter(|label| is_name_of(label, name)).map(|it| (at, it)));
        }
        found
    }
}

fn word_hash(name: &str) -> u64 {
    let mut sum = Checksum::default();
    letters(name).for_each(|letter| sum.unsigned(letter.into()));
    sum.finish()
}

pub(crate) fn has_capital(name: &str) -> bool {
    name.contains(char::is_uppercase)
}

/// Whether `given` is the `.qtn` spelling of the Rust field `field`.
pub(crate) fn is_declared_spelling(given: &str, field: &str) -> bool {
    has_capital(given) && !has_capital(field) && is_same_word(given, field)
}

/// `MaxHp` for `max_hp`.
pub fn pascal_case(name: &str) -> String {
    let mut spelled = String::new();
    for word in name.split('_') {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        spelled += &(first.to_uppercase() + rest);
    }
    spelled
}
