//! `Save::describe`: a type's entry in a schema.

use proc_macro2::TokenStream;
use quote::quote;

use crate::item::{Body, Field, Item, Label, Typed};
use crate::tokens::Root;

/// Who reads a description.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    /// Saves need names, former names and defaults.
    Saves,
    /// Data files need docs, inspector attributes and ranges as well.
    Designers,
}

pub(super) fn describe(item: &Item, audience: Audience, root: &Root) -> TokenStream {
    let mut steps = TokenStream::new();
    let finish = match &item.body {
        Body::Struct(fields) => {
            describe_fields(fields, audience, root, &mut steps);
            quote!(into_record())
        }
        Body::Enum { variants, default } => {
            for variant in variants {
                let (name, aliases) = (&variant.label.name, &variant.aliases);
                steps.extend(quote!(__type.variant(#name); #(__type.alias(#aliases);)*));
                steps.extend(notes(&variant.label, audience));
                describe_fields(&variant.fields, audience, root, &mut steps);
            }
            quote!(into_choice(#default))
        }
    };
    function(&item.label, audience, &steps, &finish, root)
}

/// The function that takes `steps` on a `Description` called `__type`, and ends with `finish`.
pub(crate) fn function(
    label: &Label,
    audience: Audience,
    steps: &TokenStream,
    finish: &TokenStream,
    root: &Root,
) -> TokenStream {
    let (private, name, notes) = (&root.private, &label.name, notes(label, audience));
    let prefix = label.prefix.iter();
    let place = quote! {
        __schema.named::<Self>(|__schema| {
            #(__schema.prefix::<Self>(#prefix);)*
            let mut __type = #private::Description::new(__schema, #name);
            #notes
            #steps
            __type.#finish
        })
    };
    signature(label, place, root)
}

/// `describe` for a type with `#[qtn(as = saved)]`.
pub(super) fn describe_as(label: &Label, saved: &TokenStream, root: &Root) -> TokenStream {
    match label.is_text {
        true => signature(label, quote!(__schema.copy::<Self, #saved>()), root),
        false => signature(label, quote!(<#saved as #root::Save>::describe(__schema)), root),
    }
}

fn signature(label: &Label, mut place: TokenStream, root: &Root) -> TokenStream {
    let private = &root.private;
    if let version @ 1.. = label.version {
        place = quote!({ __schema.version(#version); #place });
    }
    if label.is_text {
        let spelling = quote!(&const { #private::Spelling::of::<Self>() });
        place = quote!(let __place = #place; __schema.spelled(__place, #spelling));
    }
    quote!(fn describe(__schema: &mut #private::SchemaBuilder) -> #private::TypeId { #place })
}

fn describe_fields(fields: &[Field], audience: Audience, root: &Root, steps: &mut TokenStream) {
    for field in fields {
        let (ty, name) = (&field.ty, &field.label.name);
        steps.extend(quote!(__type.field(#name, <#ty as #root::Save>::describe);));
        steps.extend(notes(&field.label, audience));
        if let Some(Typed { ty, value }) = &field.default {
            steps.extend(quote!(__type.default::<#ty>(#value);));
        }
        steps.extend(field.start_only.then(|| quote!(__type.start_only();)));
        if let (Some([min, max]), Audience::Designers) = (&field.range, audience) {
            steps.extend(quote!(__type.range(#min, #max);));
        }
    }
}

pub(crate) fn notes(label: &Label, audience: Audience) -> TokenStream {
    let Label { formerly, removed, moved_from, description, inspector, .. } = label;
    let formerly_as = label.formerly_as.iter();
    let mut steps =
        quote!(#(__type.formerly(#formerly);)* #(__type.formerly_as::<#formerly_as>();)*);
    steps.extend(quote!(#(__type.removed(#removed);)* #(__type.moved_from(#moved_from);)*));
    if audience == Audience::Designers {
        let description = Some(description).filter(|text| !text.is_empty()).into_iter();
        steps.extend(quote!(#(__type.docs(#description);)* #(__type.attribute(#inspector);)*));
    }
    steps
}
