//! Reading a value in place, from its bytes. This is for tools: a game does not need it.
//!
//! A dynamic value of a whole save takes tens of times the save's size, and a view takes nothing.

use core::ops::Range;

use crate::codec::Decoder;
use crate::path::{PathKey, PathStep};
use crate::schema::{Field, Type, TypeId, TypeTable, VariantType};

pub(crate) const VALID: &str = "a view's bytes are valid";

/// A cursor on one encoded value. It prints on one line, and has serde's `Serialize`.
///
/// ```
/// use timer_runtime::schema::TypeTable;
/// use timer_runtime::view::View;
///
/// let (table, bytes) = (TypeTable::of::<(u8, bool)>(), [7, 1]);
/// let pair = View::new(&table, &bytes);
/// assert_eq!((pair.to_string().as_str(), pair.parts().len()), ("(7, true)", 2));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    table: &'a TypeTable,
    ty: TypeId,
    bytes: &'a [u8],
}

impl<'a> View<'a> {
    /// A value of the table's root. The methods panic unless `bytes` are exactly one valid value.
    pub fn new(table: &'a TypeTable, bytes: &'a [u8]) -> Self {
        Self::of_type(table, table.root(), bytes)
    }

    /// Like [`new`](Self::new), for any type in the table.
    pub fn of_type(table: &'a TypeTable, ty: TypeId, bytes: &'a [u8]) -> Self {
        Self { table, ty, bytes }
    }

    /// The table that its type belongs to.
    #[inline]
    pub fn table(self) -> &'a TypeTable {
        self.table
    }

    /// The id of its type.
    #[inline]
    pub fn id(self) -> TypeId {
        self.ty
    }

    /// Its type.
    #[inline]
    pub fn ty(self) -> &'a Type {
        &self.table[self.ty]
    }

    /// Its stored bytes.
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    /// A decoder of its bytes.
    #[inline]
    pub fn input(self) -> Decoder<'a> {
        Decoder::without_depth_limit(self.bytes)
    }

    /// What it holds, if it is an option with a value.
    pub fn some(self) -> Option<Self> {
        match (self.ty(), self.bytes) {
            (Type::Option(item), [1, bytes @ ..]) => Some(Self { ty: *item, bytes, ..self }),
            _ => None,
        }
    }

    /// Its variant, if it is an enum or a union.
    pub fn variant(self) -> Option<&'a VariantType> {
        let Type::Enum(choice) = self.ty() else { return None };
        Some(&choice.variants[choice.read(&mut self.input()).expect(VALID)])
    }

    /// The fields of its struct or variant.
    pub fn fields(self) -> &'a [Field] {
        match self.ty() {
            Type::Struct(record) => &record.fields,
            _ => self.variant().map_or(&[], |variant| &variant.fields),
        }
    }

    /// The bits that are set, if it is a bitset.
    pub fn ones(self) -> impl Iterator<Item = u32> {
        let count = if let Type::BitSet(count) = self.ty() { *count } else { 0 };
        (0..count).filter(move |bit| self.bytes[*bit as usize / 8] >> (bit % 8) & 1 == 1)
    }

    /// Its fields, items or entries. An option has none: see [`some`](Self::some).
    pub fn parts(self) -> Parts<'a> {
        let (mut input, fields) = (self.input(), self.fields());
        let count = match self.ty() {
            Type::Array(_, length) => *length as usize,
            Type::List(_) | Type::Set(_) | Type::Map(..) => input.length().expect(VALID),
            Type::Enum(_) => input.variant().map(|_| fields.len()).expect(VALID),
            _ => fields.len(),
        };
        Parts { parent: self, fields, rest: input.rest(), indices: 0..count }
    }
}

/// A field, an item or an entry.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// Its position among the parts.
    pub index: usize,
    /// Its declaration, in a struct or variant.
    pub field: Option<&'a Field>,
    /// Its key, in a dictionary.
    pub key: Option<View<'a>>,
    /// What it holds.
    pub value: View<'a>,
}

impl Part<'_> {
    /// The step that leads to it.
    #[inline]
    pub fn step(&self) -> PathStep<'_> {
        match (self.field, &self.key) {
            (Some(field), _) => PathStep::Name(&field.label.name),
            (_, Some(key)) => PathStep::Key(PathKey::shown(key)),
            _ => PathStep::Index(self.index),
        }
    }
}

/// The parts of a [`View`], in their stored order.
#[derive(Clone, Debug)]
pub struct Parts<'a> {
    parent: View<'a>,
    fields: &'a [Field],
    rest: &'a [u8],
    indices: Range<usize>,
}

impl<'a> Parts<'a> {
    /// Where the next part starts, for [`part_at`](Self::part_at).
    pub fn offset(&self) -> usize {
        self.parent.bytes.len() - self.rest.len()
    }

    /// The item or entry that starts at an offset. Its index is given as 0.
    pub fn part_at(&self, offset: usize) -> Part<'a> {
        Self { rest: &self.parent.bytes[offset..], indices: 0..2, ..*self }.next().expect(VALID)
    }

    #[inline]
    fn split(&mut self, ty: TypeId, is_last: bool) -> View<'a> {
        let mut length = self.rest.len();
        if !is_last {
            let mut input = Decoder::without_depth_limit(self.rest);
            self.parent.table.skip(ty, &mut input).expect(VALID);
            length -= input.rest().len();
        }
        View { ty, bytes: self.rest.split_off(..length).expect(VALID), ..self.parent }
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Part<'a>;

    #[inline]
    fn next(&mut self) -> Option<Part<'a>> {
        let index = self.indices.next()?;
        let (key, ty) = match *self.parent.ty() {
            Type::Array(item, _) | Type::List(item) | Type::Set(item) => (None, item),
            Type::Map(key, value) => (Some(self.split(key, false)), value),
            _ => (None, self.fields[index].ty),
        };
        let value = self.split(ty, self.indices.is_empty());
        Some(Part { index, field: self.fields.get(index), key, value })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl ExactSizeIterator for Parts<'_> {}
