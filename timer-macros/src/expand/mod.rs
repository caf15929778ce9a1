//! The code for an [`Item`], one file for each kind of output. Nothing here can fail.
//!
//! Generated code names everything by its full path, and its own variables with two underscores,
//! because the user's types and constants may have any other name.

pub(crate) mod definition;
pub(crate) mod describe;
pub(crate) mod prototype;
pub(crate) mod save;
pub(crate) mod serde;
mod walk;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::item::{Body, Field, Item, Variant};

/// A struct, or one variant of an enum, in code that has a value of it.
pub(crate) struct Case<'a> {
    /// The variant, and its index.
    pub(crate) variant: Option<(usize, &'a Variant)>,
    /// `Self`, or `Self::Variant`.
    pub(crate) path: TokenStream,
    /// Each field, and an expression for its place in the value.
    pub(crate) fields: Vec<(&'a Field, TokenStream)>,
}

impl Item {
    /// `impl Trait for Item { body }`, with the item's generics.
    pub(crate) fn implement(&self, name: TokenStream, body: TokenStream) -> TokenStream {
        let (ident, (parameters, arguments, bounds)) =
            (&self.ident, self.generics.split_for_impl());
        quote!(#[automatically_derived] impl #parameters #name for #ident #arguments #bounds { #body })
    }

    /// `code` for a struct, or a `match` with `code` for each variant. `value` is a reference to the
    /// item, which is called `name` there.
    pub(crate) fn each_case(
        &self,
        name: TokenStream,
        value: TokenStream,
        code: &dyn Fn(Case<'_>) -> TokenStream,
    ) -> TokenStream {
        let Body::Enum { variants, .. } = &self.body else {
            let fields =
                self.fields().map(|field @ Field { member, .. }| (field, quote!(#value.#member)));
            return code(Case { variant: None, path: quote!(Self), fields: fields.collect() });
        };
        let arms =
            variants.iter().enumerate().map(|(at, variant @ Variant { ident, fields, .. })| {
                let variables =
                    Vec::from_iter((0..fields.len()).map(|at| format_ident!("__field{at}")));
                let members = fields.iter().map(|field| &field.member);
                let fields = fields.iter().zip(variables.iter().map(|it| quote!(*#it))).collect();
                let code =
                    code(Case { variant: Some((at, variant)), path: quote!(Self::#ident), fields });
                quote!(#name::#ident { #(#members: #variables),* } => { #code })
            });
        quote!(match #value { #(#arms)* })
    }
}

/// `{ a: value, … }`, which builds a tuple or a unit as well as a struct.
pub(crate) fn construct(fields: &[Field], value: &dyn Fn(&Field) -> TokenStream) -> TokenStream {
    let (members, values) = (fields.iter().map(|field| &field.member), fields.iter().map(value));
    quote!({ #(#members: #values,)* })
}

/// The declaration dictates names and shapes, so lints about them are turned off.
pub(crate) fn allow_lints() -> TokenStream {
    quote!(#[allow(dead_code, nonstandard_style, private_bounds, unreachable_pub, clippy::all, clippy::pedantic)])
}
