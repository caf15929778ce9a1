//! A 64-bit checksum of a value's fields, with one multiplication for each.

use super::limits::Level;
use super::sink::Sink;

const SEED: u64 = 0x243f_6a88_85a3_08d3;
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// A sink that keeps only a checksum. It finds accidents, not forgeries.
#[derive(Clone, Copy, Debug)]
pub struct Checksum(u64);

/// Both halves of the product, so that every bit of the inputs reaches the result.
#[inline]
fn fold(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}

impl Default for Checksum {
    #[inline]
    fn default() -> Self {
        Self(SEED)
    }
}

impl Checksum {
    /// The checksum of what was written.
    #[inline]
    pub fn finish(self) -> u64 {
        fold(self.0 ^ SEED, MULTIPLIER)
    }
}

impl Sink for Checksum {
    #[inline]
    fn word(&mut self, word: u64) {
        self.0 = fold(self.0 ^ word, MULTIPLIER);
    }

    #[inline]
    fn pair(&mut self, first: u64, second: i64) {
        self.0 = fold(self.0 ^ first, MULTIPLIER ^ second as u64);
    }

    #[inline]
    fn byte(&mut self, byte: u8) {
        self.word(byte.into());
    }

    #[inline]
    fn unsigned(&mut self, number: u64) {
        self.word(number);
    }

    #[inline]
    fn signed(&mut self, number: i64) {
        self.word(number as u64);
    }

    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for word in words {
            self.word(u64::from_le_bytes(*word));
        }
        if !rest.is_empty() {
            self.word(rest.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)));
        }
    }

    #[inline]
    fn enter(&mut self, _: Level) -> bool {
        true
    }

    #[inline]
    fn leave(&mut self, _: Level) {}
}
