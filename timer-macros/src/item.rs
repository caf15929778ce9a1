//! A struct or enum as the expansion sees it, whether it was declared or written in Rust.

use std::mem::take;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Generics, Member};

#[derive(Clone)]
pub(crate) struct Item {
    pub(crate) ident: Ident,
    pub(crate) generics: Generics,
    pub(crate) visibility: TokenStream,
    pub(crate) label: Label,
    pub(crate) body: Body,
}

#[derive(Clone)]
pub(crate) enum Body {
    Struct(Vec<Field>),
    Enum { variants: Vec<Variant>, default: usize },
}

#[derive(Clone)]
pub(crate) struct Variant {
    pub(crate) ident: Ident,
    pub(crate) label: Label,
    pub(crate) aliases: Vec<String>,
    /// Its number, as `= 4`, or nothing.
    pub(crate) discriminant: TokenStream,
    pub(crate) fields: Vec<Field>,
    pub(crate) in_prototype: bool,
}

#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) member: Member,
    pub(crate) visibility: TokenStream,
    pub(crate) label: Label,
    /// The type that is saved: under `#[qtn(as = T)]`, that `T`.
    pub(crate) ty: TokenStream,
    /// The field's own type, under `#[qtn(as = T)]`.
    pub(crate) foreign: Option<TokenStream>,
    /// Its value in the type's `Default`, where we implement that.
    pub(crate) zero: TokenStream,
    /// The default that the schema records.
    pub(crate) default: Option<Typed>,
    pub(crate) range: Option<[TokenStream; 2]>,
    pub(crate) start: Start,
    pub(crate) start_only: bool,
}

/// An expression and its type.
#[derive(Clone)]
pub(crate) struct Typed {
    pub(crate) ty: TokenStream,
    pub(crate) value: TokenStream,
}

/// Where a field gets its value when its type is materialized.
#[derive(Clone)]
pub(crate) enum Start {
    /// From the prototype's field, of this type and with this default.
    Prototype { ty: TokenStream, default: Option<TokenStream>, is_same_and_copy: bool },
    /// From this prototype, which data cannot change.
    Fixed(TokenStream),
    /// It is this value.
    Value(TokenStream),
    /// It is only in the prototype, where it has this type and default.
    Never { ty: TokenStream, default: Option<TokenStream> },
}

/// The name, docs and attributes of a type, field or variant.
#[derive(Clone, Default)]
pub(crate) struct Label {
    pub(crate) name: String,
    pub(crate) formerly: Vec<String>,
    /// A type whose own former names count too.
    pub(crate) formerly_as: Option<TokenStream>,
    pub(crate) removed: Vec<String>,
    pub(crate) moved_from: Vec<String>,
    /// The save version that a type declares.
    pub(crate) version: u32,
    pub(crate) description: String,
    pub(crate) inspector: Vec<String>,
    /// The docs and other Rust attributes that its definition gets.
    pub(crate) attributes: TokenStream,
    /// Its docs as text that is safe to repeat on the prototype.
    pub(crate) prose: String,
    /// Whether data files spell the type with its `FromStr` and `Display`.
    pub(crate) is_text: bool,
    /// What goes before the type's name in SpacetimeDB.
    pub(crate) prefix: Option<String>,
}

impl Item {
    pub(crate) fn fields(&self) -> impl Iterator<Item = &Field> {
        let (own, variants): (&[_], &[_]) = match &self.body {
            Body::Struct(fields) => (fields, &[]),
            Body::Enum { variants, .. } => (&[], variants),
        };
        own.iter().chain(variants.iter().flat_map(|variant| &variant.fields))
    }

    /// The path and the fields of the struct, or of the enum's default variant.
    pub(crate) fn default_fields(&self) -> (TokenStream, &[Field]) {
        match &self.body {
            Body::Struct(fields) => (quote!(Self), fields),
            Body::Enum { variants, default } => {
                let Variant { ident, fields, .. } = &variants[*default];
                (quote!(Self::#ident), fields)
            }
        }
    }

    /// The same item with each list of fields replaced.
    pub(crate) fn map_fields(&self, map: &dyn Fn(Vec<Field>) -> Vec<Field>) -> Item {
        let (mut item, replace) = (self.clone(), |fields: &mut Vec<_>| *fields = map(take(fields)));
        match &mut item.body {
            Body::Struct(fields) => replace(fields),
            Body::Enum { variants, .. } => {
                variants.iter_mut().for_each(|it| replace(&mut it.fields))
            }
        }
        item
    }

    /// The item without the fields that only its prototype has.
    pub(crate) fn state(&self) -> Item {
        let is_in_state = |field: &Field| !matches!(field.start, Start::Never { .. });
        self.map_fields(&|fields| fields.into_iter().filter(is_in_state).collect())
    }
}
