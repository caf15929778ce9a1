//! Finds items by a hash. One sorted list serves every lookup, since each kind of map or sort
//! would add to the build time.

use alloc::vec::Vec;

use timer_runtime::codec::{Checksum, Sink};

/// Numbers, such as positions in a list, by the hashes of what they stand for.
#[derive(Debug, Default)]
pub(crate) struct HashIndex(pub(crate) Vec<(u64, usize)>);

impl HashIndex {
    pub(crate) fn new(mut entries: Vec<(u64, usize)>) -> Self {
        entries.sort_unstable();
        Self(entries)
    }

    /// The place of the first entry with this hash, or of the next one.
    pub(crate) fn start(&self, hash: u64) -> usize {
        self.0.partition_point(|(other, _)| *other < hash)
    }

    /// The entries with this hash, the lowest number first.
    pub(crate) fn get(&self, hash: u64) -> &[(u64, usize)] {
        let rest = &self.0[self.start(hash)..];
        &rest[..rest.partition_point(|(other, _)| *other == hash)]
    }
}

pub(crate) fn hash(bytes: &[u8]) -> u64 {
    let mut sum = Checksum::default();
    sum.unsigned(bytes.len() as u64);
    sum.bytes(bytes);
    sum.finish()
}
