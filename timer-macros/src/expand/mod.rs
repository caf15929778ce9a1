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

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::item::{Field, Item, Variant};

impl Item {
    /// `impl Trait for Item { body }`, with the item's generics.
    pub(crate) fn implement(&self, name: TokenStream, body: TokenStream) -> TokenStream {
        let (ident, (parameters, arguments, bounds)) =
            (&self.ident, self.generics.split_for_impl());
        quote!(#[automatically_derived] impl #parameters #name for #ident #arguments #bounds { #body })
    }
}

impl Variant {
    /// A pattern for this variant of `owner`, and the variables that it binds.
    pub(crate) fn pattern(&self, owner: &TokenStream, prefix: &str) -> (TokenStream, Vec<Ident>) {
        let variables: Vec<Ident> =
            (0..self.fields.len()).map(|at| format_ident!("__{prefix}{at}")).collect();
        let (ident, members) = (&self.ident, self.fields.iter().map(|field| &field.member));
        (quote!(#owner::#ident { #(#members: #variables),* }), variables)
    }
}

/// `{ a: value, … }`, which builds a tuple or a unit as well as a struct.
pub(crate) fn construct<'a>(
    fields: impl IntoIterator<Item = &'a Field>,
    mut value: impl FnMut(&'a Field) -> TokenStream,
) -> TokenStream {
    let mut list = TokenStream::new();
    for field in fields {
        let (member, value) = (&field.member, value(field));
        list.extend(quote!(#member: #value,));
    }
    quote!({ #list })
}

/// The declaration dictates names and shapes, so lints about them are turned off.
pub(crate) fn allow_lints() -> TokenStream {
    quote!(#[allow(dead_code, nonstandard_style, private_bounds, unreachable_pub, clippy::all, clippy::pedantic)])
}
