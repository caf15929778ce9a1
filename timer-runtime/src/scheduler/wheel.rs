//! A hierarchical timing wheel, which sorts slots by the notch of time that each is due in.
//!
//! A bucket is a vector of eight-byte marks, not a linked list of entries, so filling and spreading
//! one reads memory in order and leaves the entries alone.

use alloc::vec::Vec;
use core::mem;

const DIGIT_BITS: u32 = 6;
const BUCKETS: usize = 1 << DIGIT_BITS;
/// A bucket this small is cheaper to sort than to spread over the levels below.
const FEW: usize = 48;
/// A bucket keeps room for no more marks than this until its next turn.
const KEPT_ROOM: usize = 1 << 12;

/// A slot that was due in some notch when the mark was made.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    /// The notch's low bits. Its bucket implies the rest, on all but the highest levels.
    low: u32,
    pub(super) slot: u32,
}

/// What the wheel asks about the slots that it has marked.
pub(super) trait Marked {
    /// The notch of the entry that a slot holds now.
    fn notch_of(&self, slot: u32) -> Option<u64>;

    /// May drop stale marks from a bucket that is being opened.
    fn thin(&self, bucket: &mut Vec<Mark>);
}

#[derive(Clone)]
struct Level {
    /// A bit for each bucket that holds something.
    occupied: u64,
    buckets: [Vec<Mark>; BUCKETS],
}

/// A mark lies on the level of the highest digit in which its notch differs from the cursor.
#[derive(Clone, Default)]
pub(super) struct Wheel {
    /// No mark lies before this notch.
    cursor: u64,
    levels: Vec<Level>,
    len: usize,
}

impl Wheel {
    #[inline]
    pub(super) fn cursor(&self) -> u64 {
        self.cursor
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Puts the cursor of an empty wheel anywhere.
    pub(super) fn start_at(&mut self, notch: u64) {
        debug_assert_eq!(self.len, 0);
        self.cursor = notch;
    }

    /// Marks a slot in a notch that is not before the cursor.
    #[inline(always)]
    pub(super) fn push(&mut self, slot: u32, notch: u64) {
        self.len += 1;
        let height = ((notch ^ self.cursor) | 1).ilog2() / DIGIT_BITS;
        let digit = (notch >> (height * DIGIT_BITS)) as usize % BUCKETS;
        let level = match self.levels.get_mut(height as usize) {
            Some(level) => level,
            None => self.grow(height as usize),
        };
        level.occupied |= 1 << digit;
        level.buckets[digit].push(Mark { low: notch as u32, slot });
    }

    #[cold]
    fn grow(&mut self, height: usize) -> &mut Level {
        let empty = || Level { occupied: 0, buckets: [const { Vec::new() }; BUCKETS] };
        self.levels.resize_with(height + 1, empty);
        &mut self.levels[height]
    }

    /// Moves the earliest marks into an empty `batch`, in no order, and the cursor to the last of
    /// them. Small buckets that are near go together, so that their entries are fetched at once.
    pub(super) fn take_earliest(&mut self, batch: &mut Vec<Mark>, slots: &impl Marked) {
        while let Some(height) = self.levels.iter().position(|level| level.occupied != 0) {
            let level = &mut self.levels[height];
            let digit = level.occupied.trailing_zeros() as usize;
            let has_room = height <= 1 && batch.len() + level.buckets[digit].len() <= FEW;
            if !batch.is_empty() && !has_room {
                return;
            }
            level.occupied &= !(1 << digit);
            let mut marks = mem::take(&mut level.buckets[digit]);
            self.len -= marks.len();
            slots.thin(&mut marks);

            let bits = height as u32 * DIGIT_BITS;
            let start = (self.cursor >> bits & !(BUCKETS as u64 - 1) | digit as u64) << bits;
            let notch = |mark: &Mark| start | u64::from(mark.low);
            self.cursor = start;
            if bits > u32::BITS {
                self.spread_far(&marks, bits, slots);
            } else if height == 0 || marks.len() <= FEW {
                self.cursor = marks.iter().map(notch).fold(start, u64::max);
                batch.extend_from_slice(&marks);
            } else {
                self.spread(&marks, height - 1);
            }
            if marks.capacity() <= KEPT_ROOM {
                marks.clear();
                self.levels[height].buckets[digit] = marks;
            }
        }
    }

    /// Deals a bucket out over the empty level below it. Those in that level's first bucket might
    /// lie lower still, but it is the next to be opened.
    fn spread(&mut self, marks: &[Mark], height: usize) {
        let (level, bits) = (&mut self.levels[height], height as u32 * DIGIT_BITS);
        let mut occupied = 0;
        for mark in marks {
            let digit = (mark.low >> bits) as usize % BUCKETS;
            occupied |= 1 << digit;
            level.buckets[digit].push(*mark);
        }
        level.occupied = occupied;
        self.len += marks.len();
    }

    /// Spreads a bucket that is too long for its marks to say where in it they lie.
    #[cold]
    fn spread_far(&mut self, marks: &[Mark], bits: u32, slots: &impl Marked) {
        for Mark { slot, .. } in marks {
            if let Some(notch) = slots.notch_of(*slot)
                && notch >> bits == self.cursor >> bits
            {
                self.push(*slot, notch);
            }
        }
    }
}
