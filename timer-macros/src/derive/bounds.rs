//! The `where` clause of a generic type's impls.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use syn::parse_quote;

use crate::item::Item;

/// Asks for `bound` of each of `types` that depends on a type parameter.
///
/// Bounding a field's type, not the parameter, also suits markers and associated types. Where the
/// field holds the item itself that bound would be circular, so there the parameters get it.
pub(super) fn require(item: &mut Item, types: &[TokenStream], bound: &TokenStream) {
    let parameters: Vec<Ident> =
        item.generics.type_params().map(|parameter| parameter.ident.clone()).collect();
    if parameters.is_empty() {
        return;
    }
    let clause = &mut item.generics.make_where_clause().predicates;
    for parameter in parameters.iter() {
        clause.push(parse_quote!(#parameter: 'static));
    }
    for ty in types {
        let used = parameters.iter().filter(|parameter| mentions(ty, &|ident| ident == *parameter));
        if mentions(ty, &|ident| *ident == item.ident) {
            clause.extend(
                used.map(|parameter| -> syn::WherePredicate { parse_quote!(#parameter: #bound) }),
            );
        } else if used.count() > 0 {
            clause.push(parse_quote!(#ty: #bound));
        }
    }
}

pub(super) fn mentions(tokens: &TokenStream, test: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.clone().into_iter().any(|tree| match tree {
        TokenTree::Ident(ident) => test(&ident),
        TokenTree::Group(group) => mentions(&group.stream(), test),
        _ => false,
    })
}

/// Spells out `Self`, which would mean the wrong type inside the prototype.
pub(super) fn replace_self(tokens: TokenStream, with: &TokenStream) -> TokenStream {
    let replace = |tree| match tree {
        TokenTree::Ident(ident) if ident == "Self" => with.clone(),
        TokenTree::Group(group) => {
            let mut replaced = Group::new(group.delimiter(), replace_self(group.stream(), with));
            replaced.set_span(group.span());
            TokenTree::Group(replaced).into()
        }
        other => other.into(),
    };
    tokens.into_iter().map(replace).collect()
}
