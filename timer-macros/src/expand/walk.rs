//! The part of `impl Save` that visits the timers inside a value.

use proc_macro2::TokenStream;
use quote::quote;

use super::Case;
use crate::item::{Field, Item};
use crate::tokens::Root;

/// Nothing for a type whose fields are plainly not timers: the trait's defaults then apply.
pub(super) fn walk(item: &Item, root: &Root) -> TokenStream {
    let mut may_hold = Vec::new();
    for Field { ty, foreign, .. } in item.fields().filter(|field| !is_primitive(field)) {
        // A type can hold itself through `as`, and a constant must not depend on itself.
        may_hold.push(match foreign {
            None => quote!(<#ty as #root::Save>::__MAY_HOLD_TIMERS),
            Some(_) => quote!(<#ty as #root::Save>::__MAY_HOLD_TIMERS_SHALLOW),
        });
    }
    if may_hold.is_empty() {
        return TokenStream::new();
    }
    functions(&quote!(#(#may_hold)|*), |is_mut| body(item, is_mut, root), root)
}

/// The same for a type with `#[qtn(as = saved)]`.
pub(super) fn walk_as(saved: &TokenStream, root: &Root) -> TokenStream {
    let body = |is_mut| {
        let function = converting(&quote!(Self), saved, is_mut, root);
        quote!(#function(self, __path, __visit);)
    };
    functions(&quote!(<#saved as #root::Save>::__MAY_HOLD_TIMERS_SHALLOW), body, root)
}

fn functions(
    may_hold: &TokenStream,
    body: impl Fn(bool) -> TokenStream,
    root: &Root,
) -> TokenStream {
    let (private, shared, mutable) = (&root.private, body(false), body(true));
    quote! {
        const __MAY_HOLD_TIMERS: ::core::primitive::bool = #may_hold;
        const __MAY_HOLD_TIMERS_SHALLOW: ::core::primitive::bool = true;

        #[inline]
        fn __walk(&self, __path: &#private::Path<'_>, __visit: &mut impl #private::Visit) {
            #shared
        }

        #[inline]
        fn __walk_mut(&mut self, __path: &#private::Path<'_>, __visit: &mut impl #private::VisitMut) {
            #mutable
        }
    }
}

fn body(item: &Item, is_mut: bool, root: &Root) -> TokenStream {
    let (borrow, method) =
        if is_mut { (quote!(&mut), quote!(__walk_mut)) } else { (quote!(&), quote!(__walk)) };
    item.each_case(quote!(Self), quote!(self), &|Case { variant, fields, .. }| {
        let variant = variant.map(|(_, it)| &it.label.name).map(|name| quote!(.variant(#name)));
        let visit = |(Field { ty, foreign, label, .. }, place): &(&Field, TokenStream)| {
            let name = &label.name;
            let is_payload = variant.is_some() && fields.len() == 1 && name == "0";
            let field = (!is_payload).then(|| quote!(.field(#name)));
            let function = match foreign {
                Some(foreign) => converting(foreign, ty, is_mut, root),
                None => quote!(<#ty as #root::Save>::#method),
            };
            quote!(#function(#borrow #place, &__path #variant #field, __visit);)
        };
        fields.iter().filter(|(field, _)| !is_primitive(field)).map(visit).collect()
    })
}

fn converting(own: &TokenStream, saved: &TokenStream, is_mut: bool, root: &Root) -> TokenStream {
    let (private, name) =
        (&root.private, if is_mut { quote!(walk_as_mut) } else { quote!(walk_as) });
    quote!(#private::#name::<#own, #saved>)
}

/// Whether the type is spelled `::core::primitive::…`, as declared integers and `bool` are.
/// Leaving these out keeps the generated code small.
fn is_primitive(field: &Field) -> bool {
    let mut names = field.ty.clone().into_iter().filter_map(|token| match token {
        proc_macro2::TokenTree::Ident(name) => Some(name),
        _ => None,
    });
    ["core", "primitive"].iter().all(|expected| names.next().is_some_and(|name| name == expected))
}
