//! The ancestors of a prototype that has several parents.

use alloc::vec;
use alloc::vec::Vec;
use core::mem::replace;

use crate::ids::child_name;
use crate::limits::{MAX_ANCESTOR_VISITS, TOO_MANY_ANCESTORS};
use crate::patch::outline::Outline;
use crate::patch::write::Written;

/// Finds ancestors, each once.
#[derive(Default)]
pub(super) struct Ancestry {
    /// For each id, the last prototype among whose ancestors it was found.
    found_for: Vec<u32>,
    visits: usize,
}

fn replaces_extends(outline: &Outline, id: u32) -> bool {
    outline.get(id).is_some_and(|it| it.replaces_extends)
}

/// The parent whose result a prototype starts from.
pub(super) fn first_parent(outline: &Outline, id: u32) -> Option<u32> {
    Some(outline.parents_of(id).first()?.id).filter(|_| !replaces_extends(outline, id))
}

impl Ancestry {
    /// The ancestors of `id` that its [`first_parent`] does not bring, each after its own parents.
    pub(super) fn mixins(&mut self, outline: &Outline, id: u32) -> Written<Vec<u32>> {
        let (mut mixins, skipped) = (Vec::new(), usize::from(first_parent(outline, id).is_some()));
        if outline.parents_of(id).len() <= skipped {
            return Ok(mixins);
        }
        self.found_for.resize(outline.ids.len(), u32::MAX);
        self.found_for[id as usize] = id;
        // Each open ancestor, how many of its parents have been visited, and whether its `extends` counts.
        let mut walk = vec![(id, 0, true)];
        while let Some((ancestor, visited, extends)) = walk.pop() {
            self.visits += 1;
            match outline.parents_of(ancestor).get(visited) {
                _ if self.visits > MAX_ANCESTOR_VISITS => return Err(TOO_MANY_ANCESTORS.into()),
                Some(parent) => {
                    walk.push((ancestor, visited + 1, extends));
                    let is_child = child_name(outline.ids.name(parent.id)).is_some();
                    if (extends || is_child)
                        && replace(&mut self.found_for[parent.id as usize], id) != id
                    {
                        let is_replaced = !extends || replaces_extends(outline, ancestor);
                        walk.push((parent.id, 0, !(is_child && is_replaced)));
                    }
                }
                None => {
                    mixins.extend(walk.first().filter(|root| root.1 > skipped).map(|_| ancestor))
                }
            }
        }
        Ok(mixins)
    }
}
