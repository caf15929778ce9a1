//! The catalog: the loaded prototypes as encoded bytes, which need no Rust type.

pub(crate) mod changes;
pub(crate) mod checks;
pub(crate) mod key;

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use timer_runtime::codec::{Checksum, DecodeError, Encoder, Sink};
use timer_source::Diagnostic;

use crate::components::{components, declared_count};
use crate::ids::{Ids, Lists, child_name};
use crate::patch::outline::Outline;
use crate::patch::target::Target;
use crate::patch::write::{Writer, Written};
use crate::patch::{Patch, Run};
use crate::report::{Report, shortened};
use crate::sort::sort_by_bytes;

/// Tries the bytes of one prototype on the Rust types, which may refuse what the schema allows.
pub(crate) type Trial = fn(&[u8]) -> Result<(), DecodeError>;

/// With up to so many declared components, a prototype is stored with a zero for each that it lacks.
/// That is how its Rust type encodes it, and saves a tenth of the time of `materialize`.
const MAX_PADDED: usize = 64;

/// Where a prototype is in a [`Catalog`].
#[derive(Clone, Copy, Default)]
struct Stored {
    parts: Run,
    /// The bytes of its [`root`](Catalog::root). Unless it is padded, only their count holds.
    root: Run,
}

/// Past [`MAX_PADDED`], an absent component takes no memory, so a game may declare thousands.
#[derive(Default)]
pub(crate) struct Catalog {
    pub ids: Ids,
    /// The ids that are not abstract, in the order of their names.
    pub sorted: Vec<u32>,
    /// By the number of the id. An abstract id has none.
    stored: Vec<Option<Stored>>,
    /// For each component that a prototype has, its place in the root and its run of `bytes`.
    parts: Vec<(u32, Run)>,
    bytes: Vec<u8>,
    /// How many components are declared, and the names of an engine's, whose places follow.
    declared: usize,
    foreign: Vec<String>,
    /// Its [`sum`](Self::sum), in a game.
    pub checksum: u64,
    pub assets: BTreeMap<u64, String>,
    /// For each id, the one that it stands for.
    present: Vec<u32>,
    /// As in [`Outline`].
    pub children: Lists<u32>,
    pub relatives: BTreeMap<u64, String>,
    /// In the order of the assets, the error to give if an engine cannot load one.
    pub asset_errors: Vec<(u64, Diagnostic)>,
}

impl Catalog {
    /// Encodes every prototype that is not abstract. The caller moves the ids, assets and relatives in.
    pub(crate) fn new(
        outline: &Outline,
        writer: &mut Writer<'_>,
        trial: Option<Trial>,
        report: &mut Report,
    ) -> Self {
        let (ids, mut out) = (&outline.ids, Encoder::default());
        let (declared, all) = (declared_count(writer.schema), components(writer.schema));
        let mut catalog = Self {
            stored: vec![None; ids.len()],
            declared,
            foreign: all[declared..].iter().map(|it| (*it.label.name).into()).collect(),
            children: outline.children.clone(),
            present: (0..ids.len() as u32).map(|id| outline.present(id)).collect(),
            ..Self::default()
        };
        for (id, definition) in outline.defined().filter(|(_, it)| !it.is_abstract) {
            let name = ids.name(id);
            match catalog.store(name, definition.patch, writer, &mut out) {
                Ok(stored) => catalog.stored[id as usize] = Some(stored),
                Err(message) => {
                    report.add(definition.place.error(shortened(name), message));
                    return Self::default();
                }
            }
            let is_top = outline.children.is_unused() || child_name(name).is_none();
            catalog.sorted.extend(is_top.then_some(id));
        }
        sort_by_bytes(&mut catalog.sorted, |id| ids.name(*id));
        catalog.bytes = out.into_bytes();
        catalog.bytes.shrink_to_fit();
        if let Some(trial) = trial.filter(|_| writer.conflicts.is_empty()) {
            catalog.checksum = catalog.sum(ids, &mut |id, bytes| {
                if let Err(error) = trial(bytes)
                    && let Some(definition) = outline.get(id)
                {
                    let message =
                        format!("a type that is written in Rust refuses its value: {error}");
                    report.add(definition.place.error(shortened(ids.name(id)), message));
                }
            });
        }
        catalog
    }

    fn store(
        &mut self,
        id: &str,
        patch: Patch,
        writer: &mut Writer<'_>,
        out: &mut Encoder,
    ) -> Written<Stored> {
        let (all, target) = (components(writer.schema), Target::prototype(writer.schema, id));
        // A struct with no fields has one byte too.
        let (first, start, marks) = (self.parts.len(), out.written().len(), self.declared.max(1));
        let (padded, mut next, mut length) = (if marks > MAX_PADDED { 0 } else { marks }, 0, marks);
        for at in patch.settings() {
            let setting = writer.patches.settings[at];
            if writer.patches.bytes(setting.patch) != [0] {
                let place = setting.part as usize;
                (next..place.min(padded)).for_each(|_| out.byte(0));
                let start = out.written().len();
                writer.write(setting.patch, &target.field(&all[place], setting.part), out)?;
                let part = Run::new(start + 1, out.written().len());
                self.parts.push((setting.part, part));
                length += if place < self.declared { part.range().len() } else { 0 };
                next = place + 1;
            }
        }
        (next..padded).for_each(|_| out.byte(0));
        writer.check_size(out.written())?;
        let (parts, root) = (Run::new(first, self.parts.len()), Run::new(start, start + length));
        Ok(Stored { parts, root })
    }

    /// The checksum of every id and value. `visit` sees each prototype as its Rust type encodes it.
    pub(crate) fn sum(&self, ids: &Ids, visit: &mut dyn FnMut(u32, &[u8])) -> u64 {
        let mut sum = Checksum::default();
        self.sorted.iter().for_each(|id| self.write_whole(*id, ids, &mut sum, visit));
        sum.finish()
    }

    /// Writes all that tells a prototype from another, with its children.
    fn write_whole(
        &self,
        id: u32,
        ids: &Ids,
        out: &mut impl Sink,
        visit: &mut dyn FnMut(u32, &[u8]),
    ) {
        out.text(ids.name(id));
        let root = self.root(id);
        visit(id, &root);
        out.unsigned(root.len() as u64);
        out.bytes(&root);
        // The places of an engine's components depend on its plugins, so they go by name.
        for (place, bytes) in self.foreign_components(id) {
            out.text(&self.foreign[place]);
            out.bytes(bytes);
        }
        self.children.of(id).iter().for_each(|child| self.write_whole(*child, ids, out, visit));
    }

    pub(crate) fn names(
        &self,
    ) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        self.sorted.iter().map(|id| self.ids.name(*id))
    }

    /// Whether the id is defined, and not abstract.
    #[inline]
    pub(crate) fn has(&self, id: u32) -> bool {
        matches!(self.stored.get(id as usize), Some(Some(_)))
    }

    /// What [`write_whole`](Self::write_whole) writes, unless there is no such prototype.
    pub(crate) fn bytes_named(&self, name: &str) -> Option<Vec<u8>> {
        let (id, mut out) = (self.ids.find(name).filter(|id| self.has(*id))?, Encoder::default());
        self.write_whole(id, &self.ids, &mut out, &mut |_, _| {});
        Some(out.into_bytes())
    }

    /// The place and bytes of each component that a prototype has; none for an abstract id.
    #[inline]
    pub(crate) fn components(&self, id: u32) -> impl Iterator<Item = (usize, &[u8])> {
        let parts = self.parts[self.stored[id as usize].unwrap_or_default().parts.range()].iter();
        parts.map(|(place, run)| (*place as usize, &self.bytes[run.range()]))
    }

    /// The same for an engine's components, each with its place among those.
    pub(crate) fn foreign_components(&self, id: u32) -> impl Iterator<Item = (usize, &[u8])> {
        self.components(id).filter_map(|(at, bytes)| Some((at.checked_sub(self.declared)?, bytes)))
    }

    pub(crate) fn component(&self, id: u32, place: usize) -> Option<&[u8]> {
        self.components(id).find(|(it, _)| *it == place).map(|(_, bytes)| bytes)
    }

    /// A prototype as its Rust type encodes it, with an option for every declared component.
    #[inline]
    pub(crate) fn root(&self, id: u32) -> Cow<'_, [u8]> {
        let range = self.stored[id as usize].unwrap_or_default().root.range();
        if self.declared <= MAX_PADDED {
            return self.bytes[range].into();
        }
        let (mut root, mut copied) = (vec![0; range.len()], 0);
        for (place, bytes) in self.components(id).take_while(|(place, _)| *place < self.declared) {
            root[place + copied] = 1;
            root[place + copied + 1..][..bytes.len()].copy_from_slice(bytes);
            copied += bytes.len();
        }
        root.into()
    }
}
