//! The bytes of a value. `docs/save-format.md` describes them.
//!
//! Every value takes at least one byte, so a length can be checked against the input that is left.
//!
//! Optimized builds always inline the small steps: the cursor then stays in registers through a
//! whole struct, where each call would pass it through memory.

mod buffered;
mod checksum;
mod decoder;
mod encoder;

pub use buffered::append;
pub use checksum::Checksum;
pub use decoder::{DecodeError, Decoder};
pub use encoder::Encoder;

/// How deep records may nest, and collections too.
pub const MAX_DEPTH: u32 = 64;

/// The most memory that reading so many bytes may allocate, unless the caller sets another limit.
///
/// Real saves need up to about 40 times their size as dynamic values. One byte of a crafted file can
/// stand for kilobytes.
pub fn default_memory_limit(input_size: usize) -> u64 {
    (input_size as u64).saturating_mul(64).max(2 << 30)
}

/// The two kinds of nesting, each of which has its own depth.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// A struct, tuple or enum.
    Record,
    /// An array, list, set, map, or an option that holds something.
    Collection,
}

/// The levels that may still be entered.
#[derive(Clone, Copy, Debug)]
struct Headroom([u32; 2]);

impl Headroom {
    const LIMITED: Self = Self([MAX_DEPTH; 2]);
    const UNLIMITED: Self = Self([u32::MAX; 2]);

    #[inline]
    fn enter(&mut self, level: Level) -> bool {
        let left = &mut self.0[level as usize];
        let has_room = *left > 0;
        if has_room {
            *left -= 1;
        }
        has_room
    }

    #[inline]
    fn leave(&mut self, level: Level) {
        self.0[level as usize] += 1;
    }
}

/// Starts a variable-length number. Gives a word, and how many of its bytes must follow.
///
/// The first byte's low bits give the length, so neither side loops or branches on it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn start_unsigned(number: u64, out: &mut impl Sink) -> (u64, usize) {
    if number >> 53 != 0 {
        out.byte(7);
        return (number, 8);
    }
    // Some processors count leading zeros slowly, and trailing ones quickly.
    let extra = (number << 3 | 1).swap_bytes().trailing_zeros() >> 3 ^ 7;
    (number << 3 | u64::from(extra), extra as usize + 1)
}

/// What a value is written into: bytes or a checksum.
pub trait Sink {
    /// One raw byte.
    fn byte(&mut self, byte: u8);
    /// A variable-length unsigned number.
    fn unsigned(&mut self, number: u64);
    /// A variable-length, zigzag-encoded number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn signed(&mut self, number: i64) {
        self.unsigned((number << 1 ^ number >> 63) as u64);
    }
    /// Eight bytes that would not shrink, such as a hash.
    #[inline]
    fn word(&mut self, word: u64) {
        self.bytes(&word.to_le_bytes());
    }
    /// Raw bytes, with no length.
    fn bytes(&mut self, bytes: &[u8]);
    /// Enters a nested level. If it returns false the level must be skipped, and not left.
    fn enter(&mut self, level: Level) -> bool;
    /// Leaves a nested level.
    fn leave(&mut self, level: Level);

    /// An unsigned and then a signed number, which a checksum takes in one step.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pair(&mut self, first: u64, second: i64) {
        self.unsigned(first);
        self.signed(second);
    }

    /// A length and UTF-8.
    #[inline]
    fn text(&mut self, text: &str) {
        self.unsigned(text.len() as u64);
        self.bytes(text.as_bytes());
    }

    /// The byte that stands for a struct, tuple or array with nothing in it.
    #[inline]
    fn empty(&mut self) {
        self.byte(0);
    }
}
