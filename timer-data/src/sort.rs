//! A sort that is compiled once for all types, since each copy of the standard one slows a build.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::mem;

/// A stable sort.
pub(crate) fn sort_by<T>(items: &mut [T], order: impl Fn(&T, &T) -> Ordering) {
    if items.is_sorted_by(|left, right| order(left, right).is_le()) {
        return;
    }
    let mut sources = sorted(items.len(), &|left, right| order(&items[left], &items[right]));
    for start in 0..sources.len() as u32 {
        let mut at = start;
        while sources[at as usize] != start {
            let from = mem::replace(&mut sources[at as usize], at);
            items.swap(at as usize, from as usize);
            at = from;
        }
        sources[at as usize] = at;
    }
}

/// Sorts by some bytes of each item. Their start is compared as a number, with no look into the item.
pub(crate) fn sort_by_bytes<T: Copy, B: AsRef<[u8]>>(items: &mut Vec<T>, bytes: impl Fn(&T) -> B) {
    let key = |(place, item): (u128, &T)| {
        let (mut start, bytes) = ([0; 16], bytes(item));
        let length = bytes.as_ref().len().min(12);
        start[..length].copy_from_slice(&bytes.as_ref()[..length]);
        u128::from_be_bytes(start) | place
    };
    let mut keys: Vec<_> = (0..).zip(&*items).map(key).collect();
    keys.sort_unstable();
    let item = |key: &u128| items[*key as u32 as usize];
    for tied in keys.chunk_by_mut(|left, right| left >> 32 == right >> 32) {
        sort_by(tied, |left, right| bytes(&item(left)).as_ref().cmp(bytes(&item(right)).as_ref()));
    }
    *items = keys.iter().map(item).collect();
}

fn sorted(count: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<u32> {
    let mut places: Vec<_> = (0..count as u32).collect();
    places.sort_by(|left, right| order(*left as usize, *right as usize));
    places
}
