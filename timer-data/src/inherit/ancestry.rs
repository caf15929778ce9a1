//! The ancestors of a prototype that has several parents.

use alloc::vec;
use alloc::vec::Vec;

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

impl Ancestry {
    /// The ancestors that only the later parents of `id` bring, each after its own parents.
    pub(super) fn mixins(&mut self, outline: &Outline, id: u32) -> Written<Vec<u32>> {
        let mut mixins = Vec::new();
        if outline.parents_of(id).len() < 2 {
            return Ok(mixins);
        }
        self.found_for.resize(outline.ids.len(), u32::MAX);
        self.found_for[id as usize] = id;
        let mut walk = vec![(id, 0)];
        while let Some((ancestor, visited)) = walk.pop() {
            self.visits += 1;
            match outline.parents_of(ancestor).get(visited) {
                _ if self.visits > MAX_ANCESTOR_VISITS => return Err(TOO_MANY_ANCESTORS.into()),
                Some(parent) => {
                    walk.push((ancestor, visited + 1));
                    if core::mem::replace(&mut self.found_for[parent.id as usize], id) != id {
                        walk.push((parent.id, 0));
                    }
                }
                None => mixins
                    .extend(walk.first().filter(|(_, parents)| *parents > 1).map(|_| ancestor)),
            }
        }
        Ok(mixins)
    }
}
