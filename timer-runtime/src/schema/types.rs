//! The structure of one type.

use alloc::vec::Vec;

use super::name::Name;
use super::scalar::{IntType, Scalar, TextType};
use crate::codec::{DecodeError, Decoder};

/// An index into a [`TypeTable`](super::TypeTable).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub u32);

impl TypeId {
    /// The index, for side tables.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// An index into a table's defaults and range limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConstantId(pub u32);

/// One entry of a schema: the structure of a type.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bool,
    Int(IntType),
    F32,
    F64,
    Scalar(Scalar),
    Text(TextType),
    /// A bitset, with its number of bits.
    BitSet(u32),
    Option(TypeId),
    Array(TypeId, u32),
    List(TypeId),
    Set(TypeId),
    Map(TypeId, TypeId),
    /// Also a tuple, which has no name and fields named `0`, `1`, …
    Struct(StructType),
    /// Also a union, whose variants have one field named `0`.
    Enum(EnumType),
    Flags(FlagsType),
    /// An imported Rust type, which `.qtn` text alone cannot see into.
    Opaque(Name),
}

impl Type {
    /// A value that starts with the index of its type. Only a load that migrates has these.
    pub fn tagged() -> Self {
        Self::Opaque("*".into())
    }

    /// A struct; with an empty name, a tuple.
    pub fn record(label: impl Into<Label>, fields: impl Into<Vec<Field>>) -> Self {
        Self::Struct(StructType { label: label.into(), fields: fields.into() })
    }

    /// An enum or union, whose default is the variant at `default`.
    pub fn choice(
        label: impl Into<Label>,
        default: usize,
        variants: impl Into<Vec<VariantType>>,
    ) -> Self {
        Self::Enum(EnumType { label: label.into(), variants: variants.into(), default })
    }

    /// A flags type of this bit width.
    pub fn flags(label: impl Into<Label>, width: u8, flags: impl Into<Vec<Flag>>) -> Self {
        Self::Flags(FlagsType { label: label.into(), width, flags: flags.into() })
    }

    /// The name and docs of a declared type.
    pub fn label(&self) -> Option<&Label> {
        match self {
            Self::Struct(StructType { label, .. })
            | Self::Enum(EnumType { label, .. })
            | Self::Flags(FlagsType { label, .. }) => {
                Some(label).filter(|label| !label.name.is_empty())
            }
            _ => None,
        }
    }

    /// Whether it holds no other values.
    pub fn is_leaf(&self) -> bool {
        use Type::{Array, Enum, List, Map, Option, Set, Struct};
        !matches!(self, Option(_) | Array(..) | List(_) | Set(_) | Map(..) | Struct(_) | Enum(_))
    }

    /// The fields of a struct. Any other type has none.
    pub fn fields(&self) -> &[Field] {
        if let Self::Struct(record) = self { &record.fields } else { &[] }
    }

    /// The fields of a struct, or of all variants of an enum.
    pub fn fields_mut(&mut self) -> impl Iterator<Item = &mut Field> {
        let (own, variants): (&mut [_], &mut [_]) = match self {
            Self::Struct(record) => (&mut record.fields, &mut []),
            Self::Enum(choice) => (&mut [], &mut choice.variants),
            _ => (&mut [], &mut []),
        };
        own.iter_mut().chain(variants.iter_mut().flat_map(|variant| &mut variant.fields))
    }

    /// Calls `visit` with each type that this one refers to, in order.
    pub fn for_each_link(&mut self, mut visit: impl FnMut(&mut TypeId)) {
        match self {
            Self::Option(item) | Self::Array(item, _) | Self::List(item) | Self::Set(item) => {
                visit(item);
            }
            Self::Map(key, value) => {
                visit(key);
                visit(value);
            }
            _ => self.fields_mut().for_each(|field| visit(&mut field.ty)),
        }
    }
}

/// The name, docs and attributes of a type, field, variant or flag.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// The name in Rust, with no `r#`, module path or generic arguments. A prototype has the name
    /// of the type that it makes.
    pub name: Name,
    /// Names that old saves may use, the latest first. Case and underscores do not count.
    pub formerly: Vec<Name>,
    /// The members that a type or variant has lost on purpose.
    pub removed: Vec<Name>,
    /// Where a field was before, each as `Type.Field`, the latest first.
    pub moved_from: Vec<Name>,
    /// Doc comments and tooltips.
    pub docs: Name,
    /// Inspector attributes as written, such as `Header("Combat")`.
    pub attributes: Vec<Name>,
}

impl Label {
    pub fn new(name: impl Into<Name>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl From<&'static str> for Label {
    fn from(name: &'static str) -> Self {
        Self::new(name)
    }
}

/// A field of a struct or of a variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub label: Label,
    pub ty: TypeId,
    /// The declared default. A timer's is its prototype, in state types too.
    pub default: Option<ConstantId>,
    /// The lowest and highest value that data files may give it.
    pub range: Option<[ConstantId; 2]>,
    /// Whether the prototype only gives its first value, so that retuning leaves it alone.
    pub start_only: bool,
}

impl Field {
    /// A field with no default and no range.
    pub fn new(label: impl Into<Label>, ty: TypeId) -> Self {
        Self { label: label.into(), ty, default: None, range: None, start_only: false }
    }

    /// Whether these are a tuple's fields, named `0`, `1`, …
    pub fn are_positional(fields: &[Self]) -> bool {
        fields.iter().enumerate().all(|(at, field)| field.label.name.parse() == Ok(at))
    }
}

/// A struct or tuple.
#[derive(Clone, Debug, PartialEq)]
pub struct StructType {
    pub label: Label,
    /// In the order of their bytes.
    pub fields: Vec<Field>,
}

/// An enum or union.
#[derive(Clone, Debug, PartialEq)]
pub struct EnumType {
    pub label: Label,
    /// A value stores its variant's index in this list.
    pub variants: Vec<VariantType>,
    /// The index of the default variant.
    pub default: usize,
}

impl EnumType {
    /// Reads the index of a variant.
    #[inline]
    pub fn read(&self, input: &mut Decoder<'_>) -> Result<usize, DecodeError> {
        let index = usize::try_from(input.variant()?).ok();
        index.filter(|index| *index < self.variants.len()).ok_or(DecodeError::invalid("variant"))
    }
}

/// One variant of an enum or union.
#[derive(Clone, Debug, PartialEq)]
pub struct VariantType {
    pub label: Label,
    /// Other names for the same value.
    pub aliases: Vec<Name>,
    /// What it holds; fields with no names are called `0`, `1`, …
    pub fields: Vec<Field>,
}

impl VariantType {
    /// A variant with no alias.
    pub fn new(label: impl Into<Label>, fields: impl Into<Vec<Field>>) -> Self {
        Self { label: label.into(), aliases: Vec::new(), fields: fields.into() }
    }

    /// Its only field, if that has no name, as in a union.
    pub fn payload(&self) -> Option<&Field> {
        self.fields.first().filter(|only| self.fields.len() == 1 && *only.label.name == *"0")
    }
}

/// A set of named bits. A value stores them as one unsigned number, never sign-extended.
#[derive(Clone, Debug, PartialEq)]
pub struct FlagsType {
    pub label: Label,
    pub width: u8,
    /// The names, in the order declared.
    pub flags: Vec<Flag>,
}

/// A named mask of zero or more bits.
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    pub label: Label,
    pub bits: u64,
}

impl Flag {
    pub fn new(label: impl Into<Label>, bits: u64) -> Self {
        Self { label: label.into(), bits }
    }
}

impl FlagsType {
    /// Every bit that its width allows.
    pub fn mask(&self) -> u64 {
        u64::MAX >> (64 - u32::from(self.width).clamp(1, 64))
    }

    /// The names that are set in `bits`, and the bits that none of them covers.
    ///
    /// It prefers single flags to masks, so that an update may change a mask such as `All`.
    pub fn split(&self, bits: u64) -> (Vec<Name>, u64) {
        let (mut names, mut unnamed) = (Vec::new(), bits);
        for is_single in [true, false] {
            for flag in self.flags.iter().filter(|flag| flag.bits.is_power_of_two() == is_single) {
                if flag.bits & !bits == 0 && flag.bits & unnamed != 0 {
                    names.push(flag.label.name.clone());
                    unnamed &= !flag.bits;
                }
            }
        }
        (names, unnamed)
    }
}
