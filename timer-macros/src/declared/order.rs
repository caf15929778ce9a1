//! The traits that a type has only where its fields do.

use proc_macro2::TokenStream;
use quote::quote;
use timer_syntax::model::{Declared, Implements, Role, Type};

use super::Call;
use crate::item::{Body, Field, Item, Variant};

impl Call<'_> {
    /// The standard traits to derive, and the impls of those that cannot be.
    pub(super) fn standard_traits(
        &self,
        declared: &Declared,
        state: &Item,
    ) -> (TokenStream, TokenStream) {
        let (name, mut derived, mut written) = (&state.ident, Vec::new(), TokenStream::new());
        let mut write = |given: &TokenStream, imports: &[usize], bound: &TokenStream, body| {
            let imports = imports.iter().map(|&id| self.import(id));
            // A plain bound that does not hold is an error. One with `for<'a>` just leaves the impl unused.
            let bounds = quote!(where #(for<'__a> #imports: #bound,)*);
            written
                .extend(quote!(#[automatically_derived] impl #given for #name #bounds { #body }));
        };

        let copy = quote!(::core::marker::Copy);
        match &declared.copy {
            Implements::If(imports) if imports.is_empty() => derived.push(copy),
            Implements::If(imports) => write(&copy, imports, &copy, quote!()),
            Implements::Never => {}
        }

        let (partial_ord, ord) = (quote!(::core::cmp::PartialOrd), quote!(::core::cmp::Ord));
        if declared.role == Role::Enum {
            derived.extend([partial_ord, ord]);
        } else if let Implements::If(imports) = &declared.ord {
            let (ordering, compare) = (quote!(::core::cmp::Ordering), compare(&state.body));
            let partial = quote! {
                #[inline]
                fn partial_cmp(&self, __other: &Self) -> ::core::option::Option<#ordering> {
                    ::core::option::Option::Some(#ord::cmp(self, __other))
                }
            };
            write(&partial_ord, imports, &ord, partial);
            write(
                &ord,
                imports,
                &ord,
                quote!(fn cmp(&self, __other: &Self) -> #ordering { #compare }),
            );
        }

        // Imported components may hold floats.
        let imports =
            Vec::from_iter(declared.fields().filter_map(|field| match field.ty.element() {
                Type::Imported(id) if declared.role == Role::Components => Some(*id),
                _ => None,
            }));
        let (eq, hash) = (quote!(::core::cmp::Eq), quote!(::core::hash::Hash));
        if imports.is_empty() {
            derived.extend([eq, hash]);
        } else {
            let members = state.fields().map(|field| &field.member);
            let each = quote! {
                fn hash<__H: ::core::hash::Hasher>(&self, __state: &mut __H) {
                    #(#hash::hash(&self.#members, __state);)*
                }
            };
            write(&eq, &imports, &eq, quote!());
            write(&hash, &imports, &hash, each);
        }
        (derives(quote!(#(#derived),*)), written)
    }
}

/// The derives that every declared type and prototype has, and `more`.
pub(super) fn derives(more: TokenStream) -> TokenStream {
    quote!(#[derive(::core::fmt::Debug, ::core::clone::Clone, ::core::cmp::PartialEq, #more)])
}

fn compare(body: &Body) -> TokenStream {
    match body {
        Body::Struct(fields) => {
            let members: Vec<_> = fields.iter().map(|Field { member, .. }| member).collect();
            quote! {
                #(match ::core::cmp::Ord::cmp(&self.#members, &__other.#members) {
                    ::core::cmp::Ordering::Equal => {}
                    __order => return __order,
                })*
                ::core::cmp::Ordering::Equal
            }
        }
        Body::Enum { variants, .. } => {
            let names = variants.iter().map(|variant| &variant.ident);
            let places = 0..variants.len();
            let holding = variants.iter().filter(|variant| !variant.fields.is_empty());
            let arms = holding.map(|Variant { ident, .. }| {
                quote!((Self::#ident(__left), Self::#ident(__right)) => ::core::cmp::Ord::cmp(__left, __right),)
            });
            quote! {
                let __place = |__value: &Self| match __value { #(Self::#names { .. } => #places,)* };
                #[allow(unreachable_patterns)]
                match (self, __other) {
                    #(#arms)*
                    _ => ::core::cmp::Ord::cmp(&__place(self), &__place(__other)),
                }
            }
        }
    }
}
