//! The checked model: every type that a call generates, with all names resolved.

mod builtin;
mod ty;

use proc_macro2::TokenStream;
use timer_schema::IntType;
use timer_source::Place;

pub use crate::ast::{Name, Role};
pub use ty::{Literal, Type};

/// Everything that one macro call declares.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The declared types in the order written, then `Event`, `Signal` and `Components`.
    pub types: Vec<Declared>,
    /// The Rust types that `import` names.
    pub imports: Vec<Import>,
    /// The `#define`s.
    pub constants: Vec<Constant>,
    /// The engines that a `#pragma` opts into.
    pub engines: Vec<EnginePragma>,
    /// The value of `#pragma spacetimedb_prefix`.
    pub spacetimedb_prefix: Option<Name>,
    /// The highest `#pragma save_version`, or 0.
    pub save_version: u32,
    /// The names in `#pragma removed`.
    pub removed: Vec<Name>,
    /// The names of the assets that defaults mention.
    pub assets: Vec<String>,
}

impl Model {
    /// The index of `Components` in [`types`](Self::types), unless nothing would be in it.
    pub fn components(&self) -> Option<usize> {
        self.types.iter().rposition(|declared| declared.role == Role::Components)
    }

    /// A type as the language writes it.
    pub fn spell(&self, ty: &Type) -> String {
        match ty {
            Type::Bool => "Boolean".to_owned(),
            Type::Int(int) => int.name().to_owned(),
            Type::Text(text) => text.to_string(),
            Type::BitSet(bits) => format!("bitset[{bits}]"),
            Type::Builtin(builtin, _) => builtin.name().to_owned(),
            Type::Declared(id) => self.types[*id].name.text.clone(),
            Type::Imported(id) => self.imports[*id].name.text.clone(),
            Type::Option(item) => format!("{}?", self.spell(item)),
            Type::Array(item, length) => format!("array<{}>[{length}]", self.spell(item)),
            Type::List(item) => format!("list<{}>", self.spell(item)),
            Type::Set(item) => format!("hash_set<{}>", self.spell(item)),
            Type::Map(key, value) => {
                format!("dictionary<{}, {}>", self.spell(key), self.spell(value))
            }
            Type::Unknown => "_".to_owned(),
        }
    }
}

/// A type to generate.
#[derive(Clone, Debug)]
pub struct Declared {
    /// Its name in Rust.
    pub name: Name,
    /// Its docs and attributes.
    pub notes: Notes,
    /// What it was declared as.
    pub role: Role,
    /// What it holds.
    pub shape: Shape,
    /// When it is `Copy`.
    pub copy: Implements,
    /// When it is `Ord`.
    pub ord: Implements,
    /// Whether its prototype is `Copy`, whatever is imported.
    pub prototype_is_copy: bool,
    /// Whether an earlier type has its name. It was checked, but nothing can refer to it.
    pub is_duplicate: bool,
    /// Whether its prototype's name is free, so that the prototype can have it.
    pub owns_prototype_name: bool,
}

impl Declared {
    /// Whether `Components` has a field for it.
    pub(crate) fn is_in_components(&self) -> bool {
        matches!(self.role, Role::Component | Role::Singleton | Role::Globals) && !self.is_duplicate
    }

    fn own_fields(&self) -> &[Field] {
        if let Shape::Record(fields) = &self.shape { fields } else { &[] }
    }

    /// Its variants or flags.
    pub fn variants(&self) -> &[Variant] {
        match &self.shape {
            Shape::Choice { variants, .. } | Shape::Flags { flags: variants, .. } => variants,
            Shape::Record(_) => &[],
        }
    }

    /// Every field, those of variants included.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.own_fields().iter().chain(self.variants().iter().filter_map(|it| it.payload.as_ref()))
    }

    /// The name and notes of each field, variant or flag.
    pub fn members(&self) -> impl Iterator<Item = (&Name, &Notes)> {
        let fields = self.own_fields().iter().map(|field| (&field.name, &field.notes));
        fields.chain(self.variants().iter().map(|variant| (&variant.name, &variant.notes)))
    }

    pub(crate) fn field_mut(&mut self, at: usize) -> Option<&mut Field> {
        match &mut self.shape {
            Shape::Record(fields) => fields.get_mut(at),
            Shape::Choice { variants, .. } => {
                variants.iter_mut().filter_map(|variant| variant.payload.as_mut()).nth(at)
            }
            Shape::Flags { .. } => None,
        }
    }
}

/// What a type holds.
#[derive(Clone, Debug)]
pub enum Shape {
    /// Named fields.
    Record(Vec<Field>),
    /// One of several variants.
    Choice {
        /// Never empty.
        variants: Vec<Variant>,
        /// The index of the default variant.
        default: usize,
        /// The type of its values, if the variants have values and not payloads.
        repr: Option<IntType>,
    },
    /// Any number of flags.
    Flags {
        /// The bits of the integer that holds them.
        width: u8,
        /// Each with its bits as its value.
        flags: Vec<Variant>,
    },
}

/// The condition under which a declared type implements `Copy` or `Ord`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Implements {
    /// One of its fields lacks the trait.
    Never,
    /// Whenever these [`imports`](Model::imports) do: always, if there are none.
    If(Vec<usize>),
}

/// A field, a signal's parameter or a union member's content.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name in Rust; `0` in a variant.
    pub name: Name,
    /// Its docs and attributes.
    pub notes: Notes,
    /// Its type.
    pub ty: Type,
    /// Where its type is written.
    pub ty_place: Place,
    /// The value after its `=`.
    pub default: Option<Literal>,
    /// The lowest and highest value that data may give it.
    pub range: Option<(Literal, Literal)>,
    /// False under `[OnlyInPrototype]`.
    pub in_state: bool,
    /// False under `[ExcludeFromPrototype]`.
    pub in_prototype: bool,
    /// True under `[StartOnly]`.
    pub start_only: bool,
}

impl Field {
    pub(crate) fn new(name: Name, ty: Type) -> Self {
        let (ty_place, notes) = (name.place, Notes::default());
        Field {
            name,
            notes,
            ty,
            ty_place,
            default: None,
            range: None,
            in_state: true,
            in_prototype: true,
            start_only: false,
        }
    }
}

/// A variant or a flag.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its name in Rust.
    pub name: Name,
    /// Its docs and attributes.
    pub notes: Notes,
    /// Later names for the same value.
    pub aliases: Vec<(Name, Notes)>,
    /// Its number; 0 where variants have payloads.
    pub value: i128,
    /// What it holds, as a union's member does.
    pub payload: Option<Field>,
}

impl Variant {
    pub(crate) fn new(name: Name, notes: Notes) -> Self {
        Variant { name, notes, aliases: Vec::new(), value: 0, payload: None }
    }

    /// Its name, and then its aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let aliases = self.aliases.iter().map(|(name, _)| name);
        std::iter::once(&self.name).chain(aliases).map(|name| &*name.text)
    }
}

/// The docs and attributes of a type, field or variant.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// The text of the doc comments.
    pub docs: String,
    /// The text of `[Tooltip]`.
    pub tooltip: String,
    /// The names in `[FormerlySerializedAs]`.
    pub formerly: Vec<String>,
    /// The names in `[Removed]`.
    pub removed: Vec<String>,
    /// The places in `[MovedFrom]`.
    pub moved_from: Vec<String>,
    /// The attributes that have no effect here, such as `Header("Combat")`.
    pub inspector: Vec<String>,
    /// What is between the brackets of each Rust attribute.
    pub rust: Vec<TokenStream>,
}

impl Notes {
    pub(crate) fn documented(docs: impl Into<String>) -> Self {
        Notes { docs: docs.into(), ..Notes::default() }
    }

    /// The doc comments and the tooltip, as a schema holds them.
    pub fn description(&self) -> String {
        [self.docs.as_str(), &self.tooltip].join("\n\n").trim().to_owned()
    }
}

/// A Rust type that the declarations use.
#[derive(Clone, Debug)]
pub struct Import {
    /// The modules before its name, if it was imported by a Rust path.
    pub modules: Vec<Name>,
    /// Its name in Rust.
    pub name: Name,
}

/// A `#define`.
#[derive(Clone, Debug)]
pub struct Constant {
    /// Its name in Rust.
    pub name: Name,
    /// Its docs and attributes.
    pub notes: Notes,
    /// The type that suits its value.
    pub ty: Type,
    /// Its value; `None` after an error.
    pub value: Option<Literal>,
}

/// A `#pragma` that asks for an engine's traits.
#[derive(Clone, Debug)]
pub struct EnginePragma {
    /// The engine that it names.
    pub engine: Engine,
    /// Where it is written.
    pub place: Place,
}

/// An engine whose traits the generated types can implement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// `#pragma bevy`
    Bevy,
    /// `#pragma spacetimedb`
    SpacetimeDb,
}
