//! `#[derive(Save)]` and `#[derive(Prototype)]`.

mod bounds;
mod lower;
mod options;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::DeriveInput;

use crate::expand::describe::Audience;
use crate::expand::prototype::{
    from_field_defaults, own_prototype, prototype_as, prototype_item, with_prototype,
};
use crate::expand::{Case, save};
use crate::item::{Body, Item, Start};
use crate::tokens::Root;
use lower::Derived;

/// Mistakes in attributes are reported, and the trait is implemented without them.
pub(crate) fn expand(input: TokenStream, derive: fn(Derived) -> TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut output = TokenStream::new();
    let derived = lower::lower(&input, &mut output);
    output.extend(derived.map(derive));
    output
}

pub(crate) fn save(Derived { mut item, saved_as, root }: Derived) -> TokenStream {
    let types: Vec<_> = match &saved_as {
        Some(saved) => vec![saved.clone()],
        None => item.fields().map(|field| field.ty.clone()).collect(),
    };
    bounds::require(&mut item, &types, &quote!(#root::Save));
    match saved_as {
        Some(saved) => save::save_as(&item, &saved, &root),
        None if is_plain_enum(&item) || item.label.is_text => {
            save::save(&item, Audience::Designers, &root)
        }
        None => save::save(&item, Audience::Saves, &root),
    }
}

pub(crate) fn prototype(Derived { mut item, saved_as, root }: Derived) -> TokenStream {
    if let Some(saved) = saved_as {
        if item.label.is_text {
            return own_prototype(&item, &quote!(::core::default::Default::default()), &root);
        }
        bounds::require(&mut item, std::slice::from_ref(&saved), &quote!(#root::Prototype));
        return prototype_as(&item, &saved, &root);
    }
    if let (Body::Enum { variants, default }, true) = (&item.body, is_plain_enum(&item)) {
        let variant = &variants[*default].ident;
        return own_prototype(&item, &quote!(Self::#variant {}), &root);
    }
    let types_of = |is_given: bool| {
        let fields =
            item.fields().filter(|field| matches!(field.start, Start::Value(_)) == is_given);
        let fields = fields.filter(|field| !is_given || field.default.is_none());
        fields
            .map(|field| field.foreign.clone().filter(|_| is_given).unwrap_or(field.ty.clone()))
            .collect::<Vec<_>>()
    };
    let (described, excluded) = (types_of(false), types_of(true));
    bounds::require(&mut item, &described, &quote!(#root::Prototype));
    bounds::require(&mut item, &excluded, &quote!(::core::default::Default));
    if item.label.is_text {
        bounds::require(&mut item, &described, &quote!(#root::Save));
        return own_prototype(&item, &from_field_defaults(&item, &root), &root);
    }
    let span = proc_macro2::Span::call_site().located_at(item.ident.span());
    let name = format_ident!("{}Prototype", item.ident, span = span);
    let prototype = prototype_item(&item, name, &root);
    let mut output = with_prototype(&item, &prototype, &TokenStream::new(), &root);
    output.extend([clone(&prototype), by_bytes(&prototype, &root)]);
    output
}

fn is_plain_enum(item: &Item) -> bool {
    matches!(item.body, Body::Enum { .. }) && item.fields().next().is_none()
}

/// Rust's derive would ask each type parameter to be `Clone`, where only its prototype need be.
fn clone(prototype: &Item) -> TokenStream {
    let cloned =
        prototype.each_case(quote!(Self), quote!(self), &|Case { path, fields, .. }| {
            let (members, places) =
                (fields.iter().map(|it| &it.0.member), fields.iter().map(|it| &it.1));
            quote!(#path { #(#members: ::core::clone::Clone::clone(&#places),)* })
        });
    prototype.implement(quote!(::core::clone::Clone), quote!(fn clone(&self) -> Self { #cloned }))
}

/// `Debug`, `Eq` and `Hash` by way of `Save`, so that they hold whatever the fields are: floats,
/// type parameters or the type itself.
fn by_bytes(prototype: &Item, root: &Root) -> TokenStream {
    let (private, name) = (&root.private, prototype.ident.to_string());
    let debug = quote! {
        fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
            #private::debug_saved(self, #name, __f)
        }
    };
    let equal = quote! {
        fn eq(&self, __other: &Self) -> ::core::primitive::bool {
            #private::bytes_of(self) == #private::bytes_of(__other)
        }
    };
    let hash = quote! {
        fn hash<__H: ::core::hash::Hasher>(&self, __state: &mut __H) {
            __state.write_u64(#private::checksum(self));
        }
    };
    let traits = [
        (quote!(fmt::Debug), debug),
        (quote!(cmp::PartialEq), equal),
        (quote!(cmp::Eq), quote!()),
        (quote!(hash::Hash), hash),
    ];
    traits
        .into_iter()
        .map(|(name, body)| prototype.implement(quote!(::core::#name), body))
        .collect()
}
