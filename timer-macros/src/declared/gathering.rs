//! The methods and conversions of `Components`, `Event` and `Signal`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use timer_syntax::model::{self, Declared, Role, Type};

use super::Call;
use crate::expand::allow_lints;
use crate::item::{Body, Item};

impl Call<'_> {
    pub(super) fn gathering(&self, declared: &Declared, state: &Item) -> TokenStream {
        match declared.role {
            Role::Components => self.component_set(declared, state),
            Role::Events => {
                [conversions(state), self.is_synced(declared, state)].into_iter().collect()
            }
            Role::Signals => conversions(state),
            _ => TokenStream::new(),
        }
    }

    fn role_of(&self, field: &model::Field) -> Option<Role> {
        if let Type::Declared(id) = field.ty.element() {
            Some(self.model.types[*id].role)
        } else {
            None
        }
    }

    /// The visitor's method for a field of `Components`.
    pub(super) fn slot_kind(&self, field: &model::Field) -> TokenStream {
        match self.role_of(field) {
            Some(Role::Globals) => quote!(globals),
            _ => quote!(component),
        }
    }

    fn component_set(&self, declared: &Declared, state: &Item) -> TokenStream {
        let (root, name, lints) = (self.root, &state.ident, allow_lints());
        let members: Vec<_> = state.fields().map(|field| &field.member).collect();
        let methods: Vec<_> = declared.fields().map(|field| self.slot_kind(field)).collect();
        let visits = methods.iter().map(|method| format_ident!("visit_{method}"));
        let private = &root.private;
        quote! {
            #[automatically_derived]
            impl #root::ComponentSet for #name {
                fn visit(self, __visitor: &mut impl #root::ComponentVisitor) {
                    #(#private::#visits(self.#members, __visitor);)*
                }

                fn gather(__source: &mut impl #root::ComponentSource) -> Self {
                    Self { #(#members: __source.#methods()),* }
                }
            }

            #lints
            impl #name {
                /// Hands each component that is there to the visitor, in the order of the fields.
                pub fn visit(self, __visitor: &mut impl #root::ComponentVisitor) {
                    #root::ComponentSet::visit(self, __visitor);
                }

                /// Asks the source for every declared component.
                pub fn gather(__source: &mut impl #root::ComponentSource) -> Self {
                    #root::ComponentSet::gather(__source)
                }
            }
        }
    }

    fn is_synced(&self, declared: &Declared, state: &Item) -> TokenStream {
        let Body::Enum { variants, .. } = &state.body else { return TokenStream::new() };
        let names = variants.iter().map(|variant| &variant.ident);
        let answers = declared
            .fields()
            .map(|field| matches!(self.role_of(field), Some(Role::Event { is_synced: true, .. })));
        let (name, lints) = (&state.ident, allow_lints());
        quote! {
            #lints
            impl #name {
                /// Whether it was declared `synced`: to be shown only once its frame is confirmed.
                #[must_use]
                pub const fn is_synced(&self) -> ::core::primitive::bool {
                    match self { #(Self::#names(_) => #answers,)* }
                }
            }
        }
    }
}

/// `From` each variant's content.
fn conversions(state: &Item) -> TokenStream {
    let Body::Enum { variants, .. } = &state.body else { return TokenStream::new() };
    let each = variants.iter().zip(state.fields()).map(|(variant, field)| {
        let (variant, ty) = (&variant.ident, &field.ty);
        let body = quote!(fn from(__content: #ty) -> Self { Self::#variant(__content) });
        state.implement(quote!(::core::convert::From<#ty>), body)
    });
    each.collect()
}
