//! The `struct` or `enum` itself, and its `Default`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Member;

use super::{allow_lints, construct};
use crate::item::{Body, Field, Item};

/// `derives` comes first, so that the item's own attributes can be helpers of a derive.
pub(crate) fn definition(item: &Item, derives: &TokenStream) -> TokenStream {
    let Item { ident, generics, visibility, label, .. } = item;
    let (attributes, bounds, lints) = (&label.attributes, &generics.where_clause, allow_lints());
    let head = quote!(#derives #lints #attributes #visibility);
    match &item.body {
        Body::Struct(fields) if is_tuple(fields) => {
            let fields = field_list(fields);
            quote!(#head struct #ident #generics #fields #bounds;)
        }
        Body::Struct(fields) => {
            let fields = field_list(fields);
            quote!(#head struct #ident #generics #bounds #fields)
        }
        Body::Enum { variants, .. } => {
            let variants = variants.iter().map(|variant| {
                let (attributes, ident, discriminant) =
                    (&variant.label.attributes, &variant.ident, &variant.discriminant);
                let fields = (!variant.fields.is_empty()).then(|| field_list(&variant.fields));
                quote!(#attributes #ident #fields #discriminant)
            });
            quote!(#head enum #ident #generics #bounds { #(#variants),* })
        }
    }
}

pub(crate) fn default(item: &Item) -> TokenStream {
    let (path, fields) = item.default_fields();
    let fields = construct(fields, &|field| field.zero.clone());
    let body = quote!(#[inline] fn default() -> Self { #path #fields });
    item.implement(quote!(::core::default::Default), body)
}

fn is_tuple(fields: &[Field]) -> bool {
    fields.first().is_some_and(|field| matches!(field.member, Member::Unnamed(_)))
}

fn field_list(fields: &[Field]) -> TokenStream {
    let each = fields.iter().map(|Field { member, visibility, label, ty, .. }| {
        let attributes = &label.attributes;
        match member {
            Member::Named(name) => quote!(#attributes #visibility #name: #ty),
            Member::Unnamed(_) => quote!(#attributes #visibility #ty),
        }
    });
    if is_tuple(fields) { quote!((#(#each),*)) } else { quote!({ #(#each),* }) }
}
