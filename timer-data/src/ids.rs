//! Names, such as the ids that the files define or mention, numbered in the order met.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashTable;
use timer_runtime::codec::{Checksum, Sink};

/// What stands between an owner's id and its child's name, in the child's id.
pub const CHILD: &str = ".children.";
/// The step from a child to its owner, in a reference.
pub(crate) const PARENT: &str = "parent";

/// `None` unless the id is a child's.
pub(crate) fn child_name(id: &str) -> Option<&str> {
    let (owner, name) = id.rsplit_once('.')?;
    owner.ends_with(&CHILD[..CHILD.len() - 1]).then_some(name)
}

/// The same in every run and on every machine, so that a handle can be just this.
pub(crate) fn hash(id: &str) -> u64 {
    let mut sum = Checksum::default();
    sum.text(id);
    sum.finish()
}

#[derive(Clone, Default)]
pub(crate) struct Ids {
    /// All ids, end to end.
    text: String,
    /// Each id's hash, and where it ends in the text.
    entries: Vec<(u64, usize)>,
    numbers: HashTable<u32>,
}

impl Ids {
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(crate) fn name(&self, number: u32) -> &str {
        &self.text[self.range(number)]
    }

    #[inline]
    fn range(&self, number: u32) -> Range<usize> {
        let start = number.checked_sub(1).map_or(0, |before| self.entries[before as usize].1);
        start..self.entries[number as usize].1
    }

    /// An id with this hash. A load fails if two have the same.
    #[inline]
    pub(crate) fn by_hash(&self, hash: u64) -> Option<u32> {
        self.numbers.find(hash, |number| self.entries[*number as usize].0 == hash).copied()
    }

    #[inline]
    pub(crate) fn find(&self, id: &str) -> Option<u32> {
        self.find_hashed(hash(id), id)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find_hashed(&self, hash: u64, id: &str) -> Option<u32> {
        let is_same = |number: &u32| self.text.as_bytes()[self.range(*number)] == *id.as_bytes();
        self.numbers.find(hash, is_same).copied()
    }

    /// The id's number, which is the next free one if the id is new.
    pub(crate) fn intern(&mut self, id: &str) -> u32 {
        let (hash, number) = (hash(id), self.len() as u32);
        if let Some(known) = self.find_hashed(hash, id) {
            return known;
        }
        self.text.push_str(id);
        self.entries.push((hash, self.text.len()));
        self.numbers.insert_unique(hash, number, |number| self.entries[*number as usize].0);
        number
    }

    /// Another id that a handle could not tell from this one.
    pub(crate) fn twin(&self, number: u32) -> Option<u32> {
        let hash = self.entries[number as usize].0;
        let is_twin = |other: &u32| *other != number && self.entries[*other as usize].0 == hash;
        self.numbers.find(hash, is_twin).copied()
    }
}

/// A list for each id. It takes no memory until one has an item.
#[derive(Clone)]
pub(crate) struct Lists<T>(Vec<Vec<T>>);

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Lists<T> {
    pub(crate) fn is_unused(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn of(&self, id: u32) -> &[T] {
        self.0.get(id as usize).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn of_mut(&mut self, id: u32) -> &mut Vec<T> {
        self.0.resize_with(self.0.len().max(id as usize + 1), Vec::new);
        &mut self.0[id as usize]
    }
}
