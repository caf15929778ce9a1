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

fn sorted(count: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<u32> {
    let mut places: Vec<_> = (0..count as u32).collect();
    places.sort_by(|left, right| order(*left as usize, *right as usize));
    places
}
