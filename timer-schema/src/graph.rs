//! Following the links between types.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use timer_runtime::schema::{Type, TypeId};

/// The types that a type refers to, in order.
pub fn links(ty: &Type) -> Vec<TypeId> {
    let mut links = Vec::new();
    ty.clone().for_each_link(|link| links.push(*link));
    links
}

/// `starts`, and all that `next` leads to from them.
pub fn reachable<T: Copy + Ord>(starts: Vec<T>, next: &dyn Fn(T) -> Vec<T>) -> BTreeSet<T> {
    let (mut found, mut waiting) = (BTreeSet::new(), starts);
    while let Some(id) = waiting.pop() {
        if found.insert(id) {
            waiting.append(&mut next(id));
        }
    }
    found
}
