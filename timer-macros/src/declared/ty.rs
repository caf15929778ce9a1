//! The model's types and literals in Rust.

use proc_macro2::{Ident, Literal as Token, Span, TokenStream};
use quote::{ToTokens, quote};
use timer_schema::{IntType, TextType};
use timer_syntax::model::{Declared, Literal, Type};

use super::Call;
use crate::tokens::{ident, literal_expr};

pub(super) fn integer(int: IntType) -> Ident {
    let sign = if int.is_signed() { 'i' } else { 'u' };
    Ident::new(&format!("{sign}{}", int.bits()), Span::call_site())
}

impl Call<'_> {
    pub(crate) fn state_type(&self, ty: &Type) -> TokenStream {
        self.spell(ty, Self::state_type)
    }

    pub(super) fn prototype_type(&self, ty: &Type) -> TokenStream {
        let root = self.root;
        match ty {
            Type::Builtin(builtin, _) => root.builtin(builtin.prototype),
            Type::Declared(id) if self.model.types[*id].role.has_prototype_type() => {
                let name = self.prototype_ident(&self.model.types[*id]);
                quote!(#name)
            }
            Type::Imported(id) => root.checked_prototype(&self.import(*id)),
            _ => self.spell(ty, Self::prototype_type),
        }
    }

    pub(super) fn prototype_ident(&self, declared: &Declared) -> Ident {
        let prefix = if declared.owns_prototype_name { "" } else { "__" };
        let span = Span::call_site().located_at(self.span(&declared.name));
        Ident::new(&format!("{prefix}{}Prototype", declared.name.text), span)
    }

    /// `inner` writes the item types of options and collections. Keys always use the state type.
    fn spell(&self, ty: &Type, inner: fn(&Self, &Type) -> TokenStream) -> TokenStream {
        let (root, private) = (self.root, &self.root.private);
        let size = |size: u32| Token::u32_unsuffixed(size);
        let generic = |path: TokenStream, argument: TokenStream| quote!(#path<#argument>);
        let sized = |path, bytes: &u32| generic(path, size(*bytes).into_token_stream());
        match ty {
            Type::Bool => quote!(::core::primitive::bool),
            Type::Int(int) => {
                let name = integer(*int);
                quote!(::core::primitive::#name)
            }
            Type::Text(TextType::Unbounded) => quote!(#private::String),
            Type::Text(TextType::Utf16(bytes)) => sized(quote!(#root::QString), bytes),
            Type::Text(TextType::Utf8(bytes)) => sized(quote!(#root::QStringUtf8), bytes),
            Type::BitSet(bits) => {
                let (bits, bytes) = (size(*bits), size(bits.div_ceil(8)));
                quote!(#root::BitSet<#bits, #bytes>)
            }
            Type::Builtin(builtin, _) => root.builtin(builtin.path),
            Type::Declared(id) => {
                let name = &self.model.types[*id].name;
                let name = ident(&name.text, Span::call_site().located_at(self.span(name)));
                quote!(#name)
            }
            Type::Imported(id) => self.import(*id),
            Type::Option(item) => generic(quote!(::core::option::Option), inner(self, item)),
            Type::Array(item, length) => {
                let (item, length) = (inner(self, item), size(*length));
                quote!([#item; #length])
            }
            Type::List(item) => generic(quote!(#private::Vec), inner(self, item)),
            Type::Set(item) => generic(quote!(#private::BTreeSet), self.state_type(item)),
            Type::Map(key, value) => {
                let (key, value) = (self.state_type(key), inner(self, value));
                quote!(#private::BTreeMap<#key, #value>)
            }
            Type::Unknown => {
                let name = &self.unknown;
                quote!(#name)
            }
        }
    }

    pub(super) fn import(&self, id: usize) -> TokenStream {
        let import = &self.model.imports[id];
        let modules = import.modules.iter().map(|module| match self.sources.tokens(module.place) {
            // The token itself, since `$crate` cannot be made again from its text.
            Some((token, _)) => token.clone(),
            None if module.text == "_" => ident("__", Span::call_site()).into(),
            None => self.ident(module).into(),
        });
        let name = self.ident(&import.name);
        quote!(#(#modules::)* #name)
    }

    pub(super) fn literal(&self, ty: &Type, literal: &Literal) -> TokenStream {
        literal_expr(ty, literal, self.root, &|ty, literal| {
            let owner = self.state_type(ty);
            match (ty, literal) {
                (Type::Declared(id), Literal::Variant(at)) => {
                    let variant = &self.model.types[*id].variants()[*at];
                    let variant = ident(&variant.name.text, Span::call_site());
                    quote!(#owner::#variant)
                }
                (Type::Declared(id), Literal::Record(given)) => {
                    let fields: Vec<_> = self.model.types[*id].fields().collect();
                    let is_partial =
                        given.len() < fields.iter().filter(|field| field.in_prototype).count();
                    let rest = is_partial.then(|| quote!(..::core::default::Default::default()));
                    let given = given.iter().map(|(at, literal)| {
                        let name = ident(&fields[*at].name.text, Span::call_site());
                        let value = self.literal(&fields[*at].ty, literal);
                        quote!(#name: #value)
                    });
                    let prototype = self.prototype_type(ty);
                    quote!(#prototype { #(#given,)* #rest })
                }
                (_, Literal::Imported(names)) => {
                    let names = names.iter().map(|name| self.ident(name));
                    quote!(#(#owner::#names)|*)
                }
                (_, Literal::Flags(bits)) => {
                    let bits = Token::u64_unsuffixed(*bits);
                    quote!(#owner { bits: #bits })
                }
                _ => owner,
            }
        })
    }

    /// All zero, empty and unset.
    pub(super) fn zero(&self, ty: &Type) -> TokenStream {
        let root = self.root;
        match ty {
            // `Default` stops at 32 items.
            Type::Array(item, _) => {
                let item = self.zero(item);
                quote!(::core::array::from_fn(|_| #item))
            }
            _ if ty.is_builtin(|builtin| builtin.path == "Frame") => quote!(#root::Frame::new(60)),
            Type::Imported(id) => {
                let ty = self.import(*id);
                quote!(<#ty as ::core::default::Default>::default())
            }
            _ => quote!(::core::default::Default::default()),
        }
    }
}
