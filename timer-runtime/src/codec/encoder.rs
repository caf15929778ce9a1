//! Writing bytes.

use alloc::vec::Vec;
use core::ops::Range;

use super::error::DecodeError;
use super::limits::{Headroom, Level, allocation};
use super::sink::Sink;

/// A sink that appends to a vector, in which what was written can be read at any time.
#[derive(Clone, Debug)]
pub struct Encoder {
    /// What was written, and then room. Unlike a vector's own length, ours stays in a register from one
    /// number to the next, which makes a save a fifth faster.
    buffer: Vec<u8>,
    length: usize,
    headroom: Headroom,
    went_too_deep: bool,
    spent: u64,
    has_fixed_layout: bool,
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
            length: bytes.len(),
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

    /// Sets whether it writes the [fixed layout](super#the-fixed-layout).
    pub(crate) fn with_fixed_layout(self, has_fixed_layout: bool) -> Self {
        Self { has_fixed_layout, ..self }
    }

    /// Runs `write`, and gives the bytes if they could be read back.
    pub(crate) fn whole(mut self, write: impl FnOnce(&mut Self)) -> Result<Vec<u8>, DecodeError> {
        write(&mut self);
        self.check().map(|()| self.into_bytes())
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
        &self.buffer[..self.length]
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
            Some(chunk) if length <= 32 => self.put(*chunk, 32 - length),
            _ => self.bytes(&source[..length]),
        }
    }

    /// Appends a bitset of `count` bits, in which `ones` are set. False if one is past its end.
    pub fn bits(&mut self, ones: &[u32], count: u32) -> bool {
        let (start, fits) = (self.length, ones.iter().all(|bit| *bit < count));
        if fits {
            (0..count.div_ceil(8)).for_each(|_| self.byte(0));
            ones.iter().for_each(|bit| self.buffer[start + *bit as usize / 8] |= 1 << (bit % 8));
        }
        fits
    }

    /// The bytes so far, to change them.
    #[inline]
    pub fn written_mut(&mut self) -> &mut [u8] {
        &mut self.buffer[..self.length]
    }

    /// Takes back all but the first `length` bytes.
    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    /// The buffer.
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.buffer.truncate(self.length);
        self.buffer
    }

    /// Stores all of `bytes` and takes back the last `spare`: a store of a fixed size is the fastest.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<const N: usize>(&mut self, bytes: [u8; N], spare: usize) {
        // The mask changes no length, and shows the compiler that the sum cannot overflow.
        let start = self.length & isize::MAX as usize;
        match self.buffer.get_mut(start..start + N) {
            Some(room) => room.copy_from_slice(&bytes),
            None => self.grow_with(&{ bytes }),
        }
        self.length = start + N - spare;
    }

    /// Stores bytes for which there is no room, and makes more. It leaves the length as it is.
    #[cold]
    #[inline(never)]
    fn grow_with(&mut self, bytes: &[u8]) {
        let end = self.length + bytes.len();
        self.buffer.truncate(self.length);
        if end > self.buffer.capacity() {
            // By half and not double, since a save may be the largest allocation that a game makes.
            self.buffer.reserve_exact(bytes.len() + 64 + self.length / 2);
        }
        self.buffer.extend_from_slice(bytes);
        // A little at a time, so that the zeros are still in the cache when they are overwritten.
        self.buffer.resize(self.buffer.capacity().min(end + end.clamp(64, 8192)), 0);
    }

    #[cold]
    #[inline(never)]
    fn start_whole_word(&mut self) {
        self.byte(7);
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
        self.put([byte], 0);
    }

    /// The first byte's low bits give the length, so neither side loops or branches on it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unsigned(&mut self, number: u64) {
        let (word, spare) = if number >> 53 == 0 {
            let word = number << 3 | 7;
            // Some processors count leading zeros slowly, and trailing ones quickly.
            let spare = word.swap_bytes().trailing_zeros() / 8;
            (word - u64::from(spare), spare as usize)
        } else {
            self.start_whole_word();
            (number, 0)
        };
        self.put(word.to_le_bytes(), spare);
    }

    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        match self.buffer[self.length..].get_mut(..bytes.len()) {
            Some(room) => room.copy_from_slice(bytes),
            None => self.grow_with(bytes),
        }
        self.length += bytes.len();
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
