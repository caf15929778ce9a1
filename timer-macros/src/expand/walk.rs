//! The part of `impl Save` that visits the timers inside a value.

use proc_macro2::TokenStream;
use quote::quote;

use crate::item::{Body, Field, Item};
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
    functions(&quote!(#(#may_hold)|*), |is_mut| body(&item.body, is_mut, root), root)
}

/// The same for a type with `#[qtn(as = saved)]`.
pub(super) fn walk_as(saved: &TokenStream, root: &Root) -> TokenStream {
    let body = |is_mut| {
        let function = converting(is_mut, root);
        quote!(#function::<Self, #saved>(self, __path, __visit);)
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

fn body(body: &Body, is_mut: bool, root: &Root) -> TokenStream {
    match body {
        Body::Struct(fields) => {
            let borrow = if is_mut { quote!(&mut) } else { quote!(&) };
            let each = fields.iter().map(|field @ Field { member, label, .. }| {
                let name = &label.name;
                visit(field, quote!(#borrow self.#member), quote!(.field(#name)), is_mut, root)
            });
            each.collect()
        }
        Body::Enum { variants, .. } => {
            let arms = variants.iter().map(|variant| {
                let (pattern, variables) = variant.pattern(&quote!(Self), "field");
                let each = variant.fields.iter().zip(variables).map(|(field, variable)| {
                    let (outer, name) = (&variant.label.name, &field.label.name);
                    let is_payload = variant.fields.len() == 1 && name == "0";
                    let inner = (!is_payload).then(|| quote!(.field(#name)));
                    visit(field, quote!(#variable), quote!(.variant(#outer) #inner), is_mut, root)
                });
                quote!(#pattern => { #(#each)* })
            });
            quote!(match self { #(#arms)* })
        }
    }
}

fn visit(
    field @ Field { ty, foreign, .. }: &Field,
    value: TokenStream,
    steps: TokenStream,
    is_mut: bool,
    root: &Root,
) -> TokenStream {
    let function = match foreign {
        _ if is_primitive(field) => return TokenStream::new(),
        Some(foreign) => {
            let function = converting(is_mut, root);
            quote!(#function::<#foreign, #ty>)
        }
        None if is_mut => quote!(<#ty as #root::Save>::__walk_mut),
        None => quote!(<#ty as #root::Save>::__walk),
    };
    quote!(#function(#value, &__path #steps, __visit);)
}

fn converting(is_mut: bool, Root { private, .. }: &Root) -> TokenStream {
    if is_mut { quote!(#private::walk_as_mut) } else { quote!(#private::walk_as) }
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
