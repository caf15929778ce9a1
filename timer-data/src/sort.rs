//! A sort that is compiled once for all types, since each copy of the standard one slows a build.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::mem;

/// A stable sort.
pub(crate) fn sort_by<T>(items: &mut [T], order: impl Fn(&T, &T) -> Ordering) {
    let mut sources = sorted(items.len(), &|left, right| order(&items[left], &items[right]));
    for start in 0..sources.len() {
        let mut at = start;
        while sources[at] != start {
            let from = mem::replace(&mut sources[at], at);
            items.swap(at, from);
            at = from;
        }
        sources[at] = at;
    }
}

fn sorted(count: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<_> = (0..count).collect();
    places.sort_by(|left, right| order(*left, *right));
    places
}
