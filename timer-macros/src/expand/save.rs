//! `impl Save`: straight-line code that writes and reads what `describe` says.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::describe::{Audience, describe, describe_as};
use super::walk::{walk, walk_as};
use super::{Case, construct};
use crate::item::{Body, Field, Item};
use crate::tokens::Root;

pub(crate) fn save(item: &Item, audience: Audience, root: &Root) -> TokenStream {
    let private = &root.private;
    let (write, read) = (write(item, root), read(&item.body, root));
    let encode = quote! {
        if __out.enter(#private::Level::Record) {
            #write
            __out.leave(#private::Level::Record);
        }
    };
    let decode = quote! {
        __input.enter(#private::Level::Record)?;
        let __value = #read;
        __input.leave(#private::Level::Record);
        ::core::result::Result::Ok(__value)
    };
    let mut body = functions(&describe(item, audience, root), &encode, &decode, root);
    // Designers read prototypes and plain enums, which hold no running timers.
    if audience == Audience::Saves || item.label.is_text {
        body.extend(walk(item, root));
    }
    item.implement(quote!(#root::Save), body)
}

/// `impl Save` for a type with `#[qtn(as = saved)]`.
pub(crate) fn save_as(item: &Item, saved: &TokenStream, root: &Root) -> TokenStream {
    let private = &root.private;
    let describe = describe_as(&item.label, saved, root);
    let encode =
        quote!(<#saved as #root::Save>::encode(&#private::to_saved::<Self, #saved>(self), __out););
    let decode =
        quote!(#private::from_saved::<Self, #saved>(<#saved as #root::Save>::decode(__input)?));
    let mut body = functions(&describe, &encode, &decode, root);
    body.extend(walk_as(saved, root));
    item.implement(quote!(#root::Save), body)
}

/// The trait's three functions, from the bodies of two: these may use `__out` and `__input`.
pub(crate) fn functions(
    describe: &TokenStream,
    encode: &TokenStream,
    decode: &TokenStream,
    root: &Root,
) -> TokenStream {
    let private = &root.private;
    quote! {
        #describe

        #[inline]
        fn encode<__S: #private::Sink>(&self, __out: &mut __S) {
            #encode
        }

        #[inline]
        fn decode(__input: &mut #private::Decoder<'_>) -> ::core::result::Result<Self, #private::DecodeError> {
            #decode
        }
    }
}

fn write(item: &Item, root: &Root) -> TokenStream {
    let each_case = |code: &dyn Fn(Case<'_>) -> _| item.each_case(quote!(Self), quote!(self), code);
    let index = |case: &Case<'_>| case.variant.map(|(at, _)| at as u64);
    match (&item.body, item.fields().next()) {
        (Body::Struct(_), None) => quote!(__out.empty();),
        // One write after the `match` needs no branch, which a processor would often mispredict.
        (Body::Enum { .. }, None) => {
            let index = each_case(&|case| index(&case).into_token_stream());
            quote!(__out.unsigned(#index);)
        }
        _ => each_case(&|case| {
            let index = index(&case).map(|index| quote!(__out.unsigned(#index);));
            let fields =
                case.fields.iter().map(|(field, at)| write_field(field, quote!(&#at), root));
            quote!(#index #(#fields)*)
        }),
    }
}

fn write_field(Field { ty, foreign, .. }: &Field, value: TokenStream, root: &Root) -> TokenStream {
    let private = &root.private;
    match foreign {
        None => quote!(<#ty as #root::Save>::encode(#value, __out);),
        Some(foreign) => {
            quote!(<#ty as #root::Save>::encode(&#private::to_saved::<#foreign, #ty>(#value), __out);)
        }
    }
}

fn read(body: &Body, root: &Root) -> TokenStream {
    let private = &root.private;
    let read_field = |Field { ty, foreign, .. }: &Field| match foreign {
        None => quote!(<#ty as #root::Save>::decode(__input)?),
        Some(foreign) => {
            quote!(#private::from_saved::<#foreign, #ty>(<#ty as #root::Save>::decode(__input)?)?)
        }
    };
    match body {
        Body::Struct(fields) if fields.is_empty() => quote!({
            __input.empty()?;
            Self {}
        }),
        Body::Struct(fields) => {
            let fields = construct(fields, &read_field);
            quote!(Self #fields)
        }
        Body::Enum { variants, .. } => {
            let arms = variants.iter().zip(0_u64..).map(|(variant, place)| {
                let (ident, fields) = (&variant.ident, construct(&variant.fields, &read_field));
                quote!(#place => Self::#ident #fields,)
            });
            quote! {
                match __input.variant()? {
                    #(#arms)*
                    _ => return ::core::result::Result::Err(#private::unknown_variant()),
                }
            }
        }
    }
}
