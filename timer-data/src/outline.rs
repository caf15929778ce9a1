//! The prototypes as the files define them, and the parents and references between them.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::num::NonZeroU32;

use timer_runtime::__private::schema::Schema;

use crate::catalog::{Catalog, component_name};
use crate::edit::{Edit, Resolver};
use crate::ids::Ids;
use crate::names::nearest;
use crate::patch::{Patch, Run};
use crate::report::{Position, Report, quoted, shortened};
use crate::similar;
use crate::write::Writer;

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
    /// What `patch` was applied to, once [`Outline::inherit`] has run.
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
    is_withdrawn: bool,
    /// Its run of [`Outline::parents`].
    parents: Run,
    /// The numbers of its first and last entry.
    entries: [u32; 2],
    /// All that it sets and inherits, once [`Outline::inherit`] has run.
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
    definitions: Vec<Option<Definition>>,
    pub entries: Vec<Entry>,
    pub edits: Vec<Edit>,
    pub parents: Vec<Mention>,
    /// The references to check once every file is read, each with its path.
    pub references: Vec<(Mention, String)>,
    /// The references in a `prototype_ref<Label>`, each with its path and the label's component.
    pub labelled: Vec<(Mention, String, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    /// At this depth of the walk.
    Open(usize),
    Done,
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

    fn extends_path(&self, id: u32) -> String {
        shortened(self.ids.name(id)) + ".extends"
    }

    /// Reports the mentions of no prototype, but for ids that a file with bad syntax may define.
    pub(crate) fn check_mentions(&self, unread: &[&str], report: &mut Report) {
        let missing = |mention: &Mention, path: String, report: &mut Report| {
            let name = self.ids.name(mention.id);
            let mut message = format!("there is no prototype {}", quoted(name));
            let known = self.defined().map(|(id, _)| self.ids.name(id));
            if let Some(near) =
                report.wants_hint(self.ids.len()).then(|| nearest(name, known)).flatten()
            {
                message += &format!(": did you mean {}?", quoted(near));
            }
            report.add(mention.place.error(path, message));
        };
        // Searching a large file for each of very many ids would take minutes.
        let mut budget = 1usize << 30;
        let mut is_missing = |mention: &Mention| {
            self.get(mention.id).is_none()
                && !unread.iter().any(|text| {
                    budget = budget.saturating_sub(text.len());
                    budget == 0 || text.contains(self.ids.name(mention.id))
                })
        };
        for (id, _) in self.defined() {
            for parent in self.parents_of(id).iter().filter(|parent| is_missing(parent)) {
                missing(parent, self.extends_path(id), report);
            }
        }
        for (mention, path) in &self.references {
            if is_missing(mention) {
                missing(mention, path.clone(), report);
            } else if self
                .get(mention.id)
                .is_some_and(|target| target.is_abstract && !target.is_withdrawn)
            {
                let name = quoted(self.ids.name(mention.id));
                report.add(
                    mention
                        .place
                        .error(path, format!("{name} is abstract: it can only be extended")),
                );
            }
        }
    }

    /// Warns of references to a prototype that lacks the component in the field's label.
    pub(crate) fn check_labels(&self, schema: &Schema, catalog: &Catalog, report: &mut Report) {
        for (mention, path, component) in &self.labelled {
            if catalog.component(mention.id, *component as usize).is_none() {
                let (id, label) = (
                    quoted(self.ids.name(mention.id)),
                    component_name(schema, *component as usize),
                );
                let message =
                    format!("{id} has no `{label}`, but this field is a `prototype_ref<{label}>`");
                report.add(mention.place.warning(path.clone(), message));
            }
        }
    }

    /// Warns of a new id in a later layer that was probably meant to patch an earlier one.
    pub(crate) fn check_new_ids(&self, report: &mut Report) {
        if self.entries.last().is_none_or(|entry| entry.layer == 0) {
            return;
        }
        let layer = |definition: &Definition| self.entries[definition.entries[0] as usize].layer;
        let ids: Vec<_> =
            self.defined().map(|(id, it)| (id, self.ids.name(id), layer(it))).collect();
        for (new, earlier) in similar::pairs(&ids) {
            let is_child = self.parents_of(new).iter().any(|parent| parent.id == earlier);
            if let Some(definition) = self.get(new).filter(|_| !is_child) {
                let (name, earlier) = (self.ids.name(new), quoted(self.ids.name(earlier)));
                let message = format!(
                    "{} is a new prototype: did you mean to change {earlier}, of an earlier layer?",
                    quoted(name)
                );
                report.add(definition.place.warning(shortened(name), message));
            }
        }
    }

    /// Merges each prototype over its parents, parents first. A chain of any length needs no stack.
    pub(crate) fn inherit(&mut self, writer: &mut Writer<'_>, report: &mut Report) {
        let mut progress = vec![Progress::Waiting; self.ids.len()];
        // Each open prototype, with how many of its parents have been visited.
        let mut walk: Vec<(u32, usize)> = Vec::new();
        for start in 0..self.ids.len() as u32 {
            if progress[start as usize] == Progress::Waiting {
                progress[start as usize] = Progress::Open(0);
                walk.push((start, 0));
            }
            while let Some((id, visited)) = walk.pop() {
                let Some(&parent) = self.parents_of(id).get(visited) else {
                    progress[id as usize] = Progress::Done;
                    if let Err((place, message)) = self.merge_entries(id, writer, report) {
                        return report.add(place.error(self.extends_path(id), message));
                    }
                    continue;
                };
                walk.push((id, visited + 1));
                match progress[parent.id as usize] {
                    Progress::Waiting => {
                        progress[parent.id as usize] = Progress::Open(walk.len());
                        walk.push((parent.id, 0));
                    }
                    Progress::Open(depth) => {
                        report.add(
                            parent.place.error(self.extends_path(id), self.cycle(&walk[depth..])),
                        );
                    }
                    Progress::Done => {}
                }
            }
        }
    }

    fn merge_entries(
        &mut self,
        id: u32,
        writer: &mut Writer<'_>,
        report: &mut Report,
    ) -> Result<(), (Position, String)> {
        let mut inherited = Patch::NO_FIELDS;
        for parent in self.parents_of(id) {
            // A missing parent has been reported. One in a cycle has no fields yet.
            if let Some(definition) = self.get(parent.id) {
                inherited = writer.patches.merge(inherited, definition.patch);
                writer.check_size(&[]).map_err(|message| (parent.place, message))?;
            }
        }
        let Some(Some(definition)) = self.definitions.get_mut(id as usize) else { return Ok(()) };
        let mut next = Some(definition.entries[0]);
        while let Some(owner) = next {
            let entry = &mut self.entries[owner as usize];
            (entry.inherited, next) = (inherited, entry.next.map(u32::from));
            inherited = if entry.has_edits {
                let (name, edits, place) = (self.ids.name(id), &self.edits[..], entry.place);
                let is_abstract = definition.is_abstract;
                let mut resolver =
                    Resolver { writer, report, edits, owner, place, is_abstract, is_reset: true };
                entry.inherited = resolver.apply(name, inherited, entry.reset);
                resolver.is_reset = false;
                let patch = resolver.apply(name, entry.inherited, entry.patch);
                writer.check_size(&[]).map_err(|message| (place, message))?;
                patch
            } else {
                writer.patches.merge(inherited, entry.patch)
            };
        }
        definition.patch = inherited;
        Ok(())
    }

    fn cycle(&self, chain: &[(u32, usize)]) -> String {
        const ENDS: usize = 10;
        let name = |(id, _): &(u32, usize)| shortened(self.ids.name(*id));
        let mut names: Vec<String> = chain.iter().take(ENDS).map(name).collect();
        if chain.len() > 2 * ENDS {
            names.push((chain.len() - 2 * ENDS).to_string() + " more");
        }
        let tail = &chain[chain.len().saturating_sub(ENDS).max(ENDS).min(chain.len())..];
        names.extend(tail.iter().chain(&chain[..1]).map(name));
        format!("`extends` goes round in a cycle: {}", names.join(" -> "))
    }
}
