//! Finding two keys of a set or dictionary that an update has made equal.

use alloc::format;
use alloc::string::String;
use core::ops::Range;

use super::error::{EvolveError, brief_at};
use super::evolver::{Evolver, Written};
use crate::index::{HashIndex, hash};
use timer_runtime::codec::Decoder;
use timer_runtime::schema::TypeId;

/// Where a key was written, and a number that leads back to the stored key.
pub(super) type WrittenKey = (Range<usize>, usize);

impl Evolver<'_> {
    /// Fails if two keys of the type `ty` were written as the same bytes. `describe` prints a
    /// stored key.
    pub(super) fn check_keys(
        &self,
        ty: TypeId,
        keys: &[WrittenKey],
        describe: &dyn Fn(usize) -> String,
    ) -> Written {
        let bytes = |(range, _): &WrittenKey| &self.out.written()[range.clone()];
        let hashes = keys.iter().enumerate().map(|(at, key)| (hash(bytes(key)), at));
        let index = HashIndex::new(hashes.collect());
        let mut pairs = index.0.windows(2).map(|pair| [&keys[pair[0].1], &keys[pair[1].1]]);
        let Some(pair) = pairs.find(|pair| bytes(pair[0]) == bytes(pair[1])) else { return Ok(()) };
        let merged = brief_at(self.schema, ty, Decoder::of_evolved(bytes(pair[0])));
        let (first, second) = (describe(pair[0].1), describe(pair[1].1));
        Err(EvolveError::unfit(format!(
            "would get one key, given twice: two keys become {merged}, namely {first} and {second}"
        )))
    }
}
