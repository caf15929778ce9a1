//! Serde's traits, as calls into the runtime.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

use super::describe::Audience;
use crate::item::Item;
use crate::tokens::Root;

/// What designers write may leave out fields that have defaults; state may not.
pub(crate) fn serde(item: &Item, audience: Audience, root: &Root) -> TokenStream {
    let private = &root.private;
    let serialize = item.implement(
        quote!(#private::serde::Serialize),
        quote! {
            fn serialize<__S: #private::serde::Serializer>(
                &self,
                __to: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                #private::serialize(self, __to)
            }
        },
    );
    let read = match audience {
        Audience::Saves => quote!(deserialize),
        Audience::Designers => quote!(deserialize_prototype),
    };
    let (ident, (_, arguments, bounds)) = (&item.ident, item.generics.split_for_impl());
    let mut generics = item.generics.clone();
    generics.params.insert(0, parse_quote!('__de));
    let (parameters, ..) = generics.split_for_impl();
    quote! {
        #serialize

        #[automatically_derived]
        impl #parameters #private::serde::Deserialize<'__de> for #ident #arguments #bounds {
            fn deserialize<__D: #private::serde::Deserializer<'__de>>(
                __from: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                #private::#read(__from)
            }
        }
    }
}
