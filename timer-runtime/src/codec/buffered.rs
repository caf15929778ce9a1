//! Writes a whole state through a small buffer of a fixed size.
//!
//! One comparison with a constant then proves that a number fits, where [`Encoder`](super::Encoder)
//! checks a range against its vector. Saving takes about 15% less time that way.

use alloc::vec::Vec;

use super::error::DecodeError;
use super::limits::{Headroom, Level};
use super::sink::{Sink, start_unsigned};
use crate::save::Save;

/// The buffer is emptied once it holds more than this.
const FULL: usize = 2048;
/// The longest single store.
const SLACK: usize = 32;

/// Appends the state's bytes. It fails if they could not be read back.
pub fn append<S: Save>(state: &S, bytes: &mut Vec<u8>) -> Result<(), DecodeError> {
    let buffer = &mut [0; FULL + SLACK];
    let mut out =
        Buffered { buffer, length: 0, bytes, headroom: Headroom::LIMITED, went_too_deep: false };
    state.encode(&mut out);
    extend(out.bytes, &out.buffer[..out.length]);
    if out.went_too_deep { Err(DecodeError::TOO_DEEP) } else { Ok(()) }
}

struct Buffered<'a> {
    buffer: &'a mut [u8; FULL + SLACK],
    length: usize,
    bytes: &'a mut Vec<u8>,
    headroom: Headroom,
    went_too_deep: bool,
}

impl Buffered<'_> {
    /// Stores all of `bytes`, which fit in the slack, and keeps the first `kept`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, bytes: &[u8], kept: usize) {
        let mut start = self.length;
        if start > FULL {
            flush(self.bytes, self.buffer, start);
            start = 0;
        }
        self.buffer[start..][..bytes.len()].copy_from_slice(bytes);
        self.length = start + kept;
    }
}

#[cold]
fn flush(bytes: &mut Vec<u8>, buffer: &[u8; FULL + SLACK], length: usize) {
    extend(bytes, &buffer[..length]);
}

/// Grows by half, not double, since a save may be the largest allocation that a game makes.
fn extend(bytes: &mut Vec<u8>, more: &[u8]) {
    if bytes.capacity() - bytes.len() < more.len() {
        bytes.reserve_exact(more.len() + bytes.len() / 2);
    }
    bytes.extend_from_slice(more);
}

impl Sink for Buffered<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn byte(&mut self, byte: u8) {
        self.put(&[byte], 1);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unsigned(&mut self, number: u64) {
        let (word, length) = start_unsigned(number, self);
        self.put(&word.to_le_bytes(), length);
    }

    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        if bytes.len() <= SLACK {
            return self.put(bytes, bytes.len());
        }
        flush(self.bytes, self.buffer, core::mem::take(&mut self.length));
        extend(self.bytes, bytes);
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
}
