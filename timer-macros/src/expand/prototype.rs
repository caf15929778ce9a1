//! Generates a type's prototype, and the `materialize` that turns it into the type.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Member;

use super::definition::{default, definition};
use super::describe::Audience;
use super::save::save;
use super::serde::serde;
use super::{Case, allow_lints};
use crate::item::{Body, Field, Item, Start, Typed};
use crate::tokens::{Root, doc};

/// The prototype of `item` as an item of its own.
pub(crate) fn prototype_item(item: &Item, ident: Ident, root: &Root) -> Item {
    let mut prototype = item.map_fields(&|fields| prototype_fields(fields, root));
    prototype.ident = ident;
    prototype.label.attributes =
        doc(&format!("How a `{}` starts: what a data file is read into.", item.label.name));
    if let Body::Enum { variants, .. } = &mut prototype.body {
        variants.retain(|variant| variant.in_prototype);
        for variant in variants {
            variant.label.attributes = doc(&variant.label.prose);
            variant.discriminant = TokenStream::new();
        }
    }
    prototype
}

fn prototype_fields(fields: Vec<Field>, root: &Root) -> Vec<Field> {
    let mut kept = Vec::new();
    for mut field in fields {
        let (Start::Prototype { ty, default, .. } | Start::Never { ty, default }) = &field.start
        else {
            continue;
        };
        field.label.attributes = doc(&field.label.prose);
        if let Member::Unnamed(place) = &mut field.member {
            (*place, field.label.name) = (kept.len().into(), kept.len().to_string());
        }
        let (state, ty) = (&field.ty, ty.clone());
        let zero = default
            .clone()
            .unwrap_or_else(|| quote!(<#state as #root::Prototype>::default_prototype()));
        let default = default.clone().map(|value| Typed { ty: ty.clone(), value });
        kept.push(Field { ty, foreign: None, default, zero, ..field });
    }
    kept
}

/// The prototype's definition and traits, and `impl Prototype` for the item.
pub(crate) fn with_prototype(
    item: &Item,
    prototype: &Item,
    derives: &TokenStream,
    root: &Root,
) -> TokenStream {
    let (state, name) = (&item.ident, &prototype.ident);
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    let (lints, visibility) = (allow_lints(), &item.visibility);
    let mut output = definition(prototype, derives);
    output.extend(default(prototype));
    output.extend(save(prototype, Audience::Designers, root));
    output.extend(serde(prototype, Audience::Designers, root));
    let (ty, default) = (quote!(#name #arguments), quote!(::core::default::Default::default()));
    output.extend(implement(item, &ty, &default, &materialize(item, prototype, root), root));
    output.extend(quote! {
        #lints
        impl #parameters #name #arguments #bounds {
            /// Builds the live value, with its timers started at this frame's time and rate.
            #[inline]
            #[must_use]
            #visibility fn materialize(&self, __frame: &#root::Frame) -> #state #arguments {
                #root::Prototype::materialize(self, __frame)
            }
        }
    });
    output
}

/// `impl Prototype` for a type that holds no timer and is `Clone`.
pub(crate) fn own_prototype(item: &Item, default: &TokenStream, root: &Root) -> TokenStream {
    implement(item, &quote!(Self), default, &quote!(::core::clone::Clone::clone(__prototype)), root)
}

/// The value whose fields all have their defaults, for a type that is its own prototype.
pub(crate) fn from_field_defaults(item: &Item, root: &Root) -> TokenStream {
    let (path, fields) = item.default_fields();
    let defaults =
        prototype_fields(fields.into(), root).into_iter().map(|Field { zero, .. }| quote!((#zero)));
    let fields = materialize_fields(fields, defaults.collect(), root);
    quote!(let __frame = &#root::Frame::new(60); #path #fields)
}

/// `impl Prototype` for a type with `#[qtn(as = saved)]`.
pub(crate) fn prototype_as(item: &Item, saved: &TokenStream, root: &Root) -> TokenStream {
    let saved = quote!(<#saved as #root::Prototype>);
    let materialize =
        quote!(::core::convert::Into::into(#saved::materialize(__prototype, __frame)));
    let (ty, default) = (quote!(#saved::Prototype), quote!(#saved::default_prototype()));
    implement(item, &ty, &default, &materialize, root)
}

fn implement(
    item: &Item,
    prototype: &TokenStream,
    default: &TokenStream,
    materialize: &TokenStream,
    root: &Root,
) -> TokenStream {
    let body = quote! {
        type Prototype = #prototype;

        #[inline]
        fn default_prototype() -> #prototype {
            #default
        }

        #[inline]
        fn materialize(__prototype: &#prototype, __frame: &#root::Frame) -> Self {
            #materialize
        }
    };
    item.implement(quote!(#root::Prototype), body)
}

fn materialize(item: &Item, prototype: &Item, root: &Root) -> TokenStream {
    let own: Vec<_> = match &item.body {
        Body::Struct(fields) => vec![fields],
        Body::Enum { variants, .. } => {
            variants.iter().filter(|it| it.in_prototype).map(|it| &it.fields).collect()
        }
    };
    let name = &prototype.ident;
    prototype.each_case(quote!(#name), quote!(__prototype), &|Case { variant, path, fields }| {
        let sources = fields.into_iter().map(|(_, place)| place).collect();
        let fields = materialize_fields(own[variant.map_or(0, |(at, _)| at)], sources, root);
        quote!(#path #fields)
    })
}

/// `sources` are the prototype's fields, in order.
fn materialize_fields(fields: &[Field], sources: Vec<TokenStream>, root: &Root) -> TokenStream {
    let (mut list, mut sources) = (TokenStream::new(), sources.into_iter());
    for Field { member, ty, foreign, start, .. } in fields {
        let convert = |source| {
            let value = quote!(<#ty as #root::Prototype>::materialize(&#source, __frame));
            if foreign.is_some() { quote!(::core::convert::Into::into(#value)) } else { value }
        };
        let value = match start {
            Start::Prototype { is_same_and_copy: true, .. } => sources.next(),
            Start::Prototype { .. } => sources.next().map(convert),
            Start::Fixed(prototype) => Some(convert(quote!((#prototype)))),
            Start::Value(value) => Some(value.clone()),
            Start::Never { .. } => sources.next().and(None),
        };
        list.extend(value.map(|value| quote!(#member: #value,)));
    }
    quote!({ #list })
}
