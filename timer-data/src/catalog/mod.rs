//! The catalog: the loaded prototypes as encoded bytes, which need no Rust type.

pub(crate) mod changes;
pub(crate) mod key;
pub(crate) mod ranges;
pub(crate) mod references;
pub(crate) mod relatives;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::num::NonZeroU64;
use core::ops::Range;

use timer_runtime::codec::{Checksum, DecodeError, Encoder, Sink};
use timer_source::Diagnostic;

use crate::components::{component_name, components, declared_count};
use crate::ids::{Ids, child_name};
use crate::patch::outline::Outline;
use crate::patch::write::{Writer, Written};
use crate::patch::{Patch, Run};
use crate::report::{Report, shortened};

/// Tries the bytes of one prototype on the Rust types, which may refuse what the schema allows.
pub(crate) type Trial = fn(&[u8]) -> Result<(), DecodeError>;

#[derive(Clone, Copy)]
struct Stored {
    bytes: Run,
    /// Its run of [`Catalog::starts`].
    components: Run,
    /// How many of its bytes the declared components take.
    declared: u32,
    /// The checksum of the others, by name: their places depend on the engine's plugins.
    foreign: Option<NonZeroU64>,
}

/// An absent component takes one byte, however large its Rust type is.
#[derive(Default)]
pub(crate) struct Catalog {
    pub ids: Ids,
    /// The ids that are not abstract, in the order of their names.
    pub sorted: Vec<u32>,
    /// By the number of the id; none for an abstract one.
    stored: Vec<Option<Stored>>,
    bytes: Vec<u8>,
    /// For each component that a prototype has, its place in the root and where its bytes start.
    starts: Vec<(u32, u32)>,
    pub assets: BTreeMap<u64, String>,
    pub checksum: u64,
    /// The id that each former one stands for.
    pub renames: BTreeMap<u32, u32>,
    /// As in [`Outline`].
    pub children: BTreeMap<u32, Vec<u32>>,
    pub relatives: BTreeMap<u64, String>,
    /// For each asset, the error to give if an engine cannot load it.
    pub asset_errors: BTreeMap<u64, Diagnostic>,
}

impl Catalog {
    /// Encodes every prototype that is not abstract. The caller moves the ids and assets in.
    pub(crate) fn new(
        outline: &Outline,
        writer: &mut Writer<'_>,
        trial: Trial,
        report: &mut Report,
    ) -> Self {
        let mut catalog = Self { stored: alloc::vec![None; outline.ids.len()], ..Self::default() };
        catalog.renames.extend(outline.renames.iter().map(|(id, rename)| (*id, rename.to.id)));
        (catalog.children, catalog.relatives) =
            (outline.children.clone(), outline.relatives.clone());
        let mut out = Encoder::default();
        for (id, definition) in outline.defined().filter(|(_, definition)| !definition.is_abstract)
        {
            let mut complain = |message| {
                report.add(definition.place.error(shortened(outline.ids.name(id)), message))
            };
            let stored = match catalog.store(definition.patch, outline, writer, &mut out) {
                Ok(stored) => stored,
                Err(message) => {
                    complain(message);
                    break;
                }
            };
            if writer.conflicts.is_empty()
                && let Err(error) = trial(&out.written()[stored.bytes.range()])
            {
                complain(format!("a type that is written in Rust refuses its value: {error}"));
            }
            catalog.stored[id as usize] = Some(stored);
            catalog.sorted.extend(child_name(outline.ids.name(id)).is_none().then_some(id));
        }
        catalog.bytes = out.into_bytes();
        catalog.bytes.shrink_to_fit();
        catalog.sort_and_sum(&outline.ids);
        catalog
    }

    fn store(
        &mut self,
        patch: Patch,
        outline: &Outline,
        writer: &mut Writer<'_>,
        out: &mut Encoder,
    ) -> Written<Stored> {
        let (fields, mut next) = (components(writer.schema), 0);
        let (first_byte, first_start) = (out.written().len(), self.starts.len());
        let (first_foreign, mut foreign, mut foreign_bytes) =
            (declared_count(writer.schema), Checksum::default(), 0);
        for at in 0..writer.patches.settings(patch).len() {
            let setting = writer.patches.settings(patch)[at];
            let place = setting.field as usize;
            (next..place).for_each(|_| out.byte(0));
            let (start, conflicts) = (out.written().len(), writer.conflicts.len());
            writer.write(fields[place].ty, setting.patch, Patch::NO_FIELDS, out)?;
            for conflict in &mut writer.conflicts[conflicts..] {
                let id = shortened(
                    outline.ids.name(outline.entries[conflict.setting.owner as usize].id),
                );
                conflict.path =
                    format!("{id}.{}{}", component_name(writer.schema, place), conflict.path);
            }
            if out.written()[start] != 0 {
                self.starts.push((setting.field, start as u32 + 1));
                if place >= first_foreign {
                    foreign.text(component_name(writer.schema, place));
                    foreign.bytes(&out.written()[start..]);
                    foreign_bytes += out.written().len() - start - 1;
                }
            }
            next = place + 1;
        }
        // A struct with no fields has one byte too.
        (next..fields.len().max(1)).for_each(|_| out.byte(0));
        writer.check_size(out.written())?;
        let bytes = Run::new(first_byte, out.written().len());
        let declared =
            (bytes.range().len() - foreign_bytes - (fields.len() - first_foreign)) as u32;
        let foreign = NonZeroU64::new(foreign.finish()).filter(|_| foreign_bytes > 0);
        Ok(Stored {
            bytes,
            components: Run::new(first_start, self.starts.len()),
            declared,
            foreign,
        })
    }

    fn sort_and_sum(&mut self, ids: &Ids) {
        let keyed = |id: &u32| (first_bytes(ids.name(*id)), ids.name(*id), *id);
        let mut named: Vec<_> = self.sorted.iter().map(keyed).collect();
        named.sort_unstable();
        let mut sum = Checksum::default();
        named.iter().for_each(|(.., id)| self.write_whole(*id, ids, &mut sum));
        self.checksum = sum.finish();
        self.sorted = named.into_iter().map(|(.., id)| id).collect();
    }

    /// Writes all that tells a prototype from another, with its children.
    pub(crate) fn write_whole(&self, id: u32, ids: &Ids, out: &mut impl Sink) {
        let Some(stored) = self.stored[id as usize] else { return };
        out.text(ids.name(id));
        out.unsigned(stored.declared.into());
        out.bytes(&self.bytes[stored.bytes.range()][..stored.declared as usize]);
        stored.foreign.iter().for_each(|sum| out.word(sum.get()));
        self.children_of(id).iter().for_each(|child| self.write_whole(*child, ids, out));
    }

    pub(crate) fn children_of(&self, id: u32) -> &[u32] {
        self.children.get(&id).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn names(
        &self,
    ) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        self.sorted.iter().map(|id| self.ids.name(*id))
    }

    /// The encoded prototype of every component; `None` for an abstract id.
    #[inline]
    pub(crate) fn bytes_of(&self, id: u32) -> Option<&[u8]> {
        Some(&self.bytes[self.stored[id as usize]?.bytes.range()])
    }

    /// What [`write_whole`](Self::write_whole) writes, unless there is no such prototype.
    pub(crate) fn bytes_named(&self, name: &str) -> Option<Vec<u8>> {
        let mut out = Encoder::default();
        self.write_whole(self.ids.find(name)?, &self.ids, &mut out);
        Some(out.into_bytes()).filter(|bytes| !bytes.is_empty())
    }

    /// The places of a prototype's components; none for an abstract id.
    pub(crate) fn components_of(&self, id: u32) -> impl Iterator<Item = usize> {
        let run = self.stored[id as usize].map(|stored| stored.components).unwrap_or_default();
        self.starts[run.range()].iter().map(|(place, _)| *place as usize)
    }

    /// The bytes from one component's prototype on.
    pub(crate) fn component(&self, id: u32, place: usize) -> Option<&[u8]> {
        let stored = self.stored[id as usize]?;
        let starts = &self.starts[stored.components.range()];
        let (_, start) = starts.iter().find(|(component, _)| *component as usize == place)?;
        let Range { end, .. } = stored.bytes.range();
        Some(&self.bytes[*start as usize..end])
    }
}

/// A number that sorts as the start of a name does, and is quicker to compare.
fn first_bytes(name: &str) -> u128 {
    let (mut bytes, length) = ([0; 16], name.len().min(16));
    bytes[..length].copy_from_slice(&name.as_bytes()[..length]);
    u128::from_be_bytes(bytes)
}
