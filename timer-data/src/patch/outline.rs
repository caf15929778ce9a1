//! The prototypes as the files define them, and the parents and references between them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::num::NonZeroU32;

use super::edit::Edit;
use super::{Patch, Run};
use crate::ids::Ids;
use crate::report::{Position, Report, quoted, shortened};

/// What one layer says about one id.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub id: u32,
    pub place: Position,
    pub layer: u32,
    /// Its `reset` list, and then its values.
    pub reset: Patch,
    pub patch: Patch,
    pub has_edits: bool,
    /// What `patch` was applied to, after inheritance.
    pub inherited: Patch,
    /// The id's entry in a later layer.
    pub next: Option<NonZeroU32>,
}

/// An id's entries together.
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    /// Where the first entry is.
    pub place: Position,
    pub is_abstract: bool,
    /// Whether it became abstract only in a later layer.
    pub is_withdrawn: bool,
    /// Its run of [`Outline::parents`].
    parents: Run,
    /// The numbers of its first and last entry.
    pub entries: [u32; 2],
    /// All that it sets and inherits, after inheritance.
    pub patch: Patch,
}

/// An id, where it was written as a parent or as a `prototype_ref`.
#[derive(Clone, Copy)]
pub(crate) struct Mention {
    pub id: u32,
    pub place: Position,
}

#[derive(Default)]
pub(crate) struct Outline {
    pub ids: Ids,
    /// By the number of the id. An id that was only mentioned has none.
    pub definitions: Vec<Option<Definition>>,
    pub entries: Vec<Entry>,
    pub edits: Vec<Edit>,
    pub parents: Vec<Mention>,
    /// The references to check once every file is read, each with its path.
    pub references: Vec<(Mention, String)>,
    /// The references in a `prototype_ref<Label>`, each with its path and the label's component.
    pub labelled: Vec<(Mention, String, u32)>,
}

impl Outline {
    pub(crate) fn get(&self, id: u32) -> Option<&Definition> {
        self.definitions.get(id as usize)?.as_ref()
    }

    /// Adds an entry, with its `extends` and `abstract` if it has them.
    pub(crate) fn define(
        &mut self,
        entry: Entry,
        parents: Option<Run>,
        is_abstract: Option<bool>,
        report: &mut Report,
    ) {
        let Entry { id, place, .. } = entry;
        let (number, name) = (self.entries.len() as u32, self.ids.name(id));
        self.entries.push(entry);
        self.definitions.resize(self.ids.len(), None);
        let Some(known) = &mut self.definitions[id as usize] else {
            if let Some(twin) = self.ids.twin(id) {
                let message = format!(
                    "this id has the same hash as {}: rename one",
                    quoted(self.ids.name(twin))
                );
                report.add(place.error(shortened(name), message));
            }
            self.definitions[id as usize] = Some(Definition {
                place,
                is_abstract: is_abstract.unwrap_or_default(),
                is_withdrawn: false,
                parents: parents.unwrap_or_default(),
                entries: [number; 2],
                patch: Patch::NO_FIELDS,
            });
            return;
        };
        let last = &mut self.entries[known.entries[1] as usize];
        if last.layer == entry.layer {
            let what = format!("the id {}", quoted(name));
            return report.add(place.repeat(last.place, shortened(name), &what));
        }
        (last.next, known.entries[1]) = (NonZeroU32::new(number), number);
        known.is_withdrawn |= !known.is_abstract && is_abstract == Some(true);
        known.is_abstract = is_abstract.unwrap_or(known.is_abstract);
        known.parents = parents.unwrap_or(known.parents);
    }

    /// Whether a later layer made a prototype abstract. Only the final values tell whether a
    /// reference to it is left.
    pub(crate) fn has_withdrawn(&self) -> bool {
        self.defined().any(|(_, definition)| definition.is_withdrawn)
    }

    pub(crate) fn defined(&self) -> impl Iterator<Item = (u32, &Definition)> {
        (0..).zip(&self.definitions).filter_map(|(id, known)| Some((id, known.as_ref()?)))
    }

    pub(crate) fn parents_of(&self, id: u32) -> &[Mention] {
        self.get(id).map_or(&[], |definition| &self.parents[definition.parents.range()])
    }

    /// The path of a prototype's `extends`, for a message.
    pub(crate) fn extends_path(&self, id: u32) -> String {
        shortened(self.ids.name(id)) + ".extends"
    }
}
