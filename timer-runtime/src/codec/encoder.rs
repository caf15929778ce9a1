//! Writing bytes.

use alloc::vec::Vec;
use core::ops::Range;

use super::error::DecodeError;
use super::limits::{Headroom, Level, allocation};
use super::sink::Sink;

/// A sink that appends to a vector, in which what was written can be read at any time.
#[derive(Clone, Debug)]
pub struct Encoder {
    buffer: Vec<u8>,
    headroom: Headroom,
    went_too_deep: bool,
    spent: u64,
    pub(crate) has_fixed_layout: bool,
    /// Why what was written means nothing in a later run, if so.
    only_for_this_run: Option<&'static str>,
}

impl Default for Encoder {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Encoder {
    /// Appends to `bytes`.
    pub fn new(bytes: Vec<u8>) -> Self {
        Self {
            buffer: bytes,
            headroom: Headroom::LIMITED,
            went_too_deep: false,
            spent: 0,
            has_fixed_layout: false,
            only_for_this_run: None,
        }
    }

    /// For bytes that never leave the process.
    pub(crate) fn without_depth_limit() -> Self {
        Self { headroom: Headroom::UNLIMITED, ..Self::default() }
    }

    /// Whether all that was written could be read back.
    pub fn check(&self) -> Result<(), DecodeError> {
        if self.went_too_deep { Err(DecodeError::TOO_DEEP) } else { Ok(()) }
    }

    /// The memory that reading it all back would count against its limit.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Whether all that was written means the same in a later run of the program.
    pub fn check_lasting(&self) -> Result<(), DecodeError> {
        self.only_for_this_run.map_or(Ok(()), |reason| Err(DecodeError::refused(reason)))
    }

    /// The bytes so far.
    #[inline]
    pub fn written(&self) -> &[u8] {
        &self.buffer
    }

    /// Appends a part of what `source` has written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn copy(&mut self, source: &Self, part: Range<usize>) {
        self.prefix(&source.buffer[part.start..], part.len());
    }

    /// Appends the first `length` bytes of `source`. A short copy is faster if 32 bytes are there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn prefix(&mut self, source: &[u8], length: usize) {
        match source.first_chunk::<32>() {
            Some(chunk) if length <= chunk.len() => self.put(chunk, length),
            _ => self.bytes(&source[..length]),
        }
    }

    /// Appends a bitset of `count` bits, in which `ones` are set. False if one is past its end.
    pub fn bits(&mut self, ones: &[u32], count: u32) -> bool {
        let (start, fits) = (self.buffer.len(), ones.iter().all(|bit| *bit < count));
        if fits {
            self.buffer.resize(start + count.div_ceil(8) as usize, 0);
            ones.iter().for_each(|bit| self.buffer[start + *bit as usize / 8] |= 1 << (bit % 8));
        }
        fits
    }

    /// The bytes so far, to change them.
    #[inline]
    pub fn written_mut(&mut self) -> &mut Vec<u8> {
        &mut self.buffer
    }

    /// The buffer.
    pub fn into_bytes(self) -> Vec<u8> {
        self.buffer
    }

    /// Stores all of `bytes`, and keeps the first `kept`: a store of a fixed size is the fastest.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, bytes: &[u8], kept: usize) {
        if self.buffer.capacity() - self.buffer.len() < bytes.len() {
            self.grow();
        }
        let start = self.buffer.len();
        // Unlike `extend_from_slice`, this keeps the length in a register, which is a quarter faster.
        self.buffer.extend(bytes.iter().copied());
        self.buffer.truncate(start + kept);
    }

    /// By half and not double, since a save may be the largest allocation that a game makes.
    #[cold]
    fn grow(&mut self) {
        self.buffer.reserve_exact(64 + self.buffer.len() / 2);
    }

    #[cold]
    fn wide(&mut self, number: u64) {
        self.byte(7);
        self.word(number);
    }
}

impl Sink for Encoder {
    fn only_for_this_run(&mut self, reason: &'static str) {
        self.only_for_this_run = Some(reason);
    }

    fn has_fixed_layout(&self) -> bool {
        self.has_fixed_layout
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn byte(&mut self, byte: u8) {
        self.put(&[byte], 1);
    }

    /// The first byte's low bits give the length, so neither side loops or branches on it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unsigned(&mut self, number: u64) {
        if number >> 53 != 0 {
            return self.wide(number);
        }
        // Some processors count leading zeros slowly, and trailing ones quickly.
        let extra = (number << 3 | 1).swap_bytes().trailing_zeros() >> 3 ^ 7;
        self.put(&(number << 3 | u64::from(extra)).to_le_bytes(), extra as usize + 1);
    }

    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    #[inline]
    fn enter(&mut self, level: Level) -> bool {
        let has_room = self.headroom.enter(level);
        if !has_room {
            self.went_too_deep = true;
        }
        has_room
    }

    #[inline]
    fn leave(&mut self, level: Level) {
        self.headroom.leave(level);
    }

    #[inline]
    fn spend<T>(&mut self, count: usize) {
        self.spent = self.spent.saturating_add(allocation::<T>(count));
    }
}

/// Writes a value that a load has made on its own frame, and so must not move with the save.
#[derive(Debug)]
pub struct Pinned<'a>(pub &'a mut Encoder);

impl Sink for Pinned<'_> {
    const PINS: bool = true;

    fn byte(&mut self, byte: u8) {
        self.0.byte(byte);
    }

    fn unsigned(&mut self, number: u64) {
        self.0.unsigned(number);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.0.bytes(bytes);
    }

    fn enter(&mut self, level: Level) -> bool {
        self.0.enter(level)
    }

    fn leave(&mut self, level: Level) {
        self.0.leave(level);
    }
}
