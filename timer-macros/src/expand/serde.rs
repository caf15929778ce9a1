//! Serde's traits, as calls into the runtime.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse_quote;

use super::describe::Audience;
use crate::item::Item;
use crate::tokens::Root;

/// A prototype may leave out fields that have defaults. State may not.
pub(crate) fn serde(item: &Item, audience: Audience, root: &Root) -> TokenStream {
    let (private, is_prototype) = (&root.private, audience == Audience::Designers);
    let name = item.ident.unraw().to_string();
    let serialize = item.implement(
        quote!(#private::serde::Serialize),
        quote! {
            fn serialize<__S: #private::serde::Serializer>(
                &self,
                __to: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                #private::serialize(self, __to, #name, #is_prototype)
            }
        },
    );
    let deserialize = match is_prototype {
        true => {
            quote!(#private::deserialize_with(__from, #name, #private::PrototypeRules::of::<Self>))
        }
        false => quote!(#private::deserialize(__from, #name)),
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
                #deserialize
            }
        }
    }
}
