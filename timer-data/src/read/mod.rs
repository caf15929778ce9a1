//! From trees to patches, by the declared types. Every format shares this, and so its messages.

mod cell;
mod children;
mod choice;
mod collection;
mod colour;
mod column;
mod contents;
mod doubt;
mod items;
mod join;
mod leaf;
mod measure;
mod number;
mod path_key;
mod prototype;
mod record;
mod relative;
mod separators;
mod spelled;
mod timer;
pub(crate) mod uses;
mod value;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_schema::{Schema, TypeId};

use crate::limits::RECORD_BYTES;
use crate::meaning::Meaning;
use crate::names::{Members, unknown};
use crate::patch::outline::Outline;
use crate::patch::target::Target;
use crate::patch::write::Writer;
use crate::patch::{Edit, Patch, Setting};
use crate::report::{Position, Report, TextError, quoted, shortened};
use crate::tree::Node;

type Read<T = Patch> = Result<T, TextError>;

/// The file or sheet that is being read.
#[derive(Clone, Copy, Default)]
pub(crate) struct CurrentFile {
    pub number: u32,
    pub layer: u32,
    /// Whether it has had a key that belongs in a prototype.
    pub has_data: bool,
    pub is_yaml: bool,
    /// As in [`timer_source::Source`].
    pub is_lossy: bool,
    pub is_legacy: bool,
}

#[derive(Clone)]
pub(crate) struct Reader<'s> {
    pub schema: &'s Schema,
    pub writer: Writer<'s>,
    pub report: Report,
    pub outline: Outline,
    /// The name of each asset that was mentioned, by its id.
    pub assets: BTreeMap<u64, String>,
    /// The place, path and type of each value of an imported type.
    pub unchecked: Vec<(Position, String, TypeId)>,
    /// For each type whose names have been needed.
    members: Vec<Option<Members>>,
    pub file: CurrentFile,
    /// The number of the entry that is being read.
    owner: u32,
    /// As in [`Entry`](crate::patch::outline::Entry), so far.
    has_edits: bool,
    /// Whether the files are read apart from their load, and so have no earlier layers.
    is_trial: bool,
    /// If an editor asks: the address, length and meaning of each word.
    pub uses: Option<Vec<(usize, usize, Meaning)>>,
}

impl<'s> Reader<'s> {
    /// `encoded` is `schema`, unless that has imported types that it cannot see into.
    pub(crate) fn new([schema, encoded]: [&'s Schema; 2]) -> Self {
        Self {
            schema,
            writer: Writer::new(encoded),
            report: Report::default(),
            outline: Outline::default(),
            assets: BTreeMap::new(),
            unchecked: Vec::new(),
            members: schema.types().map(|_| None).collect(),
            file: CurrentFile::default(),
            owner: 0,
            has_edits: false,
            is_trial: false,
            uses: None,
        }
    }

    /// A reader of its own, to see what some files say without adding that to the load.
    pub(crate) fn trial(&self) -> Self {
        Self { file: self.file, is_trial: true, ..Self::new([self.schema, self.writer.schema]) }
    }

    fn place(&self, at: u32) -> Position {
        Position { file: self.file.number, at }
    }

    /// Adds a part to the patch that is being read.
    #[inline]
    fn set(&mut self, part: u32, patch: Patch, at: u32) {
        self.writer.patches.open.push(Setting { part, patch, owner: self.owner, at });
    }

    /// Where the settings of a patch will start among the open ones.
    #[inline]
    fn start(&self) -> usize {
        self.writer.patches.open.len()
    }

    /// A patch that sets one part.
    fn single(&mut self, part: u32, patch: Patch, at: u32) -> Patch {
        self.writer.patches.single(Setting { part, patch, owner: self.owner, at })
    }

    fn path(&self, target: &Target<'_>) -> String {
        target.path(&self.writer.patches)
    }

    #[cold]
    fn complain(&mut self, target: &Target<'_>, error: TextError) -> Patch {
        self.report.add(self.place(error.at).error(self.path(target), error.message));
        Patch::INVALID
    }

    #[cold]
    fn complain_of_repeat(&mut self, target: &Target<'_>, what: &str, first: u32, again: u32) {
        self.report.add(self.place(again).repeat(self.place(first), self.path(target), what));
    }

    /// The message for a name that is not among `known`, with a hint unless there are too many.
    #[cold]
    fn unknown<'k>(
        &self,
        what: &str,
        written: &str,
        known: impl Iterator<Item = &'k str>,
    ) -> String {
        match self.report.wants_hint(known.size_hint().0) {
            true => unknown(what, written, &known.collect::<Vec<_>>()),
            false => format!("unknown {what} {}", quoted(written)),
        }
    }

    /// Counts memory that is held until the load ends. False once it is past the limit.
    fn reserve(&mut self, text_bytes: usize) -> bool {
        self.writer.patches.overhead += RECORD_BYTES + text_bytes;
        self.writer.check_size(&[]).is_ok()
    }

    fn edit(&mut self, edit: Edit, text: &str) -> Patch {
        self.has_edits = true;
        match self.writer.check_size(&[]) {
            Ok(()) => self.writer.patches.add_edit(edit, &shortened(text)),
            Err(_) => Patch::INVALID,
        }
    }

    /// The place of the field, variant or flag of `ty` that has this name in any spelling.
    #[inline]
    fn member(&mut self, ty: TypeId, name: &str) -> Option<u32> {
        if self.members[ty.index()].is_none() {
            self.members[ty.index()] = Some(self.members_of(ty));
        }
        let place = self.members[ty.index()].as_mut()?.find(name);
        self.note(name, || Meaning::Member(ty, place));
        place
    }
}

#[cold]
fn expected(what: &str, node: &Node<'_>) -> TextError {
    node.error(format!("expected {what}, found {}", node.describe()))
}
