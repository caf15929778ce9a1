//! Reading a parsed file by the declared types. Every format shares this, and so its messages.

mod cell;
mod choice;
mod collection;
mod leaf;
mod number;
mod prototype;
mod record;
mod spelled;
mod timer;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

#[cfg(feature = "csv")]
pub(super) use cell::sure_decimal_mark;
use timer_runtime::__private::codec::Sink;
use timer_runtime::__private::schema::{Field, Schema, Type, TypeId};

use self::leaf::within_range;
use self::number::float;
use super::names::Members;
use super::outline::Outline;
use super::patch::Patch;
use super::report::{Mistake, Place, Report, shortened};
use super::tree::{Kind, Node};
use super::write::Writer;

type Read<T = Patch> = Result<T, Mistake>;

/// The way from a prototype's id to a value. It lives on the stack until a message needs it.
#[derive(Clone, Copy)]
enum Path<'a> {
    Id(&'a str),
    Field(&'a Path<'a>, &'a str),
    Index(&'a Path<'a>, usize),
    Key(&'a Path<'a>, &'a str),
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => f.write_str(&shortened(id)),
            Self::Field(Self::Id(""), name) => f.write_str(&shortened(name)),
            Self::Field(outer, name) => write!(f, "{outer}.{}", shortened(name)),
            Self::Index(outer, index) => write!(f, "{outer}[{index}]"),
            Self::Key(outer, key) => write!(f, "{outer}[{}]", shortened(key)),
        }
    }
}

/// What a value is read as.
#[derive(Clone, Copy)]
struct Target<'a> {
    ty: TypeId,
    /// The field whose range it must keep to.
    field: Option<&'a Field>,
    path: &'a Path<'a>,
}

impl<'a> Target<'a> {
    fn of(field: &'a Field, path: &'a Path<'a>) -> Self {
        Self { ty: field.ty, field: Some(field), path }
    }
}

pub(super) struct Reader<'s> {
    schema: &'s Schema,
    pub writer: Writer<'s>,
    pub report: Report,
    pub outline: Outline,
    /// The name of each asset that was mentioned, by its id.
    pub assets: BTreeMap<u64, String>,
    /// The place, path and type of each value of an imported type.
    pub unchecked: Vec<(Place, String, TypeId)>,
    /// For each type whose names have been needed.
    members: Vec<Option<Members>>,
    pub file: u32,
    pub is_lossy: bool,
    /// The prototype that is being read.
    owner: u32,
}

impl<'s> Reader<'s> {
    pub(super) fn new(schema: &'s Schema, writer: Writer<'s>) -> Self {
        Self {
            schema,
            writer,
            report: Report::default(),
            outline: Outline::default(),
            assets: BTreeMap::new(),
            unchecked: Vec::new(),
            members: schema.types().map(|_| None).collect(),
            file: 0,
            is_lossy: false,
            owner: 0,
        }
    }

    fn place(&self, at: u32) -> Place {
        Place { file: self.file, at }
    }

    #[cold]
    fn complain(&mut self, path: &Path<'_>, mistake: Mistake) -> Patch {
        self.report.add(self.place(mistake.at), path.to_string(), mistake.message);
        Patch::MISTAKEN
    }

    #[cold]
    fn complain_of_repeat(&mut self, path: &Path<'_>, what: &str, first: u32, again: u32) {
        self.report.add_repeat(self.place(again), self.place(first), path.to_string(), what);
    }

    /// Reads a value and reports its mistakes, so that the caller can go on to the next.
    #[inline]
    fn read(&mut self, node: &Node<'_>, target: Target<'_>) -> Patch {
        self.try_read(node, target).unwrap_or_else(|mistake| self.complain(target.path, mistake))
    }

    #[inline]
    fn try_read(&mut self, node: &Node<'_>, target: Target<'_>) -> Read {
        match self.schema.spelling(target.ty) {
            _ if node.kind == Kind::Broken => Ok(Patch::MISTAKEN),
            Some(spelling) => self.spelled(node, spelling, target),
            None => self.by_shape(node, target),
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
                self.unchecked.push((self.place(node.at), target.path.to_string(), target.ty));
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
fn expected(what: &str, node: &Node<'_>) -> Mistake {
    Mistake::new(node.at, format!("expected {what}, found {}", node.describe()))
}
