//! What values are written into.

use super::limits::Level;

/// What a value is written into: bytes or a checksum.
pub trait Sink {
    /// Whether timers are written so that a load leaves them where they are.
    const PINS: bool = false;

    /// Whether values are written in the [fixed layout](super#the-fixed-layout).
    #[inline]
    fn has_fixed_layout(&self) -> bool {
        false
    }

    /// Notes a value that means nothing in a later run of the program.
    #[inline]
    fn only_for_this_run(&mut self, _reason: &'static str) {}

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

    /// Notes that reading the value back allocates `count` values at once.
    #[inline]
    fn spend<T>(&mut self, _count: usize) {}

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
