//! All the types that one type is made of.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Index;

use super::skip::Run;
use super::spelling::Spelling;
use super::types::{EnumType, FlagsType, StructType, Type, TypeId};
use crate::codec::{DecodeError, Decoder, Level};

/// A table of types linked by index, one of which is the root.
#[derive(Clone, Debug, PartialEq)]
pub struct TypeTable {
    types: Vec<Type>,
    root: TypeId,
    /// By type.
    spellings: Vec<Option<&'static Spelling>>,
    /// By type.
    runs: Vec<Option<Run>>,
    constants: Vec<Constant>,
    pub(super) version: u32,
}

/// A default or a range's limit, as its type and its bytes.
pub type Constant = (TypeId, Vec<u8>);

impl TypeTable {
    /// Every link must be in range. `spellings` may stop before the last type.
    pub fn new(
        types: Vec<Type>,
        root: TypeId,
        spellings: Vec<Option<&'static Spelling>>,
        constants: Vec<Constant>,
    ) -> Self {
        Self { runs: Run::of_each(&types), types, root, spellings, constants, version: 0 }
    }

    /// The type that the table describes.
    pub fn root(&self) -> TypeId {
        self.root
    }

    /// The highest save version that any of its types declares.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Adds a type.
    pub fn push(&mut self, ty: Type) -> TypeId {
        self.runs.push(Run::of_leaf(&ty));
        self.types.push(ty);
        TypeId(self.types.len() as u32 - 1)
    }

    /// Reads the type of a [tagged](Type::tagged) value. It fails for an imported type.
    pub fn read_tag(&self, ty: TypeId, input: &mut Decoder<'_>) -> Result<TypeId, DecodeError> {
        match &self[ty] {
            Type::Opaque(name) if **name == *"*" => {
                Ok(TypeId(input.at_most(self.types.len() as u64 - 1, "tag")? as u32))
            }
            _ => Err(DecodeError::invalid("value of an imported type")),
        }
    }

    /// How a type is written as text, if it has a way of its own. A save does not store this.
    #[inline]
    pub fn spelling(&self, id: TypeId) -> Option<&'static Spelling> {
        *self.spellings.get(id.index())?
    }

    /// Every type in the table.
    pub fn types(&self) -> impl ExactSizeIterator<Item = (TypeId, &Type)> {
        self.types.iter().enumerate().map(|(index, ty)| (TypeId(index as u32), ty))
    }

    /// The defaults and limits that Rust types gave, by [`ConstantId`](super::ConstantId).
    pub fn constants(&self) -> &[Constant] {
        &self.constants
    }

    /// The type as a run, if it is one.
    #[inline]
    pub fn run(&self, ty: TypeId) -> Option<Run> {
        self.runs[ty.index()]
    }

    /// Moves past a value. Numbers, timers and the depth inside a run are not validated.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip(&self, ty: TypeId, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        match self.run(ty) {
            Some(run) => run.skip(input),
            None => self.skip_parts(ty, input),
        }
    }

    fn skip_parts(&self, ty: TypeId, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        // A struct is spelled out, so that the runs of its fields are inlined.
        match &self[ty] {
            Type::Struct(record) if !record.fields.is_empty() => {
                input.enter(Level::Record)?;
                for field in &record.fields {
                    self.skip(field.ty, input)?;
                }
                input.leave(Level::Record);
                Ok(())
            }
            Type::Opaque(_) => self.skip(self.read_tag(ty, input)?, input),
            other => other.skip_parts(input, |part, input| self.skip(part, input)),
        }
    }

    /// A type as the `.qtn` language writes it, for messages.
    pub fn type_name(&self, id: TypeId) -> String {
        self.name_within(id, &mut 24)
    }

    /// `budget` bounds the name of a stored type that refers to itself.
    fn name_within(&self, id: TypeId, budget: &mut u32) -> String {
        let Some(left) = budget.checked_sub(1) else { return "…".into() };
        *budget = left;
        let mut name = |id: &TypeId| self.name_within(*id, budget);
        match &self[id] {
            Type::Bool => "Boolean".into(),
            Type::Int(int) => int.name().into(),
            Type::F32 => "f32".into(),
            Type::F64 => "f64".into(),
            Type::Scalar(scalar) => scalar.keyword().into(),
            Type::Text(text) => text.to_string(),
            Type::BitSet(bits) => format!("bitset[{bits}]"),
            Type::Option(item) => format!("{}?", name(item)),
            Type::Array(item, length) => format!("array<{}>[{length}]", name(item)),
            Type::List(item) => format!("list<{}>", name(item)),
            Type::Set(item) => format!("hash_set<{}>", name(item)),
            Type::Map(key, value) => format!("dictionary<{}, {}>", name(key), name(value)),
            Type::Struct(tuple) if tuple.label.name.is_empty() => {
                let items: Vec<_> =
                    tuple.fields.iter().take(16).map(|field| name(&field.ty)).collect();
                format!("({})", items.join(", "))
            }
            Type::Struct(StructType { label, .. })
            | Type::Enum(EnumType { label, .. })
            | Type::Flags(FlagsType { label, .. }) => {
                label.name.to_string().replace("gameplay::", "")
            }
            Type::Opaque(opaque) => opaque.to_string(),
        }
    }
}

impl Index<TypeId> for TypeTable {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.types[id.index()]
    }
}
