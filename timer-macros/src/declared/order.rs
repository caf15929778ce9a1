//! The traits that a type has only where its fields do.

use proc_macro2::TokenStream;
use quote::quote;
use timer_syntax::model::{Declared, Implements, Role, Type};

use super::Call;
use crate::item::{Body, Field, Item, Variant};

impl Call<'_> {
    /// The traits to derive, and the impls of those that cannot be.
    pub(super) fn copy_and_order(
        &self,
        declared: &Declared,
        state: &Item,
    ) -> (Option<TokenStream>, TokenStream) {
        if declared.role == Role::Enum {
            let derived = quote!(::core::marker::Copy, ::core::cmp::PartialOrd, ::core::cmp::Ord);
            return (Some(derived), TokenStream::new());
        }
        let name = &state.ident;
        let (mut derived, mut written) = (None, TokenStream::new());
        match &declared.copy {
            Implements::If(imports) if imports.is_empty() => {
                derived = Some(quote!(::core::marker::Copy))
            }
            Implements::If(imports) => {
                let bounds = self.bounds(imports, &quote!(::core::marker::Copy));
                written =
                    quote!(#[automatically_derived] impl ::core::marker::Copy for #name #bounds {});
            }
            Implements::Never => {}
        }
        if let Implements::If(imports) = &declared.ord {
            let (bounds, compare) =
                (self.bounds(imports, &quote!(::core::cmp::Ord)), compare(&state.body));
            written.extend(quote! {
                #[automatically_derived]
                impl ::core::cmp::PartialOrd for #name #bounds {
                    #[inline]
                    fn partial_cmp(&self, __other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                        ::core::option::Option::Some(::core::cmp::Ord::cmp(self, __other))
                    }
                }

                #[automatically_derived]
                impl ::core::cmp::Ord for #name #bounds {
                    fn cmp(&self, __other: &Self) -> ::core::cmp::Ordering {
                        #compare
                    }
                }
            });
        }
        (derived, written)
    }

    /// `Eq` and `Hash` for a `Components` that has imported components, which may hold floats.
    pub(super) fn equality_of_set(&self, declared: &Declared, state: &Item) -> Option<TokenStream> {
        let imports = declared.fields().filter_map(|field| match field.ty.element() {
            Type::Imported(id) if declared.role == Role::Components => Some(*id),
            _ => None,
        });
        let imports = Some(imports.collect::<Vec<_>>()).filter(|all| !all.is_empty())?;
        let (name, members) = (&state.ident, state.fields().map(|field| &field.member));
        let [eq, hash] = [quote!(::core::cmp::Eq), quote!(::core::hash::Hash)];
        let (if_eq, if_hash) = (self.bounds(&imports, &eq), self.bounds(&imports, &hash));
        Some(quote! {
            #[automatically_derived]
            impl #eq for #name #if_eq {}

            #[automatically_derived]
            impl #hash for #name #if_hash {
                fn hash<__H: ::core::hash::Hasher>(&self, __state: &mut __H) {
                    #(#hash::hash(&self.#members, __state);)*
                }
            }
        })
    }

    /// A plain bound that does not hold is an error. One with `for<'a>` just leaves the impl unused.
    fn bounds(&self, imports: &[usize], bound: &TokenStream) -> TokenStream {
        let imports = imports.iter().map(|&id| self.import(id));
        quote!(where #(for<'__a> #imports: #bound,)*)
    }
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
