//! Reading a parsed file by the declared types. Every format shares this, and so its messages.

mod cell;
mod choice;
mod collection;
mod column;
mod leaf;
mod number;
mod path_key;
mod prototype;
mod record;
mod relative;
mod spelled;
mod timer;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

#[cfg(feature = "csv")]
pub(crate) use cell::sure_decimal_marks;
pub(crate) use collection::padding_warning;
pub(crate) use leaf::{check_range, write_int};
use timer_runtime::__private::codec::Sink;
use timer_runtime::__private::schema::{Field, Schema, Type, TypeId};

use self::leaf::within_range;
use self::number::float;
use crate::edit::Edit;
use crate::limits::{MAX_PROBLEMS, RECORD_BYTES};
use crate::names::{Members, unknown};
use crate::outline::Outline;
use crate::patch::Patch;
use crate::path::Path;
use crate::report::{Position, Report, TextError, quoted};
use crate::tree::{Evidence, Kind, Node};
use crate::write::Writer;

type Read<T = Patch> = Result<T, TextError>;

/// What a value is read as.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub ty: TypeId,
    /// The field whose range it must keep to.
    pub field: Option<&'a Field>,
    pub path: &'a Path<'a>,
}

impl<'a> Target<'a> {
    pub(crate) fn of(field: &'a Field, path: &'a Path<'a>) -> Self {
        Self { ty: field.ty, field: Some(field), path }
    }
}

/// The file or sheet that is being read.
#[derive(Clone, Copy, Default)]
pub(crate) struct CurrentFile {
    pub number: u32,
    pub layer: u32,
    pub is_yaml: bool,
    /// As in [`timer_source::Source`].
    pub is_lossy: bool,
    pub is_legacy: bool,
}

pub(crate) struct Reader<'s> {
    schema: &'s Schema,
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
}

impl<'s> Reader<'s> {
    pub(crate) fn new(schema: &'s Schema, writer: Writer<'s>) -> Self {
        Self {
            schema,
            writer,
            report: Report::default(),
            outline: Outline::default(),
            assets: BTreeMap::new(),
            unchecked: Vec::new(),
            members: schema.types().map(|_| None).collect(),
            file: CurrentFile::default(),
            owner: 0,
        }
    }

    fn place(&self, at: u32) -> Position {
        Position { file: self.file.number, at }
    }

    #[cold]
    fn complain(&mut self, path: &Path<'_>, error: TextError) -> Patch {
        self.report.add(self.place(error.at).error(path.to_string(), error.message));
        Patch::INVALID
    }

    #[cold]
    fn complain_of_repeat(&mut self, path: &Path<'_>, what: &str, first: u32, again: u32) {
        self.report.add(self.place(again).repeat(self.place(first), path.to_string(), what));
    }

    #[cold]
    fn warn(&mut self, path: &Path<'_>, at: u32, message: impl Into<String>) {
        self.report.add(self.place(at).warning(path.to_string(), message));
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

    fn edit(&mut self, edit: Edit) -> Patch {
        if !self.reserve(RECORD_BYTES) {
            return Patch::INVALID;
        }
        self.outline.edits.push(edit);
        Patch::Edit(self.outline.edits.len() as u32 - 1)
    }

    /// Reads a value and reports its errors, so that the caller can go on to the next.
    #[inline]
    fn read(&mut self, node: &Node<'_>, target: Target<'_>) -> Patch {
        self.try_read(node, target).unwrap_or_else(|error| self.retry(node, target, error))
    }

    /// Tries the rare forms that any type may have, only once its own have failed.
    #[cold]
    fn retry(&mut self, node: &Node<'_>, target: Target<'_>, error: TextError) -> Patch {
        if let Some(inner) = node.inside_some() {
            return self.read(&inner, target);
        }
        let read = self.relative(node, target).unwrap_or(Err(error));
        read.unwrap_or_else(|error| self.complain(target.path, error))
    }

    #[inline]
    fn try_read(&mut self, node: &Node<'_>, target: Target<'_>) -> Read {
        match node.kind {
            Kind::Broken => return Ok(Patch::INVALID),
            Kind::Empty if self.file.is_yaml => self.warn_of_nothing(node, target),
            Kind::Cell(mark) if mark.evidence == Evidence::None => self.warn_of_point(node, target),
            _ => {}
        }
        match self.schema.spelling(target.ty) {
            Some(spelling) => self.spelled(node, spelling, target),
            None => self.by_shape(node, target),
        }
    }

    /// Where nothing settles a sheet's decimal mark, a fraction's point is taken for it.
    #[inline(never)]
    fn warn_of_point(&mut self, node: &Node<'_>, target: Target<'_>) {
        if self.measure(target.ty).is_some()
            && let Some(number) = cell::doubtful_number(node.text)
        {
            let grouped = number.replace('.', "");
            let message = format!(
                "`{number}` is read as a fraction, but is ambiguous: write {grouped} or {number}0"
            );
            self.warn(target.path, node.at, message);
        }
    }

    /// YAML's `delay:` with nothing after it clears the value. For a struct it sets no field.
    #[cold]
    fn warn_of_nothing(&mut self, node: &Node<'_>, target: Target<'_>) {
        if !matches!(self.schema[target.ty], Type::Struct(_) | Type::Opaque(_)) {
            let message = "nothing follows this key, which clears the inherited or default value: write \
                `null`, `\"\"` or `[]` if that is meant, and put quotes around text that starts with `#`";
            self.warn(target.path, node.at, message);
        }
    }

    /// Reads a value by its structure, whether or not its type also has a text form.
    #[inline]
    fn by_shape(&mut self, node: &Node<'_>, target: Target<'_>) -> Read {
        let schema = self.schema;
        match &schema[target.ty] {
            Type::Struct(record) => self.record(node, record, target),
            Type::Option(item) => self.optional(node, Target { ty: *item, ..target }),
            Type::Array(item, length) => self.array(node, *item, *length, target),
            Type::List(item) => self.list(node, Target { ty: *item, ..target }),
            Type::Set(item) => self.set(node, Target { ty: *item, ..target }),
            Type::Map(key, item) => self.dictionary(node, *key, Target { ty: *item, ..target }),
            Type::Enum(choice) => self.choice(node, choice, target),
            Type::Flags(flags) => self.flags(node, flags, target),
            Type::BitSet(count) => self.bit_set(node, *count, target),
            Type::Bool => Ok(self.whole(&leaf::boolean(node)?)),
            Type::Int(int) => self.int(node, *int, target),
            Type::F32 => Ok(self.whole(&within_range(float::<f32>(node)?, node, target)?)),
            Type::F64 => Ok(self.whole(&within_range(float::<f64>(node)?, node, target)?)),
            Type::Text(kind) => self.bounded_text(node, *kind),
            Type::Scalar(scalar) => self.spelled(node, scalar.spelling(), target),
            Type::Opaque(_) => {
                if self.unchecked.len() < MAX_PROBLEMS {
                    self.unchecked.push((self.place(node.at), target.path.to_string(), target.ty));
                }
                Ok(self.writer.patches.whole(|out| out.text(&node.describe())))
            }
        }
    }

    /// The place of the field, variant or flag of `ty` that has this name in any spelling.
    #[inline]
    fn member(&mut self, ty: TypeId, name: &str) -> Option<u32> {
        let schema = self.schema;
        self.members[ty.index()].get_or_insert_with(|| members_of(&schema[ty])).find(name)
    }
}

#[cold]
fn members_of(ty: &Type) -> Members {
    match ty {
        Type::Struct(record) => record::members_of(&record.fields),
        Type::Enum(choice) => Members::new(
            choice.variants.iter().map(|variant| (&variant.label, &variant.aliases[..])),
        ),
        Type::Flags(set) => Members::new(set.flags.iter().map(|flag| (&flag.label, &[][..]))),
        _ => Members::default(),
    }
}

#[cold]
fn expected(what: &str, node: &Node<'_>) -> TextError {
    TextError::new(node.at, format!("expected {what}, found {}", node.describe()))
}
