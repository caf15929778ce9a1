//! The values that two entries of one id both set.

use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::codec::Decoder;
use timer_schema::Value;

use super::outline::{Entry, Outline};
use super::target::{Step, Target};
use super::write::Writer;
use super::{Edit, Patch, Patches, REMOVED, Setting, WHOLE};
use crate::components::inside_options;
use crate::report::Position;

/// A value that two entries both set.
pub(crate) struct Overlap {
    pub path: String,
    /// Where the earlier and the later entry set it.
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
        if let Some(change) = patches.settings(a).iter().find(|it| it.part >= REMOVED)
            && let Some(before) = before
        {
            // A later index may name an item that the earlier entry has moved, or has added.
            let first = if change.part == REMOVED { 0 } else { self.length(before, target) };
            for item in patches.settings(b).iter().filter(|it| (first..WHOLE).contains(&it.part)) {
                self.add(&target.part(item.part), [change.at, item.at], true);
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
                !is_empty && patches.settings(b).iter().any(sets)
            }
            _ if matches!(patches.edit(b), Some(Edit::Relative(..))) => false,
            (Patch::Whole(_), Patch::Whole(_)) => patches.bytes(a) != patches.bytes(b),
            (Patch::Timer(first), Patch::Timer(second)) => first.over(b) != second.over(a),
            _ => a != b,
        };
        self.add(target, both.map(|it| it.at), is_overridden);
    }

    /// How many items a list has, which unless it is set are those of its default.
    fn length(&self, list: Patch, Target { schema, ty, field, .. }: &Target<'_>) -> u32 {
        let value = Value::read(schema, *ty, &mut Decoder::new(self.patches.bytes(list))).ok();
        let list = value.as_ref().or_else(|| schema.default_of((*field)?));
        list.and_then(inside_options)
            .and_then(Value::as_items)
            .map_or(0, |items| items.len() as u32)
    }
}
