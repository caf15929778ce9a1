//! Reads values from untrusted bytes.

use alloc::vec::Vec;
use core::any::Any;

use super::error::DecodeError;
use super::limits::{Headroom, Level, allocation, default_memory_limit};

/// By a number's count of further bytes, the bits of a word that belong to it.
const MASKS: [u64; 7] = {
    let all = u64::MAX;
    [all >> 56, all >> 48, all >> 40, all >> 32, all >> 24, all >> 16, all >> 8]
};

/// A cursor over bytes, with what a load does to the values that it reads.
#[derive(Clone)]
pub struct Decoder<'a> {
    rest: &'a [u8],
    headroom: Headroom,
    memory_left: u64,
    rebase: Option<&'a dyn Any>,
    entity_map: Option<&'a dyn Fn(u64) -> u64>,
    pub(crate) accepts_pinned: bool,
    /// The load that is under way, for the saves within its state.
    pub load: Option<&'a dyn Any>,
    pub(crate) has_fixed_layout: bool,
}

impl<'a> Decoder<'a> {
    /// Reads values exactly as they were written.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            rest: bytes,
            headroom: Headroom::LIMITED,
            memory_left: default_memory_limit(bytes.len()),
            rebase: None,
            entity_map: None,
            accepts_pinned: false,
            load: None,
            has_fixed_layout: false,
        }
    }

    /// For bytes that this process wrote or has validated. It has no memory limit either.
    pub fn without_depth_limit(bytes: &'a [u8]) -> Self {
        Self { headroom: Headroom::UNLIMITED, memory_left: u64::MAX, ..Self::new(bytes) }
    }

    /// Reads what an evolver wrote, whose [`Pinned`](super::Pinned) timers are not moved.
    pub fn of_evolved(bytes: &'a [u8]) -> Self {
        Self { accepts_pinned: true, ..Self::new(bytes) }
    }

    /// Sets how many bytes the values that it reads may allocate in all.
    #[must_use]
    pub fn with_memory_limit(self, memory_left: u64) -> Self {
        Self { memory_left, ..self }
    }

    /// The same, in place.
    #[inline]
    pub fn set_memory_limit(&mut self, memory_left: u64) {
        self.memory_left = memory_left;
    }

    /// How many more bytes the values that it reads may allocate.
    pub fn memory_left(&self) -> u64 {
        self.memory_left
    }

    /// Counts one allocation of `count` values against the memory limit.
    #[inline]
    pub fn spend<T>(&mut self, count: usize) -> Result<(), DecodeError> {
        let size = allocation::<T>(count);
        self.memory_left = self.memory_left.checked_sub(size).ok_or(DecodeError::TOO_LARGE)?;
        Ok(())
    }

    /// Sets whether it reads the [fixed layout](super#the-fixed-layout).
    pub(crate) fn with_fixed_layout(self, has_fixed_layout: bool) -> Self {
        Self { has_fixed_layout, ..self }
    }

    /// Moves every deadline that it reads by a [`Rebase`](crate::Rebase).
    #[must_use]
    pub fn with_rebase(self, rebase: Option<&'a impl Any>) -> Self {
        Self { rebase: rebase.map(|rebase| rebase as _), ..self }
    }

    /// Replaces the bits of every entity reference that it reads.
    #[must_use]
    pub fn with_entity_map(self, map: &'a dyn Fn(u64) -> u64) -> Self {
        Self { entity_map: Some(map), ..self }
    }

    #[inline]
    pub(crate) fn rebase<R: Any>(&self) -> Option<&'a R> {
        self.rebase?.downcast_ref()
    }

    #[inline]
    pub(crate) fn has_rebase(&self) -> bool {
        self.rebase.is_some()
    }

    #[inline]
    pub(crate) fn map_entity(&self, entity: u64) -> u64 {
        self.entity_map.map_or(entity, |map| map(entity))
    }

    /// The bytes not read yet.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Checks that nothing is left.
    pub fn finish(&self) -> Result<(), DecodeError> {
        if self.rest.is_empty() { Ok(()) } else { Err(DecodeError::invalid("bytes after the end")) }
    }

    /// Runs `read`, which must leave nothing.
    #[inline]
    pub fn whole<T, E: From<DecodeError>>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let value = read(self)?;
        self.finish()?;
        Ok(value)
    }

    /// Enters a nested level.
    #[inline]
    pub fn enter(&mut self, level: Level) -> Result<(), DecodeError> {
        if self.headroom.enter(level) { Ok(()) } else { Err(DecodeError::TOO_DEEP) }
    }

    /// Leaves a nested level.
    #[inline]
    pub fn leave(&mut self, level: Level) {
        self.headroom.leave(level);
    }

    /// Runs `read` in a nested level.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn nested<T, E: From<DecodeError>>(
        &mut self,
        level: Level,
        read: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.enter(level)?;
        let value = read(self)?;
        self.leave(level);
        Ok(value)
    }

    /// `count` raw bytes.
    #[inline]
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], DecodeError> {
        self.rest.split_off(..count).ok_or(DecodeError::ENDED)
    }

    #[inline]
    fn chunk<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        let (chunk, rest) = self.rest.split_first_chunk().ok_or(DecodeError::ENDED)?;
        self.rest = rest;
        Ok(*chunk)
    }

    /// One raw byte.
    #[inline]
    pub fn byte(&mut self) -> Result<u8, DecodeError> {
        self.chunk().map(u8::from_le_bytes)
    }

    /// A byte that is 0 or 1.
    #[inline]
    pub fn flag(&mut self) -> Result<bool, DecodeError> {
        match self.byte()? {
            byte @ 0..=1 => Ok(byte == 1),
            _ => Err(DecodeError::invalid("boolean")),
        }
    }

    /// The byte that stands for a struct, tuple or array with nothing in it.
    #[inline]
    pub fn empty(&mut self) -> Result<(), DecodeError> {
        if self.byte()? == 0 { Ok(()) } else { Err(DecodeError::invalid("empty value")) }
    }

    /// The same, for a value that may have nothing in it.
    #[inline]
    pub fn empty_if(&mut self, is_empty: bool) -> Result<(), DecodeError> {
        if is_empty { self.empty() } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn half_word(&mut self) -> Result<u32, DecodeError> {
        self.chunk().map(u32::from_le_bytes)
    }

    /// Eight bytes.
    #[inline]
    pub fn word(&mut self) -> Result<u64, DecodeError> {
        self.chunk().map(u64::from_le_bytes)
    }

    /// A variable-length unsigned number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unsigned(&mut self) -> Result<u64, DecodeError> {
        let (number, rest) = match self.rest.first_chunk().map(|chunk| u64::from_le_bytes(*chunk)) {
            Some(word) if word & 7 != 7 => {
                let extra = word as usize & 7;
                ((word & MASKS[extra]) >> 3, &self.rest[1..][extra..])
            }
            _ => unsigned_bytewise(self.rest).ok_or(DecodeError::ENDED)?,
        };
        self.rest = rest;
        Ok(number)
    }

    /// The index of a variant. It is nearly always one byte, which a branch predicts.
    #[inline]
    pub fn variant(&mut self) -> Result<u64, DecodeError> {
        match self.rest {
            [first, rest @ ..] if first & 7 == 0 => {
                self.rest = rest;
                Ok(u64::from(first >> 3))
            }
            _ => self.unsigned(),
        }
    }

    /// A variable-length, zigzag-encoded number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn signed(&mut self) -> Result<i64, DecodeError> {
        self.unsigned().map(unzigzag)
    }

    /// Two unsigned numbers. Each read must wait for the length of the one before, and here one word
    /// tells both. That makes a load a tenth faster.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn two(&mut self) -> Result<[u64; 2], DecodeError> {
        if let Some(window) = self.rest.first_chunk::<16>() {
            let word =
                |at: usize| u64::from_le_bytes(*window[at..].first_chunk().unwrap_or(&[0; 8]));
            let first = word(0) as usize & 7;
            let second = (word(0) >> 8 >> (8 * first)) as usize & 7;
            if first != 7 && second != 7 {
                self.rest = &self.rest[2 + first..][second..];
                return Ok(
                    [word(0) & MASKS[first], word(1 + first) & MASKS[second]].map(|it| it >> 3)
                );
            }
        }
        let (first, rest) = unsigned_bytewise(self.rest).ok_or(DecodeError::ENDED)?;
        let (second, rest) = unsigned_bytewise(rest).ok_or(DecodeError::ENDED)?;
        self.rest = rest;
        Ok([first, second])
    }

    /// So many signed numbers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn signed_array<const N: usize>(&mut self) -> Result<[i64; N], DecodeError> {
        let mut numbers = [0; N];
        let (pairs, odd) = numbers.as_chunks_mut();
        for pair in pairs {
            *pair = self.two()?.map(unzigzag);
        }
        if let [last] = odd {
            *last = self.signed()?;
        }
        Ok(numbers)
    }

    /// What [`Sink::pair`](super::Sink::pair) wrote.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn pair(&mut self) -> Result<(u64, i64), DecodeError> {
        self.two().map(|[first, second]| (first, unzigzag(second)))
    }

    /// An unsigned number that, above `most`, is an invalid `what`.
    #[inline]
    pub fn at_most(&mut self, most: u64, what: &'static str) -> Result<u64, DecodeError> {
        let number = self.unsigned()?;
        if number <= most { Ok(number) } else { Err(DecodeError::invalid(what)) }
    }

    /// A count of items, which the bytes that are left must be able to hold.
    #[inline]
    pub fn length(&mut self) -> Result<usize, DecodeError> {
        let length = self.unsigned()?;
        if length <= self.rest.len() as u64 {
            Ok(length as usize)
        } else {
            Err(DecodeError::invalid("length, longer than the data"))
        }
    }

    /// A length and UTF-8.
    #[inline]
    pub fn text(&mut self) -> Result<&'a str, DecodeError> {
        let length = self.length()?;
        core::str::from_utf8(self.bytes(length)?).map_err(|_| DecodeError::invalid("text"))
    }

    /// The bytes of a bitset, in which no bit past the end is set.
    #[inline]
    pub fn bits(&mut self, count: u32) -> Result<&'a [u8], DecodeError> {
        match self.bytes(count.div_ceil(8) as usize)? {
            bytes @ [.., last] if count.is_multiple_of(8) || last >> (count % 8) == 0 => Ok(bytes),
            _ => Err(DecodeError::invalid("bitset")),
        }
    }

    /// `count` items. At first it allocates no more than the input's size makes plausible.
    #[inline]
    pub fn items<T>(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut Self) -> Result<T, DecodeError>,
    ) -> Result<Vec<T>, DecodeError> {
        self.spend::<T>(count.min(self.rest.len()))?;
        let plausible = self.rest.len().saturating_mul(8) / size_of::<T>().max(1);
        let mut items = Vec::with_capacity(count.min(plausible));
        while items.len() < count {
            let batch = (count - items.len()).min(plausible.max(items.len()).max(1));
            items.reserve_exact(batch);
            for _ in 0..batch {
                items.push(read(self)?);
            }
        }
        Ok(items)
    }

    /// A length and then that many items, in a nested level.
    #[inline]
    pub fn list<T>(
        &mut self,
        read: impl FnMut(&mut Self) -> Result<T, DecodeError>,
    ) -> Result<Vec<T>, DecodeError> {
        let count = self.length()?;
        self.nested(Level::Collection, |input| input.items(count, read))
    }
}

#[inline]
fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

/// It takes no decoder, so that the caller's cursor can stay in registers.
#[cold]
fn unsigned_bytewise(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let (&first, rest) = bytes.split_first()?;
    let is_whole_word = first & 7 == 7;
    let (high, rest) =
        rest.split_at_checked(usize::from(first & 7) + usize::from(is_whole_word))?;
    let high = high.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte));
    Some((if is_whole_word { high } else { high << 5 | u64::from(first >> 3) }, rest))
}
