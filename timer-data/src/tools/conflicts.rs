//! What two mods disagree on.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::ids::{Ids, child_name};
use crate::patch::outline::{Entry, Outline};
use crate::patch::overlap::{Overlap, overlaps};
use crate::patch::write::Writer;
use crate::report::shortened;

/// By id, what a layer above the base says and a later one undoes.
pub(super) fn conflicts<'a>(
    outline: &'a Outline,
    writer: &'a Writer<'_>,
    ids: &'a Ids,
) -> impl Iterator<Item = (u32, Overlap)> {
    // An id's own list of entries forgets those before a child's removal.
    let mut by_id = BTreeMap::<_, Vec<_>>::new();
    for entry in outline.entries.iter().filter(|it| it.layer > 0) {
        by_id.entry(entry.id).or_default().push(entry);
    }
    by_id.into_iter().flat_map(move |(id, mut entries)| {
        // Inheritance has left copies.
        entries.sort_by_key(|entry| (entry.place.file, entry.place.at));
        entries.dedup_by_key(|entry| (entry.place.file, entry.place.at));
        let count = entries.len();
        (0..count)
            .flat_map(move |first| (first..count).map(move |second| [first, second]))
            .map(move |pair| pair.map(|at| entries[at]))
            .filter(|[earlier, later]| earlier.layer < later.layer)
            .flat_map(move |pair| between(outline, writer, ids.name(id), pair))
            .map(move |conflict| (id, conflict))
    })
}

fn between(outline: &Outline, writer: &Writer<'_>, id: &str, both: [&Entry; 2]) -> Vec<Overlap> {
    let [earlier, later] = both;
    let is_removed = |entry: &Entry| matches!(entry.child_of, Some((_, false)));
    let is_added_again = child_name(id).is_none()
        && outline.get(earlier.id).is_some_and(|it| it.layer == earlier.layer)
        && later.parents.is_some()
        && !later.is_if_present;
    let mut found = overlaps(outline, writer, id, both);
    found.retain(|it| it.is_overridden);
    if is_added_again || is_removed(earlier) != is_removed(later) {
        let places = both.map(|entry| entry.place);
        found.insert(0, Overlap { path: shortened(id), places, is_overridden: true });
    }
    found
}
