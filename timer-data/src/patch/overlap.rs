//! The values that two entries of one id both set.

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use timer_runtime::codec::Decoder;
use timer_schema::{Type, Value};

use super::outline::{Entry, Outline};
use super::target::{Step, Target};
use super::write::Writer;
use super::{APPENDED, Edit, Patch, Patches, REMOVED, Setting, WHOLE};
use crate::components::inside_options;
use crate::report::Position;

/// A value that two entries both set.
pub(crate) struct Overlap {
    pub path: String,
    /// Where it is set by the entry that loses, which is usually the earlier, and by the other.
    pub places: [Position; 2],
    /// Whether the later one undoes the earlier, as opposed to repeating it or building on it.
    pub is_overridden: bool,
}

pub(crate) fn overlaps(
    outline: &Outline,
    writer: &Writer<'_>,
    id: &str,
    entries @ [earlier, later]: [&Entry; 2],
) -> Vec<Overlap> {
    let (places, target) = (entries.map(|it| it.place), Target::prototype(writer.schema, id));
    let mut search = Search { patches: &writer.patches, places, found: Vec::new() };
    let ids = |run: super::Run| outline.parents[run.range()].iter().map(|parent| parent.id);
    let differing = [
        ("extends", earlier.parents.zip(later.parents).is_some_and(|(a, b)| ids(a).ne(ids(b)))),
        ("abstract", earlier.is_abstract.zip(later.is_abstract).is_some_and(|(a, b)| a != b)),
    ];
    for (key, _) in differing.into_iter().filter(|(_, differs)| *differs) {
        search.add(&target.join(Step::Name(key)), places.map(|place| place.at), true);
    }
    let before = (earlier.layer < later.layer).then_some(earlier.inherited);
    for first in [earlier.reset, earlier.patch] {
        for second in [later.reset, later.patch] {
            search.parts([first, second], before, &target);
        }
    }
    search.found
}

struct Search<'a> {
    patches: &'a Patches,
    places: [Position; 2],
    found: Vec<Overlap>,
}

impl Search<'_> {
    fn add(&mut self, target: &Target<'_>, at: [u32; 2], is_overridden: bool) {
        let places = [0, 1].map(|side| Position { at: at[side], ..self.places[side] });
        self.found.push(Overlap { path: target.path(self.patches), places, is_overridden });
    }

    /// `before` is what the earlier entry found in the value, if the later one is in another layer.
    fn parts(&mut self, [a, b]: [Patch; 2], before: Option<Patch>, target: &Target<'_>) {
        let patches = self.patches;
        // `[+]` and `[-]` set nothing.
        for first in patches.settings(a).iter().filter(|it| it.part < REMOVED) {
            if let Some(second) = patches.setting(b, first.part) {
                let before = before.map(|it| patches.part(it, first.part).unwrap_or_default());
                self.compare([*first, second], before, &target.part(first.part));
            }
        }
        if let (Some(before), Type::List(_)) = (before, target.shape())
            && pairs(patches.settings(a), patches.settings(b)).next().is_some()
        {
            self.lists([a, b], before, target);
        }
    }

    /// Compares what two layers remove and append with each other, and with the indices that they set.
    fn lists(&mut self, [a, b]: [Patch; 2], before: Patch, target: &Target<'_>) {
        let patches = self.patches;
        let before =
            self.items(before, target).or_else(|| texts(target.schema.default_of(target.field?)?));
        let (before, plain) = (before.unwrap_or_default(), target.of_type(target.inner()));
        let [[removed, appended], [removed_later, appended_later]] = [a, b].map(|side| {
            let items = |part| self.items(patches.items(side, part), &plain).unwrap_or_default();
            [REMOVED, APPENDED].map(|part| BTreeSet::from_iter(items(part)))
        });
        let first_moved = before.iter().position(|item| removed.contains(item));
        for (earlier, later) in pairs(patches.settings(a), patches.settings(b)) {
            let is_undone = match (earlier.part, later.part) {
                (WHOLE, _) | (_, WHOLE) | (REMOVED, REMOVED) | (APPENDED, APPENDED) => false,
                (APPENDED, REMOVED) => !appended.is_disjoint(&removed_later),
                (REMOVED, APPENDED) => !removed.is_disjoint(&appended_later),
                // The index names another item than it did, or one that the earlier layer has added.
                (REMOVED, index) => first_moved.is_some_and(|it| it <= index as usize),
                (APPENDED, index) => index as usize >= before.len(),
                // The item that is to go has another value by now.
                (index, REMOVED) => {
                    before.get(index as usize).is_some_and(|item| removed_later.contains(item))
                }
                _ => false,
            };
            if is_undone {
                self.add(&target.part(earlier.part.min(later.part)), [earlier.at, later.at], true);
                if earlier.part < WHOLE {
                    // The later removal is the one that is lost.
                    self.found.last_mut().into_iter().for_each(|it| it.places.reverse());
                }
            }
        }
    }

    fn compare(&mut self, both: [Setting; 2], before: Option<Patch>, target: &Target<'_>) {
        let (patches, [a, b]) = (self.patches, both.map(|it| it.patch));
        let is_partial = |it| matches!(it, Patch::Parts(_)) && patches.part(it, WHOLE).is_none();
        let is_overridden = match (a, b) {
            _ if is_partial(a) && is_partial(b) && target.can_merge([a, b], patches) => {
                return self.parts([a, b], before, target);
            }
            // An item undoes a part of a whole collection, unless it only adds or is relative.
            _ if is_partial(b) && target.is_collection() => {
                let sets = |it: &Setting| {
                    it.part < WHOLE
                        && it.patch != Patch::Present
                        && !patches.needs_earlier(it.patch)
                };
                let is_empty = a == Patch::Reset || patches.bytes(a) == [0];
                !is_empty && patches.settings(b).iter().any(sets) && !self.keeps_items(b, a, target)
            }
            (Patch::Parts(_), Patch::Whole(_)) if is_partial(a) && target.is_collection() => {
                !self.keeps_items(a, b, target)
            }
            _ if matches!(patches.edit(b), Some(Edit::Relative(..))) => false,
            (Patch::Whole(_), Patch::Whole(_)) => patches.bytes(a) != patches.bytes(b),
            (Patch::Timer(first), Patch::Timer(second)) => first.over(b) != second.over(a),
            _ => a != b,
        };
        self.add(target, both.map(|it| it.at), is_overridden);
    }

    /// Whether a whole list or array has each item that `patch` sets, just as that sets it.
    fn keeps_items(&self, patch: Patch, list: Patch, target: &Target<'_>) -> bool {
        let items = self.items(list, target).unwrap_or_default();
        self.patches.settings(patch).iter().all(|it| {
            let set = self.value(it.patch, &target.part(it.part)).map(|it| it.to_string());
            items.get(it.part as usize).is_some_and(|item| Some(item) == set.as_ref())
        })
    }

    fn items(&self, list: Patch, target: &Target<'_>) -> Option<Vec<String>> {
        texts(&self.value(list, target)?)
    }

    fn value(&self, whole: Patch, target: &Target<'_>) -> Option<Value> {
        Value::read(target.schema, target.ty, &mut Decoder::new(self.patches.bytes(whole))).ok()
    }
}

/// The items of a list as they are printed, since values have no order to search by.
fn texts(list: &Value) -> Option<Vec<String>> {
    Some(inside_options(list)?.as_items()?.iter().map(Value::to_string).collect())
}

/// Each pair of settings of which one at least is `[+]` or `[-]`.
fn pairs<'s>(
    a: &'s [Setting],
    b: &'s [Setting],
) -> impl Iterator<Item = (&'s Setting, &'s Setting)> {
    let changes = &b[b.partition_point(|it| it.part < REMOVED)..];
    a.iter().flat_map(move |it| {
        if it.part < REMOVED { changes } else { b }.iter().map(move |other| (it, other))
    })
}
