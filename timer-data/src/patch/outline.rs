//! The prototypes as the files define them, and the parents and references between them.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::{iter, mem};

use timer_source::Diagnostic;

use super::{Patch, Run};
use crate::ids::{Ids, Lists};
use crate::report::{Position, Report, quoted, shortened};
use crate::sort::sort_by;

/// What one file or sheet says about one id.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    pub id: u32,
    pub place: Position,
    pub layer: u32,
    /// Its `extends`, as a run of [`Outline::parents`].
    pub parents: Option<Run>,
    pub is_abstract: Option<bool>,
    pub is_new: bool,
    pub is_if_present: bool,
    /// Whether it was written under a former id.
    pub is_renamed: bool,
    /// If it is a child's: its owner, and whether it sets the child or removes it.
    pub child_of: Option<(u32, bool)>,
    /// Its `reset` list, and then its values.
    pub reset: Patch,
    pub patch: Patch,
    /// Whether it needs more than a merge: it has an edit, a reset, or parts of a union or collection.
    pub has_edits: bool,
    /// What `patch` was applied to, after inheritance.
    pub inherited: Patch,
    /// The id's entry in a later file.
    pub next: Option<u32>,
}

/// An id's entries together.
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    /// Where the first entry is, and its layer.
    pub place: Position,
    pub layer: u32,
    pub is_abstract: bool,
    /// Whether it became abstract only in a later layer. Only the final values then tell whether a
    /// reference to it is left.
    pub is_withdrawn: bool,
    pub parents: Run,
    /// Whether it is an inherited child whose own `extends` replaces the one that it inherits.
    pub replaces_extends: bool,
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

/// A `prototype_ref`, which is checked once every file is read.
#[derive(Clone)]
pub(crate) struct Reference {
    pub to: Mention,
    pub path: String,
    /// The component in a `prototype_ref<Label>`.
    pub component: Option<u32>,
}

/// What reading a file needs to know of an id from the other files.
#[derive(Clone, Copy, Default)]
struct Known {
    /// If it is a former id: what it stands for, and the layer that says so.
    rename: Option<(Mention, u32)>,
    /// The lowest layer that has it, and the highest that took it for absent.
    first_layer: Option<u32>,
    absent_in: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Outline {
    pub ids: Ids,
    /// These two go by the number of the id. One that was only mentioned has no definition.
    known: Vec<Known>,
    pub definitions: Vec<Option<Definition>>,
    pub entries: Vec<Entry>,
    pub parents: Vec<Mention>,
    pub references: Vec<Reference>,
    /// Whether a file was read on an assumption that a later one has overturned, as by `formerly`.
    pub is_stale: bool,
    /// The rows that have only an id, and so define nothing.
    pub blank_rows: Vec<Mention>,
    /// By owner, each child that its entries set or, with false, remove.
    pub written_children: Lists<(Mention, bool)>,
    /// By owner, its children after inheritance.
    pub children: Lists<u32>,
    /// The way to a child or a parent that an entity's bits stand for.
    pub relatives: BTreeMap<u64, String>,
    /// The entry, bits and place of each mention of those.
    pub relative_places: Vec<(u32, u64, Position)>,
    /// The first mention of each asset.
    pub asset_places: Vec<(u64, Position)>,
}

impl Outline {
    pub(crate) fn get(&self, id: u32) -> Option<&Definition> {
        self.definitions.get(id as usize)?.as_ref()
    }

    /// Only the former ids, to read the files again.
    pub(crate) fn renames(self) -> Self {
        let known = self.known.iter().map(|it| Known { rename: it.rename, ..Known::default() });
        Self { known: known.collect(), ids: self.ids, ..Self::default() }
    }

    /// Each former id, and the one that it stands for.
    pub(crate) fn former_ids(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(&self.known).filter_map(|(id, known)| Some((id, known.rename?.0.id)))
    }

    /// The id that a former one stands for. Any other stands for itself.
    #[inline]
    pub(crate) fn present(&self, id: u32) -> u32 {
        self.known[id as usize].rename.map_or(id, |(to, _)| to.id)
    }

    #[inline]
    pub(crate) fn intern(&mut self, name: &str) -> u32 {
        let id = self.ids.intern(name);
        self.known.extend((self.known.len() < self.ids.len()).then(Known::default));
        id
    }

    /// The number of the present id for a name.
    #[inline]
    pub(crate) fn mention(&mut self, name: &str) -> u32 {
        let id = self.intern(name);
        self.present(id)
    }

    /// The prototype that has or had this id.
    pub(crate) fn named(&self, name: &str) -> Option<&Definition> {
        self.get(self.present(self.ids.find(name)?))
    }

    /// Whether no layer below this one has the id.
    pub(crate) fn is_absent(&mut self, name: &str, layer: u32) -> bool {
        let id = self.mention(name);
        let known = &mut self.known[id as usize];
        let is_absent = known.first_layer.is_none_or(|first| first >= layer);
        known.absent_in = known.absent_in.max(if is_absent { layer } else { 0 });
        is_absent
    }

    /// Lets `former` stand for another id.
    pub(crate) fn rename(&mut self, former: &str, to: Mention, layer: u32, report: &mut Report) {
        self.is_stale |= self.ids.find(former).is_some();
        let id = self.intern(former);
        let (first, _) = *self.known[id as usize].rename.get_or_insert((to, layer));
        if first.id != to.id {
            report.add(self.taken(id, first.place, to.place));
        }
    }

    fn taken(&self, id: u32, first: Position, again: Position) -> Diagnostic {
        let name = self.ids.name(id);
        again.repeat(first, shortened(name), &format!("the id {}", quoted(name)))
    }

    /// Adds an entry under the id that was written, which in a later layer may be a former one.
    pub(crate) fn add(&mut self, entry: Entry) {
        let id = self.present(entry.id);
        let known = &mut self.known[id as usize];
        known.first_layer = Some(known.first_layer.unwrap_or(u32::MAX).min(entry.layer));
        self.is_stale |= entry.layer < known.absent_in;
        self.entries.push(entry);
    }

    /// Gathers the entries of each id, in the order of the files, whichever was read first.
    pub(crate) fn link(&mut self, report: &mut Report) {
        let mut numbers: Vec<_> = self.entries.iter().map(|it| it.place.file).zip(0..).collect();
        sort_by(&mut numbers, Ord::cmp);
        numbers.into_iter().for_each(|(_, number)| self.define(number, report));
    }

    pub(crate) fn define(&mut self, number: u32, report: &mut Report) {
        self.definitions.resize(self.ids.len(), None);
        let written = self.entries[number as usize].id;
        let (id, entry) = (self.present(written), &mut self.entries[number as usize]);
        (entry.id, entry.is_renamed) = (id, id != written);
        let (entry, name) = (self.entries[number as usize], self.ids.name(written));
        let place = entry.place;
        if let Some((owner, is_there)) = entry.child_of {
            let child = Mention { id: entry.id, place };
            self.written_children.of_mut(owner).push((child, is_there));
            if !is_there {
                return self.forget(child.id);
            }
        }
        if let Some((to, layer)) = self.known[written as usize].rename
            && layer >= entry.layer
        {
            let is_later = (place.file, place.at) > (to.place.file, to.place.at);
            let [first, again] = if is_later { [to.place, place] } else { [place, to.place] };
            let clause = "`formerly` names it, so only a later layer may use it";
            return report.add(self.taken(written, first, again).with_clause(clause));
        }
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
                replaces_extends: false,
                parents: entry.parents.unwrap_or_default(),
                entries: [number; 2],
                patch: Patch::NO_PARTS,
            });
            return;
        };
        let last = &mut self.entries[known.entries[1] as usize];
        // Two ids of an older file may have become one.
        if last.place.file == place.file && !last.is_renamed && !entry.is_renamed {
            let first = last.place;
            return report.add(self.taken(written, first, place));
        }
        let is_later = known.layer < entry.layer;
        if entry.is_new && is_later {
            let message = "this prototype is marked `new`, but its id is taken: choose another, or remove `new` to change that one";
            let error = place.error(shortened(name), message);
            report.add(error.with_note(known.place.place(), "the first is"));
        }
        (last.next, known.entries[1]) = (Some(number), number);
        known.is_withdrawn |= is_later && !known.is_abstract && entry.is_abstract == Some(true);
        known.is_abstract = entry.is_abstract.unwrap_or(known.is_abstract);
        known.parents = entry.parents.unwrap_or(known.parents);
    }

    /// Drops all that was written for a child, so that a later entry starts afresh.
    fn forget(&mut self, id: u32) {
        self.definitions[id as usize] = None;
        for (child, _) in mem::take(self.written_children.of_mut(id)) {
            self.forget(child.id);
        }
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
        iter::successors(Some(first), |entry| Some(&self.entries[entry.next? as usize]))
    }

    pub(crate) fn parents_of(&self, id: u32) -> &[Mention] {
        self.get(id).map_or(&[], |definition| &self.parents[definition.parents.range()])
    }

    /// The path of a prototype's `extends`, for a message.
    pub(crate) fn extends_path(&self, id: u32) -> String {
        shortened(self.ids.name(id)) + ".extends"
    }
}
