//! The prototypes as the files define them, and the parents and references between them.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter;
use core::num::NonZeroU32;

use super::edit::Edit;
use super::{Patch, Run};
use crate::ids::Ids;
use crate::report::{Position, Report, quoted, shortened};

/// What one file or sheet says about one id.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub id: u32,
    pub place: Position,
    pub layer: u32,
    /// Its `extends`, as a run of [`Outline::parents`].
    pub parents: Option<Run>,
    pub is_abstract: Option<bool>,
    pub is_new: bool,
    /// Its `reset` list, and then its values.
    pub reset: Patch,
    pub patch: Patch,
    pub has_edits: bool,
    /// What `patch` was applied to, after inheritance.
    pub inherited: Patch,
    /// The id's entry in a later file.
    pub next: Option<NonZeroU32>,
}

impl Entry {
    /// One that says nothing yet.
    pub(crate) fn new(id: u32, place: Position, layer: u32) -> Self {
        let [reset, patch, inherited] = [Patch::NO_FIELDS; 3];
        let (parents, is_abstract, next, is_new, has_edits) = (None, None, None, false, false);
        Self {
            id,
            place,
            layer,
            parents,
            is_abstract,
            is_new,
            reset,
            patch,
            has_edits,
            inherited,
            next,
        }
    }
}

/// An id's entries together.
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    /// Where the first entry is, and its layer.
    pub place: Position,
    pub layer: u32,
    pub is_abstract: bool,
    /// Whether it became abstract only in a later layer.
    pub is_withdrawn: bool,
    pub parents: Run,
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

/// What a former id stands for, and the layer that says so.
#[derive(Clone, Copy)]
pub(crate) struct Rename {
    pub to: Mention,
    pub layer: u32,
}

#[derive(Default)]
pub(crate) struct Outline {
    pub ids: Ids,
    /// By the number of the id. An id that was only mentioned has none.
    pub definitions: Vec<Option<Definition>>,
    pub entries: Vec<Entry>,
    pub edits: Vec<Edit>,
    pub parents: Vec<Mention>,
    /// By the number of the former id.
    pub renames: BTreeMap<u32, Rename>,
    /// Whether an id was mentioned before a `formerly` told what it stands for.
    pub has_late_rename: bool,
    /// The references to check once every file is read, each with its path.
    pub references: Vec<(Mention, String)>,
    /// The references in a `prototype_ref<Label>`, each with its path and the label's component.
    pub labelled: Vec<(Mention, String, u32)>,
    /// The rows that have only an id, and so define nothing.
    pub blank_rows: Vec<Mention>,
    /// By owner, each child that its entries set or, with false, remove.
    pub written_children: BTreeMap<u32, Vec<(Mention, bool)>>,
    /// By owner, its children after inheritance.
    pub children: BTreeMap<u32, Vec<u32>>,
    /// The way to a child or a parent that an entity's bits stand for.
    pub relatives: BTreeMap<u64, String>,
    /// The entry, bits and place of each mention of those.
    pub relative_places: Vec<(u32, u64, Position)>,
    /// The first mention of each asset.
    pub asset_places: BTreeMap<u64, Position>,
}

impl Outline {
    pub(crate) fn get(&self, id: u32) -> Option<&Definition> {
        self.definitions.get(id as usize)?.as_ref()
    }

    /// The id that a former one stands for. Any other stands for itself.
    #[inline]
    pub(crate) fn present(&self, id: u32) -> u32 {
        self.renames.get(&id).map_or(id, |rename| rename.to.id)
    }

    /// The number of the present id for a name.
    #[inline]
    pub(crate) fn mention(&mut self, name: &str) -> u32 {
        let id = self.ids.intern(name);
        self.present(id)
    }

    /// The prototype that has or had this id, if one is defined so far.
    pub(crate) fn named(&self, name: &str) -> Option<&Definition> {
        self.get(self.present(self.ids.find(name)?))
    }

    /// Lets `former` stand for another id.
    pub(crate) fn rename(&mut self, former: &str, rename: Rename, report: &mut Report) {
        let is_mentioned = self.ids.find(former).is_some();
        let id = self.ids.intern(former);
        let known = *self.renames.entry(id).or_insert(rename);
        self.has_late_rename |= is_mentioned;
        let first = match self.get(id) {
            Some(definition) => definition.place,
            None if known.to.id != rename.to.id => known.to.place,
            None => return,
        };
        let path = shortened(self.ids.name(rename.to.id)) + ".formerly";
        report.add(rename.to.place.repeat(first, path, &format!("the id {}", quoted(former))));
    }

    /// Adds an entry under the id that was written, which in a later layer may be a former one.
    pub(crate) fn define(&mut self, mut entry: Entry, report: &mut Report) {
        let (place, name) = (entry.place, self.ids.name(entry.id));
        let repeat =
            |first| place.repeat(first, shortened(name), &format!("the id {}", quoted(name)));
        let rename = self.renames.get(&entry.id);
        entry.id = rename.map_or(entry.id, |rename| rename.to.id);
        let number = self.entries.len() as u32;
        self.entries.push(entry);
        if let Some(rename) = rename.filter(|rename| rename.layer >= entry.layer) {
            return report.add(repeat(rename.to.place));
        }
        self.definitions.resize(self.ids.len(), None);
        let Some(known) = &mut self.definitions[entry.id as usize] else {
            if let Some(twin) = self.ids.twin(entry.id) {
                let twin = quoted(self.ids.name(twin));
                let message = format!("this id has the same hash as {twin}: rename one");
                report.add(place.error(shortened(name), message));
            }
            self.definitions[entry.id as usize] = Some(Definition {
                place,
                layer: entry.layer,
                is_abstract: entry.is_abstract.unwrap_or_default(),
                is_withdrawn: false,
                parents: entry.parents.unwrap_or_default(),
                entries: [number; 2],
                patch: Patch::NO_FIELDS,
            });
            return;
        };
        let last = &mut self.entries[known.entries[1] as usize];
        if last.place.file == place.file {
            return report.add(repeat(last.place));
        }
        let is_later = known.layer < entry.layer;
        if entry.is_new && is_later {
            let message = "this prototype is marked `new`, but its id is taken: choose another, or remove `new` to change that one";
            report.add(
                place
                    .error(shortened(name), message)
                    .with_note(known.place.place(), "the first is"),
            );
        }
        (last.next, known.entries[1]) = (NonZeroU32::new(number), number);
        known.is_withdrawn |= is_later && !known.is_abstract && entry.is_abstract == Some(true);
        known.is_abstract = entry.is_abstract.unwrap_or(known.is_abstract);
        known.parents = entry.parents.unwrap_or(known.parents);
    }

    /// Drops all that was written for a child, so that a later entry starts afresh.
    pub(crate) fn forget(&mut self, id: u32) {
        self.definitions.get_mut(id as usize).map(Option::take);
        for (child, _) in self.written_children.remove(&id).unwrap_or_default() {
            self.forget(child.id);
        }
    }

    /// Whether a later layer made a prototype abstract. Only the final values tell whether a
    /// reference to it is left.
    pub(crate) fn has_withdrawn(&self) -> bool {
        self.defined().any(|(_, definition)| definition.is_withdrawn)
    }

    pub(crate) fn defined(&self) -> impl Iterator<Item = (u32, &Definition)> {
        (0..).zip(&self.definitions).filter_map(|(id, known)| Some((id, known.as_ref()?)))
    }

    /// An id's entries, in the order of their layers and files.
    pub(crate) fn entries_of(
        &self,
        definition: &Definition,
    ) -> impl Iterator<Item = &Entry> + Clone {
        let first = &self.entries[definition.entries[0] as usize];
        iter::successors(Some(first), |entry| Some(&self.entries[entry.next?.get() as usize]))
    }

    pub(crate) fn parents_of(&self, id: u32) -> &[Mention] {
        self.get(id).map_or(&[], |definition| &self.parents[definition.parents.range()])
    }

    /// The path of a prototype's `extends`, for a message.
    pub(crate) fn extends_path(&self, id: u32) -> String {
        shortened(self.ids.name(id)) + ".extends"
    }
}
