//! How deep values may nest, and how much memory they may take.

/// How deep records may nest, and collections too.
pub const MAX_DEPTH: u32 = 64;

/// The most memory that reading so many bytes may allocate, unless the caller sets another limit.
///
/// Real saves need up to about 40 times their size as dynamic values. One byte of a crafted file can
/// stand for kilobytes.
pub fn default_memory_limit(input_size: usize) -> u64 {
    (input_size as u64).saturating_mul(64).max(2 << 30)
}

/// The memory that one allocation of `count` values takes, at most.
#[inline]
pub(super) fn allocation<T>(count: usize) -> u64 {
    // What a typical allocator adds to each block.
    let overhead = if count == 0 { 0 } else { 32 };
    (count as u64).saturating_mul(size_of::<T>() as u64).saturating_add(overhead)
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
pub(super) struct Headroom([u32; 2]);

impl Headroom {
    pub(super) const LIMITED: Self = Self([MAX_DEPTH; 2]);
    pub(super) const UNLIMITED: Self = Self([u32::MAX; 2]);

    #[inline]
    pub(super) fn enter(&mut self, level: Level) -> bool {
        let left = &mut self.0[level as usize];
        let has_room = *left > 0;
        if has_room {
            *left -= 1;
        }
        has_room
    }

    #[inline]
    pub(super) fn leave(&mut self, level: Level) {
        self.0[level as usize] += 1;
    }
}
