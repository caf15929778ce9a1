//! The catalog: the loaded prototypes as encoded bytes, which need no Rust type.

pub(crate) mod changes;
pub(crate) mod checks;
pub(crate) mod key;
pub(crate) mod relatives;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use timer_runtime::codec::{Checksum, DecodeError, Encoder, Sink};
use timer_runtime::path::{Path, PathStep};
use timer_source::Diagnostic;

use crate::components::{component_name, components, declared_count};
use crate::ids::{Ids, Lists, child_name};
use crate::patch::outline::Outline;
use crate::patch::write::{Writer, Written};
use crate::patch::{Patch, Run};
use crate::report::{Report, shortened};
use crate::sort::sort_by;

/// Tries the bytes of one prototype on the Rust types, which may refuse what the schema allows.
pub(crate) type Trial = fn(&[u8]) -> Result<(), DecodeError>;

/// An absent component takes no memory, so a game may declare thousands.
#[derive(Default)]
pub(crate) struct Catalog {
    pub ids: Ids,
    /// The ids that are not abstract, in the order of their names.
    pub sorted: Vec<u32>,
    /// By the number of the id, its run of `parts`. An abstract id has none.
    stored: Vec<Option<Run>>,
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
        let names: Vec<_> =
            (0..all.len()).map(|place| component_name(writer.schema, place)).collect();
        let mut keys = Vec::new();
        for (id, definition) in outline.defined().filter(|(_, it)| !it.is_abstract) {
            let name = ids.name(id);
            match catalog.store((name, &names), definition.patch, writer, &mut out) {
                Ok(stored) => catalog.stored[id as usize] = Some(stored),
                Err(message) => {
                    report.add(definition.place.error(shortened(name), message));
                    return Self::default();
                }
            }
            let is_top = outline.children.is_unused() || child_name(name).is_none();
            keys.extend(is_top.then(|| sort_key(name, id)));
        }
        keys.sort_unstable();
        for tied in
            keys.chunk_by_mut(|left, right| left >> 32 == right >> 32).filter(|it| it.len() > 1)
        {
            sort_by(tied, |left, right| ids.name(*left as u32).cmp(ids.name(*right as u32)));
        }
        catalog.sorted = keys.into_iter().map(|key| key as u32).collect();
        catalog.bytes = out.into_bytes();
        catalog.bytes.shrink_to_fit();
        if let Some(trial) = trial.filter(|_| writer.conflicts.is_empty()) {
            catalog.checksum = catalog.sum(ids, &mut |id, bytes| {
                if let (Err(error), Some(definition)) = (trial(bytes), outline.get(id)) {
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
        (id, names): (&str, &[&str]),
        patch: Patch,
        writer: &mut Writer<'_>,
        out: &mut Encoder,
    ) -> Written<Run> {
        let (schema, path) = (writer.schema, Path::ROOT.join(PathStep::Name(id)));
        let first = self.parts.len();
        for at in patch.settings() {
            let setting = writer.patches.settings[at];
            if writer.patches.bytes(setting.patch) != [0] {
                let (place, start) = (setting.field as usize, out.written().len() + 1);
                let path = path.join(PathStep::Name(names[place]));
                writer.write(components(schema)[place].ty, setting.patch, &path, out)?;
                self.parts.push((setting.field, Run::new(start, out.written().len())));
            }
        }
        writer.check_size(out.written())?;
        Ok(Run::new(first, self.parts.len()))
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
        self.with_root(id, |bytes| {
            visit(id, bytes);
            out.unsigned(bytes.len() as u64);
            out.bytes(bytes);
        });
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
        let parts = self.parts[self.stored[id as usize].unwrap_or_default().range()].iter();
        parts.map(|(place, run)| (*place as usize, &self.bytes[run.range()]))
    }

    /// The same for an engine's components, each with its place among those.
    pub(crate) fn foreign_components(&self, id: u32) -> impl Iterator<Item = (usize, &[u8])> {
        self.components(id).filter_map(|(at, bytes)| Some((at.checked_sub(self.declared)?, bytes)))
    }

    pub(crate) fn component(&self, id: u32, place: usize) -> Option<&[u8]> {
        self.components(id).find(|(it, _)| *it == place).map(|(_, bytes)| bytes)
    }

    /// Lends a prototype as its Rust type encodes it, with an option for every declared component.
    #[inline]
    pub(crate) fn with_root<T>(&self, id: u32, take: impl FnOnce(&[u8]) -> T) -> T {
        let declared = || self.components(id).take_while(|(place, _)| *place < self.declared);
        // A struct with no fields has one byte too.
        let length = declared().fold(self.declared.max(1), |sum, (_, it)| sum + it.len());
        let (mut small, mut copied) = ([0; 256], 0);
        let root = if length <= 256 { &mut small[..length] } else { &mut vec![0; length][..] };
        for (place, bytes) in declared() {
            root[place + copied] = 1;
            root[place + copied + 1..][..bytes.len()].copy_from_slice(bytes);
            copied += bytes.len();
        }
        take(root)
    }
}

/// The start of a name and then its number, which is quicker to compare than the name.
fn sort_key(name: &str, id: u32) -> u128 {
    let (mut bytes, length) = ([0; 16], name.len().min(12));
    bytes[..length].copy_from_slice(&name.as_bytes()[..length]);
    u128::from_be_bytes(bytes) | u128::from(id)
}
