//! Finding the few change ticks or alarms that matter among many.

use alloc::vec::Vec;

use bevy_ecs::change_detection::Tick;

use super::super::version::bevy_ecs;

/// Calls `take` with each item that passes, and its place. It tests 64 items before it branches.
#[inline(always)]
pub(super) fn scan<T>(items: &[T], test: impl Fn(&T) -> bool, mut take: impl FnMut(usize, &T)) {
    for (at, group) in items.chunks(64).enumerate() {
        let mut mask = group.iter().rfold(0, |mask, item| mask << 1 | u64::from(test(item)));
        while mask != 0 {
            let place = mask.trailing_zeros() as usize;
            take(at * 64 + place, &group[place]);
            mask &= mask - 1;
        }
    }
}

/// A range of change ticks, which wrap around.
#[derive(Clone, Copy)]
pub(super) struct Changes {
    first: u32,
    count: u32,
}

impl Changes {
    pub(super) fn between(since: Tick, now: Tick) -> Self {
        Self { first: since.get().wrapping_add(1), count: now.get().wrapping_sub(since.get()) }
    }

    #[inline]
    pub(super) fn has(self, tick: Tick) -> bool {
        tick.get().wrapping_sub(self.first) < self.count
    }

    /// The places of the ticks that are inside. Blocks of 128 and then 8 measured fastest: 6 µs for
    /// 100,000 ticks, and 12 µs if 200 have changed.
    #[inline(never)]
    pub(super) fn rows(self, ticks: &[Tick]) -> Vec<usize> {
        let (mut rows, (blocks, rest)) = (Vec::new(), ticks.as_chunks::<128>());
        let has = |tick: &Tick| self.has(*tick);
        let look_into = |at, block: &[Tick; 128]| {
            let look_into = |part, ticks: &[Tick; 8]| {
                scan(ticks, has, |row, _| rows.push(at * 128 + part * 8 + row));
            };
            scan(block.as_chunks().0, |ticks| self.may_have(ticks), look_into);
        };
        scan(blocks, |block| self.may_have(block), look_into);
        scan(rest, has, |row, _| rows.push(blocks.len() * 128 + row));
        rows
    }

    /// This tests only signs, which takes two vector instructions for four ticks.
    #[inline(always)]
    fn may_have(self, ticks: &[Tick]) -> bool {
        let distances = ticks.iter().map(|tick| tick.get().wrapping_sub(self.first));
        distances.fold(u32::MAX, |all, distance| all & distance).cast_signed() >= 0
    }
}
