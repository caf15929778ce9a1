//! Which item of a list an index names.
//!
//! A child's entry applies after all layers of its parent, but its writer knew only the layers up to
//! its own. So its indices do not count what later ones have appended, and do count what they removed.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::iter;

use crate::limits::RECORD_BYTES;
use crate::patch::{Patch, Patches, Setting, WHOLE};

#[derive(Clone, Copy, PartialEq)]
struct Slot {
    /// The layer that added the item.
    added: u32,
    /// The layer that removed it, and its value then.
    removed: Option<(u32, Patch)>,
}

/// Every item that a list has had, in order.
pub(super) struct History(Vec<Slot>);

/// By where its bytes start, each list whose length a layer above the base has changed. Equal slots
/// are counted, since every descendant that edits the list has a history of its own.
#[derive(Default)]
pub(super) struct Histories(BTreeMap<usize, Vec<(Slot, u32)>>);

impl Histories {
    pub(super) fn of(&self, list: Patch) -> Option<History> {
        let Patch::Whole(run) = list else { return None };
        let counted = self.0.get(&run.range().start)?.iter();
        Some(History(
            counted.flat_map(|&(slot, count)| iter::repeat_n(slot, count as usize)).collect(),
        ))
    }

    pub(super) fn keep(&mut self, list: Patch, history: History, patches: &mut Patches) {
        let is_changed = |it: &Slot| it.added > 0 || it.removed.is_some_and(|(layer, _)| layer > 0);
        if let (Patch::Whole(run), true) = (list, history.0.iter().any(is_changed)) {
            let equals = history.0.chunk_by(Slot::eq);
            let counted = Vec::from_iter(equals.map(|slots| (slots[0], slots.len() as u32)));
            patches.overhead += RECORD_BYTES + size_of_val(&counted[..]);
            self.0.insert(run.range().start, counted);
        }
    }
}

impl History {
    /// That of a list which no layer has changed.
    pub(super) fn plain(length: usize) -> Self {
        Self(alloc::vec![Slot { added: 0, removed: None }; length])
    }

    /// The list's items, and a patch from `layer` with its indices among those. An item that it sets
    /// comes back if a later layer has removed it, since a child's own value wins.
    pub(super) fn align(
        &mut self,
        [items, patch]: [Patch; 2],
        layer: u32,
        patches: &mut Patches,
    ) -> [Patch; 2] {
        let (start, mut there, mut places) = (patches.open.len(), items.settings(), Vec::new());
        for slot in &mut self.0 {
            let is_known = slot.added <= layer && slot.removed.is_none_or(|(by, _)| by > layer);
            let is_set = is_known && patches.part(patch, places.len() as u32).is_some();
            let item = match slot.removed.take_if(|_| is_set) {
                Some((_, value)) => Some(value),
                None if slot.removed.is_some() => None,
                None => there.next().map(|at| patches.settings[at].patch),
            };
            let place = (patches.open.len() - start) as u32;
            places.extend(is_known.then_some(place));
            patches.open.extend(item.map(|item| Setting::unwritten(place, item)));
        }
        let items = patches.close(start);
        for at in patch.settings() {
            let Setting { part, .. } = patches.settings[at];
            let past_end =
                || (part - places.len() as u32).saturating_add(items.settings().len() as u32);
            let part = match places.get(part as usize) {
                _ if part >= WHOLE => part,
                place => place.copied().unwrap_or_else(past_end).min(WHOLE - 1),
            };
            patches.open.push(Setting { part, ..patches.settings[at] });
        }
        [items, patches.close(start)]
    }

    /// Notes what `layer` has done. `removed` has, for each item that was there or that the layer has
    /// set past the end, its value if it is now gone.
    pub(super) fn note(&mut self, layer: u32, removed: &[Option<Patch>], appended: usize) {
        let new = Slot { added: layer, removed: None };
        let length = self.0.iter().filter(|slot| slot.removed.is_none()).count();
        self.0.extend(iter::repeat_n(new, removed.len().saturating_sub(length)));
        for (slot, value) in self.0.iter_mut().filter(|slot| slot.removed.is_none()).zip(removed) {
            slot.removed = value.map(|value| (layer, value));
        }
        self.0.extend(iter::repeat_n(new, appended));
    }
}
