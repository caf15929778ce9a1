//! Reading a state in place, from its bytes. A [`Value`] of a whole save takes tens of times the
//! save's size, and a view takes nothing.

use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter};
use core::ops::Range;

use timer_runtime::__private::bytes_of;
use timer_runtime::__private::codec::{Decoder, Skipper};
use timer_runtime::__private::schema::{Builtin, Field, Name, Schema, Type, TypeId, VariantType};

use crate::{Save, Value};

const VALID: &str = "the bytes were validated";

/// A state's valid bytes, with their schema.
#[derive(Debug)]
pub struct Encoded {
    schema: Schema,
    skipper: Skipper,
    bytes: Vec<u8>,
    state: Range<usize>,
}

impl Encoded {
    /// Encodes a Rust value.
    pub fn of<S: Save>(state: &S) -> Self {
        let mut bytes = bytes_of(state);
        bytes.shrink_to_fit();
        Self::new(Schema::of::<S>(), 0..bytes.len(), bytes)
    }

    /// `bytes[state]` must be a valid value of the schema's root.
    pub(super) fn new(schema: Schema, state: Range<usize>, bytes: Vec<u8>) -> Self {
        Self { skipper: Skipper::new(&schema), schema, bytes, state }
    }

    /// The names and types of the state.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The whole state.
    pub fn view(&self) -> View<'_> {
        View { owner: self, ty: self.schema.root(), bytes: &self.bytes[self.state.clone()] }
    }
}

/// One value inside an [`Encoded`] state. It prints as its [`Value`] would.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    owner: &'a Encoded,
    pub(super) ty: TypeId,
    /// Exactly the value's bytes.
    pub(super) bytes: &'a [u8],
}

impl<'a> View<'a> {
    /// The schema that its type belongs to.
    pub fn schema(self) -> &'a Schema {
        &self.owner.schema
    }

    /// Its type.
    pub fn ty(self) -> &'a Type {
        &self.owner.schema[self.ty]
    }

    /// Builds the whole value.
    pub fn to_value(self) -> Value {
        Value::read(self.schema(), self.ty, &mut self.input()).expect(VALID)
    }

    /// Its stored bytes.
    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    /// Its description, if it is one of the gameplay types.
    pub fn builtin(self) -> Option<&'static Builtin> {
        Builtin::stored_as(&self.ty().label()?.name)
    }

    /// The value, if its type holds no other values.
    pub fn to_leaf(self) -> Option<Value> {
        use Type::{Array, Enum, List, Map, Option, Set, Struct};
        let has_parts = matches!(
            self.ty(),
            Option(_) | Array(..) | List(_) | Set(_) | Map(..) | Struct(_) | Enum(_)
        );
        (!has_parts).then(|| self.to_value())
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
        Some(&choice.variants[self.input().variant().expect(VALID) as usize])
    }

    /// The fields of its struct or variant.
    pub fn fields(self) -> &'a [Field] {
        match self.ty() {
            Type::Struct(record) => &record.fields,
            _ => self.variant().map_or(&[], |variant| &variant.fields),
        }
    }

    /// Whether its fields are named `0`, `1`, …
    pub fn is_positional(self) -> bool {
        self.fields().iter().enumerate().all(|(at, field)| field.label.name.parse() == Ok(at))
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

    fn input(self) -> Decoder<'a> {
        Decoder::without_depth_limit(self.bytes)
    }
}

/// The way from a value to one of its parts.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    /// A field's or a variant's name.
    Name(&'a Name),
    /// A position in an array, list or set.
    Index(usize),
    /// A dictionary's key.
    Key(View<'a>),
}

impl Display for Step<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "{name}"),
            Self::Index(at) => write!(f, "[{at}]"),
            Self::Key(key) => write!(f, "[{key}]"),
        }
    }
}

/// Steps from the root, which print as `monsters[2].health`.
#[derive(Clone, Copy, Debug)]
pub struct StepPath<'a>(pub &'a [Step<'a>]);

impl Display for StepPath<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(at, step)| {
            let dot = if at > 0 && matches!(step, Step::Name(_)) { "." } else { "" };
            write!(f, "{dot}{step}")
        })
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
    pub(super) fn offset(&self) -> usize {
        self.parent.bytes.len() - self.rest.len()
    }

    /// The item or entry that starts at an offset. Its step has no true index.
    pub(super) fn part_at(&self, offset: usize) -> (Step<'a>, View<'a>) {
        Self { rest: &self.parent.bytes[offset..], indices: 0..2, ..*self }.next().expect(VALID)
    }

    fn split(&mut self, ty: TypeId, is_last: bool) -> View<'a> {
        let Encoded { schema, skipper, .. } = self.parent.owner;
        let mut length = self.rest.len();
        if !is_last {
            let mut input = Decoder::without_depth_limit(self.rest);
            skipper.skip(schema, ty, &mut input).expect(VALID);
            length -= input.rest().len();
        }
        View { ty, bytes: self.rest.split_off(..length).expect(VALID), ..self.parent }
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = (Step<'a>, View<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let at = self.indices.next()?;
        let (step, ty) = match *self.parent.ty() {
            Type::Array(item, _) | Type::List(item) | Type::Set(item) => (Step::Index(at), item),
            Type::Map(key, value) => (Step::Key(self.split(key, false)), value),
            _ => (Step::Name(&self.fields[at].label.name), self.fields[at].ty),
        };
        Some((step, self.split(ty, self.indices.is_empty())))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl ExactSizeIterator for Parts<'_> {}

impl Display for View<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(variant) = self.variant() {
            write!(f, "{}", variant.label.name)?;
        }
        let [open, close] = match (self.ty(), self.some()) {
            (_, Some(item)) if matches!(item.ty(), Type::Option(_)) => {
                return write!(f, "some({item})");
            }
            (_, Some(item)) => return write!(f, "{item}"),
            (Type::Array(..) | Type::List(_) | Type::Set(_), _) => ["[", "]"],
            (Type::Map(..), _) => ["{", "}"],
            (Type::Enum(_), _) if self.fields().is_empty() => return Ok(()),
            (Type::Struct(_) | Type::Enum(_), _) if self.is_positional() => ["(", ")"],
            (Type::Struct(_), _) => ["{ ", " }"],
            (Type::Enum(_), _) => [" { ", " }"],
            _ => return write!(f, "{}", self.to_value()),
        };
        f.write_str(open)?;
        for (at, (step, part)) in self.parts().enumerate() {
            f.write_str(if at == 0 { "" } else { ", " })?;
            match step {
                Step::Name(name) if open != "(" => write!(f, "{name}: {part}")?,
                Step::Key(key) => write!(f, "{key}: {part}")?,
                _ => write!(f, "{part}")?,
            }
        }
        f.write_str(close)
    }
}
