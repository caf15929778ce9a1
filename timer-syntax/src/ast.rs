//! The syntax tree: the declarations as written, before names are resolved.

use std::fmt;

use proc_macro2::TokenStream;
use timer_source::Place;

/// A name, and where it was written.
#[derive(Clone, Debug)]
pub struct Name {
    /// The name, without any `r#`.
    pub text: String,
    /// Where it was written, or what it was generated from.
    pub place: Place,
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// `Name`, C#'s `Space.Name` or Rust's `module::Name`.
#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub(crate) qualifiers: Vec<Name>,
    pub(crate) name: Name,
    pub(crate) is_rust: bool,
}

impl From<Name> for Path {
    fn from(name: Name) -> Self {
        Path { qualifiers: Vec::new(), name, is_rust: false }
    }
}

/// What a type was declared as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A `component`.
    Component,
    /// A `singleton component`.
    Singleton,
    /// All `global` blocks together.
    Globals,
    /// All `input` blocks together.
    Input,
    /// A `struct`.
    Struct,
    /// A `union`.
    Union,
    /// An `enum` or `flags`.
    Enum,
    /// An `event`.
    Event {
        /// Whether it is only a base for other events.
        is_abstract: bool,
        /// Whether it is marked `synced`.
        is_synced: bool,
    },
    /// A `signal`.
    Signal,
    /// The enum `Event`.
    Events,
    /// The enum `Signal`.
    Signals,
    /// The struct `Components`.
    Components,
}

impl Role {
    /// Whether it has a declaration, and does not just gather those that have.
    pub fn is_written(self) -> bool {
        !matches!(self, Role::Components | Role::Events | Role::Signals)
    }

    /// Whether a type `…Prototype` goes with it. An enum is its own prototype; an event has none.
    pub fn has_prototype_type(self) -> bool {
        !matches!(
            self,
            Role::Enum | Role::Event { .. } | Role::Signal | Role::Events | Role::Signals
        )
    }
}

/// Everything that one call declares.
#[derive(Default)]
pub(crate) struct Document {
    pub(crate) items: Vec<Item>,
    /// The `#![…]` attributes.
    pub(crate) for_all: Vec<RustAttribute>,
}

pub(crate) struct Item {
    pub(crate) notes: Annotations,
    /// For an unnamed block such as `global`, the name of the type that it generates.
    pub(crate) name: Name,
    pub(crate) kind: ItemKind,
}

pub(crate) enum ItemKind {
    /// Anything with fields. Only an event has a base.
    Record {
        role: Role,
        base: Option<Name>,
        fields: Vec<Field>,
    },
    Enum(Enum),
    Import {
        path: Path,
        is_component: bool,
    },
    Asset,
    Define(Expr),
    /// With its value, if that is one name.
    Pragma(Option<Name>),
}

pub(crate) struct Enum {
    pub(crate) is_flags: bool,
    pub(crate) repr: Option<Name>,
    pub(crate) variants: Vec<Variant>,
}

pub(crate) struct Variant {
    pub(crate) notes: Annotations,
    pub(crate) name: Name,
    pub(crate) value: Option<Expr>,
}

#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) notes: Annotations,
    pub(crate) ty: Type,
    pub(crate) name: Name,
    pub(crate) default: Option<Expr>,
}

#[derive(Clone)]
pub(crate) struct Type {
    pub(crate) place: Place,
    pub(crate) kind: TypeKind,
}

#[derive(Clone)]
pub(crate) enum TypeKind {
    /// `Name<arguments>[length]`, where the last two parts may be absent.
    Named { path: Path, arguments: Vec<Type>, length: Option<Expr> },
    /// A size between angle brackets: the `32` of `QString<32>`.
    Size(Expr),
    /// `T?`
    Optional(Box<Type>),
    /// `T[]`
    List(Box<Type>),
    /// `[T; N]`
    Array(Box<Type>, Expr),
    /// A placeholder for a syntax error that has been reported.
    Broken,
}

/// The doc comments and attributes before a declaration, field or variant.
#[derive(Clone, Default)]
pub(crate) struct Annotations {
    pub(crate) docs: Vec<String>,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) rust: Vec<RustAttribute>,
}

/// `[Name(arguments)]`
#[derive(Clone)]
pub(crate) struct Attribute {
    pub(crate) name: Name,
    pub(crate) arguments: Vec<Argument>,
}

/// An attribute's argument. An unknown attribute may hold any C#, so it need not be an [`Expr`].
#[derive(Clone)]
pub(crate) struct Argument {
    pub(crate) text: String,
    pub(crate) value: Option<Expr>,
}

#[derive(Clone)]
pub(crate) struct RustAttribute {
    pub(crate) place: Place,
    pub(crate) tokens: TokenStream,
}

#[derive(Clone)]
pub(crate) struct Expr {
    pub(crate) place: Place,
    pub(crate) kind: ExprKind,
}

#[derive(Clone)]
pub(crate) enum ExprKind {
    /// A number with no unit, as written.
    Number(String),
    /// A number or constant with the words after it: `1.5s ready`, `STUN ticks`, `1:30`.
    Phrase(Option<Name>, String),
    Text(String),
    Path(Path),
    Negative(Box<Expr>),
    /// Operators of one precedence, kept flat so that a long sum is not a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    /// `(1, 2)` or `[1, 2]`
    List(Vec<Expr>),
    /// `{ damage = 3, reload = 1s }`
    Record(Vec<(Name, Expr)>),
    /// A placeholder for a syntax error that has been reported.
    Broken,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    /// The word in `3 x 8s` or `2s to 4s`, which only the field's type gives a meaning.
    Word(&'static str),
    Or,
    ShiftLeft,
    Add,
    Subtract,
    Multiply,
    Divide,
}
